// A target is the picture that a pass draws: colour, and optionally entity IDs and depth.
// Row 0 is the top. Its contents are complete when rast_end returns.
#ifndef RASTRUM_TARGET_H
#define RASTRUM_TARGET_H

#include "types.h"

typedef struct rast_target_desc {
    int32_t width, height; // 1 to RAST_MAX_SIZE
    bool ids;              // keeps an ID for each pixel
    bool depth;            // keeps depth after a pass; the depth test works without it
    int32_t samples;       // 1 (default) or 4
    // Filters and blends in linear light. Textures, vertex colours, tints and the background are
    // decoded from sRGB, and the pixels are encoded again.
    bool linear;

    // Draws into the caller's memory, which must outlive the target. Strides are in bytes, and
    // default to a packed row. Giving `id_memory` implies `ids`.
    void *pixel_memory;
    size_t pixel_stride;
    int32_t *id_memory;
    size_t id_stride;
} rast_target_desc;

// A view of a target's memory, valid until the target is destroyed.
typedef struct rast_buffers {
    int32_t width, height;
    const uint8_t *pixels; // bytes R, G, B, A, premultiplied
    size_t pixel_stride;
    const int32_t *ids; // NULL if the target has none
    size_t id_stride;
} rast_buffers;

// The target starts transparent, with no IDs; the caller's own memory is left as it is.
RAST_API rast_target *rast_target_create(rast_context *ctx, const rast_target_desc *desc,
                                         rast_error *error);

// Accepts NULL. Destroying the target of an open pass makes that pass fail.
RAST_API void rast_target_destroy(rast_target *target);

RAST_API rast_buffers rast_target_buffers(const rast_target *target);

// RAST_NO_ID outside the picture, and on a target without IDs.
RAST_API int32_t rast_target_id_at(const rast_target *target, int32_t x, int32_t y);

// An ID that the picture shows.
typedef struct rast_visible {
    int32_t id;
    int32_t pixels;
    rast_rect box; // the smallest that holds those pixels
} rast_visible;

typedef struct rast_id_list {
    rast_visible *items; // in order of ID
    size_t count;
} rast_id_list;

// Lists the IDs inside `rect`, or in the whole picture if it is NULL, leaving out RAST_NO_ID. Only
// pixels inside the rectangle count. Fails on a target without IDs.
RAST_API bool rast_target_list_ids(const rast_target *target, const rast_rect *rect,
                                   rast_id_list *list, rast_error *error);
RAST_API void rast_id_list_free(rast_id_list *list);

// Writes width * height * 4 bytes with straight alpha, as a PNG stores them.
RAST_API void rast_target_read_rgba(const rast_target *target, uint8_t *rgba);

// Writes width * height distances along the view axis of the camera that drew each pixel, and
// infinity where no depth was written. Under a pixel camera that is 4096 - z; under a matrix
// camera, window depth from 0 to 1. Fails on a target made without `depth`.
RAST_API bool rast_target_read_depth(const rast_target *target, float *distances,
                                     rast_error *error);

#endif
