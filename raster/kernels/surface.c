// Moves a tile between its blocks and the target's rows.
#include "common/base/memory.h"
#include "raster/kernels/tile.h"

// A plane of the target, four bytes a pixel.
typedef struct Rows {
    uint8_t *first;
    size_t stride;
} Rows;

// One row of blocks, a vector each.
typedef struct Strip {
    Ints blocks[BLOCKS_ACROSS];
} Strip;

enum { BLOCK_ROW_BYTES = 4 * BLOCK_WIDTH, STREAMED_PIXELS = 1 << 19 };

static Rows tile_rows(const Tile *tile, void *memory, size_t stride) {
    return (Rows){(uint8_t *)memory + (size_t)tile->area.y * stride + 4 * (size_t)tile->area.x,
                  stride};
}

static size_t strip_count(const Tile *tile) {
    return divide_up((size_t)tile->area.height, BLOCK_HEIGHT);
}

static size_t strip_height(const Tile *tile, size_t strip) {
    return min_size((size_t)tile->area.height - strip * BLOCK_HEIGHT, BLOCK_HEIGHT);
}

// Copies between a strip's pixel rows and its blocks, which lie `step` vectors apart.
ALWAYS_INLINE void copy_strip(const Tile *tile, Rows rows, size_t strip, Ints *blocks, size_t step,
                              bool to_rows) {
    const size_t height = strip_height(tile, strip);
    const size_t whole = (size_t)tile->area.width / BLOCK_WIDTH;
    const size_t rest = 4 * ((size_t)tile->area.width % BLOCK_WIDTH);
    for (size_t y = 0; y < height; y++) {
        uint8_t *pixels = rows.first + (strip * BLOCK_HEIGHT + y) * rows.stride;
        uint8_t *part = (uint8_t *)blocks + y * BLOCK_ROW_BYTES;
        _Pragma("GCC unroll 4") for (size_t i = 0; i < whole; i++) {
            memcpy(to_rows ? pixels : part, to_rows ? part : pixels, BLOCK_ROW_BYTES);
            pixels += BLOCK_ROW_BYTES;
            part += step * sizeof(Ints);
        }
        if (rest) {
            memcpy(to_rows ? pixels : part, to_rows ? part : pixels, rest);
        }
    }
}

// A large picture does not stay in the cache anyway, and streaming it out saves fetching each line
// first from wherever the last frame left it, which may be another core.
static bool can_stream(const Tile *tile, Rows rows) {
    const rast_target *target = tile->wave->target;
    return (size_t)target->width * (size_t)target->height >= STREAMED_PIXELS &&
           tile->area.width == TILE_WIDTH &&
           ((uintptr_t)rows.first | rows.stride) % CACHE_LINE == 0;
}

static void store_strip(const Tile *tile, Rows rows, size_t strip, Ints *blocks, size_t step) {
    if (!can_stream(tile, rows)) {
        copy_strip(tile, rows, strip, blocks, step, true);
        return;
    }
    for (size_t y = 0; y < strip_height(tile, strip); y++) {
        Ints *pixels = (Ints *)(rows.first + (strip * BLOCK_HEIGHT + y) * rows.stride);
        UNROLLED for (size_t i = 0; i < TILE_WIDTH / LANES; i++) {
            stream_ints(pixels + i, row_of_blocks(blocks + i * BLOCK_HEIGHT * step, step, y));
        }
    }
}

// Stores the first of each block's `step` vectors.
static void store_plane(const Tile *tile, Rows rows, Ints *plane, size_t step) {
    for (size_t strip = 0; strip < strip_count(tile); strip++) {
        store_strip(tile, rows, strip, plane + strip * BLOCKS_ACROSS * step, step);
    }
}

static void fill(Ints *plane, size_t count, Ints even, Ints odd) {
    for (size_t i = 0; i < count; i += 2) {
        plane[i] = even;
        plane[i + 1] = odd;
    }
}

// Loads the first of each block's `step` vectors.
static void load_plane(const Tile *tile, Rows rows, Ints *plane, size_t step) {
    for (size_t strip = 0; strip < strip_count(tile); strip++) {
        copy_strip(tile, rows, strip, plane + strip * BLOCKS_ACROSS * step, step, false);
    }
}

// Gives every sample the value of the first, which takes `planes` vectors.
static void copy_first_sample(const Tile *tile, Ints *plane, size_t planes) {
    const size_t step = tile->samples * planes;
    for (Ints *block = plane; block < plane + TILE_BLOCKS * step; block += step) {
        for (size_t i = planes; i < step; i++) {
            block[i] = block[i - planes];
        }
    }
}

static void decode_block(const Srgb *srgb, Ints *block) {
    const Uints bytes = (Uints)block[0];
    for (size_t lane = 0; lane < LANES; lane++) {
        const uint32_t pixel = bytes[lane];
        block[0][lane] = srgb->decode[pixel & 0xff] | srgb->decode[pixel >> 8 & 0xff] << 16;
        block[1][lane] = srgb->decode[pixel >> 16 & 0xff] | (int32_t)(pixel >> 24)
                                                                << (16 + CHANNEL_SHIFT);
    }
}

static void load_colors(Tile *tile) {
    const rast_target *target = tile->wave->target;
    const size_t step = color_planes(target);
    load_plane(tile, tile_rows(tile, target->pixels, target->pixel_stride), tile->colors, step);
    for (size_t block = 0; target->linear && block < TILE_BLOCKS; block++) {
        decode_block(tile->wave->srgb, tile->colors + block * step);
    }
    copy_first_sample(tile, tile->colors, step / tile->samples);
}

static void clear_colors(Tile *tile) {
    FloatColor background;
    for (size_t i = 0; i < 4; i++) {
        background.channel[i] = splat_f(tile->wave->queue->background[i]);
    }
    const Color color = color_from_floats(&background, CHANNEL_ONE);
    const ColorPairs pairs = color_to_pairs(color);
    const Ints bytes = color_to_bytes(color);
    const rast_target *target = tile->wave->target;
    fill(tile->colors, TILE_BLOCKS * color_planes(target), target->linear ? pairs.rg : bytes,
         target->linear ? pairs.ba : bytes);
}

void load_tile(Tile *tile) {
    const Wave *wave = tile->wave;
    const rast_target *target = wave->target;
    const bool keep = wave->queue->keep;
    clear_colors(tile); // also what lies beyond the target's edge
    if (keep) {
        load_colors(tile);
    }
    if (target->ids) {
        fill(tile->ids, TILE_BLOCKS, splat_i(RAST_NO_ID), splat_i(RAST_NO_ID));
    }
    if (target->ids && keep) {
        load_plane(tile, tile_rows(tile, target->ids, target->id_stride), tile->ids, 1);
    }
    if (wave->uses_depth || wave->spill) { // a later queue may use it
        const Ints nothing = (Ints)splat_f(-0.0F);
        fill(tile->nearness, TILE_BLOCKS * tile->samples, nothing, nothing);
    }
    if (target->nearness && keep) {
        load_plane(tile, tile_rows(tile, target->nearness, 4 * (size_t)target->width),
                   tile->nearness, tile->samples);
        copy_first_sample(tile, tile->nearness, 1);
    }
}

ALWAYS_INLINE Ints mean_of_bytes(const Ints samples[MAX_SAMPLES]) {
    Shorts low = splat_s(MAX_SAMPLES / 2);
    Shorts high = low;
    UNROLLED for (size_t s = 0; s < MAX_SAMPLES; s++) {
        low += widen_low(samples[s]);
        high += widen_high(samples[s]);
    }
    return narrow(low >> 2, high >> 2);
}

// Averages in linear light, and then encodes.
ALWAYS_INLINE Ints encode_block(const Srgb *srgb, const Ints *block, size_t samples) {
    Ints sums[4] = {{0}};
    for (size_t s = 0; s < samples; s++) {
        UNROLLED for (size_t i = 0; i < 4; i++) {
            sums[i] += block[2 * s + i / 2] >> (int32_t)(i % 2 * 16) & 0xffff;
        }
    }
    UNROLLED for (size_t i = 0; i < 4; i++) {
        sums[i] = (sums[i] + (int32_t)samples / 2) >> (samples == 1 ? 0 : 2);
    }
    Ints bytes = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        bytes[lane] = srgb->encode[sums[0][lane]] | srgb->encode[sums[1][lane]] << 8 |
                      srgb->encode[sums[2][lane]] << 16;
    }
    return bytes | (Ints)((Uints)(sums[3] + (1 << (CHANNEL_SHIFT - 1))) >> CHANNEL_SHIFT << 24);
}

ALWAYS_INLINE Ints resolve_samples(const Srgb *srgb, const Ints *block, size_t samples) {
    return srgb ? encode_block(srgb, block, samples) : mean_of_bytes(block);
}

static void resolve_colors(const Tile *tile, Rows rows) {
    const Srgb *srgb = tile->wave->srgb;
    const size_t step = color_planes(tile->wave->target);
    for (size_t strip = 0; strip < strip_count(tile); strip++) {
        Strip resolved;
        const Ints *block = tile->colors + strip * BLOCKS_ACROSS * step;
        for (size_t i = 0; i < BLOCKS_ACROSS; i++, block += step) {
            resolved.blocks[i] = resolve_samples(srgb, block, tile->samples);
        }
        store_strip(tile, rows, strip, resolved.blocks, 1);
    }
}

Ints resolve_block(const Tile *tile, size_t block) {
    const size_t step = color_planes(tile->wave->target);
    const Ints *samples = tile->colors + block * step;
    return step == 1 ? *samples : resolve_samples(tile->wave->srgb, samples, tile->samples);
}

void store_tile(const Tile *tile) {
    const rast_target *target = tile->wave->target;
    const Rows pixels = tile_rows(tile, target->pixels, target->pixel_stride);
    if (color_planes(target) == 1) {
        store_plane(tile, pixels, tile->colors, 1);
    } else {
        resolve_colors(tile, pixels);
    }
    if (target->ids) {
        store_plane(tile, tile_rows(tile, target->ids, target->id_stride), tile->ids, 1);
    }
    if (target->nearness) {
        store_plane(tile, tile_rows(tile, target->nearness, 4 * (size_t)target->width),
                    tile->nearness, tile->samples);
    }
    end_streaming();
}
