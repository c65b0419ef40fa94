// Measuring how long something takes.
#ifndef COMMON_BASE_TIMING_H
#define COMMON_BASE_TIMING_H

#include <stddef.h>

typedef struct Spread {
    double median, least, most;
} Spread;

// From an arbitrary start.
double now_ms(void);

// Sorts `values`, of which there is at least one.
Spread spread_of(double *values, size_t count);

#endif
