#include "raster/assembly.h"

#include "raster/kernel_sets.h"

#include <stdlib.h>

static bool add_draws(Assembly *assembly) {
    const Chunk *chunk = assembly->chunk;
    const Draw *draw = &assembly->wave->queue->draws[chunk->start.draw];
    size_t first = chunk->start.primitive;
    for (size_t left = chunk->primitive_count; left; draw++, first = 0) {
        const size_t count = min_size(primitives_in(draw) - first, left);
        if (!add_primitives(assembly, draw, first, count)) {
            return false;
        }
        left -= count;
    }
    return true;
}

// Kernels work on whole vectors, so what follows the last item must be harmless.
static bool pad_vertices(Assembly *assembly) {
    Chunk *chunk = assembly->chunk;
    if (!list_reserve(&assembly->positions, MAX_LANES) ||
        !list_reserve(&chunk->vertices, MAX_LANES * chunk->stride)) {
        return false;
    }
    for (size_t i = 0; i < MAX_LANES; i++) {
        assembly->positions.items[assembly->positions.count + i] = (Quad){0, 0, 0, 1};
    }
    return true;
}

static bool cull_and_bin(Assembly *assembly, Triangles *triangles) {
    if (!list_reserve(triangles, MAX_LANES) ||
        !list_reserve(&assembly->kept, triangles->count + MAX_LANES) ||
        !list_reserve(&assembly->spans, triangles->count + MAX_LANES)) {
        return false;
    }
    for (size_t i = 0; triangles->count && i < MAX_LANES; i++) {
        triangles->items[triangles->count + i] = triangles->items[0];
    }
    assembly->wave->kernels->cull(assembly, triangles);
    return chunk_bin(assembly->chunk, assembly->kept.items, assembly->spans.items,
                     assembly->kept.count);
}

bool assemble_chunk(Assembly *assembly, const Wave *wave, Chunk *chunk) {
    assembly->wave = wave;
    assembly->chunk = chunk;
    assembly->positions.count = assembly->primitives.count = assembly->clipped.count = 0;
    assembly->has_strokes = false;
    assembly->prepared = NULL;
    arena_reset(&chunk->constants);
    chunk->vertices.count = chunk->flats.count = assembly->kept.count = 0;
    chunk->stride = vertex_stride(chunk->varyings);
    if (!add_draws(assembly) || !pad_vertices(assembly)) {
        return false;
    }
    const bool all_inside = wave->kernels->project(assembly);
    if (all_inside && !assembly->has_strokes) {
        return cull_and_bin(assembly, &assembly->primitives);
    }
    return clip_primitives(assembly) && cull_and_bin(assembly, &assembly->clipped);
}

void assembly_free(Assembly *assembly) {
    free(assembly->positions.items);
    free(assembly->primitives.items);
    free(assembly->clipped.items);
    free(assembly->kept.items);
    free(assembly->spans.items);
    free(assembly->flat_cells.items);
    free(assembly->registers);
}
