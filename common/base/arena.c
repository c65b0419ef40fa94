#include "common/base/arena.h"

#include "common/base/basics.h"

#include <stdalign.h>
#include <stdlib.h>

enum { BLOCK_SIZE = 256 << 10, ALIGNMENT = 16 };

struct ArenaBlock {
    ArenaBlock *next;
    size_t size, used;
    alignas(ALIGNMENT) uint8_t bytes[];
};

static ArenaBlock *add_block(Arena *arena, size_t least_size) {
    ArenaBlock *block = arena->spare;
    if (block && least_size <= BLOCK_SIZE) {
        arena->spare = block->next;
    } else {
        const size_t size = max_size(least_size, BLOCK_SIZE);
        block = malloc(sizeof *block + size);
        if (!block) {
            return NULL;
        }
        block->size = size;
    }
    block->used = 0;
    block->next = arena->blocks;
    arena->blocks = block;
    return block;
}

void *arena_alloc(Arena *arena, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size = divide_up(size, ALIGNMENT) * ALIGNMENT;
    ArenaBlock *block = arena->blocks;
    if (!block || size > block->size - block->used) {
        block = add_block(arena, size);
        if (!block) {
            return NULL;
        }
    }
    void *piece = block->bytes + block->used;
    block->used += size;
    arena->used += size;
    return piece;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    return copy && size ? memcpy(copy, data, size) : copy;
}

void arena_reset(Arena *arena) {
    while (arena->blocks) {
        ArenaBlock *block = arena->blocks;
        arena->blocks = block->next;
        if (block->size == BLOCK_SIZE) {
            block->next = arena->spare;
            arena->spare = block;
        } else {
            free(block);
        }
    }
    arena->used = 0;
}

void arena_free(Arena *arena) {
    arena_reset(arena);
    while (arena->spare) {
        ArenaBlock *block = arena->spare;
        arena->spare = block->next;
        free(block);
    }
}
