// rastrum render: a scene to files.
#include "cli/commands.h"
#include "cli/sequence.h"

enum { DEFAULT_FPS = 30 };

typedef struct RenderOptions {
    StageDesc stage;
    Outputs outputs;
    rast_number time, fps;
    bool json;
} RenderOptions;

static bool parse_fps(const char *text, void *value, rast_error *error) {
    const rast_number *fps = value;
    return parse_number(text, value, error) &&
           (fps->value > 0 || fail(error, "expected a number above 0"));
}

static bool check_options(const RenderOptions *options, rast_error *error) {
    const Outputs *outputs = &options->outputs;
    if (!outputs->names[LAYER_COLOR] && !options->stage.ids && !options->stage.depth) {
        return fail(error, "nothing to write: name the picture with -o FILE.png");
    }
    if (options->fps.set && !outputs->frames) {
        return fail(error, "--fps needs --frames");
    }
    if (options->json && outputs_use_stdout(outputs)) {
        return fail(error, "--json and an output named - cannot share standard output");
    }
    return outputs_check(outputs, error);
}

static ExitStatus render(const Stage *stage, const RenderOptions *options) {
    const SequenceDesc sequence = {
        .outputs = options->outputs,
        .start = options->time.set ? options->time.value : rast_scene_describe(stage->scene)->time,
        .fps = options->fps.set ? options->fps.value : DEFAULT_FPS,
        .threads = options->stage.context.threads,
    };
    rast_error error;
    if (!outputs_guard(&options->outputs, stage->scene, &error) ||
        !sequence_run(stage, &sequence, &error)) {
        return report_error(&error);
    }
    if (!options->json) {
        return EXIT_OK;
    }
    const rast_buffers size = rast_target_buffers(stage->target);
    return print_json(json_pack("{si si si so}", "width", size.width, "height", size.height,
                                "frames", options->outputs.frames ? options->outputs.frames : 1,
                                "renderer", json_text(rast_context_describe(stage->ctx))));
}

ExitStatus command_render(int argc, char **argv) {
    RenderOptions given = {0};
    const char **names = given.outputs.names;
    const Option options[] = {
        {"output", 'o', "FILE", "the picture, as PNG; - is standard output", parse_text,
         (void *)&names[LAYER_COLOR]},
        {"ids", 0, "FILE", "the entity IDs, as .png or .npy", parse_text,
         (void *)&names[LAYER_IDS]},
        {"depth", 0, "FILE", "the distances, as .npy", parse_text, (void *)&names[LAYER_DEPTH]},
        SIZE_OPTION(&given.stage.size),
        TIME_OPTION(&given.time),
        {"frames", 0, "N", "a sequence; each name holds %04d, or -o - streams raw RGBA",
         parse_frame_count, &given.outputs.frames},
        {"fps", 0, "F", "frames a second (default: 30)", parse_fps, &given.fps},
        BACKEND_OPTION(&given.stage.context.backend),
        THREADS_OPTION(&given.stage.context.threads),
        JSON_OPTION(&given.json),
        {0},
    };
    const Usage usage = {.operands = "INPUT",
                         .fewest = 1,
                         .most = 1,
                         .about = "Draws a scene, and writes its picture, IDs or depth.",
                         .example = "render level.scene.json -o level.png --ids level.ids.png",
                         .options = options};
    Arguments arguments;
    if (!parse_arguments(&arguments, &usage, argc, argv)) {
        return arguments.status;
    }
    given.stage.ids = names[LAYER_IDS] != NULL;
    given.stage.depth = names[LAYER_DEPTH] != NULL;
    Stage stage;
    rast_error error;
    if (!check_options(&given, &error) ||
        !stage_open(&stage, arguments.operands[0], &given.stage, &error)) {
        return report_error(&error);
    }
    const ExitStatus status = render(&stage, &given);
    stage_close(&stage);
    return status;
}
