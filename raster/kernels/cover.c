// Coverage, in two steps. The first lists candidates: pairs of a triangle and a block that it may
// touch. The second tests a vector of candidates at a time, one in each lane, stepping through
// their blocks' pixels together. So lanes are full and branches few, however small the triangles.
#include "raster/kernels/tile.h"

enum {
    // A candidate is its triangle's lane in the setup, above its block.
    CANDIDATE_SHIFT = 16,
    // A bounding box of up to this many blocks is listed whole; a larger one is trimmed row by row.
    SMALL_BOX = 16,
};

// A vector of triangles, ready for listing.
typedef struct Listing {
    Box blocks;
    Ints first, width, count; // of the box's candidates
    Floats per_width;
    // For each edge, the column at which a block's best corner crosses it is
    // (reach + row * row_step) * per_column. The edge bounds the row on one side; the other side's
    // bias pushes the crossing out of the way.
    Ints reach[3], row_step[3];
    Floats per_column[3], left_bias[3], right_bias[3];
} Listing;

ALWAYS_INLINE Ints in_blocks(Ints pixels, int32_t origin, uint32_t side) {
    return (Ints)((Uints)(pixels - origin) / side);
}

// Returns a bit for each triangle that the scissor leaves something of.
ALWAYS_INLINE uint32_t find_boxes(const Tile *tile, const Setup *setup, Listing *listing) {
    Box box = setup->box;
    if (tile->pipeline->scissored) {
        box = box_within(box, tile->pipeline->state->scissor);
    }
    const Box blocks = {in_blocks(box.left, tile->area.x, BLOCK_WIDTH),
                        in_blocks(box.right, tile->area.x, BLOCK_WIDTH),
                        in_blocks(box.top, tile->area.y, BLOCK_HEIGHT),
                        in_blocks(box.bottom, tile->area.y, BLOCK_HEIGHT)};
    listing->blocks = blocks;
    listing->first = (Ints)((Uints)(lane_numbers() << CANDIDATE_SHIFT) +
                            (Uints)blocks.top * BLOCKS_ACROSS + (Uints)blocks.left);
    listing->width = (Ints)((Uints)blocks.right - (Uints)blocks.left + 1);
    listing->count = (Ints)((Uints)listing->width * ((Uints)blocks.bottom - (Uints)blocks.top + 1));
    listing->per_width = 1 / to_floats(listing->width);
    return mask_bits(not_negative(box_slack(&box)));
}

ALWAYS_INLINE void find_crossings(const Tile *tile, const Setup *setup, Listing *listing) {
    const Ints zero = splat_i(0);
    const Floats far_off = splat_f(1e30F);
    UNROLLED for (size_t i = 0; i < 3; i++) {
        const Ints a = setup->step_x[i];
        const Ints b = setup->step_y[i];
        const Ints other_samples = (abs_i(a) + abs_i(b)) & (tile->samples > 1 ? -1 : 0);
        listing->reach[i] = setup->start[0][i] - a * (TILE_WIDTH / 2) - b * (TILE_HEIGHT / 2) +
                            max_i(a, zero) * (BLOCK_WIDTH - 1) +
                            max_i(b, zero) * (BLOCK_HEIGHT - 1) + other_samples;
        listing->row_step[i] = b * (int32_t)BLOCK_HEIGHT;
        // A level edge counts as a left one of almost no slope.
        const Floats slope = select_f(equal_i(a, zero), splat_f(0x1p-20F), to_floats(a));
        listing->per_column[i] = -1.0F / BLOCK_WIDTH / slope;
        listing->left_bias[i] = select_f(less_i(a, zero), -far_off, splat_f(-0.01F));
        listing->right_bias[i] = select_f(less_i(a, zero), splat_f(0.01F), far_off);
    }
}

// These write past what they list, and return where the next candidate goes.
ALWAYS_INLINE int32_t *list_box(const Listing *listing, size_t lane, int32_t *next) {
    UNROLLED for (int32_t first = 0; first < SMALL_BOX; first += LANES) {
        const Ints place = lane_numbers() + first;
        const Ints row = truncate_i((to_floats(place) + 0.5F) * listing->per_width[lane]);
        const Ints skipped = (int32_t)BLOCKS_ACROSS - splat_i(listing->width[lane]);
        store_ints(next + first, listing->first[lane] + place + row * skipped);
    }
    return next + listing->count[lane];
}

ALWAYS_INLINE int32_t *list_rows(const Listing *listing, size_t lane, int32_t *next) {
    const int32_t bottom = listing->blocks.bottom[lane];
    for (int32_t top = listing->blocks.top[lane]; top <= bottom; top += LANES) {
        const Ints row = min_i(lane_numbers() + top, splat_i(bottom));
        Floats left = to_floats(splat_i(listing->blocks.left[lane]));
        Floats right = to_floats(splat_i(listing->blocks.right[lane]));
        UNROLLED for (size_t i = 0; i < 3; i++) {
            const Floats crossing =
                to_floats(listing->reach[i][lane] + row * listing->row_step[i][lane]) *
                listing->per_column[i][lane];
            left = max_f(crossing + listing->left_bias[i][lane], left);
            right = min_f(crossing + listing->right_bias[i][lane], right);
        }
        // Both are offset so that truncating rounds them inwards.
        const float beyond = BLOCKS_ACROSS;
        const Ints first = (int32_t)BLOCKS_ACROSS - truncate_i(max_f(beyond - left, splat_f(0)));
        const Ints counts = max_i(truncate_i(max_f(right + 1, splat_f(0))) - first, splat_i(0));
        const Ints starts =
            first + row * (int32_t)BLOCKS_ACROSS + (int32_t)(lane << CANDIDATE_SHIFT);
        const int32_t rows = min_i32(bottom - top + 1, LANES);
        const int32_t width = listing->width[lane];
        for (int32_t i = 0; i < rows; i++) {
            for (int32_t done = 0; done < width; done += LANES) {
                store_ints(next + done, lane_numbers() + done + starts[i]);
            }
            next += counts[i];
        }
    }
    return next;
}

// A bit for each pixel of each lane's block that lies inside all three edges, given their values
// at its first pixel.
ALWAYS_INLINE Uints covered_pixels(const Ints corner[3], const Ints a[3], const Ints b[3]) {
    Ints row[3] = {corner[0], corner[1], corner[2]};
    Uints outside = {0};
    UNROLLED for (size_t y = 0; y < BLOCK_HEIGHT; y++) {
        Ints edge[3] = {row[0], row[1], row[2]};
        UNROLLED for (size_t x = 0; x < BLOCK_WIDTH; x++) { // the signs are shifted in at the top
            outside = outside >> 1 | (Uints)((edge[0] | edge[1] | edge[2]) & INT32_MIN);
            UNROLLED for (size_t i = 0; i < 3; i++) {
                edge[i] += a[i];
            }
        }
        UNROLLED for (size_t i = 0; i < 3; i++) {
            row[i] += b[i];
        }
    }
    return ~outside >> (32 - LANES);
}

// The same for the scissor, given each block's first pixel in the tile.
static Uints scissor_pixels(const Tile *tile, Ints x, Ints y) {
    const rast_rect *scissor = &tile->pipeline->state->scissor;
    const Ints across = x + (tile->area.x - scissor->x);
    const Ints down = y + (tile->area.y - scissor->y);
    const Ints zero = splat_i(0);
    const Ints forwards[3] = {splat_i(1), splat_i(-1), zero};
    const Ints still[3] = {zero, zero, zero};
    return covered_pixels((Ints[]){across, scissor->width - 1 - across, zero}, forwards, still) &
           covered_pixels((Ints[]){down, scissor->height - 1 - down, zero}, still, forwards);
}

// Appends a fragment for each of the candidates whose bit is set, if it covers anything.
ALWAYS_INLINE void test_candidates(Tile *tile, const Setup *setup, Ints candidates, uint32_t lanes,
                                   size_t samples) {
    const Ints triangle = candidates >> CANDIDATE_SHIFT & (LANES - 1);
    const Ints block = candidates & (TILE_BLOCKS - 1);
    const Ints x = (block & (BLOCKS_ACROSS - 1)) * (int32_t)BLOCK_WIDTH;
    const Ints y = (Ints)((Uints)block / BLOCKS_ACROSS * BLOCK_HEIGHT);
    Ints a[3];
    Ints b[3];
    Ints from_centre[3];
    UNROLLED for (size_t i = 0; i < 3; i++) {
        a[i] = permute(setup->step_x[i], triangle);
        b[i] = permute(setup->step_y[i], triangle);
        from_centre[i] = a[i] * (x - TILE_WIDTH / 2) + b[i] * (y - TILE_HEIGHT / 2);
    }
    Uints coverage[2] = {{0}, {0}}; // two samples in each
    UNROLLED for (size_t s = 0; s < samples; s++) {
        Ints corner[3];
        UNROLLED for (size_t i = 0; i < 3; i++) {
            corner[i] = permute(setup->start[s][i], triangle) + from_centre[i];
        }
        coverage[s / 2] |= covered_pixels(corner, a, b) << (uint32_t)(s % 2 * 16);
    }
    if (tile->pipeline->scissored) {
        const Uints inside = scissor_pixels(tile, x, y) * 0x10001;
        coverage[0] &= inside;
        coverage[1] &= inside;
    }
    lanes &= ~mask_bits(equal_i((Ints)(coverage[0] | coverage[1]), splat_i(0)));
    const Ints record = triangle * (int32_t)setup->record_quads + (int32_t)setup->first_record;
    const Words fragments = {{record, block, (Ints)coverage[0], (Ints)coverage[1]}};
    tile->fragment_count += append_quads(tile->fragments + tile->fragment_count, fragments, lanes);
}

static void test_all(Tile *tile, const Setup *setup, size_t count) {
    for (size_t first = 0; first < count; first += LANES) {
        const Ints candidates = load_ints(tile->candidates + first);
        if (tile->samples == 1) {
            test_candidates(tile, setup, candidates, first_lanes(count - first), 1);
        } else {
            test_candidates(tile, setup, candidates, first_lanes(count - first), MAX_SAMPLES);
        }
        if (tile->fragment_count >= FRAGMENTS_BEFORE_SHADING) {
            flush_fragments(tile);
        }
    }
}

ALWAYS_INLINE uint64_t bits_between(int32_t first, int32_t last) {
    return (UINT64_C(2) << last) - (UINT64_C(1) << first);
}

void cover_triangles(Tile *tile, const Setup *setup, uint32_t lanes) {
    Listing listing;
    lanes &= find_boxes(tile, setup, &listing);
    const uint32_t large = lanes & mask_bits(less_i(splat_i(SMALL_BOX), listing.count));
    if (large) {
        find_crossings(tile, setup, &listing);
    }
    const bool deferred = tile->pipeline->deferred;
    int32_t *next = tile->candidates;
    while (lanes) {
        const size_t lane = take_lane(&lanes);
        if (deferred) {
            const Box *box = &listing.blocks;
            tile->owned_rows |= bits_between(box->top[lane], box->bottom[lane]);
            tile->owned_columns |= bits_between(box->left[lane], box->right[lane]);
        }
        next = large >> lane & 1 ? list_rows(&listing, lane, next) : list_box(&listing, lane, next);
        if (next - tile->candidates >= TILE_BLOCKS || !lanes) {
            test_all(tile, setup, (size_t)(next - tile->candidates));
            next = tile->candidates;
        }
    }
}
