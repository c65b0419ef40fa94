// A chunk is a run of a queue's primitives that one thread takes from vertices to binned
// triangles. Tiles read the chunks in order, which keeps the order of the draws.
#ifndef RASTER_CHUNK_H
#define RASTER_CHUNK_H

#include "common/base/arena.h"
#include "common/base/basics.h"
#include "common/base/list.h"
#include "raster/lanes/quad.h"

#include <rastrum/types.h>

enum {
    TILE_WIDTH = 128,
    TILE_HEIGHT = 64,
    MAX_TILE_ROWS = RAST_MAX_SIZE / TILE_HEIGHT,
    CHUNK_PRIMITIVES = 2048,
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    // Triangles are clipped only if they reach further than this from the target's centre. With
    // the widest line added, two vertices still differ by less than 2^23 subpixels, which keeps a
    // tile's edge functions inside 32 bits.
    GUARD_BAND = 15360,
    // Kernels read and write whole vectors, so their lists have room for this many more items.
    MAX_LANES = 16,
};

// A vertex is one Quad with these words, and then its varyings.
enum { VERTEX_X, VERTEX_Y, VERTEX_NEARNESS, VERTEX_INVERSE_W }; // x and y are integer subpixels
// In place of x, for a vertex outside the guard band or the depth range. Its y then holds a bit for
// each side on which it lies outside.
#define NEEDS_CLIPPING INT32_MIN
#define LEAST_W 1e-30F // keeps 1 / w, and what is multiplied by it, finite

// What is constant across a triangle is one Quad with these words. The tint is four weights.
enum { FLAT_TINT_RG, FLAT_TINT_BA, FLAT_ID, FLAT_PIPELINE };

// Before clipping, a line uses two corners and a point one.
typedef struct Triangle {
    uint32_t corners[3]; // vertex numbers
    uint32_t flat;       // its place in `flats`, above DROP_BITS of windings to cull
} Triangle;

// The first and last tile that a triangle's bounding box touches.
typedef struct TileSpan {
    uint8_t left, right, top, bottom;
} TileSpan;

// A place in the queue.
typedef struct Cursor {
    size_t draw, primitive;
} Cursor;

typedef LIST(Triangle) Triangles;

typedef struct Chunk {
    Cursor start;
    size_t primitive_count;
    size_t varyings; // the most that any of its draws has
    size_t stride;   // Quads a vertex

    LIST(Quad) vertices;
    uint32_t vertex_count; // kept only while clipping adds to them
    LIST(Quad) flats;
    Arena constants; // of materials: see raster/execution.h

    // The triangles that may cover a sample, in a bin for each row of tiles that they touch. A tile
    // searches its row's bin a vector at a time. A bin for each tile would cost more to fill, and
    // has no useful bound on its size.
    Triangles triangles;
    LIST(TileSpan) spans;
    TileSpan bounds; // of them all; empty if `top` is below `bottom`
    uint32_t row_starts[MAX_TILE_ROWS + 1];
} Chunk;

static inline size_t vertex_stride(size_t varyings) {
    return 1 + divide_up(varyings, 4);
}

bool chunk_bin(Chunk *chunk, const Triangle *triangles, const TileSpan *spans, size_t count);

size_t chunk_bytes_used(const Chunk *chunk);
size_t chunk_bytes_held(const Chunk *chunk);
void chunk_free(Chunk *chunk);

#endif
