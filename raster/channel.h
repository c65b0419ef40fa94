// The two number formats of colour arithmetic. Both fit 16-bit lanes.
//
// A channel value runs from 0 to CHANNEL_ONE: an 8-bit level with seven more bits.
// A weight multiplies one. It runs from 0 to -2^15, since only that end of the range holds an
// exact 1, and white or opaque must change nothing.
#ifndef RASTER_CHANNEL_H
#define RASTER_CHANNEL_H

#include "common/base/basics.h"
#include "common/draw/srgb.h"

enum { CHANNEL_SHIFT = 7, CHANNEL_ONE = LINEAR_ONE, WEIGHT_ONE = -(1 << 15) };

// Rounds to nearest, ties to even, as the lane layer does. Only for values below 2^22.
static inline int32_t round_small(float value) {
    const float shifter = 0x1.8p23F; // adding it leaves no bits below the point
    return (int32_t)((value + shifter) - shifter);
}

static inline int16_t weight_of(float share) {
    return (int16_t)round_small(saturate(share) * WEIGHT_ONE);
}

#endif
