// Sheets, and the ways to name their cells.
#include "common/mesh/sheet.h"
#include "common/scene/reader.h"

enum { DEFAULT_FPS = 10 };

bool read_grid(const Field *field, void *value) {
    rast_grid *grid = value;
    Extent cell = {0};
    const Key keys[] = {
        {"cell", read_extent, &cell},
        {"margin", read_natural, &grid->margin},
        {"spacing", read_natural, &grid->spacing},
        {0},
    };
    const bool ok = json_is_object(field->json)
                        ? read_object(field, keys) && field_require(field, "cell")
                        : read_extent(field, &cell);
    grid->cell_width = cell.width;
    grid->cell_height = cell.height;
    return ok;
}

bool read_sheet_name(const Field *field, void *value) {
    SceneTexture *texture;
    if (!read_texture_name(field, (void *)&texture)) {
        return false;
    }
    *(const rast_sheet **)value = texture->sheet;
    return texture->sheet || field_fail(field, "the texture \"%.80s\" has no \"grid\"",
                                        json_string_value(field->json));
}

bool read_cell(const Field *field, const rast_sheet *sheet, int32_t *cell) {
    if (sheet && json_array_size(field->json) == 2) {
        const Field column = field_item(field, 0), row = field_item(field, 1);
        int32_t x, y;
        if (!read_int_between(&column, 0, sheet->columns - 1, &x) ||
            !read_int_between(&row, 0, sheet->rows - 1, &y)) {
            return false;
        }
        *cell = y * sheet->columns + x;
        return true;
    }
    if (!sheet) {
        return read_int_between(field, 0, RAST_MAX_SLOTS - 1, cell);
    }
    return read_int(field, cell) &&
           (sheet_check_cell(sheet, *cell, field->reader->error) || field_blame(field));
}

bool read_face_cells(const Field *field, const rast_sheet *sheet, int32_t cells[RAST_FACE_COUNT]) {
    Field faces[RAST_FACE_COUNT] = {0}, sides = {0}, all = *field;
    const Key keys[] = {
        {"right", read_later, &faces[RAST_FACE_RIGHT]},
        {"left", read_later, &faces[RAST_FACE_LEFT]},
        {"top", read_later, &faces[RAST_FACE_TOP]},
        {"bottom", read_later, &faces[RAST_FACE_BOTTOM]},
        {"front", read_later, &faces[RAST_FACE_FRONT]},
        {"back", read_later, &faces[RAST_FACE_BACK]},
        {"sides", read_later, &sides},
        {"all", read_later, &all},
        {0},
    };
    if (json_is_object(field->json)) {
        all.json = NULL;
        if (!read_object(field, keys)) {
            return false;
        }
    }
    for (size_t face = 0; face < RAST_FACE_COUNT; face++) {
        const bool is_side = face != RAST_FACE_TOP && face != RAST_FACE_BOTTOM;
        const Field *wider = is_side && sides.json ? &sides : &all;
        const Field *cell = faces[face].json ? &faces[face] : wider;
        if (!cell->json) {
            return field_fail(field, "the %s face has no cell", keys[face].name);
        }
        if (!read_cell(cell, sheet, &cells[face])) {
            return false;
        }
    }
    return true;
}

static bool read_animation(const Field *field, const rast_sheet *sheet, SceneDraw *draw) {
    rast_animation animation = {.fps = DEFAULT_FPS};
    Field frames = {0};
    bool loop = true;
    const Key keys[] = {
        {"frames", read_later, &frames},
        {"fps", read_positive, &animation.fps},
        {"loop", read_bool, &loop},
        {0},
    };
    if (!read_object(field, keys) || !field_require(field, "frames")) {
        return false;
    }
    animation.once = !loop;
    animation.count = json_array_size(frames.json);
    if (animation.count == 0) {
        return field_expected(&frames, "a list of cells");
    }
    int32_t *cells = reader_scratch(field->reader, animation.count * sizeof *cells);
    for (size_t i = 0; cells && i < animation.count; i++) {
        const Field frame = field_item(&frames, i);
        if (!read_cell(&frame, sheet, &cells[i])) {
            return false;
        }
    }
    animation.cells =
        cells ? reader_keep(field->reader, cells, animation.count * sizeof *cells) : NULL;
    const SceneAnimation playing = {sheet, animation};
    draw->animation = animation.cells ? reader_keep(field->reader, &playing, sizeof playing) : NULL;
    return draw->animation != NULL;
}

bool read_draw_cell(const Field *field, SceneTexture **texture, SceneDraw *draw) {
    const rast_sheet *sheet = (*texture)->sheet;
    if (!sheet) {
        return field_fail(field, "it needs a \"texture\" that has a \"grid\"");
    }
    *texture = (*texture)->one_cell;
    if (json_is_object(field->json)) {
        return read_animation(field, sheet, draw);
    }
    int32_t cell = 0;
    const bool ok = read_cell(field, sheet, &cell);
    draw->desc.texture = rast_sheet_cell(sheet, cell);
    return ok;
}
