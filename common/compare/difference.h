// Comparing two pictures pixel by pixel.
#ifndef COMMON_COMPARE_DIFFERENCE_H
#define COMMON_COMPARE_DIFFERENCE_H

#include "common/base/text.h"
#include "common/compare/picture.h"

// Zeroed, it allows nothing.
typedef struct Tolerance {
    uint32_t levels;   // in each channel: of 255, or of 65535 if either picture is deep
    size_t max_pixels; // that may differ by more
    bool shift;        // forgives what an edge that moved by up to a pixel would give
    // Pixels are left out where this is neither black nor transparent. It has the pictures' size.
    const Picture *ignore;
} Tolerance;

// What became of a pixel, as a set of flags. 0 is equal.
enum {
    MARK_COLOR = 1,
    MARK_ID = 2,
    MARK_TOLERATED = 4, // not equal, but within the levels or the shift
    MARK_IGNORED = 8,
    MARK_DIFFERS = MARK_COLOR | MARK_ID,
};

// Pictures of different sizes are laid over each other at the top left. They never pass, and each
// pixel that only one of them has counts as differing.
typedef struct Difference {
    bool passed;
    bool same_size;
    int32_t bits;       // 8 or 16
    size_t differing;   // pixels whose colour or ID is beyond the tolerance
    size_t colors, ids; // the same, each by itself
    size_t tolerated;
    uint32_t max_delta; // in any channel of any pixel that is not ignored
    rast_rect box;      // around the differing pixels
    double psnr;        // dB, with alpha only if a picture has some; infinite if colours are equal
    int32_t width, height; // of the overlap
    uint8_t *marks;        // one for each of its pixels
} Difference;

// Pixels that are fully transparent in both are equal. IDs are compared if both pictures have them.
bool difference_find(Difference *difference, const Picture *expected, const Picture *actual,
                     const Tolerance *tolerance, rast_error *error);
void difference_free(Difference *difference);

// "12 pixels differ in 3x4 at (10, 20); largest difference 40 of 255; PSNR 41.30 dB"
void difference_describe(const Difference *difference, const Picture *expected,
                         const Picture *actual, Text *text);

#endif
