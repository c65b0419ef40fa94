// Clipping, in doubles, to the depth range and the guard band.
#ifndef RASTER_CLIP_H
#define RASTER_CLIP_H

#include "raster/assembly.h"

// Returns the number of a new vertex. There must be room for it: see MAX_NEW_VERTICES.
static inline uint32_t add_vertex(Chunk *chunk) {
    chunk->vertices.count += chunk->stride;
    return chunk->vertex_count++;
}

// Appends a vertex at `screen` whose varyings are those of the primitive's corners, weighted.
uint32_t add_mixed_vertex(Chunk *chunk, Quad screen, const uint32_t corners[3],
                          const double weights[3]);

// Cuts a line down to its visible part, replacing its ends. False if there is none.
bool clip_line(Assembly *assembly, uint32_t ends[2]);

// Adds the triangles of a point, a line or a wireframe triangle to assembly->clipped.
void add_stroke(Assembly *assembly, const Triangle *primitive, const DrawState *state);

// The most that one primitive turns into: a wireframe's three clipped lines, or a triangle that
// every plane cuts. Rounding can make a polygon slightly concave, so there is room to spare.
enum { MAX_NEW_VERTICES = 18, MAX_NEW_TRIANGLES = MAX_NEW_VERTICES - 2 };

#endif
