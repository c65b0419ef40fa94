// A sheet's cells, and the parts of a mesh that wears them.
#ifndef COMMON_MESH_SHEET_H
#define COMMON_MESH_SHEET_H

#include <rastrum/sheet.h>

struct rast_sheet {
    rast_context *ctx;
    int32_t columns, rows;
    rast_texture *cells[];
};

// One draw call.
typedef struct SheetPart {
    const rast_texture *texture;
    rast_range range;
} SheetPart;

struct rast_sheet_mesh {
    rast_mesh *mesh;
    size_t part_count;
    SheetPart parts[]; // with room for every cell
};

static inline int32_t sheet_cell_count(const rast_sheet *sheet) {
    return sheet->columns * sheet->rows;
}

// Fails, saying how many cells there are, if the sheet has no such cell.
bool sheet_check_cell(const rast_sheet *sheet, int32_t cell, rast_error *error);

#endif
