// Boxes that are upright in world space.
#ifndef COMMON_LIGHT_BOX_H
#define COMMON_LIGHT_BOX_H

#include "common/draw/vector.h"

typedef struct Box {
    double low[3], high[3];
} Box;

// Stands for infinity, and is small enough to calculate with.
#define ENDLESS 1e30

static const Box EVERYWHERE = {{-ENDLESS, -ENDLESS, -ENDLESS}, {ENDLESS, ENDLESS, ENDLESS}};
static const Box NOWHERE = {{ENDLESS, ENDLESS, ENDLESS}, {-ENDLESS, -ENDLESS, -ENDLESS}};

// Unlike fmin and fmax, these need no call.
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline Box box_around(Vector centre, double reach) {
    return (Box){{centre.x - reach, centre.y - reach, centre.z - reach},
                 {centre.x + reach, centre.y + reach, centre.z + reach}};
}

static inline Box box_union(Box a, Box b) {
    for (size_t i = 0; i < 3; i++) {
        a.low[i] = lesser(a.low[i], b.low[i]);
        a.high[i] = greater(a.high[i], b.high[i]);
    }
    return a;
}

// Where they do not meet, it is the point of `b` that is nearest to `a`.
static inline Box box_within(Box a, Box b) {
    for (size_t i = 0; i < 3; i++) {
        a.low[i] = lesser(greater(a.low[i], b.low[i]), b.high[i]);
        a.high[i] = lesser(greater(a.high[i], b.low[i]), b.high[i]);
    }
    return a;
}

static inline bool box_holds(const Box *outer, const Box *inner) {
    bool holds = true;
    for (size_t i = 0; i < 3; i++) {
        holds &= outer->low[i] <= inner->low[i] && inner->high[i] <= outer->high[i];
    }
    return holds;
}

static inline Vector box_centre(const Box *box) {
    return (Vector){(box->low[0] + box->high[0]) / 2, (box->low[1] + box->high[1]) / 2,
                    (box->low[2] + box->high[2]) / 2};
}

static inline Vector box_half_size(const Box *box) {
    return (Vector){(box->high[0] - box->low[0]) / 2, (box->high[1] - box->low[1]) / 2,
                    (box->high[2] - box->low[2]) / 2};
}

#endif
