#include "common/draw/mesh.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/float_mode.h"
#include "common/draw/context.h"
#include "common/draw/geometry.h"
#include "common/draw/indices.h"

#include <stdlib.h>

static void destroy_data(Shared *shared) {
    MeshData *mesh = (MeshData *)shared;
    Backend *backend = shared->ctx->backend;
    for (size_t use = 0; use < MESH_USES; use++) {
        if (mesh->forms[use].prepared) {
            backend->release_vertices(backend, mesh->forms[use].prepared);
        }
        free(mesh->memory[use]);
    }
    free(mesh->indices);
    free(mesh);
}

IN_DEFAULT_FLOAT_MODE void copy_geometry(MeshData *mesh, const rast_geometry *geometry) {
    const IndexRun run = {geometry->indices, geometry->index_type, RAST_POINTS, 0,
                          mesh->index_count};
    run_expand(&run, 0, run.count, mesh->indices);
    if (run.count) {
        const IndexBounds bounds = index_bounds(mesh->indices, run.count);
        mesh->lowest_index = bounds.lowest;
        mesh->highest_index = bounds.highest;
    }
    Vertices *vertices = &mesh->forms[0];
    *vertices =
        geometry_copy(geometry, &(VertexChoice){.count = geometry->vertex_count}, mesh->memory[0]);
    vertices->lasting = true;
    vertices->mesh_indices = mesh->indices;
    vertices->mesh_index_count = mesh->index_count;
    mesh->colors = vertices_color_bounds(vertices);
}

static MeshData *make_data(rast_context *ctx, const rast_geometry *geometry, rast_error *error) {
    if (!geometry_check(geometry, error)) {
        return NULL;
    }
    MeshData *mesh = malloc(sizeof *mesh);
    if (!mesh) {
        fail_memory(error);
        return NULL;
    }
    const size_t index_count = geometry->indices ? geometry->index_count : geometry->vertex_count;
    const size_t index_bytes = max_size(index_count, 1) * sizeof(uint32_t);
    const size_t vertex_bytes = max_size(geometry_bytes(geometry, geometry->vertex_count), 1);
    *mesh = (MeshData){
        .shared = {ctx, 1, sizeof *mesh + index_bytes + vertex_bytes, 0, destroy_data},
        .topology = geometry->topology,
        .upright = geometry->upright,
        .indexed = geometry->indices != NULL,
        .indices = malloc(index_bytes),
        .index_count = index_count,
        .memory = {malloc(vertex_bytes)},
    };
    if (!mesh->indices || !mesh->memory[0]) {
        destroy_data(&mesh->shared);
        fail_memory(error);
        return NULL;
    }
    const FloatMode mode = float_mode_enter();
    copy_geometry(mesh, geometry);
    float_mode_leave(mode);
    return mesh;
}

Vertices *mesh_vertices(MeshData *mesh, MeshUse use) {
    if (!mesh->forms[0].arrays[ATTRIBUTE_COLOR]) {
        use &= ~(MeshUse)MESH_LINEAR;
    }
    if (!mesh->memory[use]) {
        mesh->memory[use] = malloc(max_size(vertices_adapted_bytes(&mesh->forms[0], use), 1));
        if (!mesh->memory[use]) {
            return NULL;
        }
        mesh->forms[use] = mesh->forms[0];
        mesh->forms[use].prepared = NULL;
        vertices_adapt(&mesh->forms[use], use, mesh->memory[use]);
    }
    return &mesh->forms[use];
}

static void destroy_handle(Handle *handle) {
    rast_mesh_destroy((rast_mesh *)handle);
}

rast_mesh *rast_mesh_create(rast_context *ctx, const rast_geometry *geometry, rast_error *error) {
    if (!ctx) {
        fail(error, "rast_mesh_create needs a context");
        return NULL;
    }
    MeshData *data = make_data(ctx, geometry, error);
    if (!data) {
        return NULL;
    }
    rast_mesh *mesh = malloc(sizeof *mesh);
    if (!mesh) {
        shared_release(&data->shared);
        fail_memory(error);
        return NULL;
    }
    handle_open(&mesh->handle, ctx, destroy_handle);
    mesh->data = data;
    return mesh;
}

bool rast_mesh_update(rast_mesh *mesh, const rast_geometry *geometry, rast_error *error) {
    if (!mesh) {
        return fail(error, "rast_mesh_update needs a mesh");
    }
    MeshData *data = make_data(mesh->handle.ctx, geometry, error);
    if (data) {
        shared_retire(&mesh->data->shared);
        mesh->data = data;
    }
    return data != NULL;
}

void rast_mesh_destroy(rast_mesh *mesh) {
    if (mesh) {
        shared_retire(&mesh->data->shared);
        handle_close(&mesh->handle);
        free(mesh);
    }
}
