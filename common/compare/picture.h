// One side of a comparison. A picture borrows all that it points to.
#ifndef COMMON_COMPARE_PICTURE_H
#define COMMON_COMPARE_PICTURE_H

#include "common/base/basics.h"

#include <rastrum/scene.h>

// Rows are packed, top row first.
typedef struct Picture {
    int32_t width, height;
    const void *pixels;             // RGBA with straight alpha; NULL if there is no picture
    bool deep;                      // a channel is a uint16_t, not a byte
    const int32_t *ids;             // optional, as is the rest
    const rast_named_entity *names; // in any order
    size_t name_count;
} Picture;

static inline size_t picture_area(const Picture *picture) {
    return (size_t)picture->width * (size_t)picture->height;
}

static inline bool same_size(const Picture *a, const Picture *b) {
    return a->width == b->width && a->height == b->height;
}

static inline bool picture_contains(const Picture *picture, int32_t x, int32_t y) {
    return x >= 0 && y >= 0 && x < picture->width && y < picture->height;
}

static inline size_t pixel_index(const Picture *picture, int32_t x, int32_t y) {
    return (size_t)y * (size_t)picture->width + (size_t)x;
}

// The first and last column and row of a set of pixels.
typedef struct PixelBounds {
    int32_t left, top, right, bottom;
} PixelBounds;

#define NO_PIXELS ((PixelBounds){INT32_MAX, INT32_MAX, -1, -1})

static inline void pixel_bounds_add(PixelBounds *bounds, int32_t x, int32_t y) {
    *bounds = (PixelBounds){min_i32(bounds->left, x), min_i32(bounds->top, y),
                            max_i32(bounds->right, x), max_i32(bounds->bottom, y)};
}

static inline rast_rect pixel_bounds_rect(const PixelBounds *bounds) {
    if (bounds->right < 0) {
        return (rast_rect){0};
    }
    return (rast_rect){bounds->left, bounds->top, bounds->right - bounds->left + 1,
                       bounds->bottom - bounds->top + 1};
}

#endif
