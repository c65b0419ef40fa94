#include "common/draw/context.h"

#include "common/base/error.h"

#include <stdlib.h>

static rast_mesh *make_sprite_mesh(rast_context *ctx, rast_error *error) {
    static const float corners[] = {-0.5F, -0.5F, -0.5F, 0.5F, 0.5F, 0.5F, 0.5F, -0.5F};
    static const float uvs[] = {0, 0, 0, 1, 1, 1, 1, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const rast_geometry square = {
        .vertex_count = 4,
        .positions = {corners, .format = RAST_FORMAT_FLOAT2},
        .uvs = {.data = uvs},
        .indices = indices,
        .index_count = 6,
        .upright = true,
    };
    return rast_mesh_create(ctx, &square, error);
}

static Backend *make_backend(const rast_context_desc *desc, rast_error *error) {
    if (desc->threads < 0 || desc->threads > RAST_MAX_THREADS) {
        fail(error, "%d threads were asked for; the limit is %d", desc->threads, RAST_MAX_THREADS);
        return NULL;
    }
    switch (desc->backend) {
    case RAST_BACKEND_CPU: return cpu_backend_create(desc, error);
    case RAST_BACKEND_GL: return gl_backend_create(desc, error);
    }
    fail(error, "the back end is not a rast_backend");
    return NULL;
}

rast_context *rast_context_create(const rast_context_desc *desc, rast_error *error) {
    rast_context *ctx = calloc(1, sizeof *ctx);
    if (!ctx) {
        fail_memory(error);
        return NULL;
    }
    ctx->backend = make_backend(desc ? desc : &(rast_context_desc){0}, error);
    ctx->recorder.backend = ctx->backend;
    ctx->sprite_mesh = ctx->backend ? make_sprite_mesh(ctx, error) : NULL;
    if (!ctx->sprite_mesh) {
        rast_context_destroy(ctx);
        return NULL;
    }
    return ctx;
}

void rast_context_destroy(rast_context *ctx) {
    if (!ctx) {
        return;
    }
    while (ctx->handles) {
        ctx->handles->destroy(ctx->handles);
    }
    recorder_free(&ctx->recorder);
    if (ctx->backend) {
        ctx->backend->destroy(ctx->backend);
    }
    free(ctx);
}

const char *rast_context_describe(const rast_context *ctx) {
    return ctx ? ctx->backend->description : "";
}

void context_watch(rast_context *ctx, const Watcher *watcher) {
    ctx->recorder.watcher = watcher;
}

bool check_size(const char *what, int32_t width, int32_t height, rast_error *error) {
    if (width < 1 || height < 1 || width > RAST_MAX_SIZE || height > RAST_MAX_SIZE) {
        return fail(error, "the %s is %dx%d; each side must be from 1 to %d", what, width, height,
                    RAST_MAX_SIZE);
    }
    return true;
}

void handle_open(Handle *handle, rast_context *ctx, void (*destroy)(Handle *handle)) {
    *handle = (Handle){.ctx = ctx, .next = ctx->handles, .destroy = destroy};
    if (handle->next) {
        handle->next->previous = handle;
    }
    ctx->handles = handle;
}

void handle_close(Handle *handle) {
    *(handle->previous ? &handle->previous->next : &handle->ctx->handles) = handle->next;
    if (handle->next) {
        handle->next->previous = handle->previous;
    }
}

void shared_release(Shared *shared) {
    if (--shared->references == 0) {
        shared->destroy(shared);
    }
}

void shared_retire(Shared *shared) {
    if (shared->references > 1) {
        shared->ctx->recorder.retired_bytes += shared->bytes;
    }
    shared_release(shared);
}
