#include "common/file/guard.h"

#include "common/base/error.h"
#include "common/file/output.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A file is known by its inode. One that is not there yet is known by the inode of the nearest
// folder above it that is, and the way down from there.
typedef struct GuardedFile {
    dev_t device;
    ino_t inode;
    bool is_output;
    char way_down[];
} GuardedFile;

static int compare_files(const void *left, const void *right) {
    const GuardedFile *a = left, *b = right;
    if (a->device != b->device) {
        return a->device < b->device ? -1 : 1;
    }
    if (a->inode != b->inode) {
        return a->inode < b->inode ? -1 : 1;
    }
    return strcmp(a->way_down, b->way_down);
}

// Walks `path` a name at a time, as it will resolve once its missing folders have been made.
// `found` and `way_down` each have room for it.
static void split_at_missing(char *path, char *found, char *way_down) {
    char *found_end = stpcpy(found, path[0] == '/' ? "/" : "."), *rest;
    for (char *name = strtok_r(path, "/", &rest); name; name = strtok_r(NULL, "/", &rest)) {
        if (!way_down[0]) {
            char *longer = stpcpy(stpcpy(found_end, "/"), name);
            if (access(found, F_OK) == 0) {
                found_end = longer;
                continue;
            }
            *found_end = 0;
        }
        if (way_down[0] && strcmp(name, "..") == 0) {
            *strrchr(way_down, '/') = 0;
        } else if (strcmp(name, ".") != 0) {
            stpcpy(stpcpy(strchr(way_down, 0), "/"), name);
        }
    }
}

// NULL on failure, with errno set.
static GuardedFile *identify(const char *path, struct stat *status) {
    if (strcmp(path, "-") == 0 ? fstat(STDOUT_FILENO, status) == 0 : stat(path, status) == 0) {
        return calloc(sizeof(GuardedFile) + 1, 1);
    }
    char *destination = output_destination(path);
    if (!destination) {
        return NULL;
    }
    const size_t room = strlen(destination) + sizeof "./";
    GuardedFile *file = calloc(sizeof *file + room, 1);
    char *found = file ? malloc(room) : NULL;
    if (found) {
        split_at_missing(destination, found, file->way_down);
    }
    if (!found || stat(found, status) != 0) {
        free(file);
        file = NULL;
    }
    free(found);
    free(destination);
    return file;
}

static bool guard_file(FileGuard *guard, const char *path, bool is_output, rast_error *error) {
    struct stat status;
    GuardedFile *file = identify(path, &status);
    if (!file) {
        return fail_as(error, RAST_ERROR_IO, "%s: %s", path, strerror(errno));
    }
    // Any number of outputs may go to /dev/null.
    if (S_ISCHR(status.st_mode)) {
        free(file);
        return true;
    }
    file->device = status.st_dev;
    file->inode = status.st_ino;
    file->is_output = is_output;
    GuardedFile *const *known = tsearch(file, &guard->files, compare_files);
    if (known && *known == file) {
        return true;
    }
    free(file);
    if (!known) {
        return fail_memory(error);
    }
    if (is_output && (*known)->is_output) {
        return fail(error, "%s: two outputs would go to this one file", path);
    }
    return is_output == (*known)->is_output ||
           fail(error, "%s: this file is an input, and an output would replace it", path);
}

bool guard_inputs(FileGuard *guard, const char *const *paths, size_t count, rast_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!guard_file(guard, paths[i], false, error)) {
            return false;
        }
    }
    return true;
}

bool guard_output(FileGuard *guard, const char *path, rast_error *error) {
    return guard_file(guard, path, true, error);
}

void guard_free(FileGuard *guard) {
    tdestroy(guard->files, free);
    guard->files = NULL;
}
