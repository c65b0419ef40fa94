// A target's row-major memory, which both back ends fill when a queue is published.
#ifndef COMMON_DRAW_TARGET_H
#define COMMON_DRAW_TARGET_H

#include "common/draw/listener.h"
#include "common/draw/resource.h"
#include "common/draw/srgb.h"
#include "common/draw/view.h"

#include <rastrum/target.h>

struct rast_target {
    Handle handle;
    int32_t width, height, samples;
    bool linear;     // `pixels` then holds the sRGB encoding of premultiplied linear colour
    uint8_t *pixels; // premultiplied RGBA
    size_t pixel_stride;
    int32_t *ids; // or NULL
    size_t id_stride;
    // Or NULL; packed rows. 1 minus window depth, which keeps a float's precision at a distance.
    // It is -0.0 where nothing was written: equal to the far plane, but still told from it.
    float *nearness;
    bool owns_pixels, owns_ids;
    bool blank; // nothing has been drawn, and the owned memory is not yet initialised
    void *prepared;
    Listener *listener; // or NULL

    // Turning nearness into distance takes the camera that wrote it. When a pass changes to a
    // camera with another range, the pixels so far are settled: see target_settle_depth.
    DepthRange range;
    float *settled_nearness, *settled_distances;
};

static inline uint8_t *target_pixel_row(const rast_target *target, int32_t y) {
    return target->pixels + (size_t)y * target->pixel_stride;
}

static inline int32_t *target_id_row(const rast_target *target, int32_t y) {
    return target->ids + (size_t)y * (target->id_stride / sizeof(int32_t));
}

// Makes the memory of a target that was never drawn transparent, with no IDs and no depth. It is
// put off until someone looks, since the first pass nearly always overwrites it.
void target_initialise(const rast_target *target);

// Records the distances of the pixels drawn so far, before `range` changes.
bool target_settle_depth(rast_target *target, rast_error *error);
void target_forget_depth(rast_target *target);

// Premultiplied RGBA to straight alpha. `srgb` is for the pixels of a linear target, else NULL.
void unpremultiply(const uint8_t *premultiplied, uint8_t *straight, size_t count, const Srgb *srgb);

#endif
