#include "common/mesh/built.h"

#include <stdlib.h>

const CubeFace CUBE_FACES[RAST_FACE_COUNT] = {
    {{{1, 1, 1}, {1, 0, 1}, {1, 0, 0}, {1, 1, 0}}, {1, 0, 0}},
    {{{0, 1, 0}, {0, 0, 0}, {0, 0, 1}, {0, 1, 1}}, {-1, 0, 0}},
    {{{0, 1, 0}, {0, 1, 1}, {1, 1, 1}, {1, 1, 0}}, {0, 1, 0}},
    {{{0, 0, 1}, {0, 0, 0}, {1, 0, 0}, {1, 0, 1}}, {0, -1, 0}},
    {{{0, 1, 1}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}}, {0, 0, 1}},
    {{{1, 1, 0}, {1, 0, 0}, {0, 0, 0}, {0, 1, 0}}, {0, 0, -1}},
};

// Every array is made of four-byte words, so they pack with no padding.
static void *take_words(uint32_t **next, size_t count) {
    uint32_t *words = *next;
    *next += count;
    return words;
}

Built *built_create(size_t vertices, size_t indices, BuiltArrays arrays, rast_error *error) {
    if (vertices > RAST_MAX_VERTICES || indices > RAST_MAX_INDICES) {
        error_set(error, RAST_ERROR_INPUT,
                  "the mesh would have more than %d vertices or %d indices", RAST_MAX_VERTICES,
                  RAST_MAX_INDICES);
        return NULL;
    }
    const size_t ids = arrays & BUILT_IDS ? 1 : 0, slots = arrays & BUILT_SLOTS ? 1 : 0;
    const size_t words = vertices * (3 + 3 + 2 + ids + slots) + indices;
    Built *built = reallocarray(NULL, sizeof *built / 4 + words, 4);
    if (!built) {
        (void)fail_memory(error);
        return NULL;
    }
    uint32_t *next = (uint32_t *)(built + 1);
    built->positions = take_words(&next, vertices * 3);
    built->normals = take_words(&next, vertices * 3);
    built->uvs = take_words(&next, vertices * 2);
    built->indices = take_words(&next, indices);
    built->ids = ids ? take_words(&next, vertices) : NULL;
    built->slots = slots ? take_words(&next, vertices) : NULL;
    built->geometry = (rast_geometry){
        .positions.data = built->positions,
        .normals.data = built->normals,
        .uvs.data = built->uvs,
        .ids.data = built->ids,
        .slots.data = built->slots,
        .indices = built->indices,
        .upright = true,
    };
    return built;
}

void rast_geometry_free(rast_geometry *geometry) {
    free(geometry);
}
