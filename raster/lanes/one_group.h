// What the four-lane kernel sets have in common.
#ifndef RASTER_LANES_ONE_GROUP_H
#define RASTER_LANES_ONE_GROUP_H

#include "raster/lanes/vector_mask.h"

ALWAYS_INLINE Ints join_groups(const IntQuad parts[GROUPS]) {
    return (Ints)parts[0];
}

ALWAYS_INLINE IntQuad group_of(Ints a, size_t group) {
    (void)group;
    return (IntQuad)a;
}

ALWAYS_INLINE Ints lookup(const void *table, Ints index) {
    const Word *words = table;
    return (Ints){words[index[0]], words[index[1]], words[index[2]], words[index[3]]};
}

ALWAYS_INLINE Ints permute(Ints a, Ints index) {
    return lookup(&a, index);
}

ALWAYS_INLINE Ints min_i(Ints a, Ints b) {
    return select_i(a < b, a, b);
}

ALWAYS_INLINE Ints max_i(Ints a, Ints b) {
    return select_i(a > b, a, b);
}

#endif
