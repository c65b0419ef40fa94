// Four 32-bit words: the unit in which vertices and triangles are stored, on every kernel set.
#ifndef RASTER_LANES_QUAD_H
#define RASTER_LANES_QUAD_H

#include <stdint.h>

// Only word-aligned, so that any four floats in memory can be read as one.
typedef float Quad __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t IntQuad __attribute__((vector_size(16), aligned(4), may_alias));
typedef uint32_t UintQuad __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t Word __attribute__((may_alias));

#endif
