// Reads the caller's vertex and index arrays into the form that back ends take.
#ifndef COMMON_DRAW_GEOMETRY_H
#define COMMON_DRAW_GEOMETRY_H

#include "common/draw/indices.h"

// Checks all but the values of the indices.
bool geometry_check(const rast_geometry *geometry, rast_error *error);

// `count` vertices, counted from `first`: in order, or as `picks` lists them.
typedef struct VertexChoice {
    size_t first, count;
    const uint32_t *picks;
} VertexChoice;

// The sum wraps, since `first` may be a negative base vertex.
static inline size_t chosen_vertex(const VertexChoice *choice, size_t i) {
    return (uint32_t)(choice->first + (choice->picks ? choice->picks[i] : i));
}

// The span of vertices that a list of indices reaches, with the list rewritten to count from its
// start. If that span is sparse, one vertex for each index: the list then becomes the picks.
VertexChoice choose_vertices(uint32_t *list, size_t count, IndexBounds bounds, int32_t base_vertex);

size_t geometry_bytes(const rast_geometry *geometry, size_t vertex_count);
// Packs an array whose format is given and has `words` components.
void array_copy(const rast_array *array, size_t words, const VertexChoice *choice, float *to);
Vertices geometry_copy(const rast_geometry *geometry, const VertexChoice *choice, void *memory);

// The way back: geometry with no indices, which points into `vertices` and `attributes`.
rast_geometry vertices_as_geometry(const Vertices *vertices,
                                   rast_attribute attributes[RAST_MAX_ATTRIBUTES]);

ColorBounds vertices_color_bounds(const Vertices *vertices);

// Points `vertices` at copies, made in `memory`, of those arrays that this use changes.
size_t vertices_adapted_bytes(const Vertices *vertices, MeshUse use);
void vertices_adapt(Vertices *vertices, MeshUse use, void *memory);

#endif
