// Geometry describes the caller's vertex arrays. A draw can take it directly, or it can be copied
// once into a mesh, which is quicker to draw many times.
#ifndef RASTRUM_MESH_H
#define RASTRUM_MESH_H

#include "types.h"

typedef enum rast_format {
    RAST_FORMAT_DEFAULT, // given for each array in rast_geometry
    RAST_FORMAT_FLOAT1,
    RAST_FORMAT_FLOAT2,
    RAST_FORMAT_FLOAT3,
    RAST_FORMAT_FLOAT4,
    RAST_FORMAT_RGBA8, // four bytes, each from 0 to 255
    RAST_FORMAT_INT32,
} rast_format;

// One value a vertex. It needs no alignment, so interleaved arrays can be packed in any way.
typedef struct rast_array {
    const void *data;
    size_t stride; // bytes; default: the size of one value
    rast_format format;
} rast_array;

// An input of a material's vertex shader. Its format must be given.
typedef struct rast_attribute {
    const char *name;
    rast_array values;
} rast_attribute;

typedef enum rast_index_type { RAST_INDEX_32, RAST_INDEX_16, RAST_INDEX_8 } rast_index_type;

typedef enum rast_topology {
    RAST_TRIANGLES,
    RAST_TRIANGLE_STRIP,
    RAST_TRIANGLE_FAN,
    RAST_LINES,
    RAST_LINE_STRIP,
    RAST_LINE_LOOP,
    RAST_POINTS,
} rast_topology;

// IDs and slots are flat: a primitive takes them from its last vertex.
typedef struct rast_geometry {
    size_t vertex_count;
    rast_array positions; // required: FLOAT3 (default) or FLOAT2
    rast_array uvs;       // FLOAT2
    rast_array colors;    // FLOAT4 (default), FLOAT3 or RGBA8; straight alpha
    rast_array normals;   // FLOAT3
    rast_array ids;       // INT32; they replace the draw's ID
    rast_array slots;     // INT32 (default) or FLOAT1: which of the draw's `textures`
    rast_array tilings;   // FLOAT1: multiplies the vertex's UV
    const rast_attribute *attributes;
    size_t attribute_count;

    const void *indices; // unsigned; NULL takes the vertices in order
    size_t index_count;
    rast_index_type index_type;
    rast_topology topology;

    // The shape is given with y pointing down. Under any camera but the pixel camera its y is
    // negated, so that it stays upright and keeps its winding.
    bool upright;
} rast_geometry;

// Copies the arrays. Indices are checked when the mesh is drawn, since a base vertex moves them.
RAST_API rast_mesh *rast_mesh_create(rast_context *ctx, const rast_geometry *geometry,
                                     rast_error *error);

// Replaces the whole mesh. Draws already made keep the old one, as does a failed call.
RAST_API bool rast_mesh_update(rast_mesh *mesh, const rast_geometry *geometry, rast_error *error);

// Accepts NULL. Draws already made are not affected.
RAST_API void rast_mesh_destroy(rast_mesh *mesh);

#endif
