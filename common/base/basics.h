// Small helpers that C lacks.
#ifndef COMMON_BASE_BASICS_H
#define COMMON_BASE_BASICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// For stages that are specialised by inlining them with constant arguments.
#define ALWAYS_INLINE static inline __attribute__((always_inline))

static inline int32_t min_i32(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t max_i32(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline int32_t clamp_i32(int32_t value, int32_t low, int32_t high) {
    return min_i32(max_i32(value, low), high);
}

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t divide_up(size_t value, size_t step) {
    return (value + step - 1) / step;
}

// Clamps to 0..1. NaN becomes 0.
static inline float saturate(float value) {
    return value > 0 ? (value < 1 ? value : 1) : 0;
}

// For caches, where a false miss (padding, the sign of a zero) only costs time.
static inline bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

#endif
