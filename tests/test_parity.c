// Parity must pass what OpenGL allows, and fail what is wrong.
#include "common/base/basics.h"
#include "common/draw/context.h"
#include "common/parity/parity.h"
#include "tests/support/check.h"
#include "tests/support/command.h"
#include "tests/support/opengl.h"

enum { SIDE = 64, BACKDROP = 3, SUBJECT = 7 };

typedef enum Fault {
    FAULT_NONE,
    FAULT_UV,
    FAULT_POSITION,
    FAULT_WINDING,
    FAULT_BLEND,
    FAULT_TINT,
    FAULT_ID,
    FAULT_MISSING,
    FAULT_DEPTH,
    FAULT_COUNT,
} Fault;

static const char *const FAULT_NAMES[FAULT_COUNT] = {
    "no fault",         "UVs half a texel off", "geometry a pixel off",
    "reversed winding", "a wrong blend",        "a tint 8 levels off",
    "a wrong ID",       "a missing primitive",  "a wrong depth",
};

// How the frame is drawn.
typedef struct Style {
    const char *name;
    rast_filter filter;
    rast_switch mipmaps;
    rast_topology topology;
    int32_t samples;
    bool linear, perspective;
    bool one_depth;   // the backdrop writes the depth that the subject has
    bool second_pass; // shows the first as a texture, then a third draws over what that left
} Style;

typedef struct Frame {
    const Style *style;
    Fault fault;
    rast_context *ctx;
    rast_texture *texture;
    rast_target *targets[2];
} Frame;

static rast_texture *make_texture(rast_context *ctx, const Style *style) {
    uint8_t texels[8 * 8][4];
    for (size_t i = 0; i < COUNT_OF(texels); i++) {
        const uint8_t shade = (i + i / 8) % 2 ? 255 : 60;
        memcpy(texels[i], (uint8_t[]){shade, (uint8_t)(4 * i), 200, 255}, 4);
    }
    return rast_texture_create(
        ctx, &(rast_texture_desc){8, 8, texels, .filter = style->filter, .mipmaps = style->mipmaps},
        NULL);
}

// A turned square, and a triangle of three pixels or so.
static void draw_subject(const Frame *frame) {
    static const float positions[][2] = {{-17, -15}, {-15, 16}, {16, 18}, {18, -16},
                                         {22, 20},   {22, 23},  {25, 22}};
    static const float uvs[][2] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}, {0, 0}, {0, 0.1F}, {0.1F, 0}};
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3, 4, 5, 6}, lines[] = {1, 2, 2, 3, 0, 1};
    const Fault fault = frame->fault;
    const bool filled = frame->style->topology == RAST_TRIANGLES;
    const rast_geometry geometry = {
        COUNT_OF(positions),
        {positions, .format = RAST_FORMAT_FLOAT2},
        {.data = uvs},
        .indices = filled ? triangles : lines,
        .index_count = (filled ? 9U : 6U) - (fault == FAULT_MISSING ? (filled ? 3U : 2U) : 0),
        .topology = frame->style->topology,
    };
    const bool perspective = frame->style->perspective;
    const rast_vec3 at = {(fault == FAULT_POSITION ? 33.3F : 32.3F), 31.6F,
                          fault == FAULT_DEPTH ? 0.1F : 0};
    const rast_mat4 model =
        rast_mat4_place(at, (rast_vec3){0, perspective ? 25 : 0, 10}, (rast_vec3){1, 1, 1});
    // It sees the plane z = 0 as the pixel camera does.
    const rast_camera camera = {
        RAST_CAMERA_PERSPECTIVE, .eye = {32, 32, 32}, .target = {32, 32, 0},
        .up = {0, -1, 0},        .fov = 90,           .z_near = rast_value(1),
        .left_handed = true};
    const rast_draw_desc draw = {
        .geometry = &geometry,
        .model = &model,
        .texture = frame->texture,
        .uv = {.offset = {fault == FAULT_UV ? 0.5F / 8 : 0, 0}},
        .tint = rast_rgba(fault == FAULT_TINT ? 222.0F / 255 : 230.0F / 255, 1, 1, 0.9F),
        .id = rast_id(fault == FAULT_ID ? SUBJECT + 1 : SUBJECT),
        .state = {.camera = perspective ? &camera : NULL,
                  .blend = fault == FAULT_BLEND ? RAST_BLEND_SCREEN : RAST_BLEND_ALPHA,
                  .cull = RAST_CULL_BACK,
                  .front = fault == FAULT_WINDING ? RAST_CW : RAST_CCW,
                  .depth = RAST_DEPTH_LEQUAL,
                  .point_size = 3},
    };
    rast_draw(frame->ctx, &draw);
}

static bool draw_frame(void *data, rast_error *error) {
    const Frame *frame = data;
    rast_context *ctx = frame->ctx;
    rast_sprite whole = {.texture = frame->texture,
                         .position = {32, 32, 0},
                         .size = {90, 90},
                         .angle = 20,
                         .tint = rast_rgb(0x6080a0),
                         .id = rast_id(BACKDROP)};
    whole.state.depth = frame->style->one_depth ? RAST_DEPTH_LEQUAL : RAST_DEPTH_OFF;
    rast_begin(ctx, frame->targets[0], NULL);
    rast_draw_sprite(ctx, &whole);
    draw_subject(frame);
    bool ok = rast_end(ctx, error);
    for (int pass = 0; ok && frame->style->second_pass && pass < 2; pass++) {
        rast_texture *copy =
            rast_texture_create(ctx, &(rast_texture_desc){.target = frame->targets[0]}, error);
        whole.texture = copy;
        whole.angle += 30;
        whole.tint = rast_rgba(1, 1, 1, 0.7F);
        rast_begin(ctx, frame->targets[1], &(rast_pass){.keep = pass == 1});
        rast_draw_sprite(ctx, &whole);
        rast_texture_destroy(copy);
        ok = rast_end(ctx, error);
    }
    return ok;
}

static Parity check(const Style *style, Fault fault, size_t faulty_side) {
    rast_context *gl = shared_gl_context();
    rast_context *cpu = rast_context_create(NULL, NULL);
    Frame frames[SIDE_COUNT];
    ParitySide sides[SIDE_COUNT];
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        rast_context *ctx = side == SIDE_GL ? gl : cpu;
        const rast_target_desc desc = {SIDE, SIDE,           true,
                                       true, style->samples, .linear = style->linear};
        frames[side] =
            (Frame){style,
                    side == faulty_side ? fault : FAULT_NONE,
                    ctx,
                    make_texture(ctx, style),
                    {rast_target_create(ctx, &desc, NULL), rast_target_create(ctx, &desc, NULL)}};
        sides[side] = (ParitySide){ctx, draw_frame, &frames[side]};
    }
    Parity parity;
    rast_error error = {0};
    const bool ok = parity_check(&parity, sides, &error);
    rast_context_destroy(cpu);
    if (!ok) {
        parity_free(&parity);
        assert_int_equal(error.status, RAST_ERROR_UNSUPPORTED);
        print_message("skipped: %s\n", error.message);
        skip();
    }
    return parity;
}

static size_t unexplained_on(const Parity *parity, int32_t id) {
    for (size_t i = 0; i < parity->entities.count; i++) {
        if (parity->entities.items[i].id == id) {
            return parity->entities.items[i].counts[CAUSE_UNEXPLAINED];
        }
    }
    return 0;
}

// `spared` has a bit for each fault that this style cannot show.
static void plant_each_fault(Style style, unsigned spared) {
    for (Fault fault = FAULT_NONE; fault < FAULT_COUNT; fault++) {
        for (size_t side = 0; side < SIDE_COUNT && !(spared >> fault & 1); side++) {
            Parity parity = check(&style, fault, side);
            const size_t total = parity.counts[CAUSE_UNEXPLAINED],
                         named = unexplained_on(&parity, SUBJECT);
            parity_free(&parity);
            if (fault == FAULT_NONE ? total > 0 : named == 0) {
                fail_msg("%s, with %s on side %zu: %zu pixels unexplained, %zu on the entity",
                         style.name, FAULT_NAMES[fault], side, total, named);
            }
        }
    }
}

TEST(planted_faults_fail_and_name_the_entity) {
    plant_each_fault((Style){"nearest", .filter = RAST_FILTER_NEAREST}, 0);
    plant_each_fault((Style){"bilinear", .mipmaps = RAST_OFF}, 0);
    plant_each_fault((Style){"trilinear in perspective", .perspective = true}, 0);
    plant_each_fault((Style){"all at one depth", .one_depth = true}, 0);
    plant_each_fault((Style){"linear light", .linear = true}, 0);
}

TEST(planted_faults_fail_under_multisampling) {
    plant_each_fault((Style){"multisampled", .samples = 4}, 0);
}

TEST(planted_faults_fail_in_a_pass_that_is_read_as_a_texture) {
    plant_each_fault((Style){"three passes", .second_pass = true}, 0);
}

TEST(planted_faults_fail_on_points_and_lines) {
    plant_each_fault((Style){"points", .mipmaps = RAST_OFF, .topology = RAST_POINTS},
                     1U << FAULT_WINDING | 1U << FAULT_UV);
    if (shared_gl_context()->backend->subpixel_bits < 8) {
        print_message("skipped: this driver's lines may stray by a pixel\n");
        skip();
    }
    plant_each_fault((Style){"lines", .mipmaps = RAST_OFF, .topology = RAST_LINES},
                     1U << FAULT_WINDING);
}

// The command

static void write_scene(const char *path, const char *more) {
    write_json(path, text_of("{'size': [32, 32], %s 'meshes': {'m': {'positions': [[2.5, 2.5], "
                             "[2.5, 29.5], [29.5, 2.5]]}},"
                             "'draws': [{'mesh': 'm', 'id': 7, 'name': 'sail'}]}",
                             more));
}

TEST(the_command_names_the_driver_and_writes_a_report) {
    const char *driver = rast_context_describe(shared_gl_context());
    enter_scratch();
    write_scene("scenes/deep/a.scene.json", "");
    write_scene("b.json", "");
    const Run result = assert_exits(
        0, "env -u DISPLAY SDL_VIDEODRIVER=dummy rastrum parity scenes b.json --report out");
    assert_contains(result.out, driver);
    assert_contains(result.out, "passed  scenes/deep/a.scene.json");
    assert_contains(result.out, "2 passed, 0 failed, 0 skipped");
    assert_contains(read_text("out/index.html"), "edge tie");
}

// Softpipe has no multisampling, and gives the samples on an edge to the other triangle.
TEST(ties_get_a_cause_and_skips_are_counted) {
    if (!strstr(rast_context_describe(shared_gl_context()), "pipe")) {
        print_message("skipped: the driver is not one of Mesa's software drivers\n");
        skip();
    }
    enter_scratch();
    write_scene("a.scene.json", "");
    write_scene("smooth.scene.json", "'samples': 4,");
    json_t *json = run_json(assert_exits(0, "GALLIUM_DRIVER=softpipe rastrum parity . --json"));
    int passed = 0, skipped = 0, differing = 0, ties = 0;
    const char *name = "", *reason = "";
    assert_int_equal(json_unpack(json, "{s:i, s:i, s:i, s:{s:i}, s:[{s:[{s:s}]}, {s:s}]}", "passed",
                                 &passed, "skipped", &skipped, "differing_pixels", &differing,
                                 "causes", "edge_tie", &ties, "results", "entities", "name", &name,
                                 "reason", &reason),
                     0);
    assert_true(passed == 1 && skipped == 1 && ties > 0 && ties == differing);
    assert_string_equal(name, "sail");
    assert_contains(reason, "multisampling");
    json_decref(json);
    assert_exits(3, "GALLIUM_DRIVER=softpipe rastrum parity smooth.scene.json");
}

TEST(a_check_of_nothing_fails) {
    enter_scratch();
    write_text("empty/notes.txt", "");
    assert_contains(assert_exits(2, "rastrum parity empty").err, "no NAME.scene.json");
    write_scene("a.scene.json", "");
    const Run absent = assert_exits(
        3, "SDL_VIDEO_GL_DRIVER=none SDL_VIDEO_EGL_DRIVER=none __EGL_VENDOR_LIBRARY_FILENAMES=none "
           "env -u DISPLAY -u WAYLAND_DISPLAY rastrum parity a.scene.json");
    assert_contains(absent.err, "install");
    shared_gl_context();
    write_text("broken.scene.json", "{");
    assert_contains(assert_exits(2, "rastrum parity .").out,
                    "1 passed, 0 failed, 0 skipped, 1 broken");
    assert_contains(assert_exits(2, "rastrum parity . --json").err, "broken.scene.json: line 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_faults_fail_and_name_the_entity),
        cmocka_unit_test(planted_faults_fail_under_multisampling),
        cmocka_unit_test(planted_faults_fail_in_a_pass_that_is_read_as_a_texture),
        cmocka_unit_test(planted_faults_fail_on_points_and_lines),
        cmocka_unit_test(the_command_names_the_driver_and_writes_a_report),
        cmocka_unit_test(ties_get_a_cause_and_skips_are_counted),
        cmocka_unit_test(a_check_of_nothing_fails),
    };
    return cmocka_run_group_tests(tests, NULL, close_gl_context);
}
