// The public calls of a pass, and the rule that its first error sticks.
#include "common/base/error.h"
#include "common/base/float_mode.h"
#include "common/draw/context.h"
#include "common/draw/draw.h"

static bool begin(rast_context *ctx, rast_target *target, const rast_pass *pass) {
    Recorder *recorder = &ctx->recorder;
    if (recorder->open) {
        return recorder->error.status == RAST_OK &&
               fail(&recorder->error, "rast_begin was called inside a pass");
    }
    recorder->open = true;
    recorder->error.status = RAST_OK;
    if (!target || target->handle.ctx != ctx) {
        return fail(&recorder->error, "rast_begin needs a target of the same context");
    }
    const rast_pass settings = pass ? *pass : (rast_pass){0};
    if (!recorder_begin(recorder, target, &settings)) {
        return false;
    }
    if (target->listener) {
        target->listener->begin(target->listener, &settings);
    }
    return true;
}

bool rast_begin(rast_context *ctx, rast_target *target, const rast_pass *pass) {
    const FloatMode mode = float_mode_enter();
    const bool ok = ctx && begin(ctx, target, pass);
    float_mode_leave(mode);
    return ok;
}

static bool can_draw(const rast_context *ctx) {
    return ctx && ctx->recorder.open && ctx->recorder.error.status == RAST_OK;
}

static bool record(Recorder *recorder, const rast_draw_desc *desc) {
    if (!(desc ? draw_record(recorder, desc) : fail(&recorder->error, "it is NULL"))) {
        return fail_in(&recorder->error, "draw %u", recorder->calls);
    }
    recorder->calls++;
    Listener *listener = recorder->queue.target->listener;
    if (listener) {
        listener->draw(listener, desc);
    }
    return true;
}

bool rast_draw(rast_context *ctx, const rast_draw_desc *draw) {
    const FloatMode mode = float_mode_enter();
    const bool ok = can_draw(ctx) && record(&ctx->recorder, draw);
    float_mode_leave(mode);
    return ok;
}

static rast_mat4 place_sprite(const rast_sprite *sprite) {
    rast_vec2 size = sprite->size;
    if (size.x == 0 && size.y == 0 && !sprite->exact_size) {
        size = rast_texture_size(sprite->texture);
    }
    const SinCos turn = sprite->angle == 0 ? (SinCos){0, 1} : sin_cos_degrees(sprite->angle);
    return (rast_mat4){{(float)(turn.cos * size.x), (float)(turn.sin * size.x), 0, 0,
                        (float)(-turn.sin * size.y), (float)(turn.cos * size.y), 0, 0, 0, 0, 1, 0,
                        sprite->position.x, sprite->position.y, sprite->position.z, 1}};
}

IN_DEFAULT_FLOAT_MODE bool record_sprite(rast_context *ctx, const rast_sprite *sprite) {
    if (!sprite) {
        return record(&ctx->recorder, NULL);
    }
    rast_mat4 model = sprite->matrix ? *sprite->matrix : place_sprite(sprite);
    if (sprite->pivot.x != 0 || sprite->pivot.y != 0) {
        const rast_camera *camera =
            sprite->state.camera ? sprite->state.camera : &ctx->recorder.view.camera;
        const float down = camera->type == RAST_CAMERA_PIXELS ? sprite->pivot.y : -sprite->pivot.y;
        for (size_t row = 0; row < 4; row++) {
            model.m[12 + row] -= model.m[row] * sprite->pivot.x + model.m[4 + row] * down;
        }
    }
    const rast_draw_desc desc = {
        .mesh = ctx->sprite_mesh,
        .model = &model,
        .texture = sprite->texture,
        .uv = sprite->uv,
        .tint = sprite->tint,
        .id = sprite->id,
        .state = sprite->state,
        .material = sprite->material,
        .uniforms = sprite->uniforms,
        .uniform_count = sprite->uniform_count,
    };
    return record(&ctx->recorder, &desc);
}

bool rast_draw_sprite(rast_context *ctx, const rast_sprite *sprite) {
    const FloatMode mode = float_mode_enter();
    const bool ok = can_draw(ctx) && record_sprite(ctx, sprite);
    float_mode_leave(mode);
    return ok;
}

bool rast_end(rast_context *ctx, rast_error *error) {
    if (!ctx || !ctx->recorder.open) {
        return fail(error, "rast_end was called without rast_begin");
    }
    const FloatMode mode = float_mode_enter();
    const bool ok = recorder_end(&ctx->recorder);
    float_mode_leave(mode);
    ctx->recorder.open = false;
    if (!ok && error) {
        *error = ctx->recorder.error;
    }
    return ok;
}
