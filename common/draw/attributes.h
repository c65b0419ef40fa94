// A geometry's own named attributes, which only vertex shaders read.
#ifndef COMMON_DRAW_ATTRIBUTES_H
#define COMMON_DRAW_ATTRIBUTES_H

#include "common/draw/geometry.h"

// A mesh's arrays lie one after another, and hold no pointer, so they can be moved and compared.
struct CustomArray {
    char name[RAST_MAX_NAME + 1];
    rast_format format; // never RAST_FORMAT_DEFAULT or RAST_FORMAT_RGBA8
    uint32_t words;     // in one value
    float values[];     // packed; their bits, for RAST_FORMAT_INT32
};

static inline const CustomArray *custom_next(const CustomArray *custom, size_t vertex_count) {
    return (const CustomArray *)(custom->values + custom->words * vertex_count);
}

bool customs_check(const rast_geometry *geometry, rast_error *error);
size_t customs_bytes(const rast_geometry *geometry, size_t vertex_count);
// Returns where the copy ends.
void *customs_copy(const rast_geometry *geometry, const VertexChoice *choice, void *memory,
                   Vertices *vertices);

// Describes the vertices' arrays as a caller would. Returns how many there are.
size_t customs_describe(const Vertices *vertices, rast_attribute *attributes);

// NULL if the vertices have none of that name.
const CustomArray *custom_named(const Vertices *vertices, const char *name);

#endif
