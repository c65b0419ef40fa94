#include "cli/stage.h"

bool stage_open(Stage *stage, const char *path, const StageDesc *desc, rast_error *error) {
    *stage = (Stage){.ctx = rast_context_create(&desc->context, error)};
    stage->scene = stage->ctx ? rast_scene_load(stage->ctx, path, error) : NULL;
    if (stage->scene) {
        rast_target_desc target = rast_scene_describe(stage->scene)->target;
        if (desc->size.width) {
            target.width = desc->size.width;
            target.height = desc->size.height;
        }
        target.ids = desc->ids;
        target.depth = desc->depth;
        stage->target = rast_target_create(stage->ctx, &target, error);
    }
    if (!stage->target) {
        stage_close(stage);
    }
    return stage->target != NULL;
}

void stage_close(Stage *stage) {
    rast_scene_destroy(stage->scene);
    rast_context_destroy(stage->ctx);
    *stage = (Stage){0};
}

bool stage_parse_pixel(const Stage *stage, char *const operands[2], int32_t *x, int32_t *y,
                       rast_error *error) {
    const rast_buffers size = rast_target_buffers(stage->target);
    return (parse_integer(operands[0], 0, size.width - 1, x, error) &&
            parse_integer(operands[1], 0, size.height - 1, y, error)) ||
           fail_in(error, "(%s, %s) is not a pixel of the %dx%d picture", operands[0], operands[1],
                   size.width, size.height);
}
