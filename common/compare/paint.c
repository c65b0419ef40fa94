#include "common/compare/paint.h"

#include "common/file/output.h"
#include "common/image/png.h"

#include <stdlib.h>

// A few greys, far from the colour of any mark, and then the marks.
enum { GREYS = 8 };
static const uint32_t PALETTE[] = {0xffffff,    0xf5f5f5, 0xebebeb,        0xe1e1e1,
                                   0xd7d7d7,    0xcdcdcd, 0xc3c3c3,        0xb9b9b9,
                                   PAINT_COLOR, PAINT_ID, PAINT_TOLERATED, PAINT_IGNORED};

static uint8_t index_of_mark(uint8_t mark) {
    return GREYS + (mark & MARK_COLOR ? 0 : mark & MARK_ID ? 1 : mark & MARK_TOLERATED ? 2 : 3);
}

// As seen over white.
static uint8_t index_of_grey(uint32_t r, uint32_t g, uint32_t b, uint32_t a) {
    return (uint8_t)((255 * GREYS - (r * 2 + g * 5 + b)) * a >> 16);
}

static uint8_t *fade_to_indices(const Picture *picture) {
    const size_t area = picture_area(picture);
    uint8_t *restrict indices = calloc(area, 1);
    if (indices && picture->deep) {
        const uint16_t *at = picture->pixels;
        for (size_t i = 0; i < area; i++, at += 4) {
            indices[i] = index_of_grey(at[0] >> 8, at[1] >> 8, at[2] >> 8, at[3] >> 8);
        }
    } else if (indices) {
        const uint8_t *at = picture->pixels;
        for (size_t i = 0; i < area; i++, at += 4) {
            indices[i] = index_of_grey(at[0], at[1], at[2], at[3]);
        }
    }
    return indices;
}

const Picture *larger_picture(const Picture *expected, const Picture *actual) {
    return picture_area(actual) > picture_area(expected) ? actual : expected;
}

static uint8_t *paint_indices(const Difference *difference, const Picture *base) {
    uint8_t *indices = fade_to_indices(base);
    const size_t width = (size_t)base->width;
    for (int32_t y = 0; indices && y < base->height; y++) {
        uint8_t *row = indices + (size_t)y * width;
        const size_t compared = y < difference->height ? (size_t)difference->width : 0;
        const uint8_t *marks = difference->marks + (size_t)y * compared;
        for (size_t x = 0; x < compared; x++) {
            row[x] = marks[x] ? index_of_mark(marks[x]) : row[x];
        }
        memset(row + compared, index_of_mark(MARK_COLOR), width - compared);
    }
    return indices;
}

// Frees the indices.
static uint8_t *expand_to_rgba(uint8_t *indices, size_t area) {
    uint8_t *rgba = indices ? malloc(area * 4) : NULL;
    for (size_t i = 0; rgba && i < area; i++) {
        paint_pixel(rgba, i, PALETTE[indices[i]]);
        rgba[i * 4 + 3] = UINT8_MAX;
    }
    free(indices);
    return rgba;
}

uint8_t *picture_fade(const Picture *picture) {
    return expand_to_rgba(fade_to_indices(picture), picture_area(picture));
}

uint8_t *difference_paint(const Difference *difference, const Picture *expected,
                          const Picture *actual) {
    const Picture *base = larger_picture(expected, actual);
    return expand_to_rgba(paint_indices(difference, base), picture_area(base));
}

bool difference_save(const Difference *difference, const Picture *expected, const Picture *actual,
                     const char *path, rast_error *error) {
    const Picture *base = larger_picture(expected, actual);
    const IndexedImage image = {base->width, base->height, paint_indices(difference, base), PALETTE,
                                COUNT_OF(PALETTE)};
    Bytes png = {0};
    const bool ok = (image.indices || fail_memory(error)) &&
                    png_encode_indexed(&png, &image, error) &&
                    file_write(path, png.data, png.size, error);
    free(png.data);
    free(image.indices);
    return ok;
}
