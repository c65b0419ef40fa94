// Each level is sampled in two loops, the first for addresses and weights and the second for the
// texels. The second reads its addresses as scalars, which by then are plain loads from the cache.
#include "raster/kernels/sample.h"

enum { LOD_BITS = 8 };

typedef struct Level {
    Floats scale[2];
    Ints stride, start;
} Level;

// Where a batch samples one level. Weights stand in both halves of their lane.
typedef struct Taps {
    _Alignas(Ints) uint32_t offset[BATCH_BLOCKS][LANES]; // in texels
    _Alignas(Ints) uint32_t below[BATCH_BLOCKS][LANES];  // TEXELS_WIDE only: the next row's
    Ints across[BATCH_BLOCKS];                           // the right texel's share of 2^15
    Ints down[BATCH_BLOCKS];                             // the lower texel's share of 2^DOWN_BITS
} Taps;

ALWAYS_INLINE Level one_level(const Sampler *sampler, int32_t level) {
    return (Level){{splat_f(sampler->scale[0][level]), splat_f(sampler->scale[1][level])},
                   splat_i(sampler->stride[level]),
                   splat_i(sampler->start[level])};
}

ALWAYS_INLINE Level each_level(const Sampler *sampler, Ints level) {
    return (Level){
        {(Floats)lookup(sampler->scale[0], level), (Floats)lookup(sampler->scale[1], level)},
        lookup(sampler->stride, level),
        lookup(sampler->start, level)};
}

// Into 0..1, with NaN and infinity as 0. The border makes both ends safe.
ALWAYS_INLINE Floats wrap(Floats at, rast_wrap mode) {
    if (mode == RAST_WRAP_CLAMP) {
        return clamp_f(at, 0, 1);
    }
    if (mode == RAST_WRAP_REPEAT) {
        return max_f(at - floor_f(at), splat_f(0));
    }
    return clamp_f(abs_f(at - 2 * floor_f(at * 0.5F + 0.5F)), 0, 1);
}

#define LOW_SHORT(i) ((i) & ~1)

ALWAYS_INLINE Shorts in_both_halves(Ints value) {
    return SHUFFLE_SHORTS((Shorts)value, LOW_SHORT);
}

ALWAYS_INLINE void find_taps(const Sampler *restrict sampler, const Floats *u, const Floats *v,
                             const Ints *levels, size_t count, Taps *restrict taps) {
    const rast_wrap wrap_u = sampler->wrap[0];
    const rast_wrap wrap_v = sampler->wrap[1];
    const bool nearest = sampler->filter == RAST_FILTER_NEAREST;
    const bool wide = sampler->layout == TEXELS_WIDE;
    const Level top = one_level(sampler, 0);
    for (size_t i = 0; i < count; i++) {
        const Level level = levels ? each_level(sampler, levels[i]) : top;
        Ints x;
        Ints y;
        if (nearest) {
            x = truncate_i(wrap(u[i] + sampler->tie_bias[0], wrap_u) * level.scale[0]);
            y = truncate_i(wrap(v[i] + sampler->tie_bias[1], wrap_v) * level.scale[1]);
            if (wide) {
                taps->across[i] = taps->down[i] = splat_i(0);
            }
        } else { // half a texel back to the centres, and a whole one on for the border
            x = round_i(wrap(u[i], wrap_u) * level.scale[0]) + (1 << (ACROSS_BITS - 1));
            y = round_i(wrap(v[i], wrap_v) * level.scale[1]) + (1 << (DOWN_BITS - 1));
            taps->across[i] =
                (Ints)((in_both_halves(x) & ((1 << ACROSS_BITS) - 1)) << (15 - ACROSS_BITS));
            taps->down[i] = (Ints)(in_both_halves(y) & ((1 << DOWN_BITS) - 1));
            x >>= ACROSS_BITS;
            y >>= DOWN_BITS;
        }
        const Ints offset = level.start + x + y * level.stride;
        *(Ints *)taps->offset[i] = offset;
        if (wide) {
            *(Ints *)taps->below[i] = offset + (level.stride & (nearest ? 0 : -1));
        }
    }
}

#define MEMBER_0(i) ((i) & ~3)
#define MEMBER_1(i) (MEMBER_0(i) + 1)
#define MEMBER_2(i) (MEMBER_0(i) + 2)
#define MEMBER_3(i) (MEMBER_0(i) + 3)

ALWAYS_INLINE Words spread_members(Ints a) {
    return (Words){{SHUFFLE(a, a, MEMBER_0), SHUFFLE(a, a, MEMBER_1), SHUFFLE(a, a, MEMBER_2),
                    SHUFFLE(a, a, MEMBER_3)}};
}

// Each of `a` and `b` holds one pixel's left and right texel, negated.
ALWAYS_INLINE Shorts mix_across(Ints a, Ints b, Ints across) {
    const Shorts left = (Shorts)SHUFFLE(a, b, LOW_HALVES);
    const Shorts right = (Shorts)SHUFFLE(a, b, HIGH_HALVES);
    return mul_q15(left - right, (Shorts)across) - left;
}

ALWAYS_INLINE Color mix_columns(const Words *columns, Ints across) {
    return (Color){
        {mix_across(columns->word[0], columns->word[1], SHUFFLE(across, across, ZIP_LOW)),
         mix_across(columns->word[2], columns->word[3], SHUFFLE(across, across, ZIP_HIGH))}};
}

ALWAYS_INLINE Color fetch_paired(const uint8_t *texels, const Taps *taps, size_t i) {
    // The bytes down - 128 and -down. They are negative because 128 does not fit a signed byte.
    const Words weights = spread_members((Ints)(128 - 255 * (Shorts)taps->down[i]));
    Words columns;
    UNROLLED for (size_t member = 0; member < 4; member++) {
        const Ints footprint = load_members(texels, taps->offset[i], 8, member);
        columns.word[member] = (Ints)dot_bytes(footprint, weights.word[member]);
    }
    return mix_columns(&columns, taps->across[i]);
}

ALWAYS_INLINE Color fetch_wide(const uint8_t *texels, const Taps *taps, size_t i) {
    const Words weights = spread_members((Ints)((Shorts)taps->down[i] << (15 - DOWN_BITS)));
    Words columns;
    UNROLLED for (size_t member = 0; member < 4; member++) {
        const Shorts upper = (Shorts)load_members(texels, taps->offset[i], 8, member);
        const Shorts lower = (Shorts)load_members(texels, taps->below[i], 8, member);
        columns.word[member] = (Ints)(mul_q15(upper - lower, (Shorts)weights.word[member]) - upper);
    }
    return mix_columns(&columns, taps->across[i]);
}

// Replaces each offset by its texel.
static void load_plain(const uint8_t *texels, Taps *taps, size_t count) {
    for (size_t i = 0; i < count; i++) {
        UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
            memcpy(&taps->offset[i][lane], texels + 4 * (size_t)taps->offset[i][lane], 4);
        }
    }
}

// With `lods`, mixes the level into `out` by their fractions.
ALWAYS_INLINE void fetch_as(TexelLayout layout, const uint8_t *texels, const Taps *taps,
                            const Ints *lods, size_t count, Color *out) {
    for (size_t i = 0; i < count; i++) {
        Color color = layout == TEXELS_PAIRED ? fetch_paired(texels, taps, i)
                      : layout == TEXELS_WIDE ? fetch_wide(texels, taps, i)
                                              : color_from_bytes(*(const Ints *)taps->offset[i]);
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
    find_taps(sampler, u, v, NULL, count, &taps);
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
    find_taps(sampler, u, v, levels, count, &taps);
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
        lods[i] = round_i(clamp_f(lod[i], 0, (float)sampler->last_level) * (1 << LOD_BITS));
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
