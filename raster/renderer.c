#include "raster/renderer.h"

#include "common/base/error.h"

#include <stdlib.h>

bool renderer_init(Renderer *renderer, const Kernels *kernels, size_t threads, rast_error *error) {
    renderer->kernels = kernels;
    renderer->chunks = calloc(WAVE_CHUNKS, sizeof(Chunk));
    renderer->workers = allocate_aligned(threads * sizeof(Worker));
    if (!renderer->chunks || !renderer->workers) {
        return fail_memory(error);
    }
    memset(renderer->workers, 0, threads * sizeof(Worker));
    renderer->threads = threads;
    renderer->pool = pool_create(threads, error);
    return renderer->pool != NULL;
}

void renderer_free(Renderer *renderer) {
    pool_destroy(renderer->pool);
    for (size_t i = 0; i < renderer->threads; i++) {
        assembly_free(&renderer->workers[i].assembly);
        free(renderer->workers[i].tile_scratch);
    }
    for (size_t i = 0; i < renderer->chunks_used; i++) {
        chunk_free(&renderer->chunks[i]);
    }
    pipelines_free(&renderer->pipelines);
    free(renderer->chunks);
    free(renderer->workers);
    free(renderer->srgb);
}

static void start_wave(Renderer *renderer, Cursor cursor) {
    renderer->cursor = cursor;
    renderer->filling = (Plan){.start = cursor};
    renderer->planned = renderer->taken = renderer->bytes = 0;
}

static bool start_queue(Renderer *renderer, const Queue *queue, bool fast_paths,
                        rast_error *error) {
    const rast_target *target = queue->target;
    if (target->linear && !renderer->srgb) {
        if (!(renderer->srgb = malloc(sizeof *renderer->srgb))) {
            return fail_memory(error);
        }
        srgb_tabulate(renderer->srgb);
    }
    renderer->early_queue = *queue;
    renderer->wave = (Wave){
        .queue = &renderer->early_queue,
        .target = target,
        .kernels = renderer->kernels,
        .pipelines = &renderer->pipelines,
        .runaway = &renderer->runaway,
        .srgb = target->linear ? renderer->srgb : NULL,
        .fast_paths = fast_paths,
        .uses_depth = target->nearness != NULL,
        .columns = divide_up((size_t)target->width, TILE_WIDTH),
        .rows = divide_up((size_t)target->height, TILE_HEIGHT),
        .chunks = renderer->chunks,
        .bounds = renderer->bounds,
        .spill = queue->first ? NULL : target->prepared,
    };
    renderer->pipelines.all.count = renderer->pipelines.first.count = 0;
    renderer->runaway = NULL;
    renderer->out_of_memory = false;
    renderer->started = true;
    start_wave(renderer, (Cursor){0, 0});
    return true;
}

bool renderer_take(Renderer *renderer, const Queue *queue, bool fast_paths, rast_error *error) {
    if (!renderer->started && !start_queue(renderer, queue, fast_paths, error)) {
        return false;
    }
    Pipelines *pipelines = &renderer->pipelines;
    size_t slots = 0;
    for (size_t i = pipelines->first.count; i < queue->state_count; i++) {
        slots += queue->states[i]->texture_count;
        renderer->wave.uses_depth |= queue->states[i]->depth != RAST_DEPTH_OFF;
    }
    if (queue->state_count > pipelines->first.capacity ||
        pipelines->all.count + slots > pipelines->all.capacity) {
        pool_finish(renderer->pool); // the lists are about to move
    }
    return pipelines_extend(pipelines, queue, fast_paths, error);
}

void renderer_stop(Renderer *renderer) {
    if (renderer->started) {
        pool_finish(renderer->pool);
        renderer->started = false;
    }
}

static void close_chunk(Renderer *renderer) {
    Chunk *chunk = &renderer->chunks[renderer->planned];
    chunk->start = renderer->filling.start;
    chunk->primitive_count = renderer->filling.primitive_count;
    chunk->varyings = renderer->filling.varyings;
    renderer->chunks_used = max_size(renderer->chunks_used, ++renderer->planned);
    renderer->filling = (Plan){.start = renderer->cursor};
}

// Cuts the queue into chunks, from the cursor on. The last one may be left partly filled.
static void plan_chunks(Renderer *renderer, const Queue *queue) {
    Cursor *cursor = &renderer->cursor;
    Plan *filling = &renderer->filling;
    for (size_t room = WAVE_CHUNKS - renderer->planned; room && cursor->draw < queue->draw_count;) {
        const Draw *draw = &queue->draws[cursor->draw];
        const size_t left = primitives_in(draw) - cursor->primitive;
        const size_t taken = min_size(left, CHUNK_PRIMITIVES - filling->primitive_count);
        filling->primitive_count += taken;
        filling->varyings =
            max_size(filling->varyings, pipeline_of(&renderer->wave, draw)->varyings);
        *cursor = taken == left ? (Cursor){cursor->draw + 1, 0}
                                : (Cursor){cursor->draw, cursor->primitive + taken};
        if (filling->primitive_count == CHUNK_PRIMITIVES) {
            close_chunk(renderer);
            room--;
        }
    }
}

// Every chunk that is taken gets finished, so the finished ones are always the first ones.
static void assemble_chunks(void *data, size_t worker) {
    Renderer *renderer = data;
    size_t index = renderer->taken;
    while (index < renderer->planned && renderer->bytes < WAVE_BUDGET && !renderer->out_of_memory) {
        if (atomic_compare_exchange_weak(&renderer->taken, &index, index + 1)) {
            Chunk *chunk = &renderer->chunks[index];
            if (!assemble_chunk(&renderer->workers[worker].assembly, &renderer->wave, chunk)) {
                renderer->out_of_memory = true;
            }
            renderer->bounds[index] = chunk->bounds;
            renderer->bytes += chunk_bytes_used(chunk);
            index = renderer->taken;
        }
    }
}

bool renderer_look_ahead(Renderer *renderer, const Queue *queue, rast_error *error) {
    plan_chunks(renderer, queue);
    const size_t waiting = renderer->planned - renderer->taken;
    return pool_start(renderer->pool, 1 + waiting, assemble_chunks, renderer, error);
}

// Leaves the cursor at the first primitive that did not fit.
static bool assemble_wave(Renderer *renderer, const Queue *queue, rast_error *error) {
    plan_chunks(renderer, queue);
    if (renderer->filling.primitive_count) {
        close_chunk(renderer);
    }
    if (!pool_run(renderer->pool, renderer->planned, assemble_chunks, renderer, error)) {
        return false;
    }
    renderer->wave.chunk_count = renderer->taken;
    if (renderer->taken < renderer->planned) {
        renderer->cursor = renderer->chunks[renderer->taken].start;
    }
    return !renderer->out_of_memory || fail_memory(error);
}

// Each thread starts on a band of its own, so that a row's bins are read by one core, and
// neighbouring tiles find their triangles in its cache.
static void share_out_tiles(Renderer *renderer) {
    const size_t count = renderer->wave.columns * renderer->wave.rows;
    for (size_t i = 0; i < renderer->threads; i++) {
        renderer->workers[i].next_tile = count * i / renderer->threads;
        renderer->workers[i].end_tile = count * (i + 1) / renderer->threads;
    }
}

static void draw_tiles(void *data, size_t worker) {
    Renderer *renderer = data;
    const Kernels *kernels = renderer->kernels;
    void **scratch = &renderer->workers[worker].tile_scratch;
    if (!*scratch && !(*scratch = calloc(1, kernels->scratch_bytes + CACHE_LINE))) {
        renderer->out_of_memory = true;
        return;
    }
    // calloc, unlike aligned_alloc, leaves the pages that a small frame never needs untouched.
    void *aligned = (char *)*scratch + -(uintptr_t)*scratch % CACHE_LINE;
    for (size_t i = 0; i < renderer->threads; i++) {
        Worker *owner = &renderer->workers[(worker + i) % renderer->threads];
        for (size_t tile = owner->next_tile++; tile < owner->end_tile; tile = owner->next_tile++) {
            kernels->draw_tile(&renderer->wave, tile, aligned);
        }
    }
}

void spill_free(Spill *spill) {
    free(spill->tiles);
    free(spill->started);
    free(spill);
}

static bool start_spill(Wave *wave, rast_error *error) {
    rast_target *target = wave->queue->target;
    const size_t count = wave->columns * wave->rows;
    Spill *spill = target->prepared;
    if (!spill) {
        spill = malloc(sizeof *spill);
        if (!spill) {
            return fail_memory(error);
        }
        *spill = (Spill){allocate_aligned(count * tile_bytes(target)), tile_bytes(target),
                         malloc(count * sizeof(bool))};
        if (!spill->tiles || !spill->started) {
            spill_free(spill);
            return fail_memory(error);
        }
        target->prepared = spill;
    }
    memset(spill->started, 0, count * sizeof(bool));
    wave->spill = spill;
    return true;
}

// Chunks keep their memory for the next wave, but each may have been large in a different one.
static void trim_chunks(Renderer *renderer) {
    size_t held = 0;
    for (size_t i = 0; i < renderer->chunks_used; i++) {
        held += chunk_bytes_held(&renderer->chunks[i]);
        if (held > 2 * (size_t)WAVE_BUDGET) {
            chunk_free(&renderer->chunks[i]);
        }
    }
}

static bool loops_ended(const Renderer *renderer, rast_error *error) {
    const Token *loop = renderer->runaway;
    if (loop) {
        _Static_assert(PROGRAM_MAX_ROUNDS == 1048576, "the message spells it out");
        report_at(error, loop, "this loop did not end within the limit of 1,048,576 rounds");
    }
    return !loop;
}

bool renderer_draw(Renderer *renderer, const Queue *queue, rast_error *error) {
    Wave *wave = &renderer->wave;
    for (bool done = false; !done; start_wave(renderer, renderer->cursor)) {
        if (!assemble_wave(renderer, queue, error)) {
            return false;
        }
        done = renderer->cursor.draw == queue->draw_count;
        if (!wave->spill && !(done && queue->last) && !start_spill(wave, error)) {
            return false;
        }
        wave->publish = done && queue->publish;
        share_out_tiles(renderer);
        if (!pool_run(renderer->pool, wave->columns * wave->rows, draw_tiles, renderer, error)) {
            return false;
        }
        if (renderer->out_of_memory) {
            return fail_memory(error);
        }
        trim_chunks(renderer);
    }
    return loops_ended(renderer, error);
}
