// Other processes, and a folder for their files.
#ifndef BENCH_PROCESS_H
#define BENCH_PROCESS_H

#include <limits.h>
#include <rastrum/types.h>

typedef struct Path {
    char text[PATH_MAX];
} Path;

// A new folder under $TMPDIR, which is removed when the program ends.
Path scratch_create(void);
Path path_in(const Path *folder, const char *format, ...) __attribute__((format(printf, 2, 3)));

// The benchmark's own executable, and the `rastrum` beside it.
Path own_program(void);
Path rastrum_program(void);

typedef struct Process {
    const char *words[16]; // the program's path first; NULL ends them
    int status;            // that it has to exit with
    const char *output;    // a file for its standard output; default: none is kept
} Process;

// Starts it and waits. `data` is the Process.
bool process_run(void *data, rast_error *error);

#endif
