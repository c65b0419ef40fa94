// Following one pixel through the stages.
#include "tests/support/canvas.h"
#include "tests/support/command.h"
#include "tests/support/lights.h"
#include "tests/support/random.h"

#include <rastrum/explain.h>

#include <math.h>

static uint32_t packed(const uint8_t rgba[4]) {
    return (uint32_t)rgba[0] << 24 | (uint32_t)rgba[1] << 16 | (uint32_t)rgba[2] << 8 | rgba[3];
}

static void assert_close(double actual, double expected) {
    if (!(fabs(actual - expected) < 0.01)) {
        fail_msg("%g is not %g", actual, expected);
    }
}

static void check_each_fate(const rast_context_desc *desc) {
    const Canvas canvas = canvas_open_with(desc, (rast_target_desc){.width = 200, .height = 100});
    rast_probe *probe = rast_probe_create(canvas.target, 150, 70, NULL);
    const rast_state nearer = {.depth = RAST_DEPTH_LESS};
    const rast_sprite layers[] = {
        {.tint = rast_rgba(1, 0, 0, 0.5F), .id = rast_id(7), .state = nearer},
        {.state = {.cull = RAST_CULL_FRONT}},
        {.state = {.scissor = &(rast_rect){0, 0, 150, 100}}},
        {.tint = rast_rgba(1, 1, 1, 0.4F), .state = {.alpha_cutoff = rast_value(0.5F)}},
        {.position = {0, 0, -2048}, .id = rast_id(8), .state = nearer},
    };
    const rast_fate fates[] = {RAST_FATE_DRAWN, RAST_FATE_CULLED, RAST_FATE_SCISSOR,
                               RAST_FATE_ALPHA_CUTOFF, RAST_FATE_DEPTH};
    canvas_begin(&canvas, rast_rgb(0x0000ff));
    rast_draw_sprite(canvas.ctx, &(rast_sprite){.size = {9, 9}}); // misses the pixel
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        canvas_cover(&canvas, layers[i]);
    }
    canvas_end(&canvas);

    const rast_explanation found = rast_probe_explain(probe);
    assert_int_equal(found.fragment_count, COUNT_OF(layers));
    for (size_t i = 0; i < found.fragment_count; i++) {
        const rast_fragment *fragment = &found.fragments[i];
        assert_int_equal(fragment->draw, i + 1);
        assert_int_equal(fragment->primitive, 1);
        assert_int_equal(fragment->fate, fates[i]);
        assert_int_equal(fragment->wrote_id, i == 0);
        assert_near(packed(fragment->before), i ? 0x800080ff : 0x0000ffff, 1);
        assert_pixel(&canvas, 150, 70, packed(fragment->after));
    }
    assert_int_equal(found.fragments[4].id, 8);
    assert_true(found.fragments[4].depth == 0.75 && found.fragments[4].depth_before == 0.5);
    canvas_close(&canvas);
}

TEST(each_test_is_named) {
    for_each_kernel_set(check_each_fate);
}

TEST(values_are_perspective_correct) {
    const Canvas canvas = canvas_open(64, 64);
    rast_probe *probe = rast_probe_create(canvas.target, 31, 39, NULL);
    uint32_t texels[64 * 64];
    for (size_t i = 0; i < COUNT_OF(texels); i++) {
        texels[i] = 0x336699ff;
    }
    // A floor one unit below the eye, which reaches behind it. The pixel sees z = -32 / 7.5.
    const float positions[] = {-8, -1, 2, 8, -1, 2, 0, -1, -14}, uvs[] = {0, 0, 1, 0, 0, 1};
    const rast_geometry floor = {3, {.data = positions}, .uvs = {.data = uvs}};
    const rast_camera camera = {RAST_CAMERA_PERSPECTIVE, .target = {0, 0, -1}, .fov = 90};
    const rast_texture *texture =
        canvas_texture(&canvas, texels, (rast_texture_desc){.width = 64, .height = 64});
    canvas_begin(&canvas, rast_rgb(0));
    rast_draw(canvas.ctx, &(rast_draw_desc){.geometry = &floor,
                                            .texture = texture,
                                            .tint = rast_rgba(0.5F, 1, 1, 1),
                                            .state = {.camera = &camera}});
    canvas_end(&canvas);

    const rast_explanation found = rast_probe_explain(probe);
    assert_int_equal(found.fragment_count, 1);
    const rast_fragment *fragment = found.fragments;
    const double far_share = (2 + 32 / 7.5) / 16,
                 right_share = (1 - far_share) / 2 - 0.5 / 7.5 / 16;
    assert_close(fragment->barycentrics[1], right_share);
    assert_close(fragment->barycentrics[2], far_share);
    assert_close(fragment->uv[0], right_share);
    assert_close(fragment->uv[1], far_share);
    assert_close(fragment->mip_level, log2(hypot(32, 16.5) / (7.5 * 7.5) / 16 * 64));
    assert_close(fragment->texel[0], 0.2);
    assert_close(fragment->color[0], 0.1);
    canvas_close(&canvas);
}

TEST(lines_and_points_have_weights_too) {
    const Canvas canvas = canvas_open(16, 16);
    rast_probe *probe = rast_probe_create(canvas.target, 4, 3, NULL);
    canvas_begin(&canvas, rast_rgb(0));
    canvas_draw_xy(&canvas, RAST_LINES, (float[]){2.5F, 2.5F, 10.5F, 6.5F}, 2, (rast_draw_desc){0});
    canvas_draw_xy(&canvas, RAST_POINTS, (float[]){9, 9, 4.5F, 3.5F}, 2, (rast_draw_desc){0});
    canvas_end(&canvas);
    const rast_explanation found = rast_probe_explain(probe);
    assert_int_equal(found.fragment_count, 2);
    assert_memory_equal(found.fragments[0].barycentrics, ((float[]){0.75F, 0.25F, 0}),
                        sizeof(float[3]));
    assert_memory_equal(found.fragments[1].barycentrics, ((float[]){1, 0, 0}), sizeof(float[3]));
    assert_int_equal(found.fragments[1].primitive, 1);
    canvas_close(&canvas);
}

static void draw_random(const Canvas *canvas, Random *random, int32_t id) {
    float xy[24];
    for (size_t i = 0; i < COUNT_OF(xy); i++) {
        xy[i] = random_float(random, -20, 60);
    }
    const rast_mat4 tilt = rast_mat4_place(
        (rast_vec3){0}, (rast_vec3){random_float(random, -40, 40), 0, 0}, (rast_vec3){1, 1, 1});
    rast_draw_desc draw = {.model = &tilt, .id = rast_id(id)};
    draw.tint = rast_rgba(random_float(random, 0, 1), 0.3F, 0.8F, 0.6F);
    draw.state.blend = (rast_blend)random_int(random, 0, RAST_BLEND_OPAQUE);
    draw.state.cull = (rast_cull)random_int(random, 0, RAST_CULL_FRONT);
    draw.state.depth = (rast_depth)random_int(random, 0, RAST_DEPTH_NEVER);
    draw.state.line_width = draw.state.point_size = 6;
    draw.state.wireframe = one_in(random, 6);
    canvas_draw_xy(canvas, (rast_topology)random_int(random, 0, RAST_POINTS), xy, COUNT_OF(xy) / 2,
                   draw);
}

TEST(the_story_ends_with_the_picture) {
    Random random = {1};
    size_t fragments = 0;
    for (int32_t round = 0; round < 100; round++) {
        const Canvas canvas =
            canvas_open_with(NULL, (rast_target_desc){40, 40, .samples = round % 2 ? 4 : 1,
                                                      .linear = round % 3 == 0});
        const int32_t x = random_int(&random, 0, 39), y = random_int(&random, 0, 39);
        rast_probe *probe = rast_probe_create(canvas.target, x, y, NULL);
        for (int pass = 0; pass < 2; pass++) {
            uint32_t color = canvas_pixel(&canvas, x, y);
            int32_t id = rast_target_id_at(canvas.target, x, y);
            rast_begin(canvas.ctx, canvas.target, &(rast_pass){.keep = true});
            for (int32_t i = 0; i < 8; i++) {
                draw_random(&canvas, &random, i);
            }
            canvas_end(&canvas);
            const rast_explanation found = rast_probe_explain(probe);
            for (size_t i = 0; i < found.fragment_count; i++, fragments++) {
                assert_int_equal(packed(found.fragments[i].before), color);
                assert_true(found.fragments[i].passed || packed(found.fragments[i].after) == color);
                color = packed(found.fragments[i].after);
                id = found.fragments[i].wrote_id ? found.fragments[i].id : id;
            }
            assert_pixel(&canvas, x, y, color);
            assert_int_equal(rast_target_id_at(canvas.target, x, y), id);
        }
        canvas_close(&canvas);
    }
    assert_true(fragments > 500);
}

TEST(a_probe_needs_a_pixel_and_a_free_context) {
    const Canvas canvas = canvas_open(4, 4);
    rast_error error;
    assert_null(rast_probe_create(canvas.target, 4, 0, &error));
    assert_non_null(strstr(error.message, "outside"));
    rast_probe *probe = rast_probe_create(canvas.target, 0, 0, NULL);
    assert_null(rast_probe_create(canvas.target, 1, 1, NULL));
    rast_probe_destroy(probe);
    assert_non_null(rast_probe_create(canvas.target, 1, 1, NULL));
    canvas_close(&canvas);
}

TEST(the_command_tells_it_in_words_and_in_json) {
    enter_scratch();
    write_json(
        "a.json",
        "{'size': [8, 8], 'background': '#00f', 'meshes': {'r': {'shape': 'rect', 'size': [8, 8]}},"
        "'draws': [{'children': [{'mesh': 'r', 'cull': 'front'}, {'mesh': 'r', 'tint': '#0000'}]},"
        "{'mesh': 'r', 'tint': '#f00', 'id': 7, 'name': 'player\\u001b'}]}");
    const char *text = assert_exits(0, "rastrum explain a.json 1 6").out;
    assert_contains(text, "pixel 1 6 is 255 0 0 255, entity 7 (player");
    assert_contains(text, "2. draw 0, primitive 0, no entity: below the alpha cutoff");
    assert_contains(text, "3. draw 1, primitive 0, entity 7");
    assert_contains(text, "0 0 255 255 -> 255 0 0 255");
    assert_null(strchr(text, '\x1b'));

    json_t *json = run_json(assert_exits(0, "rastrum explain a.json 1 6 --json"));
    const char *test = "";
    int id = 0;
    double share = 0;
    assert_int_equal(json_unpack(json, "{s[{ss}{}{si sn s[f]}!]}", "fragments", "rejected_by",
                                 &test, "id", &id, "rejected_by", "barycentrics", &share),
                     0);
    assert_string_equal(test, "cull");
    assert_true(id == 7 && share == 1.5 / 8);
    json_decref(json);
    assert_exits(2, "rastrum explain a.json 8 0");
    assert_string_equal(assert_exits(0, "rastrum explain a.json 1 6 --backend cpu").out, text);
    assert_contains(assert_exits(2, "rastrum explain a.json 1 6 --backend gl").err, "parity");
}

TEST(a_lit_fragment_has_its_texel_and_its_lit_colour) {
    const Canvas canvas = canvas_open(8, 8);
    rast_probe *probe = rast_probe_create(canvas.target, 1, 4, NULL);
    const rast_texture *slots[] = {NULL,
                                   canvas_texture(&canvas, (uint32_t[]){0xcc0000ff},
                                                  (rast_texture_desc){.width = 1, .height = 1})};
    const rast_geometry triangle = {.vertex_count = 3,
                                    .positions.data = (float[]){0, 0, 0, 0, 8, 0, 8, 0, 0},
                                    .uvs.data = (float[]){0, 0, 0, 1, 1, 0},
                                    .slots.data = (int32_t[]){1, 1, 1}};
    const rast_light light = {RAST_LIGHT_AMBIENT, .intensity = rast_value(0.5F)};
    begin_lit(&canvas, (rast_lighting_desc){.lights = &light, .light_count = 1}, NULL);
    rast_draw(canvas.ctx, &(rast_draw_desc){.geometry = &triangle, .texture = slots[1]});
    rast_draw(canvas.ctx,
              &(rast_draw_desc){.geometry = &triangle, .textures = slots, .texture_count = 2});
    canvas_end(&canvas);
    const rast_explanation found = rast_probe_explain(probe);
    assert_int_equal(found.fragment_count, 2);
    for (const rast_fragment *fragment = found.fragments; fragment < found.fragments + 2;
         fragment++) {
        assert_close(fragment->uv[0], 1.5 / 8);
        assert_close(fragment->uv[1], 4.5 / 8);
        assert_close(fragment->texel[0], 0.8);
        assert_close(fragment->color[0], 0.4);
        assert_pixel(&canvas, 1, 4, packed(fragment->after));
    }
    canvas_close(&canvas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lit_fragment_has_its_texel_and_its_lit_colour),
        cmocka_unit_test(each_test_is_named),
        cmocka_unit_test(values_are_perspective_correct),
        cmocka_unit_test(lines_and_points_have_weights_too),
        cmocka_unit_test(the_story_ends_with_the_picture),
        cmocka_unit_test(a_probe_needs_a_pixel_and_a_free_context),
        cmocka_unit_test(the_command_tells_it_in_words_and_in_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
