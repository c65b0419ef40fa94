// Upright rectangles, which is most of what 2D games and user interfaces draw. Two triangles make
// one if they have the same record, and if u depends on x alone and v on y alone. Then coverage and
// taps are worked out once for each column and row of blocks, and not once for each block.
#include "raster/kernels/direct.h"

enum { LEAST_BLOCKS = 12 }; // below that, the general path is as quick

_Static_assert((int)BLOCKS_DOWN <= BATCH_BLOCKS, "a column of blocks is located as one batch");

// A batch's worth of columns, and all the rows, of a rectangle's blocks.
typedef struct Grid {
    Fragment columns[BATCH_BLOCKS], rows[BLOCKS_DOWN]; // along the top, and down the left side
    size_t column_count, row_count;
    Located across, down;
} Grid;

static IntQuad corner_of(const Pending *pending, size_t triangle, size_t corner) {
    return (IntQuad)*pending->corners[corner][triangle];
}

// Its width or height is 0 or less if they do not overlap.
static rast_rect rect_overlap(rast_rect a, rast_rect b) {
    const int32_t x = max_i32(a.x, b.x);
    const int32_t y = max_i32(a.y, b.y);
    return (rast_rect){x, y, min_i32(a.x + a.width, b.x + b.width) - x,
                       min_i32(a.y + a.height, b.y + b.height) - y};
}

// The pixels that two pending triangles cover, if they are the halves of an upright rectangle that
// share its diagonal as a fan does.
static bool find_rectangle(const Tile *tile, size_t first, rast_rect *rect) {
    const IntQuad a = corner_of(&tile->pending, first, 0);
    const IntQuad b = corner_of(&tile->pending, first, 1);
    const IntQuad c = corner_of(&tile->pending, first, 2);
    const IntQuad c2 = corner_of(&tile->pending, first + 1, 1);
    const IntQuad d = corner_of(&tile->pending, first + 1, 2);
    const size_t x = b[VERTEX_X] != a[VERTEX_X]; // the axis along which b is level with a
    const size_t y = 1 - x;
    if (b[x] != a[x] || b[y] != c[y] || d[x] != c[x] || d[y] != a[y] || c2[x] != c[x] ||
        c2[y] != c[y]) {
        return false;
    }
    const rast_rect *scissor =
        tile->pipeline->scissored ? &tile->pipeline->state->scissor : &tile->area;
    const int32_t up = SUBPIXELS / 2 - 1; // to the first pixel whose centre is not before an edge
    const int32_t left = (min_i32(a[VERTEX_X], c[VERTEX_X]) + up) >> SUBPIXEL_BITS;
    const int32_t top = (min_i32(a[VERTEX_Y], c[VERTEX_Y]) + up) >> SUBPIXEL_BITS;
    const int32_t right = (max_i32(a[VERTEX_X], c[VERTEX_X]) + up) >> SUBPIXEL_BITS;
    const int32_t bottom = (max_i32(a[VERTEX_Y], c[VERTEX_Y]) + up) >> SUBPIXEL_BITS;
    *rect = rect_overlap(rect_overlap((rast_rect){left, top, right - left, bottom - top}, *scissor),
                         tile->area);
    return rect->width > 0 && rect->height > 0 &&
           rect->width * rect->height >= LEAST_BLOCKS * LANES;
}

static bool is_separable(const Pipeline *pipeline, const Quad *record, const Quad *other) {
    bool separable =
        same_bytes(record, other, sizeof(Quad)) &&
        ((IntQuad)record[RECORD_INVERSE_W])[3] == ((IntQuad)other[RECORD_INVERSE_W])[3];
    const size_t uv = uv_varying(pipeline->smooth);
    for (size_t i = 0; i < pipeline->varyings; i++) {
        const Quad a = record[RECORD_VARYINGS + i];
        const Quad b = other[RECORD_VARYINGS + i];
        separable &= a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && (a[1] == 0 || i == uv) &&
                     (a[2] == 0 || i == uv + 1);
    }
    return separable;
}

// The lanes whose place in the tile lies in `count` pixels from `first`.
ALWAYS_INLINE uint16_t lanes_within(Ints place, int32_t first, int32_t count) {
    return (uint16_t)mask_bits(not_negative((place - first) | (first + count - 1 - place)));
}

// `rect` is relative to the tile.
static void lay_out_grid(Grid *grid, uint32_t record, rast_rect rect, int32_t left) {
    const int32_t top = rect.y / BLOCK_HEIGHT;
    grid->column_count = grid->row_count = 0;
    for (int32_t column = left;
         column * BLOCK_WIDTH < rect.x + rect.width && grid->column_count < BATCH_BLOCKS;
         column++) {
        grid->columns[grid->column_count++] =
            (Fragment){record,
                       (uint32_t)(top * BLOCKS_ACROSS + column),
                       {lanes_within(lane_x() + column * BLOCK_WIDTH, rect.x, rect.width)}};
    }
    for (int32_t row = top; row * BLOCK_HEIGHT < rect.y + rect.height; row++) {
        grid->rows[grid->row_count++] =
            (Fragment){record,
                       (uint32_t)(row * BLOCKS_ACROSS + left),
                       {lanes_within(lane_y() + row * BLOCK_HEIGHT, rect.y, rect.height)}};
    }
}

// Appends one row of the grid to a batch.
ALWAYS_INLINE void add_row(const Grid *grid, size_t row, bool textured, bool weighted,
                           Fragment *restrict fragments, Taps *restrict taps, size_t first) {
    const Taps *across = &grid->across.taps;
    const Taps *down = &grid->down.taps;
    const Ints lower = *(const Ints *)down->offset[row] - *(const Ints *)down->offset[0];
    const Ints weights = down->down[row];
    const IntQuad blocks_down = {0, (int32_t)row * BLOCKS_ACROSS};
    const IntQuad in_row = {-1, -1, grid->rows[row].coverage[0]};
    for (size_t i = 0; i < grid->column_count; i++) {
        *(IntQuad *)&fragments[first + i] =
            (*(const IntQuad *)&grid->columns[i] + blocks_down) & in_row;
        if (textured) {
            *(Ints *)taps->offset[first + i] = *(const Ints *)across->offset[i] + lower;
        }
        if (weighted) {
            taps->across[first + i] = across->across[i];
            taps->down[first + i] = weights;
        }
    }
}

static void draw_grid(Tile *tile, Grid *grid) {
    const Sampler *sampler = tile->pipeline->sampler;
    const bool weighted = sampler && sampler->filter == RAST_FILTER_LINEAR;
    Shaded shaded;
    locate_batch(tile, &(Batch){grid->columns, grid->column_count, false}, &grid->across, &shaded);
    locate_batch(tile, &(Batch){grid->rows, grid->row_count, false}, &grid->down, &shaded);
    Fragment fragments[BATCH_BLOCKS];
    Located located;
    located.flat = true;
    const void *tint =
        grid->across.flat ? (const void *)grid->across.flat_tints : grid->across.tints;
    for (size_t i = 0; i < BATCH_BLOCKS; i++) {
        memcpy(&located.flat_tints[i], tint, sizeof(uint64_t));
        if (tile->pipeline->state->write_id) {
            shaded.ids[i] = shaded.ids[0];
        }
    }
    for (size_t row = 0; row < grid->row_count;) {
        size_t count = 0;
        for (; row < grid->row_count && count + grid->column_count <= BATCH_BLOCKS; row++) {
            add_row(grid, row, sampler != NULL, weighted, fragments, &located.taps, count);
            count += grid->column_count;
        }
        fetch_batch(sampler, &located, count, &shaded);
        blend_batch(tile, &(Batch){fragments, count, false}, &shaded);
    }
}

uint32_t upright_lanes(const Setup *setup) {
    const Ints zero = splat_i(0);
    uint32_t level = 0;
    uint32_t plumb = 0;
    UNROLLED for (size_t i = 0; i < 3; i++) {
        level |= mask_bits(equal_i(setup->step_x[i], zero));
        plumb |= mask_bits(equal_i(setup->step_y[i], zero));
    }
    const Box *box = &setup->box;
    const Ints area = (box->right - box->left + 1) * (box->bottom - box->top + 1);
    return level & plumb & mask_bits(less_i(splat_i(LEAST_BLOCKS * LANES - 1), area));
}

bool find_upright(const Tile *tile, const Setup *setup, size_t lane, rast_rect *rect) {
    const Quad *record = tile->records + setup->first_record + lane * setup->record_quads;
    return find_rectangle(tile, setup->first_pending + lane, rect) &&
           is_separable(tile->pipeline, record, record + setup->record_quads);
}

void draw_upright(Tile *tile, const Setup *setup, size_t lane, rast_rect rect) {
    rect.x -= tile->area.x;
    rect.y -= tile->area.y;
    for (int32_t left = rect.x / BLOCK_WIDTH; left * BLOCK_WIDTH < rect.x + rect.width;
         left += BATCH_BLOCKS) {
        Grid grid;
        lay_out_grid(&grid, setup->first_record + (uint32_t)lane * setup->record_quads, rect, left);
        draw_grid(tile, &grid);
    }
}
