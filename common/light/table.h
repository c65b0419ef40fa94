// The table that lighting.glsl reads: a grid over the world, and for each of its cells the lights
// that reach it, each with the edges whose shadows end there. That file gives the layout.
#ifndef COMMON_LIGHT_TABLE_H
#define COMMON_LIGHT_TABLE_H

#include "common/light/lighting.h"

typedef struct TableRequest {
    const LightingData *lighting;
    int32_t layer;
    bool flat, linear;
    Box bounds;    // of the points that will be lit
    double pixel;  // its side in world units, or 0 if that varies
    size_t pixels; // in the target
} TableRequest;

// NULL on failure.
TextureImage *table_build(const TableRequest *request, rast_error *error);

#endif
