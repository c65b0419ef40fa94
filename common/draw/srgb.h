// The sRGB transfer function.
#ifndef COMMON_DRAW_SRGB_H
#define COMMON_DRAW_SRGB_H

#include <stdint.h>

// From an encoded value to linear light and back, with the same bits on every machine.
double srgb_decode(double encoded);
double srgb_encode(double linear);

// Linear light as an integer: 255 with seven more bits, which keeps the darkest levels ten apart.
enum { LINEAR_ONE = 255 << 7 };

typedef struct Srgb {
    int16_t decode[256];
    uint8_t encode[LINEAR_ONE + 1];
} Srgb;

void srgb_tabulate(Srgb *srgb);

#endif
