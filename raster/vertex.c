// The built-in vertex stage. It works a vertex at a time on four-word vectors, which suits a
// sprite's four vertices as well as a mesh's thousands.
#include "raster/assembly.h"

#include "raster/channel.h"
#include "raster/kernel_sets.h"
#include "raster/material_vertex.h"

enum { FEW_VERTICES = 32 }; // quicker to transform them all than to find out which are used

// A span of the mesh's vertices or, where the indices are scattered, one for each.
static VertexChoice choose_run(const Kernels *kernels, const Draw *draw, const uint32_t *indices,
                               size_t index_count) {
    if (draw->vertices->count <= min_size(index_count, FEW_VERTICES)) {
        return (VertexChoice){0, draw->vertices->count, NULL};
    }
    const IndexBounds bounds = kernels->bound_indices(indices, index_count);
    const uint32_t base = (uint32_t)draw->base_vertex;
    if (bounds.highest - bounds.lowest < index_count) {
        return (VertexChoice){bounds.lowest + base, bounds.highest - bounds.lowest + 1, NULL};
    }
    return (VertexChoice){base, index_count, indices};
}

static void transform_positions(const Draw *draw, const VertexChoice *run, Quad *out) {
    const Quad *view = (const Quad *)draw->state->view->to_screen.m;
    Quad columns[4];
    for (size_t i = 0; i < 4; i++) {
        const float *m = &draw->model.m[4 * i];
        columns[i] = (view[0] * m[0] + view[1] * m[1]) + (view[2] * m[2] + view[3] * m[3]);
    }
    const float *positions = draw->vertices->arrays[ATTRIBUTE_POSITION];
    for (size_t i = 0; i < run->count; i++) {
        const float *p = positions + 3 * chosen_vertex(run, i);
        out[i] = (columns[0] * p[0] + columns[1] * p[1]) + (columns[2] * p[2] + columns[3]);
    }
}

static void transform_uvs(const Draw *draw, const VertexChoice *run, Quad *out, size_t stride) {
    const float *uvs = draw->vertices->arrays[ATTRIBUTE_UV];
    const float *tilings = draw->vertices->arrays[ATTRIBUTE_TILING];
    const Quad scale = {draw->uv_scale[0], draw->uv_scale[1]};
    const Quad offset = {draw->uv_offset[0], draw->uv_offset[1]};
    for (size_t i = 0; i < run->count; i++) {
        const size_t vertex = chosen_vertex(run, i);
        Quad uv = uvs ? (Quad){uvs[2 * vertex], uvs[2 * vertex + 1]} : (Quad){0};
        if (tilings) {
            uv *= tilings[vertex];
        }
        out[i * stride] = uv * scale + offset;
    }
}

static void tint_colors(const Draw *draw, const VertexChoice *run, Quad *out, size_t stride) {
    const Quad *colors = draw->vertices->arrays[ATTRIBUTE_COLOR];
    const Quad tint = *(const Quad *)draw->tint;
    const Quad white = {1, 1, 1, 1};
    for (size_t i = 0; i < run->count; i++) {
        out[i * stride] = tint * *(colors ? &colors[chosen_vertex(run, i)] : &white);
    }
}

static bool add_vertices(Assembly *assembly, const Draw *draw, const VertexChoice *run) {
    Chunk *chunk = assembly->chunk;
    const size_t stride = chunk->stride;
    if (!list_reserve(&assembly->positions, run->count) ||
        !list_reserve(&chunk->vertices, run->count * stride)) {
        return false;
    }
    Quad *positions = assembly->positions.items + assembly->positions.count;
    Quad *vertices = chunk->vertices.items + chunk->vertices.count;
    const Shader *shader = state_shader(draw->state);
    if (!shader || !shader->programs[STAGE_VERTEX]) {
        transform_positions(draw, run, positions);
    }
    const Pipeline *pipeline = pipeline_of(assembly->wave, draw);
    if (shader) {
        if (!material_add_vertices(assembly, draw, run, positions, vertices)) {
            return false;
        }
    } else if (vertex_stride(pipeline->varyings) < stride) { // setup reads the others' varyings too
        memset(vertices, 0, run->count * stride * sizeof(Quad));
    }
    if (pipeline->smooth) {
        tint_colors(draw, run, vertices + 1, stride);
    }
    if (pipeline->has_uv) {
        transform_uvs(draw, run, vertices + 1 + pipeline->smooth, stride);
    }
    assembly->positions.count += run->count;
    chunk->vertices.count += run->count * stride;
    return true;
}

static IntQuad draw_flat(const Wave *wave, const Draw *draw) {
    const float premultiplier = draw->state->blend == RAST_BLEND_PREMULTIPLIED ? draw->tint[3] : 1;
    const Quad tint =
        *(const Quad *)draw->tint * (Quad){premultiplier, premultiplier, premultiplier, 1};
    const UintQuad weights = (UintQuad)weights_of(tint) & 0xffff;
    return (IntQuad){(int32_t)(weights[0] | weights[1] << 16),
                     (int32_t)(weights[2] | weights[3] << 16), draw->id,
                     (int32_t)wave->pipelines->first.items[draw->state->index]};
}

// Gives each primitive the ID and slot of its last vertex.
static void add_vertex_flats(Chunk *chunk, const Draw *draw, const uint32_t *indices,
                             Triangle *primitives, size_t count) {
    const int32_t *ids = draw->vertices->arrays[ATTRIBUTE_ID];
    const int32_t *slots = draw->state->material ? NULL : draw->vertices->arrays[ATTRIBUTE_SLOT];
    const size_t corners = draw->state->primitive;
    const IntQuad base = (IntQuad)chunk->flats.items[chunk->flats.count - 1];
    for (size_t i = 0; i < count; i++) {
        const uint32_t last = indices[corners * i + corners - 1] + (uint32_t)draw->base_vertex;
        const int32_t slot =
            slots ? clamp_i32(slots[last], 0, (int32_t)draw->state->texture_count - 1) : 0;
        chunk->flats.items[chunk->flats.count++] =
            (Quad)(IntQuad){base[FLAT_TINT_RG], base[FLAT_TINT_BA], ids ? ids[last] : draw->id,
                            base[FLAT_PIPELINE] + slot};
        primitives[i].flat += (uint32_t)(i + 1) << DROP_BITS;
    }
}

// `shift` takes an index, or a place among picked vertices, to a vertex number.
static void list_primitives(const uint32_t *indices, size_t corners, uint32_t shift, uint32_t flat,
                            Triangle *primitives, size_t count) {
    size_t i = 0;
    if (indices && corners == 3) { // four words at a time, so not the last triangle
        const UintQuad shifts = {shift, shift, shift, flat};
        const UintQuad three = {UINT32_MAX, UINT32_MAX, UINT32_MAX, 0};
        for (; i + 1 < count; i++) {
            *(UintQuad *)&primitives[i] = (*(const UintQuad *)&indices[3 * i] & three) + shifts;
        }
        primitives[i] = (Triangle){
            {indices[3 * i] + shift, indices[3 * i + 1] + shift, indices[3 * i + 2] + shift}, flat};
        return;
    }
    for (; i < count; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            const size_t place = corners * i + min_size(corner, corners - 1);
            primitives[i].corners[corner] = (indices ? indices[place] : (uint32_t)place) + shift;
        }
        primitives[i].flat = flat;
    }
}

bool add_primitives(Assembly *assembly, const Draw *draw, size_t first, size_t count) {
    Chunk *chunk = assembly->chunk;
    const size_t corners = draw->state->primitive;
    const uint32_t *indices = draw->indices + first * corners;
    const VertexChoice run = choose_run(assembly->wave->kernels, draw, indices, count * corners);
    const uint32_t first_number = (uint32_t)assembly->positions.count;
    const bool vertex_flats = draw->vertices->arrays[ATTRIBUTE_ID] ||
                              draw->vertices->arrays[ATTRIBUTE_SLOT] ||
                              (draw->state->material && material_varies_by_primitive(draw->state));
    if (!add_vertices(assembly, draw, &run) || !list_reserve(&assembly->primitives, count) ||
        !list_reserve(&chunk->flats, vertex_flats ? 1 + count : 1)) {
        return false;
    }
    const uint32_t flat =
        (uint32_t)chunk->flats.count << DROP_BITS | pipeline_of(assembly->wave, draw)->drop;
    chunk->flats.items[chunk->flats.count++] = (Quad)draw_flat(assembly->wave, draw);
    Triangle *primitives = assembly->primitives.items + assembly->primitives.count;
    const uint32_t shift =
        first_number + (run.picks ? 0 : (uint32_t)draw->base_vertex - (uint32_t)run.first);
    list_primitives(run.picks ? NULL : indices, corners, shift, flat, primitives, count);
    if (vertex_flats) {
        add_vertex_flats(chunk, draw, indices, primitives, count);
    }
    assembly->primitives.count += count;
    assembly->has_strokes |= corners != PRIMITIVE_TRIANGLE || draw->state->wireframe;
    return !draw->state->material ||
           material_add_constants(assembly, draw, primitives, count, first_number);
}
