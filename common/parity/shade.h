// The colours that OpenGL may give one fragment, before blending.
#ifndef COMMON_PARITY_SHADE_H
#define COMMON_PARITY_SHADE_H

#include "common/parity/shape.h"
#include "common/parity/texels.h"

// GL does not say how precisely a driver takes the logarithm for a mip level. A straight line
// between powers of two, the usual short cut, is off by up to 0.087.
#define LEVEL_ERROR 0.09

typedef enum Varying { VARYING_UV = 0, VARYING_COLOR = 2, VARYING_COUNT = 6 } Varying;

// A shape with what its corners carry.
typedef struct Painted {
    const Shape *shape;
    const DrawState *state;
    const Sampler *sampler; // NULL for white
    double varyings[3][VARYING_COUNT];
    double uv_error; // of float arithmetic
} Painted;

// The shape's `vertices` must be the draw's own numbers by now.
Painted painted_shape(const Shape *shape, const Draw *draw, const Sampler *sampler);

// How far from a pixel's centre, at (x, y), its values may be taken.
double shading_reach(const Shape *shape, double x, double y, Cause cause);

// At the centre of pixel (x, y), clamped to 0..1.
void shade_span(const Painted *painted, const Encoding *encoding, int32_t x, int32_t y, Cause cause,
                Span color[4]);

// Whether the colour passes the state's alpha cutoff.
Answer shade_survives(const DrawState *state, const Span color[4], Cause cause);

#endif
