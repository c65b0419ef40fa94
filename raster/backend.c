// The CPU back end, as common/draw sees it.
#include "common/base/cores.h"
#include "common/base/error.h"
#include "raster/probe.h"
#include "raster/renderer.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct CpuBackend {
    Backend base;
    bool fast_paths;
    Renderer renderer;
} CpuBackend;

static bool look_ahead(Backend *backend, const Queue *queue, rast_error *error) {
    CpuBackend *cpu = (CpuBackend *)backend;
    return renderer_take(&cpu->renderer, queue, cpu->fast_paths, error) &&
           renderer_look_ahead(&cpu->renderer, queue, error);
}

static void abandon(Backend *backend) {
    renderer_stop(&((CpuBackend *)backend)->renderer);
}

static bool render(Backend *backend, const Queue *queue, rast_error *error) {
    CpuBackend *cpu = (CpuBackend *)backend;
    const bool ok = renderer_take(&cpu->renderer, queue, cpu->fast_paths, error) &&
                    renderer_draw(&cpu->renderer, queue, error);
    renderer_stop(&cpu->renderer);
    return ok;
}

static bool probe_queue(Backend *backend, const Queue *queue, rast_probe *probe,
                        rast_error *error) {
    Renderer *renderer = &((CpuBackend *)backend)->renderer;
    const bool ok = renderer_take(renderer, queue, false, error) &&
                    probe_wave(&renderer->wave, &renderer->pipelines, probe, error);
    renderer_stop(renderer);
    return ok;
}

static void release_spill(Backend *backend, void *prepared) {
    (void)backend;
    spill_free(prepared);
}

static void release_memory(Backend *backend, void *prepared) {
    (void)backend;
    free(prepared);
}

static void destroy(Backend *backend) {
    renderer_free(&((CpuBackend *)backend)->renderer);
    free(backend);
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
                 .look_ahead = look_ahead,
                 .abandon = abandon,
                 .probe = probe_queue,
                 .release_target = release_spill,
                 .release_texture = release_memory,
                 .release_vertices = release_memory,
                 .destroy = destroy,
                 .subpixel_bits = SUBPIXEL_BITS},
        .fast_paths = !desc->no_fast_paths && !(fast_paths && strcmp(fast_paths, "0") == 0),
    };
    const size_t threads = thread_count(desc->threads);
    snprintf(cpu->base.description, sizeof cpu->base.description, "%s, %zu thread%s", set.name,
             threads, threads == 1 ? "" : "s");
    if (!renderer_init(&cpu->renderer, set.kernels, threads, error)) {
        destroy(&cpu->base);
        return NULL;
    }
    return &cpu->base;
}
