// Turns any index type and topology into a plain list of primitives.
#ifndef COMMON_DRAW_INDICES_H
#define COMMON_DRAW_INDICES_H

#include "common/draw/backend.h"

// A run of the caller's indices.
typedef struct IndexRun {
    const void *indices; // NULL counts up
    rast_index_type type;
    rast_topology topology;
    size_t first, count;
} IndexRun;

typedef struct IndexBounds {
    uint32_t lowest, highest;
} IndexBounds;

static inline Primitive topology_primitive(rast_topology topology) {
    if (topology == RAST_POINTS) {
        return PRIMITIVE_POINT;
    }
    return topology >= RAST_LINES ? PRIMITIVE_LINE : PRIMITIVE_TRIANGLE;
}

static inline bool topology_is_list(rast_topology topology) {
    return topology == RAST_TRIANGLES || topology == RAST_LINES || topology == RAST_POINTS;
}

// Indices left over at the end are ignored, as in GL.
static inline size_t run_primitives(const IndexRun *run) {
    switch (run->topology) {
    case RAST_TRIANGLES: return run->count / 3;
    case RAST_LINES: return run->count / 2;
    case RAST_POINTS: return run->count;
    case RAST_LINE_LOOP: return run->count < 2 ? 0 : run->count;
    case RAST_LINE_STRIP: return run->count < 2 ? 0 : run->count - 1;
    default: return run->count < 3 ? 0 : run->count - 2;
    }
}

// Writes the indices of `count` primitives, from primitive `first` on.
void run_expand(const IndexRun *run, size_t first, size_t count, uint32_t *list);

// `count` is at least 1.
IndexBounds index_bounds(const uint32_t *list, size_t count);

#endif
