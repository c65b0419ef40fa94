#include "common/base/spread.h"

#include <stdlib.h>

static int compare_values(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

Spread spread_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_values);
    return (Spread){.median = (values[(count - 1) / 2] + values[count / 2]) / 2,
                    .least = values[0],
                    .most = values[count - 1],
                    .low = values[count / 4],
                    .high = values[count - 1 - count / 4]};
}
