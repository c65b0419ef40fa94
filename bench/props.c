#include "bench/props.h"

#include "common/base/basics.h"

#include <math.h>

const rast_state SOLID = {.blend = RAST_BLEND_OPAQUE, .cull = RAST_CULL_BACK};

// A triangle wave from 0 to 1 and back, with a period of 1.
static float zigzag(float phase) {
    return fabsf(2 * (phase - (float)(int32_t)phase) - 1);
}

static float alpha_at(const Art *art, float u, float v) {
    if (art->alpha == ALPHA_BLOB) {
        const float cells = (float)max_i32(art->cells, 1);
        const float x = zigzag(u * cells), y = zigzag(v * cells);
        return saturate(4 * (1 - sqrtf(x * x + y * y)));
    }
    return art->alpha == ALPHA_SOLID ? 1 : 0.15F + 0.4F * zigzag(2 * u + v);
}

rast_texture_desc paint_pixels(Load *load, Art art) {
    Random *random = &load->random;
    const int32_t width = art.width, height = art.height ? art.height : width;
    uint8_t *pixels = load_alloc(load, (size_t)width * (size_t)height, 4);
    rast_vec2 bands[3];
    for (size_t i = 0; i < COUNT_OF(bands); i++) {
        const int32_t most = clamp_i32(width / 16, 1, 5);
        bands[i] =
            (rast_vec2){(float)random_int(random, 1, most), (float)random_int(random, 0, most)};
    }
    uint8_t *texel = pixels;
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++, texel += 4) {
            const float u = ((float)x + 0.5F) / (float)width, v = ((float)y + 0.5F) / (float)height;
            const float alpha = alpha_at(&art, u, v), grain = random_float(random, 0, 24);
            for (size_t i = 0; i < COUNT_OF(bands); i++) {
                const float level = 50 + 180 * zigzag(bands[i].x * u + bands[i].y * v) + grain;
                texel[i] = (uint8_t)(art.alpha == ALPHA_GLASS ? level * alpha : level);
            }
            texel[3] = (uint8_t)(255 * alpha);
        }
    }
    return (rast_texture_desc){.width = width,
                               .height = height,
                               .pixels = pixels,
                               .filter = art.nearest ? RAST_FILTER_NEAREST : RAST_FILTER_LINEAR,
                               .mipmaps = art.mipmaps ? RAST_ON : RAST_OFF,
                               .wrap_u = art.wrap,
                               .wrap_v = art.wrap};
}

const rast_texture *paint(Load *load, Art art) {
    const rast_texture_desc desc = paint_pixels(load, art);
    return make_texture(load, &desc);
}

void cut_sheet(Load *load, Art art, int32_t cell_side) {
    const rast_texture_desc desc = paint_pixels(load, art);
    const rast_grid grid = {.cell_width = cell_side, .cell_height = cell_side};
    load->sheet = need_made(rast_sheet_create(load->ctx, &desc, &grid, &load->error), &load->error);
}

rast_sprite tossed(Load *load, rast_sprite sprite, float side) {
    side *= between(load, 0.7F, 1.3F);
    sprite.size = (rast_vec2){side, side};
    sprite.position = anywhere(load);
    sprite.angle = between(load, 0, 360);
    sprite.tint = any_tint(load, 0.5F);
    return sprite;
}

void scatter(Load *load, int32_t count, rast_sprite sprite, float side) {
    for (int32_t i = 0; i < scaled(load, count); i++) {
        add_sprite(load, tossed(load, sprite, side));
    }
}

rast_sprite covering(const Load *load, rast_sprite sprite) {
    sprite.size = (rast_vec2){load->width, load->height};
    sprite.position = (rast_vec3){load->width / 2, load->height / 2, 0};
    return sprite;
}

rast_geometry cook_soup(Load *load, Soup soup) {
    const size_t corners = soup.topology == RAST_TRIANGLES ? 3
                           : soup.topology == RAST_LINES   ? 2
                                                           : 1;
    const size_t count = (size_t)scaled(load, soup.count) * corners;
    rast_vec2 *positions = load_alloc(load, count, sizeof *positions);
    uint32_t *colors = load_alloc(load, count, sizeof *colors);
    for (size_t first = 0; first < count; first += corners) {
        const rast_vec3 centre = anywhere(load);
        const float angle = between(load, 0, 2 * (float)M_PI), c = cosf(angle), s = sinf(angle);
        const rast_vec2 shape[] = {
            {-0.5F, -0.5F}, {0.5F, -0.5F}, {between(load, -0.5F, 0.5F), 0.5F}};
        for (size_t i = 0; i < corners; i++) {
            const float x = shape[i].x * soup.length, y = shape[i].y * soup.breadth;
            positions[first + i] = (rast_vec2){centre.x + c * x - s * y, centre.y + s * x + c * y};
            colors[first + i] = random_bits(&load->random) | 0x60404040;
        }
    }
    return (rast_geometry){.vertex_count = count,
                           .positions = {positions, .format = RAST_FORMAT_FLOAT2},
                           .colors = {colors, .format = RAST_FORMAT_RGBA8},
                           .topology = soup.topology};
}

void look_at(Load *load, rast_vec3 eye, rast_vec3 target) {
    load->pass.camera = KEEP(load, rast_camera,
                             {RAST_CAMERA_PERSPECTIVE, .eye = eye, .target = target, .fov = 50,
                              .z_near = rast_value(0.4F), .z_far = rast_value(600)});
}

void add_pebbles(Load *load, int32_t count, int32_t segments, float radius, rast_draw_desc draw) {
    look_at(load, (rast_vec3){0, 0, 15}, (rast_vec3){0});
    draw.mesh = make_built_mesh(load, rast_build_sphere(radius, segments, &load->error));
    for (int32_t i = 0; i < scaled(load, count); i++) {
        const rast_vec3 at = {between(load, -10, 10), between(load, -6, 6), between(load, -4, 4)};
        const rast_vec3 turn = {between(load, 0, 360), between(load, 0, 360), 0};
        draw.model = KEEP(load, rast_mat4, rast_mat4_place(at, turn, (rast_vec3){1.2F, 0.7F, 1}));
        draw.tint = any_tint(load, 1);
        add_draw(load, draw);
    }
}

rast_voxels_desc grow_terrain(Load *load, int32_t side) {
    static const rast_block_type types[] = {{.cells = {0, 0, 0, 0, 0, 0}},
                                            {.cells = {1, 1, 2, 0, 1, 1}}};
    const size_t area = (size_t)side * (size_t)side;
    uint8_t *blocks = load_alloc(load, area, TERRAIN_HEIGHT);
    memset(blocks, 0, area * TERRAIN_HEIGHT);
    const float shift = between(load, 0, 100);
    for (size_t column = 0; column < area; column++) {
        const size_t row = column / (size_t)side;
        const float x = (float)(column % (size_t)side) + shift, z = (float)row;
        const float hills = 7 * sinf(x / 15) * sinf(z / 19) + 3 * cosf((x - z) / 6);
        const size_t top = (size_t)(20 + hills);
        for (size_t y = 0; y <= top; y++) {
            blocks[column + area * y] = y < top ? 1 : 2;
        }
    }
    return (rast_voxels_desc){.width = side,
                              .height = TERRAIN_HEIGHT,
                              .depth = side,
                              .blocks = blocks,
                              .types = types,
                              .type_count = COUNT_OF(types)};
}

void look_over_terrain(Load *load, int32_t side) {
    const float span = (float)side;
    look_at(load, (rast_vec3){-3.7F, TERRAIN_HEIGHT + span / 10, -5.2F},
            (rast_vec3){0.42F * span, 12, 0.45F * span});
}
