// The lane layer on SSE2, which every x86-64 processor has.
#ifndef RASTER_LANES_SSE2_H
#define RASTER_LANES_SSE2_H

#include <emmintrin.h>

#define X86(name) _mm_##name
typedef __m128i Packed;

#include "raster/lanes/one_group.h"
#include "raster/lanes/x86.h"

ALWAYS_INLINE uint32_t mask_bits(Mask mask) {
    return (uint32_t)_mm_movemask_ps((Floats)mask);
}

ALWAYS_INLINE Floats floor_f(Floats a) {
    const Floats whole = to_floats((Ints)_mm_cvttps_epi32(a));
    const Floats lower = whole + to_floats(a < whole);
    // From 2^23 up a float is whole already. Copying the sign keeps floor(-0) = -0.
    return (Floats)select_i(abs_f(a) < 0x1p23F, (Ints)lower | ((Ints)a & INT32_MIN), (Ints)a);
}

ALWAYS_INLINE Shorts mul_q15(Shorts a, Shorts b) {
    const Ushorts high = (Ushorts)_mm_mulhi_epi16((Packed)a, (Packed)b);
    const Ushorts quarters = ((Ushorts)a * (Ushorts)b) >> 14;
    return (Shorts)(high + high + (Ushorts)_mm_avg_epu16((Packed)quarters, (Packed){0}));
}

ALWAYS_INLINE Shorts dot_bytes(Ints a, Ints b) {
    const Shorts even = (Shorts)((Ushorts)b << 8) >> 8;
    const Shorts odd = (Shorts)b >> 8;
    return ((Shorts)a & 0xff) * even + (Shorts)((Ushorts)a >> 8) * odd;
}

#endif
