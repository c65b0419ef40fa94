// Vertex data in the one form that back ends read.
#ifndef COMMON_DRAW_MESH_H
#define COMMON_DRAW_MESH_H

#include "common/draw/resource.h"

#include <rastrum/mesh.h>

typedef enum Attribute {
    ATTRIBUTE_POSITION, // 3 floats; the only one that is always there
    ATTRIBUTE_UV,       // 2 floats
    ATTRIBUTE_COLOR,    // 4 floats, straight alpha; decoded if the target is linear
    ATTRIBUTE_NORMAL,   // 3 floats
    ATTRIBUTE_ID,       // int32_t
    ATTRIBUTE_SLOT,     // int32_t, not yet clamped to the draw's textures
    ATTRIBUTE_TILING,   // 1 float
    ATTRIBUTE_COUNT,
} Attribute;

// Four-byte words in one value of each attribute.
extern const size_t ATTRIBUTE_WORDS[ATTRIBUTE_COUNT];

typedef struct CustomArray CustomArray;

typedef struct Vertices {
    uint32_t count;
    const void *arrays[ATTRIBUTE_COUNT]; // packed; NULL for those that the geometry lacks
    const CustomArray *customs;
    size_t custom_count;
    // These belong to a mesh, so a back end may keep its own copy in `prepared`. Other vertices
    // last only as long as their queue.
    bool lasting;
    const uint32_t *mesh_indices; // if lasting: a draw's indices lie in here, or else in its queue
    size_t mesh_index_count;
    void *prepared;
} Vertices;

// How a draw uses a mesh, as a set of flags.
typedef uint32_t MeshUse;
enum { MESH_Y_UP = 1, MESH_LINEAR = 2, MESH_USES = 4 };

typedef struct ColorBounds {
    bool bright;      // some component is above 1, and finite
    bool translucent; // some alpha is not 1
} ColorBounds;

typedef struct MeshData {
    Shared shared;
    rast_topology topology;
    bool upright;
    bool indexed; // the caller gave indices; if not, `indices` counts up
    ColorBounds colors;
    uint32_t *indices;
    size_t index_count;
    uint32_t lowest_index, highest_index;
    Vertices forms[MESH_USES]; // by use; [0] is as given, and the others are made on demand
    void *memory[MESH_USES];
} MeshData;

struct rast_mesh {
    Handle handle;
    MeshData *data;
};

// NULL when memory runs out.
Vertices *mesh_vertices(MeshData *mesh, MeshUse use);

#endif
