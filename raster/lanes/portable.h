// The lane layer in plain C. It is the definition that the other kernel sets must match.
#ifndef RASTER_LANES_PORTABLE_H
#define RASTER_LANES_PORTABLE_H

#include "raster/lanes/one_group.h"
#include "raster/lanes/plain.h"

#include <math.h>

typedef uint8_t Bytes __attribute__((vector_size(16)));
typedef int8_t SignedBytes __attribute__((vector_size(16)));

ALWAYS_INLINE uint32_t mask_bits(Mask mask) {
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}

ALWAYS_INLINE Floats min_f(Floats a, Floats b) {
    return (Floats)select_i(a < b, (Ints)a, (Ints)b);
}

ALWAYS_INLINE Floats max_f(Floats a, Floats b) {
    return (Floats)select_i(a > b, (Ints)a, (Ints)b);
}

ALWAYS_INLINE Shorts min_s(Shorts a, Shorts b) {
    return (Shorts)select_i((Mask)(a < b), (Ints)a, (Ints)b);
}

ALWAYS_INLINE Shorts max_s(Shorts a, Shorts b) {
    return (Shorts)select_i((Mask)(a > b), (Ints)a, (Ints)b);
}

ALWAYS_INLINE Floats floor_f(Floats a) {
    return (Floats){floorf(a[0]), floorf(a[1]), floorf(a[2]), floorf(a[3])};
}

ALWAYS_INLINE Floats sqrt_f(Floats a) {
    return (Floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

ALWAYS_INLINE Ints round_i(Floats a) {
    return truncate_i((Floats){rintf(a[0]), rintf(a[1]), rintf(a[2]), rintf(a[3])});
}

static inline Shorts add_saturated(Shorts a, Shorts b) {
    for (size_t i = 0; i < 8; i++) {
        a[i] = (int16_t)clamp_i32(a[i] + b[i], INT16_MIN, INT16_MAX);
    }
    return a;
}

static inline Shorts mul_q15(Shorts a, Shorts b) {
    for (size_t i = 0; i < 8; i++) {
        a[i] = (int16_t)((a[i] * b[i] + (1 << 14)) >> 15);
    }
    return a;
}

static inline Shorts dot_bytes(Ints a, Ints b) {
    const Bytes u = (Bytes)a;
    const SignedBytes s = (SignedBytes)b;
    Shorts sums = {0};
    for (size_t i = 0; i < 8; i++) {
        sums[i] = (int16_t)(u[2 * i] * s[2 * i] + u[2 * i + 1] * s[2 * i + 1]);
    }
    return sums;
}

ALWAYS_INLINE Shorts widen_low(Ints a) {
    const Bytes b = (Bytes)a;
    return (Shorts){b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7]};
}

ALWAYS_INLINE Shorts widen_high(Ints a) {
    return widen_low((Ints){a[2], a[3]});
}

static inline Ints narrow(Shorts low, Shorts high) {
    Bytes bytes = {0};
    for (size_t i = 0; i < 8; i++) {
        bytes[i] = (uint8_t)clamp_i32(low[i], 0, UINT8_MAX);
        bytes[i + 8] = (uint8_t)clamp_i32(high[i], 0, UINT8_MAX);
    }
    return (Ints)bytes;
}

#endif
