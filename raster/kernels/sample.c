// Samples a batch at any mip level, mixing two of them where it has to.
#include "raster/kernels/taps.h"

enum { LOD_FRACTION = (1 << LOD_BITS) - 1 };

// With `few`, every level is below LANES, so a table fits one vector.
ALWAYS_INLINE Ints by_level(const void *table, Ints level, bool few) {
    if (few) {
        return permute(load_ints(table), level);
    }
    return lookup(table, level);
}

ALWAYS_INLINE Level each_level(const Sampler *sampler, Ints level, bool few) {
    return (Level){{(Floats)by_level(sampler->scale[0], level, few),
                    (Floats)by_level(sampler->scale[1], level, few)},
                   by_level(sampler->stride, level, few),
                   by_level(sampler->start, level, few)};
}

// With `lods`, mixes the level into `out` by their fractions.
ALWAYS_INLINE void fetch_as(TexelLayout layout, const uint8_t *texels, const Taps *taps,
                            const Ints *lods, size_t count, Color *out) {
    for (size_t i = 0; i < count; i++) {
        Color color = fetch_block(layout, texels, taps, i);
        if (lods) {
            const Ints share = (Ints)((in_both_halves(lods[i]) & LOD_FRACTION) << (15 - LOD_BITS));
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

ALWAYS_INLINE bool any_bits(Ints value) {
    return mask_bits(equal_i(value, splat_i(0))) != ALL_LANES;
}

static void sample_top(const Sampler *sampler, const Floats *u, const Floats *v, size_t count,
                       Color *texels) {
    const Addressing mode = addressing_of(sampler);
    const Level top = one_level(sampler, 0);
    Taps taps;
    for (size_t i = 0; i < count; i++) {
        find_taps(&mode, &top, wrap_uv(&mode, u[i], v[i]), &taps, i);
    }
    fetch(sampler, &taps, NULL, count, texels);
}

// Finds the taps in the level above each lod and, if there are two sets, in the one below.
ALWAYS_INLINE void find_level_taps(const Sampler *sampler, const Floats *u, const Floats *v,
                                   const Ints *lods, size_t count, bool few, size_t sets,
                                   Taps *restrict taps) {
    const Addressing mode = addressing_of(sampler);
    for (size_t i = 0; i < count; i++) {
        const Wrapped at = wrap_uv(&mode, u[i], v[i]);
        const Level above = each_level(sampler, lods[i] >> LOD_BITS, few);
        find_taps(&mode, &above, at, &taps[0], i);
        if (sets == 2) {
            const Level below =
                each_level(sampler, (lods[i] + (int32_t)LOD_FRACTION) >> LOD_BITS, few);
            find_taps(&mode, &below, at, &taps[1], i);
        }
    }
}

void sample_texture(const Sampler *sampler, const Floats *u, const Floats *v, const Floats *lod,
                    size_t count, Color *texels) {
    Ints lods[BATCH_BLOCKS];
    Ints used = splat_i(0);
    Ints deepest = splat_i(0);
    for (size_t i = 0; lod && i < count; i++) {
        lods[i] = fixed_lod(sampler, lod[i]);
        used |= lods[i];
        deepest = max_i(deepest, lods[i]);
    }
    if (!any_bits(used)) {
        sample_top(sampler, u, v, count, texels);
        return;
    }
    const size_t sets = any_bits(used & (int32_t)LOD_FRACTION) ? 2 : 1;
    Taps taps[2];
    if (!mask_bits(less_i(splat_i((LANES - 1) << LOD_BITS), deepest))) {
        find_level_taps(sampler, u, v, lods, count, true, sets, taps);
    } else {
        find_level_taps(sampler, u, v, lods, count, false, sets, taps);
    }
    for (size_t set = 0; set < sets; set++) {
        fetch(sampler, &taps[set], set ? lods : NULL, count, texels);
    }
}
