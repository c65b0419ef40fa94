// The lane layer on AVX2.
#ifndef RASTER_LANES_AVX2_H
#define RASTER_LANES_AVX2_H

#include <immintrin.h>

#define X86(name) _mm256_##name
typedef __m256i Packed;

#include "raster/lanes/vector_mask.h"
#include "raster/lanes/x86.h"

ALWAYS_INLINE uint32_t mask_bits(Mask mask) {
    return (uint32_t)_mm256_movemask_ps((Floats)mask);
}

ALWAYS_INLINE Ints join_groups(const IntQuad parts[GROUPS]) {
    return (Ints)_mm256_set_m128i((__m128i)parts[1], (__m128i)parts[0]);
}

ALWAYS_INLINE IntQuad group_of(Ints a, size_t group) {
    return (IntQuad)(group ? _mm256_extracti128_si256((Packed)a, 1)
                           : _mm256_castsi256_si128((Packed)a));
}

ALWAYS_INLINE Ints permute(Ints a, Ints index) {
    return (Ints)_mm256_permutevar8x32_epi32((Packed)a, (Packed)index);
}

ALWAYS_INLINE Ints lookup(const void *table, Ints index) {
    const Ints low = permute((Ints)_mm256_loadu_si256(table), index);
    const Ints high = permute((Ints)_mm256_loadu_si256((const Packed *)table + 1), index);
    return (Ints)_mm256_blendv_ps((Floats)low, (Floats)high, (Floats)((Uints)index << 28));
}

#endif
