// A probe, as the back end that fills it in sees it.
#ifndef COMMON_DRAW_PROBE_H
#define COMMON_DRAW_PROBE_H

#include "common/base/list.h"
#include "common/draw/watch.h"

#include <rastrum/explain.h>

struct rast_probe {
    Handle handle;
    Watcher watcher;
    const rast_target *target; // only compared, since it may be destroyed first
    int32_t x, y;
    LIST(rast_fragment) fragments;
    void *memory; // the back end's, from one queue of a pass to the next; released with free
};

#endif
