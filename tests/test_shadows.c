// Shadows against rays that are cast in doubles, at every pixel.
#include "tests/support/lights.h"
#include "tests/support/random.h"

enum { MOST_CORNERS = 7, MOST_OCCLUDERS = 60 };

static const rast_vec2 SQUARE[] = {{20, 24}, {30, 24}, {30, 40}, {20, 40}};

static rast_lighting_desc one_of_each(const rast_light *light, const rast_occluder *occluder) {
    return (rast_lighting_desc){
        .lights = light, .light_count = 1, .occluders = occluder, .occluder_count = 1};
}

// The light is level with the square's middle, so the shadow's edges are y = 32 +- 0.8 (x - 10).
TEST(a_hard_shadow_ends_at_the_rays_past_the_corners) {
    const Canvas canvas = canvas_open(64, 64);
    const rast_light light = {.position = {10, 32, 0}};
    const rast_vec2 reversed[] = {SQUARE[3], SQUARE[2], SQUARE[1], SQUARE[0]};
    for (size_t way = 0; way < 2; way++) {
        cover_lit(
            &canvas,
            one_of_each(&light, &(rast_occluder){.points = way ? reversed : SQUARE, .count = 4}),
            (rast_sprite){0});
        for (int32_t i = 0; i < 64 * 64; i++) {
            const int32_t x = i % 64, y = i / 64;
            const bool inside = x >= 20 && x < 30 && y >= 24 && y < 40;
            const bool behind = x >= 20 && fabs(y + 0.5 - 32) < 0.8 * (x + 0.5 - 10);
            assert_pixel(&canvas, x, y, grey(behind && !inside ? 0 : 255));
        }
    }
    canvas_close(&canvas);
}

// From far along the light's axis, the wall's end lies halfway to the source, so the penumbra is as
// wide as the source.
TEST(a_penumbra_is_the_share_of_the_source_that_is_seen) {
    const Canvas canvas = canvas_open(8, 64);
    const rast_light light = {.position = {-3999.5F, 32, 0}, .softness = 40};
    const rast_vec2 wall[] = {{-1999.5F, 32}, {-1999.5F, 500}};
    cover_lit(&canvas, one_of_each(&light, &(rast_occluder){.points = wall, .count = 2}),
              (rast_sprite){0});
    for (int32_t y = 0; y < 64; y++) {
        assert_red(&canvas, 0, y, smooth_step((52 - (y + 0.5)) / 40));
    }
    canvas_close(&canvas);
}

TEST(a_directional_shadow_has_parallel_sides_and_a_length) {
    const Canvas canvas = canvas_open(64, 64);
    const rast_light sun = {RAST_LIGHT_DIRECTIONAL, .direction = {3, 0, 0}, .range = 12};
    cover_lit(&canvas, one_of_each(&sun, &(rast_occluder){.points = SQUARE, .count = 4}),
              (rast_sprite){0});
    assert_int_equal(canvas_count_color(&canvas, grey(0)), 12 * 16);
    assert_int_equal(canvas_count_color(&canvas, grey(255)), 64 * 64 - 12 * 16);
    assert_pixel(&canvas, 30, 24, grey(0));
    assert_pixel(&canvas, 41, 39, grey(0));
    canvas_close(&canvas);
}

// Rays pass exactly through the corners where the tiles meet.
TEST(no_light_leaks_between_tiles_that_touch) {
    const Canvas canvas = canvas_open(64, 64);
    const rast_vec2 tile[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}};
    rast_mat4 places[30];
    rast_occluder wall[COUNT_OF(places)];
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        places[i] = rast_mat4_place((rast_vec3){16.5F, 4 * (float)i - 27.5F, 0}, (rast_vec3){0},
                                    (rast_vec3){1, 1, 1});
        wall[i] = (rast_occluder){.points = tile, .count = 4, .model = &places[i]};
    }
    for (int32_t softness = 0; softness <= 10; softness += 10) {
        const rast_light light = {.position = {4.5F, 32.5F, 0}, .softness = (float)softness};
        cover_lit(&canvas, (rast_lighting_desc){0, &light, 1, wall, COUNT_OF(wall)},
                  (rast_sprite){0});
        for (int32_t i = 0; i < 64 * 64; i++) {
            if (i % 64 < 16 || i % 64 > 20) {
                assert_red(&canvas, i % 64, i / 64, i % 64 < 16);
            }
        }
    }
    canvas_close(&canvas);
}

TEST(layers_and_the_switch_choose_what_is_shadowed) {
    const Canvas canvas = canvas_open(64, 64);
    const rast_light lights[] = {
        {.position = {10, 32, 0}, .color = rast_rgb(0xff0000)},
        {.position = {10, 32, 0}, .color = rast_rgb(0x00ff00), .shadows = RAST_OFF},
    };
    const rast_occluder square = {SQUARE, 4, .layers = 1U << 31};
    begin_lit(&canvas, (rast_lighting_desc){0, lights, 2, &square, 1}, NULL);
    for (int32_t layer = 30; layer < 32; layer++) {
        canvas_cover(&canvas, (rast_sprite){.state = {.surface = &(rast_surface){.layer = layer},
                                                      .scissor = &(rast_rect){0, layer, 64, 1}}});
    }
    canvas_end(&canvas);
    assert_pixel(&canvas, 50, 30, 0xffff00ff);
    assert_pixel(&canvas, 50, 31, 0x00ff00ff);
    canvas_close(&canvas);
}

typedef struct World {
    rast_light lights[12];
    rast_vec2 corners[MOST_OCCLUDERS][MOST_CORNERS];
    rast_occluder occluders[MOST_OCCLUDERS];
    rast_lighting_desc desc;
} World;

// Stars, so most are concave. Their corners run from +x towards +y.
static void scatter_occluders(World *world, Random *random) {
    world->desc.occluder_count = (size_t)random_int(random, 1, MOST_OCCLUDERS);
    for (size_t i = 0; i < world->desc.occluder_count; i++) {
        const float x = random_float(random, -60, 220), y = random_float(random, -60, 160);
        const size_t count = (size_t)random_int(random, 2, MOST_CORNERS);
        const float turn = random_float(random, 0, 7), size = one_in(random, 8) ? 50 : 10;
        for (size_t j = 0; j < count; j++) {
            const float angle = turn + 6.2831F * (float)j / (float)count;
            const float radius = random_float(random, size / 4, size);
            world->corners[i][j] = (rast_vec2){x + radius * cosf(angle), y + radius * sinf(angle)};
        }
        world->occluders[i] = (rast_occluder){.points = world->corners[i], .count = count};
    }
}

static void scatter_lights(World *world, Random *random) {
    world->desc.light_count = (size_t)random_int(random, 1, COUNT_OF(world->lights));
    for (size_t i = 0; i < world->desc.light_count; i++) {
        world->lights[i] = (rast_light){
            .type = (rast_light_type)random_int(random, 0, RAST_LIGHT_DIRECTIONAL),
            .intensity = rast_value(1.5F / (float)world->desc.light_count),
            .position = {random_float(random, -40, 200), random_float(random, -40, 140), 0},
            .direction = {random_float(random, -1, 1), random_float(random, -1, 1), 0},
            .range = one_in(random, 4) ? 0 : random_float(random, 10, 200),
            .falloff = {1, one_in(random, 2)},
            .angle = random_float(random, 20, 360),
            .softness = one_in(random, 2) ? 0 : random_float(random, 1, 40),
        };
    }
}

// The part of the source that rays from `point` cannot reach for this edge. The ray to the place t
// along the source crosses the edge if three things hold that are all linear in t.
static double hidden_by(Vector point, Vector source, Vector half_source, Vector a, Vector b) {
    const Vector to_a = minus(a, point), to_b = minus(b, point), way = minus(source, point);
    if (cross(to_a, to_b).z >= 0) {
        return 0;
    }
    const double conditions[3][2] = {
        {cross(way, to_a).z, cross(half_source, to_a).z},
        {cross(to_b, way).z, cross(to_b, half_source).z},
        {cross(minus(b, a), minus(source, a)).z, cross(minus(b, a), half_source).z},
    };
    double low = -1, high = 1;
    for (size_t i = 0; i < 3; i++) {
        const double root = -conditions[i][0] / conditions[i][1];
        low = conditions[i][1] > 0 ? fmax(low, root) : low;
        high = conditions[i][1] < 0 ? fmin(high, root) : high;
    }
    return fmax(high - low, 0) / 2;
}

static double light_at(const World *world, const rast_light *light, Vector point) {
    const bool sun = light->type == RAST_LIGHT_DIRECTIONAL;
    const double length = light->range > 0 ? light->range : 1e5;
    const Vector source = sun ? minus(point, scaled(unit(vector_widen(light->direction)), length))
                              : vector_widen(light->position);
    const double radius = sun ? length * tan(light->softness * M_PI / 360) : light->softness / 2;
    const Vector half_source =
        scaled(cross(unit(minus(source, point)), (Vector){0, 0, 1}), fmax(radius, 1e-9));
    const double strength = sun ? 1 : light_strength(light, minus(point, source));
    double hidden = 0;
    for (size_t i = 0; strength > 0 && i < world->desc.occluder_count; i++) {
        const rast_occluder *occluder = &world->occluders[i];
        for (size_t j = 0; j < occluder->count; j++) {
            const rast_vec2 a = occluder->points[j],
                            b = occluder->points[(j + 1) % occluder->count];
            hidden +=
                hidden_by(point, source, half_source, (Vector){a.x, a.y, 0}, (Vector){b.x, b.y, 0});
        }
    }
    return light->intensity.value * strength * smooth_step(1 - hidden);
}

static double all_light_at(const World *world, double x, double y) {
    double sum = 0;
    for (size_t i = 0; i < world->desc.light_count; i++) {
        sum += light_at(world, &world->lights[i], (Vector){x, y, 0});
    }
    return fmin(sum, 1);
}

// A centre that lies on a hard edge, to within a float's rounding, may fall on either side.
static void check_world(const Canvas *canvas, const World *world, int32_t first_pixel) {
    for (int32_t i = first_pixel; i < canvas->width * canvas->height; i += 3) {
        const int32_t x = i % canvas->width, y = i / canvas->width;
        const double red = (canvas_pixel(canvas, x, y) >> 24) / 255.0;
        double nearest = all_light_at(world, x + 0.5, y + 0.5);
        for (int32_t j = 0; j < 4 && fabs(nearest - red) > 1 / 255.0; j++) {
            nearest =
                all_light_at(world, x + 0.4995 + 0.001 * (j & 1), y + 0.4995 + 0.0005 * (j & 2));
        }
        assert_red(canvas, x, y, nearest);
    }
}

// The reference tries every light and edge, so this also shows that the grid loses none.
TEST(random_lights_and_occluders_match_cast_rays) {
    const Canvas canvas = canvas_open(160, 100);
    Random random = {7};
    for (int32_t round = 0; round < 24; round++) {
        World world = {.desc = {.lights = world.lights, .occluders = world.occluders}};
        scatter_occluders(&world, &random);
        scatter_lights(&world, &random);
        cover_lit(&canvas, world.desc, (rast_sprite){0});
        check_world(&canvas, &world, round % 3);
    }
    canvas_close(&canvas);
}

// Each camera sees a part of the world that those before it did not.
TEST(draws_with_cameras_of_their_own_get_the_same_light) {
    const Canvas canvas = canvas_open(160, 100), strips = canvas_open(8, 100);
    Random random = {11};
    World world = {.desc = {.lights = world.lights, .occluders = world.occluders}};
    scatter_occluders(&world, &random);
    scatter_lights(&world, &random);
    cover_lit(&canvas, world.desc, (rast_sprite){0});
    begin_lit(&strips, world.desc, NULL);
    for (int32_t y = 0; y < 19; y++) {
        const rast_state rules = {.camera = &(rast_camera){.position = {8 * (float)y, 0}},
                                  .scissor = &(rast_rect){0, 5 * y, 8, 1}};
        rast_draw_sprite(
            strips.ctx,
            &(rast_sprite){.position = {80, 50, 0}, .size = {160, 100}, .state = rules});
    }
    canvas_end(&strips);
    for (int32_t i = 0; i < 8 * 19; i++) {
        const int32_t y = i / 8 * 5;
        assert_near(canvas_pixel(&strips, i % 8, y), canvas_pixel(&canvas, i, y), 1);
    }
    canvas_close(&canvas);
    canvas_close(&strips);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hard_shadow_ends_at_the_rays_past_the_corners),
        cmocka_unit_test(a_penumbra_is_the_share_of_the_source_that_is_seen),
        cmocka_unit_test(a_directional_shadow_has_parallel_sides_and_a_length),
        cmocka_unit_test(no_light_leaks_between_tiles_that_touch),
        cmocka_unit_test(layers_and_the_switch_choose_what_is_shadowed),
        cmocka_unit_test(random_lights_and_occluders_match_cast_rays),
        cmocka_unit_test(draws_with_cameras_of_their_own_get_the_same_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
