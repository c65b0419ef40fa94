// What a fragment does to its pixel: blending, the cutoff, depth and IDs.
#include "tests/support/canvas.h"
#include "tests/support/random.h"

#include <math.h>

static double channel(uint32_t rgba, size_t index) {
    return (rgba >> (24 - 8 * index) & 0xff) / 255.0;
}

static double model_named(rast_blend blend, const double s[4], const double d[4], size_t i) {
    const double a = s[3];
    if (i == 3) {
        return blend == RAST_BLEND_OPAQUE     ? 1
               : blend == RAST_BLEND_MULTIPLY ? d[3]
                                              : a + d[3] * (1 - a);
    }
    switch (blend) {
    case RAST_BLEND_ALPHA: return s[i] * a + d[i] * (1 - a);
    case RAST_BLEND_PREMULTIPLIED: return s[i] + d[i] * (1 - a);
    case RAST_BLEND_ADD: return s[i] * a + d[i];
    case RAST_BLEND_SCREEN: return s[i] * a + d[i] * (1 - s[i] * a);
    case RAST_BLEND_MULTIPLY: return s[i] * a * d[i] + d[i] * (1 - a);
    default: return s[i];
    }
}

static double model_custom(const rast_custom_blend *blend, const double s[4], const double d[4],
                           size_t i) {
    const double k = blend->constant[i];
    const double ka = blend->constant[3];
    const double factors[] = {
        0,        1,     s[i],     1 - s[i], d[i],
        1 - d[i], s[3],  1 - s[3], d[3],     1 - d[3],
        k,        1 - k, ka,       1 - ka,   i == 3 ? 1 : fmin(s[3], 1 - d[3])};
    const rast_blend_rule *rule = i == 3 ? &blend->alpha : &blend->color;
    const double source = s[i] * factors[rule->src];
    const double target = d[i] * factors[rule->dst];
    const double results[] = {source + target, source - target, target - source, fmin(s[i], d[i]),
                              fmax(s[i], d[i])};
    return results[rule->equation];
}

static rast_blend_rule random_rule(Random *random) {
    return (rast_blend_rule){random_bits(random) % 15, random_bits(random) % 15,
                             random_bits(random) % 5};
}

static void check_one_blend(const Canvas *canvas, Random *random, rast_blend blend) {
    const uint32_t texel = random_bits(random);
    const float most = one_in(random, 4) ? 2 : 1; // a tint may brighten
    const float tint[4] = {random_float(random, 0, most), random_float(random, 0, most),
                           random_float(random, 0, 1), random_float(random, 0.1F, 1)};
    const rast_custom_blend custom = {
        random_rule(random), random_rule(random), {0.2F, 0.9F, 0.5F, 0.3F}};
    canvas_begin(canvas,
                 rast_rgba(random_float(random, 0, 1), 1, 0.3F, random_float(random, 0, 1)));
    canvas_end(canvas);
    double s[4];
    double d[4];
    for (size_t i = 0; i < 4; i++) {
        const double premultiplier = blend == RAST_BLEND_PREMULTIPLIED && i < 3 ? tint[3] : 1;
        s[i] = fmin(channel(texel, i) * tint[i] * premultiplier, 1);
        d[i] = channel(canvas_pixel(canvas, 0, 0), i);
    }
    rast_begin(canvas->ctx, canvas->target, &(rast_pass){.keep = true});
    canvas_cover(canvas,
                 (rast_sprite){.texture = canvas_texture(
                                   canvas, &texel, (rast_texture_desc){.width = 1, .height = 1}),
                               .tint = rast_rgba(tint[0], tint[1], tint[2], tint[3]),
                               .state = {.blend = blend, .custom_blend = &custom}});
    canvas_end(canvas);
    for (size_t i = 0; i < 4; i++) {
        const double exact = blend == RAST_BLEND_CUSTOM ? model_custom(&custom, s, d, i)
                                                        : model_named(blend, s, d, i);
        const double levels =
            255 * fabs(channel(canvas_pixel(canvas, 0, 0), i) - fmin(fmax(exact, 0), 1));
        if (levels > 0.53) { // rounding to nearest, and a little
            fail_msg("blend %d, channel %zu is %.2f levels off", blend, i, levels);
        }
    }
}

static void check_blends(const rast_context_desc *context) {
    const Canvas canvas = canvas_open_with(context, (rast_target_desc){.width = 1, .height = 1});
    Random random = {11};
    for (uint32_t i = 0; i < 1200; i++) {
        check_one_blend(&canvas, &random, i % 2 ? RAST_BLEND_CUSTOM : i / 2 % RAST_BLEND_CUSTOM);
    }
    canvas_close(&canvas);
}

TEST(every_blend_rounds_its_formula_to_nearest) {
    for_each_kernel_set(check_blends);
}

TEST(half_transparent_red_leaves_no_hole) {
    const Canvas canvas = canvas_open(1, 1);
    const rast_color backgrounds[] = {rast_rgb(0x0000ff), {0, 0, 0, 0, false}};
    static const uint8_t expected[2][4] = {{128, 0, 127, 255}, {255, 0, 0, 128}};
    for (size_t i = 0; i < 2; i++) {
        canvas_begin(&canvas, backgrounds[i]);
        canvas_cover(&canvas, (rast_sprite){.tint = rast_rgba(1, 0, 0, 128 / 255.0F)});
        canvas_end(&canvas);
        uint8_t straight[4];
        rast_target_read_rgba(canvas.target, straight);
        assert_memory_equal(straight, expected[i], 4);
    }
    canvas_close(&canvas);
}

TEST(picking_sees_through_holes) {
    const struct {
        rast_state state;
        int32_t ids[3];
    } cases[] = {
        {{0}, {3, 7, 7}},
        {{.alpha_cutoff = rast_value(0.5F)}, {3, 3, 7}},
        {{.alpha_cutoff = rast_value(64 / 255.0F)}, {3, 7, 7}},
        {{.alpha_cutoff = rast_value(1)}, {3, 3, 7}},
        {{.alpha_cutoff = rast_value(0)}, {7, 7, 7}},
        {{.write_id = RAST_OFF}, {3, 3, 3}},
        {{.blend = RAST_BLEND_OPAQUE}, {7, 7, 7}},
        {{.blend = RAST_BLEND_PREMULTIPLIED}, {7, 7, 7}}, // the first texel's red is added
    };
    const Canvas canvas = canvas_open(3, 1);
    const rast_texture *texture = canvas_texture(&canvas, (uint32_t[]){0x10000000, 64, 255},
                                                 (rast_texture_desc){.width = 3, .height = 1});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        canvas_begin(&canvas, rast_rgb(0));
        canvas_cover(&canvas, (rast_sprite){.id = rast_id(3)});
        canvas_cover(&canvas,
                     (rast_sprite){.texture = texture, .id = rast_id(7), .state = cases[i].state});
        canvas_end(&canvas);
        assert_memory_equal(rast_target_buffers(canvas.target).ids, cases[i].ids,
                            sizeof cases[i].ids);
    }
    canvas_close(&canvas);
}

TEST(a_flash_keeps_ids_and_a_wall_erases_them) {
    const struct {
        rast_state state;
        int32_t id;
    } cases[] = {{{0}, 5},
                 {{.blend = RAST_BLEND_OPAQUE}, -1},
                 {{.depth = RAST_DEPTH_ALWAYS}, -1},
                 {{.depth = RAST_DEPTH_ALWAYS, .depth_write = RAST_OFF}, 5},
                 {{.write_id = RAST_ON}, -1}};
    const Canvas canvas = canvas_open(4, 4);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        canvas_begin(&canvas, rast_rgb(0));
        canvas_cover(&canvas, (rast_sprite){.id = rast_id(5)});
        canvas_cover(&canvas,
                     (rast_sprite){.tint = rast_rgba(1, 1, 1, 0.1F), .state = cases[i].state});
        canvas_end(&canvas);
        assert_int_equal(canvas_count_id(&canvas, cases[i].id), 16);
    }
    canvas_close(&canvas);
}

TEST(ids_are_exact_under_every_blend) {
    static const int32_t ids[] = {0, 16777217, INT32_MAX, -2, INT32_MIN, 0x7fa00001};
    const Canvas canvas = canvas_open(5, 5);
    for (uint32_t i = 0; i < COUNT_OF(ids) * RAST_BLEND_CUSTOM; i++) {
        const int32_t id = ids[i / RAST_BLEND_CUSTOM];
        canvas_begin(&canvas, rast_rgb(0));
        canvas_cover(&canvas, (rast_sprite){.tint = rast_rgba(1, 1, 1, 0.5F),
                                            .id = rast_id(id),
                                            .state.blend = i % RAST_BLEND_CUSTOM});
        canvas_end(&canvas);
        assert_int_equal(canvas_count_id(&canvas, id), 25);
    }
    canvas_close(&canvas);
}

TEST(a_triangle_takes_the_id_of_its_last_vertex) {
    const rast_geometry strip = {
        .vertex_count = 4,
        .positions = {(float[]){0, 0, 8, 0, 0, 8, 8, 8}, .format = RAST_FORMAT_FLOAT2},
        .ids = {.data = (int32_t[]){10, 11, 12, 13}},
        .topology = RAST_TRIANGLE_STRIP};
    const Canvas canvas = canvas_open(8, 8);
    canvas_begin(&canvas, rast_rgb(0));
    rast_draw(canvas.ctx, &(rast_draw_desc){.geometry = &strip, .id = rast_id(99)});
    canvas_end(&canvas);
    assert_int_equal(canvas_count_id(&canvas, 12), 28);
    assert_int_equal(canvas_count_id(&canvas, 13), 36);
    canvas_close(&canvas);
}

TEST(msaa_invents_no_id_and_takes_depth_from_the_same_sample) {
    const Canvas canvas =
        canvas_open_with(NULL, (rast_target_desc){.width = 24, .height = 24, .samples = 4});
    canvas_begin(&canvas, rast_rgb(0));
    for (int32_t id = 10; id <= 20; id += 10) {
        rast_draw_sprite(canvas.ctx, &(rast_sprite){.position = {(float)id - 3, 12, (float)id},
                                                    .size = {13, 13},
                                                    .angle = (float)id,
                                                    .id = rast_id(id),
                                                    .state.depth = RAST_DEPTH_LESS});
    }
    canvas_end(&canvas);
    for (int32_t i = 0; i < 24 * 24; i++) {
        const int32_t id = rast_target_id_at(canvas.target, i % 24, i / 24);
        assert_true(id == -1 || id == 10 || id == 20);
        assert_true(canvas_depth(&canvas, i % 24, i / 24) ==
                    (id == -1 ? INFINITY : (float)(4096 - id)));
    }
    assert_true(canvas_count_color(&canvas, grey(128)) > 5);
    canvas_close(&canvas);
}

TEST(each_depth_test_compares_as_named) {
    static const char *const passes[] = {
        // farther, level, nearer
        [RAST_DEPTH_OFF] = "yyy",      [RAST_DEPTH_LESS] = "--y",    [RAST_DEPTH_LEQUAL] = "-yy",
        [RAST_DEPTH_EQUAL] = "-y-",    [RAST_DEPTH_GREATER] = "y--", [RAST_DEPTH_GEQUAL] = "yy-",
        [RAST_DEPTH_NOTEQUAL] = "y-y", [RAST_DEPTH_ALWAYS] = "yyy",  [RAST_DEPTH_NEVER] = "---"};
    const Canvas canvas = canvas_open(2, 2);
    for (rast_depth test = RAST_DEPTH_OFF; test <= RAST_DEPTH_NEVER; test++) {
        for (int32_t k = 0; k < 6; k++) { // solid, and with a cutoff that makes the test late
            const float z = (float)(k % 3 - 1);
            canvas_begin(&canvas, rast_rgb(0));
            canvas_cover(&canvas, (rast_sprite){.id = rast_id(1), .state.depth = RAST_DEPTH_LESS});
            canvas_cover(&canvas, (rast_sprite){.position.z = z,
                                                .id = rast_id(2),
                                                .tint = rast_rgba(1, 1, 1, k < 3 ? 1 : 0.5F),
                                                .state.depth = test});
            canvas_end(&canvas);
            const bool passed = passes[test][k % 3] == 'y';
            assert_int_equal(rast_target_id_at(canvas.target, 1, 1), passed ? 2 : 1);
            assert_true(canvas_depth(&canvas, 1, 1) ==
                        4096 - (passed && test != RAST_DEPTH_OFF ? z : 0));
        }
    }
    canvas_close(&canvas);
}

TEST(a_hole_writes_no_depth) {
    const Canvas canvas = canvas_open(2, 1);
    const rast_texture *texture =
        canvas_texture(&canvas, (uint32_t[]){0, 255}, (rast_texture_desc){.width = 2, .height = 1});
    canvas_begin(&canvas, rast_rgb(0));
    canvas_cover(
        &canvas,
        (rast_sprite){.texture = texture, .position.z = 96, .state.depth = RAST_DEPTH_LESS});
    canvas_end(&canvas);
    assert_true(canvas_depth(&canvas, 0, 0) == INFINITY && canvas_depth(&canvas, 1, 0) == 4000);
    canvas_close(&canvas);
}

TEST(depth_is_read_with_the_camera_that_drew_it) {
    const rast_camera cameras[] = {
        {.type = RAST_CAMERA_PERSPECTIVE, .eye = {3, 0, 700}},
        {.type = RAST_CAMERA_ORTHOGRAPHIC,
         .eye = {0, 0, 7},
         .height = 1,
         .z_near = rast_value(0),
         .z_far = rast_value(10)},
        {.type = RAST_CAMERA_MATRIX, .matrix = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1}}},
    };
    static const double distances[] = {700, 7, 1};
    const Canvas canvas = canvas_open(300, 1);
    canvas_begin(&canvas, rast_rgb(0));
    for (int32_t i = 0; i < 3; i++) {
        const rast_rect column = {149 + i, 0, 1, 1};
        rast_draw_sprite(canvas.ctx,
                         &(rast_sprite){.size = {5000, 5000},
                                        .state = {.camera = &cameras[i], .scissor = &column}});
    }
    canvas_end(&canvas);
    for (int32_t i = 0; i < 3; i++) {
        assert_true(fabs(canvas_depth(&canvas, 149 + i, 0) / distances[i] - 1) <
                    1e-2 / (i ? 1e4 : 1));
    }
    assert_true(canvas_depth(&canvas, 0, 0) == INFINITY);
    canvas_close(&canvas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_blend_rounds_its_formula_to_nearest),
        cmocka_unit_test(half_transparent_red_leaves_no_hole),
        cmocka_unit_test(picking_sees_through_holes),
        cmocka_unit_test(a_flash_keeps_ids_and_a_wall_erases_them),
        cmocka_unit_test(ids_are_exact_under_every_blend),
        cmocka_unit_test(a_triangle_takes_the_id_of_its_last_vertex),
        cmocka_unit_test(msaa_invents_no_id_and_takes_depth_from_the_same_sample),
        cmocka_unit_test(each_depth_test_compares_as_named),
        cmocka_unit_test(a_hole_writes_no_depth),
        cmocka_unit_test(depth_is_read_with_the_camera_that_drew_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
