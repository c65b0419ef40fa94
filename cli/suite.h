// What `test` and `diff` share: their options, and a list of results with all the ways to tell it.
#ifndef CLI_SUITE_H
#define CLI_SUITE_H

#include "cli/options.h"
#include "cli/report.h"
#include "common/compare/difference.h"
#include "common/file/guard.h"

#include <rastrum/image.h>

#include <pthread.h>

typedef struct SuiteOptions {
    int32_t levels, max_pixels, threads;
    bool shift, json;
    const char *ignore, *report, *junit;
} SuiteOptions;

// clang-format off
#define SUITE_OPTIONS(o) \
    {"tolerance", 0, "LEVELS", "let any channel differ by this much", parse_natural, &(o)->levels}, \
    {"max-pixels", 0, "N", "let this many pixels differ by more", parse_natural, &(o)->max_pixels}, \
    {"shift", 0, NULL, "let edges move by up to one pixel", parse_flag, &(o)->shift}, \
    {"ignore", 0, "MASK", "compare only where this image is black or clear", parse_text, &(o)->ignore}, \
    {"report", 0, "DIR", "write DIR/index.html", parse_text, &(o)->report}, \
    {"junit", 0, "FILE", "write the results as JUnit XML", parse_text, &(o)->junit}, \
    THREADS_OPTION(&(o)->threads), \
    JSON_OPTION(&(o)->json)
// clang-format on

typedef struct Result {
    Text name;
    Outcome outcome;
    rast_status cause;     // of an error
    Text summary;          // one line
    Text changes;          // lines
    Text command;          // that approves the change
    Difference difference; // without its marks; zeroed if nothing was compared
    double seconds;
} Result;

typedef struct Suite {
    SuiteOptions options;
    const char *title;
    Tolerance tolerance;
    rast_image mask_image;
    Picture mask;
    Report *report; // or NULL
    Result *results;
    size_t count;
    bool one_pair;        // `diff` of two files, which prints its result and no totals
    bool stdout_taken;    // by an output file, so the results are not printed
    pthread_mutex_t lock; // over the guard
    FileGuard guard;
} Suite;

size_t suite_threads(const SuiteOptions *options);

// Makes `count` empty results. Success or not, call suite_close. `subtitle` may be NULL.
bool suite_open(Suite *suite, const SuiteOptions *options, size_t count, const char *title,
                const char *subtitle, rast_error *error);
void suite_close(Suite *suite);

// Keep any output from replacing an input. Safe on several threads at once.
bool suite_will_read(Suite *suite, const char *const *paths, size_t count, rast_error *error);
bool suite_will_write(Suite *suite, const char *path, rast_error *error);

// Calls `check` for each result on at most `threads` threads, and times it.
typedef void SuiteCheck(void *data, size_t index, size_t worker);
bool suite_run(Suite *suite, size_t threads, SuiteCheck *check, void *data, rast_error *error);

void result_set_error(Result *result, const rast_error *error);

// Adds a finished result to the report. Either picture may be empty, and `difference` zeroed.
void suite_show(Suite *suite, Result *result, const Picture *expected, const Picture *actual,
                const Difference *difference);

// Prints the results, or with --json adds them to `object` and prints that, and writes the report
// and the JUnit file. Takes over `object`.
ExitStatus suite_finish(Suite *suite, json_t *object);

// Prints lines that end in '\n', below a result's own line.
void print_indented(const char *lines);

// In junit.c.
bool junit_write(const Suite *suite, const char *path, rast_error *error);

// Adds a path to a shell command, so that it cannot be taken for an option.
void command_add_path(Text *command, const char *path);

#endif
