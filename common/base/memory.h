// Memory for pictures, textures and other arrays that kernels walk.
#ifndef COMMON_BASE_MEMORY_H
#define COMMON_BASE_MEMORY_H

#include <stddef.h>

enum { CACHE_LINE = 64 };

// Aligned to a cache line, not zeroed, and released with free. NULL when memory runs out.
void *allocate_aligned(size_t bytes);

#endif
