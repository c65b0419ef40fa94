// A draw state, classified once into what the stages need to know.
#ifndef RASTER_PIPELINE_H
#define RASTER_PIPELINE_H

#include "common/base/list.h"
#include "common/draw/backend.h"
#include "raster/sampler.h"

enum { MAX_VARYINGS = 128 }; // floats interpolated across a triangle

// Windings that culling drops.
enum { DROP_CCW = 1, DROP_CW = 2, DROP_BITS = 2 };

// Nearness is never negative, so its bits compare as integers. A fragment passes if its bits minus
// the target's, minus `low`, are below `count` as an unsigned number.
typedef struct DepthTest {
    uint32_t low, count;
} DepthTest;

// One for each texture slot of each state.
typedef struct Pipeline {
    const DrawState *state;
    const Sampler *sampler; // NULL is white
    uint32_t varyings;      // the colour first, if `smooth`; then the UV, if `has_uv`
    uint32_t drop;
    rast_blend blend;
    Cutoff cutoff;
    int16_t least_alpha; // that passes the cutoff, as a channel value
    bool smooth, has_uv;
    bool scissored;

    DepthTest depth_test;
    bool early_test, early_write; // before any shading
    bool late_test;               // after the cutoff; writes if the state does
    // Fragments replace their pixels, so a run of triangles first settles which one each pixel
    // shows, and then each pixel is shaded once.
    bool deferred;
    bool direct;           // see kernels/direct.h
    bool seeks_rectangles; // see kernels/upright.c
} Pipeline;

static inline size_t uv_varying(bool smooth) {
    return smooth ? 4 : 0;
}

typedef struct Pipelines {
    LIST(Pipeline) all;
    LIST(uint32_t) first; // by state: the place in `all` of its slot 0
} Pipelines;

// Adds those of the queue's states that have none yet.
bool pipelines_extend(Pipelines *pipelines, const Queue *queue, bool fast_paths, rast_error *error);
void pipelines_free(Pipelines *pipelines);

#endif
