#include "common/mesh/sheet.h"

#include "common/base/error.h"
#include "common/base/float_mode.h"
#include "common/draw/texture.h"

#include <math.h>
#include <stdlib.h>

static int32_t cells_across(int32_t length, int32_t cell, const rast_grid *grid) {
    const int64_t room = (int64_t)length - grid->margin + grid->spacing;
    return room > 0 ? (int32_t)(room / ((int64_t)cell + grid->spacing)) : 0;
}

static bool find_area(rast_rect *area, const rast_texture_desc *desc, const rast_grid *grid,
                      rast_error *error) {
    if (!desc || !grid || desc->target) {
        return fail(error, "a sheet needs pixels and a grid");
    }
    if (grid->cell_width < 1 || grid->cell_height < 1 || grid->margin < 0 || grid->spacing < 0) {
        return fail(error, "a grid needs a cell's size, and no negative margin or spacing");
    }
    const bool whole = desc->region.width == 0 && desc->region.height == 0;
    *area = whole ? (rast_rect){0, 0, desc->width, desc->height} : desc->region;
    return (area->x >= 0 && area->y >= 0 && (int64_t)area->x + area->width <= desc->width &&
            (int64_t)area->y + area->height <= desc->height) ||
           fail(error, "the region is not inside the %dx%d image", desc->width, desc->height);
}

static int32_t cell_offset(int32_t index, int32_t cell, const rast_grid *grid) {
    return grid->margin + index * cell + index * grid->spacing;
}

rast_sheet *rast_sheet_create(rast_context *ctx, const rast_texture_desc *desc,
                              const rast_grid *grid, rast_error *error) {
    rast_rect area;
    if (!find_area(&area, desc, grid, error)) {
        return NULL;
    }
    const int32_t columns = cells_across(area.width, grid->cell_width, grid);
    const int32_t rows = cells_across(area.height, grid->cell_height, grid);
    const int64_t count = (int64_t)columns * rows;
    if (count < 1 || count > RAST_MAX_CELLS) {
        error_set(error, RAST_ERROR_INPUT,
                  "the grid cuts %dx%d texels into %dx%d cells, and a sheet has from 1 to %d",
                  area.width, area.height, columns, rows, RAST_MAX_CELLS);
        return NULL;
    }
    rast_sheet *sheet = calloc(1, sizeof *sheet + (size_t)count * sizeof *sheet->cells);
    if (!sheet) {
        (void)fail_memory(error);
        return NULL;
    }
    *sheet = (rast_sheet){ctx, columns, rows};
    rast_texture_desc cell = *desc;
    for (int32_t i = 0; i < count; i++) {
        cell.region = (rast_rect){area.x + cell_offset(i % columns, grid->cell_width, grid),
                                  area.y + cell_offset(i / columns, grid->cell_height, grid),
                                  grid->cell_width, grid->cell_height};
        sheet->cells[i] = rast_texture_create(ctx, &cell, error);
        if (!sheet->cells[i]) {
            rast_sheet_destroy(sheet);
            return NULL;
        }
        sheet->cells[i]->cell = i;
    }
    return sheet;
}

void rast_sheet_destroy(rast_sheet *sheet) {
    for (int32_t i = 0; sheet && i < sheet_cell_count(sheet); i++) {
        rast_texture_destroy(sheet->cells[i]);
    }
    free(sheet);
}

int32_t rast_sheet_columns(const rast_sheet *sheet) {
    return sheet ? sheet->columns : 0;
}

int32_t rast_sheet_rows(const rast_sheet *sheet) {
    return sheet ? sheet->rows : 0;
}

bool sheet_check_cell(const rast_sheet *sheet, int32_t cell, rast_error *error) {
    return (cell >= 0 && cell < sheet_cell_count(sheet)) ||
           fail(error, "cell %d is out of range: the sheet has cells 0 to %d", cell,
                sheet_cell_count(sheet) - 1);
}

const rast_texture *rast_sheet_cell(const rast_sheet *sheet, int32_t cell) {
    return sheet && sheet_check_cell(sheet, cell, NULL) ? sheet->cells[cell] : NULL;
}

IN_DEFAULT_FLOAT_MODE size_t frame_at(const rast_animation *animation, float time) {
    // A time such as 7 / 10.0 may have been rounded down to a float, and still means frame 7.
    const double frames = (double)time * animation->fps, count = (double)animation->count;
    const double frame = floor(frames + fabs(frames) * 0x1p-23);
    if (!isfinite(frame)) {
        return 0;
    }
    return (size_t)(animation->once ? fmin(fmax(frame, 0), count - 1)
                                    : fmod(fmod(frame, count) + count, count));
}

int32_t rast_animation_cell(const rast_animation *animation, float time) {
    if (!animation || !animation->cells || animation->count == 0) {
        return -1;
    }
    const FloatMode callers = float_mode_enter();
    const size_t frame = frame_at(animation, time);
    float_mode_leave(callers);
    return animation->cells[frame];
}
