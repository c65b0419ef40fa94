#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

typedef struct Spread {
    double median, least, most;
} Spread;

static inline double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static inline int compare_times(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// Sorts `values`, of which there is at least one.
static inline Spread spread_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_times);
    return (Spread){(values[(count - 1) / 2] + values[count / 2]) / 2, values[0],
                    values[count - 1]};
}
#endif
