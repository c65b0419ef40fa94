// One side of a comparison. A picture borrows all that it points to.
#ifndef COMMON_COMPARE_PICTURE_H
#define COMMON_COMPARE_PICTURE_H

#include <rastrum/types.h>

typedef struct EntityName {
    int32_t id;
    const char *name;
} EntityName;

// Rows are packed, top row first.
typedef struct Picture {
    int32_t width, height;
    const void *pixels; // RGBA with straight alpha; NULL if there is no picture
    bool deep;          // a channel is a uint16_t, not a byte
    const int32_t *ids; // optional, as is the rest
    const float *depth;
    const EntityName *names; // in any order
    size_t name_count;
} Picture;

static inline size_t picture_area(const Picture *picture) {
    return (size_t)picture->width * (size_t)picture->height;
}

static inline bool same_size(const Picture *a, const Picture *b) {
    return a->width == b->width && a->height == b->height;
}

#endif
