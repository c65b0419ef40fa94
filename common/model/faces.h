// Cuts a model's faces into triangles. Assimp's own step draws outside some concave faces whose
// corners line up, such as the walls of a building, so it is not used.
#ifndef COMMON_MODEL_FACES_H
#define COMMON_MODEL_FACES_H

#include "common/draw/vector.h"

typedef struct Face {
    const Vector *positions;
    const uint32_t *corners; // indices into those
    size_t count;            // 3 or more
} Face;

// Writes at most count - 2 triangles that wind as the face does, and moves `*indices` past them.
// False when memory runs out.
bool face_triangulate(const Face *face, uint32_t **indices);

#endif
