// A camera takes world space to the picture.
#ifndef RASTRUM_CAMERA_H
#define RASTRUM_CAMERA_H

#include "types.h"

typedef enum rast_camera_type {
    RAST_CAMERA_PIXELS, // x right, y down, one unit a pixel; z from -4096 (far) to 4096 (near)
    RAST_CAMERA_PERSPECTIVE,
    RAST_CAMERA_ORTHOGRAPHIC,
    RAST_CAMERA_MATRIX,
} rast_camera_type;

typedef struct rast_camera {
    rast_camera_type type;

    // Pixels.
    rast_vec2 position; // the world point at the top left
    float zoom;         // default 1
    rast_vec2 size;     // the picture size that is stretched over the target; default: the target's

    // Perspective and orthographic.
    rast_vec3 eye, target;
    rast_vec3 up;              // default +y, or -z when looking straight up or down
    float fov;                 // perspective: vertical, in degrees; default 45
    float height;              // orthographic: the world height in view; required
    rast_number z_near, z_far; // default 0.1 and 1000
    bool left_handed;          // mirrors x in the view

    // Matrix: world space to OpenGL's clip space, with +y up in the picture.
    rast_mat4 matrix;
} rast_camera;

// The camera's world-to-view and view-to-clip matrices on a target of the given size.
RAST_API bool rast_camera_matrices(const rast_camera *camera, int32_t width, int32_t height,
                                   rast_mat4 *view, rast_mat4 *projection, rast_error *error);

#endif
