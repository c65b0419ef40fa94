// Turns a lit draw into one with a material: its own, or a built-in one.
#ifndef COMMON_LIGHT_SURFACE_H
#define COMMON_LIGHT_SURFACE_H

#include "common/draw/recorder.h"

// Keeps the pass's lighting, which may be NULL, until surfaces_end.
bool surfaces_begin(Recorder *recorder, const rast_lighting *lighting);
void surfaces_end(Recorder *recorder);

static inline const rast_surface *surface_of(const rast_state *state) {
    static const rast_surface plain = {0};
    return state->surface ? state->surface : &plain;
}

// The lighting that a draw of the open pass gets, or NULL.
LightingData *surface_lighting(const Recorder *recorder, const rast_state *state);

// NULL if the draw has none.
const rast_texture *surface_normal_map(const rast_draw_desc *desc);

// Stands in for material_resolve wherever lighting may be at work. `draw` has its vertices and
// indices, and `state` its view, textures and primitive.
bool surface_resolve(Recorder *recorder, const rast_draw_desc *desc, const Draw *draw,
                     TextureImage **images, DrawState *state);

#endif
