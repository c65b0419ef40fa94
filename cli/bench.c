// rastrum bench: how long a scene's frame takes to draw.
#include "cli/commands.h"
#include "cli/frames.h"
#include "common/base/clock.h"
#include "common/base/spread.h"

#include <stdlib.h>

typedef struct BenchOptions {
    StageDesc stage;
    Outputs outputs;
    rast_frame frame;
    int32_t frames;
    bool json;
} BenchOptions;

// In milliseconds.
typedef struct Timings {
    double load, first;
    Spread rest;
} Timings;

// One extra frame goes first, since it also builds mipmaps, starts threads and touches memory.
static bool time_frames(Timings *timings, const Stage *stage, const BenchOptions *options,
                        rast_error *error) {
    const size_t count = (size_t)options->frames;
    double *times = calloc(count + 1, sizeof *times);
    if (!times) {
        return fail_memory(error);
    }
    bool ok = true;
    for (size_t i = 0; ok && i <= count; i++) {
        const double start = now_ms();
        ok = rast_scene_draw(stage->scene, stage->target, &options->frame, error);
        times[i] = now_ms() - start;
    }
    timings->first = times[0];
    timings->rest = spread_of(times + 1, count);
    free(times);
    return ok;
}

static ExitStatus print_timings(const Timings *timings, const Stage *stage,
                                const BenchOptions *options) {
    const rast_buffers size = rast_target_buffers(stage->target);
    const char *renderer = rast_context_describe(stage->ctx);
    if (options->json) {
        return print_json(json_pack("{sf sf sf sf sf si si si so}", "median_ms",
                                    timings->rest.median, "min_ms", timings->rest.least, "max_ms",
                                    timings->rest.most, "first_ms", timings->first, "load_ms",
                                    timings->load, "frames", options->frames, "width", size.width,
                                    "height", size.height, "renderer", json_text(renderer)));
    }
    print_line("%.3f ms a frame (median of %d, from %.3f to %.3f)", timings->rest.median,
               options->frames, timings->rest.least, timings->rest.most);
    print_line("%dx%d on %s; %.1f ms to load, %.1f ms for the first frame", size.width, size.height,
               renderer, timings->load, timings->first);
    return EXIT_OK;
}

static ExitStatus bench(const char *path, const BenchOptions *options) {
    const double start = now_ms();
    Stage stage;
    rast_error error;
    if (!outputs_check(&options->outputs, &error) ||
        !stage_open(&stage, path, &options->stage, &error)) {
        return report_error(&error);
    }
    Timings timings = {.load = now_ms() - start};
    const bool ok = outputs_guard(&options->outputs, stage.scene, &error) &&
                    time_frames(&timings, &stage, options, &error) &&
                    outputs_save(&options->outputs, &stage, &error);
    const ExitStatus status = ok ? print_timings(&timings, &stage, options) : report_error(&error);
    stage_close(&stage);
    return status;
}

ExitStatus command_bench(int argc, char **argv) {
    BenchOptions given = {.frames = 30};
    const char **names = given.outputs.names;
    const Option options[] = {
        {"frames", 0, "N", "frames to time (default: 30)", parse_frame_count, &given.frames},
        {"output", 'o', "FILE", "the last frame, as PNG", parse_text, (void *)&names[LAYER_COLOR]},
        {"ids", 0, "FILE", "draw IDs too, and write the last frame's as .png or .npy", parse_text,
         (void *)&names[LAYER_IDS]},
        SIZE_OPTION(&given.stage.size),
        TIME_OPTION(&given.frame.time),
        MODEL_OPTIONS(&given.stage.model),
        BACKEND_OPTION(&given.stage.context.backend),
        THREADS_OPTION(&given.stage.context.threads),
        JSON_OPTION(&given.json),
        {0},
    };
    const Usage usage = {
        .operands = "SCENE",
        .fewest = 1,
        .most = 1,
        .about = "Times a scene's frame: clearing, submitting each draw through the C API, and\n"
                 "finishing the pixels in memory.",
        .example = "bench level.scene.json --frames 100 --threads 1",
        .options = options};
    Arguments arguments;
    if (!parse_arguments(&arguments, &usage, argc, argv)) {
        return arguments.status;
    }
    if (outputs_use_stdout(&given.outputs)) {
        print_message("the timings go to standard output, so no output can be named -");
        return EXIT_BAD_INPUT;
    }
    given.stage.ids = names[LAYER_IDS] != NULL;
    return bench(arguments.operands[0], &given);
}
