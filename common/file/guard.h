// Keeps a command from writing over one of its inputs, or writing one file twice, under whatever
// names and links. Tell it of all the files before writing any. A zeroed guard is empty.
#ifndef COMMON_FILE_GUARD_H
#define COMMON_FILE_GUARD_H

#include <rastrum/types.h>

typedef struct FileGuard {
    void *files; // a search tree
} FileGuard;

// Each fails if the file is already an output; guard_output also if it is an input.
bool guard_inputs(FileGuard *guard, const char *const *paths, size_t count, rast_error *error);
bool guard_output(FileGuard *guard, const char *path, rast_error *error);

void guard_free(FileGuard *guard);

#endif
