// A sheet is an image cut into cells by a grid: sprites, tiles, block faces or letters. Each cell
// is a texture of its own, so no filter, wrap or mip level ever shows its neighbours.
//
// Destroy a sheet's meshes before the sheet, and the sheet before its context.
#ifndef RASTRUM_SHEET_H
#define RASTRUM_SHEET_H

#include "draw.h"
#include "texture.h"

enum { RAST_MAX_CELLS = 1 << 16 };

typedef struct rast_sheet rast_sheet;
typedef struct rast_sheet_mesh rast_sheet_mesh;

// In texels. Cells count from 0, row by row from the top left; a part of a cell is left out.
typedef struct rast_grid {
    int32_t cell_width, cell_height;
    int32_t margin;  // before the first row and column
    int32_t spacing; // between cells
} rast_grid;

// Cuts up the pixels of `desc`, or its region. The rest of it applies to each cell.
RAST_API rast_sheet *rast_sheet_create(rast_context *ctx, const rast_texture_desc *desc,
                                       const rast_grid *grid, rast_error *error);

// Accepts NULL. Draws already made are not affected.
RAST_API void rast_sheet_destroy(rast_sheet *sheet);

RAST_API int32_t rast_sheet_columns(const rast_sheet *sheet);
RAST_API int32_t rast_sheet_rows(const rast_sheet *sheet);

// NULL if there is no such cell.
RAST_API const rast_texture *rast_sheet_cell(const rast_sheet *sheet, int32_t cell);

typedef struct rast_animation {
    const int32_t *cells; // one for each frame
    size_t count;
    float fps;
    bool once; // stays on the last frame; default: loops
} rast_animation;

// The cell that shows at `time` seconds, or -1 if there are no frames.
RAST_API int32_t rast_animation_cell(const rast_animation *animation, float time);

// A mesh whose slots, which must be integers, are cells of the sheet, however many. It is drawn a
// cell at a time, in the cells' order.
RAST_API rast_sheet_mesh *rast_sheet_mesh_create(const rast_sheet *sheet,
                                                 const rast_geometry *geometry, rast_error *error);

// Accepts NULL. Draws already made are not affected.
RAST_API void rast_sheet_mesh_destroy(rast_sheet_mesh *mesh);

// As rast_draw. The mesh takes the place of the draw's mesh, geometry, range and textures.
RAST_API bool rast_draw_sheet_mesh(rast_context *ctx, const rast_sheet_mesh *mesh,
                                   const rast_draw_desc *draw);

#endif
