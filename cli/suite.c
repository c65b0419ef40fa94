#include "cli/suite.h"

#include "cli/progress.h"
#include "common/base/clock.h"
#include "common/base/cores.h"
#include "common/base/pool.h"
#include "common/compare/paint.h"

#include <stdlib.h>

size_t suite_threads(const SuiteOptions *options) {
    return thread_count(options->threads);
}

static bool load_mask(Suite *suite, rast_error *error) {
    const rast_image *image = &suite->mask_image;
    if (!suite_will_read(suite, &suite->options.ignore, 1, error) ||
        !rast_image_load(&suite->mask_image, suite->options.ignore, error)) {
        return false;
    }
    suite->mask =
        (Picture){.width = image->width, .height = image->height, .pixels = image->pixels};
    suite->tolerance.ignore = &suite->mask;
    return true;
}

bool suite_open(Suite *suite, const SuiteOptions *options, size_t count, const char *title,
                const char *subtitle, rast_error *error) {
    *suite = (Suite){.options = *options,
                     .title = title,
                     .tolerance = {.levels = (uint32_t)options->levels,
                                   .max_pixels = (size_t)options->max_pixels,
                                   .shift = options->shift},
                     .results = calloc(count + 1, sizeof(Result)),
                     .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!suite->results) {
        return fail_memory(error);
    }
    suite->count = count;
    if (options->report) {
        const ReportDesc desc = {.folder = options->report, .title = title, .subtitle = subtitle};
        suite->report = report_create(&desc, error);
    }
    return (!options->report || suite->report) && (!options->ignore || load_mask(suite, error));
}

void suite_close(Suite *suite) {
    for (size_t i = 0; i < suite->count; i++) {
        Result *result = &suite->results[i];
        text_free(&result->name);
        text_free(&result->summary);
        text_free(&result->changes);
        text_free(&result->command);
    }
    free(suite->results);
    rast_image_free(&suite->mask_image);
    report_destroy(suite->report);
    guard_free(&suite->guard);
}

bool suite_will_read(Suite *suite, const char *const *paths, size_t count, rast_error *error) {
    pthread_mutex_lock(&suite->lock);
    const bool ok = guard_inputs(&suite->guard, paths, count, error);
    pthread_mutex_unlock(&suite->lock);
    return ok;
}

bool suite_will_write(Suite *suite, const char *path, rast_error *error) {
    if (suite->options.json && strcmp(path, "-") == 0) {
        return fail(error, "standard output cannot take both --json and a file");
    }
    pthread_mutex_lock(&suite->lock);
    const bool ok = guard_output(&suite->guard, path, error);
    suite->stdout_taken |= strcmp(path, "-") == 0;
    pthread_mutex_unlock(&suite->lock);
    return ok;
}

typedef struct SuiteRun {
    Suite *suite;
    SuiteCheck *check;
    void *data;
    Progress progress;
} SuiteRun;

static void run_one(void *data, size_t index, size_t worker) {
    SuiteRun *run = data;
    const double start = now_ms();
    run->check(run->data, index, worker);
    run->suite->results[index].seconds = (now_ms() - start) / 1000;
    progress_step(&run->progress);
}

static bool result_is_whole(const Result *result) {
    return !result->name.failed && !result->summary.failed && !result->changes.failed &&
           !result->command.failed;
}

bool suite_run(Suite *suite, size_t threads, SuiteCheck *check, void *data, rast_error *error) {
    SuiteRun run = {.suite = suite, .check = check, .data = data};
    progress_start(&run.progress, suite->count, "checked");
    Pool *pool = pool_create(threads, error);
    bool ok = pool && pool_for_each(pool, suite->count, run_one, &run, error);
    for (size_t i = 0; ok && i < suite->count; i++) {
        ok = result_is_whole(&suite->results[i]) || fail_memory(error);
    }
    pool_destroy(pool);
    progress_clear(&run.progress);
    return ok;
}

void result_set_error(Result *result, const rast_error *error) {
    result->outcome = OUTCOME_ERROR;
    result->cause = error->status;
    text_free(&result->summary);
    text_add(&result->summary, "%s", error->message);
}

void suite_show(Suite *suite, Result *result, const Picture *expected, const Picture *actual,
                const Difference *difference) {
    result->difference = *difference;
    result->difference.marks = NULL;
    if (!suite->report) {
        return;
    }
    ReportCase entry = {.name = text_string(&result->name),
                        .outcome = result->outcome,
                        .summary = text_string(&result->summary),
                        .details = text_string(&result->changes),
                        .command = text_string(&result->command)};
    uint8_t *painted = NULL;
    const bool differs = difference->differing || difference->tolerated;
    if (result->outcome != OUTCOME_PASSED || differs) {
        entry.expected = *expected;
        entry.actual = *actual;
        entry.difference = painted =
            differs ? difference_paint(difference, expected, actual) : NULL;
        result->summary.failed |= differs && !painted;
    }
    report_add(suite->report, &entry);
    free(painted);
}

void command_add_path(Text *command, const char *path) {
    Text safe = {0};
    text_add(&safe, "%s%s", path[0] == '-' ? "./" : "", path);
    text_add_shell_word(command, text_string(&safe));
    command->failed |= safe.failed;
    text_free(&safe);
}
