#include "raster/probe.h"

#include "common/base/error.h"
#include "common/base/memory.h"
#include "raster/kernel_sets.h"

#include <math.h>
#include <stdlib.h>

typedef struct Search {
    Wave *wave;
    Pipelines *pipelines;
    Probing probing;
    Assembly assembly;
    Chunk chunk;
    void *scratch;
} Search;

static void *allocate_zeroed(size_t bytes) {
    void *memory = allocate_aligned(bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

static void draw_tile(Search *search) {
    const rast_probe *probe = search->probing.probe;
    const Wave *wave = search->wave;
    const size_t index =
        (size_t)(probe->y / TILE_HEIGHT) * wave->columns + (size_t)(probe->x / TILE_WIDTH);
    wave->kernels->draw_tile(wave, index, search->scratch);
}

static bool assemble(Search *search, Cursor start, size_t count, bool cull) {
    const Wave *wave = search->wave;
    const Draw *draw = &wave->queue->draws[start.draw];
    Pipeline *pipeline =
        &search->pipelines->all.items[search->pipelines->first.items[draw->state->index]];
    const uint32_t drop = pipeline->drop;
    pipeline->drop = cull ? drop : 0;
    search->chunk.start = start;
    search->chunk.primitive_count = count;
    search->chunk.varyings = pipeline->varyings;
    const bool ok = assemble_chunk(&search->assembly, wave, &search->chunk);
    pipeline->drop = drop;
    return ok;
}

// Whether the bounding box of any of the chunk's triangles touches the pixel.
static bool chunk_is_near(const Chunk *chunk, const rast_probe *probe) {
    for (size_t i = 0; i < chunk->triangles.count; i++) {
        unsigned beside = 0xf; // a bit for each side on which all corners lie
        for (size_t corner = 0; corner < 3; corner++) {
            const IntQuad vertex =
                (IntQuad)*vertex_at(chunk, chunk->triangles.items[i].corners[corner]);
            const int32_t x = vertex[VERTEX_X] >> SUBPIXEL_BITS,
                          y = vertex[VERTEX_Y] >> SUBPIXEL_BITS;
            beside &= (x < probe->x ? 1U : 0U) | (x > probe->x ? 2U : 0U) |
                      (y < probe->y ? 4U : 0U) | (y > probe->y ? 8U : 0U);
        }
        if (!beside) {
            return true;
        }
    }
    return false;
}

// A corner's offset from the pixel's centre, times its w. Snapped, unless it is to be clipped.
typedef struct Offset {
    double x, y, w;
} Offset;

static Offset corner_offset(const Search *search, size_t corner) {
    const uint32_t number = search->assembly.primitives.items[0].corners[corner];
    const Quad position = search->assembly.positions.items[number];
    const IntQuad snapped = (IntQuad)*vertex_at(&search->chunk, number);
    const double w = position[3];
    const bool clipped = snapped[VERTEX_X] == NEEDS_CLIPPING;
    const rast_probe *probe = search->probing.probe;
    return (Offset){
        (clipped ? position[0] : w * snapped[VERTEX_X] / SUBPIXELS) - w * (probe->x + 0.5),
        (clipped ? position[1] : w * snapped[VERTEX_Y] / SUBPIXELS) - w * (probe->y + 0.5), w};
}

// The stages interpolate planes and never form the corners' weights, so they are worked out here.
static void find_barycentrics(const Search *search, Primitive primitive, float shares[3]) {
    const Offset a = corner_offset(search, 0), b = corner_offset(search, 1),
                 c = corner_offset(search, 2);
    double weights[3] = {b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x};
    if (primitive == PRIMITIVE_LINE) {
        double dx = b.x * a.w - a.x * b.w, dy = b.y * a.w - a.y * b.w;
        if (search->wave->target->samples == 1) { // then it steps along its major axis
            *(fabs(dy) > fabs(dx) ? &dx : &dy) = 0;
        }
        weights[0] = b.x * dx + b.y * dy;
        weights[1] = -(a.x * dx + a.y * dy);
        weights[2] = 0;
    }
    const double sum = weights[0] + weights[1] + weights[2];
    for (size_t i = 0; i < 3; i++) {
        shares[i] = primitive == PRIMITIVE_POINT || sum == 0 ? (float)(i == 0)
                                                             : (float)(weights[i] / sum) + 0.0F;
    }
}

static bool is_in_scissor(const rast_rect *box, const rast_probe *probe) {
    return probe->x >= box->x && probe->x - box->x < box->width && probe->y >= box->y &&
           probe->y - box->y < box->height;
}

static bool follow_primitive(Search *search, Cursor cursor) {
    if (!assemble(search, cursor, 1, true)) {
        return false;
    }
    const bool culled = search->chunk.triangles.count == 0;
    if (culled && !assemble(search, cursor, 1, false)) {
        return false;
    }
    const Draw *draw = &search->wave->queue->draws[cursor.draw];
    const bool scissored = !is_in_scissor(&draw->state->scissor, search->probing.probe);
    search->probing.primitive = (rast_fragment){
        .draw = draw->number,
        .primitive = draw->first_primitive + (uint32_t)cursor.primitive,
        .fate = culled      ? RAST_FATE_CULLED
                : scissored ? RAST_FATE_SCISSOR
                            : RAST_FATE_DRAWN,
    };
    find_barycentrics(search, draw->state->primitive, search->probing.primitive.barycentrics);
    draw_tile(search);
    return !search->probing.out_of_memory;
}

// Halves each run of primitives that comes near the pixel, down to single ones.
static bool follow_run(Search *search, Cursor start, size_t count) {
    if (count <= CHUNK_PRIMITIVES) {
        if (!assemble(search, start, count, false)) {
            return false;
        }
        if (!chunk_is_near(&search->chunk, search->probing.probe)) {
            return true;
        }
    }
    if (count == 1) {
        return follow_primitive(search, start);
    }
    const size_t half = count / 2;
    return follow_run(search, start, half) &&
           follow_run(search, (Cursor){start.draw, start.primitive + half}, count - half);
}

static bool follow_queue(Search *search) {
    Wave *wave = search->wave;
    // A scissored fragment is to be reported, so the probe does that test itself.
    for (size_t i = 0; i < search->pipelines->all.count; i++) {
        search->pipelines->all.items[i].scissored = false;
    }
    wave->chunks = &search->chunk;
    wave->bounds = &search->chunk.bounds;
    wave->chunk_count = 0;
    draw_tile(search); // loads it, before a publish changes the target's memory
    wave->chunk_count = 1;
    for (size_t i = 0; i < wave->queue->draw_count; i++) {
        if (!follow_run(search, (Cursor){i, 0}, primitives_in(&wave->queue->draws[i]))) {
            return false;
        }
    }
    return true;
}

bool probe_wave(Wave *wave, Pipelines *pipelines, rast_probe *probe, rast_error *error) {
    const size_t bytes = tile_bytes(wave->target);
    if (wave->queue->first) {
        free(probe->memory);
        probe->memory = allocate_zeroed(bytes + wave->columns * wave->rows * sizeof(bool));
    }
    Search search = {wave,
                     pipelines,
                     {.probe = probe},
                     .scratch = allocate_zeroed(wave->kernels->scratch_bytes)};
    bool ok = probe->memory && search.scratch;
    if (ok) {
        // With a stride of 0, whichever tile is drawn lands at the start.
        const Spill spill = {probe->memory, 0, (bool *)probe->memory + bytes};
        wave->spill = &spill;
        wave->probing = &search.probing;
        ok = follow_queue(&search);
        wave->spill = NULL;
        wave->probing = NULL;
    }
    assembly_free(&search.assembly);
    chunk_free(&search.chunk);
    free(search.scratch);
    return ok || fail_memory(error);
}
