// A progress bar on standard error, shown only if that is a terminal.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Progress {
    const char *unit; // such as "frames"
    size_t total;
    atomic_size_t done;
    bool shown;
} Progress;

void progress_start(Progress *progress, size_t total, const char *unit);

// Counts one more as done. Safe on several threads at once.
void progress_step(Progress *progress);

// Wipes the bar: at the end, and before printing anything else. The next step draws it again.
void progress_clear(const Progress *progress);

#endif
