// Draws one tile: finds its triangles in the chunks' bins, and takes them through the stages.
#include "raster/kernels/tile.h"

#include "common/base/memory.h"
#include "raster/kernel_sets.h"
#include "raster/kernels/execute.h"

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

// Without perspective a triangle has one mip level all over, and it is usually 0.
static bool any_minified(const Tile *tile, const Setup *setup, uint32_t lanes) {
    const Sampler *sampler = tile->pipeline->sampler;
    if (!sampler || !sampler->last_level || !tile->pipeline->has_uv) {
        return false;
    }
    if (tile->perspective || tile->minified) {
        return true;
    }
    const Quad *planes =
        tile->records + setup->first_record + RECORD_VARYINGS + uv_varying(tile->pipeline->smooth);
    const Ints places = lane_numbers() * (int32_t)setup->record_quads;
    const Words u = gather_quads(planes, (const uint32_t *)&places, sizeof(Quad));
    const Words v = gather_quads(planes + 1, (const uint32_t *)&places, sizeof(Quad));
    const Floats lod = level_of_detail(sampler, (Floats)u.word[1], (Floats)v.word[1],
                                       (Floats)u.word[2], (Floats)v.word[2]);
    return mask_bits(less_i(splat_i(0), fixed_lod(sampler, lod))) & lanes;
}

// Draws the rectangles among a run of triangles, and the triangles before each. Returns the rest.
static uint32_t draw_rectangles(Tile *tile, const Setup *setup, uint32_t run, uint32_t same) {
    const uint32_t halves = upright_lanes(setup) & same & first_lanes(setup->count);
    // A half that misses the tile is not in the run, but its rectangle may be.
    uint32_t pairs = halves & halves >> 1 & (run | run >> 1);
    while (pairs) {
        const size_t lane = take_lane(&pairs);
        rast_rect rect;
        if (find_upright(tile, setup, lane, &rect)) {
            if (run & first_lanes(lane)) {
                cover_triangles(tile, setup, run & first_lanes(lane));
            }
            flush_fragments(tile);
            draw_upright(tile, setup, lane, rect);
            run &= ~first_lanes(lane + 2);
            pairs &= ~first_lanes(lane + 2);
        }
    }
    return run;
}

// Covers each run of triangles that share a pipeline.
static void draw_triangles(Tile *tile, const Setup *setup, uint32_t lanes) {
    while (lanes) {
        const int32_t place = setup->pipeline[__builtin_ctz(lanes)];
        const Pipeline *pipeline = &tile->wave->pipelines->all.items[place];
        if (pipeline != tile->pipeline) {
            finish_run(tile);
            tile->pipeline = pipeline;
        }
        const uint32_t same = mask_bits(equal_i(setup->pipeline, splat_i(place)));
        const uint32_t others = lanes & ~same;
        uint32_t run = lanes & same & (others - 1); // those before the first other
        lanes &= ~run;
        tile->minified |= pipeline->direct && any_minified(tile, setup, run);
        if (pipeline->seeks_rectangles && !tile->minified && !tile->perspective) {
            run = draw_rectangles(tile, setup, run, same);
        }
        if (run) {
            cover_triangles(tile, setup, run);
        }
    }
}

static void draw_pending(Tile *tile) {
    Pending *pending = &tile->pending;
    for (size_t i = pending->count; i % LANES; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            pending->corners[corner][i] = pending->corners[corner][i - 1];
        }
        pending->flats[i] = pending->flats[i - 1];
    }
    for (size_t first = 0; first < pending->count; first += LANES) {
        make_room_for_records(tile);
        Setup setup;
        draw_triangles(tile, &setup, set_up_triangles(tile, first, &setup));
    }
    pending->count = 0;
}

static void place_tile(Tile *tile, int32_t x, int32_t y) {
    const rast_target *target = tile->wave->target;
    tile->area = (rast_rect){x, y, min_i32(target->width - x, TILE_WIDTH),
                             min_i32(target->height - y, TILE_HEIGHT)};
    for (int32_t i = 0; i < BLOCKS_ACROSS; i++) {
        tile->centres_x[i] = to_floats(lane_x() + (x + i * BLOCK_WIDTH)) + 0.5F;
    }
    for (int32_t i = 0; i < BLOCKS_DOWN; i++) {
        tile->centres_y[i] = to_floats(lane_y() + (y + i * BLOCK_HEIGHT)) + 0.5F;
    }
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

// Adds the triangles whose bit is set.
ALWAYS_INLINE void add_pending(Pending *pending, const Chunk *chunk, const Triangle *triangles,
                               uint32_t lanes) {
    const Quad *vertices = chunk->vertices.items;
    const Quad *flats = chunk->flats.items;
    const size_t stride = chunk->stride;
    size_t count = pending->count;
    for (; lanes; count++) {
        const Triangle triangle = triangles[take_lane(&lanes)];
        UNROLLED for (size_t corner = 0; corner < 3; corner++) {
            const Quad *vertex = vertices + triangle.corners[corner] * stride;
            __builtin_prefetch(vertex);
            pending->corners[corner][count] = vertex;
        }
        pending->flats[count] = flats + (triangle.flat >> DROP_BITS);
        __builtin_prefetch(pending->flats[count]);
    }
    pending->count = count;
}

static void draw_bin(Tile *tile, const Chunk *chunk, size_t row, int32_t column) {
    if (tile->pending.varyings != chunk->varyings) {
        draw_pending(tile);
        tile->pending.varyings = chunk->varyings;
    }
    const size_t end = chunk->row_starts[row + 1];
    for (size_t first = chunk->row_starts[row]; first < end; first += LANES) {
        const Ints spans = load_ints(chunk->spans.items + first);
        const Ints slack = (column - (spans & 0xff)) | ((spans >> 8 & 0xff) - column);
        add_pending(&tile->pending, chunk, chunk->triangles.items + first,
                    mask_bits(not_negative(slack)) & first_lanes(end - first));
        if (tile->pending.count > PENDING_TRIANGLES - LANES) {
            draw_pending(tile);
        }
    }
}

static bool reaches(TileSpan bounds, size_t row, int32_t column) {
    return (row >= bounds.top) & (row <= bounds.bottom) & (column >= bounds.left) &
           (column <= bounds.right);
}

// A bin is too short, and too far from the last one, for the processor to see it coming.
static void prefetch_bin(const Chunk *chunk, size_t row) {
    const size_t first = chunk->row_starts[row];
    const size_t end = min_size(chunk->row_starts[row + 1], first + 128);
    for (size_t i = first; i < end; i += CACHE_LINE / sizeof(TileSpan)) {
        __builtin_prefetch(&chunk->spans.items[i]);
    }
    for (size_t i = first; i < end; i += CACHE_LINE / sizeof(Triangle)) {
        __builtin_prefetch(&chunk->triangles.items[i]);
    }
}

static void draw_bins(Tile *tile, size_t row, int32_t column) {
    const Chunk *waiting = NULL;
    const Wave *wave = tile->wave;
    for (size_t i = 0; i < wave->chunk_count; i++) {
        if (reaches(wave->bounds[i], row, column)) {
            const Chunk *chunk = &wave->chunks[i];
            prefetch_bin(chunk, row);
            if (waiting) {
                draw_bin(tile, waiting, row, column);
            }
            waiting = chunk;
        }
    }
    if (waiting) {
        draw_bin(tile, waiting, row, column);
    }
}

static void draw_tile(const Wave *wave, size_t index, void *scratch) {
    Tile *tile = scratch;
    const size_t row = index / wave->columns;
    const int32_t column = (int32_t)(index % wave->columns);
    tile->wave = wave;
    place_tile(tile, column * TILE_WIDTH, (int32_t)row * TILE_HEIGHT);
    tile->samples = (size_t)wave->target->samples;
    tile->pipeline = tile->prepared = NULL;
    forget_records(tile);
    start_tile(tile, index);
    draw_bins(tile, row, column);
    draw_pending(tile);
    finish_run(tile);
    if (wave->publish) {
        store_tile(tile);
    }
}

const Kernels KERNEL(kernels) = {bound_indices, project_vertices, cull_triangles, draw_tile,
                                 sizeof(Tile),  execute_program,  LANES};
