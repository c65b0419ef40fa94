// The operations that are one instruction at every x86 width. The including header defines
// X86(name) as the intrinsic of that name, and Packed as its integer type.
#ifndef RASTER_LANES_X86_H
#define RASTER_LANES_X86_H

ALWAYS_INLINE Floats min_f(Floats a, Floats b) {
    return X86(min_ps)(a, b);
}

ALWAYS_INLINE Floats max_f(Floats a, Floats b) {
    return X86(max_ps)(a, b);
}

ALWAYS_INLINE Floats sqrt_f(Floats a) {
    return X86(sqrt_ps)(a);
}

ALWAYS_INLINE Ints round_i(Floats a) {
    return (Ints)X86(cvtps_epi32)(a);
}

ALWAYS_INLINE Shorts min_s(Shorts a, Shorts b) {
    return (Shorts)X86(min_epi16)((Packed)a, (Packed)b);
}

ALWAYS_INLINE Shorts max_s(Shorts a, Shorts b) {
    return (Shorts)X86(max_epi16)((Packed)a, (Packed)b);
}

ALWAYS_INLINE Shorts add_saturated(Shorts a, Shorts b) {
    return (Shorts)X86(adds_epi16)((Packed)a, (Packed)b);
}

ALWAYS_INLINE Shorts widen_low(Ints a) {
    return (Shorts)X86(unpacklo_epi8)((Packed)a, (Packed){0});
}

ALWAYS_INLINE Shorts widen_high(Ints a) {
    return (Shorts)X86(unpackhi_epi8)((Packed)a, (Packed){0});
}

ALWAYS_INLINE Ints narrow(Shorts low, Shorts high) {
    return (Ints)X86(packus_epi16)((Packed)low, (Packed)high);
}

ALWAYS_INLINE void stream_ints(Ints *at, Ints a) {
    X86(stream_ps)((float *)at, (Floats)a);
}

ALWAYS_INLINE void end_streaming(void) {
    _mm_sfence();
}

// Spelled out, since gcc turns the same shuffles into slower general ones on AVX-512.
ALWAYS_INLINE Ints zip_low(Ints a, Ints b) {
    return (Ints)X86(unpacklo_epi32)((Packed)a, (Packed)b);
}

ALWAYS_INLINE Ints zip_high(Ints a, Ints b) {
    return (Ints)X86(unpackhi_epi32)((Packed)a, (Packed)b);
}

ALWAYS_INLINE Ints low_halves(Ints a, Ints b) {
    return (Ints)X86(unpacklo_epi64)((Packed)a, (Packed)b);
}

ALWAYS_INLINE Ints high_halves(Ints a, Ints b) {
    return (Ints)X86(unpackhi_epi64)((Packed)a, (Packed)b);
}

ALWAYS_INLINE Ints even_lanes(Ints a, Ints b) {
    return (Ints)X86(shuffle_ps)((Floats)a, (Floats)b, _MM_SHUFFLE(2, 0, 2, 0));
}

ALWAYS_INLINE Ints odd_lanes(Ints a, Ints b) {
    return (Ints)X86(shuffle_ps)((Floats)a, (Floats)b, _MM_SHUFFLE(3, 1, 3, 1));
}

#if LANES > 4 // SSE2 lacks these

ALWAYS_INLINE Ints min_i(Ints a, Ints b) {
    return (Ints)X86(min_epi32)((Packed)a, (Packed)b);
}

ALWAYS_INLINE Ints max_i(Ints a, Ints b) {
    return (Ints)X86(max_epi32)((Packed)a, (Packed)b);
}

ALWAYS_INLINE Floats floor_f(Floats a) {
    return X86(floor_ps)(a);
}

ALWAYS_INLINE Shorts mul_q15(Shorts a, Shorts b) {
    return (Shorts)X86(mulhrs_epi16)((Packed)a, (Packed)b);
}

ALWAYS_INLINE Shorts dot_bytes(Ints a, Ints b) {
    return (Shorts)X86(maddubs_epi16)((Packed)a, (Packed)b);
}

#endif

#endif
