// A camera, checked and worked out for one target size.
#ifndef COMMON_DRAW_VIEW_H
#define COMMON_DRAW_VIEW_H

#include "common/draw/maths.h"

#include <rastrum/camera.h>

// The distances at which window depth is 0 and 1.
typedef struct DepthRange {
    double z_near, z_far;
    bool perspective;
} DepthRange;

typedef struct View {
    rast_camera camera; // as given
    rast_mat4 to_clip;  // world space to GL's clip space, +y up in the picture
    // World space to (x*w, y*w, nearness*w, w), with x and y in pixels from the top left. It is
    // built in doubles, so under the default pixel camera a vertex reaches the snap unchanged.
    rast_mat4 to_screen;
    DepthRange range;
} View;

bool view_from_camera(View *view, const rast_camera *camera, int32_t width, int32_t height,
                      rast_error *error);

// `nearness` is 1 minus window depth.
float range_distance(const DepthRange *range, float nearness);

#endif
