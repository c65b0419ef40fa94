// rastrum parity: draws scenes on both back ends, and explains each pixel that differs.
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/parity_output.h"
#include "cli/progress.h"
#include "cli/stage.h"
#include "cli/walk.h"

#include <stdlib.h>

// The contexts serve all scenes, since a driver compiles its shaders again for each new one.
typedef struct Run {
    rast_context *contexts[SIDE_COUNT];
    Size size;
    rast_frame frame;
    Report *report; // or NULL
    json_t *scenes; // NULL without --json
    Progress progress;
    size_t outcomes[OUTCOME_COUNT], counts[CAUSE_COUNT];
} Run;

typedef struct Side {
    const Run *run;
    rast_scene *scene;
    rast_target *target;
} Side;

static bool side_open(Side *side, const Run *run, rast_context *ctx, const char *path,
                      rast_error *error) {
    side->run = run;
    side->scene = rast_scene_load(ctx, path, error);
    if (!side->scene) {
        return false;
    }
    rast_target_desc desc = rast_scene_describe(side->scene)->target;
    desc.ids = desc.depth = true;
    if (run->size.width) {
        desc.width = run->size.width;
        desc.height = run->size.height;
    }
    side->target = rast_target_create(ctx, &desc, error);
    return side->target != NULL;
}

static bool side_draw(void *data, rast_error *error) {
    const Side *side = data;
    return rast_scene_draw(side->scene, side->target, &side->run->frame, error);
}

static bool take_verdict(Run *run, const Verdict *verdict, rast_error *error) {
    run->outcomes[verdict->outcome]++;
    for (size_t cause = 0; verdict->parity && cause < CAUSE_COUNT; cause++) {
        run->counts[cause] += verdict->parity->counts[cause];
    }
    progress_clear(&run->progress);
    if (verdict->outcome == OUTCOME_ERROR) {
        print_message("%s: %s", verdict->path, verdict->reason);
    } else if (!run->scenes) {
        verdict_print(verdict, run->progress.total == 1);
    }
    if (run->scenes && json_array_append_new(run->scenes, verdict_json(verdict)) != 0) {
        return fail_memory(error);
    }
    progress_step(&run->progress);
    return !run->report || verdict_report(verdict, run->report, error);
}

// The verdict names the scene already.
static const char *without_place(const char *message, const char *path) {
    const size_t length = strlen(path);
    const bool named =
        strncmp(message, path, length) == 0 && strncmp(message + length, ": ", 2) == 0;
    return named ? message + length + 2 : message;
}

// A broken scene is a verdict like any other. Only what would stop the whole run is a failure.
static bool check_scene(Run *run, const char *path, rast_error *error) {
    Side sides[SIDE_COUNT] = {0};
    ParitySide drawers[SIDE_COUNT];
    Parity parity = {0};
    rast_error problem = {0};
    bool compared = true;
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        compared = compared && side_open(&sides[i], run, run->contexts[i], path, &problem);
        drawers[i] = (ParitySide){run->contexts[i], side_draw, &sides[i]};
    }
    print_warnings(sides[SIDE_CPU].scene);
    Verdict verdict = {.path = path, .time = run->frame.time};
    if (compared && parity_check(&parity, drawers, &problem)) {
        verdict.outcome = parity.counts[CAUSE_UNEXPLAINED] ? OUTCOME_FAILED : OUTCOME_PASSED;
        verdict.scene = sides[SIDE_CPU].scene;
        verdict.parity = &parity;
    } else {
        verdict.outcome =
            problem.status == RAST_ERROR_UNSUPPORTED ? OUTCOME_SKIPPED : OUTCOME_ERROR;
        verdict.reason = without_place(problem.message, path);
    }
    const bool ok = take_verdict(run, &verdict, error);
    parity_free(&parity);
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        rast_target_destroy(sides[i].target);
        rast_scene_destroy(sides[i].scene);
    }
    return ok;
}

static bool add_scenes(Paths *paths, const char *operand, rast_error *error) {
    if (!is_folder(operand)) {
        return paths_add(paths, operand) || fail_memory(error);
    }
    const size_t before = paths->count;
    return walk_folder(operand, (const char *const[]){".scene.json", NULL}, paths, error) &&
           (paths->count > before ||
            fail(error, "%s: there is no NAME.scene.json below it", operand));
}

static bool run_open(Run *run, int32_t threads, const char *report_folder, rast_error *error) {
    run->contexts[SIDE_GL] =
        rast_context_create(&(rast_context_desc){.backend = RAST_BACKEND_GL}, error);
    if (!run->contexts[SIDE_GL]) {
        return false;
    }
    run->contexts[SIDE_CPU] = rast_context_create(&(rast_context_desc){.threads = threads}, error);
    if (!run->contexts[SIDE_CPU]) {
        return false;
    }
    if (report_folder) {
        run->report = parity_report_create(report_folder,
                                           rast_context_describe(run->contexts[SIDE_GL]), error);
    }
    return !report_folder || run->report;
}

static bool check_scenes(Run *run, const Paths *paths, rast_error *error) {
    if (!run->scenes) {
        print_line("driver: %s", rast_context_describe(run->contexts[SIDE_GL]));
    }
    progress_start(&run->progress, paths->count, "scenes");
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        ok = check_scene(run, paths->items[i], error);
    }
    progress_clear(&run->progress);
    return ok && report_write(run->report, error);
}

static ExitStatus print_totals(const Run *run) {
    const size_t *outcomes = run->outcomes;
    if (run->scenes) {
        return print_json(json_pack("{s:o, s:I, s:I, s:I, s:I, s:I, s:I, s:o, s:O}", "driver",
                                    json_text(rast_context_describe(run->contexts[SIDE_GL])),
                                    "passed", (json_int_t)outcomes[OUTCOME_PASSED], "failed",
                                    (json_int_t)outcomes[OUTCOME_FAILED], "skipped",
                                    (json_int_t)outcomes[OUTCOME_SKIPPED], "errors",
                                    (json_int_t)outcomes[OUTCOME_ERROR], "differing_pixels",
                                    (json_int_t)differing_pixels(run->counts), "unexplained",
                                    (json_int_t)run->counts[CAUSE_UNEXPLAINED], "causes",
                                    causes_json(run->counts), "results", run->scenes));
    }
    Text counts = {0};
    describe_counts(&counts, run->counts);
    print_line("%zu passed, %zu failed, %zu skipped, %zu broken; %s", outcomes[OUTCOME_PASSED],
               outcomes[OUTCOME_FAILED], outcomes[OUTCOME_SKIPPED], outcomes[OUTCOME_ERROR],
               text_string(&counts));
    text_free(&counts);
    return EXIT_OK;
}

static ExitStatus finish(const Run *run) {
    const ExitStatus printed = print_totals(run);
    if (printed != EXIT_OK || run->outcomes[OUTCOME_ERROR]) {
        return EXIT_BAD_INPUT;
    }
    if (run->outcomes[OUTCOME_FAILED]) {
        return EXIT_DIFFERENT;
    }
    if (!run->outcomes[OUTCOME_PASSED]) {
        print_message("every scene was skipped, so nothing was compared");
        return EXIT_UNAVAILABLE;
    }
    return EXIT_OK;
}

ExitStatus command_parity(int argc, char **argv) {
    Run run = {0};
    const char *report_folder = NULL;
    int32_t threads = 0;
    bool json = false;
    const Option options[] = {
        {"report", 0, "DIR", "write DIR/index.html, with both pictures and a map of causes",
         parse_text, &report_folder},
        SIZE_OPTION(&run.size),
        TIME_OPTION(&run.frame.time),
        THREADS_OPTION(&threads),
        JSON_OPTION(&json),
        {0},
    };
    const Usage usage = {
        "SCENE|DIR...",
        1,
        SIZE_MAX,
        "Draws scenes on the CPU and with OpenGL, and gives a cause for each pixel that\n"
        "differs. One pixel outside what OpenGL allows is a failure.",
        "parity golden --report parity-report",
        options};
    Arguments arguments;
    if (!parse_arguments(&arguments, &usage, argc, argv)) {
        return arguments.status;
    }
    rast_error error = {0};
    Paths paths = {0};
    run.scenes = json ? json_array() : NULL;
    bool ok = !json || run.scenes || fail_memory(&error);
    for (size_t i = 0; ok && i < arguments.count; i++) {
        ok = add_scenes(&paths, arguments.operands[i], &error);
    }
    ok = ok && run_open(&run, threads, report_folder, &error) && check_scenes(&run, &paths, &error);
    const ExitStatus status = ok ? finish(&run) : report_error(&error);
    report_destroy(run.report);
    json_decref(run.scenes);
    rast_context_destroy(run.contexts[SIDE_CPU]);
    rast_context_destroy(run.contexts[SIDE_GL]);
    paths_free(&paths);
    return status;
}
