// A lighting's lights and occluders, checked and copied.
#ifndef COMMON_LIGHT_LIGHTING_H
#define COMMON_LIGHT_LIGHTING_H

#include "common/draw/recorder.h"
#include "common/light/box.h"

#include <rastrum/lighting.h>

enum { DEFAULT_CONE = 60 }; // degrees

// In world space. Its occluder lies to the right of the way from `a` to `b`, when y points up.
typedef struct Edge {
    rast_vec2 a, b;
    uint32_t layers;
} Edge;

// The table that one pass has made for one layer.
typedef struct LayerTable {
    TextureImage *image; // or NULL
    uint64_t pass;       // the serial number of the pass's first queue
    bool flat;
    Box bounds;      // it is right for all points in here
    size_t attempts; // tables made so far in this pass
} LayerTable;

struct LightingData {
    Shared shared;
    rast_space space;
    rast_light *lights; // no mask of layers is left at 0
    size_t light_count;
    Edge *edges; // occluder by occluder
    size_t edge_count;
    uint32_t *occluder_sizes; // in edges
    size_t occluder_count;
    // For each layer, those that every mask treats as it does. They share the lowest one's table.
    uint32_t alike[RAST_LAYER_COUNT];
    LayerTable tables[RAST_LAYER_COUNT];
};

struct rast_lighting {
    Handle handle;
    LightingData *data;
};

// For a scene's reader, which has its own words for the place.
bool light_check(const rast_light *light, rast_error *error);

#endif
