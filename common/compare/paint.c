#include "common/compare/paint.h"

#include <rastrum/image.h>

#include <stdlib.h>

// Few greys, far from every mark's colour. They also make the PNG small and quick to write.
static uint8_t faded(uint32_t r, uint32_t g, uint32_t b, uint32_t a) {
    const uint32_t darkness = (255 * 8 - (r * 2 + g * 5 + b)) * a; // below 2^19
    return (uint8_t)(255 - (darkness >> 16) * 10);
}

uint8_t *picture_fade(const Picture *picture) {
    const size_t end = picture_area(picture) * 4;
    uint8_t *rgba = malloc(end);
    if (!rgba) {
        return NULL;
    }
    const uint8_t *bytes = picture->pixels;
    const uint16_t *words = picture->pixels;
    const bool deep = picture->deep;
    for (size_t i = 0; i < end; i += 4) {
        const uint8_t grey =
            deep ? faded(words[i] >> 8, words[i + 1] >> 8, words[i + 2] >> 8, words[i + 3] >> 8)
                 : faded(bytes[i], bytes[i + 1], bytes[i + 2], bytes[i + 3]);
        memcpy(rgba + i, (const uint8_t[]){grey, grey, grey, UINT8_MAX}, 4);
    }
    return rgba;
}

const Picture *larger_picture(const Picture *expected, const Picture *actual) {
    return picture_area(actual) > picture_area(expected) ? actual : expected;
}

static uint32_t color_of(uint8_t mark) {
    return mark & MARK_COLOR       ? PAINT_COLOR
           : mark & MARK_ID        ? PAINT_ID
           : mark & MARK_TOLERATED ? PAINT_TOLERATED
                                   : PAINT_IGNORED;
}

uint8_t *difference_paint(const Difference *difference, const Picture *expected,
                          const Picture *actual) {
    const Picture *base = larger_picture(expected, actual);
    uint8_t *rgba = picture_fade(base);
    for (int32_t y = 0; rgba && y < base->height; y++) {
        const int32_t compared = y < difference->height ? difference->width : 0;
        const size_t row = (size_t)y * (size_t)difference->width;
        for (int32_t x = 0; x < base->width; x++) {
            const uint8_t mark = x < compared ? difference->marks[row + (size_t)x] : MARK_COLOR;
            if (mark) {
                paint_pixel(rgba, pixel_index(base, x, y), color_of(mark));
            }
        }
    }
    return rgba;
}

bool difference_save(const Difference *difference, const Picture *expected, const Picture *actual,
                     const char *path, rast_error *error) {
    const Picture *base = larger_picture(expected, actual);
    const rast_image image = {base->width, base->height,
                              difference_paint(difference, expected, actual)};
    const bool ok = image.pixels ? rast_image_save_png(&image, path, error) : fail_memory(error);
    free(image.pixels);
    return ok;
}
