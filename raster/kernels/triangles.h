// Exact integer geometry for a vector of triangles, shared by culling and setup.
#ifndef RASTER_KERNELS_TRIANGLES_H
#define RASTER_KERNELS_TRIANGLES_H

#include "raster/kernel_sets.h"
#include "raster/lanes/lanes.h"

#define bound_indices KERNEL(bound_indices)
#define project_vertices KERNEL(project_vertices)
#define cull_triangles KERNEL(cull_triangles)

IndexBounds bound_indices(const uint32_t *indices, size_t count);
bool project_vertices(Assembly *assembly);
void cull_triangles(Assembly *assembly, const Triangles *triangles);

// In subpixels.
typedef struct Corners {
    Ints x[3], y[3];
} Corners;

// Inclusive; empty if a first exceeds its last.
typedef struct Box {
    Ints left, right, top, bottom;
} Box;

// Twice the area, in square subpixels: negative if counter-clockwise in the picture.
//
// It takes 47 bits. Wrapping integers give the low 32 exactly, and floats give the whole to within
// 2^23, which is enough to tell how many times the integers wrapped.
ALWAYS_INLINE Floats twice_area(const Corners *c) {
    const Ints x1 = c->x[1] - c->x[0];
    const Ints y1 = c->y[1] - c->y[0];
    const Ints x2 = c->x[2] - c->x[0];
    const Ints y2 = c->y[2] - c->y[0];
    const Floats low = to_floats((Ints)((Uints)x1 * (Uints)y2 - (Uints)x2 * (Uints)y1));
    const Floats rough = to_floats(x1) * to_floats(y2) - to_floats(x2) * to_floats(y1);
    return to_floats(round_i((rough - low) * 0x1p-32F)) * 0x1p32F + low;
}

ALWAYS_INLINE Ints least_of(const Ints values[3]) {
    return min_i(min_i(values[0], values[1]), values[2]);
}

ALWAYS_INLINE Ints greatest_of(const Ints values[3]) {
    return max_i(max_i(values[0], values[1]), values[2]);
}

ALWAYS_INLINE Box box_within(Box box, rast_rect area) {
    return (Box){
        max_i(box.left, splat_i(area.x)), min_i(box.right, splat_i(area.x + area.width - 1)),
        max_i(box.top, splat_i(area.y)), min_i(box.bottom, splat_i(area.y + area.height - 1))};
}

// The pixels of `area` that have a sample inside the triangles' bounding boxes.
ALWAYS_INLINE Box sampled_box(const Corners *c, int32_t samples, rast_rect area) {
    const int32_t first = samples == 1 ? SUBPIXELS / 2 : SUBPIXELS / 8; // a pixel's first sample
    const int32_t up = first - 1; // its last lies as far from the other side
    const Box box = {
        (least_of(c->x) + up) >> SUBPIXEL_BITS, (greatest_of(c->x) - first) >> SUBPIXEL_BITS,
        (least_of(c->y) + up) >> SUBPIXEL_BITS, (greatest_of(c->y) - first) >> SUBPIXEL_BITS};
    return box_within(box, area);
}

// Negative where the box is empty.
ALWAYS_INLINE Ints box_slack(const Box *box) {
    return (box->right - box->left) | (box->bottom - box->top);
}

ALWAYS_INLINE Mask not_negative(Ints a) {
    return less_i(splat_i(-1), a);
}

// The lowest set bit, which is cleared.
ALWAYS_INLINE size_t take_lane(uint32_t *bits) {
    const size_t lane = (size_t)__builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lane;
}

// Bits for the first `count` lanes, or all.
ALWAYS_INLINE uint32_t first_lanes(size_t count) {
    return (1U << min_size(count, LANES)) - 1;
}

// Lane i gets quads[i].
ALWAYS_INLINE Words load_quads(const void *quads) {
    const Quad *each[LANES];
    UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
        each[lane] = (const Quad *)quads + lane;
    }
    return gather_pointed(each, 0);
}

#endif
