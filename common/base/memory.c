#include "common/base/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

// A large block asks for huge pages. Walking a picture by tiles, or a texture at an angle, meets a
// new small page at every row, and faulting them all in takes longer than drawing a frame.
void *allocate_aligned(size_t bytes) {
    void *memory;
    if (posix_memalign(&memory, bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE, bytes ? bytes : 1)) {
        return NULL;
    }
    if (bytes >= HUGE_PAGE) {
        madvise(memory, bytes / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
    return memory;
}
