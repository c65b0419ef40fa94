#include "bench/results.h"

#include "bench/load.h"

#include <stdio.h>

void results_print_head(void) {
    printf("%-26s%16s%16s%8s\n", "ms a frame", "CPU", "GL", "GL/CPU");
}

static void print_figure(const Figure *figure) {
    const Spread *spread = &figure->spread;
    if (figure->state == FIGURE_MEASURED) {
        printf("%11.2f ±%2.0f%%", spread->median,
               50 * (spread->most - spread->least) / spread->median);
    } else {
        printf("%11s     ", figure->state == FIGURE_WRONG ? "WRONG" : "-");
    }
}

void results_add(Results *results, const Row *row) {
    need(list_push(&results->rows, *row), NULL);
    const Figure *ours = &row->figures[COLUMN_OURS], *rival = &row->figures[COLUMN_RIVAL];
    printf("%-26s", row->name);
    print_figure(ours);
    print_figure(rival);
    if (ours->state == FIGURE_MEASURED && rival->state == FIGURE_MEASURED) {
        printf("%7.2fx", rival->spread.median / ours->spread.median);
    }
    printf("  %s\n", row->note);
    fflush(stdout);
}
