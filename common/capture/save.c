// rast_capture_save. It draws the scene that it wrote, so a capture is never silently wrong.
#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/capture/capture.h"
#include "common/draw/context.h"

#include <rastrum/capture.h>
#include <rastrum/scene.h>

// The first row in which two targets of one size and kind differ, or -1.
static int32_t first_different_row(const rast_target *a, const rast_target *b) {
    const size_t width = (size_t)a->width, bytes = width * 4;
    for (int32_t y = 0; y < a->height; y++) {
        const size_t first = (size_t)y * width;
        if (!same_bytes(target_pixel_row(a, y), target_pixel_row(b, y), bytes) ||
            (a->ids && !same_bytes(target_id_row(a, y), target_id_row(b, y), bytes)) ||
            (a->nearness && !same_bytes(a->nearness + first, b->nearness + first, bytes))) {
            return y;
        }
    }
    return -1;
}

static bool check_scene(const rast_target *target, const char *path, rast_error *error) {
    rast_context *ctx = target->handle.ctx;
    rast_scene *scene = rast_scene_load(ctx, path, error);
    if (!scene) {
        return false;
    }
    rast_target_desc desc = rast_scene_describe(scene)->target;
    desc.ids = target->ids != NULL;
    desc.depth = target->nearness != NULL;
    rast_target *replay = rast_target_create(ctx, &desc, error);
    const bool drawn = replay && rast_scene_draw(scene, replay, NULL, error);
    const int32_t row = drawn ? first_different_row(target, replay) : -1;
    rast_target_destroy(replay);
    rast_scene_destroy(scene);
    return drawn && (row < 0 || fail_as(error, RAST_ERROR_UNSUPPORTED,
                                        "%s was written, but from row %d on it does not draw what "
                                        "the target holds",
                                        path, row));
}

bool rast_capture_save(const rast_target *target, const char *path, rast_error *error) {
    if (!target || !path) {
        return fail(error, "rast_capture_save needs a target and a path");
    }
    const Capture *capture = (const Capture *)target->listener;
    if (!capture || !capture->begun) {
        return fail(error, "nothing was captured: call rast_capture_start before rast_begin");
    }
    if (target->handle.ctx->recorder.open) {
        return fail(error, "rast_capture_save was called inside a pass");
    }
    if (capture->out_of_memory) {
        return fail_memory(error);
    }
    target_initialise(target);
    return capture_write(capture, path, error) && check_scene(target, path, error);
}
