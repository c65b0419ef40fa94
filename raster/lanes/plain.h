// For four lanes, what only x86 has reason to spell out.
#ifndef RASTER_LANES_PLAIN_H
#define RASTER_LANES_PLAIN_H

ALWAYS_INLINE void stream_ints(Ints *at, Ints a) {
    *at = a;
}

ALWAYS_INLINE void end_streaming(void) {}

#define ZIP_LOW(i) ((i) / 2 + (i) % 2 * 4)
#define ZIP_HIGH(i) (ZIP_LOW(i) + 2)
#define LOW_HALVES(i) ((i) % 2 + (i) / 2 * 4)
#define HIGH_HALVES(i) (LOW_HALVES(i) + 2)
#define EVEN_LANES(i) (2 * (i))
#define ODD_LANES(i) (2 * (i) + 1)

ALWAYS_INLINE Ints zip_low(Ints a, Ints b) {
    return SHUFFLE(a, b, ZIP_LOW);
}

ALWAYS_INLINE Ints zip_high(Ints a, Ints b) {
    return SHUFFLE(a, b, ZIP_HIGH);
}

ALWAYS_INLINE Ints low_halves(Ints a, Ints b) {
    return SHUFFLE(a, b, LOW_HALVES);
}

ALWAYS_INLINE Ints high_halves(Ints a, Ints b) {
    return SHUFFLE(a, b, HIGH_HALVES);
}

ALWAYS_INLINE Ints even_lanes(Ints a, Ints b) {
    return SHUFFLE(a, b, EVEN_LANES);
}

ALWAYS_INLINE Ints odd_lanes(Ints a, Ints b) {
    return SHUFFLE(a, b, ODD_LANES);
}

#endif
