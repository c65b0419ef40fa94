// Finding the files below a folder.
#ifndef CLI_WALK_H
#define CLI_WALK_H

#include "common/base/list.h"

#include <rastrum/types.h>

typedef LIST(char *) Paths;

// Adds each file below `folder` whose name ends in one of `suffixes`, in any letter case, then
// sorts the list by bytes, so that every machine sees the same order. `suffixes` ends with NULL.
// A path is `folder`, a slash and the rest. Links are followed; names that start with a dot are
// passed over; a folder that cannot be read is an error.
bool walk_folder(const char *folder, const char *const *suffixes, Paths *paths, rast_error *error);

// The part of a path from walk_folder that lies below `folder`.
const char *path_below(const char *folder, const char *path);

bool is_folder(const char *path);

bool paths_add(Paths *paths, const char *path); // a copy; false when memory runs out
void paths_sort(Paths *paths);                  // also drops repeats
bool paths_contain(const Paths *sorted, const char *path);
void paths_free(Paths *paths);

#endif
