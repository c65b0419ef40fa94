#include "common/draw/probe.h"

#include "common/base/error.h"
#include "common/draw/context.h"

#include <stdlib.h>

static bool is_inside(const rast_target *target, int32_t x, int32_t y) {
    return x >= 0 && y >= 0 && x < target->width && y < target->height;
}

// The probe goes first, since a pass that keeps its target's contents starts from them.
static bool follow(void *data, Backend *backend, const Queue *queue, rast_error *error) {
    rast_probe *probe = data;
    if (queue->target == probe->target && is_inside(queue->target, probe->x, probe->y)) {
        if (queue->first) {
            probe->fragments.count = 0;
        }
        if (!backend->probe(backend, queue, probe, error)) {
            return false;
        }
    }
    return backend->render(backend, queue, error);
}

static bool can_probe(const rast_target *target, int32_t x, int32_t y, rast_error *error) {
    if (!target) {
        return fail(error, "rast_probe_create needs a target");
    }
    const rast_context *ctx = target->handle.ctx;
    if (!ctx->backend->probe) {
        return fail_as(error, RAST_ERROR_UNSUPPORTED, "only the CPU back end can explain a pixel");
    }
    if (ctx->recorder.open || ctx->recorder.watcher) {
        return fail(error, "a probe cannot be made inside a pass, or while the context has one");
    }
    return is_inside(target, x, y) || fail(error, "pixel %d %d is outside the %dx%d target", x, y,
                                           target->width, target->height);
}

static void destroy_handle(Handle *handle) {
    rast_probe_destroy((rast_probe *)handle);
}

rast_probe *rast_probe_create(rast_target *target, int32_t x, int32_t y, rast_error *error) {
    if (!can_probe(target, x, y, error)) {
        return NULL;
    }
    rast_probe *probe = malloc(sizeof *probe);
    if (!probe) {
        fail_memory(error);
        return NULL;
    }
    *probe = (rast_probe){.watcher = {follow, probe}, .target = target, .x = x, .y = y};
    handle_open(&probe->handle, target->handle.ctx, destroy_handle);
    context_watch(probe->handle.ctx, &probe->watcher);
    return probe;
}

rast_explanation rast_probe_explain(const rast_probe *probe) {
    return probe ? (rast_explanation){probe->fragments.items, probe->fragments.count}
                 : (rast_explanation){0};
}

void rast_probe_destroy(rast_probe *probe) {
    if (!probe) {
        return;
    }
    context_watch(probe->handle.ctx, NULL);
    handle_close(&probe->handle);
    free(probe->fragments.items);
    free(probe->memory);
    free(probe);
}
