// A wave is as many chunks as fit the memory budget, and the pass over the tiles that draws them.
// Most frames are one wave.
#ifndef RASTER_WAVE_H
#define RASTER_WAVE_H

#include "raster/chunk.h"
#include "raster/execution.h"
#include "raster/pipeline.h"

typedef struct Kernels Kernels;
typedef struct Probing Probing;

// Tiles that outlive a wave, in the kernels' own layout. Keeping them whole, with every sample and
// bit, means that the picture cannot depend on where a wave ends.
typedef struct Spill {
    uint8_t *tiles;
    size_t tile_bytes;
    bool *started; // by tile
} Spill;

typedef struct Wave {
    const Queue *queue;
    const rast_target *target;
    const Kernels *kernels;
    const Pipelines *pipelines;
    Runaway *runaway;
    const Srgb *srgb; // if the target is linear
    bool fast_paths;
    bool uses_depth;
    size_t columns, rows; // of tiles

    const Chunk *chunks;
    const TileSpan *bounds; // the chunks' own, side by side, since each tile looks through them all
    size_t chunk_count;
    const Spill *spill; // NULL if the wave is the whole pass
    bool publish;       // tiles go to the target's memory at the end
    Probing *probing;   // NULL unless a probe is following one pixel
} Wave;

// Vectors of colour that a block takes in a tile.
static inline size_t color_planes(const rast_target *target) {
    return (size_t)target->samples * (target->linear ? 2 : 1);
}

// Colour, depth and IDs.
static inline size_t tile_bytes(const rast_target *target) {
    return (color_planes(target) + (size_t)target->samples + 1) * 4 * TILE_WIDTH * TILE_HEIGHT;
}

#endif
