// The page is the files in report/ with one JSON object between them, from which its scripts build
// the rest.
#include "cli/report.h"

#include "cli/messages.h"
#include "cli/report_pictures.h"
#include "common/base/embed.h"
#include "common/compare/paint.h"
#include "common/file/output.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define SOURCE(file) FILE_TEXT("cli/report/" file)

EMBED(REPORT_PAGE, SOURCE("page.html"));
EMBED(REPORT_STYLE, SOURCE("style.css"));
EMBED(REPORT_SCRIPT, SOURCE("pixels.js") SOURCE("viewer.js") SOURCE("page.js"));

// Pictures past this many bytes go in files of their own, which the page loads as it is scrolled.
// That bounds both our memory and the browser's.
enum { INLINE_BYTES = 32 << 20 };

typedef struct Entry {
    Outcome outcome;
    json_t *json;
} Entry;

struct Report {
    Text folder;
    json_t *run; // all but the cases
    uint32_t cause_colors[UINT8_MAX];
    size_t cause_count;
    atomic_size_t picture_bytes, picture_files;
    pthread_mutex_t lock; // over `run` and the rest
    LIST(Entry) entries;
    rast_error error; // the first
};

const char *outcome_name(Outcome outcome) {
    static const char *const NAMES[OUTCOME_COUNT] = {"error",   "failed",  "missing",
                                                     "skipped", "updated", "passed"};
    return NAMES[outcome];
}

static json_t *legend_to_json(const ReportCause *causes, size_t count) {
    json_t *legend = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *cause = json_pack("{ss ss? si}", "name", causes[i].name, "meaning",
                                  causes[i].meaning, "color", (int)causes[i].color);
        if (json_array_append_new(legend, cause)) {
            json_decref(legend);
            return NULL;
        }
    }
    return legend;
}

Report *report_create(const ReportDesc *desc, rast_error *error) {
    static const ReportCause MARKS[] = {{"colour differs", NULL, PAINT_COLOR},
                                        {"only the ID differs", NULL, PAINT_ID},
                                        {"within the tolerance", NULL, PAINT_TOLERATED},
                                        {"ignored", NULL, PAINT_IGNORED}};
    Report *report = calloc(1, sizeof *report);
    if (!report) {
        fail_memory(error);
        return NULL;
    }
    pthread_mutex_init(&report->lock, NULL);
    text_add(&report->folder, "%s", desc->folder);
    report->cause_count = min_size(desc->cause_count, UINT8_MAX);
    for (size_t i = 0; i < report->cause_count; i++) {
        report->cause_colors[i] = desc->causes[i].color;
    }
    report->run = json_pack("{so so s{ss ss} so so s[] s[]}", "title", json_text(desc->title),
                            "subtitle", json_text(desc->subtitle), "labels", "expected",
                            desc->expected_label ? desc->expected_label : "expected", "actual",
                            desc->actual_label ? desc->actual_label : "actual", "marks",
                            legend_to_json(MARKS, COUNT_OF(MARKS)), "causes",
                            legend_to_json(desc->causes, report->cause_count), "notes", "cases");
    if (!report->run || report->folder.failed) {
        report_destroy(report);
        fail_memory(error);
        return NULL;
    }
    return report;
}

void report_destroy(Report *report) {
    if (!report) {
        return;
    }
    for (size_t i = 0; i < report->entries.count; i++) {
        json_decref(report->entries.items[i].json);
    }
    free(report->entries.items);
    json_decref(report->run);
    text_free(&report->folder);
    pthread_mutex_destroy(&report->lock);
    free(report);
}

// Inside a script element, "</script" and "<!--" mean something even within a string.
static int write_without_markup(const char *json, size_t size, void *stream) {
    for (const char *end = json + size; json < end;) {
        const char *bracket = memchr(json, '<', (size_t)(end - json));
        fwrite(json, 1, (size_t)((bracket ? bracket : end) - json), stream);
        fputs(bracket ? "\\u003c" : "", stream);
        json = bracket ? bracket + 1 : end;
    }
    return 0;
}

static bool write_around(const Report *report, const char *name, const char *before,
                         const json_t *json, const char *after, rast_error *error) {
    Text path = {0};
    text_add(&path, "%s/%s", text_string(&report->folder), name);
    Output output = {0};
    bool ok = path.failed ? fail_memory(error) : output_open(&output, text_string(&path), error);
    if (ok) {
        fputs(before, output.stream);
        ok = json_dump_callback(json, write_without_markup, output.stream,
                                JSON_COMPACT | JSON_ENSURE_ASCII) == 0 ||
             fail_memory(error);
        fputs(after, output.stream);
    }
    ok = ok && output_commit(&output, error);
    output_discard(&output);
    text_free(&path);
    return ok;
}

static bool set(json_t *object, const char *key, json_t *value, rast_error *error) {
    return json_object_set_new(object, key, value) == 0 || fail_memory(error);
}

// Counts the causes and, if there is a `map`, paints them on it.
static json_t *tally_causes(const Report *report, const ReportCase *entry, uint8_t *map) {
    size_t counts[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < picture_area(&entry->expected); i++) {
        const uint8_t cause = entry->causes[i];
        counts[cause]++;
        if (cause && map) {
            paint_pixel(map, i, report->cause_colors[cause - 1]);
        }
    }
    json_t *list = json_array();
    for (size_t i = 1; i <= report->cause_count; i++) {
        if (json_array_append_new(list, json_integer((json_int_t)counts[i]))) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

// In a faded picture, the marks are the pixels that are not grey.
static json_t *box_around_marks(const Picture *marked) {
    PixelBounds bounds = NO_PIXELS;
    const uint8_t *rgba = marked->pixels;
    for (int32_t y = 0; rgba && y < marked->height; y++) {
        for (int32_t x = 0; x < marked->width; x++, rgba += 4) {
            const uint32_t color = (uint32_t)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]);
            if (color != rgba[0] * 0x010101U && color != PAINT_IGNORED) {
                pixel_bounds_add(&bounds, x, y);
            }
        }
    }
    const rast_rect box = pixel_bounds_rect(&bounds);
    return box.width ? json_pack("[iiii]", box.x, box.y, box.width, box.height) : json_null();
}

static bool add_pictures(Report *report, const ReportCase *entry, const uint8_t *marks,
                         json_t *json, rast_error *error) {
    static const char *const SIDES[] = {"expected", "actual", "difference"};
    const Picture *base = larger_picture(&entry->expected, &entry->actual);
    const Picture marked = {.width = base->width, .height = base->height, .pixels = marks};
    const Picture *const sides[] = {&entry->expected, &entry->actual, &marked};
    json_t *pictures = json_object();
    size_t size = 0;
    bool ok = set(json, "pictures", pictures, error) &&
              set(json, "box", box_around_marks(&marked), error);
    for (size_t i = 0; ok && i < COUNT_OF(sides); i++) {
        ok = !sides[i]->pixels || set(pictures, SIDES[i], picture_to_json(sides[i], &size), error);
    }
    if (!ok || atomic_fetch_add(&report->picture_bytes, size) + size <= INLINE_BYTES) {
        return ok;
    }
    char name[64];
    snprintf(name, sizeof name, "pictures/%zu.js", atomic_fetch_add(&report->picture_files, 1));
    return write_around(report, name, "document.currentScript.pictures = ", pictures, ";\n",
                        error) &&
           set(json, "pictures", json_string(name), error);
}

static bool add_evidence(Report *report, const ReportCase *entry, json_t *json, rast_error *error) {
    const bool has_map = entry->causes && entry->expected.pixels;
    uint8_t *map = has_map ? picture_fade(&entry->expected) : NULL;
    bool ok = map || !has_map || fail_memory(error);
    if (ok && entry->causes) {
        ok = set(json, "cause_counts", tally_causes(report, entry, map), error);
    }
    if (ok && (entry->expected.pixels || entry->actual.pixels)) {
        ok = add_pictures(report, entry, map ? map : entry->difference, json, error);
    }
    free(map);
    return ok;
}

void report_add(Report *report, const ReportCase *entry) {
    if (!report) {
        return;
    }
    rast_error error;
    json_t *json =
        json_pack("{so ss so so so ss}", "name", json_text(entry->name), "outcome",
                  outcome_name(entry->outcome), "summary", json_text(entry->summary), "details",
                  json_text(entry->details), "command", json_text(entry->command), "command_label",
                  entry->command_label ? entry->command_label : "To approve this change");
    bool ok = json ? add_evidence(report, entry, json, &error) : fail_memory(&error);
    pthread_mutex_lock(&report->lock);
    ok = ok && (list_push(&report->entries, (Entry){entry->outcome, json}) || fail_memory(&error));
    if (!ok) {
        json_decref(json);
        report->error = report->error.status ? report->error : error;
    }
    pthread_mutex_unlock(&report->lock);
}

void report_note(Report *report, const char *text) {
    if (!report) {
        return;
    }
    pthread_mutex_lock(&report->lock);
    if (json_array_append_new(json_object_get(report->run, "notes"), json_text(text))) {
        fail_memory(&report->error);
    }
    pthread_mutex_unlock(&report->lock);
}

static int failures_first(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->outcome != b->outcome) {
        return a->outcome < b->outcome ? -1 : 1;
    }
    return strverscmp(json_string_value(json_object_get(a->json, "name")),
                      json_string_value(json_object_get(b->json, "name")));
}

bool report_write(Report *report, rast_error *error) {
    if (!report) {
        return true;
    }
    if (report->error.status) {
        return fail_as(error, report->error.status, "%s", report->error.message);
    }
    if (report->entries.count) {
        qsort(report->entries.items, report->entries.count, sizeof(Entry), failures_first);
    }
    json_t *cases = json_object_get(report->run, "cases");
    for (size_t i = 0; i < report->entries.count; i++) {
        if (json_array_append(cases, report->entries.items[i].json)) {
            return fail_memory(error);
        }
    }
    Text before = {0}, after = {0};
    text_add(&before, "%s<style>\n%s</style>\n<script id=\"data\" type=\"application/json\">",
             REPORT_PAGE, REPORT_STYLE);
    text_add(&after, "</script>\n<script>\n%s</script>\n", REPORT_SCRIPT);
    const bool ok = before.failed || after.failed
                        ? fail_memory(error)
                        : write_around(report, "index.html", text_string(&before), report->run,
                                       text_string(&after), error);
    text_free(&before);
    text_free(&after);
    return ok;
}
