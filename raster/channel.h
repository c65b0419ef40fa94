// The two number formats of colour arithmetic. Both fit 16-bit lanes.
//
// A channel value runs from 0 to CHANNEL_ONE: an 8-bit level with seven more bits.
// A weight multiplies one. It runs from 0 to -2^15, since only that end of the range holds an
// exact 1, and white or opaque must change nothing.
#ifndef RASTER_CHANNEL_H
#define RASTER_CHANNEL_H

#include "common/base/basics.h"
#include "common/draw/srgb.h"
#include "raster/lanes/quad.h"

enum { CHANNEL_SHIFT = 7, CHANNEL_ONE = LINEAR_ONE, WEIGHT_ONE = -(1 << 15) };

// Clamps to 0..1, with NaN as 0, and rounds as the lane layer does: to nearest, ties to even.
static inline IntQuad weights_of(Quad shares) {
    const Quad one = {1, 1, 1, 1};
    const IntQuad full = shares >= one;
    const Quad clamped = (Quad)(((IntQuad)shares & (shares > 0) & ~full) | ((IntQuad)one & full));
    const float shifter = 0x1.8p23F; // adding it leaves no bits below the point
    return __builtin_convertvector((clamped * (float)WEIGHT_ONE + shifter) - shifter, IntQuad);
}

#endif
