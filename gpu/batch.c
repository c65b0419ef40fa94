#include "gpu/batch.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "gpu/material.h"
#include "gpu/pipeline.h"
#include "gpu/upload.h"

#include <stdlib.h>

enum {
    MERGE_LIMIT = 192,      // indices; a longer mesh is worth a call of its own
    STREAM_LIMIT = 1 << 16, // indices or batches that are gathered before they are sent
    STREAM_PIECE = 3 << 12, // indices; whole points, lines and triangles
};

typedef struct PlacedVertex {
    float position[4], uv[2], color[4];
    int32_t id, slot;
} PlacedVertex;

// One GL draw call.
typedef struct Batch {
    const DrawState *state;
    const Draw *mesh_draw; // NULL if the vertices are in the stream
    bool streamed_indices;
    bool colored;
    size_t first_index, index_count;
    // The slot whose texture each unit holds, for a state with more slots than there are units.
    uint8_t slots[TEXTURE_UNITS], slot_count;
} Batch;

struct Batcher {
    LIST(PlacedVertex) vertices;
    LIST(uint32_t) indices;
    LIST(Batch) batches;
    GLuint array, vertex_buffer, index_buffer;
};

static bool has_many_slots(const DrawState *state) {
    return state->texture_count > TEXTURE_UNITS;
}

static bool is_colored(const Draw *draw) {
    const float *tint = draw->tint;
    return draw->vertices->arrays[ATTRIBUTE_COLOR] || tint[0] != 1 || tint[1] != 1 ||
           tint[2] != 1 || tint[3] != 1;
}

// Gathering

static uint32_t vertex_number(const Draw *draw, size_t index) {
    return draw->indices[index] + (uint32_t)draw->base_vertex;
}

static int32_t vertex_slot(const Draw *draw, uint32_t number) {
    const int32_t *slots = draw->vertices->arrays[ATTRIBUTE_SLOT];
    return slots ? clamp_i32(slots[number], 0, (int32_t)draw->state->texture_count - 1) : 0;
}

static PlacedVertex place_vertex(const Draw *draw, size_t number) {
    const void *const *arrays = draw->vertices->arrays;
    const float *position = (const float *)arrays[ATTRIBUTE_POSITION] + 3 * number;
    const float *uvs = arrays[ATTRIBUTE_UV], *colors = arrays[ATTRIBUTE_COLOR];
    const float *tilings = arrays[ATTRIBUTE_TILING], *m = draw->model.m;
    const int32_t *ids = arrays[ATTRIBUTE_ID];

    PlacedVertex vertex = {.id = ids ? ids[number] : draw->id,
                           .slot = vertex_slot(draw, (uint32_t)number)};
    for (size_t i = 0; i < 4; i++) {
        vertex.position[i] =
            m[i] * position[0] + m[4 + i] * position[1] + m[8 + i] * position[2] + m[12 + i];
        vertex.color[i] = (colors ? colors[4 * number + i] : 1) * draw->tint[i];
    }
    for (size_t i = 0; i < 2; i++) {
        const float uv = (uvs ? uvs[2 * number + i] : 0) * (tilings ? tilings[number] : 1);
        vertex.uv[i] = uv * draw->uv_scale[i] + draw->uv_offset[i];
    }
    return vertex;
}

static Batch *start_batch(Batcher *batcher, const DrawState *state) {
    const Batch batch = {
        .state = state, .streamed_indices = true, .first_index = batcher->indices.count};
    return list_push(&batcher->batches, batch) ? &batcher->batches.items[batcher->batches.count - 1]
                                               : NULL;
}

static Batch *stream_batch(Batcher *batcher, const DrawState *state) {
    const size_t count = batcher->batches.count;
    Batch *batches = batcher->batches.items;
    const bool merges =
        count > 0 && !batches[count - 1].mesh_draw && batches[count - 1].state == state;
    return merges ? &batches[count - 1] : start_batch(batcher, state);
}

// Appends `count` of a draw's indices and the vertices that they use. Room has been reserved.
static void stream_vertices(Batcher *batcher, const Draw *draw, size_t first, size_t count) {
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (size_t i = first; i < first + count; i++) {
        const uint32_t number = vertex_number(draw, i);
        lowest = number < lowest ? number : lowest;
        highest = number > highest ? number : highest;
    }
    // Indices that lie close together keep sharing their vertices.
    const bool shared = highest - lowest < count;
    const uint32_t base = (uint32_t)batcher->vertices.count;
    const size_t vertex_count = shared ? highest - lowest + 1 : count;
    for (size_t i = 0; i < vertex_count; i++) {
        batcher->vertices.items[batcher->vertices.count++] =
            place_vertex(draw, shared ? lowest + i : vertex_number(draw, first + i));
    }
    for (size_t i = 0; i < count; i++) {
        batcher->indices.items[batcher->indices.count++] =
            base + (shared ? vertex_number(draw, first + i) - lowest : (uint32_t)i);
    }
}

static bool stream_piece(Batcher *batcher, const Draw *draw, size_t first, size_t count) {
    Batch *batch = stream_batch(batcher, draw->state);
    if (!batch || !list_reserve(&batcher->vertices, count) ||
        !list_reserve(&batcher->indices, count)) {
        return false;
    }
    stream_vertices(batcher, draw, first, count);
    batch->index_count += count;
    batch->colored |= is_colored(draw);
    return true;
}

// Streams one primitive and gives its slot a texture unit, in a new batch if all are taken.
static bool stream_slotted(Batcher *batcher, const Draw *draw, size_t first) {
    const size_t count = draw->state->primitive;
    const uint8_t slot = (uint8_t)vertex_slot(draw, vertex_number(draw, first + count - 1));
    Batch *batch = stream_batch(batcher, draw->state);
    if (!batch) {
        return false;
    }
    const uint8_t *held = memchr(batch->slots, slot, batch->slot_count);
    size_t unit = held ? (size_t)(held - batch->slots) : batch->slot_count;
    if (unit == TEXTURE_UNITS) {
        unit = 0;
        batch = start_batch(batcher, draw->state);
    }
    const size_t first_vertex = batcher->vertices.count;
    if (!batch || !stream_piece(batcher, draw, first, count)) {
        return false;
    }
    batch->slots[unit] = slot;
    batch->slot_count = (uint8_t)max_size(batch->slot_count, unit + 1);
    for (size_t i = first_vertex; i < batcher->vertices.count; i++) {
        batcher->vertices.items[i].slot = (int32_t)unit;
    }
    return true;
}

static bool gather_mesh_draw(Batcher *batcher, const Draw *draw) {
    const Vertices *vertices = draw->vertices;
    const size_t offset = (uintptr_t)draw->indices - (uintptr_t)vertices->mesh_indices;
    Batch *batch = start_batch(batcher, draw->state);
    if (!batch) {
        return false;
    }
    batch->mesh_draw = draw;
    batch->colored = is_colored(draw);
    batch->index_count = draw->index_count;
    if (offset / sizeof(uint32_t) < vertices->mesh_index_count) {
        batch->streamed_indices = false;
        batch->first_index = offset / sizeof(uint32_t);
        return true;
    }
    if (!list_reserve(&batcher->indices, draw->index_count)) {
        return false;
    }
    memcpy(batcher->indices.items + batcher->indices.count, draw->indices,
           draw->index_count * sizeof(uint32_t));
    batcher->indices.count += draw->index_count;
    return true;
}

// Sending

// What GL was last told, so that a run of batches sets only what changes.
typedef struct Sender {
    Device *device;
    const rast_target *target;
    const DrawState *state;
    const Program *program;
    rast_error *error;
} Sender;

static ProgramKey batch_key(const Sender *sender, const Batch *batch) {
    ProgramKey key = pipeline_key(sender->device, batch->state, sender->target);
    key.colored = batch->colored;
    key.placed = !batch->mesh_draw;
    if (key.placed) {
        key.arrays =
            1 << ATTRIBUTE_UV | 1 << ATTRIBUTE_COLOR | 1 << ATTRIBUTE_ID | 1 << ATTRIBUTE_SLOT;
        return key;
    }
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (batch->mesh_draw->vertices->arrays[attribute]) {
            key.arrays |= (uint8_t)(1 << attribute);
        }
    }
    return key;
}

static bool bind_textures(const Sender *sender, const Batch *batch, size_t count) {
    const DrawState *state = batch->state;
    const TextureUse use = state_texture_use(state, sender->target);
    for (size_t unit = 0; unit < count; unit++) {
        const size_t slot = has_many_slots(state) ? batch->slots[unit] : unit;
        sender->device->gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        if (!texture_bind(sender->device, state->textures[slot], use, sender->error)) {
            return false;
        }
    }
    return true;
}

static bool set_pipeline(Sender *sender, const Batch *batch) {
    const Gl *gl = &sender->device->gl;
    const ProgramKey key = batch_key(sender, batch);
    const bool new_state = !sender->state || batch->state != sender->state;
    const bool new_program =
        !sender->program || !same_bytes(&sender->program->key, &key, sizeof key);
    if (new_program) {
        sender->program = program_for(sender->device, &key, sender->error);
        if (!sender->program) {
            return false;
        }
        gl->UseProgram(sender->program->name);
    }
    if (new_state) {
        sender->state = batch->state;
        pipeline_set_fixed(sender->device, batch->state, sender->target);
    }
    if (new_state || new_program) {
        pipeline_set_state_uniforms(gl, sender->program, batch->state, sender->target);
    }
    return !(new_state || has_many_slots(batch->state)) ||
           bind_textures(sender, batch, key.textures);
}

static bool send_batch(Sender *sender, const Batch *batch) {
    const Gl *gl = &sender->device->gl;
    const Batcher *batcher = sender->device->batcher;
    const Draw *draw = batch->mesh_draw;
    if (!set_pipeline(sender, batch) || (draw && !mesh_bind(gl, draw->vertices, sender->error))) {
        return false;
    }
    if (draw) {
        pipeline_set_draw_uniforms(gl, sender->program, draw);
    } else {
        gl->BindVertexArray(batcher->array);
    }
    if (batch->streamed_indices) {
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, batcher->index_buffer);
    }
    gl->DrawElementsBaseVertex(gl_primitive(batch->state->primitive), (GLsizei)batch->index_count,
                               GL_UNSIGNED_INT, gl_offset(batch->first_index * sizeof(uint32_t)),
                               draw ? draw->base_vertex : 0);
    return true;
}

static void forget_gathered(Batcher *batcher) {
    batcher->vertices.count = batcher->indices.count = batcher->batches.count = 0;
}

static bool send_gathered(Sender *sender) {
    const Gl *gl = &sender->device->gl;
    Batcher *batcher = sender->device->batcher;
    // Giving the buffers new storage lets the driver go on drawing from the old.
    gl->BindVertexArray(batcher->array);
    gl->BindBuffer(GL_ARRAY_BUFFER, batcher->vertex_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batcher->vertices.count * sizeof(PlacedVertex)),
                   batcher->vertices.items, GL_STREAM_DRAW);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, batcher->index_buffer);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(batcher->indices.count * sizeof(uint32_t)),
                   batcher->indices.items, GL_STREAM_DRAW);
    bool ok = true;
    for (size_t i = 0; ok && i < batcher->batches.count; i++) {
        ok = send_batch(sender, &batcher->batches.items[i]);
    }
    forget_gathered(batcher);
    return ok;
}

static bool send_if_full(Sender *sender) {
    const Batcher *batcher = sender->device->batcher;
    return max_size(batcher->indices.count, batcher->batches.count) < STREAM_LIMIT ||
           send_gathered(sender);
}

static bool gather(Sender *sender, const Draw *draw) {
    Batcher *batcher = sender->device->batcher;
    const bool slotted = has_many_slots(draw->state);
    if (draw->vertices->lasting && draw->index_count > MERGE_LIMIT && !slotted) {
        return gather_mesh_draw(batcher, draw) ? send_if_full(sender) : fail_memory(sender->error);
    }
    const size_t step = slotted ? draw->state->primitive : STREAM_PIECE;
    for (size_t first = 0; first < draw->index_count; first += step) {
        const size_t count = min_size(step, draw->index_count - first);
        if (slotted ? !stream_slotted(batcher, draw, first)
                    : !stream_piece(batcher, draw, first, count)) {
            return fail_memory(sender->error);
        }
        if (!send_if_full(sender)) {
            return false;
        }
    }
    return true;
}

// Sends what is gathered, and then the draws from `*next` on that have the same state.
static bool send_material_run(Sender *sender, const Queue *queue, size_t *next) {
    const Draw *first = &queue->draws[*next];
    while (*next < queue->draw_count && queue->draws[*next].state == first->state) {
        ++*next;
    }
    const bool ok = (!sender->device->batcher->batches.count || send_gathered(sender)) &&
                    material_draw(sender->device, sender->target, first,
                                  (size_t)(queue->draws + *next - first), sender->error);
    sender->state = NULL;
    sender->program = NULL;
    return ok;
}

static Batcher *batcher_create(const Gl *gl) {
    Batcher *batcher = calloc(1, sizeof *batcher);
    if (!batcher) {
        return NULL;
    }
    gl->GenVertexArrays(1, &batcher->array);
    gl->GenBuffers(1, &batcher->vertex_buffer);
    gl->GenBuffers(1, &batcher->index_buffer);
    gl->BindVertexArray(batcher->array);
    gl->BindBuffer(GL_ARRAY_BUFFER, batcher->vertex_buffer);
    const size_t stride = sizeof(PlacedVertex);
    attribute_point(gl, ATTRIBUTE_POSITION, 4, stride, offsetof(PlacedVertex, position));
    attribute_point(gl, ATTRIBUTE_UV, 2, stride, offsetof(PlacedVertex, uv));
    attribute_point(gl, ATTRIBUTE_COLOR, 4, stride, offsetof(PlacedVertex, color));
    attribute_point(gl, ATTRIBUTE_ID, 1, stride, offsetof(PlacedVertex, id));
    attribute_point(gl, ATTRIBUTE_SLOT, 1, stride, offsetof(PlacedVertex, slot));
    return batcher;
}

bool batcher_draw(Device *device, const Queue *queue, rast_error *error) {
    if (!device->batcher) {
        device->batcher = batcher_create(&device->gl);
    }
    if (!device->batcher) {
        return fail_memory(error);
    }
    forget_gathered(device->batcher); // a failed queue may have left some
    Sender sender = {.device = device, .target = queue->target, .error = error};
    for (size_t i = 0; i < queue->draw_count;) {
        if (queue->draws[i].state->material ? !send_material_run(&sender, queue, &i)
                                            : !gather(&sender, &queue->draws[i++])) {
            return false;
        }
    }
    return send_gathered(&sender);
}

void batcher_free(Device *device, bool context_alive) {
    Batcher *batcher = device->batcher;
    if (!batcher) {
        return;
    }
    if (context_alive) {
        device->gl.DeleteVertexArrays(1, &batcher->array);
        device->gl.DeleteBuffers(1, &batcher->vertex_buffer);
        device->gl.DeleteBuffers(1, &batcher->index_buffer);
    }
    free(batcher->vertices.items);
    free(batcher->indices.items);
    free(batcher->batches.items);
    free(batcher);
}
