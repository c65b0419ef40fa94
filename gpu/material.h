// Draws that have a material. Their vertices are fetched on the CPU and streamed, since what a
// shader is fed depends on the draw.
#ifndef GPU_MATERIAL_H
#define GPU_MATERIAL_H

#include "gpu/device.h"

// Draws `count` draws of one state.
bool material_draw(Device *device, const rast_target *target, const Draw *draws, size_t count,
                   rast_error *error);

// Frees what material_draw hung on a material's `prepared`. `gl` is NULL if the context is gone.
void material_release(const Gl *gl, void *prepared);

#endif
