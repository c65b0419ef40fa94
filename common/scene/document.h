// A scene file's text, parsed as JSON.
#ifndef COMMON_SCENE_DOCUMENT_H
#define COMMON_SCENE_DOCUMENT_H

#include <rastrum/types.h>

#include <jansson.h>

enum { MAX_SCENE_FILE_BYTES = 256 << 20 };

// Every number comes back as a real. NULL on failure, with the file, line and column named.
json_t *document_load(const char *path, rast_error *error);

#endif
