// The steps of sampling one mip level, a block at a time. They run in two loops, the first for
// addresses and weights and the second for the texels. The second reads its addresses as scalars,
// which by then are plain loads from the cache.
#ifndef RASTER_KERNELS_TAPS_H
#define RASTER_KERNELS_TAPS_H

#include "raster/kernels/sample.h"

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

// Into 0..1, with NaN as 0. The border makes both ends safe.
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

// What finding taps needs of a sampler, copied so that it stays in registers.
typedef struct Addressing {
    rast_wrap wrap_u, wrap_v;
    float bias_u, bias_v;
    bool nearest, wide;
} Addressing;

ALWAYS_INLINE Addressing addressing_of(const Sampler *sampler) {
    return (Addressing){sampler->wrap[0],
                        sampler->wrap[1],
                        sampler->tie_bias[0],
                        sampler->tie_bias[1],
                        sampler->filter == RAST_FILTER_NEAREST,
                        sampler->layout == TEXELS_WIDE};
}

typedef struct Wrapped {
    Floats u, v;
} Wrapped;

ALWAYS_INLINE Wrapped wrap_uv(const Addressing *mode, Floats u, Floats v) {
    if (mode->nearest) {
        u += mode->bias_u;
        v += mode->bias_v;
    }
    return (Wrapped){wrap(u, mode->wrap_u), wrap(v, mode->wrap_v)};
}

ALWAYS_INLINE void find_taps(const Addressing *mode, const Level *level, Wrapped at, Taps *taps,
                             size_t i) {
    Ints x;
    Ints y;
    if (mode->nearest) {
        x = truncate_i(at.u * level->scale[0]);
        y = truncate_i(at.v * level->scale[1]);
        if (mode->wide) {
            taps->across[i] = taps->down[i] = splat_i(0);
        }
    } else { // half a texel back to the centres, and a whole one on for the border
        x = round_i(at.u * level->scale[0]) + (1 << (ACROSS_BITS - 1));
        y = round_i(at.v * level->scale[1]) + (1 << (DOWN_BITS - 1));
        taps->across[i] =
            (Ints)((in_both_halves(x) & ((1 << ACROSS_BITS) - 1)) << (15 - ACROSS_BITS));
        taps->down[i] = (Ints)(in_both_halves(y) & ((1 << DOWN_BITS) - 1));
        x >>= ACROSS_BITS;
        y >>= DOWN_BITS;
    }
    const Ints offset = level->start + x + y * level->stride;
    *(Ints *)taps->offset[i] = offset;
    if (mode->wide) {
        *(Ints *)taps->below[i] = offset + (level->stride & (mode->nearest ? 0 : -1));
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
    const Shorts left = (Shorts)low_halves(a, b);
    const Shorts right = (Shorts)high_halves(a, b);
    return mul_q15(left - right, (Shorts)across) - left;
}

ALWAYS_INLINE Color mix_columns(const Words *columns, Ints across) {
    return (Color){{mix_across(columns->word[0], columns->word[1], zip_low(across, across)),
                    mix_across(columns->word[2], columns->word[3], zip_high(across, across))}};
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
static inline void load_plain(const uint8_t *texels, Taps *taps, size_t count) {
    for (size_t i = 0; i < count; i++) {
        UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
            memcpy(&taps->offset[i][lane], texels + 4 * (size_t)taps->offset[i][lane], 4);
        }
    }
}

// Plain texels must have been loaded.
ALWAYS_INLINE Color fetch_block(TexelLayout layout, const uint8_t *texels, const Taps *taps,
                                size_t i) {
    switch (layout) {
    case TEXELS_PAIRED: return fetch_paired(texels, taps, i);
    case TEXELS_WIDE: return fetch_wide(texels, taps, i);
    default: return color_from_bytes(*(const Ints *)taps->offset[i]);
    }
}

#endif
