#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

static const char FULL_BAR[] = "##############################";

void progress_start(Progress *progress, size_t total, const char *unit) {
    progress->unit = unit;
    progress->total = total;
    progress->shown = total > 1 && isatty(STDERR_FILENO);
    atomic_init(&progress->done, 0);
}

void progress_step(Progress *progress) {
    const size_t done = atomic_fetch_add(&progress->done, 1) + 1;
    if (progress->shown) {
        const size_t width = sizeof FULL_BAR - 1;
        fprintf(stderr, "\r[%-*.*s] %zu/%zu %s", (int)width, (int)(done * width / progress->total),
                FULL_BAR, done, progress->total, progress->unit);
    }
}

void progress_clear(const Progress *progress) {
    if (progress->shown) {
        fputs("\r\033[K", stderr);
    }
}
