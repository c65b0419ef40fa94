// The box around some points, with its sides along the axes.
#ifndef COMMON_MODEL_BOX_H
#define COMMON_MODEL_BOX_H

#include "common/draw/vector.h"

typedef struct Box {
    Vector low, high;
} Box;

#define EMPTY_BOX ((Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

// Unlike fmin and fmax, these need no call.
static inline double lesser(double a, double b) {
    return b < a ? b : a;
}

static inline double greater(double a, double b) {
    return b > a ? b : a;
}

static inline void box_add(Box *box, Vector point) {
    const Vector low = box->low, high = box->high;
    *box = (Box){{lesser(low.x, point.x), lesser(low.y, point.y), lesser(low.z, point.z)},
                 {greater(high.x, point.x), greater(high.y, point.y), greater(high.z, point.z)}};
}

static inline Vector box_center(const Box *box) {
    return scaled(plus(box->low, box->high), 0.5);
}

static inline double box_radius(const Box *box) {
    return magnitude(minus(box->high, box->low)) / 2;
}

// So far from the origin for its size that floats would show their steps.
static inline bool box_is_far(const Box *box) {
    return magnitude(box_center(box)) > 64 * box_radius(box);
}

#endif
