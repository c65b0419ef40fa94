// Finds the occluders' edges that lie near each lamp, without trying every pair.
#ifndef COMMON_LIGHT_NEARBY_H
#define COMMON_LIGHT_NEARBY_H

#include "common/base/list.h"
#include "common/light/lamp.h"

enum { MAX_NEAR_EDGES = 1 << 22 }; // of all lamps together

typedef LIST(Lamp) Lamps;
typedef LIST(uint32_t) Numbers;

// Gives each lamp a run of `found`, with the numbers of the layer's edges that may shadow its light
// inside `bounds`. The nearest come first, since they hide the most.
bool lamps_find_edges(Lamps *lamps, const LightingData *lighting, int32_t layer, const Box *bounds,
                      Numbers *found, rast_error *error);

#endif
