// rastrum render: a scene or a model to files.
#include "cli/render.h"

#include "cli/commands.h"
#include "cli/sequence.h"

enum { DEFAULT_FPS = 30 };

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
    return !options->json || !outputs_use_stdout(outputs) ||
           fail(error, "--json and an output named - cannot share standard output");
}

static ExitStatus render(const Stage *stage, const RenderOptions *options) {
    const SequenceDesc sequence = {
        .outputs = options->outputs,
        .start = options->time.set ? options->time.value : rast_scene_describe(stage->scene)->time,
        .fps = options->fps.value,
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

ExitStatus render_one(const char *input, const RenderOptions *options) {
    // A sequence of a model is one whole turn, which loops.
    StageDesc desc = options->stage;
    const int32_t frames = options->outputs.frames;
    desc.model.orbit = frames > 1 ? 360 * options->fps.value / (float)frames : 0;
    Stage stage;
    rast_error error;
    if (!outputs_check(&options->outputs, &error) || !stage_open(&stage, input, &desc, &error)) {
        return report_error(&error);
    }
    const ExitStatus status = render(&stage, options);
    stage_close(&stage);
    return status;
}

ExitStatus command_render(int argc, char **argv) {
    RenderOptions given = {.fps.value = DEFAULT_FPS};
    const char **names = given.outputs.names;
    const Option options[] = {
        {"output", 'o', "FILE", "the picture, as PNG; - is standard output", parse_text,
         (void *)&names[LAYER_COLOR]},
        {"ids", 0, "FILE", "the entity IDs, as .png or .npy", parse_text,
         (void *)&names[LAYER_IDS]},
        {"depth", 0, "FILE", "the distances, as .npy", parse_text, (void *)&names[LAYER_DEPTH]},
        {"id-colors", 0, "FILE", "the IDs in false colour, as PNG", parse_text,
         (void *)&names[LAYER_ID_COLORS]},
        {"labels", 0, "FILE", "the entities in view and the camera, as JSON", parse_text,
         (void *)&names[LAYER_LABELS]},
        SIZE_OPTION(&given.stage.size),
        TIME_OPTION(&given.time),
        {"frames", 0, "N", "a sequence; each name holds %04d, or -o - streams raw RGBA",
         parse_frame_count, &given.outputs.frames},
        {"fps", 0, "F", "frames a second (default: 30)", parse_fps, &given.fps},
        MODEL_OPTIONS(&given.stage.model),
        BACKEND_OPTION(&given.stage.context.backend),
        THREADS_OPTION(&given.stage.context.threads),
        JSON_OPTION(&given.json),
        {0},
    };
    const Usage usage = {
        .operands = "INPUT...",
        .fewest = 1,
        .most = SIZE_MAX,
        .about = "Draws a scene or a model, and writes its picture, IDs, depth or labels.\n"
                 "With --frames, a model makes one whole turn. With several inputs, each output\n"
                 "is a folder, or a name that holds {name}.",
        .example = "render level.scene.json -o level.png --ids level.ids.png",
        .options = options};
    Arguments arguments;
    if (!parse_arguments(&arguments, &usage, argc, argv)) {
        return arguments.status;
    }
    given.stage.ids = names[LAYER_IDS] || names[LAYER_ID_COLORS] || names[LAYER_LABELS];
    given.stage.depth = names[LAYER_DEPTH] != NULL;
    rast_error error;
    if (!check_options(&given, &error)) {
        return report_error(&error);
    }
    bool many = arguments.count > 1;
    for (size_t layer = 0; layer < LAYER_COUNT; layer++) {
        many = many || (names[layer] && output_is_shared(names[layer]));
    }
    return many ? render_many(arguments.operands, arguments.count, &given)
                : render_one(arguments.operands[0], &given);
}
