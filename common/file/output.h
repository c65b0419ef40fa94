// The one way that files are written. Each error names the file.
//
// A regular file is written aside and renamed into place, so a failure or a kill leaves the old
// file whole. A symbolic link is followed, and missing folders are made. A pipe, a device and "-"
// (standard output) are written directly.
#ifndef COMMON_FILE_OUTPUT_H
#define COMMON_FILE_OUTPUT_H

#include <rastrum/types.h>

#include <stdio.h>

typedef struct Output {
    FILE *stream;                  // write here; errors are found on closing
    const char *path;              // borrowed
    char *temporary, *destination; // NULL when writing directly
    bool nameless;                 // the file gets its temporary name only when it is whole
} Output;

bool output_open(Output *output, const char *path, rast_error *error);

// A failure of this or any call below discards the output.
bool output_write(Output *output, const void *data, size_t size, rast_error *error);

// Writes out what is buffered and finds any error, but leaves the old file in place. Outputs that
// belong together are all finished before the first is committed.
bool output_finish(Output *output, rast_error *error);

// Finishes the file if need be, and puts it in place. Success or not, the output is then closed.
bool output_commit(Output *output, rast_error *error);

// Drops what was written. Does nothing to a zeroed or closed output.
void output_discard(Output *output);

// Opens, writes and commits.
bool file_write(const char *path, const void *data, size_t size, rast_error *error);

// The file that writing to `path` would make or replace, after following symbolic links, even to a
// file that is not there yet. free() it. NULL on failure, with errno set.
char *output_destination(const char *path);

#endif
