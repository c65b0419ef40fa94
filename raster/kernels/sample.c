// Samples a batch at any mip level, mixing two of them where it has to.
#include "raster/kernels/taps.h"

ALWAYS_INLINE Level each_level(const Sampler *sampler, Ints level) {
    return (Level){
        {(Floats)lookup(sampler->scale[0], level), (Floats)lookup(sampler->scale[1], level)},
        lookup(sampler->stride, level),
        lookup(sampler->start, level)};
}

ALWAYS_INLINE void find_all_taps(const Sampler *sampler, const Floats *u, const Floats *v,
                                 const Ints *levels, size_t count, Taps *taps) {
    const Addressing mode = addressing_of(sampler);
    const Level top = one_level(sampler, 0);
    for (size_t i = 0; i < count; i++) {
        const Level level = levels ? each_level(sampler, levels[i]) : top;
        find_taps(&mode, &level, u[i], v[i], taps, i);
    }
}

// With `lods`, mixes the level into `out` by their fractions.
ALWAYS_INLINE void fetch_as(TexelLayout layout, const uint8_t *texels, const Taps *taps,
                            const Ints *lods, size_t count, Color *out) {
    for (size_t i = 0; i < count; i++) {
        Color color = fetch_block(layout, texels, taps, i);
        if (lods) {
            const Ints share =
                (Ints)((in_both_halves(lods[i]) & ((1 << LOD_BITS) - 1)) << (15 - LOD_BITS));
            const Color shares = color_from_pairs((ColorPairs){share, share});
            UNROLLED for (size_t h = 0; h < 2; h++) {
                color.half[h] =
                    out[i].half[h] + mul_q15(color.half[h] - out[i].half[h], shares.half[h]);
            }
        }
        out[i] = color;
    }
}

static void fetch(const Sampler *sampler, Taps *taps, const Ints *lods, size_t count, Color *out) {
    if (sampler->layout == TEXELS_PAIRED) {
        fetch_as(TEXELS_PAIRED, sampler->texels, taps, lods, count, out);
    } else if (sampler->layout == TEXELS_WIDE) {
        fetch_as(TEXELS_WIDE, sampler->texels, taps, lods, count, out);
    } else {
        load_plain(sampler->texels, taps, count);
        fetch_as(TEXELS_PLAIN, sampler->texels, taps, lods, count, out);
    }
}

static void sample_top(const Sampler *sampler, const Floats *u, const Floats *v, size_t count,
                       Color *texels) {
    Taps taps;
    find_all_taps(sampler, u, v, NULL, count, &taps);
    fetch(sampler, &taps, NULL, count, texels);
}

// `lods` are in fixed point. Samples the level above each or, with `lower`, mixes in the one below.
static void sample_levels(const Sampler *sampler, const Floats *u, const Floats *v,
                          const Ints *lods, bool lower, size_t count, Color *texels) {
    Ints levels[BATCH_BLOCKS];
    for (size_t i = 0; i < count; i++) {
        levels[i] = (lods[i] + (lower ? (1 << LOD_BITS) - 1 : 0)) >> LOD_BITS;
    }
    Taps taps;
    find_all_taps(sampler, u, v, levels, count, &taps);
    fetch(sampler, &taps, lower ? lods : NULL, count, texels);
}

ALWAYS_INLINE bool any_bits(Ints value) {
    return mask_bits(equal_i(value, splat_i(0))) != ALL_LANES;
}

void sample_texture(const Sampler *sampler, const Floats *u, const Floats *v, const Floats *lod,
                    size_t count, Color *texels) {
    Ints lods[BATCH_BLOCKS];
    Ints used = splat_i(0);
    for (size_t i = 0; lod && i < count; i++) {
        lods[i] = fixed_lod(sampler, lod[i]);
        used |= lods[i];
    }
    if (any_bits(used >> LOD_BITS)) {
        sample_levels(sampler, u, v, lods, false, count, texels);
    } else {
        sample_top(sampler, u, v, count, texels);
    }
    if (any_bits(used & ((1 << LOD_BITS) - 1))) {
        sample_levels(sampler, u, v, lods, true, count, texels);
    }
}
