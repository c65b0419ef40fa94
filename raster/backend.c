// The CPU back end. It draws a queue in waves of two phases, each on all threads: chunks of
// primitives are assembled and binned, and then each tile draws its share of them in order.
#include "common/base/cores.h"
#include "common/base/error.h"
#include "common/base/memory.h"
#include "common/base/pool.h"
#include "raster/kernel_sets.h"
#include "raster/probe.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WAVE_BUDGET = 48 << 20, // bytes of chunks
    WAVE_CHUNKS = 1024,

};

typedef struct Worker {
    _Alignas(CACHE_LINE) Assembly assembly;
    void *tile_scratch;
} Worker;

typedef struct CpuBackend {
    Backend base;
    const Kernels *kernels;
    bool fast_paths;
    Pool *pool;
    size_t threads;
    Worker *workers;
    Pipelines pipelines;
    LIST(Chunk) chunks; // their memory is kept from wave to wave
    Srgb *srgb;
    Runaway runaway;
} CpuBackend;

typedef struct Job {
    CpuBackend *cpu;
    Wave wave;
    size_t planned; // chunks
    atomic_size_t next, bytes;
    atomic_bool out_of_memory;
} Job;

static void plan_chunk(const Wave *wave, Chunk *chunk, Cursor *cursor) {
    chunk->start = *cursor;
    size_t count = 0;
    size_t varyings = 0;
    while (count < CHUNK_PRIMITIVES && cursor->draw < wave->queue->draw_count) {
        const Draw *draw = &wave->queue->draws[cursor->draw];
        const size_t left = primitives_in(draw) - cursor->primitive;
        const size_t taken = min_size(left, CHUNK_PRIMITIVES - count);
        count += taken;
        varyings = max_size(varyings, pipeline_of(wave, draw)->varyings);
        *cursor = taken == left ? (Cursor){cursor->draw + 1, 0}
                                : (Cursor){cursor->draw, cursor->primitive + taken};
    }
    chunk->primitive_count = count;
    chunk->varyings = varyings;
}

static bool plan_chunks(Job *job, Cursor *cursor, rast_error *error) {
    CpuBackend *cpu = job->cpu;
    job->planned = 0;
    while (job->planned < WAVE_CHUNKS && cursor->draw < job->wave.queue->draw_count) {
        if (job->planned == cpu->chunks.count && !list_push(&cpu->chunks, (Chunk){0})) {
            return fail_memory(error);
        }
        plan_chunk(&job->wave, &cpu->chunks.items[job->planned++], cursor);
    }
    return true;
}

// Every chunk that is taken gets finished, so the finished ones are always the first ones.
static void assemble_chunks(void *data, size_t worker) {
    Job *job = data;
    while (job->bytes < WAVE_BUDGET && !job->out_of_memory) {
        const size_t index = job->next++;
        if (index >= job->planned) {
            return;
        }
        Chunk *chunk = &job->cpu->chunks.items[index];
        if (!assemble_chunk(&job->cpu->workers[worker].assembly, &job->wave, chunk)) {
            job->out_of_memory = true;
        }
        job->bytes += chunk_bytes_used(chunk);
    }
}

// Leaves the cursor at the first primitive that did not fit.
static bool assemble_wave(Job *job, Cursor *cursor, rast_error *error) {
    job->next = job->bytes = 0;
    if (!plan_chunks(job, cursor, error) ||
        !pool_run(job->cpu->pool, job->planned, assemble_chunks, job, error)) {
        return false;
    }
    job->wave.chunks = job->cpu->chunks.items;
    job->wave.chunk_count = min_size(job->next, job->planned);
    if (job->wave.chunk_count < job->planned) {
        *cursor = job->wave.chunks[job->wave.chunk_count].start;
    }
    return !job->out_of_memory || fail_memory(error);
}

static void draw_tile(void *data, size_t index, size_t worker) {
    Job *job = data;
    const Kernels *kernels = job->cpu->kernels;
    void **scratch = &job->cpu->workers[worker].tile_scratch;
    if (!*scratch && !(*scratch = calloc(1, kernels->scratch_bytes + CACHE_LINE))) {
        job->out_of_memory = true;
        return;
    }
    // calloc, unlike aligned_alloc, leaves the pages that a small frame never needs untouched.
    kernels->draw_tile(&job->wave, index, (char *)*scratch + -(uintptr_t)*scratch % CACHE_LINE);
}

static void release_spill(Backend *backend, void *prepared) {
    (void)backend;
    Spill *spill = prepared;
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
            release_spill(NULL, spill);
            return fail_memory(error);
        }
        target->prepared = spill;
    }
    memset(spill->started, 0, count * sizeof(bool));
    wave->spill = spill;
    return true;
}

// Chunks keep their memory for the next wave, but each may have been large in a different one.
static void trim_chunks(CpuBackend *cpu) {
    size_t held = 0;
    for (size_t i = 0; i < cpu->chunks.count; i++) {
        held += chunk_bytes_held(&cpu->chunks.items[i]);
        if (held > 2 * (size_t)WAVE_BUDGET) {
            chunk_free(&cpu->chunks.items[i]);
        }
    }
}

static bool draw_waves(Job *job, rast_error *error) {
    Wave *wave = &job->wave;
    const Queue *queue = wave->queue;
    Cursor cursor = {0, 0};
    for (bool done = false; !done;) {
        if (!assemble_wave(job, &cursor, error)) {
            return false;
        }
        done = cursor.draw == queue->draw_count;
        if (!wave->spill && !(done && queue->last) && !start_spill(wave, error)) {
            return false;
        }
        wave->publish = done && queue->publish;
        if (!pool_for_each(job->cpu->pool, wave->columns * wave->rows, draw_tile, job, error)) {
            return false;
        }
        if (job->out_of_memory) {
            return fail_memory(error);
        }
        trim_chunks(job->cpu);
    }
    return true;
}

static bool any_depth_test(const Queue *queue) {
    for (size_t i = 0; i < queue->state_count; i++) {
        if (queue->states[i]->depth != RAST_DEPTH_OFF) {
            return true;
        }
    }
    return false;
}

static bool start_queue(CpuBackend *cpu, const Queue *queue, bool fast_paths, Wave *wave,
                        rast_error *error) {
    const rast_target *target = queue->target;
    if (target->linear && !cpu->srgb) {
        if (!(cpu->srgb = malloc(sizeof *cpu->srgb))) {
            return fail_memory(error);
        }
        srgb_tabulate(cpu->srgb);
    }
    cpu->runaway = NULL;
    *wave = (Wave){
        .queue = queue,
        .target = target,
        .kernels = cpu->kernels,
        .pipelines = &cpu->pipelines,
        .runaway = &cpu->runaway,
        .srgb = target->linear ? cpu->srgb : NULL,
        .fast_paths = fast_paths,
        .uses_depth = target->nearness || any_depth_test(queue),
        .columns = divide_up((size_t)target->width, TILE_WIDTH),
        .rows = divide_up((size_t)target->height, TILE_HEIGHT),
        .spill = queue->first ? NULL : target->prepared,
    };
    return pipelines_build(&cpu->pipelines, queue, fast_paths, error);
}

static bool loops_ended(const CpuBackend *cpu, rast_error *error) {
    const Token *loop = cpu->runaway;
    if (loop) {
        _Static_assert(PROGRAM_MAX_ROUNDS == 1048576, "the message spells it out");
        report_at(error, loop, "this loop did not end within the limit of 1,048,576 rounds");
    }
    return !loop;
}

static bool render(Backend *backend, const Queue *queue, rast_error *error) {
    Job job = {.cpu = (CpuBackend *)backend};
    return start_queue(job.cpu, queue, job.cpu->fast_paths, &job.wave, error) &&
           draw_waves(&job, error) && loops_ended(job.cpu, error);
}

static bool probe_queue(Backend *backend, const Queue *queue, rast_probe *probe,
                        rast_error *error) {
    CpuBackend *cpu = (CpuBackend *)backend;
    Wave wave;
    return start_queue(cpu, queue, false, &wave, error) &&
           probe_wave(&wave, &cpu->pipelines, probe, error);
}

static void release_memory(Backend *backend, void *prepared) {
    (void)backend;
    free(prepared);
}

static void destroy(Backend *backend) {
    CpuBackend *cpu = (CpuBackend *)backend;
    pool_destroy(cpu->pool);
    for (size_t i = 0; cpu->workers && i < cpu->threads; i++) {
        assembly_free(&cpu->workers[i].assembly);
        free(cpu->workers[i].tile_scratch);
    }
    for (size_t i = 0; i < cpu->chunks.count; i++) {
        chunk_free(&cpu->chunks.items[i]);
    }
    pipelines_free(&cpu->pipelines);
    free(cpu->chunks.items);
    free(cpu->workers);
    free(cpu->srgb);
    free(cpu);
}

static bool start_workers(CpuBackend *cpu, rast_error *error) {
    cpu->workers = allocate_aligned(cpu->threads * sizeof(Worker));
    if (!cpu->workers) {
        return fail_memory(error);
    }
    memset(cpu->workers, 0, cpu->threads * sizeof(Worker));
    cpu->pool = pool_create(cpu->threads, error);
    return cpu->pool != NULL;
}

Backend *cpu_backend_create(const rast_context_desc *desc, rast_error *error) {
    KernelSet set;
    if (!choose_kernel_set(desc->isa ? desc->isa : getenv("RASTRUM_ISA"), &set, error)) {
        return NULL;
    }
    CpuBackend *cpu = malloc(sizeof *cpu);
    if (!cpu) {
        fail_memory(error);
        return NULL;
    }
    const char *fast_paths = getenv("RASTRUM_FAST_PATHS");
    *cpu = (CpuBackend){
        .base = {.render = render,
                 .probe = probe_queue,
                 .release_target = release_spill,
                 .release_texture = release_memory,
                 .release_vertices = release_memory,
                 .destroy = destroy,
                 .subpixel_bits = SUBPIXEL_BITS},
        .kernels = set.kernels,
        .fast_paths = !desc->no_fast_paths && !(fast_paths && strcmp(fast_paths, "0") == 0),
        .threads = desc->threads ? (size_t)desc->threads : usable_cores(),
    };
    snprintf(cpu->base.description, sizeof cpu->base.description, "%s, %zu thread%s", set.name,
             cpu->threads, cpu->threads == 1 ? "" : "s");
    if (!start_workers(cpu, error)) {
        destroy(&cpu->base);
        return NULL;
    }
    return &cpu->base;
}
