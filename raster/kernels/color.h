// Colour in 16-bit lanes. raster/channel.h has the number formats.
#ifndef RASTER_KERNELS_COLOR_H
#define RASTER_KERNELS_COLOR_H

#include "raster/channel.h"
#include "raster/lanes/lanes.h"

// A block's RGBA. Of each four pixels, the first two are in half[0] and the others in half[1],
// which is the order in which bytes widen and narrow for free.
typedef struct Color {
    Shorts half[2];
} Color;

// The same a pixel to a lane, with red or blue in the low 16 bits.
typedef struct ColorPairs {
    Ints rg, ba;
} ColorPairs;

typedef struct FloatColor {
    Floats channel[4];
} FloatColor;

ALWAYS_INLINE Color color_from_pairs(ColorPairs pairs) {
    return (Color){{(Shorts)zip_low(pairs.rg, pairs.ba), (Shorts)zip_high(pairs.rg, pairs.ba)}};
}

ALWAYS_INLINE ColorPairs color_to_pairs(Color color) {
    return (ColorPairs){even_lanes((Ints)color.half[0], (Ints)color.half[1]),
                        odd_lanes((Ints)color.half[0], (Ints)color.half[1])};
}

ALWAYS_INLINE Color color_from_bytes(Ints rgba) {
    return (Color){{widen_low(rgba) << CHANNEL_SHIFT, widen_high(rgba) << CHANNEL_SHIFT}};
}

ALWAYS_INLINE Ints color_to_bytes(Color color) {
    const Shorts to_level = splat_s(1 << (15 - CHANNEL_SHIFT));
    return narrow(mul_q15(color.half[0], to_level), mul_q15(color.half[1], to_level));
}

// Clamps to 0..1, with NaN as 0, and multiplies by `one`: CHANNEL_ONE or WEIGHT_ONE.
ALWAYS_INLINE Color color_from_floats(const FloatColor *color, float one) {
    Uints fixed[4];
    UNROLLED for (size_t i = 0; i < 4; i++) {
        fixed[i] = (Uints)round_i(clamp_f(color->channel[i], 0, 1) * one);
    }
    return color_from_pairs((ColorPairs){(Ints)((fixed[0] & 0xffff) | fixed[1] << 16),
                                         (Ints)((fixed[2] & 0xffff) | fixed[3] << 16)});
}

ALWAYS_INLINE FloatColor color_to_floats(Color color) {
    const ColorPairs pairs = color_to_pairs(color);
    const float unit = 1.0F / CHANNEL_ONE; // times CHANNEL_ONE, this rounds to exactly 1
    return (FloatColor){{to_floats(pairs.rg & 0xffff) * unit, to_floats(pairs.rg >> 16) * unit,
                         to_floats(pairs.ba & 0xffff) * unit, to_floats(pairs.ba >> 16) * unit}};
}

// A value, or a difference of two, times a weight.
ALWAYS_INLINE Shorts weigh(Shorts value, Shorts weight) {
    return mul_q15(-value, weight);
}

ALWAYS_INLINE Color tinted(Color color, Color weights) {
    return (Color){{weigh(color.half[0], weights.half[0]), weigh(color.half[1], weights.half[1])}};
}

// From one pixel's four 16-bit channels.
ALWAYS_INLINE Color splat_color(const void *rgba) {
    return (Color){{(Shorts)splat_pair(rgba), (Shorts)splat_pair(rgba)}};
}

ALWAYS_INLINE Color white(void) {
    return (Color){{splat_s(CHANNEL_ONE), splat_s(CHANNEL_ONE)}};
}

// The weight that stands for the same share as a channel value.
ALWAYS_INLINE Shorts as_weight(Shorts value) {
    return mul_q15(value, splat_s(-129)) - value;
}

#define ALPHA_OF(i) ((i) | 3)
#define IS_ALPHA(i) (int16_t)((i) % 4 == 3 ? -1 : 0)

// Each pixel's alpha, in all four of its channels.
ALWAYS_INLINE Shorts spread_alpha(Shorts half) {
    return SHUFFLE_SHORTS(half, ALPHA_OF);
}

ALWAYS_INLINE Shorts alpha_lanes(void) {
    return (Shorts){EACH_SHORT(IS_ALPHA)};
}

ALWAYS_INLINE Shorts with_full_alpha(Shorts half) {
    return max_s(half, alpha_lanes() & CHANNEL_ONE);
}

#endif
