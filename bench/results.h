// What a run measured: the table, its JSON and chart, and the comparison with a saved run.
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "bench/load.h"
#include "common/base/error.h"
#include "common/base/spread.h"

#include <jansson.h>

typedef enum Column { COLUMN_OURS, COLUMN_RIVAL, COLUMN_SDL, COLUMN_COUNT } Column;

typedef struct Figure {
    enum { FIGURE_NONE, FIGURE_MEASURED, FIGURE_WRONG } state; // a wrong picture has no time
    Spread spread;
} Figure;

#define WRONG_FIGURE ((Figure){.state = FIGURE_WRONG})

// For what is measured once, such as a size.
static inline Figure single_figure(double value) {
    return (Figure){FIGURE_MEASURED, spread_of(&value, 1)};
}

// Less is better in every unit.
typedef struct Row {
    char name[48];
    const char *unit;
    Figure figures[COLUMN_COUNT];
    const char *rival; // what that column measures
    char note[96];
} Row;

typedef struct Results {
    // Runs can be compared if these are equal.
    LoadDesc desc;
    int32_t threads;

    const char *cpu, *gl; // the renderers; `gl` may be NULL
    LIST(Row) rows;
} Results;

// A row in milliseconds.
Row row_named(const char *format, ...) PRINTF_LIKE(1);

// How many times less ours is than the rival's, or 0 unless both were measured.
double row_ratio(const Row *row);

// Prints the row as well, and before the first the table's head.
void results_add(Results *results, const Row *row);

// Prints the geometric mean and the lowest of the ratios from row `first` on.
void results_print_summary(const Results *results, size_t first);

// SDL's column does not count: its pictures are its own affair.
bool results_have_wrong(const Results *results);

bool results_write_json(const Results *results, const char *path, rast_error *error);
bool results_write_chart(const Results *results, const char *path, rast_error *error);

// A file that results_write_json wrote with the same settings, or NULL.
json_t *results_load_saved(const Results *results, const char *path, rast_error *error);

// Prints and counts the rows in which even our best value is more than `percent` above the saved
// median. Fails if the runs have no row in common.
bool results_compare(const Results *results, const json_t *saved, double percent, size_t *worse,
                     rast_error *error);

#endif
