#include "common/parity/shade.h"

#include "common/base/basics.h"

Painted painted_shape(const Shape *shape, const Draw *draw, const Sampler *sampler) {
    Painted painted = {.shape = shape, .state = draw->state, .sampler = sampler};
    const void *const *arrays = draw->vertices->arrays;
    const float *uvs = arrays[ATTRIBUTE_UV], *colors = arrays[ATTRIBUTE_COLOR];
    const float *tilings = arrays[ATTRIBUTE_TILING];
    for (size_t i = 0; i < shape->corner_count; i++) {
        const size_t vertex = shape->vertices[i];
        for (size_t k = 0; k < 2; k++) {
            const double uv = (uvs ? uvs[2 * vertex + k] : 0.0) *
                              (tilings ? tilings[vertex] : 1.0) * draw->uv_scale[k];
            painted.varyings[i][VARYING_UV + k] = uv + draw->uv_offset[k];
            painted.uv_error =
                greater(painted.uv_error, FLOAT_ERROR * (fabs(uv) + fabsf(draw->uv_offset[k])));
        }
        for (size_t c = 0; c < 4; c++) {
            painted.varyings[i][VARYING_COLOR + c] =
                (colors ? colors[4 * vertex + c] : 1.0) * draw->tint[c];
        }
    }
    return painted;
}

// From differences, so that a constant stays exact however large the weights are.
static double interpolate(const Painted *painted, const double weights[3], size_t varying) {
    const double first = painted->varyings[0][varying];
    return first + weights[1] * (painted->varyings[1][varying] - first) +
           weights[2] * (painted->varyings[2][varying] - first);
}

static bool is_constant(const Painted *painted, size_t varying) {
    for (size_t i = 1; i < painted->shape->corner_count; i++) {
        if (painted->varyings[i][varying] != painted->varyings[0][varying]) {
            return false;
        }
    }
    return true;
}

// Under multisampling the centre can lie outside the triangle, where the corners' errors add up
// instead of averaging.
//
// Clipping a corner that is barely outside leaves a sliver along an edge, too thin for floats to
// interpolate across. A sample that ties with the edge may fall to it.
double shading_reach(const Shape *shape, double x, double y, Cause cause) {
    const double slack = shape_slack(shape, x, y);
    if (shape->corner_count < 3) {
        return slack + shape->stray;
    }
    const Answer covered = shape_covers(shape, x, y, slack, true);
    if (covered != NO) {
        return covered == MAYBE && shape->cut && cause >= CAUSE_EDGE ? INFINITY : slack;
    }
    double weights[3];
    if (shape->distortion >= 1 || !shape_weights(shape, x, y, weights)) {
        return INFINITY;
    }
    return slack * (fabs(weights[0]) + fabs(weights[1]) + fabs(weights[2])) /
           (1 - shape->distortion);
}

// A ratio of two planes is at its extremes at the corners of a box.
static void varying_spans(const Painted *painted, double x, double y, double reach,
                          Span spans[VARYING_COUNT]) {
    double weights[4][3];
    bool known = true;
    for (size_t i = 0; i < 4; i++) {
        known &= shape_weights(painted->shape, x + (i & 1 ? reach : -reach),
                               y + (i & 2 ? reach : -reach), weights[i]);
    }
    for (size_t k = 0; k < VARYING_COUNT; k++) {
        if (is_constant(painted, k)) {
            spans[k] = span_at(painted->varyings[0][k]);
        } else {
            spans[k] = EMPTY_SPAN;
            for (size_t i = 0; known && i < 4; i++) {
                spans[k] = span_join(spans[k], span_at(interpolate(painted, weights[i], k)));
            }
        }
        // GL does not define what NaN draws.
        spans[k] = isfinite(spans[k].high - spans[k].low) ? spans[k] : (Span){-1e30, 1e30};
    }
}

// Mip levels

// Texels a pixel: [0] is u and [1] is v, each along x and then y.
typedef struct Slopes {
    double of[2][2];
} Slopes;

// The differences across a step to the right and a step down.
static bool measure_slopes(const Painted *painted, double x, double y, double step_x, double step_y,
                           Slopes *slopes) {
    const TextureImage *image = painted->sampler->image;
    double here[3], there[2][3];
    if (!shape_weights(painted->shape, x, y, here) ||
        !shape_weights(painted->shape, x + step_x, y, there[0]) ||
        !shape_weights(painted->shape, x, y + step_y, there[1])) {
        return false;
    }
    for (size_t k = 0; k < 2; k++) {
        const double size = k ? image->height : image->width;
        const double start = interpolate(painted, here, VARYING_UV + k);
        slopes->of[k][0] =
            fabs((interpolate(painted, there[0], VARYING_UV + k) - start) / step_x) * size;
        slopes->of[k][1] =
            fabs((interpolate(painted, there[1], VARYING_UV + k) - start) / step_y) * size;
    }
    return true;
}

#define TINY_STEP (1.0 / 64)

// The CPU's level: that of the longer derivative.
static Span exact_level(const Painted *painted, double x, double y) {
    Slopes s;
    if (!measure_slopes(painted, x, y, TINY_STEP, TINY_STEP, &s)) {
        return WHOLE_SPAN;
    }
    const double along_x = s.of[0][0] * s.of[0][0] + s.of[1][0] * s.of[1][0];
    const double along_y = s.of[0][1] * s.of[0][1] + s.of[1][1] * s.of[1][1];
    return span_at(log2(greater(along_x, along_y)) / 2);
}

// With m the larger of a coordinate's two derivatives, GL lets the scale be anything from the
// larger of m(u) and m(v) to their sum (OpenGL 3.3 core, section 3.8.11). The derivatives may be
// exact, or differences along any side of the pixel's 2x2 block.
static Span allowed_level(const Painted *painted, int32_t x, int32_t y) {
    const double distortion = painted->shape->distortion;
    if (distortion >= 0.5) {
        return WHOLE_SPAN;
    }
    const double left = (x & ~1) + 0.5, top = (y & ~1) + 0.5;
    Slopes ways[3];
    if (!measure_slopes(painted, x + 0.5, y + 0.5, TINY_STEP, TINY_STEP, &ways[0]) ||
        !measure_slopes(painted, left, top, 1, 1, &ways[1]) ||
        !measure_slopes(painted, left + 1, top + 1, -1, -1, &ways[2])) {
        return WHOLE_SPAN;
    }
    Span scale = {0, 0};
    for (size_t k = 0; k < 2; k++) {
        Span along[2] = {EMPTY_SPAN, EMPTY_SPAN};
        for (size_t i = 0; i < 2 * COUNT_OF(ways); i++) {
            along[i % 2] = span_join(along[i % 2], span_at(ways[i / 2].of[k][i % 2]));
        }
        scale.low = greater(scale.low, greater(along[0].low, along[1].low));
        scale.high += greater(along[0].high, along[1].high);
    }
    const TextureImage *image = painted->sampler->image;
    const double noise = 2 * painted->uv_error * max_i32(image->width, image->height);
    scale = (Span){scale.low * (1 - 2 * distortion) - noise,
                   scale.high / (1 - 2 * distortion) + 2 * noise};
    return span_widen((Span){log2(greater(0, scale.low)), log2(scale.high)}, LEVEL_ERROR);
}

// Colour

static void texel_spans(const Painted *painted, const Encoding *encoding, int32_t x, int32_t y,
                        const Span varyings[VARYING_COUNT], Cause cause, Span texel[4]) {
    const bool free = cause >= CAUSE_TEXEL;
    Span uv[2], level = span_at(0);
    for (size_t k = 0; k < 2; k++) {
        const Span span = varyings[VARYING_UV + k];
        uv[k] = free ? span_widen(span, painted->uv_error) : span_at(span_middle(span));
    }
    if (painted->sampler->chain.count > 1) {
        level = cause >= CAUSE_MIP ? allowed_level(painted, x, y)
                                   : exact_level(painted, x + 0.5, y + 0.5);
    }
    sampler_span(painted->sampler, encoding, uv, level, free, texel);
}

void shade_span(const Painted *painted, const Encoding *encoding, int32_t x, int32_t y, Cause cause,
                Span color[4]) {
    Span varyings[VARYING_COUNT], texel[4] = {{1, 1}, {1, 1}, {1, 1}, {1, 1}};
    varying_spans(painted, x + 0.5, y + 0.5, shading_reach(painted->shape, x + 0.5, y + 0.5, cause),
                  varyings);
    if (painted->sampler) {
        texel_spans(painted, encoding, x, y, varyings, cause, texel);
    }
    const Span *tint = &varyings[VARYING_COLOR];
    for (size_t c = 0; c < 4; c++) {
        const bool premultiply = c < 3 && painted->state->blend == RAST_BLEND_PREMULTIPLIED;
        color[c] = span_saturate(span_times(
            texel[c], premultiply ? span_times(tint[c], span_saturate(tint[3])) : tint[c]));
    }
}

Answer shade_survives(const DrawState *state, const Span color[4], Cause cause) {
    if (state->cutoff == CUTOFF_NONE || state->alpha_cutoff <= 0) {
        return YES;
    }
    Span strength = color[3];
    for (size_t c = 0; state->cutoff == CUTOFF_ALL && c < 3; c++) {
        strength =
            (Span){greater(strength.low, color[c].low), greater(strength.high, color[c].high)};
    }
    const bool free = cause >= CAUSE_CUTOFF;
    const Span cutoff = span_widen(span_at(state->alpha_cutoff), FLOAT_ERROR);
    return span_reaches(free ? span_to_whole_levels(strength) : strength, cutoff, free);
}
