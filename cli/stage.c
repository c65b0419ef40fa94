#include "cli/stage.h"

#include "common/base/suggest.h"
#include "common/model/model.h"
#include "common/scene/values.h"

#include <stdio.h>

bool parse_axis(const char *text, void *value, rast_error *error) {
    const char *name = text + (*text == '-' || *text == '+');
    const float way = *text == '-' ? -1 : 1;
    const bool x = same_word(name, "x"), y = same_word(name, "y"), z = same_word(name, "z");
    *(rast_vec3 *)value = (rast_vec3){x ? way : 0, y ? way : 0, z ? way : 0};
    return x || y || z || fail(error, "expected x, y, z, -x, -y or -z");
}

bool parse_pitch(const char *text, void *value, rast_error *error) {
    const rast_number *pitch = value;
    return parse_number(text, value, error) &&
           (fabsf(pitch->value) <= 90 || fail(error, "expected a number from -90 to 90"));
}

// A shell takes a bare # for a comment, so it may be left out.
bool parse_color(const char *text, void *value, rast_error *error) {
    char hex[16];
    float rgba[4] = {0, 0, 0, 1};
    snprintf(hex, sizeof hex, "#%s", text + (*text == '#'));
    const bool ok = parse_hex_color(hex, rgba);
    *(rast_color *)value = rast_rgba(rgba[0], rgba[1], rgba[2], rgba[3]);
    return ok || fail(error, "expected a colour such as fff or '#182030'");
}

void print_warnings(const rast_scene *scene) {
    const rast_scene_info *info = rast_scene_describe(scene);
    for (size_t i = 0; info && i < info->warning_count; i++) {
        print_message("warning: %s", info->warnings[i]);
    }
}

static rast_scene *load(rast_context *ctx, const char *path, const StageDesc *desc,
                        rast_error *error) {
    rast_model_view view = desc->model;
    if (path_is_model(path)) {
        view.width = desc->size.width;
        view.height = desc->size.height;
        return rast_scene_load_model(ctx, path, &view, error);
    }
    if (view.yaw.set || view.pitch.set || view.background.set ||
        magnitude(vector_widen(view.up)) > 0) {
        error_set(error, RAST_ERROR_INPUT,
                  "%s: --yaw, --pitch, --up and --background are for a model; a scene has its own",
                  path);
        return NULL;
    }
    return rast_scene_load(ctx, path, error);
}

bool stage_resize(Stage *stage, const StageDesc *desc, rast_error *error) {
    rast_target_desc wanted = rast_scene_describe(stage->scene)->target;
    if (desc->size.width) {
        wanted.width = desc->size.width;
        wanted.height = desc->size.height;
    }
    wanted.ids = desc->ids;
    wanted.depth = desc->depth;
    rast_target *target = rast_target_create(stage->ctx, &wanted, error);
    if (target) {
        rast_target_destroy(stage->target);
        stage->target = target;
    }
    return target != NULL;
}

bool stage_open(Stage *stage, const char *path, const StageDesc *desc, rast_error *error) {
    *stage = (Stage){.ctx = rast_context_create(&desc->context, error)};
    stage->scene = stage->ctx ? load(stage->ctx, path, desc, error) : NULL;
    if (!stage->scene || !stage_resize(stage, desc, error)) {
        stage_close(stage);
        return false;
    }
    print_warnings(stage->scene);
    return true;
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
