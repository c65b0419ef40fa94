#include "common/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

// A large block asks for huge pages. Walking a picture by tiles, or a texture at an angle, meets a
// new small page at every row, and faulting them all in takes longer than drawing a frame.
static void *prefer_huge_pages(void *memory, size_t bytes) {
    const size_t lead = -(uintptr_t)memory % HUGE_PAGE;
    if (memory && bytes >= lead + HUGE_PAGE) {
        madvise((char *)memory + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
    return memory;
}

void *allocate_aligned(size_t bytes) {
    void *memory;
    if (posix_memalign(&memory, bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE, bytes ? bytes : 1)) {
        return NULL;
    }
    return prefer_huge_pages(memory, bytes);
}

void *allocate_blank(size_t bytes) {
    return prefer_huge_pages(calloc(1, bytes ? bytes : 1), bytes);
}
