// Builds mip chains. Each level is an exact box filter of the one above, half its size rounded
// down. Along an odd side of 2n + 1 texels, texel i of the n new ones covers three old ones, with
// weights n - i, n and i + 1, so no row or column is dropped.
#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/draw/bleed.h"
#include "common/draw/target.h"

#include <stdlib.h>

typedef struct Taps {
    size_t first, count;
    uint32_t weights[3], total;
} Taps;

static Taps taps_for(int32_t index, int32_t size) {
    const uint32_t i = (uint32_t)index;
    const uint32_t n = (uint32_t)size / 2;
    if (size == 1) {
        return (Taps){0, 1, {1}, 1};
    }
    return size % 2 ? (Taps){2 * (size_t)i, 3, {n - i, n, i + 1}, 2 * n + 1}
                    : (Taps){2 * (size_t)i, 2, {1, 1}, 2};
}

static void filter_texel(const MipLevel *above, const Taps *xs, const Taps *ys, const Srgb *srgb,
                         uint8_t *texel) {
    uint64_t sums[4] = {0};
    for (size_t y = 0; y < ys->count; y++) {
        const uint8_t *from =
            above->texels + 4 * ((ys->first + y) * (size_t)above->width + xs->first);
        for (size_t x = 0; x < xs->count; x++, from += 4) {
            const uint64_t weight = (uint64_t)xs->weights[x] * ys->weights[y];
            for (size_t i = 0; i < 4; i++) {
                sums[i] += weight * (srgb && i < 3 ? (uint16_t)srgb->decode[from[i]] : from[i]);
            }
        }
    }
    const uint64_t total = (uint64_t)xs->total * ys->total;
    for (size_t i = 0; i < 4; i++) {
        const uint64_t mean = (sums[i] + total / 2) / total;
        texel[i] = srgb && i < 3 ? srgb->encode[mean] : (uint8_t)mean;
    }
}

// The usual case, two channels at a time.
static void halve_even_row(const uint8_t *upper, const uint8_t *lower, size_t count, uint8_t *to) {
    const uint64_t alternate = UINT64_C(0x00ff00ff00ff00ff);
    for (size_t x = 0; x < count; x++) {
        uint64_t a;
        uint64_t b;
        memcpy(&a, upper + 8 * x, sizeof a);
        memcpy(&b, lower + 8 * x, sizeof b);
        const uint64_t even = (a & alternate) + (b & alternate);
        const uint64_t odd = (a >> 8 & alternate) + (b >> 8 & alternate);
        const uint32_t mean = (uint32_t)(((even + (even >> 32) + 0x20002) >> 2 & 0xff00ff) |
                                         ((odd + (odd >> 32) + 0x20002) << 6 & 0xff00ff00));
        memcpy(to + 4 * x, &mean, sizeof mean);
    }
}

static void fill_level(const MipLevel *above, const MipLevel *level, const Srgb *srgb,
                       uint8_t *texels) {
    const size_t above_row = 4 * (size_t)above->width;
    const bool even = !srgb && above->width % 2 == 0 && above->height % 2 == 0;
    for (int32_t y = 0; y < level->height; y++, texels += 4 * (size_t)level->width) {
        const Taps ys = taps_for(y, above->height);
        if (even) {
            const uint8_t *upper = above->texels + ys.first * above_row;
            halve_even_row(upper, upper + above_row, (size_t)level->width, texels);
            continue;
        }
        for (int32_t x = 0; x < level->width; x++) {
            const Taps xs = taps_for(x, above->width);
            filter_texel(above, &xs, &ys, srgb, texels + 4 * (size_t)x);
        }
    }
}

static size_t level_bytes(const MipLevel *level) {
    return 4 * (size_t)level->width * (size_t)level->height;
}

// Returns the bytes that the levels below the first take.
static size_t plan_levels(MipChain *chain, const TextureImage *image) {
    *chain = (MipChain){1, {{image->width, image->height, image->texels}}, NULL};
    size_t bytes = 0;
    for (MipLevel *level = chain->levels; image->mipmaps && (level->width > 1 || level->height > 1);
         level++, chain->count++) {
        level[1] = (MipLevel){max_i32(level->width / 2, 1), max_i32(level->height / 2, 1), NULL};
        bytes += level_bytes(&level[1]);
    }
    return bytes;
}

static bool straighten(const TextureImage *image, const Srgb *srgb, uint8_t *texels,
                       rast_error *error) {
    const size_t count = (size_t)image->width * (size_t)image->height;
    if (image->from_target) {
        unpremultiply(image->texels, texels, count, image->from_linear_target ? srgb : NULL);
    } else {
        memcpy(texels, image->texels, 4 * count);
    }
    return !image->bleed || !image->has_holes || bleed_texels(texels, image, error);
}

bool mip_chain_build(MipChain *chain, const TextureImage *image, TextureUse use,
                     rast_error *error) {
    use = texture_use(image, use);
    const size_t lower_bytes = plan_levels(chain, image);
    const size_t top_bytes = use & TEXTURE_STRAIGHT ? level_bytes(chain->levels) : 0;
    chain->memory = calloc(max_size(top_bytes + lower_bytes, 1), 1);
    if (!chain->memory) {
        return fail_memory(error);
    }
    Srgb srgb;
    if ((use & TEXTURE_LINEAR) || image->from_linear_target) {
        srgb_tabulate(&srgb);
    }
    if (top_bytes) {
        chain->levels[0].texels = chain->memory;
        if (!straighten(image, &srgb, chain->memory, error)) {
            mip_chain_free(chain);
            return false;
        }
    }
    uint8_t *next = chain->memory + top_bytes;
    for (MipLevel *level = chain->levels + 1; level < chain->levels + chain->count; level++) {
        fill_level(level - 1, level, use & TEXTURE_LINEAR ? &srgb : NULL, next);
        level->texels = next;
        next += level_bytes(level);
    }
    return true;
}

void mip_chain_free(MipChain *chain) {
    free(chain->memory);
    chain->memory = NULL;
}
