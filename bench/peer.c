#include "bench/peer.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/draw/context.h"
#include "common/draw/maths.h"
#include "common/draw/watch.h"

#include <stdlib.h>

// Merging

typedef struct Merger {
    float *positions, *uvs, *colors;
    int32_t *ids, *slots;
    uint32_t *indices;
    size_t vertex_count, index_count;
} Merger;

typedef struct Reach {
    uint32_t lowest, count;
} Reach;

static Reach vertices_used(const Draw *draw) {
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (size_t i = 0; i < draw->index_count; i++) {
        const uint32_t number = draw->indices[i] + (uint32_t)draw->base_vertex;
        lowest = number < lowest ? number : lowest;
        highest = number > highest ? number : highest;
    }
    return (Reach){lowest, highest - lowest + 1};
}

static void merge_vertex(Merger *merger, const Draw *draw, size_t number) {
    const void *const *arrays = draw->vertices->arrays;
    const float *p = (const float *)arrays[ATTRIBUTE_POSITION] + 3 * number, *m = draw->model.m;
    const float *uvs = arrays[ATTRIBUTE_UV], *colors = arrays[ATTRIBUTE_COLOR];
    const int32_t *ids = arrays[ATTRIBUTE_ID], *slots = arrays[ATTRIBUTE_SLOT];
    const size_t at = merger->vertex_count++;
    for (size_t i = 0; i < 3; i++) {
        merger->positions[3 * at + i] = m[i] * p[0] + m[4 + i] * p[1] + m[8 + i] * p[2] + m[12 + i];
    }
    for (size_t i = 0; i < 2; i++) {
        merger->uvs[2 * at + i] =
            (uvs ? uvs[2 * number + i] : 0) * draw->uv_scale[i] + draw->uv_offset[i];
    }
    for (size_t i = 0; i < 4; i++) {
        merger->colors[4 * at + i] = (colors ? colors[4 * number + i] : 1) * draw->tint[i];
    }
    merger->ids[at] = ids ? ids[number] : draw->id;
    merger->slots[at] = slots ? slots[number] : 0;
}

static void merge_draw(Merger *merger, const Draw *draw) {
    const Reach used = vertices_used(draw);
    const uint32_t shift =
        (uint32_t)merger->vertex_count + (uint32_t)draw->base_vertex - used.lowest;
    for (size_t i = 0; i < draw->index_count; i++) {
        merger->indices[merger->index_count++] = draw->indices[i] + shift;
    }
    for (size_t i = 0; i < used.count; i++) {
        merge_vertex(merger, draw, used.lowest + i);
    }
}

static bool all_white(const float *colors, size_t count) {
    for (size_t i = 0; i < 4 * count; i++) {
        if (colors[i] != 1) {
            return false;
        }
    }
    return true;
}

static void *take_words(Arena *arena, size_t count) {
    return need_made(arena_alloc(arena, 4 * count), NULL);
}

// Without culling, a wireframe is the list of its triangles' edges.
static void list_edges(Merger *merger, Arena *arena) {
    uint32_t *edges = take_words(arena, 2 * merger->index_count);
    for (size_t i = 0; i < merger->index_count; i++) {
        edges[2 * i] = merger->indices[i];
        edges[2 * i + 1] = merger->indices[i % 3 == 2 ? i - 2 : i + 1];
    }
    merger->indices = edges;
    merger->index_count *= 2;
}

// Arrays that would change nothing are left out.
static Vertices merge_draws(Arena *arena, const Draw *draws, size_t count) {
    size_t vertices = 0, indices = 0;
    for (size_t i = 0; i < count; i++) {
        vertices += vertices_used(&draws[i]).count;
        indices += draws[i].index_count;
    }
    Merger merger = {.positions = take_words(arena, 3 * vertices),
                     .uvs = take_words(arena, 2 * vertices),
                     .colors = take_words(arena, 4 * vertices),
                     .ids = take_words(arena, vertices),
                     .slots = take_words(arena, vertices),
                     .indices = take_words(arena, indices)};
    for (size_t i = 0; i < count; i++) {
        merge_draw(&merger, &draws[i]);
    }
    const DrawState *state = draws->state;
    if (state->wireframe) {
        list_edges(&merger, arena);
    }
    return (Vertices){
        .count = (uint32_t)vertices,
        .arrays = {[ATTRIBUTE_POSITION] = merger.positions,
                   [ATTRIBUTE_UV] = merger.uvs,
                   [ATTRIBUTE_COLOR] = all_white(merger.colors, vertices) ? NULL : merger.colors,
                   [ATTRIBUTE_ID] = state->write_id ? merger.ids : NULL,
                   [ATTRIBUTE_SLOT] = state->texture_count > 1 ? merger.slots : NULL},
        .lasting = true,
        .mesh_indices = merger.indices,
        .mesh_index_count = merger.index_count};
}

static bool is_left(const Peer *peer, const Draw *draw) {
    return peer->kind->leaves && peer->kind->leaves(draw);
}

static Runs merge_queue(Peer *peer, const Queue *queue) {
    Runs runs = {0};
    for (size_t first = 0; first < queue->draw_count;) {
        const Draw *draws = queue->draws + first;
        Run run = {.first_draw = first, .draw_count = 1};
        if (!is_left(peer, draws)) {
            while (first + run.draw_count < queue->draw_count &&
                   draws[run.draw_count].state == draws->state &&
                   !is_left(peer, &draws[run.draw_count])) {
                run.draw_count++;
            }
            run.merged = merge_draws(&peer->arena, draws, run.draw_count);
        }
        need(list_push(&runs, run), NULL);
        first += run.draw_count;
    }
    return runs;
}

Draw run_as_draw(const Queue *queue, Run *run) {
    const Draw *first = &queue->draws[run->first_draw];
    if (run->merged.count == 0) {
        return *first;
    }
    return (Draw){.state = first->state,
                  .vertices = &run->merged,
                  .indices = run->merged.mesh_indices,
                  .index_count = (uint32_t)run->merged.mesh_index_count,
                  .tint = {1, 1, 1, 1},
                  .uv_scale = {1, 1},
                  .model = IDENTITY};
}

// Standing in for the back end

static bool render(Backend *backend, const Queue *queue, rast_error *error) {
    Peer *peer = (Peer *)backend;
    if (peer->next_queue == peer->queues.count) {
        for (size_t i = 0; peer->kind->accepts && i < queue->draw_count; i++) {
            if (!peer->kind->accepts(&queue->draws[i], queue->target)) {
                return fail_as(error, RAST_ERROR_UNSUPPORTED, "the peer cannot make draw %zu", i);
            }
        }
        need(list_push(&peer->queues, merge_queue(peer, queue)), NULL);
    }
    return peer->kind->render(peer, queue, &peer->queues.items[peer->next_queue++], error);
}

typedef struct Diversion {
    Peer *peer;
    const Watcher *outer; // parity's, or NULL
} Diversion;

static bool divert(void *data, Backend *backend, const Queue *queue, rast_error *error) {
    (void)backend;
    const Diversion *diversion = data;
    Backend *stand_in = &diversion->peer->stand_in;
    const Watcher *outer = diversion->outer;
    return outer ? outer->queue(outer->data, stand_in, queue, error)
                 : render(stand_in, queue, error);
}

bool peer_draw(void *data, rast_error *error) {
    Peer *peer = data;
    rast_context *ctx = peer->load->ctx;
    Diversion diversion = {peer, ctx->recorder.watcher};
    const Watcher watcher = {divert, &diversion};
    peer->ms = 0;
    peer->next_queue = 0;
    context_watch(ctx, &watcher);
    const bool ok = load_draw(peer->load, error);
    context_watch(ctx, diversion.outer);
    return ok;
}

void peer_open(Peer *peer, const PeerKind *kind, Load *load) {
    *peer =
        (Peer){.stand_in = {.render = render, .subpixel_bits = load->ctx->backend->subpixel_bits},
               .kind = kind,
               .load = load};
}

void peer_close(Peer *peer) {
    Backend *backend = peer->load->ctx->backend;
    if (peer->own) {
        peer->kind->release(peer);
    }
    for (size_t i = 0; i < peer->queues.count; i++) {
        const Runs *runs = &peer->queues.items[i];
        for (size_t k = 0; k < runs->count; k++) {
            if (runs->items[k].merged.prepared) {
                backend->release_vertices(backend, runs->items[k].merged.prepared);
            }
        }
        free(runs->items);
    }
    free(peer->queues.items);
    arena_free(&peer->arena);
}
