#include "common/draw/recorder.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/light/surface.h"

#include <math.h>
#include <stdlib.h>

void recorder_discard(Recorder *recorder) {
    if (recorder->backend && recorder->backend->abandon) {
        recorder->backend->abandon(recorder->backend);
    }

    for (size_t i = 0; i < recorder->held.count; i++) {
        shared_release(recorder->held.items[i]);
    }
    recorder->held.count = recorder->draws.count = recorder->states.count = 0;
    arena_reset(&recorder->arena);
    recorder->retired_bytes = 0;
    recorder->serial++;
    recorder->last_view = NULL;
    recorder->last_blend = NULL;
    memset(recorder->state_cache, 0, sizeof recorder->state_cache);
}

void recorder_color(const Recorder *recorder, const rast_color *color, float rgba[4]) {
    const float given[4] = {color->r, color->g, color->b, color->a};
    for (size_t i = 0; i < 4; i++) {
        rgba[i] = given[i] > 0 ? given[i] : 0;
    }
    for (size_t i = 0; i < 3 && recorder->queue.target->linear; i++) {
        rgba[i] = (float)srgb_decode(rgba[i]);
    }
}

static void set_background(Recorder *recorder, const rast_color *color) {
    float *rgba = recorder->queue.background;
    recorder_color(recorder, color, rgba);
    rgba[3] = saturate(rgba[3]);
    for (size_t i = 0; i < 3; i++) {
        rgba[i] = saturate(rgba[i]) * rgba[3];
    }
}

bool recorder_begin(Recorder *recorder, rast_target *target, const rast_pass *pass) {
    recorder_discard(recorder);
    recorder->queue =
        (Queue){.target = target, .time = pass->time, .first = true, .keep = pass->keep};
    recorder->calls = 0;
    recorder->depth_written = pass->keep;
    if (!isfinite(pass->time)) {
        return fail(&recorder->error, "the pass's time is not finite");
    }
    if (pass->keep) {
        target_initialise(target);
    } else {
        target_forget_depth(target);
    }
    set_background(recorder, &pass->background);
    return surfaces_begin(recorder, pass->lighting) &&
           view_from_camera(&recorder->view, pass->camera ? pass->camera : &(rast_camera){0},
                            target->width, target->height, &recorder->error);
}

static Queue *queue_so_far(Recorder *recorder) {
    Queue *queue = &recorder->queue;
    queue->draws = recorder->draws.items;
    queue->draw_count = recorder->draws.count;
    queue->states = recorder->states.items;
    queue->state_count = recorder->states.count;
    return queue;
}

bool recorder_look_ahead(Recorder *recorder) {
    Backend *backend = recorder->backend;
    if (!backend->look_ahead || recorder->watcher) {
        return true;
    }
    const size_t most_draws = QUEUE_BUDGET / sizeof(Draw) + 1;
    if (!list_reserve(&recorder->draws, most_draws - recorder->draws.count)) {
        return fail_memory(&recorder->error);
    }
    return backend->look_ahead(backend, queue_so_far(recorder), &recorder->error);
}

bool recorder_flush(Recorder *recorder, bool publish) {
    Queue *queue = queue_so_far(recorder);
    queue->publish = publish;
    const Watcher *watcher = recorder->watcher;
    Backend *backend = recorder->backend;
    const bool ok = watcher ? watcher->queue(watcher->data, backend, queue, &recorder->error)
                            : backend->render(backend, queue, &recorder->error);
    if (ok && publish) {
        queue->target->blank = false;
    }
    queue->first = false;
    recorder_discard(recorder);
    return ok;
}

bool recorder_end(Recorder *recorder) {
    recorder->queue.last = true;
    const bool ok = recorder->error.status == RAST_OK && recorder_flush(recorder, true);
    recorder_discard(recorder);
    surfaces_end(recorder);
    recorder->queue.target = NULL;
    return ok;
}

void recorder_free(Recorder *recorder) {
    recorder_discard(recorder);
    surfaces_end(recorder);
    free(recorder->draws.items);
    free(recorder->states.items);
    free(recorder->held.items);
    arena_free(&recorder->arena);
}

void *recorder_copy(Recorder *recorder, const void *data, size_t size) {
    void *copy =
        data ? arena_copy(&recorder->arena, data, size) : arena_alloc(&recorder->arena, size);
    if (!copy) {
        fail_memory(&recorder->error);
    }
    return copy;
}

bool recorder_hold_new(Recorder *recorder, Shared *shared) {
    if (!list_push(&recorder->held, shared)) {
        return fail_memory(&recorder->error);
    }
    shared->references++;
    shared->held_by = recorder->serial;
    return true;
}

// Mixes the fields that most often differ between neighbouring draws.
static size_t cache_slot(const DrawState *state) {
    const uint64_t key = (uintptr_t)state->textures[0] + (uintptr_t)state->uniforms +
                         (uint64_t)state->blend + ((uint64_t)state->write_id << 3) +
                         ((uint64_t)state->solid << 4) + ((uint64_t)state->scissor.x << 20) +
                         ((uint64_t)state->scissor.y << 34);
    return (key * UINT64_C(0x9e3779b97f4a7c15) >> 40) % STATE_CACHE_SIZE;
}

static bool same_state(const DrawState *queued, const DrawState *state) {
    if (!same_bytes(queued, state, offsetof(DrawState, textures))) {
        return false;
    }
    for (size_t slot = 0; slot < state->texture_count; slot++) {
        if (queued->textures[slot] != state->textures[slot]) {
            return false;
        }
    }
    return true;
}

static const DrawState *add_state(Recorder *recorder, DrawState *state) {
    for (size_t slot = 0; slot < state->texture_count; slot++) {
        if (state->textures[slot] && !recorder_hold(recorder, &state->textures[slot]->shared)) {
            return NULL;
        }
    }
    state->index = (uint32_t)recorder->states.count;
    state->textures =
        recorder_copy(recorder, state->textures, state->texture_count * sizeof *state->textures);
    const DrawState *copy = state->textures ? recorder_copy(recorder, state, sizeof *state) : NULL;
    if (copy && !list_push(&recorder->states, copy)) {
        fail_memory(&recorder->error);
        return NULL;
    }
    return copy;
}

const DrawState *recorder_state(Recorder *recorder, DrawState *state) {
    const DrawState **cached = &recorder->state_cache[cache_slot(state)];
    if (!*cached || !same_state(*cached, state)) {
        *cached = add_state(recorder, state);
    }
    return *cached;
}
