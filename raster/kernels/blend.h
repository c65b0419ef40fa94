// The blend modes, on half a block. `s` is the fragment and `d` the target. A result may exceed
// CHANNEL_ONE; storing it clamps.
#ifndef RASTER_KERNELS_BLEND_H
#define RASTER_KERNELS_BLEND_H

#include "common/draw/backend.h"
#include "raster/kernels/color.h"

ALWAYS_INLINE Mask passes_cutoff(Color color, Cutoff cutoff, int16_t least_alpha) {
    const ColorPairs pairs = color_to_pairs(color);
    Ints strength = pairs.ba; // compared by its upper half
    if (cutoff == CUTOFF_ALL) {
        const Ints larger = (Ints)max_s((Shorts)pairs.rg, (Shorts)pairs.ba);
        strength = max_i(larger, larger << 16);
    }
    return less_i(splat_i(least_alpha * 65536 - 1), strength);
}

ALWAYS_INLINE Shorts choose_alpha(Shorts color, Shorts alpha) {
    return (color & ~alpha_lanes()) | (alpha & alpha_lanes());
}

// As a channel value.
static inline Shorts blend_factor(rast_factor factor, Shorts s, Shorts d, Shorts constant) {
    switch (factor) {
    case RAST_FACTOR_ZERO: return splat_s(0);
    case RAST_FACTOR_ONE: return splat_s(CHANNEL_ONE);
    case RAST_FACTOR_SRC_COLOR: return s;
    case RAST_FACTOR_ONE_MINUS_SRC_COLOR: return CHANNEL_ONE - s;
    case RAST_FACTOR_DST_COLOR: return d;
    case RAST_FACTOR_ONE_MINUS_DST_COLOR: return CHANNEL_ONE - d;
    case RAST_FACTOR_SRC_ALPHA: return spread_alpha(s);
    case RAST_FACTOR_ONE_MINUS_SRC_ALPHA: return CHANNEL_ONE - spread_alpha(s);
    case RAST_FACTOR_DST_ALPHA: return spread_alpha(d);
    case RAST_FACTOR_ONE_MINUS_DST_ALPHA: return CHANNEL_ONE - spread_alpha(d);
    case RAST_FACTOR_CONSTANT_COLOR: return constant;
    case RAST_FACTOR_ONE_MINUS_CONSTANT_COLOR: return CHANNEL_ONE - constant;
    case RAST_FACTOR_CONSTANT_ALPHA: return spread_alpha(constant);
    case RAST_FACTOR_ONE_MINUS_CONSTANT_ALPHA: return CHANNEL_ONE - spread_alpha(constant);
    default: return with_full_alpha(spread_alpha(min_s(s, CHANNEL_ONE - d)));
    }
}

static inline Shorts apply_rule(const rast_blend_rule *rule, Shorts s, Shorts d, Shorts constant) {
    if (rule->equation == RAST_EQUATION_MIN || rule->equation == RAST_EQUATION_MAX) {
        return rule->equation == RAST_EQUATION_MIN ? min_s(s, d) : max_s(s, d);
    }
    const Shorts source = weigh(s, as_weight(blend_factor(rule->src, s, d, constant)));
    const Shorts target = weigh(d, as_weight(blend_factor(rule->dst, s, d, constant)));
    if (rule->equation == RAST_EQUATION_ADD) {
        return add_saturated(source, target);
    }
    return max_s(rule->equation == RAST_EQUATION_SUBTRACT ? source - target : target - source,
                 splat_s(0));
}

ALWAYS_INLINE Shorts blend_custom(const rast_custom_blend *blend, Shorts s, Shorts d,
                                  Shorts constant) {
    return choose_alpha(apply_rule(&blend->color, s, d, constant),
                        apply_rule(&blend->alpha, s, d, constant));
}

ALWAYS_INLINE Shorts blend_named(rast_blend blend, Shorts s, Shorts d) {
    const Shorts a = as_weight(spread_alpha(s));
    const Shorts opaque = with_full_alpha(s);
    const Shorts premultiplied = weigh(opaque, a);
    // mul_q15 by a weight gives minus the product.
    switch (blend) {
    case RAST_BLEND_ALPHA: return d + mul_q15(d - opaque, a);
    case RAST_BLEND_PREMULTIPLIED: return add_saturated(s, d + mul_q15(d, a));
    case RAST_BLEND_ADD: return add_saturated(premultiplied, d + mul_q15(d, a & alpha_lanes()));
    case RAST_BLEND_SCREEN:
        return add_saturated(premultiplied, d + mul_q15(d, as_weight(premultiplied)));
    case RAST_BLEND_MULTIPLY:
        return choose_alpha(d + mul_q15(d, a) - mul_q15(d, as_weight(premultiplied)), d);
    default: return opaque;
    }
}

#endif
