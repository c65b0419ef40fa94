// The vertex stage of a draw that has a material.
#ifndef RASTER_MATERIAL_VERTEX_H
#define RASTER_MATERIAL_VERTEX_H

#include "common/draw/geometry.h"
#include "raster/assembly.h"

// Writes each chosen vertex's varyings into `vertices` and, if the material has a vertex shader,
// its position into `positions`. Its flat values wait in assembly->flat_cells.
bool material_add_vertices(Assembly *assembly, const Draw *draw, const VertexChoice *choice,
                           Quad *positions, Quad *vertices);

// Whether each primitive needs a flat Quad of its own.
bool material_varies_by_primitive(const DrawState *state);

// Hangs the constants that the fragment shader reads on the primitives' flat Quads. `first_vertex`
// is the number of the first of the vertices that were added last.
bool material_add_constants(Assembly *assembly, const Draw *draw, const Triangle *primitives,
                            size_t count, size_t first_vertex);

#endif
