// Memory that is handed out piece by piece and given back all at once. A zeroed Arena is empty.
#ifndef COMMON_BASE_ARENA_H
#define COMMON_BASE_ARENA_H

#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

typedef struct Arena {
    ArenaBlock *blocks; // in use, newest first
    ArenaBlock *spare;  // kept by arena_reset
    size_t used;        // bytes handed out since the last reset
} Arena;

// Not zeroed; aligned to 16 bytes. Returns NULL when memory runs out.
void *arena_alloc(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);

// Forgets all pieces but keeps ordinary blocks, so that the next round allocates nothing.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#endif
