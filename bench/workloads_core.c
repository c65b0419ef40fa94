#include "bench/props.h"
#include "bench/workloads.h"

static void sprites(Load *load) {
    const int32_t cell = 8 * random_int(&load->random, 6, 10);
    rast_sprite sprite = {
        .texture = paint(load, (Art){4 * cell, .alpha = ALPHA_BLOB, .cells = 4}),
        .uv.tiling = {0.25F, 0.25F},
    };
    for (int32_t i = 0; i < scaled(load, 10000); i++) {
        sprite.uv.offset = (rast_vec2){(float)(i & 3) / 4, (float)(i >> 2 & 3) / 4};
        add_sprite(load, tossed(load, sprite, 48));
    }
}

static void particles(Load *load) {
    const rast_texture *spark = paint(load, (Art){16, .alpha = ALPHA_BLOB});
    scatter(load, 50000, (rast_sprite){spark, .state.blend = RAST_BLEND_ADD}, 8);
}

static void shrunk(Load *load) {
    scatter(load, 2000, (rast_sprite){.texture = paint(load, (Art){256, .mipmaps = true})}, 72);
}

// Untinted, upright and wholly on screen, as llvmpipe's 2D fast path needs.
static void tiles(Load *load) {
    enum { SIDE = 32, MARGIN = 3 };
    const int32_t width = load->target_desc.width, height = load->target_desc.height;
    rast_sprite sprite = {paint(load, (Art){SIDE, .nearest = true}), .pivot = {-0.5F, -0.5F},
                          .state.blend = RAST_BLEND_OPAQUE};
    for (int32_t y = MARGIN; y + SIDE < height; y += SIDE) {
        for (int32_t x = MARGIN; x + SIDE < width; x += SIDE) {
            sprite.position = (rast_vec3){(float)x, (float)y, 0};
            add_sprite(load, sprite);
        }
    }
    sprite.texture = paint(load, (Art){128, .alpha = ALPHA_GLASS});
    sprite.state.blend = RAST_BLEND_PREMULTIPLIED;
    Random *random = &load->random;
    for (int32_t i = 0; i < scaled(load, 200); i++) {
        sprite.position = (rast_vec3){(float)random_int(random, 1, 1 + width * 3 / 4),
                                      (float)random_int(random, 1, 1 + height * 3 / 4), 0};
        sprite.size = (rast_vec2){(float)random_int(random, 1 + width / 30, 1 + width / 5),
                                  (float)random_int(random, 1 + height / 30, 1 + height / 5)};
        add_sprite(load, sprite);
    }
}

static void layers(Load *load) {
    const rast_texture *haze =
        paint(load, (Art){512, .alpha = ALPHA_HAZE, .wrap = RAST_WRAP_REPEAT});
    for (int32_t i = 0; i < scaled(load, 8); i++) {
        const float repeats = between(load, 1, 3);
        const rast_uv_transform uv = {.tiling = {repeats, repeats},
                                      .offset = {between(load, 0, 1), between(load, 0, 1)}};
        add_sprite(load,
                   covering(load, (rast_sprite){haze, .uv = uv, .tint = any_tint(load, 0.7F)}));
    }
}

static void gradients(Load *load) {
    const rast_geometry soup = cook_soup(load, (Soup){RAST_TRIANGLES, 20000, 70, 32});
    add_draw(load, (rast_draw_desc){.mesh = make_mesh(load, &soup)});
}

static void voxels(Load *load) {
    const int32_t side = scaled_side(load, 224);
    const rast_voxels_desc terrain = grow_terrain(load, side);
    rast_geometry *faces = need_made(rast_build_voxels(&terrain, &load->error), &load->error);
    rast_geometry plain = *faces;
    plain.slots = plain.ids = plain.normals = (rast_array){0};
    look_over_terrain(load, side);
    add_draw(load, (rast_draw_desc){make_mesh(load, &plain), .state = SOLID,
                                    .texture = paint(load, (Art){16, .nearest = true})});
    rast_geometry_free(faces);
}

static rast_draw_desc stone(Load *load) {
    return (rast_draw_desc){.texture = paint(load, (Art){256, .wrap = RAST_WRAP_REPEAT}),
                            .state = SOLID};
}

static void dense(Load *load) {
    add_pebbles(load, 100, 100, 1.2F, stone(load));
}

static void msaa(Load *load) {
    load->target_desc.samples = 4;
    add_pebbles(load, 40, 48, 2, stone(load));
}

// The far planes come first, so that each pixel is drawn twice.
static void floors(Load *load) {
    static const float heights[] = {-3, 8, 0, 5};
    const rast_texture *ground = paint(load, (Art){512, .mipmaps = true, .wrap = RAST_WRAP_REPEAT});
    look_at(load, (rast_vec3){0.2F, 1.4F, 0.3F}, (rast_vec3){-3, 0.6F, -10});
    for (size_t i = 0; i < 4; i++) {
        const rast_mat4 plane = rast_mat4_place((rast_vec3){0, heights[i], 0},
                                                (rast_vec3){90, 0, 0}, (rast_vec3){450, 450, 1});
        add_sprite(load, (rast_sprite){ground, .matrix = KEEP(load, rast_mat4, plane),
                                       .uv.tiling = {90, 90}, .state.blend = RAST_BLEND_OPAQUE});
    }
}

static void caustics(Load *load) {
    static const char fragment[] =
        "uniform sampler2D u_texture, u_light;\n"
        "uniform float u_time;\n"
        "varying vec2 v_uv;\n"
        "varying vec4 v_color;\n"
        "void main() {\n"
        "    vec4 body = v_color * texture2D(u_texture, v_uv);\n"
        "    vec4 light = texture2D(u_light, 1.7 * v_uv - u_time * vec2(0.3, 0.8));\n"
        "    gl_FragColor = body + vec4(light.rgb * 0.35, 0.0);\n"
        "}\n";
    const rast_texture *light = paint(load, (Art){128, .wrap = RAST_WRAP_REPEAT});
    const rast_material_desc desc = {.fragment.text = fragment,
                                     .uniforms = &(rast_uniform){"u_light", .textures = &light},
                                     .uniform_count = 1};
    const rast_texture *body = paint(load, (Art){128, .alpha = ALPHA_BLOB});
    scatter(load, 500, (rast_sprite){body, .material = make_material(load, &desc)}, 160);
}

static void waves(Load *load) {
    static const char fragment[] =
        "uniform float u_time;\n"
        "varying vec2 v_uv;\n"
        "void main() {\n"
        "    vec2 at = 5.0 * (v_uv - 0.5);\n"
        "    float foam = 0.0;\n"
        "    for (int octave = 0; octave < 4; octave++) {\n"
        "        float pitch = 1.0 + 0.9 * float(octave);\n"
        "        at += vec2(cos(pitch * at.y - u_time), sin(pitch * at.x + u_time)) * 0.35 / "
        "pitch;\n"
        "        foam += smoothstep(0.3, 2.8, length(at)) / pitch;\n"
        "    }\n"
        "    gl_FragColor = vec4(mix(vec3(0.0, 0.3, 0.4), vec3(0.9), 0.4 * foam), 1.0);\n"
        "}\n";
    const rast_material *water =
        make_material(load, &(rast_material_desc){.fragment.text = fragment});
    add_sprite(load, covering(load, (rast_sprite){.material = water, .state = SOLID}));
}

const Workload CORE_WORKLOADS[] = {
    {"sprites", sprites, 0, "10,000 turned, tinted sprites from an atlas"},
    {"particles", particles, 0, "50,000 additive sprites of 8 pixels"},
    {"shrunk", shrunk, 0, "2,000 minified sprites, trilinear"},
    {"tiles", tiles, 0, "upright tiles under 200 see-through panels"},
    {"layers", layers, 0, "8 see-through layers over the whole picture"},
    {"gradients", gradients, 0, "20,000 blended triangles with vertex colours"},
    {"voxels", voxels, 0, "a block terrain with one texture"},
    {"dense", dense, 0, "a million small textured triangles, with depth"},
    {"floor", floors, 0, "trilinear planes from the near plane to the horizon"},
    {"msaa", msaa, 0, "90,000 textured triangles with 4 samples"},
    {"caustics", caustics, 0, "500 large sprites with a shader that reads two textures"},
    {"waves", waves, 0, "a shader of sines and roots over the whole picture"},
    {0},
};
