// One thread's state while it draws a tile. Nothing else touches a tile's pixels, so there are no
// locks, and they stay in cache from the clear to the store.
//
//   setup -> cover -> early depth -> shade -> blend
//                                \-> owners -/         (a deferred run: see Pipeline)
#ifndef RASTER_KERNELS_TILE_H
#define RASTER_KERNELS_TILE_H

#include "raster/kernels/sample.h"
#include "raster/kernels/triangles.h"

enum {
    BLOCKS_ACROSS = TILE_WIDTH / BLOCK_WIDTH,
    BLOCKS_DOWN = TILE_HEIGHT / BLOCK_HEIGHT,
    TILE_BLOCKS = BLOCKS_ACROSS * BLOCKS_DOWN,
    MAX_SAMPLES = 4,
    FRAGMENTS_BEFORE_SHADING = 128,
    PENDING_TRIANGLES = 128,
    RECORD_QUADS = 32768,
};

// Sample positions under 4x MSAA, in subpixels from the pixel's centre.
static const int32_t SAMPLE_X[MAX_SAMPLES] = {-32, 96, -96, 32};
static const int32_t SAMPLE_Y[MAX_SAMPLES] = {-96, -32, 32, 96};

// A triangle's record is a run of Quads. All but the first are planes: a value at the first
// vertex, and its change for each pixel right and down from there.
enum {
    RECORD_ORIGIN,    // the first vertex's x and y, in pixels; then the flat tint's two words
    RECORD_NEARNESS,  // its fourth word has the sign of the triangle's area
    RECORD_INVERSE_W, // its fourth word is the ID
    // A varying's slopes are those of (value - first value) / w, so a constant stays exact.
    RECORD_VARYINGS,
    FIRST_RECORD = RECORD_VARYINGS + MAX_VARYINGS, // before it is the blank one, of no triangle
};

// The part of one triangle that lies in one block.
typedef struct Fragment {
    uint32_t record;
    uint32_t block;
    uint16_t coverage[MAX_SAMPLES]; // a bit a lane
} Fragment;

// Triangles from the bins that wait for setup, while their vertices are fetched into the cache.
typedef struct Pending {
    const Quad *corners[3][PENDING_TRIANGLES];
    const Quad *flats[PENDING_TRIANGLES];
    size_t count, varyings;
} Pending;

// What covering needs of a vector of triangles.
typedef struct Setup {
    // Edge functions, which are not negative inside. `start` is at the tile's centre pixel.
    Ints step_x[3], step_y[3], start[MAX_SAMPLES][3];
    Box box;       // in pixels
    Ints pipeline; // places in wave->pipelines
    uint32_t first_record, record_quads;
    size_t first_pending, count;
} Setup;

typedef struct Tile {
    const Wave *wave;
    rast_rect area; // cut to the target
    size_t samples;
    // By block, and within a block by sample. Colour is premultiplied bytes or, if the target is
    // linear, ColorPairs.
    Ints *colors, *nearness, *ids;

    const Pipeline *pipeline; // of the fragments or owners that wait
    bool perspective;         // some record has a w that is not 1
    bool minified;            // some triangle that waits may sample below level 0
    size_t record_end;
    size_t fragment_count;
    uint64_t owned_rows, owned_columns; // of blocks: a bit for each that may have owners

    Floats centres_x[BLOCKS_ACROSS], centres_y[BLOCKS_DOWN]; // of the pixels, by block
    Pending pending;
    int32_t candidates[2 * TILE_BLOCKS + BLOCKS_ACROSS + MAX_LANES];
    Fragment fragments[TILE_BLOCKS + 1];
    Fragment mixed_fragments[TILE_BLOCKS + 1];
    Ints owners[TILE_BLOCKS]; // each pixel's record; 0 between runs
    Quad records[RECORD_QUADS];
    Ints planes[(2 * MAX_SAMPLES + MAX_SAMPLES + 1) * TILE_BLOCKS];

    const Pipeline *prepared; // whose uniforms the registers hold
    Fragment sorted_fragments[TILE_BLOCKS + 1];
    Ints registers[PROGRAM_MAX_VECTORS]; // a material's
} Tile;

// Up to BATCH_BLOCKS fragments of one pipeline, in the order that they are drawn.
typedef struct Batch {
    const Fragment *fragments;
    size_t count;
    bool mixed; // each lane has its own record, in tile->owners
} Batch;

// What shading hands to blending.
typedef struct Shaded {
    Color colors[BATCH_BLOCKS];
    Ints ids[BATCH_BLOCKS];
} Shaded;

#define set_up_triangles KERNEL(set_up_triangles)
#define cover_triangles KERNEL(cover_triangles)
#define test_depth_early KERNEL(test_depth_early)
#define flush_fragments KERNEL(flush_fragments)
#define upright_lanes KERNEL(upright_lanes)
#define find_upright KERNEL(find_upright)
#define draw_upright KERNEL(draw_upright)
#define finish_run KERNEL(finish_run)
#define shade_batch KERNEL(shade_batch)
#define shade_material KERNEL(shade_material)
#define draw_material KERNEL(draw_material)
#define draw_by_squares KERNEL(draw_by_squares)
#define blend_batch KERNEL(blend_batch)
#define load_tile KERNEL(load_tile)
#define store_tile KERNEL(store_tile)
#define resolve_block KERNEL(resolve_block)
#define probe_fragments KERNEL(probe_fragments)

// Writes the records of a vector of pending triangles, from `first` on. Returns a bit for each that
// may cover a sample here.
uint32_t set_up_triangles(Tile *tile, size_t first, Setup *setup);

// Finds the samples that these triangles, all of tile->pipeline, cover.
void cover_triangles(Tile *tile, const Setup *setup, uint32_t lanes);

// Drops the samples of tile->fragments that fail, or in a deferred run makes the others owners.
void test_depth_early(Tile *tile);

// Empties tile->fragments.
void flush_fragments(Tile *tile);

// Draws the fragments and owners that wait.
void finish_run(Tile *tile);

void shade_batch(const Tile *tile, const Batch *batch, Shaded *shaded);

// The same for a material, whose program limits the batch. `kept`, if not NULL, gets the fragments
// without what was discarded.
void shade_material(Tile *tile, const Batch *batch, Shaded *shaded, Fragment *kept);

// Shades and blends a whole batch.
void draw_material(Tile *tile, const Batch *batch);

// As draw_material, for any number of fragments, in batches that lie close together.
void draw_by_squares(Tile *tile, const Fragment *fragments, size_t count, bool mixed);

// The cutoff, the late depth test, blending and the ID write.
void blend_batch(Tile *tile, const Batch *batch, const Shaded *shaded);

// A bit for each triangle that could be half of an upright rectangle worth drawing as one.
uint32_t upright_lanes(const Setup *setup);

// Whether this triangle and the next, both of tile->pipeline, are such a rectangle.
bool find_upright(const Tile *tile, const Setup *setup, size_t lane, rast_rect *rect);
void draw_upright(Tile *tile, const Setup *setup, size_t lane, rast_rect rect);

// Clears the tile or reads it from the target, and writes it there.
void load_tile(Tile *tile);
void store_tile(const Tile *tile);

// The bytes that storing would give one block.
Ints resolve_block(const Tile *tile, size_t block);

// In place of shading and blending, while a probe is following one pixel.
void probe_fragments(Tile *tile, const Fragment *fragments, size_t count);

// Pixel centres from a record's origin. Both are whole subpixels, so these are exact.
typedef struct Offsets {
    Floats x, y;
} Offsets;

ALWAYS_INLINE Offsets block_offsets(const Tile *tile, uint32_t block, const Words *origin) {
    return (Offsets){tile->centres_x[block % BLOCKS_ACROSS] - (Floats)origin->word[0],
                     tile->centres_y[block / BLOCKS_ACROSS] - (Floats)origin->word[1]};
}

ALWAYS_INLINE Floats plane_change(const Words *plane, Offsets at) {
    return (Floats)plane->word[1] * at.x + (Floats)plane->word[2] * at.y;
}

// The bits of a sample's nearness.
ALWAYS_INLINE Ints nearness_at(const Words *plane, Offsets at, size_t sample, size_t samples) {
    if (samples > 1) {
        at.x += (float)SAMPLE_X[sample] / SUBPIXELS;
        at.y += (float)SAMPLE_Y[sample] / SUBPIXELS;
    }
    // A line's last pixel may lie a little beyond the near or far plane.
    const Ints bits = (Ints)((Floats)plane->word[0] + plane_change(plane, at));
    return min_i(max_i(bits, splat_i(0)), (Ints)splat_f(1));
}

ALWAYS_INLINE Mask passes_depth(DepthTest test, Ints nearness, Ints stored) {
    const uint32_t sign = 1U << 31; // flipping it makes a signed comparison unsigned
    const Uints difference = (Uints)nearness - (Uints)max_i(stored, splat_i(0));
    return less_i((Ints)(difference - (test.low ^ sign)), splat_i((int32_t)(test.count ^ sign)));
}

// Tests one sample of a fragment, and returns the lanes of `covered` that pass.
ALWAYS_INLINE Mask test_depth(const Tile *tile, const Fragment *fragment, size_t sample,
                              size_t samples, Mask covered, DepthTest test, bool write) {
    const Quad *record = &tile->records[fragment->record];
    const Words origin = splat_quad(record + RECORD_ORIGIN);
    const Words plane = splat_quad(record + RECORD_NEARNESS);
    const Offsets at = block_offsets(tile, fragment->block, &origin);
    const Ints fresh = nearness_at(&plane, at, sample, samples);
    Ints *stored = &tile->nearness[fragment->block * samples + sample];
    covered = both(covered, passes_depth(test, fresh, *stored));
    if (write) {
        store_masked(stored, covered, fresh);
    }
    return covered;
}

#endif
