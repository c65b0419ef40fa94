#include "cli/walk.h"

#include "common/base/error.h"
#include "common/file/file.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool paths_add(Paths *paths, const char *path) {
    char *copy = strdup(path);
    if (copy && list_push(paths, copy)) {
        return true;
    }
    free(copy);
    return false;
}

static bool add_if_wanted(const FTSENT *entry, const char *const *suffixes, Paths *paths) {
    for (; *suffixes; suffixes++) {
        if (path_ends_with(entry->fts_name, *suffixes)) {
            return paths_add(paths, entry->fts_path);
        }
    }
    return true;
}

static bool visit_all(FTS *tree, const char *const *suffixes, Paths *paths, rast_error *error) {
    for (FTSENT *entry; (entry = fts_read(tree));) {
        const int kind = entry->fts_info;
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(tree, entry, FTS_SKIP);
        } else if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
            return fail_as(error, RAST_ERROR_IO, "%s: %s", entry->fts_path,
                           strerror(entry->fts_errno));
        } else if (entry->fts_level == 0 && kind != FTS_D && kind != FTS_DP) {
            return fail(error, "%s: not a folder", entry->fts_path);
        } else if ((kind == FTS_F || kind == FTS_SLNONE) && // a broken link fails when it is read
                   !add_if_wanted(entry, suffixes, paths)) {
            return fail_memory(error);
        }
    }
    return true;
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void paths_sort(Paths *paths) {
    if (!paths->count) {
        return;
    }
    qsort(paths->items, paths->count, sizeof *paths->items, by_bytes);
    size_t kept = 1;
    for (size_t i = 1; i < paths->count; i++) {
        if (strcmp(paths->items[i], paths->items[kept - 1]) == 0) {
            free(paths->items[i]);
        } else {
            paths->items[kept++] = paths->items[i];
        }
    }
    paths->count = kept;
}

bool paths_contain(const Paths *sorted, const char *path) {
    return sorted->count && bsearch(&path, sorted->items, sorted->count, sizeof path, by_bytes);
}

bool walk_folder(const char *folder, const char *const *suffixes, Paths *paths, rast_error *error) {
    char *const roots[] = {(char *)folder, NULL};
    FTS *tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!tree) {
        return fail_as(error, RAST_ERROR_IO, "%s: %s", folder, strerror(errno));
    }
    const bool ok = visit_all(tree, suffixes, paths, error);
    fts_close(tree);
    paths_sort(paths);
    return ok;
}

const char *path_below(const char *folder, const char *path) {
    const char *rest = path + strlen(folder);
    return rest + strspn(rest, "/");
}

void paths_free(Paths *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        free(paths->items[i]);
    }
    free(paths->items);
    *paths = (Paths){0};
}
