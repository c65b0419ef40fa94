// The lights for a model that is shown by itself. They move with the camera, so it is lit alike
// from every side.
#ifndef COMMON_SCENE_STUDIO_H
#define COMMON_SCENE_STUDIO_H

#include <rastrum/camera.h>
#include <rastrum/lighting.h>

bool studio_aim(rast_lighting *lighting, const rast_camera *camera, rast_error *error);

#endif
