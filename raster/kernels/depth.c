// The depth test, ahead of shading.
#include "raster/kernels/tile.h"

ALWAYS_INLINE void keep_passing(Tile *tile, size_t samples) {
    const DepthTest test = tile->pipeline->depth_test;
    const bool write = tile->pipeline->early_write;
    const Fragment *end = tile->fragments + tile->fragment_count;
    Fragment *kept = tile->fragments;
    for (const Fragment *next = tile->fragments; next < end; next++) {
        const Fragment fragment = *next;
        uint32_t any = 0;
        *kept = fragment;
        UNROLLED for (size_t s = 0; s < samples; s++) {
            const Mask covered = mask_from_bits(fragment.coverage[s]);
            const Mask passed = test_depth(tile, &fragment, s, samples, covered, test, write);
            any |= kept->coverage[s] = (uint16_t)mask_bits(passed);
        }
        kept += any != 0;
    }
    tile->fragment_count = (size_t)(kept - tile->fragments);
}

static void settle_owners(Tile *tile) {
    const DepthTest test = tile->pipeline->depth_test;
    const bool write = tile->pipeline->early_write;
    const Fragment *end = tile->fragments + tile->fragment_count;
    for (const Fragment *next = tile->fragments; next < end; next++) {
        const Fragment fragment = *next;
        const Ints record = splat_i((int32_t)next->record);
        const Mask covered = mask_from_bits(fragment.coverage[0]);
        const Mask passed = test_depth(tile, &fragment, 0, 1, covered, test, write);
        store_masked(&tile->owners[fragment.block], passed, record);
    }
    tile->fragment_count = 0;
}

void test_depth_early(Tile *tile) {
    if (tile->pipeline->deferred) {
        settle_owners(tile);
    } else if (tile->samples == 1) {
        keep_passing(tile, 1);
    } else {
        keep_passing(tile, MAX_SAMPLES);
    }
}
