// Geometry that owns its arrays, as the builders return it.
#ifndef COMMON_MESH_BUILT_H
#define COMMON_MESH_BUILT_H

#include "common/base/error.h"

#include <rastrum/shapes.h>

// The optional arrays, as a set of flags.
typedef uint32_t BuiltArrays;
enum { BUILT_IDS = 1, BUILT_SLOTS = 2 };

// One allocation. The counts in `geometry` start at 0 and grow as it is filled.
typedef struct Built {
    rast_geometry geometry;
    rast_vec3 *positions, *normals;
    rast_vec2 *uvs;
    uint32_t *indices;
    int32_t *ids, *slots;
} Built;

// For a builder, whose failure is NULL.
#define no_geometry(error, ...) (error_set(error, RAST_ERROR_INPUT, __VA_ARGS__), NULL)

// With room for that many vertices and indices. Refuses more than a mesh can hold.
Built *built_create(size_t vertices, size_t indices, BuiltArrays arrays, rast_error *error);

// Returns the vertex's index.
static inline uint32_t built_add_vertex(Built *built, rast_vec3 position, rast_vec2 uv,
                                        rast_vec3 normal) {
    const size_t index = built->geometry.vertex_count++;
    built->positions[index] = position;
    built->uvs[index] = uv;
    built->normals[index] = normal;
    return (uint32_t)index;
}

// A vertex of a flat shape, which faces the viewer.
static inline uint32_t built_add_point(Built *built, rast_vec2 position, rast_vec2 uv) {
    return built_add_vertex(built, (rast_vec3){position.x, position.y, 0}, uv,
                            (rast_vec3){0, 0, 1});
}

static inline void built_add_triangle(Built *built, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *triangle = built->indices + built->geometry.index_count;
    triangle[0] = a;
    triangle[1] = b;
    triangle[2] = c;
    built->geometry.index_count += 3;
}

static inline void built_add_quad(Built *built, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    built_add_triangle(built, a, b, c);
    built_add_triangle(built, a, c, d);
}

// The UVs of a quad's corners: counter-clockwise in the picture, from the top left.
static const rast_vec2 QUAD_CORNERS[4] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};

// The corners of each face of the unit cube, with y pointing up, in the order of QUAD_CORNERS.
typedef struct CubeFace {
    rast_vec3 corners[4];
    rast_vec3 normal;
} CubeFace;

extern const CubeFace CUBE_FACES[RAST_FACE_COUNT];

#endif
