// rastrum pick: the entity at a pixel.
#include "cli/commands.h"
#include "cli/stage.h"

static ExitStatus pick(const Stage *stage, char *const pixel[2], const rast_frame *frame,
                       bool json) {
    int32_t x, y;
    rast_error error;
    if (!stage_parse_pixel(stage, pixel, &x, &y, &error) ||
        !rast_scene_draw(stage->scene, stage->target, frame, &error)) {
        return report_error(&error);
    }
    const int32_t id = rast_target_id_at(stage->target, x, y);
    const char *name = rast_scene_entity_name(stage->scene, id);
    if (json) {
        return print_json(json_pack("{si so}", "id", id, "name", json_text(name)));
    }
    print_line("%d%s%s", id, name ? " " : "", name ? name : "");
    return EXIT_OK;
}

ExitStatus command_pick(int argc, char **argv) {
    StageDesc desc = {.ids = true};
    rast_frame frame = {0};
    bool json = false;
    const Option options[] = {
        SIZE_OPTION(&desc.size),
        TIME_OPTION(&frame.time),
        MODEL_OPTIONS(&desc.model),
        BACKEND_OPTION(&desc.context.backend),
        THREADS_OPTION(&desc.context.threads),
        JSON_OPTION(&json),
        {0},
    };
    const Usage usage = {
        .operands = "SCENE X Y",
        .fewest = 3,
        .most = 3,
        .about = "Prints the ID and name of the entity at a pixel, or -1 if there is none.\n"
                 "Pixel 0 0 is at the top left.",
        .example = "pick level.scene.json 160 100 --json",
        .options = options};
    Arguments arguments;
    if (!parse_arguments(&arguments, &usage, argc, argv)) {
        return arguments.status;
    }
    Stage stage;
    rast_error error;
    if (!stage_open(&stage, arguments.operands[0], &desc, &error)) {
        return report_error(&error);
    }
    const ExitStatus status = pick(&stage, arguments.operands + 1, &frame, json);
    stage_close(&stage);
    return status;
}
