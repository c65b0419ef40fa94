// The built-in material where no mip level below the first is needed, in two loops where the
// general path has four. The steps are the same inlined functions, so the bytes are the same.
#ifndef RASTER_KERNELS_DIRECT_H
#define RASTER_KERNELS_DIRECT_H

#include "raster/kernels/taps.h"
#include "raster/kernels/tile.h"

#define locate_batch KERNEL(locate_batch)
#define fetch_batch KERNEL(fetch_batch)

typedef struct Located {
    Taps taps;
    // As weights: a block's worth each or, if they are `flat`, one pixel's.
    Color tints[BATCH_BLOCKS];
    uint64_t flat_tints[BATCH_BLOCKS];
    bool flat;
} Located;

// Interpolates, and finds the taps. Fills in the IDs.
void locate_batch(const Tile *tile, const Batch *batch, Located *located, Shaded *shaded);

// Fetches and tints. It may overwrite the taps.
void fetch_batch(const Sampler *sampler, Located *located, size_t count, Shaded *shaded);

#endif
