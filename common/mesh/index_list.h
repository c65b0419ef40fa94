// The indices of a caller's geometry, checked and spelt out.
#ifndef COMMON_MESH_INDEX_LIST_H
#define COMMON_MESH_INDEX_LIST_H

#include <rastrum/mesh.h>

// free(list.indices) releases it.
typedef struct IndexList {
    uint32_t *indices;
    size_t count;
} IndexList;

// Lists each primitive's vertices, reading the geometry as `topology`. As points, that is the
// indices themselves.
bool index_list_create(IndexList *list, const rast_geometry *geometry, rast_topology topology,
                       rast_error *error);

#endif
