// The lane layer on AVX-512 (F, BW, DQ and VL).
#ifndef RASTER_LANES_AVX512_H
#define RASTER_LANES_AVX512_H

#include <immintrin.h>

#define X86(name) _mm512_##name
typedef __m512i Packed;
typedef __mmask16 Mask;

#include "raster/lanes/x86.h"

ALWAYS_INLINE Mask less_f(Floats a, Floats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

ALWAYS_INLINE Mask less_i(Ints a, Ints b) {
    return _mm512_cmplt_epi32_mask((Packed)a, (Packed)b);
}

ALWAYS_INLINE Mask equal_i(Ints a, Ints b) {
    return _mm512_cmpeq_epi32_mask((Packed)a, (Packed)b);
}

// Unlike &, this keeps the masks in their own registers.
ALWAYS_INLINE Mask both(Mask a, Mask b) {
    return _kand_mask16(a, b);
}

ALWAYS_INLINE uint32_t mask_bits(Mask mask) {
    return mask;
}

ALWAYS_INLINE Mask mask_from_bits(uint32_t bits) {
    return (Mask)bits;
}

ALWAYS_INLINE Ints select_i(Mask mask, Ints a, Ints b) {
    return (Ints)_mm512_mask_blend_epi32(mask, (Packed)b, (Packed)a);
}

ALWAYS_INLINE void store_masked(Ints *at, Mask mask, Ints a) {
    // Not a masked store, which a load that follows soon would have to wait for.
    *at = select_i(mask, a, *at);
}

ALWAYS_INLINE Ints join_groups(const IntQuad parts[GROUPS]) {
    Packed all = _mm512_castsi128_si512((__m128i)parts[0]);
    all = _mm512_inserti32x4(all, (__m128i)parts[1], 1);
    all = _mm512_inserti32x4(all, (__m128i)parts[2], 2);
    return (Ints)_mm512_inserti32x4(all, (__m128i)parts[3], 3);
}

ALWAYS_INLINE IntQuad group_of(Ints a, size_t group) {
    switch (group) {
    case 0: return (IntQuad)_mm512_castsi512_si128((Packed)a);
    case 1: return (IntQuad)_mm512_extracti32x4_epi32((Packed)a, 1);
    case 2: return (IntQuad)_mm512_extracti32x4_epi32((Packed)a, 2);
    default: return (IntQuad)_mm512_extracti32x4_epi32((Packed)a, 3);
    }
}

ALWAYS_INLINE Ints permute(Ints a, Ints index) {
    return (Ints)_mm512_permutexvar_epi32((Packed)index, (Packed)a);
}

ALWAYS_INLINE Ints lookup(const void *table, Ints index) {
    return permute((Ints)_mm512_loadu_si512(table), index);
}

#endif
