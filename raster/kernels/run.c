// Sends the fragments of a run of triangles through shading and blending, a batch at a time.
#include "raster/kernels/direct.h"

static void draw_fragments(Tile *tile, const Fragment *fragments, size_t count, bool mixed) {
    if (tile->wave->probing) {
        probe_fragments(tile, fragments, count);
        return;
    }
    if (count && tile->pipeline->state->table) {
        draw_by_squares(tile, fragments, count, mixed);
        return;
    }
    Shaded shaded;
    for (size_t first = 0; first < count; first += BATCH_BLOCKS) {
        const Batch batch = {fragments + first, min_size(count - first, BATCH_BLOCKS), mixed};
        if (tile->pipeline->state->material) {
            draw_material(tile, &batch);
            continue;
        }
        if (tile->pipeline->direct && !tile->minified) {
            Located located;
            locate_batch(tile, &batch, &located, &shaded);
            fetch_batch(tile->pipeline->sampler, &located, batch.count, &shaded);
        } else {
            shade_batch(tile, &batch, &shaded);
        }
        blend_batch(tile, &batch, &shaded);
    }
}

// Blocks with one owner are shaded like any fragment. The others gather a record for each lane,
// so that small triangles still fill whole vectors.
static void draw_owners(Tile *tile) {
    const uint32_t left = (uint32_t)__builtin_ctzll(tile->owned_columns);
    const uint32_t end = 64 - (uint32_t)__builtin_clzll(tile->owned_columns);
    Fragment *single = tile->fragments;
    Fragment *mixed = tile->mixed_fragments;
    for (uint64_t rows = tile->owned_rows; rows; rows &= rows - 1) {
        const uint32_t first = (uint32_t)__builtin_ctzll(rows) * BLOCKS_ACROSS;
        for (uint32_t block = first + left; block < first + end; block++) {
            const Ints *owners = &tile->owners[block];
            const uint32_t owned = mask_bits(less_i(splat_i(0), *owners));
            const int32_t owner = (*owners)[__builtin_ctz(owned | 1U << (LANES - 1))];
            const bool alone = (owned & ~mask_bits(equal_i(*owners, splat_i(owner)))) == 0;
            *single = *mixed = (Fragment){(uint32_t)owner, block, {(uint16_t)owned}};
            single += alone & (owned != 0);
            mixed += !alone;
        }
    }
    draw_fragments(tile, tile->fragments, (size_t)(single - tile->fragments), false);
    draw_fragments(tile, tile->mixed_fragments, (size_t)(mixed - tile->mixed_fragments), true);
    for (uint64_t rows = tile->owned_rows; rows; rows &= rows - 1) {
        const uint32_t first = (uint32_t)__builtin_ctzll(rows) * BLOCKS_ACROSS;
        memset(&tile->owners[first + left], 0, (end - left) * sizeof(Ints));
    }
    tile->owned_rows = tile->owned_columns = 0;
}

void flush_fragments(Tile *tile) {
    if (tile->fragment_count && tile->pipeline->early_test) {
        test_depth_early(tile);
    }
    draw_fragments(tile, tile->fragments, tile->fragment_count, false);
    tile->fragment_count = 0;
}

void finish_run(Tile *tile) {
    flush_fragments(tile);
    if (tile->owned_rows) {
        draw_owners(tile);
    }
    tile->minified = false;
}
