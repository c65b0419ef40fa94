// What OpenGL may make of a draw that has a material.
//
// This runs our own compiler's programs, so it says only whether a difference could come from
// precision. A fault in the compiler, or in the driver's, leaves GL's pixel outside the range.
#ifndef COMMON_PARITY_MATERIAL_H
#define COMMON_PARITY_MATERIAL_H

#include "common/parity/interpret.h"
#include "common/parity/shape.h"

// What a vertex hands on: the varyings, then the flats.
typedef struct ShadedVertex {
    Corner corner;
    Span point_size;
    Range values[2 * SHADER_MAX_VARYINGS];
} ShadedVertex;

typedef struct MaterialReplay {
    const Draw *draw;
    const Setting *setting;
    const Sampler *samplers[SHADER_MAX_SAMPLERS];
    Interpreter interpreters[STAGE_COUNT];
    ShadedVertex vertices[3]; // of the primitive in hand
    Lanes registers[STAGE_COUNT][PROGRAM_MAX_VECTORS];
} MaterialReplay;

// The samplers must be filled in already.
void material_start_draw(MaterialReplay *material, const Setting *setting, const Draw *draw,
                         const Encoding *encoding, Cause cause);

// Fills in material->vertices[corner], whose `corner` is given as the built-in transform has it.
void material_shade_vertex(MaterialReplay *material, size_t corner, uint32_t vertex);

// At the centre of pixel (x, y). The shape's `vertices` are corner numbers. `id` is left alone
// unless the shader gives one. Returns whether the fragment escapes being discarded.
Answer material_shade_pixel(MaterialReplay *material, const Shape *shape, int32_t x, int32_t y,
                            Span color[4], Span *id);

#endif
