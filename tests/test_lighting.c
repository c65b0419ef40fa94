// Lit colours against arithmetic. test_shadows.c has the shadows.
#include "tests/support/lights.h"
#include "tests/support/random.h"
#include "tests/support/scenes.h"

#include <rastrum/shapes.h>
#include <rastrum/sheet.h>

#define LIGHTS(...)                                                                                \
    ((rast_lighting_desc){.lights = (const rast_light[]){__VA_ARGS__},                             \
                          .light_count = COUNT_OF(((const rast_light[]){__VA_ARGS__}))})

static Vector offset_of_pixel(const rast_light *light, int32_t x, int32_t y) {
    return (Vector){x + 0.5 - light->position.x, y + 0.5 - light->position.y, 0};
}

static void check_point_and_spot_lights(const rast_context_desc *context) {
    const Canvas canvas = canvas_open_with(context, (rast_target_desc){.width = 96, .height = 80});
    const rast_light lights[] = {
        {.position = {40, 30, 9}, .range = 35},
        {.position = {-10, 90, 0}, .range = 70, .falloff = rast_value(0.5F)},
        {.position = {60.2F, 50, 0}, .range = 20, .falloff = rast_value(0)},
        {.position = {3, 3, 0}},
        {RAST_LIGHT_SPOT, .position = {10, 10, 0}, .direction = {2, 1, 0}, .range = 120},
        {RAST_LIGHT_SPOT, .position = {50, 40, 0}, .direction = {0, -1, 0}, .angle = 270,
         .inner_angle = rast_value(0)},
    };
    for (const rast_light *light = lights; light < lights + COUNT_OF(lights); light++) {
        cover_lit(&canvas, LIGHTS(*light), (rast_sprite){.tint = rast_rgba(0.8F, 1, 1, 1)});
        for (int32_t i = 0; i < 96 * 80; i++) {
            assert_red(&canvas, i % 96, i / 96,
                       0.8 * light_strength(light, offset_of_pixel(light, i % 96, i / 96)));
        }
    }
    canvas_close(&canvas);
}

TEST(point_and_spot_lights_fade_as_stated) {
    for_each_kernel_set(check_point_and_spot_lights);
}

TEST(a_thousand_lights_add_up) {
    const Canvas canvas = canvas_open(200, 120);
    static rast_light lights[1000];
    Random random = {3};
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        lights[i] = (rast_light){
            .position = {random_float(&random, -50, 250), random_float(&random, -50, 170), 0},
            .range = random_float(&random, 1, 20),
            .intensity = rast_value(0.25F)};
    }
    cover_lit(&canvas, (rast_lighting_desc){.lights = lights, .light_count = COUNT_OF(lights)},
              (rast_sprite){0});
    for (int32_t i = 0; i < 200 * 120; i += 7) {
        double sum = 0;
        for (const rast_light *light = lights; light < lights + COUNT_OF(lights); light++) {
            sum += 0.25 * light_strength(light, offset_of_pixel(light, i % 200, i / 200));
        }
        assert_red(&canvas, i % 200, i / 200, sum);
    }
    canvas_close(&canvas);
}

TEST(colours_intensities_and_layers_combine) {
    const Canvas canvas = canvas_open(4, 1);
    begin_lit(
        &canvas,
        LIGHTS(
            {.type = RAST_LIGHT_AMBIENT, .color = rast_rgb(0x402000), .intensity = rast_value(2)},
            {.type = RAST_LIGHT_AMBIENT, .color = rast_rgb(0x000080), .layers = 2},
            {.type = RAST_LIGHT_DIRECTIONAL,
             .color = rast_rgb(0x004000),
             .layers = 6,
             .direction = {1, 0, 0}},
            {RAST_LIGHT_AMBIENT, .intensity = rast_value(0)}),
        NULL);
    const rast_surface surfaces[] = {
        {0}, {.layer = 1}, {.layer = 2, .emissive = rast_rgb(0x000010)}, {.lit = RAST_OFF}};
    for (int32_t x = 0; x < 4; x++) {
        const rast_state rules = {.surface = &surfaces[x], .scissor = &(rast_rect){x, 0, 1, 1}};
        canvas_cover(&canvas, (rast_sprite){.tint = rast_rgba(0.5F, 1, 1, 1), .state = rules});
    }
    canvas_end(&canvas);
    assert_pixel(&canvas, 0, 0, 0x404000ff);
    assert_pixel(&canvas, 1, 0, 0x408080ff);
    assert_pixel(&canvas, 2, 0, 0x408010ff);
    assert_near(canvas_pixel(&canvas, 3, 0), 0x80ffffff, 1);
    canvas_close(&canvas);
}

static void draw_slots(const Canvas *canvas, rast_state state) {
    const uint32_t texels[] = {0x80402080, 0x00000000, 0x20406070, 0xff8000ff};
    const rast_texture *textures[6] = {0};
    textures[5] = canvas_texture(canvas, texels, (rast_texture_desc){.width = 2, .height = 2});
    const rast_geometry triangles = {
        .vertex_count = 6,
        .positions = {(float[]){0, 0, 0, 16, 16, 0, 16, 16, 16, 0, 0, 16}, 0, RAST_FORMAT_FLOAT2},
        .uvs = {.data = (float[]){0, 0, 0, 1, 1, 0, 1, 1, 1, 0, 0, 1}},
        .slots = {.data = (int32_t[]){0, 0, 9, 5, 5, 1}},
        .ids = {.data = (int32_t[]){7, 7, 7, 8, 8, 8}},
    };
    rast_draw(canvas->ctx, &(rast_draw_desc){.geometry = &triangles,
                                             .textures = textures,
                                             .texture_count = COUNT_OF(textures),
                                             .tint = rast_rgba(1, 0.5F, 1, 0.75F),
                                             .state = state});
    canvas_end(canvas);
}

TEST(white_ambient_light_changes_nothing) {
    const Canvas lit = canvas_open(16, 16), unlit = canvas_open(16, 16);
    for (rast_blend blend = 0; blend <= RAST_BLEND_OPAQUE; blend++) {
        const rast_state rules = {.blend = blend, .alpha_cutoff = {0.2F, blend % 2 == 0}};
        begin_lit(&lit, LIGHTS({.type = RAST_LIGHT_AMBIENT}), NULL);
        draw_slots(&lit, rules);
        canvas_begin(&unlit, (rast_color){0});
        draw_slots(&unlit, rules);
        for (int32_t i = 0; i < 16 * 16; i++) {
            assert_near(canvas_pixel(&lit, i % 16, i / 16), canvas_pixel(&unlit, i % 16, i / 16),
                        1);
        }
        assert_int_equal(canvas_count_id(&lit, 7), canvas_count_id(&unlit, 7));
    }
    canvas_close(&lit);
    canvas_close(&unlit);
}

// sRGB 0x80 is 0.2159, and twice that encodes to 175.5.
TEST(a_linear_target_adds_light_and_not_its_code) {
    const Canvas canvas =
        canvas_open_with(NULL, (rast_target_desc){.width = 4, .height = 4, .linear = true});
    const rast_light light = {.type = RAST_LIGHT_AMBIENT, .color = rast_rgb(0x808080)};
    cover_lit(&canvas, LIGHTS(light, light), (rast_sprite){0});
    assert_red(&canvas, 1, 1, 175.5 / 255);

    // A flat normal stays flat, though its texture does not say that it is data.
    const rast_surface surface = {.normal_map =
                                      canvas_texture(&canvas, (uint32_t[]){0x8080ffff},
                                                     (rast_texture_desc){.width = 1, .height = 1})};
    cover_lit(&canvas, LIGHTS({RAST_LIGHT_DIRECTIONAL, .direction = {-4, 0, -3}}),
              (rast_sprite){.state.surface = &surface});
    assert_red(&canvas, 1, 1, 1.055 * pow(0.6, 1 / 2.4) - 0.055);
    canvas_close(&canvas);
}

// In the image, it leans right and less so up.
static const uint32_t LEANING_TEXEL = 0xd4a4d8ff;
static const Vector LEANING = {0x54, 0x24, 0x58};

// `right` and `up` are where the image's own point in the world.
static double leaning_light(Vector right, Vector up, Vector to_light) {
    const Vector normal =
        plus(plus(scaled(right, LEANING.x), scaled(up, LEANING.y)), (Vector){0, 0, LEANING.z});
    return fmax(dot(unit(normal), unit(to_light)), 0);
}

TEST(a_normal_map_follows_every_flip_and_turn) {
    const Canvas canvas = canvas_open(32, 32);
    const rast_camera cameras[] = {
        {.position = {-16, -16}},
        {RAST_CAMERA_ORTHOGRAPHIC, .eye = {0, 0, 5}, .height = 32},
    };
    for (unsigned i = 0; i < 64 * 5; i++) {
        const bool y_up = i & 1, mirror = i & 2, invert = i & 4, flip_u = i & 8, flip_rows = i & 16;
        const bool green_down = i & 32;
        const float angle = 72.0F * (float)(i >> 6);
        rast_texture *map =
            canvas_texture(&canvas, &LEANING_TEXEL, (rast_texture_desc){1, 1, .flip_y = flip_rows});
        rast_lighting_desc desc = LIGHTS({.position = {30, -20, 40}});
        desc.space = RAST_SPACE_2D;
        begin_lit(&canvas, desc, &cameras[y_up]);
        const rast_surface surface = {.normal_map = map, .green_down = green_down};
        rast_draw_sprite(canvas.ctx, &(rast_sprite){.size = {mirror ? -20 : 20, invert ? -9 : 9},
                                                    .angle = angle,
                                                    .uv.tiling = {flip_u ? -1 : 1, 1},
                                                    .state.surface = &surface});
        canvas_end(&canvas);
        const Vector z = {0, 0, 1};
        const Vector right = {mirror != flip_u ? -1 : 1, 0, 0};
        const Vector up = {0, y_up ^ invert ^ flip_rows ^ green_down ? 1 : -1, 0};
        const Vector to_light = {30 - 0.5, -20 - (y_up ? -0.5 : 0.5), 40};
        assert_red(&canvas, 16, 16,
                   leaning_light(turned(right, z, angle), turned(up, z, angle), to_light));
    }
    canvas_close(&canvas);
}

TEST(each_cell_of_a_sheet_has_its_own_normals) {
    const Canvas canvas = canvas_open(2, 1);
    const rast_grid grid = {.cell_width = 1, .cell_height = 1};
    const rast_sheet *sheets[2];
    const char *const texels[] = {"\xff\xff\xff\xff\xff\xff\xff\xff",
                                  "\x80\x80\xff\xff\xff\x80\x80\xff"};
    for (size_t i = 0; i < 2; i++) {
        sheets[i] = rast_sheet_create(canvas.ctx, &(rast_texture_desc){2, 1, .pixels = texels[i]},
                                      &grid, NULL);
    }
    rast_geometry *tiles = rast_build_tilemap((int32_t[]){1, 0}, 2, 1, (rast_vec2){1, 1}, NULL);
    rast_sheet_mesh *mesh = rast_sheet_mesh_create(sheets[0], tiles, NULL);
    begin_lit(&canvas, LIGHTS({RAST_LIGHT_DIRECTIONAL, .direction = {-4, 0, -3}}), NULL);
    rast_draw_sheet_mesh(
        canvas.ctx, mesh,
        &(rast_draw_desc){.state.surface = &(rast_surface){.normal_sheet = sheets[1]}});
    canvas_end(&canvas);
    assert_red(&canvas, 0, 0, 0.8);
    assert_red(&canvas, 1, 0, 0.6);
    rast_sheet_mesh_destroy(mesh);
    rast_geometry_free(tiles);
    rast_sheet_destroy((rast_sheet *)sheets[0]);
    rast_sheet_destroy((rast_sheet *)sheets[1]);
    canvas_close(&canvas);
}

// The plane x + 2z = 0 once the model matrix has stretched it, seen from +z or -z.
typedef struct Slope {
    bool normals, clockwise, mirrored, from_behind, left_handed, front_cw, perspective;
    float unit;
} Slope;

static void draw_slope(const Canvas *canvas, const Slope *slope, const rast_surface *surface) {
    const float x = slope->mirrored ? -1 : 1, k = slope->unit;
    const rast_vec3 corners[] = {{-9 * x, -9, 9}, {9 * x, -9, -9}, {0, 30, 0}};
    const rast_vec3 normals[] = {{x, 0, 1}, {x, 0, 1}, {x, 0, 1}};
    const rast_geometry triangle = {.vertex_count = 3,
                                    .positions = {.data = corners},
                                    .normals = {.data = slope->normals ? normals : NULL},
                                    .indices =
                                        (uint32_t[]){0, 1 + slope->clockwise, 2 - slope->clockwise},
                                    .index_count = 3};
    const rast_mat4 model =
        rast_mat4_place((rast_vec3){0}, (rast_vec3){0}, (rast_vec3){2 * x * k, k, k});
    rast_draw(canvas->ctx,
              &(rast_draw_desc){.geometry = &triangle,
                                .model = &model,
                                .tint = rast_rgba(0.5F, 0.5F, 0.5F, 1),
                                .state = {.front = slope->front_cw, .surface = surface}});
}

static void check_slope(const Canvas *canvas, const Slope *slope) {
    const float k = slope->unit, side = slope->from_behind ? -1 : 1;
    const rast_camera camera = {slope->perspective ? RAST_CAMERA_PERSPECTIVE
                                                   : RAST_CAMERA_ORTHOGRAPHIC,
                                .eye = {0, 0, 10 * side * k},
                                .height = 8 * k,
                                .z_near = rast_value(k),
                                .z_far = rast_value(40 * k),
                                .left_handed = slope->left_handed};
    const rast_light bulb = {.position = {3 * side * k, k, 4 * side * k}, .range = 20 * k};
    begin_lit(canvas,
              LIGHTS(bulb, {RAST_LIGHT_AMBIENT, .intensity = rast_value(0.1F)},
                     {RAST_LIGHT_DIRECTIONAL, .direction = {0, 0, side}}), // from the far side
              &camera);
    draw_slope(canvas, slope, &(rast_surface){.highlight = 0.4F, .shininess = 20});
    canvas_end(canvas);

    const Vector normal = unit((Vector){side, 0, 2 * side}), way = vector_widen(bulb.position);
    const double received = light_strength(&bulb, way) * dot(normal, unit(way));
    const double facing = dot(normal, unit(plus(unit(way), (Vector){0, 0, side})));
    assert_red(canvas, 8, 8, 0.5 * (0.1 + received) + 0.4 * received * pow(facing, 20));
}

TEST(the_side_that_is_seen_is_lit_however_the_mesh_and_camera_are_made) {
    const Canvas canvas = canvas_open(17, 17);
    static const float units[] = {1, 1e-9F, 1e9F};
    for (unsigned i = 0; i < 128 * COUNT_OF(units); i++) {
        check_slope(&canvas,
                    &(Slope){i & 1, i & 2, i & 4, i & 8, i & 16, i & 32, i & 64, units[i >> 7]});
    }
    canvas_close(&canvas);
}

TEST(a_face_with_no_normals_is_evenly_lit_far_from_the_origin) {
    const Canvas canvas = canvas_open(64, 64);
    const float far = 20000;
    const rast_vec3 corners[] = {
        {far - 9, far - 9, far - 3}, {far + 9, far - 9, far + 3}, {far, far + 20, far}};
    const rast_camera camera = {RAST_CAMERA_PERSPECTIVE, .eye = {far, far, far + 3},
                                .target = {far, far, far}};
    begin_lit(&canvas, LIGHTS({RAST_LIGHT_DIRECTIONAL, .direction = {-1, 0, -1}}), &camera);
    rast_draw(canvas.ctx,
              &(rast_draw_desc){.geometry = &(rast_geometry){3, .positions.data = corners}});
    canvas_end(&canvas);
    for (int32_t i = 0; i < 64 * 64; i++) {
        assert_red(&canvas, i % 64, i / 64, dot(unit((Vector){-1, 0, 3}), unit((Vector){1, 0, 1})));
    }
    canvas_close(&canvas);
}

TEST(many_lights_in_perspective_reach_the_ground_where_they_should) {
    const Canvas canvas = canvas_open(128, 128);
    static rast_light lights[300];
    Random random = {5};
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        lights[i] =
            (rast_light){one_in(&random, 3) ? RAST_LIGHT_SPOT : RAST_LIGHT_POINT,
                         .position = {random_float(&random, -30, 30), random_float(&random, -2, 6),
                                      random_float(&random, -60, 5)},
                         .direction = {1, -2, 0}, .range = random_float(&random, 2, 7)};
    }
    const rast_camera camera = {RAST_CAMERA_PERSPECTIVE, .eye = {0, 8, 0}, .target = {0, 8, -1},
                                .fov = 90};
    const rast_vec3 ground[] = {{-128, 0, -4}, {128, 0, -4}, {-128, 0, -128}, {128, 0, -128}};
    begin_lit(&canvas, (rast_lighting_desc){.lights = lights, .light_count = COUNT_OF(lights)},
              &camera);
    rast_draw(canvas.ctx,
              &(rast_draw_desc){.geometry = &(rast_geometry){
                                    4, {.data = ground}, .topology = RAST_TRIANGLE_STRIP}});
    canvas_end(&canvas);
    for (int32_t i = 128 * 70; i < 128 * 128; i++) {
        const int32_t x = i % 128, y = i / 128;
        const double steps = 8 / (y + 0.5 - 64);
        const Vector point = {(x + 0.5 - 64) * steps, 0, -64 * steps};
        double sum = 0;
        for (const rast_light *light = lights; light < lights + COUNT_OF(lights); light++) {
            const Vector offset = minus(point, vector_widen(light->position));
            sum += light_strength(light, offset) * fmax(-unit(offset).y, 0);
        }
        assert_red(&canvas, x, y, sum);
    }
    canvas_close(&canvas);
}

TEST(a_hud_over_a_lit_world_is_left_alone) {
    const Canvas canvas = canvas_open(2, 1);
    begin_lit(&canvas, LIGHTS({.type = RAST_LIGHT_AMBIENT, .color = rast_rgb(0x404040)}),
              &(rast_camera){RAST_CAMERA_PERSPECTIVE, .eye = {0, 0, 5}});
    rast_sprite hud = {.state.camera = &(rast_camera){0}};
    canvas_cover(&canvas, hud);
    hud.state.surface = &(rast_surface){.lit = RAST_ON};
    hud.state.scissor = &(rast_rect){1, 0, 1, 1};
    canvas_cover(&canvas, hud);
    canvas_end(&canvas);
    assert_pixel(&canvas, 0, 0, grey(255));
    assert_pixel(&canvas, 1, 0, grey(0x40));
    canvas_close(&canvas);
}

TEST(a_material_gets_the_same_light_from_one_call) {
    const Canvas canvas = canvas_open(48, 48);
    const rast_material_desc desc = {
        .fragment.text = "#include \"rastrum/lighting.glsl\"\n"
                         "varying vec3 v_position, v_offset, v_normal; varying vec2 v_uv;"
                         "void main() {"
                         "  gl_FragColor = rast_light(vec4(1), v_position, v_normal,"
                         "                            v_uv, v_offset);"
                         "}"};
    const rast_material *material = rast_material_create(canvas.ctx, &desc, NULL);
    rast_surface surface = {.highlight = 0.5F, .emissive = rast_rgb(0x100000)};
    rast_lighting_desc lighting = LIGHTS({.position = {10, 20, 15}, .range = 60, .softness = 4});
    lighting.occluders = &(rast_occluder){.points = (rast_vec2[]){{20, 10}, {24, 24}}, .count = 2};
    for (unsigned i = 0; i < 4; i++) {
        lighting.space = i & 1 ? RAST_SPACE_3D : RAST_SPACE_2D;
        lighting.occluder_count = !(i & 1);
        surface.normal_map = i & 2 ? canvas_texture(&canvas, &LEANING_TEXEL,
                                                    (rast_texture_desc){.width = 1, .height = 1})
                                   : NULL;
        cover_lit(&canvas, lighting, (rast_sprite){.state.surface = &surface});
        const uint64_t built_in = canvas_hash(&canvas);
        cover_lit(&canvas, lighting,
                  (rast_sprite){.state.surface = &surface, .material = material});
        assert_int_equal(canvas_hash(&canvas), built_in);
    }
    canvas_begin(&canvas, (rast_color){0});
    canvas_cover(&canvas, (rast_sprite){.material = material});
    canvas_end(&canvas);
    assert_int_equal(canvas_count_color(&canvas, grey(255)), 48 * 48);
    canvas_close(&canvas);
}

TEST(draws_keep_the_lights_that_they_were_made_with) {
    const Canvas canvas = canvas_open(2, 1);
    rast_lighting *lighting = rast_lighting_create(canvas.ctx, &(rast_lighting_desc){0}, NULL);
    canvas_begin(&canvas, (rast_color){0});
    for (int32_t x = 0; x < 2; x++) {
        assert_true(rast_lighting_update(
            lighting,
            &LIGHTS({.type = RAST_LIGHT_AMBIENT, .color = rast_rgb(x ? 0x202020 : 0x505050)}),
            NULL));
        assert_false(rast_lighting_update(lighting, &LIGHTS({.range = -1}), NULL));
        const rast_surface surface = {.lighting = lighting};
        canvas_cover(&canvas, (rast_sprite){.state = {.surface = &surface,
                                                      .scissor = &(rast_rect){x, 0, 1, 1}}});
    }
    rast_lighting_destroy(lighting);
    canvas_end(&canvas);
    assert_pixel(&canvas, 0, 0, grey(0x50));
    assert_pixel(&canvas, 1, 0, grey(0x20));
    canvas_close(&canvas);
}

TEST(bad_lights_and_surfaces_are_refused_by_name) {
    const Canvas canvas = canvas_open(1, 1);
    const rast_vec2 points[] = {{0, 0}, {1, NAN}};
    const struct {
        rast_lighting_desc desc;
        const char *message;
    } cases[] = {
        {LIGHTS({0}, {.position = {INFINITY, 0, 0}}), "lights[1]: the position"},
        {LIGHTS({.intensity = rast_value(-1)}), "the intensity"},
        {LIGHTS({.type = RAST_LIGHT_SPOT}), "a spot light needs a direction"},
        {LIGHTS({RAST_LIGHT_SPOT, .direction = {1, 0, 0}, .inner_angle = rast_value(61)}),
         "inner angle"},
        {{.lights = &(rast_light){0}, .light_count = RAST_MAX_LIGHTS + 1}, "the limit is 65536"},
        {{.occluders = &(rast_occluder){.points = points, .count = 1}, .occluder_count = 1},
         "two points or more"},
        {{.occluders = &(rast_occluder){.points = points, .count = 2}, .occluder_count = 1},
         "occluders[0]: its"},
        {{.occluders = &(rast_occluder){.points = points, .count = SIZE_MAX}, .occluder_count = 1},
         "the limit of"},
        {{RAST_SPACE_3D, .occluders = &(rast_occluder){0}, .occluder_count = 1}, "only in 2D"},
    };
    rast_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(rast_lighting_create(canvas.ctx, &cases[i].desc, &error));
        assert_contains(error.message, cases[i].message);
    }
    canvas_begin(&canvas, (rast_color){0});
    canvas_cover(&canvas, (rast_sprite){.state.surface = &(rast_surface){.layer = -1}});
    assert_false(rast_end(canvas.ctx, &error));
    assert_contains(error.message, "the layer is -1");
    canvas_close(&canvas);
}

static const char *lit_scene(const char *lighting, const char *draws) {
    return text_of("{'size': [32, 32], 'lightings': {'dim': {'lights': [{'type': 'Ambient', "
                   "'intensity': 0.2}]}}, 'lighting': %s, 'draws': [%s]}",
                   lighting, draws);
}

static const char *one_lamp(const char *layers, const char *occluder) {
    return text_of("{'lights': [{'position': [2, 3], 'layers': %s}], 'occluders': [%s]}", layers,
                   occluder);
}

TEST(a_scene_says_the_same_in_several_ways) {
    enter_scratch();
    assert_same_scenes(
        lit_scene(one_lamp("4", "{'size': [4, 2], 'position': [9, 8], 'rotation': 90}"),
                  "{'layer': 4, 'emissive': '#100', 'children': [{'scale': 64}]}"),
        lit_scene(one_lamp("[0]", "{'points': [[8, 6], [10, 6], [10, 10], [8, 10]]}"),
                  "{'scale': 64, 'emissive': '#100'}"));
    assert_same_scenes(lit_scene("'dim'", "{'scale': 64}, {'scale': 9, 'lit': false}"),
                       lit_scene("null", "{'scale': 64, 'lighting': 'dim'}, {'scale': 9}"));
}

TEST(a_scene_with_bad_lighting_is_refused_by_place) {
    enter_scratch();
    static const char *const cases[][2] = {
        {"'dym'", "did you mean \"dim\""},
        {"{'lights': [{}]}", "lighting.lights[0]: \"position\""},
        {"{'lights': [{'type': 'directional'}]}", "lights[0]: a directional light needs a"},
        {"{'lights': [{'position': [0, 0], 'angle': 9}]}", "angle: it does not go with"},
        {"{'lights': [{'type': 'ambient', 'layers': [32]}]}", "lights[0].layers[0]"},
        {"{'occluders': [{'size': 1, 'radius': 1}]}", "occluders[0]: it needs one of"},
        {"{'space': '3d', 'occluders': [{'radius': 1}]}", "lighting: occluders cast shadows only"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(scene_refusal(lit_scene(cases[i][0], "")), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(point_and_spot_lights_fade_as_stated),
        cmocka_unit_test(a_thousand_lights_add_up),
        cmocka_unit_test(colours_intensities_and_layers_combine),
        cmocka_unit_test(white_ambient_light_changes_nothing),
        cmocka_unit_test(a_linear_target_adds_light_and_not_its_code),
        cmocka_unit_test(a_normal_map_follows_every_flip_and_turn),
        cmocka_unit_test(each_cell_of_a_sheet_has_its_own_normals),
        cmocka_unit_test(the_side_that_is_seen_is_lit_however_the_mesh_and_camera_are_made),
        cmocka_unit_test(a_face_with_no_normals_is_evenly_lit_far_from_the_origin),
        cmocka_unit_test(many_lights_in_perspective_reach_the_ground_where_they_should),
        cmocka_unit_test(a_hud_over_a_lit_world_is_left_alone),
        cmocka_unit_test(a_material_gets_the_same_light_from_one_call),
        cmocka_unit_test(draws_keep_the_lights_that_they_were_made_with),
        cmocka_unit_test(bad_lights_and_surfaces_are_refused_by_name),
        cmocka_unit_test(a_scene_says_the_same_in_several_ways),
        cmocka_unit_test(a_scene_with_bad_lighting_is_refused_by_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
