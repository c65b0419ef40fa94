#include "common/draw/target.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/float_mode.h"
#include "common/base/memory.h"
#include "common/draw/context.h"

#include <math.h>
#include <stdalign.h>
#include <stdlib.h>

static size_t pixel_count(const rast_target *target) {
    return (size_t)target->width * (size_t)target->height;
}

// Four bytes a pixel.
static void *allocate_plane(const rast_target *target) {
    return allocate_aligned(4 * pixel_count(target));
}

static bool check_stride(const char *name, const void *memory, size_t stride, int32_t width,
                         rast_error *error) {
    if (stride && !memory) {
        return fail(error, "the target has a %s but no memory of the caller's", name);
    }
    if (stride && stride < 4 * (size_t)width) {
        return fail(error, "the target's %s is %zu bytes, but a row takes %d", name, stride,
                    4 * width);
    }
    return true;
}

static bool check_target(const rast_target_desc *desc, rast_error *error) {
    if (!check_size("target", desc->width, desc->height, error)) {
        return false;
    }
    if (desc->samples != 0 && desc->samples != 1 && desc->samples != 4) {
        return fail(error, "the target has %d samples; it can have 1 or 4", desc->samples);
    }
    if (desc->id_stride % alignof(int32_t)) {
        return fail(error, "the target's id_stride is not a multiple of 4");
    }
    return check_stride("pixel_stride", desc->pixel_memory, desc->pixel_stride, desc->width,
                        error) &&
           check_stride("id_stride", desc->id_memory, desc->id_stride, desc->width, error);
}

static void destroy_handle(Handle *handle) {
    rast_target_destroy((rast_target *)handle);
}

rast_target *rast_target_create(rast_context *ctx, const rast_target_desc *desc,
                                rast_error *error) {
    if (!ctx || !desc) {
        fail(error, "rast_target_create needs a context and a descriptor");
        return NULL;
    }
    if (!check_target(desc, error)) {
        return NULL;
    }
    rast_target *target = malloc(sizeof *target);
    if (!target) {
        fail_memory(error);
        return NULL;
    }
    const size_t row = 4 * (size_t)desc->width;
    *target = (rast_target){
        .width = desc->width,
        .height = desc->height,
        .samples = desc->samples ? desc->samples : 1,
        .linear = desc->linear,
        .pixel_stride = desc->pixel_stride ? desc->pixel_stride : row,
        .id_stride = desc->id_stride ? desc->id_stride : row,
        .owns_pixels = !desc->pixel_memory,
        .owns_ids = desc->ids && !desc->id_memory,
        .blank = true,
    };
    handle_open(&target->handle, ctx, destroy_handle);
    target->pixels = target->owns_pixels ? allocate_plane(target) : desc->pixel_memory;
    target->ids = target->owns_ids ? allocate_plane(target) : desc->id_memory;
    target->nearness = desc->depth ? allocate_plane(target) : NULL;
    if (!target->pixels || (desc->ids && !target->ids) || (desc->depth && !target->nearness)) {
        rast_target_destroy(target);
        fail_memory(error);
        return NULL;
    }
    return target;
}

void rast_target_destroy(rast_target *target) {
    if (!target) {
        return;
    }
    rast_context *ctx = target->handle.ctx;
    if (ctx->recorder.queue.target == target && ctx->recorder.error.status == RAST_OK) {
        fail(&ctx->recorder.error, "the target was destroyed inside its pass");
    }
    if (ctx->recorder.queue.target == target) {
        recorder_discard(&ctx->recorder);
    }
    if (target->prepared) {
        ctx->backend->release_target(ctx->backend, target->prepared);
    }
    target_forget_depth(target);
    free(target->owns_pixels ? target->pixels : NULL);
    free(target->owns_ids ? target->ids : NULL);
    free(target->nearness);
    if (target->listener) {
        target->listener->destroy(target->listener);
    }
    handle_close(&target->handle);
    free(target);
}

void target_initialise(const rast_target *target) {
    if (!target->blank) {
        return;
    }
    if (target->owns_pixels) {
        memset(target->pixels, 0, 4 * pixel_count(target));
    }
    if (target->owns_ids) {
        memset(target->ids, 0xff, 4 * pixel_count(target));
    }
    for (size_t i = 0; target->nearness && i < pixel_count(target); i++) {
        target->nearness[i] = -0.0F;
    }
    ((rast_target *)target)->blank = false; // no caller can tell the difference
}

rast_buffers rast_target_buffers(const rast_target *target) {
    if (!target) {
        return (rast_buffers){0};
    }
    target_initialise(target);
    return (rast_buffers){target->width,        target->height, target->pixels,
                          target->pixel_stride, target->ids,    target->id_stride};
}

int32_t rast_target_id_at(const rast_target *target, int32_t x, int32_t y) {
    if (!target || !target->ids || x < 0 || y < 0 || x >= target->width || y >= target->height) {
        return RAST_NO_ID;
    }
    target_initialise(target);
    return target_id_row(target, y)[x];
}

static void unpremultiply_pixel(uint8_t *pixel, const Srgb *srgb) {
    const int32_t alpha = pixel[3];
    const int32_t one = srgb ? LINEAR_ONE : 255;
    for (size_t i = 0; i < 3; i++) {
        const int32_t value = srgb ? srgb->decode[pixel[i]] : pixel[i];
        const int32_t straight = alpha ? min_i32((value * 255 + alpha / 2) / alpha, one) : 0;
        pixel[i] = srgb ? srgb->encode[straight] : (uint8_t)straight;
    }
}

void unpremultiply(const uint8_t *premultiplied, uint8_t *straight, size_t count,
                   const Srgb *srgb) {
    memmove(straight, premultiplied, 4 * count);
    for (uint8_t *pixel = straight; pixel < straight + 4 * count; pixel += 4) {
        if (pixel[3] != 255 && (pixel[0] | pixel[1] | pixel[2])) {
            unpremultiply_pixel(pixel, srgb);
        }
    }
}

void rast_target_read_rgba(const rast_target *target, uint8_t *rgba) {
    if (!target || !rgba) {
        return;
    }
    target_initialise(target);
    Srgb srgb;
    if (target->linear) {
        const FloatMode mode = float_mode_enter();
        srgb_tabulate(&srgb);
        float_mode_leave(mode);
    }
    const size_t width = (size_t)target->width;
    for (int32_t y = 0; y < target->height; y++) {
        unpremultiply(target_pixel_row(target, y), rgba + 4 * width * (size_t)y, width,
                      target->linear ? &srgb : NULL);
    }
}

// `distances` may be the settled ones.
IN_DEFAULT_FLOAT_MODE void find_distances(const rast_target *target, float *distances) {
    for (size_t i = 0; i < pixel_count(target); i++) {
        const float *nearness = &target->nearness[i];
        if (target->settled_nearness &&
            same_bytes(nearness, &target->settled_nearness[i], sizeof *nearness)) {
            distances[i] = target->settled_distances[i];
        } else {
            distances[i] =
                signbit(*nearness) ? INFINITY : range_distance(&target->range, *nearness);
        }
    }
}

bool target_settle_depth(rast_target *target, rast_error *error) {
    if (!target->settled_distances && !(target->settled_distances = allocate_plane(target))) {
        return fail_memory(error);
    }
    find_distances(target, target->settled_distances);
    if (!target->settled_nearness && !(target->settled_nearness = allocate_plane(target))) {
        return fail_memory(error);
    }
    memcpy(target->settled_nearness, target->nearness, sizeof(float) * pixel_count(target));
    return true;
}

void target_forget_depth(rast_target *target) {
    free(target->settled_nearness);
    free(target->settled_distances);
    target->settled_nearness = target->settled_distances = NULL;
}

bool rast_target_read_depth(const rast_target *target, float *distances, rast_error *error) {
    if (!target || !target->nearness || !distances) {
        return fail(error, "rast_target_read_depth needs a target made with `depth`, and memory");
    }
    target_initialise(target);
    const FloatMode mode = float_mode_enter();
    find_distances(target, distances);
    float_mode_leave(mode);
    return true;
}
