#include "common/draw/state.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/draw/context.h"
#include "common/draw/material.h"
#include "common/light/surface.h"

#include <math.h>

const View *state_view(Recorder *recorder, const rast_camera *camera) {
    if (!camera) {
        return &recorder->view;
    }
    if (recorder->last_view && same_bytes(&recorder->last_view->camera, camera, sizeof *camera)) {
        return recorder->last_view;
    }
    const rast_target *target = recorder->queue.target;
    View *view = recorder_copy(recorder, NULL, sizeof *view);
    if (!view || !view_from_camera(view, camera, target->width, target->height, &recorder->error)) {
        return NULL;
    }
    return recorder->last_view = view;
}

static bool check_choices(const rast_state *state, rast_error *error) {
    const char *wrong = !within(state->blend, RAST_BLEND_CUSTOM)  ? "blend"
                        : !within(state->cull, RAST_CULL_FRONT)   ? "cull"
                        : !within(state->front, RAST_CW)          ? "front"
                        : !within(state->depth, RAST_DEPTH_NEVER) ? "depth"
                        : !within(state->depth_write, RAST_OFF)   ? "depth_write"
                        : !within(state->write_id, RAST_OFF)      ? "write_id"
                                                                  : NULL;
    return !wrong || fail(error, "state.%s is not one of its type's values", wrong);
}

static bool check_numbers(const rast_state *state, rast_error *error) {
    if (state->alpha_cutoff.set && isnan(state->alpha_cutoff.value)) {
        return fail(error, "the alpha cutoff is not a number");
    }
    if (!(state->line_width >= 0 && state->line_width <= MAX_PEN_SIZE && state->point_size >= 0 &&
          state->point_size <= MAX_PEN_SIZE)) {
        return fail(error, "the line width and point size must be from 0 to %d", MAX_PEN_SIZE);
    }
    if (state->scissor && (state->scissor->width < 0 || state->scissor->height < 0)) {
        return fail(error, "the scissor's width and height cannot be negative");
    }
    return true;
}

static bool valid_rule(const rast_blend_rule *rule) {
    return within(rule->src, RAST_FACTOR_SRC_ALPHA_SATURATE) &&
           within(rule->dst, RAST_FACTOR_SRC_ALPHA_SATURATE) &&
           within(rule->equation, RAST_EQUATION_MAX);
}

static bool set_custom_blend(Recorder *recorder, const rast_custom_blend *blend, DrawState *state) {
    if (!blend) {
        return fail(&recorder->error, "RAST_BLEND_CUSTOM needs state.custom_blend");
    }
    if (!valid_rule(&blend->color) || !valid_rule(&blend->alpha)) {
        return fail(&recorder->error, "the custom blend has an unknown factor or equation");
    }
    if (!recorder->last_blend || !same_bytes(recorder->last_blend, blend, sizeof *blend)) {
        recorder->last_blend = recorder_copy(recorder, blend, sizeof *blend);
    }
    state->custom_blend = recorder->last_blend;
    return state->custom_blend != NULL;
}

static bool set_textures(Recorder *recorder, const rast_draw_desc *desc, TextureImage **images,
                         DrawState *state) {
    const bool slotted = desc->texture_count > 0;
    if (slotted && (!desc->textures || desc->texture || desc->texture_count > RAST_MAX_SLOTS)) {
        return fail(&recorder->error, "give either `texture`, or up to %d `textures`",
                    RAST_MAX_SLOTS);
    }
    const rast_texture *const *textures = slotted ? desc->textures : &desc->texture;
    state->texture_count = slotted ? (uint32_t)desc->texture_count : 1;
    state->textures = images;
    for (size_t slot = 0; slot < state->texture_count; slot++) {
        if (textures[slot] && textures[slot]->handle.ctx != recorder->queue.target->handle.ctx) {
            return fail(&recorder->error, "the texture belongs to another context");
        }
        images[slot] = textures[slot] ? textures[slot]->image : NULL;
    }
    return true;
}

static rast_rect visible_rect(const rast_rect *scissor, const rast_target *target) {
    if (!scissor) {
        return (rast_rect){0, 0, target->width, target->height};
    }
    const int32_t left = clamp_i32(scissor->x, 0, target->width);
    const int32_t top = clamp_i32(scissor->y, 0, target->height);
    const int64_t right = (int64_t)scissor->x + scissor->width;
    const int64_t bottom = (int64_t)scissor->y + scissor->height;
    return (rast_rect){left, top, (right < target->width ? (int32_t)right : target->width) - left,
                       (bottom < target->height ? (int32_t)bottom : target->height) - top};
}

static void set_cutoff(const rast_state *given, DrawState *state) {
    if (given->alpha_cutoff.set) {
        state->cutoff = given->alpha_cutoff.value > 0 ? CUTOFF_ALPHA : CUTOFF_NONE;
        state->alpha_cutoff = given->alpha_cutoff.value > 0 ? given->alpha_cutoff.value : 0;
    } else if (given->blend != RAST_BLEND_OPAQUE && given->blend != RAST_BLEND_CUSTOM) {
        state->cutoff = given->blend == RAST_BLEND_PREMULTIPLIED ? CUTOFF_ALL : CUTOFF_ALPHA;
        state->alpha_cutoff = 0.5F / 255;
    }
}

static rast_depth depth_test(const rast_state *state, const View *view) {
    if (state->depth != RAST_DEPTH_AUTO) {
        return state->depth;
    }
    return view->camera.type == RAST_CAMERA_PIXELS ? RAST_DEPTH_OFF : RAST_DEPTH_LEQUAL;
}

bool state_writes_depth(const rast_state *state, const View *view) {
    return depth_test(state, view) != RAST_DEPTH_OFF && state->depth_write != RAST_OFF;
}

// The built-in lit materials leave alpha as it is.
static bool is_solid(const DrawState *state, const rast_draw_desc *desc,
                     const VertexTraits *traits) {
    const rast_color *tint = &desc->tint;
    const bool replaces = state->blend == RAST_BLEND_OPAQUE && state->cutoff == CUTOFF_NONE;
    if (desc->material || replaces) {
        return replaces && !state_discards(state);
    }
    for (size_t slot = 0; slot < state->texture_count; slot++) {
        if (state->textures[slot] && state->textures[slot]->translucent) {
            return false;
        }
    }
    const bool alpha_1_replaces = state->blend == RAST_BLEND_ALPHA ||
                                  state->blend == RAST_BLEND_PREMULTIPLIED ||
                                  state->blend == RAST_BLEND_OPAQUE;
    return alpha_1_replaces && state->alpha_cutoff <= 1 && !state->bright &&
           !traits->colors.translucent && (!tint->set || tint->a == 1);
}

static void set_fragment_rules(const rast_draw_desc *desc, const VertexTraits *traits,
                               const rast_target *target, DrawState *state) {
    const rast_state *given = &desc->state;
    const rast_color *tint = &desc->tint;
    state->blend = given->blend;
    set_cutoff(given, state);
    state->depth = depth_test(given, state->view);
    state->depth_write = state_writes_depth(given, state->view);
    const bool wants_id = desc->id.set || traits->has_ids ||
                          (state->material && state_shader(state)->id) || state->depth_write ||
                          given->blend == RAST_BLEND_OPAQUE;
    state->write_id =
        target->ids && (given->write_id == RAST_AUTO ? wants_id : given->write_id == RAST_ON);
    state->vertex_colors = traits->has_colors;
    // A pixel is shaded at its centre, which may lie beyond a line's end or, with several samples,
    // outside a triangle.
    const bool beyond =
        target->samples > 1 || state->primitive == PRIMITIVE_LINE || state->wireframe;
    const bool overshoots =
        beyond && traits->has_colors && (state->textures[0] || state->texture_count > 1);
    state->bright = traits->colors.bright || overshoots ||
                    (tint->set && (tint->r > 1 || tint->g > 1 || tint->b > 1 || tint->a > 1));
    state->solid = is_solid(state, desc, traits);
}

static void set_primitive_rules(const rast_state *given, Primitive primitive, DrawState *state) {
    state->primitive = primitive;
    state->cull = primitive == PRIMITIVE_TRIANGLE ? given->cull : RAST_CULL_NONE;
    state->front = given->front;
    state->wireframe = given->wireframe && primitive == PRIMITIVE_TRIANGLE;
    state->line_width = given->line_width == 0 ? 1 : given->line_width;
    state->point_size = given->point_size == 0 ? 1 : given->point_size;
}

const DrawState *state_resolve(Recorder *recorder, const rast_draw_desc *desc, const View *view,
                               const VertexTraits *traits) {
    const rast_state *given = &desc->state;
    TextureImage *images[SHADER_MAX_SAMPLERS];
    DrawState state;
    memset(&state, 0, sizeof state);
    if (!check_choices(given, &recorder->error) || !check_numbers(given, &recorder->error) ||
        !set_textures(recorder, desc, images, &state) ||
        (given->blend == RAST_BLEND_CUSTOM &&
         !set_custom_blend(recorder, given->custom_blend, &state))) {
        return NULL;
    }
    state.view = view;
    set_primitive_rules(given, traits->primitive, &state);
    if ((!desc->material && desc->uniform_count &&
         !fail(&recorder->error, "uniforms need a material")) ||
        ((desc->material || given->surface || recorder->lighting) &&
         !surface_resolve(recorder, desc, traits->draw, images, &state))) {
        return NULL;
    }
    state.scissor = visible_rect(given->scissor, recorder->queue.target);
    if (state.scissor.width <= 0 || state.scissor.height <= 0) {
        return NULL;
    }
    set_fragment_rules(desc, traits, recorder->queue.target, &state);
    return recorder_state(recorder, &state);
}
