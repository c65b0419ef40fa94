// Pictures that show where two others differ.
#ifndef COMMON_COMPARE_PAINT_H
#define COMMON_COMPARE_PAINT_H

#include "common/compare/difference.h"

// The difference picture has the size of this one: the larger, or else the expected.
const Picture *larger_picture(const Picture *expected, const Picture *actual);

// RGBA for the caller to free: that picture, faded, with a colour for each mark. NULL when memory
// runs out.
uint8_t *difference_paint(const Difference *difference, const Picture *expected,
                          const Picture *actual);

// Writes that picture as a PNG.
bool difference_save(const Difference *difference, const Picture *expected, const Picture *actual,
                     const char *path, rast_error *error);

// As 0xRRGGBB.
enum {
    PAINT_COLOR = 0xff0000,
    PAINT_ID = 0x0050ff, // only the ID differs
    PAINT_TOLERATED = 0xffc800,
    PAINT_IGNORED = 0xb4e1c8,
};

// A pale grey version of a picture, as RGBA, on which marks stand out. NULL when memory runs out.
uint8_t *picture_fade(const Picture *picture);

static inline void paint_pixel(uint8_t *rgba, size_t index, uint32_t color) {
    rgba[index * 4] = (uint8_t)(color >> 16);
    rgba[index * 4 + 1] = (uint8_t)(color >> 8);
    rgba[index * 4 + 2] = (uint8_t)color;
}

#endif
