// A mesh's primitives are sorted by cell, so that each cell in use is one plain draw of a range.
#include "common/base/error.h"
#include "common/draw/indices.h"
#include "common/mesh/index_list.h"
#include "common/mesh/sheet.h"

#include <stdlib.h>
#include <string.h>

static int32_t cell_of(const rast_geometry *geometry, uint32_t vertex) {
    int32_t cell = 0;
    if (geometry->slots.data) {
        const size_t stride = geometry->slots.stride ? geometry->slots.stride : sizeof cell;
        memcpy(&cell, (const uint8_t *)geometry->slots.data + vertex * stride, sizeof cell);
    }
    return cell;
}

// A counting sort, by the cell of each primitive's last vertex.
static bool sort_by_cell(rast_sheet_mesh *mesh, const rast_sheet *sheet,
                         const rast_geometry *geometry, const IndexList *list, uint32_t *sorted,
                         rast_error *error) {
    const size_t corners = topology_primitive(geometry->topology);
    for (size_t i = 0; i < list->count; i += corners) {
        const int32_t cell = cell_of(geometry, list->indices[i + corners - 1]);
        if (!sheet_check_cell(sheet, cell, error)) {
            return false;
        }
        mesh->parts[cell].range.count += corners;
    }
    const size_t cells = (size_t)sheet_cell_count(sheet);
    for (size_t cell = 0, first = 0; cell < cells; cell++) {
        const size_t count = mesh->parts[cell].range.count;
        mesh->parts[cell] = (SheetPart){sheet->cells[cell], {first, 0}};
        first += count;
    }
    for (size_t i = 0; i < list->count; i += corners) {
        rast_range *range = &mesh->parts[cell_of(geometry, list->indices[i + corners - 1])].range;
        memcpy(sorted + range->first + range->count, list->indices + i, corners * sizeof *sorted);
        range->count += corners;
    }
    for (size_t cell = 0; cell < cells; cell++) {
        if (mesh->parts[cell].range.count > 0) {
            mesh->parts[mesh->part_count++] = mesh->parts[cell];
        }
    }
    return true;
}

static rast_geometry with_sorted_indices(rast_geometry geometry, const uint32_t *indices,
                                         size_t count) {
    static const rast_topology LISTS[] = {
        [PRIMITIVE_POINT] = RAST_POINTS, RAST_LINES, RAST_TRIANGLES};
    geometry.topology = LISTS[topology_primitive(geometry.topology)];
    geometry.indices = indices;
    geometry.index_count = count;
    geometry.index_type = RAST_INDEX_32;
    geometry.slots = (rast_array){0};
    return geometry;
}

rast_sheet_mesh *rast_sheet_mesh_create(const rast_sheet *sheet, const rast_geometry *geometry,
                                        rast_error *error) {
    IndexList list;
    if (!sheet || !geometry || geometry->slots.format == RAST_FORMAT_FLOAT1) {
        error_set(error, RAST_ERROR_INPUT, "a sheet's mesh needs geometry with integer slots");
        return NULL;
    }
    if (!index_list_create(&list, geometry, geometry->topology, error)) {
        return NULL;
    }
    rast_sheet_mesh *mesh =
        calloc(1, sizeof *mesh + (size_t)sheet_cell_count(sheet) * sizeof(SheetPart));
    uint32_t *sorted = calloc(list.count + 1, sizeof *sorted);
    if (((mesh && sorted) || fail_memory(error)) &&
        sort_by_cell(mesh, sheet, geometry, &list, sorted, error)) {
        const rast_geometry by_cell = with_sorted_indices(*geometry, sorted, list.count);
        mesh->mesh = rast_mesh_create(sheet->ctx, &by_cell, error);
    }
    free(sorted);
    free(list.indices);
    if (mesh && !mesh->mesh) {
        free(mesh);
        return NULL;
    }
    return mesh;
}

void rast_sheet_mesh_destroy(rast_sheet_mesh *mesh) {
    if (mesh) {
        rast_mesh_destroy(mesh->mesh);
        free(mesh);
    }
}

bool rast_draw_sheet_mesh(rast_context *ctx, const rast_sheet_mesh *mesh,
                          const rast_draw_desc *draw) {
    if (!mesh || !draw) {
        return rast_draw(ctx, NULL); // so that the pass fails
    }
    rast_draw_desc part = *draw;
    part.mesh = mesh->mesh;
    part.geometry = NULL;
    part.textures = NULL;
    part.texture_count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < mesh->part_count; i++) {
        part.texture = mesh->parts[i].texture;
        part.range = &mesh->parts[i].range;
        ok = rast_draw(ctx, &part);
    }
    return ok;
}
