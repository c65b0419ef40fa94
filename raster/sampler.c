#include "raster/sampler.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/memory.h"
#include "raster/channel.h"

// The texel that stands at `at`, from -1 to `size`.
static size_t wrapped(int32_t at, int32_t size, rast_wrap wrap) {
    return (size_t)(wrap == RAST_WRAP_REPEAT ? (at + size) % size : clamp_i32(at, 0, size - 1));
}

static size_t texel_bytes(TexelLayout layout) {
    return layout == TEXELS_PLAIN ? 4 : 8;
}

// Runs of a constant length are what compilers vectorise at -O2.
ALWAYS_INLINE void pair_run(const uint8_t *restrict upper, const uint8_t *restrict lower,
                            size_t bytes, uint8_t *restrict to) {
    for (size_t i = 0; i < bytes; i++) {
        to[2 * i] = upper[i];
        to[2 * i + 1] = lower[i];
    }
}

static void pair_texels(const uint8_t *upper, const uint8_t *lower, size_t count, uint8_t *to) {
    size_t done = 0;
    for (; done + 16 <= 4 * count; done += 16) {
        pair_run(upper + done, lower + done, 16, to + 2 * done);
    }
    pair_run(upper + done, lower + done, 4 * count - done, to + 2 * done);
}

static void widen_texels(const uint8_t *from, size_t count, const Srgb *srgb, uint8_t *to) {
    for (size_t i = 0; i < count; i++, from += 4) {
        const int16_t wide[4] = {srgb->decode[from[0]], srgb->decode[from[1]],
                                 srgb->decode[from[2]], (int16_t)(from[3] << CHANNEL_SHIFT)};
        memcpy(to + i * sizeof wide, wide, sizeof wide);
    }
}

static void fill_row(const Sampler *sampler, const MipLevel *level, int32_t y, const Srgb *srgb,
                     uint8_t *row) {
    const size_t width = (size_t)level->width;
    const size_t bytes = texel_bytes(sampler->layout);
    const uint8_t *from = level->texels + 4 * width * wrapped(y, level->height, sampler->wrap[1]);
    uint8_t *inside = row + bytes;
    if (sampler->layout == TEXELS_PLAIN) {
        memcpy(inside, from, 4 * width);
    } else if (sampler->layout == TEXELS_PAIRED) {
        const size_t below = wrapped(y + 1, level->height, sampler->wrap[1]);
        pair_texels(from, level->texels + 4 * width * below, width, inside);
    } else {
        widen_texels(from, width, srgb, inside);
    }
    memcpy(row, inside + bytes * wrapped(-1, level->width, sampler->wrap[0]), bytes);
    memcpy(inside + bytes * width,
           inside + bytes * wrapped(level->width, level->width, sampler->wrap[0]), bytes);
}

static size_t bordered_texels(const MipLevel *level) {
    return (size_t)(level->width + 2) * (size_t)(level->height + 2);
}

static void fill_levels(Sampler *sampler, const MipChain *chain) {
    Srgb srgb;
    if (sampler->layout == TEXELS_WIDE) {
        srgb_tabulate(&srgb);
    }
    const bool nearest = sampler->filter == RAST_FILTER_NEAREST;
    int32_t corner = 0;
    for (size_t i = 0; i < chain->count; i++) {
        const MipLevel *level = &chain->levels[i];
        const int32_t stride = level->width + 2;
        sampler->scale[0][i] = (float)(level->width << (nearest ? 0 : ACROSS_BITS));
        sampler->scale[1][i] = (float)(level->height << (nearest ? 0 : DOWN_BITS));
        sampler->stride[i] = stride;
        sampler->start[i] = corner + (nearest ? stride + 1 : 0);
        for (int32_t y = -1; y <= level->height; y++, corner += stride) {
            fill_row(sampler, level, y, &srgb,
                     sampler->texels + (size_t)corner * texel_bytes(sampler->layout));
        }
    }
}

static Sampler *make_sampler(const TextureImage *image, const MipChain *chain, bool linear) {
    const TexelLayout narrow = image->filter == RAST_FILTER_NEAREST ? TEXELS_PLAIN : TEXELS_PAIRED;
    const TexelLayout layout = linear ? TEXELS_WIDE : narrow;
    size_t texels = 0;
    for (size_t i = 0; i < chain->count; i++) {
        texels += bordered_texels(&chain->levels[i]);
    }
    // A 16-byte load from the last texel reads one more.
    const size_t bytes = texels * texel_bytes(layout);
    const size_t overrun = 8;
    Sampler *sampler = allocate_aligned(sizeof *sampler + bytes + overrun);
    if (!sampler) {
        return NULL;
    }
    *sampler = (Sampler){
        .size = {(float)image->width, (float)image->height},
        .last_level = (int32_t)chain->count - 1,
        .wrap = {image->wrap[0], image->wrap[1]},
        .filter = image->filter,
        .layout = layout,
    };
    for (size_t axis = 0; axis < 2; axis++) { // 1/1024 texel, and a few units in the last place
        sampler->tie_bias[axis] = 0x1p-10F / sampler->size[axis] + 0x1p-22F;
    }
    fill_levels(sampler, chain);
    memset(sampler->texels + bytes, 0, overrun);
    return sampler;
}

const Sampler *sampler_for(TextureImage *image, TextureUse use, rast_error *error) {
    use = texture_use(image, use);
    MipChain chain;
    if (!image->prepared[use] && mip_chain_build(&chain, image, use, error)) {
        image->prepared[use] = make_sampler(image, &chain, use & TEXTURE_LINEAR);
        mip_chain_free(&chain);
        if (!image->prepared[use]) {
            fail_memory(error);
        }
    }
    return image->prepared[use];
}
