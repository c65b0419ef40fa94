// The benchmark's command line. docs/benchmarks.md says how to use it.
#include "bench/sets.h"
#include "cli/options.h"
#include "common/base/cores.h"
#include "common/file/guard.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Request {
    Bench bench;
    const char *const *names;
    size_t name_count;
    const char *json, *chart, *saved; // files, or NULL
    rast_number tolerance;
    bool alone;
    const char *plain; // a back end's name, or NULL
} Request;

static bool parse_amount(const char *text, void *value, rast_error *error) {
    rast_number number;
    if (!parse_number(text, &number, NULL) || number.value < 1e-6F || number.value > 1000) {
        return fail(error, "expected a number from 0.000001 to 1000");
    }
    *(float *)value = number.value;
    return true;
}

// LP_NUM_THREADS counts the threads that llvmpipe starts. With none it draws on the caller's.
static void set_driver_threads(int32_t threads) {
    char count[16];
    snprintf(count, sizeof count, "%d", threads > 1 ? threads : 0);
    need(setenv("LP_NUM_THREADS", count, true) == 0, NULL);
}

static ExitStatus draw_plainly(const Request *request) {
    const Results *settings = &request->bench.results;
    rast_context_desc desc = {.threads = settings->threads};
    rast_error error;
    need(parse_backend(request->plain, &desc.backend, &error) || fail_in(&error, "--plain"),
         &error);
    rast_context *ctx = need_made(rast_context_create(&desc, &error), &error);
    for (size_t i = 0; i < request->name_count; i++) {
        run_plainly(ctx, workload_named(request->names[i]), &settings->desc,
                    request->bench.track.frames);
    }
    rast_context_destroy(ctx);
    return EXIT_OK;
}

static void open_track(Bench *bench, bool alone) {
    Track *track = &bench->track;
    rast_error error;
    track->cpu = need_made(
        rast_context_create(&(rast_context_desc){.threads = bench->results.threads}, &error),
        &error);
    bench->results.cpu = rast_context_describe(track->cpu);
    if (alone) {
        return;
    }
    track->gl = rast_context_create(&(rast_context_desc){.backend = RAST_BACKEND_GL}, &error);
    need(track->gl || fail_in(&error, "without OpenGL, use --alone"), &error);
    bench->results.gl = rast_context_describe(track->gl);
}

// Finds a wrong name or file before the run, and not after it. Returns the saved run, or NULL.
static json_t *check_request(const Request *request) {
    for (size_t i = 0; i < request->name_count; i++) {
        if (!find_set(request->names[i])) {
            workload_named(request->names[i]);
        }
    }
    FileGuard guard = {0};
    rast_error error;
    need(guard_inputs(&guard, &request->saved, request->saved ? 1 : 0, &error) &&
             (!request->json || guard_output(&guard, request->json, &error)) &&
             (!request->chart || guard_output(&guard, request->chart, &error)),
         &error);
    guard_free(&guard);
    return request->saved
               ? need_made(results_load_saved(&request->bench.results, request->saved, &error),
                           &error)
               : NULL;
}

static ExitStatus measure(Request *request) {
    Bench *bench = &request->bench;
    Results *results = &bench->results;
    json_t *saved = check_request(request);
    open_track(bench, request->alone);
    for (size_t i = 0; i < request->name_count; i++) {
        const Set *set = find_set(request->names[i]);
        if (set) {
            set->run(bench);
        } else {
            run_workload(bench, workload_named(request->names[i]));
        }
    }
    rast_error error;
    size_t worse = 0;
    const bool ok =
        (!request->json || results_write_json(results, request->json, &error)) &&
        (!request->chart || results_write_chart(results, request->chart, &error)) &&
        (!saved || results_compare(results, saved, request->tolerance.value, &worse, &error));
    const bool wrong = results_have_wrong(results);
    if (wrong) {
        print_message("a picture is wrong, so its time is left out");
    }
    json_decref(saved);
    free(results->rows.items);
    rast_context_destroy(bench->track.gl);
    rast_context_destroy(bench->track.cpu);
    return !ok ? report_error(&error) : wrong || worse ? EXIT_DIFFERENT : EXIT_OK;
}

static ExitStatus run(int argc, char **argv) {
    Request request = {
        .bench.results = {.desc = {.seed = 1, .amount = 1}, .threads = (int32_t)usable_cores()},
        .tolerance = rast_value(10)};
    Track *track = &request.bench.track;
    LoadDesc *desc = &request.bench.results.desc;
    Size size = {1920, 1080};
    bool list = false, no_ids = false;
    const Option options[] = {
        {"list", 0, NULL, "print the names of the sets and workloads", parse_flag, &list},
        {"size", 0, "WxH", "the picture's size (default: 1920x1080)", parse_size, &size},
        {"seed", 0, "N", "chooses places, sizes and colours (default: 1)", parse_natural,
         &desc->seed},
        {"amount", 0, "X", "multiplies the counts (default: 1)", parse_amount, &desc->amount},
        THREADS_OPTION(&request.bench.results.threads),
        {"frames", 0, "N", "frames to time (default: a third of a second's, at least 3)",
         parse_count, &track->frames},
        {"ids", 0, NULL, "always draw IDs", parse_flag, &desc->ids},
        {"no-ids", 0, NULL, "never draw IDs", parse_flag, &no_ids},
        {"alone", 0, NULL, "leave out OpenGL and SDL2", parse_flag, &request.alone},
        {"plain", 0, "cpu|gl", "only draw on that back end, and print the peak memory", parse_text,
         (void *)&request.plain},
        {"json", 0, "FILE", "save the run", parse_text, (void *)&request.json},
        {"chart", 0, "FILE", "save a chart, as SVG", parse_text, (void *)&request.chart},
        {"pictures", 0, "FOLDER", "save the workloads' pictures", parse_text,
         (void *)&track->pictures},
        {"compare", 0, "FILE", "fail if a row is worse than in that saved run", parse_text,
         (void *)&request.saved},
        {"tolerance", 0, "PERCENT", "by more than this (default: 10)", parse_number,
         &request.tolerance},
        {0},
    };
    const Usage usage = {.operands = "[SET|WORKLOAD]...",
                         .most = SIZE_MAX,
                         .about = "Times Rastrum beside OpenGL and SDL2. The default set is core.",
                         .example = "build/benchmark sprites dense --threads 1 --seed 7",
                         .options = options};
    Arguments arguments;
    if (!parse_arguments(&arguments, &usage, argc, argv)) {
        return arguments.status;
    }
    if (list) {
        print_names();
        return EXIT_OK;
    }
    if (desc->ids && no_ids) {
        print_message("--ids and --no-ids contradict each other");
        return EXIT_BAD_INPUT;
    }
    static const char *const core[] = {"core"};
    request.names = arguments.count ? (const char *const *)arguments.operands : core;
    request.name_count = arguments.count ? arguments.count : 1;
    request.bench.ids = desc->ids ? RAST_ON : no_ids ? RAST_OFF : RAST_AUTO;
    desc->width = size.width;
    desc->height = size.height;
    set_driver_threads(request.bench.results.threads);
    return request.plain ? draw_plainly(&request) : measure(&request);
}

int main(int argc, char **argv) {
    return (int)finish_printing(run(argc, argv));
}
