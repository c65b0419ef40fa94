// The parts of a glTF file's preparation.
#ifndef COMMON_MODEL_GLTF_H
#define COMMON_MODEL_GLTF_H

#include "common/model/import.h"

// The item of the top-level `list` that `object` points to with `key`, or NULL.
json_t *gltf_follow(const Gltf *gltf, const json_t *object, const char *key, const char *list);

// The object that an extension adds, or NULL.
json_t *gltf_extension(const json_t *object, const char *name);

// Leaves alone the values that `object` does not give under `key`.
void gltf_numbers(const json_t *object, const char *key, double *values, size_t count);

// Takes over `value`, which may be NULL if memory ran out.
bool gltf_set(Import *import, json_t *object, const char *key, json_t *value);

// Adds `item` to a top-level list, and points `object` to it with `key`. Takes over `item`.
bool gltf_append(Import *import, const char *list, json_t *item, json_t *object, const char *key);

// gltf_data.c

// Either decodes a data URI, or finds a file's path.
bool gltf_resolve(Import *import, const char *uri, Bytes *bytes, const char **path);

// `body` is a GLB file's binary chunk.
bool gltf_load_buffers(Import *import, Bytes body);
bool gltf_serve_buffers(Import *import);

// The bytes of the buffer view that `object` points to.
bool gltf_view(Import *import, const json_t *object, Bytes *bytes);

// Checks a primitive's accessors, and turns into plain floats those that Assimp would misread.
bool gltf_repair_primitive(Import *import, json_t *primitive);

// Gives a skin the inverse bind matrices that it may leave out.
bool gltf_repair_skin(Import *import, json_t *skin);

#endif
