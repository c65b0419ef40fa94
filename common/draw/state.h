// Checks the state of a draw call, and settles each of its defaults.
#ifndef COMMON_DRAW_STATE_H
#define COMMON_DRAW_STATE_H

#include "common/draw/recorder.h"

// What a draw's vertices mean for its state.
typedef struct VertexTraits {
    Primitive primitive;
    bool has_colors, has_ids;
    ColorBounds colors;
    const Draw *draw; // with its vertices and indices
} VertexTraits;

// The view of a draw with this camera, which may be NULL. It lasts as long as the queue.
const View *state_view(Recorder *recorder, const rast_camera *camera);

// NULL on failure, and when the scissor leaves nothing to draw: see recorder->error.
const DrawState *state_resolve(Recorder *recorder, const rast_draw_desc *desc, const View *view,
                               const VertexTraits *traits);

// Whether the draw will write depth.
bool state_writes_depth(const rast_state *state, const View *view);

#endif
