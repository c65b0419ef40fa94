// Which pixels a triangle covers: the fill rule, clipping, culling and topologies.
#include "tests/support/canvas.h"
#include "tests/support/random.h"

#include <math.h>

// Adds one level to each pixel that it covers, so a picture counts its fragments.
static const rast_custom_blend SUM = {{RAST_FACTOR_ONE, RAST_FACTOR_ONE, RAST_EQUATION_ADD},
                                      {RAST_FACTOR_ONE, RAST_FACTOR_ONE, RAST_EQUATION_ADD},
                                      {0}};

static rast_draw_desc counting(int32_t levels) {
    return (rast_draw_desc){
        .tint = rast_rgba(0, 0, 0, (float)levels / 255),
        .state = {.blend = RAST_BLEND_CUSTOM, .custom_blend = &SUM, .depth = RAST_DEPTH_OFF},
    };
}

// The rule in plain 64-bit integers: vertices snap to 1/256 pixel with ties to even, and a sample
// on an edge belongs to the triangle whose top or left edge it is.
static bool model_covers(const float xy[6], int64_t sample_x, int64_t sample_y) {
    int64_t x[3];
    int64_t y[3];
    for (size_t i = 0; i < 3; i++) {
        x[i] = llrint(xy[2 * i] * 256.0);
        y[i] = llrint(xy[2 * i + 1] * 256.0);
    }
    const int64_t area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    for (size_t i = 0; i < 3; i++) { // walks clockwise, so that the inside is on the right
        const size_t from = area > 0 ? i : (i + 1) % 3;
        const size_t to = area > 0 ? (i + 1) % 3 : i;
        const int64_t dx = x[to] - x[from];
        const int64_t dy = y[to] - y[from];
        const int64_t side = dx * (sample_y - y[from]) - dy * (sample_x - x[from]);
        const bool top_or_left = dy < 0 || (dy == 0 && dx > 0);
        if (side < 0 || (side == 0 && !top_or_left)) {
            return false;
        }
    }
    return area != 0;
}

enum { MODEL_WIDTH = 141, MODEL_HEIGHT = 70, MODEL_TRIANGLES = 60 };

// Small and large, on grids that make ties with samples and with the snap, and long slivers.
static void random_triangle(Random *random, float xy[6]) {
    static const float reaches[] = {1.5F, 6, 40, 300, 15000};
    static const float grids[] = {2, 8, 512, 4096};
    const float reach = reaches[random_int(random, 0, 4)];
    const float grid = grids[random_int(random, 0, 3)];
    const float centre[2] = {random_float(random, 0, MODEL_WIDTH),
                             random_float(random, 0, MODEL_HEIGHT)};
    const bool sliver = one_in(random, 4);
    for (size_t i = 0; i < 6; i++) {
        float at = centre[i % 2] + random_float(random, -reach, reach);
        if (sliver && i >= 2) { // the other two lie close together, beyond the centre
            at = 2 * centre[i % 2] - xy[i % 2] + random_float(random, -1, 1);
        }
        xy[i] = roundf(at * grid) / grid;
    }
}

static void check_against_model(const Canvas *canvas, int32_t samples, uint64_t seed) {
    static const int32_t places[4][2] = {{96, 32}, {224, 96}, {32, 160}, {160, 224}};
    Random random = {seed};
    float triangles[MODEL_TRIANGLES][6];
    canvas_begin(canvas, (rast_color){0});
    for (int32_t i = 0; i < MODEL_TRIANGLES; i++) {
        random_triangle(&random, triangles[i]);
        rast_draw_desc draw = counting(samples);
        draw.id = rast_id(i);
        canvas_draw_xy(canvas, RAST_TRIANGLES, triangles[i], 3, draw);
    }
    canvas_end(canvas);
    for (int32_t pixel = 0; pixel < MODEL_WIDTH * MODEL_HEIGHT; pixel++) {
        const int32_t x = pixel % MODEL_WIDTH;
        const int32_t y = pixel / MODEL_WIDTH;
        uint32_t count = 0;
        int32_t id = RAST_NO_ID;
        for (int32_t k = 0; k < MODEL_TRIANGLES * samples; k++) {
            const int32_t *place = samples == 1 ? (const int32_t[]){128, 128} : places[k % 4];
            const bool covers =
                model_covers(triangles[k / samples], 256 * x + place[0], 256 * y + place[1]);
            count += covers;
            id = covers && k % samples == 0 ? k / samples : id;
        }
        assert_pixel(canvas, x, y, count);
        assert_int_equal(rast_target_id_at(canvas->target, x, y), id);
    }
}

static void check_kernels_against_model(const rast_context_desc *desc) {
    for (int32_t samples = 1; samples <= 4; samples += 3) {
        const Canvas canvas = canvas_open_with(
            desc,
            (rast_target_desc){.width = MODEL_WIDTH, .height = MODEL_HEIGHT, .samples = samples});
        for (int32_t seed = 0; seed < 16 / samples; seed++) {
            check_against_model(&canvas, samples, (uint64_t)seed);
        }
        canvas_close(&canvas);
    }
}

TEST(coverage_equals_the_exact_model) {
    for_each_kernel_set(check_kernels_against_model);
}

TEST(a_square_is_shared_28_to_36) {
    const Canvas canvas = canvas_open(8, 8);
    canvas_begin(&canvas, (rast_color){0});
    canvas_draw_xy(&canvas, RAST_TRIANGLES, (float[]){0, 0, 8, 0, 0, 8}, 3,
                   (rast_draw_desc){.id = rast_id(1)});
    canvas_draw_xy(&canvas, RAST_TRIANGLES, (float[]){8, 0, 8, 8, 0, 8}, 3,
                   (rast_draw_desc){.id = rast_id(2)});
    canvas_end(&canvas);
    assert_int_equal(canvas_count_id(&canvas, 1), 28);
    assert_int_equal(canvas_count_id(&canvas, 2), 36);
    canvas_close(&canvas);
}

TEST(a_quad_has_no_seam) {
    static const float corners[4][2] = {{0, 0}, {0, 16}, {16, 16}, {16, 0}};
    const Canvas canvas = canvas_open(16, 16);
    for (size_t variant = 0; variant < 4; variant++) { // either diagonal, either winding
        float xy[8];
        for (size_t i = 0; i < 4; i++) {
            memcpy(&xy[2 * i], corners[((variant & 2 ? 4 - i : i) + variant % 2) % 4],
                   sizeof *corners);
        }
        canvas_begin(&canvas, rast_rgb(0));
        canvas_draw_xy(&canvas, RAST_TRIANGLE_FAN, xy, 4,
                       (rast_draw_desc){.tint = rast_rgba(1, 1, 1, 128 / 255.0F)});
        canvas_end(&canvas);
        assert_int_equal(canvas_count_color(&canvas, grey(128)), 256);
    }
    canvas_close(&canvas);
}

TEST(a_rotated_quad_has_no_seam_under_msaa) {
    const Canvas canvas =
        canvas_open_with(NULL, (rast_target_desc){.width = 32, .height = 32, .samples = 4});
    canvas_begin(&canvas, rast_rgb(0));
    rast_draw_sprite(canvas.ctx,
                     &(rast_sprite){.position = {16, 16, 0}, .size = {50, 50}, .angle = 17});
    canvas_end(&canvas);
    assert_int_equal(canvas_count_color(&canvas, grey(255)), 32 * 32);
    canvas_close(&canvas);
}

enum { GRID = 24 };

// A grid from -reach to reach in x and in the other axis (1 or 2), with its inner points moved.
static void draw_jittered_grid(const Canvas *canvas, float reach, size_t other_axis,
                               rast_draw_desc draw) {
    Random random = {7};
    float positions[GRID + 1][GRID + 1][3] = {{{0}}};
    uint16_t indices[GRID * GRID * 6];
    size_t count = 0;
    for (int32_t j = 0; j <= GRID; j++) {
        for (int32_t i = 0; i <= GRID; i++) {
            positions[j][i][0] =
                reach * (((float)i + random_float(&random, -0.2F, 0.2F)) * 2 / GRID - 1);
            positions[j][i][other_axis] =
                reach * (((float)j + random_float(&random, -0.2F, 0.2F)) * 2 / GRID - 1);
            static const int32_t steps[6] = {0, 1, GRID + 2, 0, GRID + 2, GRID + 1};
            for (size_t k = 0; k < 6 && i < GRID && j < GRID; k++) {
                indices[count++] = (uint16_t)(j * (GRID + 1) + i + steps[k]);
            }
        }
    }
    draw.geometry = &(rast_geometry){.vertex_count = sizeof positions / sizeof **positions,
                                     .positions = {.data = positions},
                                     .indices = indices,
                                     .index_count = count,
                                     .index_type = RAST_INDEX_16};
    rast_draw(canvas->ctx, &draw);
}

TEST(a_jittered_mesh_draws_each_pixel_once) {
    const Canvas canvas = canvas_open(200, 150);
    static const float reaches[] = {220, 5e3F, 3e5F, 1e8F}; // the last two leave the guard band
    for (size_t i = 0; i < COUNT_OF(reaches); i++) {
        canvas_begin(&canvas, (rast_color){0});
        draw_jittered_grid(&canvas, reaches[i], 1, counting(1));
        canvas_end(&canvas);
        assert_int_equal(canvas_count_color(&canvas, 1), 200 * 150);
    }
    canvas_close(&canvas);
}

TEST(a_mesh_through_the_near_plane_draws_each_pixel_once) {
    const Canvas canvas = canvas_open(200, 150);
    const rast_camera camera = {
        .type = RAST_CAMERA_PERSPECTIVE, .eye = {0.3F, 1, 0.2F}, .target = {1, 0, -1}};
    rast_draw_desc draw = counting(1);
    draw.state.camera = &camera;
    canvas_begin(&canvas, (rast_color){0});
    draw_jittered_grid(&canvas, 40, 2, draw);
    canvas_end(&canvas);
    assert_int_equal(canvas_count_color(&canvas, 1), 200 * 150);
    canvas_close(&canvas);
}

static size_t ground_pixels(float z_near) {
    static const float ground[] = {-1000, 0, -1000, 1000, 0, -1000, 1000, 0, 1000, -1000, 0, 1000};
    const rast_camera camera = {.type = RAST_CAMERA_PERSPECTIVE,
                                .eye = {0, 1, 0},
                                .target = {0, 1, -1},
                                .fov = 90,
                                .z_near = rast_value(z_near),
                                .z_far = rast_value(2000)};
    const rast_geometry geometry = {
        .vertex_count = 4, .positions = {.data = ground}, .topology = RAST_TRIANGLE_FAN};
    const Canvas canvas = canvas_open(64, 64);
    rast_begin(canvas.ctx, canvas.target, &(rast_pass){.camera = &camera});
    rast_draw(canvas.ctx, &(rast_draw_desc){.geometry = &geometry, .id = rast_id(1)});
    canvas_end(&canvas);
    const size_t count = canvas_count_id(&canvas, 1);
    canvas_close(&canvas);
    return count;
}

TEST(the_near_plane_cuts_the_ground) {
    assert_int_equal(ground_pixels(0.1F), 2048);
    assert_int_equal(ground_pixels(2), 1024);
}

TEST(huge_triangles_cover_the_picture_once) {
    static const float sizes[] = {0x1p15F, 0x1p29F, 1e20F, 1e37F};
    const Canvas canvas = canvas_open(64, 64);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const float k = sizes[i];
        canvas_begin(&canvas, (rast_color){0});
        canvas_draw_xy(&canvas, RAST_TRIANGLES, (float[]){-k, -k, 3 * k, -k, -k, 3 * k}, 3,
                       counting(1));
        canvas_end(&canvas);
        assert_int_equal(canvas_count_color(&canvas, 1), 4096);
    }
    canvas_close(&canvas);
}

// Three triangles side by side; word `spoiled` of the middle one's second vertex is `value`.
static void draw_with_a_bad_triangle(const Canvas *canvas, size_t spoiled, float value) {
    float vertices[9][9];
    for (size_t i = 0; i < 9; i++) {
        const size_t left = i / 3 * 10;
        const float vertex[9] = {(float)(left + (i % 3 == 1 ? 10 : 0)),
                                 i % 3 == 2 ? 10 : 0,
                                 0,
                                 (float)(i % 3),
                                 0.5F,
                                 1,
                                 0.5F,
                                 0.25F,
                                 1};
        memcpy(vertices[i], vertex, sizeof vertex);
    }
    vertices[4][spoiled] = value;
    const rast_geometry geometry = {
        .vertex_count = 9,
        .positions = {.data = &vertices[0][0], sizeof *vertices},
        .uvs = {.data = &vertices[0][3], sizeof *vertices},
        .colors = {.data = &vertices[0][5], sizeof *vertices},
    };
    const rast_texture *texture =
        canvas_texture(canvas, (uint32_t[]){0xff0000ff, 0x00ff00ff},
                       (rast_texture_desc){.width = 2, .height = 1, .wrap_u = RAST_WRAP_REPEAT});
    canvas_begin(canvas, rast_rgb(0));
    rast_draw(canvas->ctx, &(rast_draw_desc){.geometry = &geometry, .texture = texture});
    canvas_end(canvas);
}

TEST(nan_and_infinity_leave_other_triangles_alone) {
    const Canvas clean = canvas_open(30, 10);
    const Canvas canvas = canvas_open(30, 10);
    draw_with_a_bad_triangle(&clean, 2, 0);
    static const float values[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < 9 * COUNT_OF(values); i++) {
        draw_with_a_bad_triangle(&canvas, i % 9, values[i / 9]);
        for (int32_t k = 0; k < 200; k++) {
            const int32_t x = k % 20 + (k % 20 < 10 ? 0 : 10);
            assert_pixel(&canvas, x, k / 20, canvas_pixel(&clean, x, k / 20));
        }
    }
    canvas_close(&canvas);
    canvas_close(&clean);
}

static size_t pixels_after_culling(rast_topology topology, const float *xy, rast_cull cull,
                                   rast_winding front) {
    const Canvas canvas = canvas_open(8, 8);
    canvas_begin(&canvas, (rast_color){0});
    canvas_draw_xy(&canvas, topology, xy, 4,
                   (rast_draw_desc){.id = rast_id(1), .state = {.cull = cull, .front = front}});
    canvas_end(&canvas);
    const size_t count = canvas_count_id(&canvas, 1);
    canvas_close(&canvas);
    return count;
}

TEST(strips_and_fans_keep_their_winding) {
    static const float strip[] = {0, 0, 0, 8, 8, 0, 8, 8}; // both counter-clockwise as seen
    static const float fan[] = {0, 0, 0, 8, 8, 8, 8, 0};
    for (int i = 0; i < 2; i++) {
        const rast_topology topology = i ? RAST_TRIANGLE_FAN : RAST_TRIANGLE_STRIP;
        const float *xy = i ? fan : strip;
        assert_int_equal(pixels_after_culling(topology, xy, RAST_CULL_BACK, RAST_CCW), 64);
        assert_int_equal(pixels_after_culling(topology, xy, RAST_CULL_FRONT, RAST_CCW), 0);
        assert_int_equal(pixels_after_culling(topology, xy, RAST_CULL_BACK, RAST_CW), 0);
        assert_int_equal(pixels_after_culling(topology, xy, RAST_CULL_FRONT, RAST_CW), 64);
    }
}

TEST(a_scissor_keeps_exactly_its_rectangle) {
    const Canvas canvas = canvas_open(200, 100);
    static const rast_rect scissors[] = {{3, 5, 130, 62}, {-9, -9, 10, 11},
                                         {129, 65, 1, 1}, {190, 90, INT32_MAX, 50},
                                         {300, 0, 5, 5},  {4, 4, 0, 9}};
    static const size_t areas[] = {8060, 2, 1, 100, 0, 0};
    for (size_t i = 0; i < COUNT_OF(scissors); i++) {
        canvas_begin(&canvas, (rast_color){0});
        canvas_cover(&canvas, (rast_sprite){.id = rast_id(1), .state.scissor = &scissors[i]});
        canvas_end(&canvas);
        assert_int_equal(canvas_count_id(&canvas, 1), areas[i]);
        const int32_t corner =
            rast_target_id_at(canvas.target, max_i32(scissors[i].x, 0), max_i32(scissors[i].y, 0));
        assert_int_equal(corner, areas[i] ? 1 : RAST_NO_ID);
    }
    canvas_close(&canvas);
}

// GL's diamond-exit rule, by walking the line in small steps.
static bool leaves_diamond(const float xy[4], int32_t x, int32_t y) {
    enum { STEPS = 4000 };
    bool entered = false;
    bool inside = false;
    for (int32_t i = 0; i <= STEPS; i++) {
        const double t = (double)i / STEPS;
        inside = fabs(xy[0] + (xy[2] - xy[0]) * t - x - 0.5) +
                     fabs(xy[1] + (xy[3] - xy[1]) * t - y - 0.5) <
                 0.5;
        entered |= inside;
    }
    return entered && !inside;
}

TEST(lines_follow_the_diamond_exit_rule) {
    const Canvas canvas = canvas_open(12, 12);
    Random random = {3};
    size_t drawn = 0;
    size_t wrong = 0;
    for (int32_t line = 0; line < 60; line++) {
        float xy[4];
        for (size_t i = 0; i < 4; i++) {
            xy[i] = (float)random_int(&random, 0, 12 * 256) / 256;
        }
        canvas_begin(&canvas, (rast_color){0});
        canvas_draw_xy(&canvas, RAST_LINES, xy, 2, counting(1));
        canvas_end(&canvas);
        for (int32_t i = 0; i < 144; i++) {
            drawn += canvas_pixel(&canvas, i % 12, i / 12);
            wrong += canvas_pixel(&canvas, i % 12, i / 12) != leaves_diamond(xy, i % 12, i / 12);
        }
    }
    // A line that passes within 1/512 pixel of a diamond's tip may take the next row instead.
    assert_true(drawn > 300 && wrong <= 4);
    canvas_close(&canvas);
}

TEST(loops_wide_lines_points_and_wireframes_have_their_areas) {
    static const float square[] = {2.5F, 2.5F, 12.5F, 2.5F, 12.5F, 12.5F, 2.5F, 12.5F};
    const Canvas canvas = canvas_open(16, 16);
    const struct {
        rast_topology topology;
        uint32_t vertices;
        float size;
        uint32_t once;
    } cases[] = {{RAST_LINE_LOOP, 4, 1, 40}, {RAST_LINE_STRIP, 4, 1, 30},
                 {RAST_LINES, 4, 3, 60},     {RAST_POINTS, 4, 1, 4},
                 {RAST_POINTS, 4, 4, 64},    {RAST_TRIANGLES, 3, 1, 30}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rast_draw_desc draw = counting(1);
        draw.state.line_width = draw.state.point_size = cases[i].size;
        draw.state.wireframe = true;
        canvas_begin(&canvas, (rast_color){0});
        canvas_draw_xy(&canvas, cases[i].topology, square, cases[i].vertices, draw);
        canvas_end(&canvas);
        assert_int_equal(canvas_count_color(&canvas, 1), cases[i].once);
        assert_int_equal(canvas_count_color(&canvas, 0), 256 - cases[i].once);
    }
    canvas_close(&canvas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coverage_equals_the_exact_model),
        cmocka_unit_test(a_square_is_shared_28_to_36),
        cmocka_unit_test(a_quad_has_no_seam),
        cmocka_unit_test(a_rotated_quad_has_no_seam_under_msaa),
        cmocka_unit_test(a_jittered_mesh_draws_each_pixel_once),
        cmocka_unit_test(a_mesh_through_the_near_plane_draws_each_pixel_once),
        cmocka_unit_test(the_near_plane_cuts_the_ground),
        cmocka_unit_test(huge_triangles_cover_the_picture_once),
        cmocka_unit_test(nan_and_infinity_leave_other_triangles_alone),
        cmocka_unit_test(strips_and_fans_keep_their_winding),
        cmocka_unit_test(a_scissor_keeps_exactly_its_rectangle),
        cmocka_unit_test(lines_follow_the_diamond_exit_rule),
        cmocka_unit_test(loops_wide_lines_points_and_wireframes_have_their_areas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
