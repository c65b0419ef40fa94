// A camera that shows the whole of a model.
#ifndef COMMON_SCENE_FRAMING_H
#define COMMON_SCENE_FRAMING_H

#include "common/model/model.h"

#include <rastrum/scene.h>

typedef struct Framing {
    rast_camera camera;
    Vector origin; // the point of the model that the camera's world has at 0, 0, 0
} Framing;

// `view` has its size and its up filled in. Fails if floats cannot hold the model's size.
bool frame_model(Framing *framing, const Model *model, const rast_model_view *view,
                 rast_error *error);

// Its columns are the camera's right, up and back, in the world.
bool camera_axes(Matrix *axes, const rast_camera *camera, rast_error *error);

#endif
