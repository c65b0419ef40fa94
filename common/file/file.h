// Reading whole files, and paths. Each error names the file.
#ifndef COMMON_FILE_FILE_H
#define COMMON_FILE_FILE_H

#include "common/base/arena.h"

#include <rastrum/types.h>

// Owns its memory: free(bytes.data).
typedef struct Bytes {
    uint8_t *data;
    size_t size;
} Bytes;

// Also reads pipes. Refuses a file of more than `limit` bytes, and a Git LFS pointer. A zero byte
// follows the data.
bool file_read(Bytes *bytes, const char *path, size_t limit, rast_error *error);

// The same for text, which comes back as UTF-8 with no byte-order mark, no zero byte inside and
// "\n" for each line end. UTF-16 is converted.
bool file_read_text(Bytes *text, const char *path, size_t limit, rast_error *error);

// The path of the file that `holder` refers to as `name`: relative to the folder that `holder` is
// in, with backslashes taken as slashes. NULL when memory runs out.
char *path_beside(Arena *arena, const char *holder, const char *name);

// What follows the last slash.
const char *path_name(const char *path);

// Whether it is, or links to, an ordinary file: not a folder, a pipe or a device.
bool is_file(const char *path);

// In any letter case.
bool path_ends_with(const char *path, const char *suffix);

#endif
