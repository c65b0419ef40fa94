// Seeded numbers that are the same on every machine (SplitMix64).
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

static inline uint32_t random_bits(Random *random) {
    uint64_t z = random->state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)((z ^ z >> 31) >> 32);
}

// From `low` to `high`, both included.
static inline int32_t random_int(Random *random, int32_t low, int32_t high) {
    return low + (int32_t)(random_bits(random) % (uint32_t)(high - low + 1));
}

static inline float random_float(Random *random, float low, float high) {
    return low + (high - low) * ((float)(random_bits(random) >> 8) * 0x1p-24F);
}

static inline bool one_in(Random *random, int32_t count) {
    return random_int(random, 1, count) == 1;
}

#endif
