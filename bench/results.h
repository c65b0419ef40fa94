// What a run measured: the table, its JSON and chart, and the comparison with a saved run.
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "bench/timing.h"
#include "common/base/list.h"

#include <rastrum/types.h>

typedef enum Column { COLUMN_OURS, COLUMN_RIVAL, COLUMN_SDL, COLUMN_COUNT } Column;

typedef struct Figure {
    enum { FIGURE_NONE, FIGURE_MEASURED, FIGURE_WRONG } state; // a wrong picture has no time
    Spread spread;
} Figure;

typedef struct Row {
    char name[48];
    const char *unit; // less is better
    Figure figures[COLUMN_COUNT];
    char note[96];
} Row;

typedef struct Results {
    LIST(Row) rows;
} Results;

void results_print_head(void);

// Also prints the row.
void results_add(Results *results, const Row *row);

#endif
