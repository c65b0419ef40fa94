// Draws one tile: finds its triangles in the chunks' bins, and takes them through the stages.
#include "raster/kernels/tile.h"

#include "raster/kernel_sets.h"

// Records are reused this soon when nothing waits on them for long, so that they stay in L1.
enum { FEW_RECORD_QUADS = FIRST_RECORD + 512 };

static void forget_records(Tile *tile) {
    tile->record_end = FIRST_RECORD;
    tile->perspective = !tile->wave->fast_paths;
}

static void make_room_for_records(Tile *tile) {
    const size_t limit = tile->owned_rows ? RECORD_QUADS - LANES * FIRST_RECORD : FEW_RECORD_QUADS;
    if (tile->record_end > limit) {
        finish_run(tile);
        forget_records(tile);
    }
}

static void draw_pending(Tile *tile) {
    Pending *pending = &tile->pending;
    for (size_t lane = pending->count; lane < LANES; lane++) {
        for (size_t corner = 0; corner < 3; corner++) {
            pending->corners[corner][lane] = pending->corners[corner][0];
        }
        pending->flats[lane] = pending->flats[0];
    }
    make_room_for_records(tile);
    Setup setup;
    for (uint32_t lanes = set_up_triangles(tile, &setup); lanes;) {
        const int32_t place = setup.pipeline[__builtin_ctz(lanes)];
        const Pipeline *pipeline = &tile->wave->pipelines->all.items[place];
        if (pipeline != tile->pipeline) {
            finish_run(tile);
            tile->pipeline = pipeline;
        }
        const uint32_t others = lanes & ~mask_bits(equal_i(setup.pipeline, splat_i(place)));
        const uint32_t run = lanes & (others - 1) & ~others; // those before the first other
        cover_triangles(tile, &setup, run);
        lanes &= ~run;
    }
    pending->count = 0;
}

static void start_tile(Tile *tile, size_t index) {
    const Spill *spill = tile->wave->spill;
    tile->colors = spill ? (Ints *)(spill->tiles + index * spill->tile_bytes) : tile->planes;
    tile->ids = tile->colors + TILE_BLOCKS * color_planes(tile->wave->target);
    tile->nearness = tile->ids + TILE_BLOCKS;
    if (!spill || !spill->started[index]) {
        load_tile(tile);
    }
    if (spill) {
        spill->started[index] = true;
    }
}

ALWAYS_INLINE void add_pending(Tile *tile, const Chunk *chunk, const Triangle *triangle) {
    Pending *pending = &tile->pending;
    const size_t lane = pending->count++;
    UNROLLED for (size_t corner = 0; corner < 3; corner++) {
        pending->corners[corner][lane] = vertex_at(chunk, triangle->corners[corner]);
    }
    pending->flats[lane] = &chunk->flats.items[triangle->flat >> DROP_BITS];
    if (lane == LANES - 1) {
        draw_pending(tile);
    }
}

static void draw_bin(Tile *tile, const Chunk *chunk, size_t row, int32_t column) {
    if (tile->pending.count && tile->pending.varyings != chunk->varyings) {
        draw_pending(tile);
    }
    tile->pending.varyings = chunk->varyings;
    const uint32_t *end = chunk->entries.items + chunk->row_starts[row + 1];
    for (const uint32_t *entries = chunk->entries.items + chunk->row_starts[row]; entries < end;
         entries += LANES) {
        const Ints some = load_ints(entries);
        const Ints slack = (column - (some >> 8 & 0xff)) | ((some & 0xff) - column);
        uint32_t lanes = mask_bits(not_negative(slack)) & first_lanes((size_t)(end - entries));
        while (lanes) {
            add_pending(tile, chunk, &chunk->triangles.items[entries[take_lane(&lanes)] >> 16]);
        }
    }
}

static bool reaches_row(const Chunk *chunk, size_t row) {
    return row >= chunk->first_row && row < chunk->end_row;
}

static void draw_tile(const Wave *wave, size_t index, void *scratch) {
    Tile *tile = scratch;
    const size_t row = index / wave->columns;
    const int32_t column = (int32_t)(index % wave->columns);
    const int32_t x = column * TILE_WIDTH;
    const int32_t y = (int32_t)row * TILE_HEIGHT;
    tile->wave = wave;
    tile->area = (rast_rect){x, y, min_i32(wave->target->width - x, TILE_WIDTH),
                             min_i32(wave->target->height - y, TILE_HEIGHT)};
    tile->samples = (size_t)wave->target->samples;
    tile->pipeline = NULL;
    forget_records(tile);
    start_tile(tile, index);
    for (size_t i = 0; i < wave->chunk_count; i++) {
        if (reaches_row(&wave->chunks[i], row)) {
            draw_bin(tile, &wave->chunks[i], row, column);
        }
    }
    if (tile->pending.count) {
        draw_pending(tile);
    }
    finish_run(tile);
    if (wave->publish) {
        store_tile(tile);
    }
}

const Kernels KERNEL(kernels) = {project_vertices, cull_triangles, draw_tile, sizeof(Tile)};
