// A suite's results as lines of text, as JSON and as an exit status.
#include "cli/suite.h"

#include "common/capture/json.h"

#include <math.h>
#include <stdio.h>

typedef struct Totals {
    size_t outcomes[OUTCOME_COUNT];
    size_t failed; // with the errors and the missing
    size_t differing;
    uint32_t max_delta;
    bool unavailable;
} Totals;

static Totals add_up(const Suite *suite) {
    Totals totals = {0};
    for (size_t i = 0; i < suite->count; i++) {
        const Result *result = &suite->results[i];
        totals.outcomes[result->outcome]++;
        totals.failed += result->outcome <= OUTCOME_MISSING;
        totals.differing += result->difference.differing;
        totals.unavailable |= result->cause == RAST_ERROR_UNAVAILABLE;
        if (result->difference.max_delta > totals.max_delta) {
            totals.max_delta = result->difference.max_delta;
        }
    }
    return totals;
}

static int line_length(const char *line) {
    return (int)strcspn(line, "\n");
}

void print_indented(const char *lines) {
    for (const char *line = lines; *line; line += line_length(line) + 1) {
        print_line("          %.*s", line_length(line), line);
    }
}

static void print_result(const Result *result) {
    print_line("%-7s %s: %s", outcome_name(result->outcome), text_string(&result->name),
               text_string(&result->summary));
    print_indented(text_string(&result->changes));
}

static void print_results(const Suite *suite, const Totals *totals) {
    const size_t *outcomes = totals->outcomes;
    for (size_t i = 0; i < suite->count; i++) {
        const Result *result = &suite->results[i];
        if (result->outcome != OUTCOME_ERROR &&
            (result->outcome != OUTCOME_PASSED || suite->one_pair)) {
            print_result(result);
        }
    }
    if (suite->one_pair) {
        return;
    }
    printf("%zu passed, %zu failed", outcomes[OUTCOME_PASSED], totals->failed);
    for (Outcome outcome = OUTCOME_SKIPPED; outcome <= OUTCOME_UPDATED; outcome++) {
        if (outcomes[outcome]) {
            printf(", %zu %s", outcomes[outcome], outcome_name(outcome));
        }
    }
    putchar('\n');
}

// Takes over its arguments, and gives NULL if one is NULL or memory runs out.
static json_t *merge(json_t *object, json_t *more) {
    if (json_object_update_new(object, more)) {
        json_decref(object);
        return NULL;
    }
    return object;
}

static json_t *lines_to_json(const char *lines) {
    json_t *list = json_array();
    for (; *lines; lines += line_length(lines) + 1) {
        Text line = {0};
        text_add_bytes(&line, lines, (size_t)line_length(lines));
        list = with_item(list, line.failed ? NULL : json_text(text_string(&line)));
        text_free(&line);
    }
    return list;
}

static json_t *difference_to_json(const Difference *difference) {
    const rast_rect *box = &difference->box;
    return json_pack(
        "{sI sI sI si si so so sb}", "differing_pixels", (json_int_t)difference->differing,
        "differing_ids", (json_int_t)difference->ids, "tolerated_pixels",
        (json_int_t)difference->tolerated, "max_delta", (int)difference->max_delta, "bits",
        difference->bits, "bounding_box",
        box->width ? json_pack("[iiii]", box->x, box->y, box->width, box->height) : json_null(),
        "psnr", isinf(difference->psnr) ? json_null() : json_real(difference->psnr), "same_size",
        difference->same_size);
}

static json_t *result_to_json(const Result *result) {
    json_t *object = json_pack("{so ss so so}", "name", json_text(text_string(&result->name)),
                               "outcome", outcome_name(result->outcome), "summary",
                               json_text(text_string(&result->summary)), "changes",
                               lines_to_json(text_string(&result->changes)));
    return result->difference.bits ? merge(object, difference_to_json(&result->difference))
                                   : object;
}

static json_t *results_to_json(const Suite *suite, const Totals *totals) {
    if (suite->one_pair) {
        return result_to_json(suite->results);
    }
    json_t *results = json_array();
    for (size_t i = 0; i < suite->count; i++) {
        results = with_item(results, result_to_json(&suite->results[i]));
    }
    const size_t *outcomes = totals->outcomes;
    return json_pack(
        "{sI sI sI sI sI si so}", "passed", (json_int_t)outcomes[OUTCOME_PASSED], "failed",
        (json_int_t)totals->failed, "skipped", (json_int_t)outcomes[OUTCOME_SKIPPED], "updated",
        (json_int_t)outcomes[OUTCOME_UPDATED], "differing_pixels", (json_int_t)totals->differing,
        "max_delta", (int)totals->max_delta, "results", results);
}

static bool write_report(Suite *suite, rast_error *error) {
    Text page = {0};
    text_add(&page, "%s/index.html", suite->options.report);
    const bool ok = (!page.failed || fail_memory(error)) &&
                    suite_will_write(suite, text_string(&page), error) &&
                    report_write(suite->report, error);
    text_free(&page);
    return ok;
}

static ExitStatus write_files(Suite *suite) {
    const char *junit = suite->options.junit;
    ExitStatus status = EXIT_OK;
    rast_error error;
    if (suite->report && !write_report(suite, &error)) {
        status = report_error(&error);
    }
    if (junit && !(suite_will_write(suite, junit, &error) && junit_write(suite, junit, &error))) {
        status = report_error(&error);
    }
    return status;
}

static ExitStatus status_of(const Suite *suite, const Totals *totals) {
    if (suite->count && totals->outcomes[OUTCOME_SKIPPED] == suite->count) {
        print_message("everything was skipped, so nothing was checked");
        return EXIT_UNAVAILABLE;
    }
    if (totals->outcomes[OUTCOME_ERROR]) {
        return totals->unavailable ? EXIT_UNAVAILABLE : EXIT_BAD_INPUT;
    }
    return totals->failed ? EXIT_DIFFERENT : EXIT_OK;
}

ExitStatus suite_finish(Suite *suite, json_t *object) {
    const Totals totals = add_up(suite);
    for (size_t i = 0; i < suite->count; i++) {
        const Result *result = &suite->results[i];
        if (result->outcome == OUTCOME_ERROR) {
            rast_error error;
            error_set(&error, result->cause, "%s", text_string(&result->summary));
            report_error(&error);
        }
    }
    ExitStatus status = write_files(suite);
    if (suite->options.json) {
        const ExitStatus printed = print_json(merge(results_to_json(suite, &totals), object));
        status = status ? status : printed;
    } else {
        json_decref(object);
        if (!suite->stdout_taken) {
            print_results(suite, &totals);
        }
    }
    return status ? status : status_of(suite, &totals);
}
