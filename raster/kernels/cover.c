// Coverage: steps a triangle's three edge functions over the blocks of its bounding box. The loop
// has no branch that depends on what it finds.
#include "raster/kernels/tile.h"

// The states that get a loop of their own.
typedef struct Variant {
    size_t samples;
    bool depth, deferred;
} Variant;

// A triangle's walk over its blocks.
typedef struct Walk {
    int32_t left, right, top, bottom;
    uint32_t record;
    Ints edge[3], step_x[3], step_y[3];
    Ints to_sample[MAX_SAMPLES][3];
    Words nearness;
    Offsets offsets;
} Walk;

ALWAYS_INLINE void clip_to_scissor(const Tile *tile, Walk *walk) {
    const rast_rect *scissor = &tile->pipeline->state->scissor;
    const int32_t x = scissor->x - tile->area.x;
    const int32_t y = scissor->y - tile->area.y;
    // Division rounds negative numbers up, which at worst leaves a block for the lane test.
    walk->left = max_i32(walk->left, x / BLOCK_WIDTH);
    walk->top = max_i32(walk->top, y / BLOCK_HEIGHT);
    walk->right = min_i32(walk->right, (x + scissor->width - 1) / BLOCK_WIDTH);
    walk->bottom = min_i32(walk->bottom, (y + scissor->height - 1) / BLOCK_HEIGHT);
}

// Negative outside the scissor.
ALWAYS_INLINE Ints scissor_slack(const Tile *tile, int32_t column, int32_t row) {
    const rast_rect *scissor = &tile->pipeline->state->scissor;
    const Ints x = lane_x() + (tile->area.x + column * BLOCK_WIDTH - scissor->x);
    const Ints y = lane_y() + (tile->area.y + row * BLOCK_HEIGHT - scissor->y);
    return x | y | (scissor->width - 1 - x) | (scissor->height - 1 - y);
}

// False if the scissor leaves nothing.
ALWAYS_INLINE bool start_walk(const Tile *tile, const Setup *setup, size_t lane, Variant variant,
                              Walk *walk) {
    walk->left = setup->box.left[lane];
    walk->right = setup->box.right[lane];
    walk->top = setup->box.top[lane];
    walk->bottom = setup->box.bottom[lane];
    if (tile->pipeline->scissored) {
        clip_to_scissor(tile, walk);
        if (walk->left > walk->right || walk->top > walk->bottom) {
            return false;
        }
    }
    walk->record = setup->first_record + (uint32_t)lane * setup->record_quads;
    const Ints x = lane_x() + (walk->left * BLOCK_WIDTH - TILE_WIDTH / 2);
    const Ints y = lane_y() + (walk->top * BLOCK_HEIGHT - TILE_HEIGHT / 2);
    UNROLLED for (size_t i = 0; i < 3; i++) {
        const Ints a = splat_i(setup->step_x[i][lane]);
        const Ints b = splat_i(setup->step_y[i][lane]);
        walk->edge[i] = setup->start[0][i][lane] + a * x + b * y;
        walk->step_x[i] = a * (int32_t)BLOCK_WIDTH;
        walk->step_y[i] = b * (int32_t)BLOCK_HEIGHT;
        UNROLLED for (size_t s = 0; s < variant.samples; s++) {
            walk->to_sample[s][i] = splat_i(setup->start[s][i][lane] - setup->start[0][i][lane]);
        }
    }
    if (variant.depth) {
        const Words origin = splat_quad(&tile->records[walk->record + RECORD_ORIGIN]);
        walk->nearness = splat_quad(&tile->records[walk->record + RECORD_NEARNESS]);
        walk->offsets = block_offsets(first_block_centres(tile),
                                      (uint32_t)(walk->top * BLOCKS_ACROSS + walk->left), &origin);
    }
    return true;
}

ALWAYS_INLINE void walk_blocks(Tile *tile, Walk *walk, Variant variant) {
    const DepthTest test = tile->pipeline->depth_test;
    const bool writes_depth = tile->pipeline->early_write;
    const bool scissored = tile->pipeline->scissored;
    Ints *nearness = tile->nearness;
    Fragment *next = tile->fragments + tile->fragment_count;
    for (int32_t row = walk->top; row <= walk->bottom; row++) {
        Ints edge[3] = {walk->edge[0], walk->edge[1], walk->edge[2]};
        Offsets at = walk->offsets;
        for (int32_t column = walk->left; column <= walk->right; column++) {
            const uint32_t block = (uint32_t)(row * BLOCKS_ACROSS + column);
            uint32_t any = 0;
            UNROLLED for (size_t s = 0; s < variant.samples; s++) {
                const Ints *to = walk->to_sample[s];
                Ints slack = (edge[0] + to[0]) | (edge[1] + to[1]) | (edge[2] + to[2]);
                if (scissored) {
                    slack |= scissor_slack(tile, column, row);
                }
                Mask covered = not_negative(slack);
                if (variant.depth) {
                    Ints *stored = &nearness[block * variant.samples + s];
                    const Ints fresh = nearness_at(&walk->nearness, at, s, variant.samples);
                    covered &= passes_depth(test, fresh, *stored);
                    if (writes_depth) {
                        store_masked(stored, covered, fresh);
                    }
                }
                if (variant.deferred) {
                    store_masked(&tile->owners[block], covered, splat_i((int32_t)walk->record));
                } else {
                    any |= next->coverage[s] = (uint16_t)mask_bits(covered);
                }
            }
            if (!variant.deferred) {
                next->record = walk->record;
                next->block = block;
                next += any != 0;
            }
            UNROLLED for (size_t i = 0; i < 3; i++) {
                edge[i] += walk->step_x[i];
            }
            at.x += (float)BLOCK_WIDTH;
        }
        UNROLLED for (size_t i = 0; i < 3; i++) {
            walk->edge[i] += walk->step_y[i];
        }
        walk->offsets.y += (float)BLOCK_HEIGHT;
    }
    tile->fragment_count = (size_t)(next - tile->fragments);
}

ALWAYS_INLINE void cover_as(Tile *tile, const Setup *setup, uint32_t lanes, Variant variant) {
    while (lanes) {
        Walk walk = {0};
        if (!start_walk(tile, setup, take_lane(&lanes), variant, &walk)) {
            continue;
        }
        walk_blocks(tile, &walk, variant);
        if (variant.deferred) {
            tile->owned_rows |= (UINT64_C(2) << walk.bottom) - (UINT64_C(1) << walk.top);
            tile->owned_columns |= (UINT64_C(2) << walk.right) - (UINT64_C(1) << walk.left);
        } else if (tile->fragment_count >= FRAGMENTS_BEFORE_SHADING) {
            finish_run(tile);
        }
    }
}

ALWAYS_INLINE void cover_by_depth(Tile *tile, const Setup *setup, uint32_t lanes, size_t samples,
                                  bool deferred) {
    if (tile->pipeline->early_test) {
        cover_as(tile, setup, lanes, (Variant){samples, true, deferred});
    } else {
        cover_as(tile, setup, lanes, (Variant){samples, false, deferred});
    }
}

void cover_triangles(Tile *tile, const Setup *setup, uint32_t lanes) {
    if (tile->pipeline->deferred) {
        cover_by_depth(tile, setup, lanes, 1, true);
    } else if (tile->samples == 1) {
        cover_by_depth(tile, setup, lanes, 1, false);
    } else {
        cover_by_depth(tile, setup, lanes, MAX_SAMPLES, false);
    }
}
