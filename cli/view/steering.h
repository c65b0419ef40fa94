// How far the user has moved a 3D camera from where the scene has it. Being relative, it carries
// over a reload, and rides on a camera that orbits.
#ifndef CLI_VIEW_STEERING_H
#define CLI_VIEW_STEERING_H

#include "common/draw/vector.h"

#include <rastrum/camera.h>

// Zeroed, it leaves the camera exactly as it is.
typedef struct Steering {
    double yaw, pitch; // degrees
    double closer;     // in doublings
    Vector shift;
} Steering;

static inline bool can_steer(const rast_camera *camera) {
    return camera->type == RAST_CAMERA_PERSPECTIVE || camera->type == RAST_CAMERA_ORTHOGRAPHIC;
}

rast_camera steered(const rast_camera *camera, const Steering *steering);

// For a drag to the right and down, in heights of the picture. What is under the mouse follows it.
void steer_round(Steering *steering, const rast_camera *camera, double right, double down);
void steer_across(Steering *steering, const rast_camera *camera, double right, double down);

#endif
