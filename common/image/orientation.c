#include "common/image/orientation.h"

#include "common/base/basics.h"
#include "common/base/error.h"

#include <stdlib.h>

enum { UPRIGHT = 1, ORIENTATION_TAG = 0x0112, TAG_BYTES = 12 };
enum { MARKER_EXIF = 0xe1, MARKER_SCAN = 0xda };

// EXIF data has the layout of a TIFF file, in either byte order.
typedef struct Tiff {
    const uint8_t *bytes;
    size_t size;
} Tiff;

// 0 past the end.
static size_t tiff_number(const Tiff *tiff, size_t offset, size_t width) {
    size_t value = 0;
    for (size_t i = 0; offset + width <= tiff->size && i < width; i++) {
        value = value << 8 | tiff->bytes[offset + (tiff->bytes[0] == 'M' ? i : width - 1 - i)];
    }
    return value;
}

static size_t tiff_orientation(const Tiff *tiff) {
    const size_t directory = tiff_number(tiff, 4, 4), count = tiff_number(tiff, directory, 2);
    for (size_t i = 0; i < count; i++) {
        const size_t tag = directory + 2 + i * TAG_BYTES;
        if (tiff_number(tiff, tag, 2) == ORIENTATION_TAG) {
            return tiff_number(tiff, tag + 8, 2);
        }
    }
    return UPRIGHT;
}

static size_t jpeg_orientation(const uint8_t *file, size_t size) {
    if (size < 2 || !same_bytes(file, "\xff\xd8", 2)) {
        return UPRIGHT;
    }
    // A segment is 0xff, a marker, and a two-byte length that counts itself.
    for (size_t at = 2; at + 10 <= size && file[at] == 0xff && file[at + 1] != MARKER_SCAN;) {
        const size_t length = (size_t)file[at + 2] << 8 | file[at + 3];
        if (file[at + 1] == MARKER_EXIF && length >= 8 && same_bytes(file + at + 4, "Exif\0", 6)) {
            return tiff_orientation(&(Tiff){file + at + 10, min_size(length - 8, size - at - 10)});
        }
        at += file[at + 1] == 0xff ? 1 : 2 + length; // a marker may be padded with 0xff
    }
    return UPRIGHT;
}

bool image_turn_upright(DeepImage *image, const uint8_t *file, size_t size, rast_error *error) {
    // By tag value: mirror the stored image, then swap its axes.
    static const struct {
        bool mirror_x, mirror_y, swap;
    } TURNS[] = {[2] = {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {0, 1, 1}, {1, 1, 1}, {1, 0, 1}};
    const size_t turn = jpeg_orientation(file, size);
    if (turn <= UPRIGHT || turn >= COUNT_OF(TURNS)) {
        return true;
    }
    const size_t width = (size_t)image->width, height = (size_t)image->height;
    const uint32_t *stored = image->pixels;
    uint32_t *upright = malloc(width * height * sizeof *upright);
    if (!upright) {
        return fail_memory(error);
    }
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            const size_t u = TURNS[turn].mirror_x ? width - 1 - x : x;
            const size_t v = TURNS[turn].mirror_y ? height - 1 - y : y;
            upright[TURNS[turn].swap ? u * height + v : v * width + u] = stored[y * width + x];
        }
    }
    free(image->pixels);
    image->pixels = upright;
    if (TURNS[turn].swap) {
        image->width = (int32_t)height;
        image->height = (int32_t)width;
    }
    return true;
}
