// A geometry's own named attributes, which only vertex shaders read.
#ifndef COMMON_DRAW_ATTRIBUTES_H
#define COMMON_DRAW_ATTRIBUTES_H

#include "common/draw/geometry.h"

struct CustomArray {
    char name[RAST_MAX_NAME + 1];
    rast_format format; // of `values`: never RAST_FORMAT_DEFAULT or RAST_FORMAT_RGBA8
    uint32_t words;
    bool integer;
    const void *values; // packed
};

bool customs_check(const rast_geometry *geometry, rast_error *error);
size_t customs_bytes(const rast_geometry *geometry, size_t vertex_count);
// `memory` is aligned for a pointer. Returns where the copy ends.
void *customs_copy(const rast_geometry *geometry, const VertexChoice *choice, void *memory,
                   Vertices *vertices);

// NULL if the vertices have none of that name.
const CustomArray *custom_named(const Vertices *vertices, const char *name);

#endif
