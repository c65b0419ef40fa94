// Fills closed rings of points with triangles. Coordinates are integers, so every test is exact.
#ifndef COMMON_MESH_TRIANGULATE_H
#define COMMON_MESH_TRIANGULATE_H

#include "common/base/list.h"
#include "common/mesh/built.h"

// Coordinates lie from 0 to this, so the product of two differences fits 64 bits.
enum { RING_RANGE = 1 << 30 };

typedef struct RingPoint {
    int32_t x, y; // y points down
    uint32_t previous, next;
} RingPoint;

typedef LIST(RingPoint) Rings;

// Twice the triangle's area; positive if it is counter-clockwise in the picture.
static inline int64_t ring_turn(const RingPoint *a, const RingPoint *b, const RingPoint *c) {
    return (int64_t)(b->y - a->y) * (c->x - a->x) - (int64_t)(b->x - a->x) * (c->y - a->y);
}

// Links the points from `first` on into one ring.
void rings_close(Rings *rings, size_t first);

// Room for a vertex for each point, and for the triangles between them.
Built *rings_create_built(size_t points, rast_error *error);

// Adds counter-clockwise triangles over what is inside an odd number of rings. Vertex i is point i.
// Fails if rings cross or touch.
bool rings_triangulate(const Rings *rings, Built *built, rast_error *error);

#endif
