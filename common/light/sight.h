// What lighting needs to know of a camera, of whatever type.
#ifndef COMMON_LIGHT_SIGHT_H
#define COMMON_LIGHT_SIGHT_H

#include "common/draw/view.h"
#include "common/light/box.h"

typedef struct Sight {
    Box bounds;   // of all that can be seen
    double pixel; // its side in world units, or 0 under perspective
    // The way to the viewer from p is eye.xyz - p * eye.w, and w is 1 or 0.
    float eye[4];
    bool mirrored; // a face that is counter-clockwise in the world is clockwise in the picture
} Sight;

Sight sight_of_view(const View *view, int32_t width, int32_t height);

#endif
