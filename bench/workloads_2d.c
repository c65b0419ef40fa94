#include "bench/props.h"
#include "bench/workloads.h"
#include "common/base/basics.h"

static const rast_texture *blob(Load *load, int32_t side) {
    return paint(load, (Art){side, .alpha = ALPHA_BLOB});
}

// Calls and state

static void churn(Load *load) {
    static const rast_blend blends[] = {RAST_BLEND_ALPHA, RAST_BLEND_ALPHA, RAST_BLEND_ADD,
                                        RAST_BLEND_MULTIPLY};
    const rast_texture *textures[64];
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        textures[i] = paint(load, (Art){24, .alpha = ALPHA_BLOB, .nearest = i % 4 == 0});
    }
    for (int32_t i = 0; i < scaled(load, 100000); i++) {
        const uint32_t bits = random_bits(&load->random);
        const rast_sprite sprite = {textures[bits % COUNT_OF(textures)],
                                    .state.blend = blends[(bits >> 8) % COUNT_OF(blends)]};
        add_sprite(load, tossed(load, sprite, 12));
    }
}

static const rast_rect *any_box(Load *load, int32_t width, int32_t height) {
    const rast_vec3 centre = anywhere(load);
    return KEEP(load, rast_rect,
                {(int32_t)centre.x - width / 2, (int32_t)centre.y - height / 2, width, height});
}

static void scissors(Load *load) {
    rast_sprite sprite = {.texture = blob(load, 128)};
    for (int32_t i = 0; i < scaled(load, 2000); i++) {
        const rast_rect *box = any_box(load, 70, 50);
        sprite = tossed(load, sprite, 160);
        sprite.position = (rast_vec3){(float)box->x + 20, (float)box->y + 20, 0};
        sprite.state.scissor = box;
        add_sprite(load, sprite);
    }
}

static void immediate(Load *load) {
    const rast_texture *texture = blob(load, 32);
    static const rast_vec2 uvs[] = {{0.5F, 0}, {0, 0.3F}, {0, 0.7F},
                                    {0.5F, 1}, {1, 0.7F}, {1, 0.3F}};
    for (int32_t i = 0; i < scaled(load, 20000); i++) {
        const rast_vec3 corner = anywhere(load);
        rast_vec2 *points = load_alloc(load, COUNT_OF(uvs), sizeof *points);
        for (size_t k = 0; k < COUNT_OF(uvs); k++) {
            points[k] = (rast_vec2){corner.x + 20 * uvs[k].x + between(load, -2, 2),
                                    corner.y + 20 * uvs[k].y + between(load, -2, 2)};
        }
        const rast_geometry fan = {COUNT_OF(uvs),
                                   {points, .format = RAST_FORMAT_FLOAT2},
                                   .uvs.data = uvs,
                                   .topology = RAST_TRIANGLE_FAN};
        add_draw(load, (rast_draw_desc){.geometry = KEEP(load, rast_geometry, fan),
                                        .texture = texture,
                                        .tint = any_tint(load, 0.6F)});
    }
}

// GUI draw lists, laid out as Dear ImGui's are

typedef struct GuiVertex {
    rast_vec2 position, uv;
    uint32_t color;
} GuiVertex;

enum { ATLAS = 256, GLYPH_WIDTH = 8, GLYPH_HEIGHT = 16, COLUMNS = 44, ROWS = 18 };

static void put_gui_quad(GuiVertex *quad, rast_rect box, rast_rect texels, uint32_t color) {
    for (int32_t i = 0; i < 4; i++) {
        const int32_t right = i & 1, down = i >> 1;
        quad[i] =
            (GuiVertex){{(float)(box.x + right * box.width), (float)(box.y + down * box.height)},
                        {(float)(texels.x + right * texels.width) / ATLAS,
                         (float)(texels.y + down * texels.height) / ATLAS},
                        color};
    }
}

// A panel, then its glyphs.
static const GuiVertex *lay_out_window(Load *load, const rast_rect *box) {
    GuiVertex *vertices = load_alloc(load, 1 + ROWS * COLUMNS, 4 * sizeof *vertices);
    put_gui_quad(vertices, *box, (rast_rect){4, 4, 0, 0}, 0xf0403030);
    for (int32_t i = 0; i < ROWS * COLUMNS; i++) {
        const rast_rect place = {box->x + 6 + i % COLUMNS * GLYPH_WIDTH,
                                 box->y + 6 + i / COLUMNS * GLYPH_HEIGHT, GLYPH_WIDTH,
                                 GLYPH_HEIGHT};
        const rast_rect glyph = {GLYPH_WIDTH * random_int(&load->random, 0, 31),
                                 GLYPH_HEIGHT * random_int(&load->random, 0, 15), GLYPH_WIDTH,
                                 GLYPH_HEIGHT};
        put_gui_quad(vertices + 4 * (size_t)(i + 1), place, glyph, 0xffe0f0f0);
    }
    return vertices;
}

static void gui(Load *load) {
    static const uint16_t corners[] = {0, 1, 3, 0, 3, 2};
    const size_t quads = 1 + ROWS * COLUMNS, stride = sizeof(GuiVertex);
    const rast_texture *font = paint(load, (Art){ATLAS, .alpha = ALPHA_BLOB, .cells = 32});
    uint16_t *indices = load_alloc(load, 6 * quads, sizeof *indices);
    for (size_t i = 0; i < 6 * quads; i++) {
        indices[i] = (uint16_t)(i / 6 * 4 + corners[i % 6]);
    }
    for (int32_t i = 0; i < scaled(load, 24); i++) {
        const rast_rect *box = any_box(load, COLUMNS * GLYPH_WIDTH, ROWS * GLYPH_HEIGHT);
        const GuiVertex *vertices = lay_out_window(load, box);
        const rast_geometry list = {4 * quads,
                                    .positions = {&vertices->position, stride, RAST_FORMAT_FLOAT2},
                                    .uvs = {&vertices->uv, stride, RAST_FORMAT_FLOAT2},
                                    .colors = {&vertices->color, stride, RAST_FORMAT_RGBA8},
                                    .indices = indices,
                                    .index_count = 6 * quads,
                                    .index_type = RAST_INDEX_16};
        add_draw(load, (rast_draw_desc){.geometry = KEEP(load, rast_geometry, list),
                                        .texture = font,
                                        .state.scissor = box});
    }
}

// Primitives

enum { THIN, SUBPIXEL, POINTS, FAT_POINTS, SHORT_LINES, LONG_LINES, WIDE_LINES };

static void primitives(Load *load) {
    static const struct {
        Soup soup;
        float width;
    } kinds[] = {
        [THIN] = {{RAST_TRIANGLES, 10000, 400, 1.5F}, 1},
        [SUBPIXEL] = {{RAST_TRIANGLES, 500000, 0.9F, 0.7F}, 1},
        [POINTS] = {{RAST_POINTS, 300000, 0, 0}, 1},
        [FAT_POINTS] = {{RAST_POINTS, 50000, 0, 0}, 9},
        [SHORT_LINES] = {{RAST_LINES, 100000, 10, 0}, 1},
        [LONG_LINES] = {{RAST_LINES, 3000, 900, 0}, 1},
        [WIDE_LINES] = {{RAST_LINES, 10000, 100, 0}, 5},
    };
    const rast_geometry soup = cook_soup(load, kinds[load->variant].soup);
    const float width = kinds[load->variant].width;
    add_draw(load, (rast_draw_desc){make_mesh(load, &soup),
                                    .state = {.line_width = width, .point_size = width}});
}

// Textures

// `texels` a pixel, turned so that no row of pixels follows a row of texels.
static void add_huge_texture(Load *load, bool mipmaps, float texels) {
    const int32_t side = min_i32(scaled_side(load, 4096), RAST_MAX_SIZE);
    const rast_texture *texture =
        paint(load, (Art){side, .mipmaps = mipmaps, .wrap = RAST_WRAP_REPEAT});
    const float span = load->width + load->height, repeats = span * texels / (float)side;
    for (int32_t i = 0; i < 2; i++) {
        rast_sprite sprite = covering(load, (rast_sprite){texture, .tint = any_tint(load, 0.5F)});
        sprite.size = (rast_vec2){span, span};
        sprite.angle = i ? between(load, 80, 89) : between(load, 25, 65);
        sprite.uv.tiling = (rast_vec2){repeats, repeats};
        add_sprite(load, sprite);
    }
}

static void huge_turned(Load *load) {
    add_huge_texture(load, false, 1);
}

static void huge_minified(Load *load) {
    add_huge_texture(load, load->variant, 2.7F);
}

static void odd_sizes(Load *load) {
    static const Art arts[] = {
        {37, 91, .wrap = RAST_WRAP_REPEAT},
        {333, 127, .mipmaps = true, .wrap = RAST_WRAP_REPEAT},
        {1, 255, .alpha = ALPHA_HAZE},
        {101, 3, .nearest = true, .wrap = RAST_WRAP_MIRROR},
    };
    for (size_t i = 0; i < COUNT_OF(arts); i++) {
        scatter(load, 500, (rast_sprite){paint(load, arts[i]), .uv.tiling = {1.5F, 1.5F}}, 60);
    }
}

static void wrapped(Load *load) {
    const rast_texture *texture = paint(load, (Art){32, .wrap = (rast_wrap)load->variant});
    scatter(load, 1000, (rast_sprite){texture, .uv = {.tiling = {3, 3}, .offset = {-1, -1}}}, 80);
}

static void pixel_art(Load *load) {
    const rast_texture *texture = paint(load, (Art){16, .alpha = ALPHA_BLOB, .nearest = true});
    for (int32_t i = 0; i < scaled(load, 4000); i++) {
        const rast_rect *box = any_box(load, 0, 0);
        add_sprite(load,
                   (rast_sprite){texture, {(float)box->x, (float)box->y, 0}, .size = {48, 48}});
    }
}

// One draw, as a batching 2D renderer makes it. OpenGL 3.3 promises 16 texture units.
static void slots(Load *load) {
    enum { SLOTS = 16 };
    static const rast_vec2 corners[] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    const rast_texture **textures = load_alloc(load, SLOTS, sizeof(const rast_texture *));
    for (size_t i = 0; i < SLOTS; i++) {
        textures[i] = blob(load, 32);
    }
    const size_t count = 6 * (size_t)scaled(load, 3000);
    rast_vec2 *points = load_alloc(load, count, sizeof *points);
    rast_vec2 *uvs = load_alloc(load, count, sizeof *uvs);
    int32_t *choices = load_alloc(load, count, sizeof *choices);
    for (size_t first = 0; first < count; first += 6) {
        const rast_vec3 at = anywhere(load);
        const int32_t slot = random_int(&load->random, 0, SLOTS - 1);
        for (size_t i = 0; i < 6; i++) {
            points[first + i] = (rast_vec2){at.x + 28 * corners[i].x, at.y + 28 * corners[i].y};
            uvs[first + i] = corners[i];
            choices[first + i] = slot;
        }
    }
    const rast_geometry batch = {
        count, {points, .format = RAST_FORMAT_FLOAT2}, .uvs.data = uvs, .slots.data = choices};
    add_draw(load, (rast_draw_desc){make_mesh(load, &batch), .textures = textures,
                                    .texture_count = SLOTS});
}

// Three layers of a map of which the picture shows a small part.
static void tile_map(Load *load) {
    enum { TILE = 16, KINDS = 64 };
    rast_error *error = &load->error;
    cut_sheet(load, (Art){8 * TILE, .alpha = ALPHA_BLOB, .cells = 8, .nearest = true}, TILE);
    const int32_t side = scaled_side(load, 200);
    int32_t *cells = load_alloc(load, (size_t)side * (size_t)side, sizeof *cells);
    for (int32_t i = 0; i < side * side; i++) {
        cells[i] = random_int(&load->random, 0, KINDS - 1);
    }
    rast_geometry *map = need_made(
        rast_build_tilemap(cells, side, side, (rast_vec2){2 * TILE, 2 * TILE}, error), error);
    load->sheet_mesh = need_made(rast_sheet_mesh_create(load->sheet, map, error), error);
    rast_geometry_free(map);
    for (int32_t i = 0; i < 3; i++) {
        const float scroll = (float)(-3 * side * i - 5);
        const rast_mat4 model =
            rast_mat4_place((rast_vec3){scroll, scroll, 0}, (rast_vec3){0}, (rast_vec3){1, 1, 1});
        add_sheet_mesh(load, (rast_draw_desc){.model = KEEP(load, rast_mat4, model)});
    }
}

// Blending and targets

static void blended(Load *load) {
    static const rast_custom_blend subtract = {
        .color = {RAST_FACTOR_SRC_ALPHA, RAST_FACTOR_ONE, RAST_EQUATION_REVERSE_SUBTRACT},
        .alpha = {RAST_FACTOR_ZERO, RAST_FACTOR_ONE, RAST_EQUATION_ADD}};
    const rast_blend blend = (rast_blend)load->variant;
    const Alpha alpha = blend == RAST_BLEND_PREMULTIPLIED ? ALPHA_GLASS : ALPHA_HAZE;
    const rast_state state = {.blend = blend,
                              .custom_blend = blend == RAST_BLEND_CUSTOM ? &subtract : NULL};
    if (blend == RAST_BLEND_MULTIPLY || blend == RAST_BLEND_CUSTOM) {
        load->pass.background = rast_rgb(0xffffff);
    }
    scatter(load, 1500, (rast_sprite){paint(load, (Art){64, .alpha = alpha}), .state = state}, 64);
}

static void linear_light(Load *load) {
    load->target_desc.linear = true;
    scatter(load, 2000, (rast_sprite){.texture = blob(load, 64)}, 56);
}

static void msaa_blended(Load *load) {
    load->target_desc.samples = 4;
    scatter(load, 1500, (rast_sprite){.texture = paint(load, (Art){64, .alpha = ALPHA_HAZE})}, 48);
}

static void to_texture(Load *load) {
    scatter(load, 1000, (rast_sprite){.texture = blob(load, 64)}, 56);
    rast_sprite screen = covering(load, (rast_sprite){.texture = finish_offscreen(load)});
    add_sprite(load, screen);
    screen.size = (rast_vec2){load->width * 0.6F, load->height * 0.6F};
    screen.angle = 12;
    add_sprite(load, screen);
}

const Workload WIDE_2D_WORKLOADS[] = {
    {"churn", churn, 0, "100,000 sprite calls, each with another texture and blend"},
    {"gui", gui, 0, "24 windows of text from draw lists, with scissors"},
    {"scissors", scissors, 0, "2,000 sprites, each under a small scissor"},
    {"immediate", immediate, 0, "20,000 fans from the caller's arrays"},
    {"thin", primitives, THIN, "10,000 triangles of 400 by 1.5 pixels"},
    {"subpixel", primitives, SUBPIXEL, "500,000 triangles smaller than a pixel"},
    {"points", primitives, POINTS, "300,000 points"},
    {"points-fat", primitives, FAT_POINTS, "50,000 points of 9 pixels"},
    {"lines-short", primitives, SHORT_LINES, "100,000 lines of 10 pixels"},
    {"lines-long", primitives, LONG_LINES, "3,000 lines of 900 pixels"},
    {"lines-wide", primitives, WIDE_LINES, "10,000 lines of 100 by 5 pixels"},
    {"huge-turned", huge_turned, 0, "a 4096x4096 texture, turned, a texel a pixel"},
    {"huge-minified", huge_minified, true, "the same, minified, trilinear"},
    {"huge-aliased", huge_minified, false, "the same, minified, without mipmaps"},
    {"odd-sizes", odd_sizes, 0, "textures of 37x91, 333x127, 1x255 and 101x3"},
    {"wrap-clamp", wrapped, RAST_WRAP_CLAMP, "1,000 sprites with UVs from -1 to 2"},
    {"wrap-repeat", wrapped, RAST_WRAP_REPEAT, "the same, repeated"},
    {"wrap-mirror", wrapped, RAST_WRAP_MIRROR, "the same, mirrored"},
    {"pixel-art", pixel_art, 0, "4,000 upright sprites at 3x, nearest"},
    {"slots", slots, 0, "3,000 quads in one draw, with 16 textures"},
    {"tile-map", tile_map, 0, "3 layers of 200x200 tiles from a sheet, mostly off screen"},
    {"blend-alpha", blended, RAST_BLEND_ALPHA, "1,500 see-through sprites"},
    {"blend-premul", blended, RAST_BLEND_PREMULTIPLIED, "the same, premultiplied"},
    {"blend-add", blended, RAST_BLEND_ADD, "the same, added"},
    {"blend-screen", blended, RAST_BLEND_SCREEN, "the same, screened"},
    {"blend-multiply", blended, RAST_BLEND_MULTIPLY, "the same, multiplied"},
    {"blend-opaque", blended, RAST_BLEND_OPAQUE, "the same, opaque"},
    {"blend-custom", blended, RAST_BLEND_CUSTOM, "the same, subtracted"},
    {"linear-light", linear_light, 0, "2,000 sprites blended in linear light"},
    {"msaa-blended", msaa_blended, 0, "1,500 see-through sprites with 4 samples"},
    {"to-texture", to_texture, 0, "1,000 sprites drawn to a texture, which is drawn twice"},
    {0},
};
