// Masks held as vectors of 0 and -1, for the kernel sets that have no mask registers.
#ifndef RASTER_LANES_VECTOR_MASK_H
#define RASTER_LANES_VECTOR_MASK_H

typedef Ints Mask;

ALWAYS_INLINE Mask less_f(Floats a, Floats b) {
    return a < b;
}

ALWAYS_INLINE Mask less_i(Ints a, Ints b) {
    return a < b;
}

ALWAYS_INLINE Mask equal_i(Ints a, Ints b) {
    return a == b;
}

ALWAYS_INLINE Mask both(Mask a, Mask b) {
    return a & b;
}

#define LANE_BIT(i) (1 << (i))

ALWAYS_INLINE Mask mask_from_bits(uint32_t bits) {
    const Ints each = {EACH_LANE(LANE_BIT)};
    return (splat_i((int32_t)bits) & each) == each;
}

ALWAYS_INLINE Ints select_i(Mask mask, Ints a, Ints b) {
    return (a & mask) | (b & ~mask);
}

ALWAYS_INLINE void store_masked(Ints *at, Mask mask, Ints a) {
    *at = select_i(mask, a, *at);
}

#endif
