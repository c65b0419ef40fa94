// Memory for pictures, textures and other arrays that kernels walk.
#ifndef COMMON_BASE_MEMORY_H
#define COMMON_BASE_MEMORY_H

#include <stddef.h>

enum { CACHE_LINE = 64 };

// Aligned to a cache line, not zeroed, and released with free. NULL when memory runs out.
void *allocate_aligned(size_t bytes);

// As calloc: pages that are never touched cost nothing.
void *allocate_blank(size_t bytes);

#endif
