// The lane layer on AArch64's NEON.
#ifndef RASTER_LANES_NEON_H
#define RASTER_LANES_NEON_H

#include <arm_neon.h>

#include "raster/lanes/one_group.h"
#include "raster/lanes/plain.h"

ALWAYS_INLINE uint32_t mask_bits(Mask mask) {
    return vaddvq_u32((uint32x4_t)(mask & (Ints){1, 2, 4, 8}));
}

// Not vminq_f32 and vmaxq_f32, which treat NaN and zeros unlike x86.
ALWAYS_INLINE Floats min_f(Floats a, Floats b) {
    return (Floats)select_i(a < b, (Ints)a, (Ints)b);
}

ALWAYS_INLINE Floats max_f(Floats a, Floats b) {
    return (Floats)select_i(a > b, (Ints)a, (Ints)b);
}

ALWAYS_INLINE Shorts min_s(Shorts a, Shorts b) {
    return (Shorts)vminq_s16((int16x8_t)a, (int16x8_t)b);
}

ALWAYS_INLINE Shorts max_s(Shorts a, Shorts b) {
    return (Shorts)vmaxq_s16((int16x8_t)a, (int16x8_t)b);
}

ALWAYS_INLINE Floats floor_f(Floats a) {
    return (Floats)vrndmq_f32((float32x4_t)a);
}

ALWAYS_INLINE Floats sqrt_f(Floats a) {
    return (Floats)vsqrtq_f32((float32x4_t)a);
}

ALWAYS_INLINE Ints round_i(Floats a) {
    return (Ints)vcvtnq_s32_f32((float32x4_t)a);
}

ALWAYS_INLINE Shorts add_saturated(Shorts a, Shorts b) {
    return (Shorts)vqaddq_s16((int16x8_t)a, (int16x8_t)b);
}

ALWAYS_INLINE Shorts mul_q15(Shorts a, Shorts b) {
    return (Shorts)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b);
}

ALWAYS_INLINE Shorts widen_low(Ints a) {
    return (Shorts)vmovl_u8(vget_low_u8((uint8x16_t)a));
}

ALWAYS_INLINE Shorts widen_high(Ints a) {
    return (Shorts)vmovl_high_u8((uint8x16_t)a);
}

ALWAYS_INLINE Shorts dot_bytes(Ints a, Ints b) {
    const Shorts low = widen_low(a) * (Shorts)vmovl_s8(vget_low_s8((int8x16_t)b));
    const Shorts high = widen_high(a) * (Shorts)vmovl_high_s8((int8x16_t)b);
    return (Shorts)vpaddq_s16((int16x8_t)low, (int16x8_t)high);
}

ALWAYS_INLINE Ints narrow(Shorts low, Shorts high) {
    return (Ints)vqmovun_high_s16(vqmovun_s16((int16x8_t)low), (int16x8_t)high);
}

#endif
