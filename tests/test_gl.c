// The OpenGL back end, against arithmetic. Parity compares it with the CPU.
#include "common/base/basics.h"
#include "common/draw/context.h"
#include "tests/support/check.h"
#include "tests/support/opengl.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

static rast_target *make_target(rast_context *ctx, rast_target_desc desc) {
    rast_target *target = rast_target_create(ctx, &desc, NULL);
    assert_non_null(target);
    return target;
}

static void end_pass(rast_context *ctx) {
    rast_error error = {0};
    if (rast_end(ctx, &error)) {
        return;
    }
    if (strstr(error.message, "multisampling")) {
        print_message("skipped: %s\n", error.message);
        skip();
    }
    fail_msg("%s", error.message);
}

static rast_sprite box(float x, float y, float width, float height, rast_color tint) {
    return (rast_sprite){
        .position = {x, y, 0}, .size = {width, height}, .pivot = {-0.5F, -0.5F}, .tint = tint};
}

static void draw_sprite(rast_context *ctx, rast_sprite sprite) {
    rast_draw_sprite(ctx, &sprite);
}

// `expected` is premultiplied, as 0xRRGGBBAA.
static void assert_pixel(const rast_target *target, int32_t x, int32_t y, uint32_t expected,
                         int slack) {
    const rast_buffers buffers = rast_target_buffers(target);
    const uint8_t *pixel = buffers.pixels + (size_t)y * buffers.pixel_stride + 4 * (size_t)x;
    for (int c = 0; c < 4; c++) {
        if (abs(pixel[c] - (int)(expected >> (24 - 8 * c) & 255)) > slack) {
            fail_msg("pixel %d %d is %02x%02x%02x%02x, not %08x", x, y, pixel[0], pixel[1],
                     pixel[2], pixel[3], expected);
        }
    }
}

TEST(row_zero_is_the_top_and_ids_are_exact) {
    static const int32_t ids[] = {0, 16777217, INT32_MAX, -2};
    rast_context *ctx = shared_gl_context();
    rast_target *target = make_target(ctx, (rast_target_desc){4, 2, .ids = true});
    rast_begin(ctx, target, &(rast_pass){.background = rast_rgba(0, 0, 1, 0.2F)});
    for (int32_t x = 0; x < 4; x++) {
        rast_sprite sprite = box((float)x, 0, 1, 1, rast_rgb(0xff0000));
        sprite.id = rast_id(ids[x]);
        draw_sprite(ctx, sprite);
    }
    draw_sprite(ctx, box(0, 0, 4, 1, rast_rgba(1, 0, 0, 0.5F))); // no ID: it leaves them
    end_pass(ctx);
    for (int32_t x = 0; x < 4; x++) {
        assert_pixel(target, x, 0, 0xff0000ff, 1);
        assert_pixel(target, x, 1, 0x00003333, 0);
        assert_int_equal(rast_target_id_at(target, x, 0), ids[x]);
        assert_int_equal(rast_target_id_at(target, x, 1), RAST_NO_ID);
    }
}

TEST(each_blend_follows_its_formula) {
    // (0.8, 0.4, 0) at alpha 0.5, over a premultiplied (0.2, 0.4, 0.6, 0.8).
    static const uint32_t expected[] = {
        [RAST_BLEND_ALPHA] = 0x80664de6,    [RAST_BLEND_PREMULTIPLIED] = 0x80664de6,
        [RAST_BLEND_ADD] = 0x999999e6,      [RAST_BLEND_SCREEN] = 0x858599e6,
        [RAST_BLEND_MULTIPLY] = 0x2e474dcc, [RAST_BLEND_OPAQUE] = 0xcc6600ff,
        [RAST_BLEND_CUSTOM] = 0x004d9980,
    };
    static const rast_custom_blend custom = {
        .color = {RAST_FACTOR_CONSTANT_COLOR, RAST_FACTOR_ONE, RAST_EQUATION_REVERSE_SUBTRACT},
        .alpha = {.equation = RAST_EQUATION_MIN},
        .constant = {1, 0.25F, 1, 1},
    };
    rast_context *ctx = shared_gl_context();
    rast_target *target =
        make_target(ctx, (rast_target_desc){.width = COUNT_OF(expected), .height = 1});
    rast_begin(ctx, target, &(rast_pass){.background = rast_rgba(0.25F, 0.5F, 0.75F, 0.8F)});
    for (rast_blend blend = 0; blend < COUNT_OF(expected); blend++) {
        rast_sprite sprite = box((float)blend, 0, 1, 1, rast_rgba(0.8F, 0.4F, 0, 0.5F));
        sprite.state = (rast_state){.blend = blend, .custom_blend = &custom};
        draw_sprite(ctx, sprite);
    }
    end_pass(ctx);
    for (int32_t x = 0; x < (int32_t)COUNT_OF(expected); x++) {
        assert_pixel(target, x, 0, expected[x], 2);
    }
}

TEST(depth_tells_the_far_plane_from_nothing) {
    rast_context *ctx = shared_gl_context();
    rast_target *target = make_target(ctx, (rast_target_desc){3, 1, .depth = true});
    rast_begin(ctx, target, NULL);
    for (int x = 0; x < 2; x++) {
        rast_sprite sprite = box((float)x, 0, 1, 1, rast_rgb(0xffffff));
        sprite.position.z = x ? -4096 : 1024;
        sprite.state.depth = RAST_DEPTH_LEQUAL;
        draw_sprite(ctx, sprite);
    }
    end_pass(ctx);
    float distances[3];
    assert_true(rast_target_read_depth(target, distances, NULL));
    assert_true(distances[0] == 3072 && distances[1] == 8192 && isinf(distances[2]));
}

static void check_keep(int32_t samples) {
    enum { STRIDE = 13, ID_STRIDE = 5 }; // the first is not a whole number of pixels
    uint8_t pixels[2 * STRIDE];
    int32_t ids[2 * ID_STRIDE];
    memset(pixels, 0x40, sizeof pixels);
    memset(ids, 0, sizeof ids);
    rast_context *ctx = shared_gl_context();
    rast_target *target = make_target(
        ctx, (rast_target_desc){3, 2, .depth = true, .samples = samples, .pixel_memory = pixels,
                                .pixel_stride = STRIDE, .id_memory = ids,
                                .id_stride = sizeof(int32_t[ID_STRIDE])});
    // The second box is wider and farther.
    for (int32_t pass = 1; pass <= 2; pass++) {
        rast_sprite sprite = box(0, 1, (float)pass, 1, rast_rgb(pass == 1 ? 0xff0000 : 0x00ff00));
        sprite.position.z = (float)-pass;
        sprite.id = rast_id(pass);
        sprite.state.depth = RAST_DEPTH_LESS;
        rast_begin(ctx, target, &(rast_pass){.keep = true});
        draw_sprite(ctx, sprite);
        end_pass(ctx);
        ids[0] += 7;
    }
    assert_pixel(target, 0, 1, 0xff0000ff, 0);
    assert_pixel(target, 1, 1, 0x00ff00ff, 0);
    assert_pixel(target, 2, 1, 0x40404040, 0);
    assert_int_equal(pixels[STRIDE - 1], 0x40);
    assert_memory_equal(ids, ((int32_t[]){14, 0, 0, 0, 0, 1, 2, 0, 0, 0}), sizeof ids);
    rast_target_destroy(target);
}

TEST(keep_draws_over_the_callers_memory_and_earlier_depth) {
    check_keep(1);
    check_keep(4);
}

TEST(multisampling_takes_id_and_depth_from_the_first_sample) {
    rast_context *ctx = shared_gl_context();
    rast_target *target =
        make_target(ctx, (rast_target_desc){2, 1, .ids = true, .depth = true, .samples = 4});
    rast_begin(ctx, target, &(rast_pass){.background = rast_rgb(0)});
    // Over the first sample of one pixel, and the other three of the next.
    for (int x = 0; x < 2; x++) {
        rast_sprite sprite = box((float)x, x ? 0.25F : 0, 1, x ? 0.75F : 0.25F, rast_rgb(0xffffff));
        sprite.id = rast_id(10);
        sprite.state.depth = RAST_DEPTH_LESS;
        draw_sprite(ctx, sprite);
    }
    end_pass(ctx);
    assert_pixel(target, 0, 0, 0x404040ff, 1);
    assert_pixel(target, 1, 0, 0xbfbfbfff, 1);
    assert_int_equal(rast_target_id_at(target, 0, 0), 10);
    assert_int_equal(rast_target_id_at(target, 1, 0), RAST_NO_ID);
    float distances[2];
    assert_true(rast_target_read_depth(target, distances, NULL));
    assert_true(distances[0] == 4096 && isinf(distances[1]));
}

TEST(a_linear_target_blends_light) {
    rast_context *ctx = shared_gl_context();
    rast_target *target = make_target(ctx, (rast_target_desc){2, 1, .linear = true});
    rast_begin(ctx, target, &(rast_pass){.background = rast_rgb(0x000080)});
    draw_sprite(ctx, box(0, 0, 1, 1, rast_rgba(1, 0, 0, 0.5F)));
    end_pass(ctx);
    assert_pixel(target, 0, 0, 0xbc005cff, 1);
    assert_pixel(target, 1, 0, 0x000080ff, 1);
}

TEST(thirty_two_slots_share_sixteen_units) {
    enum { COUNT = 3 * RAST_MAX_SLOTS };
    rast_context *ctx = shared_gl_context();
    const rast_texture *textures[RAST_MAX_SLOTS];
    for (size_t i = 0; i < RAST_MAX_SLOTS; i++) {
        const uint8_t texel[4] = {(uint8_t)(8 * i), 0, 0, 255};
        textures[i] = rast_texture_create(ctx, &(rast_texture_desc){1, 1, .pixels = texel}, NULL);
    }
    float positions[COUNT][2];
    int32_t slots[COUNT];
    for (int32_t i = 0; i < COUNT; i++) {
        positions[i][0] = (float)i + 0.5F;
        positions[i][1] = 0.5F;
        slots[i] = i * 7 % 40 - 4;
    }
    const rast_geometry points = {COUNT,
                                  {positions, .format = RAST_FORMAT_FLOAT2},
                                  .slots = {.data = slots},
                                  .topology = RAST_POINTS};
    rast_target *target = make_target(ctx, (rast_target_desc){.width = COUNT, .height = 1});
    for (int32_t count = 5; count <= RAST_MAX_SLOTS; count += 27) {
        rast_begin(ctx, target, NULL);
        rast_draw(ctx, &(rast_draw_desc){.geometry = &points,
                                         .textures = textures,
                                         .texture_count = (size_t)count});
        end_pass(ctx);
        for (int32_t x = 0; x < COUNT; x++) {
            assert_pixel(target, x, 0, (uint32_t)clamp_i32(slots[x], 0, count - 1) << 27 | 0xff, 0);
        }
    }
}

TEST(a_pass_longer_than_one_queue_keeps_its_depth) {
    rast_context *ctx = shared_gl_context();
    rast_target *target = make_target(ctx, (rast_target_desc){2, 1, .ids = true});
    rast_sprite sprite = box(0, 0, 1, 1, rast_rgb(0xff0000));
    sprite.state.depth = RAST_DEPTH_LESS;
    sprite.id = rast_id(1);
    rast_begin(ctx, target, NULL);
    draw_sprite(ctx, sprite);
    for (size_t i = 0; i <= QUEUE_BUDGET / sizeof(Draw); i++) {
        draw_sprite(ctx, box(-9, 0, 1, 1, rast_rgb(0)));
    }
    sprite.size.x = 2;
    sprite.id = rast_id(2);
    draw_sprite(ctx, sprite);
    end_pass(ctx);
    assert_int_equal(rast_target_id_at(target, 0, 0), 1);
    assert_int_equal(rast_target_id_at(target, 1, 0), 2);
}

static void *draw_in_own_context(void *result) {
    rast_context *ctx = rast_context_create(&(rast_context_desc){.backend = RAST_BACKEND_GL}, NULL);
    rast_target *target = rast_target_create(ctx, &(rast_target_desc){1, 1, .ids = true}, NULL);
    int32_t *matches = result;
    for (int32_t id = 0; id < 20; id++) {
        rast_begin(ctx, target, NULL);
        draw_sprite(ctx, (rast_sprite){.size = {4, 4}, .id = rast_id(id)});
        *matches += rast_end(ctx, NULL) && rast_target_id_at(target, 0, 0) == id;
    }
    rast_context_destroy(ctx);
    return NULL;
}

TEST(two_contexts_work_on_two_threads) {
    shared_gl_context();
    pthread_t thread;
    int32_t matches[2] = {0};
    assert_int_equal(pthread_create(&thread, NULL, draw_in_own_context, &matches[0]), 0);
    draw_in_own_context(&matches[1]);
    pthread_join(thread, NULL);
    assert_int_equal(matches[0], 20);
    assert_int_equal(matches[1], 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_contexts_work_on_two_threads),
        cmocka_unit_test(row_zero_is_the_top_and_ids_are_exact),
        cmocka_unit_test(each_blend_follows_its_formula),
        cmocka_unit_test(depth_tells_the_far_plane_from_nothing),
        cmocka_unit_test(keep_draws_over_the_callers_memory_and_earlier_depth),
        cmocka_unit_test(multisampling_takes_id_and_depth_from_the_first_sample),
        cmocka_unit_test(a_linear_target_blends_light),
        cmocka_unit_test(thirty_two_slots_share_sixteen_units),
        cmocka_unit_test(a_pass_longer_than_one_queue_keeps_its_depth),
    };
    return cmocka_run_group_tests(tests, NULL, close_gl_context);
}
