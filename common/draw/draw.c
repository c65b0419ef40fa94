#include "common/draw/draw.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/memory.h"
#include "common/draw/feeds.h"
#include "common/draw/geometry.h"
#include "common/draw/indices.h"
#include "common/draw/material.h"
#include "common/draw/state.h"

// What has to be copied is queued in pieces, so that one huge call stays within the budget.
enum { PIECE_PRIMITIVES = 8192 };

// A draw call, whether its vertices are a mesh's or the caller's.
typedef struct Call {
    const rast_draw_desc *desc;
    MeshData *mesh; // or NULL
    IndexRun run;
    size_t vertex_count;
    bool upright;
} Call;

static bool read_source(Recorder *recorder, const rast_draw_desc *desc, Call *call) {
    const rast_geometry *geometry = desc->geometry;
    if (!desc->mesh == !geometry) {
        return fail(&recorder->error, "give either a mesh or a geometry");
    }
    if (geometry) {
        const size_t count = geometry->indices ? geometry->index_count : geometry->vertex_count;
        *call = (Call){desc,
                       NULL,
                       {geometry->indices, geometry->index_type, geometry->topology, 0, count},
                       geometry->vertex_count,
                       geometry->upright};
        return geometry_check(geometry, &recorder->error);
    }
    if (desc->mesh->handle.ctx != recorder->queue.target->handle.ctx) {
        return fail(&recorder->error, "the mesh belongs to another context");
    }
    MeshData *mesh = desc->mesh->data;
    *call = (Call){desc,
                   mesh,
                   {mesh->indices, RAST_INDEX_32, mesh->topology, 0, mesh->index_count},
                   mesh->forms[0].count,
                   mesh->upright};
    return true;
}

static bool apply_range(const rast_range *range, IndexRun *run, rast_error *error) {
    if (range->first > run->count || range->count > run->count - range->first) {
        return fail(error, "the range of %zu from %zu runs past the end, at %zu", range->count,
                    range->first, run->count);
    }
    run->first = range->first;
    run->count = range->count;
    return true;
}

static bool bounds_fit(const Call *call, IndexBounds bounds) {
    const int64_t base = call->desc->base_vertex;
    return bounds.lowest + base >= 0 && bounds.highest + base < (int64_t)call->vertex_count;
}

static bool check_bounds(const Call *call, IndexBounds bounds, rast_error *error) {
    const int64_t base = call->desc->base_vertex;
    const int64_t wrong = bounds.lowest + base < 0 ? bounds.lowest + base : bounds.highest + base;
    return bounds_fit(call, bounds) ||
           fail(error, "index %lld%s is out of range: there are %zu vertices", (long long)wrong,
                base ? " (with the base vertex)" : "", call->vertex_count);
}

static bool same_range(const DepthRange *a, const DepthRange *b) {
    return a->z_near == b->z_near && a->z_far == b->z_far && a->perspective == b->perspective;
}

// Draws the queue first if it is full, or if the depth so far must be read with another camera.
static const View *start_piece(Recorder *recorder, const rast_state *state) {
    if (recorder_is_full(recorder) && !recorder_flush(recorder, false)) {
        return NULL;
    }
    const View *view = state_view(recorder, state->camera);
    rast_target *target = recorder->queue.target;
    if (!view || !target->nearness || !state_writes_depth(state, view)) {
        return view;
    }
    const DepthRange range = view->range;
    if (recorder->depth_written && !same_range(&range, &target->range)) {
        if (!recorder_flush(recorder, true) || !target_settle_depth(target, &recorder->error)) {
            return NULL;
        }
        view = state_view(recorder, state->camera);
    }
    target->range = range;
    recorder->depth_written = true;
    return view;
}

static bool expand_indices(Recorder *recorder, const Call *call, size_t count, uint32_t **list,
                           Draw *draw) {
    *list = recorder_copy(recorder, NULL, draw->index_count * sizeof **list);
    if (*list) {
        run_expand(&call->run, draw->first_primitive, count, *list);
    }
    draw->indices = *list;
    return *list != NULL;
}

static bool refer_to_mesh(Recorder *recorder, const Call *call, size_t count, MeshUse use,
                          Draw *draw) {
    MeshData *mesh = call->mesh;
    uint32_t *list;
    if (topology_is_list(mesh->topology)) {
        draw->indices = mesh->indices + call->run.first;
    } else if (!expand_indices(recorder, call, count, &list, draw)) {
        return false;
    }
    if (!bounds_fit(call, (IndexBounds){mesh->lowest_index, mesh->highest_index}) &&
        !check_bounds(call, index_bounds(draw->indices, draw->index_count), &recorder->error)) {
        return false;
    }
    draw->base_vertex = call->desc->base_vertex;
    draw->vertices = use ? mesh_vertices(mesh, use) : &mesh->forms[0];
    return (draw->vertices || fail_memory(&recorder->error)) &&
           recorder_hold(recorder, &mesh->shared);
}

static bool copy_vertices(Recorder *recorder, const rast_geometry *geometry,
                          const VertexChoice *choice, MeshUse use, Draw *draw) {
    Vertices *vertices =
        recorder_copy(recorder, NULL, sizeof *vertices + geometry_bytes(geometry, choice->count));
    if (!vertices) {
        return false;
    }
    *vertices = geometry_copy(geometry, choice, vertices + 1);
    draw->vertices = vertices;
    if (use) {
        void *memory = recorder_copy(recorder, NULL, vertices_adapted_bytes(vertices, use));
        if (!memory) {
            return false;
        }
        vertices_adapt(vertices, use, memory);
    }
    return true;
}

static bool copy_geometry(Recorder *recorder, const Call *call, size_t count, MeshUse use,
                          Draw *draw) {
    uint32_t *list;
    if (!expand_indices(recorder, call, count, &list, draw)) {
        return false;
    }
    const IndexBounds bounds = index_bounds(list, draw->index_count);
    if (!check_bounds(call, bounds, &recorder->error)) {
        return false;
    }
    const VertexChoice choice =
        choose_vertices(list, draw->index_count, bounds, call->desc->base_vertex);
    if (!copy_vertices(recorder, call->desc->geometry, &choice, use, draw)) {
        return false;
    }
    for (uint32_t i = 0; choice.picks && i < draw->index_count; i++) {
        list[i] = i;
    }
    draw->base_vertex = 0;
    return true;
}

static void set_values(const Recorder *recorder, const rast_draw_desc *desc, Draw *draw) {
    const rast_uv_transform *uv = &desc->uv;
    const bool untiled = uv->tiling.x == 0 && uv->tiling.y == 0 && !uv->exact_tiling;
    draw->id = desc->id.set ? desc->id.value : RAST_NO_ID;
    draw->number = recorder->calls;
    recorder_color(recorder, desc->tint.set ? &desc->tint : &(rast_color){1, 1, 1, 1, true},
                   draw->tint);
    draw->uv_scale[0] = untiled ? 1 : uv->tiling.x;
    draw->uv_scale[1] = untiled ? 1 : uv->tiling.y;
    draw->uv_offset[0] = uv->offset.x + uv->scroll.x * recorder->queue.time;
    draw->uv_offset[1] = uv->offset.y + uv->scroll.y * recorder->queue.time;
    draw->model = desc->model ? *desc->model : IDENTITY;
}

// Other cores read the list in the last frame, and getting a line back from one takes as long as
// recording several draws.
static void prefetch_later_draw(const Recorder *recorder) {
    const size_t later = recorder->draws.count + 16;
    for (size_t i = 0; later < recorder->draws.capacity && i < sizeof(Draw); i += CACHE_LINE) {
        prefetch_to_write((const char *)&recorder->draws.items[later] + i);
    }
}

static bool record_piece(Recorder *recorder, const Call *call, size_t first, size_t count) {
    const View *view = start_piece(recorder, &call->desc->state);
    if (!view || !(list_reserve(&recorder->draws, 1) || fail_memory(&recorder->error))) {
        return false;
    }
    const Primitive primitive = topology_primitive(call->run.topology);
    const bool y_up = call->upright && view->camera.type != RAST_CAMERA_PIXELS;
    const MeshUse use = (y_up ? MESH_Y_UP : 0) | (recorder->queue.target->linear ? MESH_LINEAR : 0);
    Draw *draw = &recorder->draws.items[recorder->draws.count];
    prefetch_later_draw(recorder);
    draw->first_primitive = (uint32_t)first;
    draw->index_count = (uint32_t)(count * primitive);
    if (call->mesh ? !refer_to_mesh(recorder, call, count, use, draw)
                   : !copy_geometry(recorder, call, count, use, draw)) {
        return false;
    }
    const VertexTraits traits = {
        .primitive = primitive,
        .has_colors = draw->vertices->arrays[ATTRIBUTE_COLOR] != NULL,
        .has_ids = draw->vertices->arrays[ATTRIBUTE_ID] != NULL,
        .colors = call->mesh ? call->mesh->colors : vertices_color_bounds(draw->vertices),
        .draw = draw,
    };
    draw->state = state_resolve(recorder, call->desc, view, &traits);
    const Shader *shader = draw->state ? state_shader(draw->state) : NULL;
    if (draw->state && (!shader || feeds_check(shader, draw->vertices, &recorder->error))) {
        set_values(recorder, call->desc, draw);
        if (++recorder->draws.count % DRAWS_PER_LOOK_AHEAD == 0) {
            return recorder_look_ahead(recorder);
        }
    }
    return recorder->error.status == RAST_OK;
}

bool draw_record(Recorder *recorder, const rast_draw_desc *desc) {
    Call call;
    if (!read_source(recorder, desc, &call) ||
        (desc->range && !apply_range(desc->range, &call.run, &recorder->error))) {
        return false;
    }
    const size_t count = run_primitives(&call.run);
    const size_t step = call.mesh && topology_is_list(call.run.topology) ? count : PIECE_PRIMITIVES;
    for (size_t first = 0; first < count; first += step) {
        if (!record_piece(recorder, &call, first, min_size(step, count - first))) {
            return false;
        }
    }
    return true;
}
