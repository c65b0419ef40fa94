#include "common/base/timing.h"

#include <stdlib.h>
#include <time.h>

double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static int compare_values(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

Spread spread_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_values);
    return (Spread){.median = (values[(count - 1) / 2] + values[count / 2]) / 2,
                    .least = values[0],
                    .most = values[count - 1]};
}
