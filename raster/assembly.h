// The geometry stages: vertex transform, clipping, culling and binning of one chunk.
#ifndef RASTER_ASSEMBLY_H
#define RASTER_ASSEMBLY_H

#include "raster/wave.h"

// One thread's work in progress.
typedef struct Assembly {
    const Wave *wave;
    Chunk *chunk;
    LIST(Quad) positions; // by vertex number: x*w, y*w, nearness*w, w
    Triangles primitives; // as drawn
    Triangles clipped;    // the same as triangles inside the guard band, if that takes any change
    Triangles kept;       // those that may cover a sample
    LIST(TileSpan) spans; // by place in `kept`
    bool has_strokes;     // lines, points or wireframes

    // For materials.
    LIST(Cell) flat_cells;
    void *registers;          // allocated when first needed
    const Pipeline *prepared; // whose uniforms they hold
} Assembly;

// Fills in the chunk, given its start and count. These all fail only when memory runs out.
bool assemble_chunk(Assembly *assembly, const Wave *wave, Chunk *chunk);
void assembly_free(Assembly *assembly);

// Adds the vertices, flat values and primitives of part of a draw.
bool add_primitives(Assembly *assembly, const Draw *draw, size_t first, size_t count);

// Fills `clipped` from `primitives`.
bool clip_primitives(Assembly *assembly);

// Triangles are singled out because dividing by a constant is several times quicker.
static inline size_t primitives_in(const Draw *draw) {
    return draw->state->primitive == PRIMITIVE_TRIANGLE
               ? draw->index_count / 3
               : draw->index_count / draw->state->primitive;
}

static inline Quad *vertex_at(const Chunk *chunk, size_t number) {
    return chunk->vertices.items + number * chunk->stride;
}

static inline const Pipeline *pipeline_of(const Wave *wave, const Draw *draw) {
    return &wave->pipelines->all.items[wave->pipelines->first.items[draw->state->index]];
}

#endif
