#include "common/mesh/index_list.h"

#include "common/base/error.h"
#include "common/draw/geometry.h"
#include "common/draw/indices.h"

#include <stdlib.h>

bool index_list_create(IndexList *list, const rast_geometry *geometry, rast_topology topology,
                       rast_error *error) {
    *list = (IndexList){0};
    if (!geometry_check(geometry, error)) {
        return false;
    }
    const IndexRun run = {geometry->indices, geometry->index_type, topology, 0,
                          geometry->indices ? geometry->index_count : geometry->vertex_count};
    const size_t count = run_primitives(&run) * topology_primitive(topology);
    uint32_t *indices = calloc(count + 1, sizeof *indices);
    if (!indices) {
        return fail_memory(error);
    }
    run_expand(&run, 0, run_primitives(&run), indices);
    const uint32_t highest = count ? index_bounds(indices, count).highest : 0;
    if (count && highest >= geometry->vertex_count) {
        free(indices);
        return fail(error, "index %u is out of range: there are %zu vertices", highest,
                    geometry->vertex_count);
    }
    *list = (IndexList){indices, count};
    return true;
}
