// Textures: filters, wraps, mipmaps, regions and bleeding, against arithmetic.
#include "common/draw/texture.h"
#include "tests/support/canvas.h"
#include "tests/support/random.h"

#include <math.h>

static const uint32_t BLACK = 0x000000ff, WHITE = 0xffffffff, RED = 0xff0000ff, GREEN = 0x00ff00ff;

static void show(const Canvas *canvas, rast_color background, rast_sprite sprite) {
    canvas_begin(canvas, background);
    canvas_cover(canvas, sprite);
    canvas_end(canvas);
}

TEST(a_checker_at_one_to_one_is_itself) {
    static const int32_t sizes[][2] = {{64, 64}, {65, 63}, {4099, 3}};
    static uint32_t texels[4099 * 3];
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        const int32_t width = sizes[k][0];
        const int32_t count = width * sizes[k][1];
        for (int32_t i = 0; i < count; i++) {
            texels[i] = (i % width + i / width) % 2 ? WHITE : BLACK;
        }
        const Canvas canvas = canvas_open(width, sizes[k][1]);
        const rast_texture_desc desc = {.width = width, .height = sizes[k][1]};
        show(&canvas, rast_rgb(0x808080),
             (rast_sprite){.texture = canvas_texture(&canvas, texels, desc)});
        for (int32_t i = 0; i < count; i++) {
            assert_pixel(&canvas, i % width, i / width, texels[i]);
        }
        canvas_close(&canvas);
    }
}

TEST(two_texels_stretch_over_eight_pixels) {
    static const int32_t levels[] = {0, 0, 32, 96, 159, 223, 255, 255};
    for (int32_t upright = 0; upright < 2; upright++) {
        const Canvas canvas = canvas_open(upright ? 1 : 8, upright ? 8 : 1);
        const rast_texture_desc desc = {.width = 2 - upright, .height = 1 + upright};
        show(&canvas, rast_rgb(0),
             (rast_sprite){.texture = canvas_texture(&canvas, (uint32_t[]){BLACK, WHITE}, desc)});
        for (int32_t i = 0; i < 8; i++) {
            assert_pixel(&canvas, upright ? 0 : i, upright ? i : 0, grey(levels[i]));
        }
        canvas_close(&canvas);
    }
}

TEST(mirrored_uvs_and_flip_y_reverse_the_texels) {
    const uint32_t texels[] = {RED, GREEN, WHITE, BLACK};
    const Canvas canvas = canvas_open(4, 4);
    for (rast_filter filter = RAST_FILTER_LINEAR; filter <= RAST_FILTER_NEAREST; filter++) {
        rast_texture_desc desc = {.width = 4, .height = 1, .filter = filter};
        show(&canvas, rast_rgb(0),
             (rast_sprite){.texture = canvas_texture(&canvas, texels, desc),
                           .uv = {.tiling = {-1, 1}, .offset = {1, 0}}});
        for (int32_t x = 0; x < 4; x++) {
            assert_pixel(&canvas, x, 0, texels[3 - x]);
        }
        desc = (rast_texture_desc){.width = 1, .height = 4, .filter = filter, .flip_y = true};
        show(&canvas, rast_rgb(0), (rast_sprite){.texture = canvas_texture(&canvas, texels, desc)});
        for (int32_t y = 0; y < 4; y++) {
            assert_pixel(&canvas, 0, y, texels[3 - y]);
        }
    }
    canvas_close(&canvas);
}

static int32_t model_wrap(double texel, int32_t size, rast_wrap wrap) {
    const int32_t at = (int32_t)floor(texel);
    if (wrap == RAST_WRAP_CLAMP) {
        return clamp_i32(at, 0, size - 1);
    }
    const int32_t twice = (at % (2 * size) + 2 * size) % (2 * size);
    return wrap == RAST_WRAP_MIRROR && twice >= size ? 2 * size - 1 - twice : twice % size;
}

// The red channel at a UV.
static double model_sample(const uint32_t *texels, const rast_texture_desc *desc, double u,
                           double v) {
    const bool linear = desc->filter == RAST_FILTER_LINEAR;
    const double x = u * desc->width - (linear ? 0.5 : 0);
    const double y = v * desc->height - (linear ? 0.5 : 0);
    const double right = linear ? x - floor(x) : 0;
    const double down = linear ? y - floor(y) : 0;
    double sum = 0;
    for (int32_t j = 0; j < 2; j++) {
        for (int32_t i = 0; i < 2; i++) {
            const uint32_t texel =
                texels[model_wrap(y + j, desc->height, desc->wrap_v) * desc->width +
                       model_wrap(x + i, desc->width, desc->wrap_u)];
            sum += (texel >> 24) * (i ? right : 1 - right) * (j ? down : 1 - down);
        }
    }
    return sum;
}

static void check_wraps(const rast_context_desc *context) {
    enum { SIDE = 40 };
    const Canvas canvas =
        canvas_open_with(context, (rast_target_desc){.width = SIDE, .height = SIDE});
    Random random = {5};
    uint32_t texels[7 * 5];
    for (size_t i = 0; i < COUNT_OF(texels); i++) {
        texels[i] = random_bits(&random) << 24 | 0xff;
    }
    for (uint32_t k = 0; k < 18; k++) {
        const rast_texture_desc desc = {.width = 7,
                                        .height = 5,
                                        .filter = k / 9,
                                        .wrap_u = k % 3,
                                        .wrap_v = k / 3 % 3,
                                        .mipmaps = RAST_OFF};
        show(&canvas, rast_rgb(0),
             (rast_sprite){.texture = canvas_texture(&canvas, texels, desc),
                           .uv = {.tiling = {5, 4}, .offset = {-2.25F, -1.7F}}});
        for (int32_t y = 0; y < SIDE; y++) {
            for (int32_t x = 0; x < SIDE; x++) {
                const double red = model_sample(texels, &desc, (x + 0.5) / SIDE * 5 - 2.25,
                                                (y + 0.5) / SIDE * 4 - 1.7);
                assert_near(canvas_pixel(&canvas, x, y), (uint32_t)lround(red) << 24 | 0xff, k < 9);
            }
        }
    }
    canvas_close(&canvas);
}

TEST(every_wrap_and_filter_matches_the_formula) {
    for_each_kernel_set(check_wraps);
}

TEST(a_region_never_shows_its_neighbours) {
    uint32_t atlas[32 * 32];
    for (int32_t i = 0; i < 32 * 32; i++) {
        atlas[i] = i % 32 >= 5 && i % 32 < 18 && i / 32 >= 3 && i / 32 < 14 ? GREEN : RED;
    }
    const Canvas canvas = canvas_open(64, 64);
    Random random = {9};
    canvas_begin(&canvas, rast_rgb(0x00ff00));
    for (uint32_t i = 0; i < 60; i++) {
        const rast_texture_desc desc = {.width = 32,
                                        .height = 32,
                                        .region = {5, 3, 13, 11},
                                        .filter = i % 2,
                                        .wrap_u = i % 3,
                                        .wrap_v = i / 3 % 3,
                                        .flip_y = i % 5 == 0};
        const float side = i % 4 ? random_float(&random, -6, 6) : random_float(&random, -70, 70);
        rast_draw_sprite(canvas.ctx, &(rast_sprite){.texture = canvas_texture(&canvas, atlas, desc),
                                                    .position = {random_float(&random, 0, 64),
                                                                 random_float(&random, 0, 64), 0},
                                                    .size = {side, side},
                                                    .angle = (float)(i % 7 * 45)});
        if (i % 10 == 9) {
            canvas_end(&canvas);
            assert_int_equal(canvas_count_color(&canvas, GREEN), 64 * 64);
            canvas_begin(&canvas, rast_rgb(0x00ff00));
        }
    }
    canvas_close(&canvas);
}

// Half a pixel off, every third sample lies exactly between two texels.
static void check_blocks_of_three(int32_t side, int32_t tiling, float shift) {
    static uint32_t texels[1300 * 8];
    for (int32_t i = 0; i < side * 8; i++) {
        texels[i] = (uint32_t)i << 8 | 0xff;
    }
    const Canvas canvas = canvas_open(3 * side * tiling, 24);
    const rast_texture_desc desc = {
        .width = side, .height = 8, .filter = RAST_FILTER_NEAREST, .wrap_u = RAST_WRAP_REPEAT};
    show(&canvas, rast_rgb(0),
         (rast_sprite){.texture = canvas_texture(&canvas, texels, desc),
                       .position = {shift, shift, 0},
                       .uv.tiling = {(float)tiling, 1}});
    for (int32_t i = 0; i < canvas.width * 24; i++) {
        const int32_t x = i % canvas.width;
        const int32_t y = i / canvas.width;
        assert_pixel(&canvas, x, y, texels[y / 3 * side + x / 3 % side]);
    }
    canvas_close(&canvas);
}

TEST(pixel_art_at_three_times_has_blocks_of_three) {
    for (int half = 0; half < 2; half++) {
        check_blocks_of_three(8, 1, 0.5F * (float)half);
        check_blocks_of_three(1300, 1, 0.5F * (float)half);
        check_blocks_of_three(7, 190, 0.5F * (float)half);
    }
}

TEST(transparent_black_leaves_no_dark_fringe) {
    uint32_t texels[37 * 21];
    for (int32_t i = 0; i < 37 * 21; i++) {
        texels[i] = i % 37 > 30 && i / 37 < 9 ? WHITE : 0;
    }
    for (int32_t side = 1; side < 90; side += 1 + side / 3) { // every mip level, and magnified
        const Canvas canvas = canvas_open(side, side);
        rast_texture_desc desc = {.width = 37,
                                  .height = 21,
                                  .wrap_u = RAST_WRAP_REPEAT,
                                  .mipmaps = side % 2 ? RAST_ON : RAST_OFF};
        show(&canvas, rast_rgb(0xffffff),
             (rast_sprite){.texture = canvas_texture(&canvas, texels, desc)});
        assert_int_equal(canvas_count_color(&canvas, WHITE), side * side);
        canvas_close(&canvas);
    }
}

TEST(bleeding_is_left_out_where_it_would_show) {
    const Canvas canvas = canvas_open(1, 1);
    rast_texture_desc desc = {.width = 2, .height = 1, .mipmaps = RAST_OFF};
    const rast_texture *bled = canvas_texture(&canvas, (uint32_t[]){WHITE, 0}, desc);
    show(&canvas, rast_rgb(0), (rast_sprite){.texture = bled, .state.blend = RAST_BLEND_OPAQUE});
    assert_near(canvas_pixel(&canvas, 0, 0), grey(128), 1);
    show(&canvas, rast_rgb(0),
         (rast_sprite){.texture = bled, .state.blend = RAST_BLEND_PREMULTIPLIED});
    assert_near(canvas_pixel(&canvas, 0, 0), grey(128), 1);
    desc.bleed = RAST_OFF;
    show(&canvas, rast_rgb(0xffffff),
         (rast_sprite){.texture = canvas_texture(&canvas, (uint32_t[]){WHITE, 0}, desc)});
    assert_pixel(&canvas, 0, 0, grey(191));
    canvas_close(&canvas);
}

TEST(odd_mip_levels_drop_no_texel) {
    const Canvas canvas = canvas_open(1, 1);
    const uint32_t texels[] = {grey(250), grey(0), grey(100), grey(0), grey(50)};
    const rast_texture *texture =
        canvas_texture(&canvas, texels, (rast_texture_desc){.width = 5, .height = 1});
    MipChain chain;
    assert_true(mip_chain_build(&chain, texture->image, 0, NULL));
    assert_int_equal(chain.count, 3);
    assert_int_equal(chain.levels[1].texels[0], (2 * 250 + 100) / 5);
    assert_int_equal(chain.levels[1].texels[4], (100 + 2 * 50) / 5);
    assert_int_equal(chain.levels[2].texels[0], 400 / 5);
    mip_chain_free(&chain);
    canvas_close(&canvas);
}

// Stripes two texels wide: levels 0 and 1 show them, and level 2 is grey. Their u stays at the
// middle of a white stripe while v sets the rate, so the colour tells the level.
TEST(the_mip_level_is_log2_of_the_longer_derivative) {
    uint32_t texels[16 * 16];
    for (int32_t i = 0; i < 16 * 16; i++) {
        texels[i] = i % 4 < 2 ? WHITE : BLACK;
    }
    const Canvas canvas = canvas_open(16, 16);
    const rast_texture *texture =
        canvas_texture(&canvas, texels, (rast_texture_desc){.width = 16, .height = 16});
    static const float rates[] = {0.5F, 1, 2, 2.3F, 2.83F, 3.5F, 4, 9};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        show(&canvas, rast_rgb(0),
             (rast_sprite){.texture = texture,
                           .uv = {.tiling = {0, rates[i]}, .offset = {5.0F / 16, 0}}});
        const double past_level_1 = fmin(fmax(log2((double)rates[i]) - 1, 0), 1);
        assert_near(canvas_pixel(&canvas, 7, 9), grey((int32_t)lround(255 - 127 * past_level_1)),
                    1);
    }
    canvas_close(&canvas);
}

// On the ground under a level camera with a 90 degree view, row y shows distance 32 / (y - 31.5).
TEST(attributes_are_perspective_correct) {
    static const float ground[] = {-99, 0, 3, 99, 0, 3, -99, 0, -17, 99, 0, -17};
    static const float uvs[] = {0, 0, 0, 0, 1, 0, 1, 0};
    static const uint8_t colors[] = {255, 0,   0, 255, 255, 0,   0, 255,
                                     255, 255, 0, 255, 255, 255, 0, 255};
    uint32_t ramp[256];
    for (uint32_t i = 0; i < 256; i++) {
        ramp[i] = i << 24 | 0xffffff;
    }
    const Canvas canvas = canvas_open(64, 64);
    const rast_camera camera = {
        .type = RAST_CAMERA_PERSPECTIVE, .eye = {0, 1, 0}, .target = {0, 1, -1}, .fov = 90};
    const rast_geometry geometry = {.vertex_count = 4,
                                    .positions = {.data = ground},
                                    .uvs = {.data = uvs},
                                    .colors = {colors, .format = RAST_FORMAT_RGBA8},
                                    .topology = RAST_TRIANGLE_STRIP};
    const rast_texture_desc desc = {.width = 256, .height = 1, .mipmaps = RAST_OFF};
    rast_begin(canvas.ctx, canvas.target, &(rast_pass){.camera = &camera});
    rast_draw(canvas.ctx, &(rast_draw_desc){.geometry = &geometry,
                                            .texture = canvas_texture(&canvas, ramp, desc)});
    canvas_end(&canvas);
    for (int32_t y = 35; y < 64; y++) {
        const double distance = 32 / (y - 31.5);
        const double share = (distance + 3) / 20;
        assert_near(canvas_pixel(&canvas, y, y),
                    (uint32_t)lround(share * 256 - 0.5) << 24 |
                        (uint32_t)lround(share * 255) << 16 | 0xff,
                    1);
        assert_true(fabs(canvas_depth(&canvas, y, y) / distance - 1) < 1e-3);
    }
    canvas_close(&canvas);
}

TEST(a_sprite_is_upright_and_faces_every_camera) {
    const uint32_t texels[] = {RED, GREEN, WHITE, BLACK};
    const rast_camera cameras[] = {
        {.position = {-1, -1}, .zoom = 4},
        {.type = RAST_CAMERA_ORTHOGRAPHIC, .eye = {0, 0, 5}, .height = 2},
        {.type = RAST_CAMERA_PERSPECTIVE, .eye = {0, 0, 1}, .fov = 90},
        {.type = RAST_CAMERA_MATRIX, .matrix = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}},
    };
    const Canvas canvas = canvas_open(8, 8);
    const rast_texture *texture =
        canvas_texture(&canvas, texels,
                       (rast_texture_desc){.width = 2, .height = 2, .filter = RAST_FILTER_NEAREST});
    for (size_t i = 0; i < 2 * COUNT_OF(cameras); i++) {
        rast_sprite sprite = {.texture = texture, .state.cull = RAST_CULL_BACK};
        if (i % 2) { // the same, placed by the middle of its top edge
            sprite.pivot.y = -0.5F;
            sprite.position.y = i == 1 ? -1 : 1;
        }
        rast_begin(canvas.ctx, canvas.target, &(rast_pass){.camera = &cameras[i / 2]});
        rast_draw_sprite(canvas.ctx, &sprite);
        canvas_end(&canvas);
        for (int32_t k = 0; k < 64; k++) {
            assert_pixel(&canvas, k % 8, k / 8, texels[k / 32 * 2 + k % 8 / 4]);
        }
    }
    canvas_close(&canvas);
}

TEST(slots_choose_a_texture_by_the_last_vertex) {
    const Canvas canvas = canvas_open(RAST_MAX_SLOTS, 1);
    const rast_texture *textures[RAST_MAX_SLOTS];
    float vertices[RAST_MAX_SLOTS][3][3];
    for (int32_t i = 0; i < RAST_MAX_SLOTS; i++) {
        textures[i] = canvas_texture(&canvas, (uint32_t[]){grey(i)},
                                     (rast_texture_desc){.width = 1, .height = 1});
        const float x = (float)i;
        memcpy(vertices[i], (float[]){x, 0, 0, x + 1, 0, 0, x + 0.5F, 2, 31 - x}, sizeof *vertices);
    }
    const rast_geometry geometry = {
        .vertex_count = sizeof vertices / sizeof **vertices,
        .positions = {vertices, sizeof **vertices, RAST_FORMAT_FLOAT2},
        .slots = {&vertices[0][0][2], sizeof **vertices, RAST_FORMAT_FLOAT1}};
    canvas_begin(&canvas, (rast_color){0});
    rast_draw(canvas.ctx, &(rast_draw_desc){.geometry = &geometry,
                                            .textures = textures,
                                            .texture_count = RAST_MAX_SLOTS});
    canvas_end(&canvas);
    for (int32_t x = 0; x < RAST_MAX_SLOTS; x++) {
        assert_pixel(&canvas, x, 0, grey(31 - x));
    }
    canvas_close(&canvas);
}

// Half of linear light is level 187.5 in sRGB.
TEST(linear_light_filters_blends_and_resolves) {
    const Canvas canvas = canvas_open_with(
        NULL, (rast_target_desc){.width = 1, .height = 1, .linear = true, .samples = 4});
    for (rast_switch mipmaps = RAST_ON; mipmaps <= RAST_OFF; mipmaps++) {
        const rast_texture_desc desc = {.width = 2, .height = 1, .mipmaps = mipmaps};
        show(&canvas, rast_rgb(0),
             (rast_sprite){.texture = canvas_texture(&canvas, (uint32_t[]){BLACK, WHITE}, desc)});
        assert_near(canvas_pixel(&canvas, 0, 0), grey(188), 1);
    }
    show(&canvas, rast_rgb(0), (rast_sprite){.tint = rast_rgba(1, 1, 1, 0.5F)});
    assert_near(canvas_pixel(&canvas, 0, 0), grey(188), 1);
    show(&canvas, rast_rgb(0), (rast_sprite){.position.x = 0.5F});
    assert_near(canvas_pixel(&canvas, 0, 0), grey(188), 1);
    for (int32_t level = 0; level < 256; level++) { // colours that are not mixed come out as given
        const rast_texture_desc desc = {.width = 1, .height = 1};
        show(&canvas, rast_rgb(0),
             (rast_sprite){.texture = canvas_texture(&canvas, (uint32_t[]){grey(level)}, desc)});
        assert_pixel(&canvas, 0, 0, grey(level));
        show(&canvas, rast_rgb(0), (rast_sprite){.tint = rast_rgb(grey(level) >> 8)});
        assert_pixel(&canvas, 0, 0, grey(level));
    }
    canvas_close(&canvas);
}

TEST(a_target_used_as_a_texture_blends_as_it_was_drawn) {
    const Canvas canvas = canvas_open(2, 2);
    show(&canvas, (rast_color){0}, (rast_sprite){.tint = rast_rgba(1, 0, 0, 128 / 255.0F)});
    const rast_texture *texture =
        rast_texture_create(canvas.ctx, &(rast_texture_desc){.target = canvas.target}, NULL);
    for (rast_blend blend = RAST_BLEND_ALPHA; blend <= RAST_BLEND_PREMULTIPLIED; blend++) {
        show(&canvas, rast_rgb(0x0000ff), (rast_sprite){.texture = texture, .state.blend = blend});
        assert_pixel(&canvas, 1, 1, 0x80007fff);
    }
    canvas_close(&canvas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_checker_at_one_to_one_is_itself),
        cmocka_unit_test(two_texels_stretch_over_eight_pixels),
        cmocka_unit_test(mirrored_uvs_and_flip_y_reverse_the_texels),
        cmocka_unit_test(every_wrap_and_filter_matches_the_formula),
        cmocka_unit_test(a_region_never_shows_its_neighbours),
        cmocka_unit_test(pixel_art_at_three_times_has_blocks_of_three),
        cmocka_unit_test(transparent_black_leaves_no_dark_fringe),
        cmocka_unit_test(bleeding_is_left_out_where_it_would_show),
        cmocka_unit_test(odd_mip_levels_drop_no_texel),
        cmocka_unit_test(the_mip_level_is_log2_of_the_longer_derivative),
        cmocka_unit_test(attributes_are_perspective_correct),
        cmocka_unit_test(a_sprite_is_upright_and_faces_every_camera),
        cmocka_unit_test(slots_choose_a_texture_by_the_last_vertex),
        cmocka_unit_test(linear_light_filters_blends_and_resolves),
        cmocka_unit_test(a_target_used_as_a_texture_blends_as_it_was_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
