// Memory for pictures, textures and other arrays that kernels walk.
#ifndef COMMON_BASE_MEMORY_H
#define COMMON_BASE_MEMORY_H

#include <stddef.h>

enum { CACHE_LINE = 64 };

// Aligned to a cache line, not zeroed, and released with free. NULL when memory runs out.
void *allocate_aligned(size_t bytes);

// As calloc: pages that are never touched cost nothing.
void *allocate_blank(size_t bytes);

// Also takes the line from any other core that has it.
static inline void prefetch_to_write(const void *address) {
#if defined(__x86_64__)
    // Compilers keep this for newer targets, but no x86-64 processor faults on it.
    __asm__ volatile("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}

#endif
