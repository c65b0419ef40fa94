// Standing between a context and its back end, as a probe and parity do.
#ifndef COMMON_DRAW_WATCH_H
#define COMMON_DRAW_WATCH_H

#include "common/draw/backend.h"

// Gets each queue in the back end's place, and may pass it on.
typedef bool WatchQueue(void *data, Backend *backend, const Queue *queue, rast_error *error);

typedef struct Watcher {
    WatchQueue *queue;
    void *data;
} Watcher;

// NULL stops it.
void context_watch(rast_context *ctx, const Watcher *watcher);

#endif
