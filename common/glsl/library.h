// GLSL's built-in functions. Each is one IR operation or is itself written in GLSL, and is parsed
// only when a shader calls it.
#ifndef COMMON_GLSL_LIBRARY_H
#define COMMON_GLSL_LIBRARY_H

#include "common/glsl/ir.h"

enum {
    // Written for scalars, and applied to each component of vectors.
    EACH = 1,
    // With EACH: these arguments may stay scalars when the others are vectors.
    SCALAR_1ST = 2,
    SCALAR_2ND = 4,
    SCALAR_3RD = 8,
    VECTORS_ONLY = 16,
    FRAGMENT_ONLY = 32,
    VERTEX_ONLY = 64,
    VARIES = 128, // never a constant expression
};

// In `text`, Vec, IVec, UVec and BVec are vectors as long as the call's longest argument, Mat is
// the type of its matrix, and Flipped is that type transposed. One may call another of
// its own name only if that comes earlier in the table.
typedef struct BuiltIn {
    const char *names; // separated by spaces
    uint32_t flags;
    Op op; // for a prototype with no body
    const char *text;
} BuiltIn;

// Each ends with an entry that has no names.
extern const BuiltIn MATHS_LIBRARY[], TEXTURE_LIBRARY[];

#endif
