// A context owns a back end and its threads. Contexts share nothing, so two of them can work on
// two threads; one context, and all that was made from it, is for one thread at a time.
#ifndef RASTRUM_CONTEXT_H
#define RASTRUM_CONTEXT_H

#include "types.h"

typedef enum rast_backend { RAST_BACKEND_CPU, RAST_BACKEND_GL } rast_backend;

typedef struct rast_context_desc {
    rast_backend backend;

    // CPU: the calling thread counts as one. Default: the cores that affinity and the container's
    // quota allow. Threads start when a frame first has enough work for them.
    int32_t threads;
    // CPU: "portable", "sse2", "avx2", "avx512" or "neon". Default: $RASTRUM_ISA, or else the
    // fastest that the machine runs. All give the same bytes.
    const char *isa;
    // CPU: sends everything down the general path, which gives the same bytes more slowly.
    // RASTRUM_FAST_PATHS=0 does the same.
    bool no_fast_paths;

    // GL: draws with the caller's current OpenGL 3.3 core context, whose entry points this
    // function finds. Default: the library makes a headless context of its own.
    void *(*gl_get_proc_address)(const char *name);
} rast_context_desc;

// `desc` may be NULL. Returns NULL on failure; GL never falls back to the CPU.
RAST_API rast_context *rast_context_create(const rast_context_desc *desc, rast_error *error);

// Also destroys all that was made from it and is left. Accepts NULL.
RAST_API void rast_context_destroy(rast_context *ctx);

// What draws: "avx2, 4 threads", or the GL driver's name and version.
RAST_API const char *rast_context_describe(const rast_context *ctx);

#endif
