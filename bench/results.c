#include "bench/results.h"

#include "cli/messages.h"
#include "common/file/output.h"
#include "common/scene/document.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

Row row_named(const char *format, ...) {
    Row row = {.unit = "ms"};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row.name, sizeof row.name, format, arguments);
    va_end(arguments);
    return row;
}

double row_ratio(const Row *row) {
    const Figure *ours = &row->figures[COLUMN_OURS], *rival = &row->figures[COLUMN_RIVAL];
    const bool both = ours->state == FIGURE_MEASURED && rival->state == FIGURE_MEASURED;
    return both ? rival->spread.median / ours->spread.median : 0;
}

bool results_have_wrong(const Results *results) {
    for (size_t i = 0; i < results->rows.count; i++) {
        const Figure *figures = results->rows.items[i].figures;
        if (figures[COLUMN_OURS].state == FIGURE_WRONG ||
            figures[COLUMN_RIVAL].state == FIGURE_WRONG) {
            return true;
        }
    }
    return false;
}

// The table

static void print_head(const Results *results) {
    const LoadDesc *desc = &results->desc;
    print_line("%dx%d, seed %d, amount %g", desc->width, desc->height, desc->seed,
               (double)desc->amount);
    print_line("CPU: %s", results->cpu);
    print_line("GL:  %s", results->gl ? results->gl : "left out");
    printf(
        "Medians, with the spread of the middle half of the values.\n\n%41s%16s%14s%10s       %s\n",
        "Rastrum", "rival", "ratio", "SDL2", "the rival");
}

static void print_figure(const Figure *figure) {
    const Spread *spread = &figure->spread;
    if (figure->state == FIGURE_MEASURED) {
        printf("%10.*f ±%3.0f%%", spread->median < 1 ? 3 : 2, spread->median,
               50 * (spread->high - spread->low) / spread->median);
    } else {
        printf("%10s      ", figure->state == FIGURE_WRONG ? "wrong" : "-");
    }
}

void results_add(Results *results, const Row *row) {
    if (results->rows.count == 0) {
        print_head(results);
    }
    need(list_push(&results->rows, *row), NULL);
    printf("%-28s%-3s", row->name, row->unit);
    print_figure(&row->figures[COLUMN_OURS]);
    print_figure(&row->figures[COLUMN_RIVAL]);
    if (row_ratio(row) > 0) {
        printf("%7.2fx", row_ratio(row));
    } else {
        printf("%8s", "");
    }
    print_figure(&row->figures[COLUMN_SDL]);
    const char *rival = row->rival ? row->rival : "";
    print_line(" %s%s%s", rival, *rival && *row->note ? "; " : "", row->note);
    fflush(stdout);
}

void results_print_summary(const Results *results, size_t first) {
    const Row *lowest = NULL;
    double logarithms = 0;
    size_t count = 0;
    for (size_t i = first; i < results->rows.count; i++) {
        const Row *row = &results->rows.items[i];
        if (row_ratio(row) > 0) {
            logarithms += log(row_ratio(row));
            lowest = !lowest || row_ratio(row) < row_ratio(lowest) ? row : lowest;
            count++;
        }
    }
    if (lowest) {
        print_line("  geometric mean of %zu ratios: %.2fx; lowest: %s, %.2fx", count,
                   exp(logarithms / (double)count), lowest->name, row_ratio(lowest));
    }
}

// JSON

static json_t *settings_json(const Results *results) {
    const LoadDesc *desc = &results->desc;
    // Reals, since that is how a document's numbers are read back.
    return json_pack("{sf sf sf sf sf}", "width", (double)desc->width, "height",
                     (double)desc->height, "seed", (double)desc->seed, "amount",
                     round(1e6 * desc->amount) / 1e6, "threads", (double)results->threads);
}

static json_t *figure_json(const Figure *figure) {
    const Spread *spread = &figure->spread;
    return figure->state == FIGURE_MEASURED
               ? json_pack("{sf sf sf sf sf}", "median", spread->median, "min", spread->least,
                           "low", spread->low, "high", spread->high, "max", spread->most)
           : figure->state == FIGURE_WRONG ? json_string("wrong")
                                           : json_null();
}

static json_t *row_json(const Row *row) {
    const double ratio = row_ratio(row);
    return json_pack("{ss so so so so ss? so}", "unit", row->unit, "rastrum",
                     figure_json(&row->figures[COLUMN_OURS]), "rival",
                     figure_json(&row->figures[COLUMN_RIVAL]), "sdl",
                     figure_json(&row->figures[COLUMN_SDL]), "ratio",
                     ratio > 0 ? json_real(ratio) : json_null(), "rival_is", row->rival, "note",
                     json_text(row->note));
}

bool results_write_json(const Results *results, const char *path, rast_error *error) {
    json_t *rows = json_object();
    for (size_t i = 0; i < results->rows.count; i++) {
        const Row *row = &results->rows.items[i];
        need(json_object_set_new(rows, row->name, row_json(row)) == 0, NULL);
    }
    json_t *run = json_pack("{so so so so}", "settings", settings_json(results), "cpu",
                            json_text(results->cpu), "gl", json_text(results->gl), "rows", rows);
    char *text = need_made(json_dumps(run, JSON_INDENT(1) | JSON_REAL_PRECISION(12)), NULL);
    const bool ok = file_write(path, text, strlen(text), error);
    free(text);
    json_decref(run);
    return ok;
}

// Comparing

json_t *results_load_saved(const Results *results, const char *path, rast_error *error) {
    json_t *saved = document_load(path, error), *settings = settings_json(results);
    if (saved && !json_equal(json_object_get(saved, "settings"), settings)) {
        error_set(error, RAST_ERROR_INPUT,
                  "%s: it is not a run with this size, seed, amount and thread count", path);
        json_decref(saved);
        saved = NULL;
    }
    json_decref(settings);
    return saved;
}

bool results_compare(const Results *results, const json_t *saved, double percent, size_t *worse,
                     rast_error *error) {
    size_t shared = 0;
    *worse = 0;
    for (size_t i = 0; i < results->rows.count; i++) {
        const Row *row = &results->rows.items[i];
        const Figure *now = &row->figures[COLUMN_OURS];
        const json_t *old = json_object_get(json_object_get(saved, "rows"), row->name);
        const double before =
            json_number_value(json_object_get(json_object_get(old, "rastrum"), "median"));
        if (before <= 0 || now->state != FIGURE_MEASURED) {
            continue;
        }
        shared++;
        if (now->spread.least > before * (1 + percent / 100)) {
            print_line("worse: %s, from %.3f to %.3f %s", row->name, before, now->spread.median,
                       row->unit);
            ++*worse;
        }
    }
    print_line("%zu of %zu rows are more than %g%% worse than in the saved run", *worse, shared,
               percent);
    return shared > 0 || fail(error, "the saved run has none of these rows");
}
