// The kernels, compiled once for each instruction set and chosen at run time.
#ifndef RASTER_KERNEL_SETS_H
#define RASTER_KERNEL_SETS_H

#include "common/draw/indices.h"
#include "raster/assembly.h"

struct Kernels {
    // As index_bounds.
    IndexBounds (*bound_indices)(const uint32_t *indices, size_t count);
    // Takes assembly->positions to the screen. False if any vertex needs clipping.
    bool (*project)(Assembly *assembly);
    // Keeps, with their spans, the triangles that face the right way and may cover a sample.
    void (*cull)(Assembly *assembly, const Triangles *triangles);
    // `scratch` is one thread's: `scratch_bytes`, aligned to a cache line and zeroed at first.
    void (*draw_tile)(const Wave *wave, size_t index, void *scratch);
    size_t scratch_bytes;
    void (*execute)(Execution *execution);
    size_t lanes;
};

typedef struct KernelSet {
    const char *name;
    const Kernels *kernels; // NULL if this build or processor cannot run it
} KernelSet;

// The set with this name or, given NULL or "", the fastest.
bool choose_kernel_set(const char *name, KernelSet *set, rast_error *error);

#endif
