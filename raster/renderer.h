// Draws a queue in waves of two phases, each on all threads: chunks of primitives are assembled and
// binned, and then each tile draws its share of them in order. The first wave's chunks are begun
// while the caller is still making draws, which would otherwise leave the other threads idle.
#ifndef RASTER_RENDERER_H
#define RASTER_RENDERER_H

#include "common/base/memory.h"
#include "common/base/pool.h"
#include "raster/kernel_sets.h"

#include <stdatomic.h>

enum {
    WAVE_BUDGET = 48 << 20, // bytes of chunks
    WAVE_CHUNKS = 1024,
};

typedef struct Worker {
    _Alignas(CACHE_LINE) Assembly assembly;
    void *tile_scratch;
    atomic_size_t next_tile; // of its share, which others help with when theirs is done
    size_t end_tile;
} Worker;

typedef struct Plan {
    Cursor start;
    size_t primitive_count, varyings;
} Plan;

typedef struct Renderer {
    const Kernels *kernels;
    Pool *pool;
    size_t threads;
    Worker *workers;
    Srgb *srgb;
    Chunk *chunks; // their memory is kept from wave to wave
    TileSpan bounds[WAVE_CHUNKS];
    size_t chunks_used;

    // The queue in hand.
    bool started;
    Queue early_queue; // what threads read while the caller's still changes
    Wave wave;
    Pipelines pipelines;
    Runaway runaway;
    atomic_bool out_of_memory;

    // The wave in hand.
    Cursor cursor; // the first primitive that is in no chunk
    Plan filling;  // the next chunk
    atomic_size_t planned, taken, bytes;
} Renderer;

// The renderer must be zeroed, and is to be freed even if this fails.
bool renderer_init(Renderer *renderer, const Kernels *kernels, size_t threads, rast_error *error);
void renderer_free(Renderer *renderer);

// Sets up renderer->wave and the pipelines, for this queue or for more of the one in hand.
bool renderer_take(Renderer *renderer, const Queue *queue, bool fast_paths, rast_error *error);

// These follow renderer_take.
bool renderer_look_ahead(Renderer *renderer, const Queue *queue, rast_error *error);
bool renderer_draw(Renderer *renderer, const Queue *queue, rast_error *error);

// Waits for the threads, and lets go of the queue in hand.
void renderer_stop(Renderer *renderer);

void spill_free(Spill *spill);

#endif
