// Summing up repeated measurements.
#ifndef COMMON_BASE_SPREAD_H
#define COMMON_BASE_SPREAD_H

#include <stddef.h>

typedef struct Spread {
    double median, least, most;
    double low, high; // the middle half of the values lies between these
} Spread;

// Sorts `values`, of which there is at least one.
Spread spread_of(double *values, size_t count);

#endif
