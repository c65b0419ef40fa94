// Frames drawn through the API, saved as scenes. rast_capture_save compares the scene's picture
// with the target; these tests also check that with the command, in a process of its own.
#include "tests/support/canvas.h"
#include "tests/support/command.h"
#include "tests/support/random.h"

#include <rastrum/capture.h>
#include <rastrum/image.h>

#include <math.h>

enum { WIDTH = 48, HEIGHT = 40, VERTICES = 12, TEXTURES = 3 };

typedef struct Vertex {
    float position[3], uv[2], color[4], tiling;
    int32_t id, slot;
} Vertex;

typedef struct Frame {
    Random random;
    rast_context *ctx;
    rast_target *target;
    const rast_texture *textures[TEXTURES + 1]; // the last is NULL
} Frame;

static uint32_t pick(Frame *frame, uint32_t choices) {
    return random_bits(&frame->random) % choices;
}

static float between(Frame *frame, float low, float high) {
    return random_float(&frame->random, low, high);
}

static rast_color random_color(Frame *frame) {
    return rast_rgba(between(frame, -0.1F, 1.2F), between(frame, 0, 1), between(frame, 0, 1),
                     pick(frame, 2) ? 1 : between(frame, 0, 1));
}

// Each sees roughly the square from -1 to 1.
static rast_camera random_camera(Frame *frame) {
    return (rast_camera){.type = pick(frame, 4),
                         .position = {-1, -1},
                         .zoom = between(frame, 15, 25),
                         .size = {(float)pick(frame, 2) * 50, 0},
                         .eye = {between(frame, -1, 1), 0.3F, 3},
                         .up = {0, (float)pick(frame, 2), 0},
                         .fov = (float)pick(frame, 3) * 31,
                         .height = 2.1F,
                         .z_near = {0.7F, pick(frame, 2)},
                         .z_far = {3.4F, pick(frame, 2)},
                         .left_handed = pick(frame, 2),
                         .matrix = {{1, 0.1F, 0, 0.2F, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}};
}

static rast_blend_rule random_rule(Frame *frame) {
    return (rast_blend_rule){pick(frame, 15), pick(frame, 15), pick(frame, 5)};
}

static void draw_with_random_state(Frame *frame, rast_draw_desc draw) {
    const rast_camera camera = random_camera(frame);
    const rast_rect scissor = {-3, 5, 40, 99};
    const rast_custom_blend custom = {
        random_rule(frame), random_rule(frame), {0.1F, 2, 0.3F, 0.4F}};
    const rast_surface surface = {.lit = pick(frame, 3),
                                  .layer = (int32_t)pick(frame, 2),
                                  .normal_map = frame->textures[pick(frame, TEXTURES + 1)],
                                  .green_down = pick(frame, 2),
                                  .highlight = (float)pick(frame, 2),
                                  .shininess = (float)pick(frame, 2) * 7,
                                  .emissive = {0.2F, 0, 0.1F, 1, pick(frame, 2)}};
    draw.state = (rast_state){.camera = pick(frame, 3) ? NULL : &camera,
                              .scissor = pick(frame, 4) ? NULL : &scissor,
                              .blend = pick(frame, 7),
                              .custom_blend = &custom,
                              .alpha_cutoff = {between(frame, -0.2F, 1.2F), !pick(frame, 4)},
                              .cull = pick(frame, 3),
                              .front = pick(frame, 2),
                              .depth = pick(frame, 2) ? RAST_DEPTH_AUTO : pick(frame, 10),
                              .depth_write = pick(frame, 3),
                              .write_id = pick(frame, 3),
                              .wireframe = !pick(frame, 6),
                              .line_width = (float)pick(frame, 3) * 1.3F,
                              .point_size = (float)pick(frame, 3) * 2.1F,
                              .surface = pick(frame, 2) ? &surface : NULL};
    draw.uv = (rast_uv_transform){{(float)pick(frame, 3), 0}, {0.1F, 0}, {0, 0.3F}, pick(frame, 2)};
    draw.tint = pick(frame, 2) ? random_color(frame) : (rast_color){0};
    draw.id = (rast_entity){(int32_t)random_bits(&frame->random), pick(frame, 2)};
    if (pick(frame, 3)) {
        draw.texture = frame->textures[pick(frame, TEXTURES + 1)];
    } else {
        draw.textures = frame->textures;
        draw.texture_count = TEXTURES + 1;
    }
    rast_draw(frame->ctx, &draw);
}

static void draw_random_geometry(Frame *frame) {
    Vertex vertices[VERTICES];
    uint16_t indices[VERTICES];
    for (size_t i = 0; i < VERTICES; i++) {
        const rast_color color = random_color(frame);
        vertices[i] =
            (Vertex){{between(frame, -1, 1), between(frame, -1, 1), between(frame, -1, 1)},
                     {between(frame, -1, 2), between(frame, -1, 2)},
                     {color.r, color.g, color.b, color.a},
                     between(frame, 0, 3),
                     (int32_t)pick(frame, 9) - 2,
                     (int32_t)pick(frame, 6) - 1};
        indices[i] = (uint16_t)(100 + pick(frame, VERTICES));
    }
    vertices[0].position[0] = pick(frame, 8) ? 0 : NAN;
    vertices[1].uv[0] = pick(frame, 8) ? 0 : -INFINITY;
#define OPTIONAL(field)                                                                            \
    { pick(frame, 2) ? &vertices[0].field : NULL, sizeof(Vertex), 0 }
    const rast_geometry geometry = {.vertex_count = VERTICES,
                                    .positions = {vertices, sizeof(Vertex), 0},
                                    .uvs = OPTIONAL(uv),
                                    .colors = OPTIONAL(color),
                                    .normals = OPTIONAL(position),
                                    .ids = OPTIONAL(id),
                                    .slots = OPTIONAL(slot),
                                    .tilings = OPTIONAL(tiling),
                                    .indices = indices,
                                    .index_count = VERTICES,
                                    .index_type = RAST_INDEX_16,
                                    .topology = pick(frame, 7),
                                    .upright = pick(frame, 2)};
    rast_mesh *mesh = pick(frame, 2) ? rast_mesh_create(frame->ctx, &geometry, NULL) : NULL;
    const rast_range range = {pick(frame, 3), pick(frame, 10)};
    draw_with_random_state(frame, (rast_draw_desc){.mesh = mesh,
                                                   .geometry = mesh ? NULL : &geometry,
                                                   .range = pick(frame, 2) ? &range : NULL,
                                                   .base_vertex = -100});
    rast_mesh_destroy(mesh);
}

static rast_lighting *random_lighting(Frame *frame) {
    rast_light lights[4];
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        lights[i] = (rast_light){.type = pick(frame, 4),
                                 .color = {between(frame, 0, 1.2F), 0.5F, 1, 1, pick(frame, 2)},
                                 .intensity = {0.3F, pick(frame, 2)},
                                 .layers = pick(frame, 4),
                                 .position = {between(frame, -1, 1), 0.2F, (float)pick(frame, 2)},
                                 .direction = {between(frame, -1, 1), -1, -0.5F},
                                 .range = (float)pick(frame, 3) * 1.1F,
                                 .falloff = {0.7F, pick(frame, 2)},
                                 .angle = (float)pick(frame, 3) * 70,
                                 .inner_angle = {10, pick(frame, 2)},
                                 .shadows = pick(frame, 3),
                                 .softness = (float)pick(frame, 2) * 0.3F};
    }
    const rast_mat4 model = rast_mat4_place((rast_vec3){0.1F, -0.3F, 0}, (rast_vec3){0, 0, 20},
                                            (rast_vec3){between(frame, -1, 1), 1, 1});
    const rast_occluder occluder = {(rast_vec2[]){{0, 0}, {0.4F, 0}, {0, 0.3F}}, 3, &model,
                                    pick(frame, 4)};
    const rast_space space = pick(frame, 3);
    const rast_lighting_desc desc = {space, lights, COUNT_OF(lights), &occluder,
                                     space != RAST_SPACE_3D && pick(frame, 2)};
    return rast_lighting_create(frame->ctx, &desc, NULL);
}

static void draw_random_pass(Frame *frame, rast_target *target, bool keep) {
    const rast_camera camera = random_camera(frame);
    rast_lighting *lighting = pick(frame, 2) ? random_lighting(frame) : NULL;
    rast_begin(frame->ctx, target,
               &(rast_pass){random_color(frame), keep, &camera, between(frame, 0, 9), lighting});
    rast_lighting_destroy(lighting);
    for (size_t i = 0; i < 6; i++) {
        draw_random_geometry(frame);
    }
    rast_draw_sprite(frame->ctx, &(rast_sprite){.texture = frame->textures[0],
                                                .angle = between(frame, 0, 360),
                                                .size = {0.9F, -0.6F},
                                                .pivot = {0.2F, 0.5F}});
    rast_error error;
    if (!rast_end(frame->ctx, &error)) {
        fail_msg("%s", error.message);
    }
}

// The first is a copy of a target.
static void make_textures(Frame *frame) {
    rast_target *source = rast_target_create(
        frame->ctx, &(rast_target_desc){.width = 9, .height = 7, .linear = pick(frame, 2)}, NULL);
    draw_random_pass(frame, source, false);
    for (size_t i = 0; i < TEXTURES; i++) {
        uint32_t texels[9 * 7];
        for (size_t j = 0; j < COUNT_OF(texels); j++) {
            texels[j] = random_bits(&frame->random) >> (pick(frame, 3) ? 0 : 8);
        }
        const rast_texture_desc desc = {9,
                                        7,
                                        i ? texels : NULL,
                                        .target = i ? NULL : source,
                                        .region = {1, 1, 7, 6},
                                        .filter = pick(frame, 2),
                                        .mipmaps = pick(frame, 3),
                                        .wrap_u = pick(frame, 3),
                                        .wrap_v = pick(frame, 3),
                                        .flip_y = pick(frame, 2),
                                        .bleed = pick(frame, 3),
                                        .data = !pick(frame, 4)};
        frame->textures[i] = rast_texture_create(frame->ctx, &desc, NULL);
    }
}

static Frame open_frame(uint64_t seed, rast_target_desc desc) {
    Frame frame = {.random = {seed}, .ctx = rast_context_create(NULL, NULL)};
    desc.width = WIDTH;
    desc.height = HEIGHT;
    frame.target = rast_target_create(frame.ctx, &desc, NULL);
    make_textures(&frame);
    return frame;
}

static void save_and_close(const Frame *frame, const char *path) {
    rast_error error;
    if (!rast_capture_save(frame->target, path, &error)) {
        fail_msg("%s", error.message);
    }
    assert_true(rast_target_save_png(frame->target, "drawn.png", NULL));
    assert_true(rast_target_save_ids(frame->target, "drawn.ids.png", NULL));
    rast_context_destroy(frame->ctx);
}

TEST(any_pass_survives) {
    enter_scratch();
    for (uint32_t seed = 0; seed < 64; seed++) {
        Frame frame = open_frame(seed, (rast_target_desc){.ids = true,
                                                          .depth = seed & 1,
                                                          .linear = seed & 2,
                                                          .samples = seed & 4 ? 4 : 1});
        assert_true(rast_capture_start(frame.target, NULL));
        draw_random_pass(&frame, frame.target, false); // which the next one clears
        draw_random_pass(&frame, frame.target, false);
        save_and_close(&frame, text_of("out/%u.scene.json", seed));
        if (seed < 8) {
            assert_exits(0,
                         "rastrum render out/%u.scene.json -o again.png --ids again.ids.png && "
                         "cmp drawn.png again.png && cmp drawn.ids.png again.ids.png",
                         seed);
        }
    }
}

TEST(passes_that_keep_survive) {
    enter_scratch();
    for (uint32_t seed = 0; seed < 32; seed++) {
        const bool starts_late = seed & 1, depth = !starts_late && seed & 2;
        Frame frame = open_frame(seed, (rast_target_desc){.ids = true,
                                                          .depth = depth,
                                                          .linear = seed & 4,
                                                          .samples = seed & 8 && !depth ? 4 : 1});
        for (uint32_t pass = 0; pass < 3; pass++) {
            assert_true(pass != starts_late || rast_capture_start(frame.target, NULL));
            draw_random_pass(&frame, frame.target, pass > 0);
        }
        save_and_close(&frame, text_of("%u.scene.json", seed));
    }
}

TEST(what_repeats_is_written_once) {
    enter_scratch();
    const Canvas canvas = canvas_open(8, 8);
    rast_texture *texture =
        canvas_texture(&canvas, (uint32_t[]){~0U}, (rast_texture_desc){.width = 1, .height = 1});
    assert_true(rast_capture_start(canvas.target, NULL));
    canvas_begin(&canvas, rast_rgb(0));
    for (int32_t i = 0; i < 8; i++) {
        rast_draw_sprite(canvas.ctx, &(rast_sprite){.texture = texture,
                                                    .position = {(float)i + 0.5F, 0.5F, 0},
                                                    .id = rast_id(i)});
    }
    rast_texture_destroy(texture);
    canvas_end(&canvas);
    assert_true(rast_capture_save(canvas.target, "frame.scene.json", NULL));
    assert_string_equal(run("ls").out, "frame.scene.json\nframe.texture0.png\n");
    assert_string_equal(run("grep -c positions frame.scene.json").out, "1\n");
    assert_contains(assert_exits(0, "rastrum pick frame.scene.json 5 0 --json").out, "\"id\": 5");
    canvas_close(&canvas);
}

TEST(a_capture_that_would_mislead_fails) {
    enter_scratch();
    uint8_t memory[WIDTH * HEIGHT * 4] = {0};
    Frame frame = open_frame(1, (rast_target_desc){.pixel_memory = memory});
    rast_error error;
    assert_false(rast_capture_save(frame.target, "f.json", &error));
    assert_contains(error.message, "rast_capture_start");
    assert_true(rast_capture_start(frame.target, NULL));
    draw_random_pass(&frame, frame.target, false);
    memory[(size_t)WIDTH * 4 * 3] ^= 1;
    assert_false(rast_capture_save(frame.target, "f.json", &error));
    assert_contains(error.message, "from row 3");
    rast_context_destroy(frame.ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_pass_survives),
        cmocka_unit_test(passes_that_keep_survive),
        cmocka_unit_test(what_repeats_is_written_once),
        cmocka_unit_test(a_capture_that_would_mislead_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
