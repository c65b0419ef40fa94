// The C API's promises: the caller's arrays and memory, lifetimes, budgets and errors.
#include "common/draw/context.h"
#include "tests/support/canvas.h"

#include <math.h>
#include <stdlib.h>

typedef struct GuiVertex {
    float x, y, u, v;
    uint8_t color[4];
} GuiVertex;

TEST(a_gui_draw_list_shows_its_glyphs_one_to_one) {
    uint32_t atlas[16 * 8];
    for (uint32_t i = 0; i < COUNT_OF(atlas); i++) {
        atlas[i] = i * 0x02c5a300 | 0xff;
    }
    GuiVertex vertices[3 + 8] = {{0}};
    for (int32_t i = 0; i < 8; i++) { // two glyphs, swapped, after three unused vertices
        const int32_t x = 8 * (i / 4 + i % 2);
        const int32_t y = 8 * (i / 2 % 2);
        vertices[3 + i] = (GuiVertex){(float)x,
                                      (float)y,
                                      (float)(x + (i < 4 ? 8 : -8)) / 16,
                                      (float)y / 8,
                                      {255, 255, 255, 255}};
    }
    static const uint16_t indices[] = {999, 0, 1, 2, 1, 2, 3, 4, 6, 5, 5, 7, 6}; // mixed windings
    const rast_geometry geometry = {
        .vertex_count = COUNT_OF(vertices),
        .positions = {&vertices->x, sizeof *vertices, RAST_FORMAT_FLOAT2},
        .uvs = {&vertices->u, sizeof *vertices, RAST_FORMAT_FLOAT2},
        .colors = {vertices->color, sizeof *vertices, RAST_FORMAT_RGBA8},
        .indices = indices,
        .index_count = COUNT_OF(indices),
        .index_type = RAST_INDEX_16};
    const Canvas canvas = canvas_open(16, 8);
    rast_draw_desc draw = {
        .range = &(rast_range){1, 12},
        .base_vertex = 3,
        .texture = canvas_texture(&canvas, atlas, (rast_texture_desc){.width = 16, .height = 8}),
        .state.scissor = &(rast_rect){0, 0, 13, 8}};
    for (int as_mesh = 0; as_mesh < 2; as_mesh++) {
        draw.geometry = as_mesh ? NULL : &geometry;
        draw.mesh = as_mesh ? rast_mesh_create(canvas.ctx, &geometry, NULL) : NULL;
        canvas_begin(&canvas, (rast_color){0});
        rast_draw(canvas.ctx, &draw);
        canvas_end(&canvas);
        for (int32_t i = 0; i < 16 * 8; i++) {
            assert_pixel(&canvas, i % 16, i / 16, i % 16 < 13 ? atlas[i ^ 8] : 0);
        }
    }
    canvas_close(&canvas);
}

TEST(every_index_width_reaches_scattered_vertices) {
    static float xy[251][2] = {[0] = {0, 0}, [100] = {8, 0}, [250] = {0, 8}};
    const void *lists[] = {(uint32_t[]){0, 100, 250}, (uint16_t[]){0, 100, 250},
                           (uint8_t[]){0, 100, 250}};
    const Canvas canvas = canvas_open(8, 8);
    for (uint32_t i = 0; i < 6; i++) {
        const rast_geometry geometry = {.vertex_count = 251,
                                        .positions = {xy, .format = RAST_FORMAT_FLOAT2},
                                        .indices = lists[i % 3],
                                        .index_count = 3,
                                        .index_type = i % 3};
        const rast_mesh *mesh = i < 3 ? NULL : rast_mesh_create(canvas.ctx, &geometry, NULL);
        canvas_begin(&canvas, (rast_color){0});
        rast_draw(
            canvas.ctx,
            &(rast_draw_desc){.mesh = mesh, .geometry = mesh ? NULL : &geometry, .id = rast_id(1)});
        canvas_end(&canvas);
        assert_int_equal(canvas_count_id(&canvas, 1), 28);
    }
    canvas_close(&canvas);
}

TEST(draws_keep_what_they_were_given) {
    const Canvas canvas = canvas_open(3, 1);
    float xy[] = {0, 0, 1, 0, 0.5F, 2};
    const rast_geometry geometry = {.vertex_count = 3,
                                    .positions = {xy, .format = RAST_FORMAT_FLOAT2}};
    uint8_t texel[] = {10, 10, 10, 255};
    const rast_texture_desc desc = {.width = 1, .height = 1, .pixels = texel};
    rast_texture *texture = rast_texture_create(canvas.ctx, &desc, NULL);
    rast_mesh *mesh = rast_mesh_create(canvas.ctx, &geometry, NULL);
    canvas_begin(&canvas, (rast_color){0});
    for (int32_t i = 0; i < 3; i++) {
        rast_draw(canvas.ctx, &(rast_draw_desc){.mesh = i == 1 ? NULL : mesh,
                                                .geometry = i == 1 ? &geometry : NULL,
                                                .texture = texture});
        xy[0]++, xy[2]++, xy[4]++;
        memset(texel, 20 + 10 * i, 3);
        assert_true(rast_texture_update(texture, &desc, NULL) &&
                    rast_mesh_update(mesh, &geometry, NULL));
    }
    rast_texture_destroy(texture);
    rast_mesh_destroy(mesh);
    canvas_end(&canvas);
    for (int32_t x = 0; x < 3; x++) {
        assert_pixel(&canvas, x, 0, grey(10 + 10 * x));
    }
    canvas_close(&canvas);
}

TEST(the_callers_memory_is_drawn_in_place) {
    enum { WIDTH = 131, HEIGHT = 67, STRIDE = 4 * WIDTH + 7, ID_STRIDE = WIDTH + 2 };
    static uint8_t memory[1 + HEIGHT * STRIDE];
    static int32_t ids[HEIGHT][ID_STRIDE];
    memset(memory, 40, sizeof memory);
    const Canvas canvas = canvas_open_with(NULL, (rast_target_desc){.width = WIDTH,
                                                                    .height = HEIGHT,
                                                                    .pixel_memory = memory + 1,
                                                                    .pixel_stride = STRIDE,
                                                                    .id_memory = ids[0],
                                                                    .id_stride = sizeof *ids});
    rast_begin(canvas.ctx, canvas.target, &(rast_pass){.keep = true});
    canvas_cover(&canvas, (rast_sprite){.position.y = 1,
                                        .tint = rast_rgb(0x020202),
                                        .id = rast_id(4),
                                        .state.blend = RAST_BLEND_ADD});
    canvas_end(&canvas);
    for (int32_t i = 0; i < HEIGHT * STRIDE; i++) {
        const bool drawn = i >= STRIDE && i % STRIDE < 4 * WIDTH;
        assert_int_equal(memory[1 + i], !drawn ? 40 : i % STRIDE % 4 == 3 ? 255 : 42);
    }
    for (int32_t i = 0; i < HEIGHT * ID_STRIDE; i++) {
        assert_int_equal(ids[i / ID_STRIDE][i % ID_STRIDE],
                         i >= ID_STRIDE && i % ID_STRIDE < WIDTH ? 4 : 0);
    }
    canvas_close(&canvas);
}

// Large targets are stored by another path, if their rows start on cache lines.
static void check_large_target(const rast_context_desc *context) {
    static _Alignas(64) uint8_t memories[2][64 + 4 * 1040 * 510];
    for (int32_t samples = 1; samples <= 4; samples += 3) {
        for (size_t i = 0; i < 2; i++) {
            const Canvas canvas =
                canvas_open_with(context, (rast_target_desc){.width = 1040,
                                                             .height = 510,
                                                             .samples = samples,
                                                             .pixel_memory = memories[i] + 4 * i});
            canvas_begin(&canvas, rast_rgb(0x203040));
            rast_draw_sprite(
                canvas.ctx,
                &(rast_sprite){.position = {500, 300, 0}, .size = {990, 90}, .angle = 33});
            canvas_end(&canvas);
            assert_pixel(&canvas, 500, 300, grey(255));
            canvas_close(&canvas);
        }
        assert_true(same_bytes(memories[0], memories[1] + 4, sizeof *memories - 64));
    }
}

TEST(a_large_target_is_stored_whole) {
    for_each_kernel_set(check_large_target);
}

TEST(a_new_target_is_empty) {
    const Canvas canvas = canvas_open(5, 3);
    assert_int_equal(canvas_count_color(&canvas, 0), 15);
    assert_int_equal(canvas_count_id(&canvas, RAST_NO_ID), 15);
    assert_true(canvas_depth(&canvas, 4, 2) == INFINITY);
    assert_int_equal(rast_target_id_at(canvas.target, 5, 0), RAST_NO_ID);
    canvas_close(&canvas);
}

// The far sprites come in later queues than the near one, so its depth must survive in between.
TEST(a_long_pass_stays_within_its_budget_and_keeps_its_order) {
    enum { SPRITES = 300000 };
    const Canvas canvas =
        canvas_open_with(NULL, (rast_target_desc){.width = 200, .height = 100, .samples = 4});
    canvas_begin(&canvas, rast_rgb(0));
    rast_sprite sprite = {.position = {0, 0, 9},
                          .size = {1, 1},
                          .pivot = {-0.5F, -0.5F},
                          .id = rast_id(-7),
                          .state.depth = RAST_DEPTH_LEQUAL};
    rast_draw_sprite(canvas.ctx, &sprite);
    for (int32_t i = 0; i < SPRITES; i++) {
        const int32_t row = i / 200 % 100;
        sprite.position = (rast_vec3){(float)(i % 200), (float)row, 0};
        sprite.id = rast_id(i);
        rast_draw_sprite(canvas.ctx, &sprite);
        assert_true(canvas.ctx->recorder.draws.count * sizeof(Draw) <= QUEUE_BUDGET + sizeof(Draw));
    }
    canvas_end(&canvas);
    for (int32_t i = 0; i < 200 * 100; i++) {
        assert_int_equal(rast_target_id_at(canvas.target, i % 200, i / 200),
                         i ? SPRITES - 20000 + i : -7);
    }
    canvas_close(&canvas);
}

// Points, since one vertex makes a whole primitive: enough for several queues, and several waves.
TEST(one_huge_draw_is_split) {
    enum { POINTS = 1200000 };
    float(*xy)[2] = test_malloc(POINTS * sizeof *xy);
    int32_t *ids = test_malloc(POINTS * sizeof *ids);
    for (int32_t i = 0; i < POINTS; i++) {
        const int32_t row = i / 200 % 100;
        xy[i][0] = (float)(i % 200) + 0.5F;
        xy[i][1] = (float)row + 0.5F;
        ids[i] = i;
    }
    const rast_geometry geometry = {.vertex_count = POINTS,
                                    .positions = {xy, .format = RAST_FORMAT_FLOAT2},
                                    .ids = {.data = ids},
                                    .topology = RAST_POINTS};
    const Canvas canvas = canvas_open(200, 100);
    for (int as_mesh = 0; as_mesh < 2; as_mesh++) {
        const rast_mesh *mesh = as_mesh ? rast_mesh_create(canvas.ctx, &geometry, NULL) : NULL;
        canvas_begin(&canvas, rast_rgb(0));
        rast_draw(canvas.ctx, &(rast_draw_desc){.mesh = mesh,
                                                .geometry = mesh ? NULL : &geometry,
                                                .tint = rast_rgb(0x010101),
                                                .state.blend = RAST_BLEND_ADD});
        assert_true(canvas.ctx->recorder.arena.used < QUEUE_BUDGET + (1 << 20));
        canvas_end(&canvas);
        assert_int_equal(canvas_count_color(&canvas, grey(POINTS / 20000)), 20000);
        assert_int_equal(rast_target_id_at(canvas.target, 199, 99), POINTS - 1);
    }
    canvas_close(&canvas);
    test_free(ids);
    test_free(xy);
}

static void assert_refused(const rast_error *error, const char *words) {
    assert_int_equal(error->status, RAST_ERROR_INPUT);
    if (!strstr(error->message, words)) {
        fail_msg("\"%s\" does not say \"%s\"", error->message, words);
    }
}

TEST(a_bad_draw_fails_the_pass_and_says_why) {
    const Canvas canvas = canvas_open(4, 4);
    const Canvas other = canvas_open(1, 1);
    const rast_geometry good = {.vertex_count = 3, .positions = {.data = (float[9]){0}}};
    rast_geometry past = good;
    past.indices = (uint32_t[]){0, 1, 3};
    past.index_count = 3;
    const rast_camera blind = {.type = RAST_CAMERA_PERSPECTIVE};
    const struct {
        rast_draw_desc draw;
        const char *words;
    } cases[] = {
        {{0}, "draw 1: give either a mesh or a geometry"},
        {{.geometry = &past}, "index 3 is out of range: there are 3 vertices"},
        {{.mesh = rast_mesh_create(canvas.ctx, &past, NULL)}, "index 3 is out of range"},
        {{.geometry = &good, .base_vertex = -1}, "index -1 (with the base vertex)"},
        {{.geometry = &good, .range = &(rast_range){1, SIZE_MAX}}, "runs past the end"},
        {{.geometry = &(rast_geometry){.vertex_count = 3}}, "no positions"},
        {{.mesh = rast_mesh_create(other.ctx, &good, NULL)}, "another context"},
        {{.geometry = &good,
          .texture = canvas_texture(&other, (uint32_t[]){0},
                                    (rast_texture_desc){.width = 1, .height = 1})},
         "another context"},
        {{.geometry = &good, .texture_count = 33}, "up to 32"},
        {{.geometry = &good, .state.blend = 99}, "state.blend"},
        {{.geometry = &good, .state.blend = RAST_BLEND_CUSTOM}, "custom_blend"},
        {{.geometry = &good, .state.alpha_cutoff = rast_value(NAN)}, "cutoff"},
        {{.geometry = &good, .state.line_width = -1}, "line width"},
        {{.geometry = &good, .state.scissor = &(rast_rect){0, 0, -1, 1}}, "scissor"},
        {{.geometry = &good, .state.camera = &blind}, "eye and target are the same"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rast_error error;
        canvas_begin(&canvas, rast_rgb(0));
        assert_true(rast_draw(canvas.ctx, &(rast_draw_desc){.geometry = &good}));
        assert_false(rast_draw(canvas.ctx, &cases[i].draw));
        assert_false(rast_draw(canvas.ctx, &(rast_draw_desc){.geometry = &good}));
        assert_false(rast_end(canvas.ctx, &error));
        assert_refused(&error, cases[i].words);
    }
    canvas_close(&other);
    canvas_close(&canvas);
}

TEST(bad_descriptors_are_refused) {
    const Canvas canvas = canvas_open(4, 4);
    rast_context *ctx = canvas.ctx;
    uint8_t pixels[16] = {0};
    rast_error error;
    assert_null(rast_target_create(ctx, &(rast_target_desc){.width = 16385, .height = 1}, &error));
    assert_refused(&error, "16385x1; each side must be from 1 to 16384");
    assert_null(rast_target_create(ctx, &(rast_target_desc){.width = 1, .height = 1, .samples = 2},
                                   &error));
    assert_refused(&error, "1 or 4");
    assert_null(rast_target_create(
        ctx,
        &(rast_target_desc){.width = 2, .height = 1, .pixel_memory = pixels, .pixel_stride = 4},
        &error));
    assert_refused(&error, "pixel_stride");
    assert_null(rast_texture_create(
        ctx,
        &(rast_texture_desc){.width = 2, .height = 2, .pixels = pixels, .region = {1, 0, 2, 2}},
        &error));
    assert_refused(&error, "does not lie inside the 2x2 image");
    assert_null(rast_texture_create(ctx, &(rast_texture_desc){.width = 2, .height = 2}, &error));
    assert_refused(&error, "pixels");
    assert_null(rast_mesh_create(
        ctx, &(rast_geometry){.positions = {pixels, .format = RAST_FORMAT_RGBA8}}, &error));
    assert_refused(&error, "positions cannot have that format");
    assert_null(rast_context_create(&(rast_context_desc){.isa = "mmx"}, &error));
    assert_refused(&error, "mmx");
    assert_null(rast_context_create(&(rast_context_desc){.threads = -1}, NULL));
    canvas_close(&canvas);
}

TEST(calls_out_of_order_are_errors) {
    const Canvas canvas = canvas_open(4, 4);
    rast_error error;
    assert_false(rast_draw_sprite(canvas.ctx, &(rast_sprite){0}));
    assert_false(rast_end(canvas.ctx, &error));
    assert_refused(&error, "without rast_begin");
    canvas_begin(&canvas, rast_rgb(0));
    assert_false(rast_begin(canvas.ctx, canvas.target, NULL));
    assert_false(rast_end(canvas.ctx, &error));
    assert_refused(&error, "inside a pass");
    canvas_begin(&canvas, rast_rgb(0));
    rast_draw_sprite(canvas.ctx, &(rast_sprite){0});
    rast_target_destroy(canvas.target);
    assert_false(rast_end(canvas.ctx, &error));
    assert_refused(&error, "destroyed");
    canvas_close(&canvas);
}

// By then other threads are working on the first draws.
TEST(a_long_pass_can_be_given_up) {
    for (int way = 0; way < 3; way++) {
        const Canvas canvas = canvas_open_with(&(rast_context_desc){.threads = 3},
                                               (rast_target_desc){.width = 64, .height = 64});
        canvas_begin(&canvas, rast_rgb(0));
        for (int32_t i = 0; i < 5 * DRAWS_PER_LOOK_AHEAD; i++) { // each with a state of its own
            rast_draw_sprite(canvas.ctx,
                             &(rast_sprite){.state.alpha_cutoff = rast_value((float)i / 1e4F)});
        }
        if (way == 0) {
            rast_target_destroy(canvas.target);
            assert_false(rast_end(canvas.ctx, NULL));
        } else if (way == 1) {
            rast_draw(canvas.ctx, NULL);
            assert_false(rast_end(canvas.ctx, NULL));
            canvas_begin(&canvas, rast_rgb(0));
            canvas_end(&canvas);
            assert_int_equal(canvas_count_color(&canvas, grey(0)), 64 * 64);
        }
        canvas_close(&canvas);
    }
}

TEST(own_maths_agrees_with_the_c_library) {
    for (int32_t i = -2000; i <= 2000; i++) {
        const SinCos turn = sin_cos_degrees(i * 0.37);
        assert_true(fabs(turn.sin - sin(i * 0.37 * M_PI / 180)) < 1e-10);
        assert_true(fabs(turn.cos - cos(i * 0.37 * M_PI / 180)) < 1e-10);
    }
    assert_true(sin_cos_degrees(270).sin == -1 && sin_cos_degrees(-90).cos == 0);
    for (int32_t level = 11; level < 256; level++) {
        assert_true(fabs(srgb_decode(level / 255.0) - pow((level / 255.0 + 0.055) / 1.055, 2.4)) <
                    1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gui_draw_list_shows_its_glyphs_one_to_one),
        cmocka_unit_test(every_index_width_reaches_scattered_vertices),
        cmocka_unit_test(draws_keep_what_they_were_given),
        cmocka_unit_test(the_callers_memory_is_drawn_in_place),
        cmocka_unit_test(a_large_target_is_stored_whole),
        cmocka_unit_test(a_new_target_is_empty),
        cmocka_unit_test(a_long_pass_stays_within_its_budget_and_keeps_its_order),
        cmocka_unit_test(one_huge_draw_is_split),
        cmocka_unit_test(a_bad_draw_fails_the_pass_and_says_why),
        cmocka_unit_test(bad_descriptors_are_refused),
        cmocka_unit_test(calls_out_of_order_are_errors),
        cmocka_unit_test(a_long_pass_can_be_given_up),
        cmocka_unit_test(own_maths_agrees_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
