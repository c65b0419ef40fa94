// Why one pixel has its colour: every fragment that reached it, and what became of each.
//
// A probe follows the pixel through the CPU back end's own stages, so it cannot disagree with the
// picture. Make the probe, draw as usual, then read it.
#ifndef RASTRUM_EXPLAIN_H
#define RASTRUM_EXPLAIN_H

#include "types.h"

typedef struct rast_probe rast_probe;

// The first test that a fragment failed.
typedef enum rast_fate {
    RAST_FATE_DRAWN,
    RAST_FATE_CULLED,
    RAST_FATE_SCISSOR,
    RAST_FATE_DISCARDED, // by its shader
    RAST_FATE_ALPHA_CUTOFF,
    RAST_FATE_DEPTH,
} rast_fate;

typedef struct rast_fragment {
    uint32_t draw;      // counts the pass's draw calls from 0
    uint32_t primitive; // the triangle, line or point within that call, from 0
    int32_t id;
    rast_fate fate;
    bool wrote_id, wrote_depth;
    uint8_t covered, passed; // a bit for each of the pixel's samples

    float barycentrics[3]; // perspective-correct, at the pixel's centre
    bool textured;         // if not, the next three are 0, 0 and white
    float uv[2];
    float mip_level;
    // From 0 to 1, and in linear light if the target is linear.
    float texel[4];
    float color[4]; // what goes into the blend

    // Window depth from 0 (near) to 1, at the first covered sample: its own, and what was there.
    double depth, depth_before;
    uint8_t before[4], after[4]; // the pixel, as in rast_buffers
} rast_fragment;

typedef struct rast_explanation {
    const rast_fragment *fragments; // in the order drawn
    size_t fragment_count;
} rast_explanation;

// Follows a pixel of `target` in each pass that begins from now on. A context has one probe at a
// time. Fails with RAST_ERROR_UNSUPPORTED on the OpenGL back end.
RAST_API rast_probe *rast_probe_create(rast_target *target, int32_t x, int32_t y,
                                       rast_error *error);

// Of the last pass on the target. Valid until the next one, or until the probe is destroyed.
RAST_API rast_explanation rast_probe_explain(const rast_probe *probe);

// Accepts NULL. Destroying the context also destroys its probe.
RAST_API void rast_probe_destroy(rast_probe *probe);

#endif
