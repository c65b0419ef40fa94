// Tile maps, and text as a tile map.
#include "common/base/basics.h"
#include "common/base/float_mode.h"
#include "common/mesh/alphabet.h"
#include "common/mesh/built.h"

#include <stdlib.h>

// Neighbours work out their shared corners in the same way, so no crack opens between them.
IN_DEFAULT_FLOAT_MODE void add_tile(Built *built, size_t column, size_t row, int32_t cell,
                                    rast_vec2 size) {
    const uint32_t first = (uint32_t)built->geometry.vertex_count;
    for (size_t i = 0; i < 4; i++) {
        const rast_vec2 uv = QUAD_CORNERS[i];
        const rast_vec2 at = {((float)column + uv.x) * size.x, ((float)row + uv.y) * size.y};
        built->slots[built_add_point(built, at, uv)] = cell;
    }
    built_add_quad(built, first, first + 1, first + 2, first + 3);
}

static Built *create_for_tiles(size_t tiles, rast_error *error) {
    return built_create(tiles * 4, tiles * 6, BUILT_SLOTS, error);
}

rast_geometry *rast_build_tilemap(const int32_t *cells, int32_t columns, int32_t rows,
                                  rast_vec2 tile_size, rast_error *error) {
    if (!cells || columns < 0 || rows < 0 || (int64_t)columns * rows > RAST_MAX_TILES) {
        return no_geometry(error, "a tile map needs its cells, and has up to %d", RAST_MAX_TILES);
    }
    const size_t count = (size_t)columns * (size_t)rows;
    size_t tiles = 0;
    for (size_t i = 0; i < count; i++) {
        tiles += cells[i] >= 0;
    }
    Built *built = create_for_tiles(tiles, error);
    if (!built) {
        return NULL;
    }
    const FloatMode callers = float_mode_enter();
    for (size_t i = 0; i < count; i++) {
        if (cells[i] >= 0) {
            add_tile(built, i % (size_t)columns, i / (size_t)columns, cells[i], tile_size);
        }
    }
    float_mode_leave(callers);
    return &built->geometry;
}

static bool add_text(Built *built, const char *text, const Alphabet *alphabet, rast_vec2 size,
                     rast_error *error) {
    size_t column = 0, row = 0;
    for (const char *at = text; *at; at += character_size(at)) {
        if (*at == '\n' || *at == '\r') {
            row += *at == '\n';
            column = 0;
            continue;
        }
        const int32_t cell = alphabet_find(alphabet, at);
        if (cell >= 0) {
            add_tile(built, column, row, cell, size);
        } else if (*at != ' ') {
            return fail(error, "\"%.*s\", in line %zu, is not in the alphabet",
                        (int)character_size(at), at, row + 1);
        }
        column++;
    }
    return true;
}

rast_geometry *rast_build_text(const char *text, const char *alphabet, rast_vec2 tile_size,
                               rast_error *error) {
    static const char ASCII[] = " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~";
    if (!text || strlen(text) > RAST_MAX_TILES) {
        return no_geometry(error, "the text is NULL, or longer than %d bytes", RAST_MAX_TILES);
    }
    Alphabet letters;
    if (!alphabet_create(&letters, alphabet ? alphabet : ASCII, error)) {
        return NULL;
    }
    Built *built = create_for_tiles(strlen(text), error);
    const FloatMode callers = float_mode_enter();
    if (built && !add_text(built, text, &letters, tile_size, error)) {
        free(built);
        built = NULL;
    }
    float_mode_leave(callers);
    free(letters.entries);
    return built ? &built->geometry : NULL;
}
