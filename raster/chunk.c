#include "raster/chunk.h"

#include <stdlib.h>

// Returns the total. Marking where a triangle's rows begin and end counts them without a loop.
static size_t count_rows(Chunk *chunk, const TileSpan *spans, size_t count) {
    uint32_t begun[MAX_TILE_ROWS] = {0};
    uint32_t ended[MAX_TILE_ROWS] = {0};
    TileSpan bounds = {UINT8_MAX, 0, UINT8_MAX, 0};
    for (const TileSpan *span = spans; span < spans + count; span++) {
        begun[span->top]++;
        ended[span->bottom]++;
        bounds = (TileSpan){span->left < bounds.left ? span->left : bounds.left,
                            span->right > bounds.right ? span->right : bounds.right,
                            span->top < bounds.top ? span->top : bounds.top,
                            span->bottom > bounds.bottom ? span->bottom : bounds.bottom};
    }
    uint32_t total = 0;
    uint32_t in_row = 0;
    for (size_t row = bounds.top; row <= bounds.bottom; row++) {
        chunk->row_starts[row] = total;
        in_row += begun[row];
        total += in_row;
        in_row -= ended[row];
    }
    chunk->row_starts[bounds.bottom + 1] = total;
    chunk->bounds = bounds;
    return total;
}

// A counting sort, which keeps the order within each row.
bool chunk_bin(Chunk *chunk, const Triangle *triangles, const TileSpan *spans, size_t count) {
    const size_t total = count_rows(chunk, spans, count);
    chunk->triangles.count = chunk->spans.count = 0;
    if (!list_reserve(&chunk->triangles, total) ||
        !list_reserve(&chunk->spans, total + MAX_LANES)) {
        return false;
    }
    uint32_t next[MAX_TILE_ROWS];
    memcpy(next, chunk->row_starts, sizeof next);
    Triangle *restrict binned = chunk->triangles.items;
    TileSpan *restrict binned_spans = chunk->spans.items;
    for (size_t i = 0; i < count; i++) {
        const TileSpan span = spans[i];
        size_t row = span.top;
        do {
            const size_t place = next[row]++;
            binned[place] = triangles[i];
            memcpy(&binned_spans[place], &spans[i], sizeof span);
        } while (row++ < span.bottom);
    }
    memset(binned_spans + total, 0, MAX_LANES * sizeof(TileSpan));
    chunk->triangles.count = chunk->spans.count = total;
    return true;
}

size_t chunk_bytes_used(const Chunk *chunk) {
    return (chunk->vertices.count + chunk->flats.count) * sizeof(Quad) +
           chunk->triangles.count * (sizeof(Triangle) + sizeof(TileSpan)) + chunk->constants.used;
}

size_t chunk_bytes_held(const Chunk *chunk) {
    return (chunk->vertices.capacity + chunk->flats.capacity) * sizeof(Quad) +
           chunk->triangles.capacity * (sizeof(Triangle) + sizeof(TileSpan)) +
           chunk->constants.used;
}

void chunk_free(Chunk *chunk) {
    free(chunk->vertices.items);
    free(chunk->flats.items);
    arena_free(&chunk->constants);
    free(chunk->triangles.items);
    free(chunk->spans.items);
    *chunk = (Chunk){0};
}
