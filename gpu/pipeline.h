// A DrawState as GL's fixed-function state and a program.
#ifndef GPU_PIPELINE_H
#define GPU_PIPELINE_H

#include "gpu/program.h"

// The part of a program's key that the state decides. The rest depends on the vertices.
ProgramKey pipeline_key(const Device *device, const DrawState *state, const rast_target *target);

// Sets everything but the program and the textures.
void pipeline_set_fixed(const Device *device, const DrawState *state, const rast_target *target);

// Of the program in use.
void pipeline_set_state_uniforms(const Gl *gl, const Program *program, const DrawState *state,
                                 const rast_target *target);
void pipeline_set_draw_uniforms(const Gl *gl, const Program *program, const Draw *draw);

#endif
