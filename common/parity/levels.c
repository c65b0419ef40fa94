#include "common/parity/levels.h"

#include "common/base/basics.h"
#include "common/draw/blend.h"
#include "common/draw/srgb.h"

// In levels. A value this near a level is that level, and has nothing to round.
#define EXACT 1e-3

void encoding_init(Encoding *encoding) {
    for (size_t i = 0; i < 256; i++) {
        encoding->plain[i] = (double)i / 255;
        encoding->srgb[i] = srgb_decode(encoding->plain[i]);
    }
}

Span span_to_whole_levels(Span span) {
    return (Span){floor(span.low * 255 + EXACT) / 255, ceil(span.high * 255 - EXACT) / 255};
}

// The last level whose light is at most `value`.
static int32_t srgb_floor(const Encoding *encoding, double value) {
    int32_t level = 0;
    for (int32_t step = 128; step > 0; step /= 2) {
        level += encoding->srgb[level + step] <= value ? step : 0;
    }
    return level;
}

// Rounds outwards, then by `more` whole levels.
static void set_channel(Levels *levels, size_t channel, const Encoding *encoding, bool linear,
                        Span span, int32_t more) {
    span = span_saturate(span);
    int32_t low = (int32_t)(span.low * 255 + EXACT), high = (int32_t)(span.high * 255 + 1 - EXACT);
    if (linear && channel < 3) {
        // GL does not say how closely a driver must follow the sRGB curve. Direct3D allows it a
        // little over half a level.
        low = srgb_floor(encoding, span.low) - 1;
        high = srgb_floor(encoding, span.high) + 2;
        more = 0;
    }
    levels->low[channel] = (uint8_t)max_i32(low - more, 0);
    levels->high[channel] = (uint8_t)min_i32(high + more, 255);
}

static Span get_channel(const Levels *levels, size_t channel, const Encoding *encoding,
                        bool linear) {
    const double *values = linear && channel < 3 ? encoding->srgb : encoding->plain;
    return (Span){values[levels->low[channel]], values[levels->high[channel]]};
}

Levels levels_round(const Encoding *encoding, bool linear, const Span color[4]) {
    Levels levels;
    for (size_t c = 0; c < 4; c++) {
        set_channel(&levels, c, encoding, linear, color[c], 0);
    }
    return levels;
}

Levels levels_join(const Levels *a, const Levels *b) {
    Levels levels;
    for (size_t c = 0; c < 4; c++) {
        levels.low[c] = (uint8_t)min_i32(a->low[c], b->low[c]);
        levels.high[c] = (uint8_t)max_i32(a->high[c], b->high[c]);
    }
    return levels;
}

bool levels_allow(const Levels *levels, const uint8_t pixel[4]) {
    for (size_t c = 0; c < 4; c++) {
        if (pixel[c] < levels->low[c] || pixel[c] > levels->high[c]) {
            return false;
        }
    }
    return true;
}

Levels levels_resolve(const Encoding *encoding, bool linear, const Levels samples[4]) {
    Span average[4] = {0};
    for (size_t c = 0; c < 4; c++) {
        for (size_t i = 0; i < 4; i++) {
            const Span span = get_channel(&samples[i], c, encoding, linear);
            average[c] = (Span){average[c].low + span.low / 4, average[c].high + span.high / 4};
        }
    }
    return levels_round(encoding, linear, average);
}

// Blending

// What the blend of one channel reads.
typedef struct Operands {
    Span source, source_alpha, target, target_alpha;
    double constant, constant_alpha;
    bool is_alpha;
} Operands;

static Span one_minus(Span span) {
    return (Span){1 - span.high, 1 - span.low};
}

static Span factor_span(rast_factor factor, const Operands *in) {
    switch (factor) {
    case RAST_FACTOR_ZERO: return span_at(0);
    case RAST_FACTOR_ONE: return span_at(1);
    case RAST_FACTOR_SRC_COLOR: return in->source;
    case RAST_FACTOR_ONE_MINUS_SRC_COLOR: return one_minus(in->source);
    case RAST_FACTOR_DST_COLOR: return in->target;
    case RAST_FACTOR_ONE_MINUS_DST_COLOR: return one_minus(in->target);
    case RAST_FACTOR_SRC_ALPHA: return in->source_alpha;
    case RAST_FACTOR_ONE_MINUS_SRC_ALPHA: return one_minus(in->source_alpha);
    case RAST_FACTOR_DST_ALPHA: return in->target_alpha;
    case RAST_FACTOR_ONE_MINUS_DST_ALPHA: return one_minus(in->target_alpha);
    case RAST_FACTOR_CONSTANT_COLOR: return span_to_whole_levels(span_at(in->constant));
    case RAST_FACTOR_ONE_MINUS_CONSTANT_COLOR:
        return span_to_whole_levels(span_at(1 - in->constant));
    case RAST_FACTOR_CONSTANT_ALPHA: return span_to_whole_levels(span_at(in->constant_alpha));
    case RAST_FACTOR_ONE_MINUS_CONSTANT_ALPHA:
        return span_to_whole_levels(span_at(1 - in->constant_alpha));
    case RAST_FACTOR_SRC_ALPHA_SATURATE: break;
    }
    const Span room = one_minus(in->target_alpha);
    return in->is_alpha ? span_at(1)
                        : (Span){lesser(in->source_alpha.low, room.low),
                                 lesser(in->source_alpha.high, room.high)};
}

static Span rule_span(const rast_blend_rule *rule, const Operands *in) {
    const Span s = in->source, d = in->target;
    const Span s_factor = factor_span(rule->src, in), d_factor = factor_span(rule->dst, in);
    const Span a = {s.low * s_factor.low, s.high * s_factor.high};
    const Span b = {d.low * d_factor.low, d.high * d_factor.high};
    switch (rule->equation) {
    case RAST_EQUATION_ADD: return span_plus(a, b);
    case RAST_EQUATION_SUBTRACT: return span_minus(a, b);
    case RAST_EQUATION_REVERSE_SUBTRACT: return span_minus(b, a);
    case RAST_EQUATION_MIN: return (Span){lesser(s.low, d.low), lesser(s.high, d.high)};
    case RAST_EQUATION_MAX: break;
    }
    return (Span){greater(s.low, d.low), greater(s.high, d.high)};
}

// A named blend uses the fragment's alpha, or for screen its colour, in both terms. Interval
// arithmetic would let it be high in one and low in the other. The blend is linear in it, so its
// two ends give the true range.
static Span named_rule_span(const rast_blend_rule *rule, Operands in) {
    const bool by_color = in.is_alpha || rule->dst == RAST_FACTOR_ONE_MINUS_SRC_COLOR;
    const Span shared = by_color ? in.source : in.source_alpha;
    Span result = EMPTY_SPAN;
    for (size_t end = 0; end < 2; end++) {
        in.source_alpha = span_at(end ? shared.high : shared.low);
        in.source = by_color ? in.source_alpha : in.source;
        result = span_join(result, rule_span(rule, &in));
    }
    return result;
}

static bool product_rounds(rast_factor factor, const Operands *in) {
    const Span span = factor_span(factor, in);
    return span.high > 0 && span.low < 1;
}

Levels levels_blend(const Encoding *encoding, bool linear, const DrawState *state,
                    const Span fragment[4], const Levels *before) {
    const rast_custom_blend *blend = blend_factors(state);
    Span source[4];
    for (size_t c = 0; c < 4; c++) {
        const bool multiply = c < 3 && blend_takes_premultiplied(state->blend);
        source[c] = multiply ? span_times(fragment[c], fragment[3]) : fragment[c];
        // The blender may take its input in the target's format.
        source[c] = linear && c < 3 ? source[c] : span_to_whole_levels(source[c]);
    }
    source[3] = state->blend == RAST_BLEND_OPAQUE ? span_at(1) : source[3];

    Levels after;
    for (size_t c = 0; c < 4; c++) {
        const Operands in = {
            .source = source[c],
            .source_alpha = source[3],
            .target = get_channel(before, c, encoding, linear),
            .target_alpha = get_channel(before, 3, encoding, linear),
            .constant = saturate(blend->constant[c]),
            .constant_alpha = saturate(blend->constant[3]),
            .is_alpha = c == 3,
        };
        const rast_blend_rule *rule = c < 3 ? &blend->color : &blend->alpha;
        const Span exact =
            state->blend == RAST_BLEND_CUSTOM ? rule_span(rule, &in) : named_rule_span(rule, in);
        const bool rounds_twice = product_rounds(rule->src, &in) && product_rounds(rule->dst, &in);
        set_channel(&after, c, encoding, linear, exact, rounds_twice);
    }
    return after;
}
