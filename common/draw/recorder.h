// The open pass: collects draws into a queue, and hands it to the back end when it is full.
#ifndef COMMON_DRAW_RECORDER_H
#define COMMON_DRAW_RECORDER_H

#include "common/base/arena.h"
#include "common/base/list.h"
#include "common/draw/watch.h"

enum {
    QUEUE_BUDGET = 16 << 20, // bytes of draws, states, copied vertices and retired data
    STATE_CACHE_SIZE = 256,
    DRAWS_PER_LOOK_AHEAD = 1024,
};

typedef struct LightingData LightingData;

typedef struct Recorder {
    View view; // the pass's; other threads read it, so it is kept apart from what each draw writes
    Backend *backend;
    const Watcher *watcher; // or NULL
    bool open;
    rast_error error; // the first of the pass
    Queue queue;      // `draws` and `states` are filled in as it is handed over
    uint32_t calls;   // draw calls so far
    bool depth_written;
    LightingData *lighting; // the pass's, or NULL
    uint64_t first_serial;  // of its queues

    // Emptied with each queue.
    LIST(Draw) draws;
    LIST(const DrawState *) states;
    LIST(Shared *) held;
    Arena arena;
    size_t retired_bytes;
    uint64_t serial;
    const View *last_view;
    const rast_custom_blend *last_blend;
    const DrawState *state_cache[STATE_CACHE_SIZE];
} Recorder;

// Each of these reports a failure in recorder->error.
bool recorder_begin(Recorder *recorder, rast_target *target, const rast_pass *pass);
bool recorder_end(Recorder *recorder);
void recorder_free(Recorder *recorder);

// Draws the queue and empties it, so all that came from the arena is gone.
bool recorder_flush(Recorder *recorder, bool publish);

// Empties the queue without drawing it.
void recorder_discard(Recorder *recorder);

// Lets the back end start on the draws so far.
bool recorder_look_ahead(Recorder *recorder);

static inline bool recorder_is_full(const Recorder *recorder) {
    return recorder->draws.count * sizeof(Draw) + recorder->arena.used + recorder->retired_bytes >
           QUEUE_BUDGET;
}

// Memory that lasts as long as the queue. `data` may be NULL.
void *recorder_copy(Recorder *recorder, const void *data, size_t size);

// Keeps the data alive as long as the queue.
bool recorder_hold_new(Recorder *recorder, Shared *shared);

static inline bool recorder_hold(Recorder *recorder, Shared *shared) {
    return shared->held_by == recorder->serial || recorder_hold_new(recorder, shared);
}

// The queue's own copy of a state, shared with earlier draws where it can be. `state` must have
// been zeroed with memset, and is overwritten.
const DrawState *recorder_state(Recorder *recorder, DrawState *state);

// Copies a colour, decoding it if the target is linear. Negative values and NaN become 0.
void recorder_color(const Recorder *recorder, const rast_color *color, float rgba[4]);

#endif
