#include "raster/chunk.h"

#include <stdlib.h>

// A counting sort, which keeps the order within each row.
bool chunk_bin(Chunk *chunk, const TileSpan *spans) {
    // Marking where a triangle's rows begin and end counts them without a loop.
    uint32_t changes[MAX_TILE_ROWS + 1] = {0};
    size_t first_row = MAX_TILE_ROWS;
    size_t end_row = 0;
    for (size_t i = 0; i < chunk->triangles.count; i++) {
        changes[spans[i].top]++;
        changes[spans[i].bottom + 1]--;
        first_row = min_size(first_row, spans[i].top);
        end_row = max_size(end_row, spans[i].bottom + 1U);
    }
    uint32_t next[MAX_TILE_ROWS];
    uint32_t total = 0;
    uint32_t in_row = 0;
    for (size_t row = first_row; row < end_row; row++) {
        chunk->row_starts[row] = next[row] = total;
        in_row += changes[row];
        total += in_row;
    }
    chunk->row_starts[end_row] = total;
    chunk->entries.count = 0;
    if (!list_reserve(&chunk->entries, total + MAX_LANES)) {
        return false;
    }
    uint32_t *entries = chunk->entries.items;
    for (size_t i = 0; i < chunk->triangles.count; i++) {
        const TileSpan span = spans[i];
        for (size_t row = span.top; row <= span.bottom; row++) {
            entries[next[row]++] = bin_entry(i, span);
        }
    }
    memset(entries + total, 0, MAX_LANES * sizeof *entries);
    chunk->entries.count = total;
    chunk->first_row = first_row;
    chunk->end_row = end_row;
    return true;
}

size_t chunk_bytes_used(const Chunk *chunk) {
    return (chunk->vertices.count + chunk->flats.count) * sizeof(Quad) +
           chunk->triangles.count * sizeof(Triangle) + chunk->entries.count * sizeof(uint32_t);
}

size_t chunk_bytes_held(const Chunk *chunk) {
    return (chunk->vertices.capacity + chunk->flats.capacity) * sizeof(Quad) +
           chunk->triangles.capacity * sizeof(Triangle) +
           chunk->entries.capacity * sizeof(uint32_t);
}

void chunk_free(Chunk *chunk) {
    free(chunk->vertices.items);
    free(chunk->flats.items);
    free(chunk->triangles.items);
    free(chunk->entries.items);
    *chunk = (Chunk){0};
}
