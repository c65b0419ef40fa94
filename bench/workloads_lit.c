#include "bench/props.h"
#include "bench/workloads.h"

// `count` point lights over the picture, after a dim ambient one.
static rast_lighting_desc hang_lamps(Load *load, int32_t count, float range, float softness) {
    const size_t total = 1 + (size_t)scaled(load, count);
    rast_light *lights = load_alloc(load, total, sizeof *lights);
    lights[0] = (rast_light){RAST_LIGHT_AMBIENT, .intensity = rast_value(0.15F)};
    for (size_t i = 1; i < total; i++) {
        lights[i] = (rast_light){RAST_LIGHT_POINT, any_tint(load, 1), .position = anywhere(load),
                                 .range = range, .softness = softness};
    }
    return (rast_lighting_desc){.lights = lights, .light_count = total};
}

static void add_ground(Load *load, const rast_surface *surface) {
    const rast_texture *ground = paint(load, (Art){256, .wrap = RAST_WRAP_REPEAT});
    const rast_state state = {.blend = RAST_BLEND_OPAQUE, .surface = surface};
    add_sprite(load, covering(load, (rast_sprite){ground, .uv.tiling = {6, 4}, .state = state}));
}

// The variant is the number of lights. Together they reach the same area.
static void lights(Load *load) {
    const float range = load->variant > 100 ? 50 : 280;
    light_up(load, KEEP(load, rast_lighting_desc, hang_lamps(load, load->variant, range, 0)));
    add_ground(load, NULL);
    scatter(load, 500, (rast_sprite){.texture = paint(load, (Art){64, .alpha = ALPHA_BLOB})}, 48);
}

static void normal_maps(Load *load) {
    rast_texture_desc bumps = paint_pixels(load, (Art){256, .wrap = RAST_WRAP_REPEAT});
    bumps.data = true;
    const rast_surface bumpy = {.normal_map = make_texture(load, &bumps), .highlight = 0.5F};
    light_up(load, KEEP(load, rast_lighting_desc, hang_lamps(load, 16, 400, 0)));
    add_ground(load, KEEP(load, rast_surface, bumpy));
}

// The variant is the lights' width.
static void shadows(Load *load) {
    static const rast_vec2 crate[] = {{-14, -14}, {14, -14}, {14, 14}, {-14, 14}};
    rast_lighting_desc desc = hang_lamps(load, 16, 400, (float)load->variant);
    desc.occluder_count = (size_t)scaled(load, 200);
    rast_occluder *occluders = load_alloc(load, desc.occluder_count, sizeof *occluders);
    for (size_t i = 0; i < desc.occluder_count; i++) {
        const rast_vec3 turn = {0, 0, between(load, 0, 90)};
        const rast_mat4 model = rast_mat4_place(anywhere(load), turn, (rast_vec3){1, 1, 1});
        occluders[i] = (rast_occluder){crate, 4, .model = KEEP(load, rast_mat4, model)};
    }
    desc.occluders = occluders;
    light_up(load, KEEP(load, rast_lighting_desc, desc));
    add_ground(load, NULL);
}

static void lit_3d(Load *load) {
    static const rast_light lamps[] = {
        {RAST_LIGHT_AMBIENT, .intensity = {0.15F, true}},
        {RAST_LIGHT_DIRECTIONAL, .intensity = {0.6F, true}, .direction = {-1, -2, -1}},
        {RAST_LIGHT_POINT, .position = {-6, 2, 8}, .range = 20},
        {RAST_LIGHT_SPOT, .position = {5, 0, 12}, .direction = {0, 0, -1}, .range = 30},
    };
    static const rast_lighting_desc desc = {.lights = lamps, .light_count = 4};
    static const rast_surface glossy = {.highlight = 0.5F};
    rast_draw_desc draw = {.texture = paint(load, (Art){.width = 256}), .state = SOLID};
    draw.state.surface = &glossy;
    light_up(load, &desc);
    add_pebbles(load, 40, 48, 2, draw);
}

const Workload LIT_WORKLOADS[] = {
    {"lights", lights, 32, "32 lights over a floor and 500 sprites"},
    {"lights-many", lights, 1000, "the same, with 1,000 small lights"},
    {"normal-maps", normal_maps, 0, "16 lights on a bumpy floor, with highlights"},
    {"shadows", shadows, 0, "16 lights and 200 occluders"},
    {"shadows-soft", shadows, 24, "the same, with soft shadows"},
    {"lit-3d", lit_3d, 0, "90,000 triangles under four lights, with highlights"},
    {0},
};
