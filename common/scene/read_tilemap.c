#include "common/base/text.h"
#include "common/scene/reader.h"

// Rows may differ in length, and -1 or null leaves a gap.
static rast_geometry *build_from_rows(const Field *rows, const rast_sheet *sheet, rast_vec2 size) {
    const size_t height = json_array_size(rows->json);
    size_t width = 0;
    for (size_t y = 0; y < height; y++) {
        const Field row = field_item(rows, y);
        if (!json_is_array(row.json)) {
            field_error_expected(&row, "a row: a list of cells");
            return NULL;
        }
        width = json_array_size(row.json) > width ? json_array_size(row.json) : width;
    }
    if (!json_is_array(rows->json) || width * height > RAST_MAX_TILES) {
        field_error(rows, "expected a list of rows, with up to %d tiles in all", RAST_MAX_TILES);
        return NULL;
    }
    int32_t *cells = reader_scratch(rows->reader, width * height * sizeof *cells);
    for (size_t i = 0; cells && i < width * height; i++) {
        const Field row = field_item(rows, i / width), tile = field_item(&row, i % width);
        cells[i] = -1;
        if (tile.json && !json_is_null(tile.json) && json_number_value(tile.json) != -1 &&
            !read_cell(&tile, sheet, &cells[i])) {
            return NULL;
        }
    }
    return cells ? rast_build_tilemap(cells, (int32_t)width, (int32_t)height, size,
                                      rows->reader->error)
                 : NULL;
}

static bool read_line(const Field *field, void *text) {
    const char *line;
    const bool ok = read_string(field, (void *)&line);
    text_add(text, "%s\n", ok ? line : "");
    return ok && (!((Text *)text)->failed || fail_memory(field->reader->error));
}

static rast_geometry *build_from_text(const Field *lines, const char *alphabet, rast_vec2 size) {
    Text text = {0};
    rast_geometry *built = NULL;
    if (json_is_array(lines->json) ? read_each_item(lines, read_line, &text)
                                   : read_line(lines, &text)) {
        built = rast_build_text(text_string(&text), alphabet, size, lines->reader->error);
        if (!built) {
            field_error_place(lines);
        }
    }
    text_free(&text);
    return built;
}

bool read_tilemap(const Field *field, SceneMesh *mesh) {
    const rast_sheet *sheet = NULL;
    const char *alphabet = NULL;
    Field cells = {0}, text = {0}, tile_size = {0};
    const Key keys[] = {
        {"shape", read_nothing, NULL},
        {"sheet", read_sheet_name, (void *)&sheet},
        {"cells", read_later, &cells},
        {"text", read_later, &text},
        {"alphabet", read_string, (void *)&alphabet},
        {"tile_size", read_later, &tile_size},
        {0},
    };
    if (!read_object(field, keys) || !field_require(field, "sheet") ||
        !field_exclude(&cells, &text) || (!text.json && !field_require(field, "cells"))) {
        return false;
    }
    rast_vec2 size = rast_texture_size(rast_sheet_cell(sheet, 0));
    if (tile_size.json && !read_pair(&tile_size, &size)) {
        return false;
    }
    rast_geometry *built =
        text.json ? build_from_text(&text, alphabet, size) : build_from_rows(&cells, sheet, size);
    return built && mesh_from_built(mesh, built, field);
}
