// The results as an SVG bar chart. Rows differ in size and unit, so each has a scale of its own.
#include "bench/results.h"
#include "common/base/text.h"
#include "common/file/output.h"

#include <math.h>

enum { WIDTH = 920, TOP = 96, BARS_LEFT = 270, LONGEST_BAR = 400, BAR = 13, GAP = 9 };

static const char *const COLORS[COLUMN_COUNT] = {"#1f6fd0", "#e08a1e", "#a3a9b3"};

static void add_label(Text *svg, double x, double y, const char *style, const char *label) {
    text_add(svg, "<text x='%.1f' y='%.1f' %s>", x, y, style);
    for (const char *at = label; *at; at++) {
        if (*at == '<' || *at == '>' || *at == '&') {
            text_add(svg, "&#%d;", *at);
        } else {
            text_add(svg, "%c", *at >= ' ' && *at <= '~' ? *at : '?');
        }
    }
    text_add(svg, "</text>\n");
}

static void add_head(Text *svg, const Results *results) {
    char line[640];
    snprintf(line, sizeof line,
             "%dx%d. Shorter is better; lines span the quartiles. Each row has its own scale.",
             results->desc.width, results->desc.height);
    add_label(svg, 16, 26, "font-size='15' font-weight='bold'", line);
    snprintf(line, sizeof line, "Rastrum: %s", results->cpu);
    add_label(svg, 16, 50, "", line);
    snprintf(line, sizeof line, "GL: %s", results->gl ? results->gl : "left out");
    add_label(svg, 16, 67, "", line);
}

// A whisker is cut short, so that one stray value cannot push its label off the chart.
static void add_bar(Text *svg, const Row *row, Column column, double scale, int32_t y) {
    const char *const names[COLUMN_COUNT] = {row->rival ? "Rastrum" : row->note, row->rival,
                                             "SDL2"};
    const Figure *figure = &row->figures[column];
    char label[160];
    double end = 0;
    if (figure->state == FIGURE_MEASURED) {
        const Spread *spread = &figure->spread;
        end = fmin(spread->high * scale, 1.1 * LONGEST_BAR);
        text_add(svg, "<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>\n", BARS_LEFT, y,
                 spread->median * scale, BAR - 1, COLORS[column]);
        text_add(svg, "<path d='M%.1f %dH%.1f' stroke='#222'/>\n", BARS_LEFT + spread->low * scale,
                 y + BAR / 2, BARS_LEFT + end);
        snprintf(label, sizeof label, "%.*f %s  %s", spread->median < 10 ? 2 : 1, spread->median,
                 row->unit, names[column]);
    } else {
        snprintf(label, sizeof label, "wrong picture  %s", names[column]);
    }
    add_label(svg, BARS_LEFT + end + 6, y + BAR - 3, "font-size='11' fill='#444'", label);
}

// Returns where the next row starts.
static int32_t add_row(Text *svg, const Row *row, int32_t y) {
    double longest = 0;
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        longest = fmax(longest, row->figures[column].spread.median);
    }
    add_label(svg, 16, y + BAR - 2, "", row->name);
    if (row_ratio(row) > 0) {
        char ratio[32];
        snprintf(ratio, sizeof ratio, "%.1fx", row_ratio(row));
        add_label(svg, BARS_LEFT - 10, y + BAR - 2, "text-anchor='end' font-weight='bold'", ratio);
    }
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        if (row->figures[column].state != FIGURE_NONE) {
            add_bar(svg, row, column, LONGEST_BAR / longest, y);
            y += BAR;
        }
    }
    return y + GAP;
}

bool results_write_chart(const Results *results, const char *path, rast_error *error) {
    Text body = {0}, svg = {0};
    add_head(&body, results);
    int32_t y = TOP;
    for (size_t i = 0; i < results->rows.count; i++) {
        y = add_row(&body, &results->rows.items[i], y);
    }
    text_add(&svg,
             "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
             "font-family='sans-serif' font-size='13'>\n"
             "<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n",
             WIDTH, y + GAP, text_string(&body));
    const bool ok = body.failed || svg.failed
                        ? fail_memory(error)
                        : file_write(path, text_string(&svg), svg.chars.count, error);
    text_free(&body);
    text_free(&svg);
    return ok;
}
