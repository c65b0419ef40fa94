// The lane layer: vectors whose width depends on the kernel set, and operations whose results do
// not. Kernels are written once over it, and it is the only place with intrinsics.
//
// The types are GNU C vectors, so + - * / & | ^ << >> work lane by lane, with a scalar on either
// side, and a cast between two of them keeps the bits. Each kernel set's header adds:
//
//   Mask                       one truth value a lane; combine with & and |
//   both(a, b)                 a & b, for the masks of a hot loop
//   less_f, less_i, equal_i    comparisons, false for NaN
//   mask_bits, mask_from_bits  lane i is bit i
//   select_i(mask, a, b)       a where the mask is set, else b
//   store_masked(at, mask, a)  *at = select_i(mask, a, *at)
//   min_f, max_f               a < b ? a : b and a > b ? a : b, so a NaN in `a` gives `b`
//   min_i, max_i, min_s, max_s, floor_f, sqrt_f
//   round_i                    to nearest, ties to even; only for values that fit
//   add_saturated              of Shorts
//   mul_q15(a, b)              (a * b + 2^14) >> 15; not for -2^15 times itself
//   dot_bytes(a, b)            sums neighbouring products of unsigned a and signed b; must fit
//   widen_low, widen_high      the first or last 8 bytes of each group, as Shorts
//   narrow(low, high)          their inverse, clamped to 0..255
//   join_groups, group_of      a vector from and to its groups of four lanes
//   lookup(table, index)       from 16 words
//   permute(a, index)          from the lanes of a
//   stream_ints(at, a)         a store that may pass the caches by; end_streaming orders it
//
// and shuffles that stay inside each group, which is what the hardware does cheaply. With groups
// a = 0 1 2 3 and b = 4 5 6 7 they give:
//
//   zip_low     0 4 1 5       low_halves   0 1 4 5       even_lanes  0 2 4 6
//   zip_high    2 6 3 7       high_halves  2 3 6 7       odd_lanes   1 3 5 7
//
// The sign and payload of a NaN differ between machines. Remove NaN with max_f before a float's
// bits are looked at.
#ifndef RASTER_LANES_LANES_H
#define RASTER_LANES_LANES_H

#include "common/base/basics.h"
#include "raster/lanes/quad.h"

// A vector of pixels is a block, row by row. KERNEL(name) gives a function its kernel set's name.
#if defined(LANES_AVX512)
#define LANES 16
#define KERNEL(name) name##_avx512
#elif defined(LANES_AVX2)
#define LANES 8
#define KERNEL(name) name##_avx2
#elif defined(LANES_SSE2)
#define LANES 4
#define KERNEL(name) name##_sse2
#elif defined(LANES_NEON)
#define LANES 4
#define KERNEL(name) name##_neon
#else
#define LANES 4
#define KERNEL(name) name##_portable
#endif

enum {
    GROUPS = LANES / 4,
    ALL_LANES = (1 << LANES) - 1,
    BLOCK_WIDTH = LANES == 4 ? 2 : 4,
    BLOCK_HEIGHT = LANES / BLOCK_WIDTH,
};

typedef float Floats __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), may_alias));
typedef uint32_t Uints __attribute__((vector_size(4 * LANES), may_alias)); // these may wrap
typedef int16_t Shorts __attribute__((vector_size(4 * LANES), may_alias));
typedef uint16_t Ushorts __attribute__((vector_size(4 * LANES), may_alias));

#define UNROLLED _Pragma("GCC unroll 16")

// EACH_LANE(f) is f(0), f(1), ... and EACH_SHORT(f) the same for twice as many.
#define FOUR_FROM(f, n) f((n)), f((n) + 1), f((n) + 2), f((n) + 3)
#define EIGHT_FROM(f, n) FOUR_FROM(f, n), FOUR_FROM(f, (n) + 4)
#define SIXTEEN_FROM(f, n) EIGHT_FROM(f, n), EIGHT_FROM(f, (n) + 8)
#if LANES == 16
#define EACH_LANE(f) SIXTEEN_FROM(f, 0)
#define EACH_SHORT(f) SIXTEEN_FROM(f, 0), SIXTEEN_FROM(f, 16)
#elif LANES == 8
#define EACH_LANE(f) EIGHT_FROM(f, 0)
#define EACH_SHORT(f) SIXTEEN_FROM(f, 0)
#else
#define EACH_LANE(f) FOUR_FROM(f, 0)
#define EACH_SHORT(f) EIGHT_FROM(f, 0)
#endif

// Lane i of the result is lane source(i) of a, with b's lanes numbered after a's.
#if defined(__clang__)
#define SHUFFLE(a, b, source) __builtin_shufflevector(a, b, EACH_LANE(source))
#define SHUFFLE_SHORTS(a, source) __builtin_shufflevector(a, a, EACH_SHORT(source))
#else
#define SHUFFLE(a, b, source) __builtin_shuffle(a, b, (Ints){EACH_LANE(source)})
#define SHUFFLE_SHORTS(a, source) __builtin_shuffle(a, (Shorts){EACH_SHORT(source)})
#endif

ALWAYS_INLINE Floats splat_f(float value) {
    return value - (Floats){0}; // subtracting zero keeps the sign of a zero, and costs nothing
}

ALWAYS_INLINE Ints splat_i(int32_t value) {
    return value + (Ints){0};
}

ALWAYS_INLINE Shorts splat_s(int16_t value) {
    return value + (Shorts){0};
}

ALWAYS_INLINE Floats to_floats(Ints a) {
    return __builtin_convertvector(a, Floats);
}

// Towards zero; only for values that fit.
ALWAYS_INLINE Ints truncate_i(Floats a) {
    return __builtin_convertvector(a, Ints);
}

ALWAYS_INLINE Floats abs_f(Floats a) {
    return (Floats)((Ints)a & INT32_MAX);
}

#if defined(LANES_AVX512)
#include "raster/lanes/avx512.h"
#elif defined(LANES_AVX2)
#include "raster/lanes/avx2.h"
#elif defined(LANES_SSE2)
#include "raster/lanes/sse2.h"
#elif defined(LANES_NEON)
#include "raster/lanes/neon.h"
#else
#include "raster/lanes/portable.h"
#endif

#include "raster/lanes/derived.h"

#endif
