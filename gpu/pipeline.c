#include "gpu/pipeline.h"

#include "common/base/basics.h"
#include "common/draw/blend.h"

#include <math.h>

static const GLenum FACTORS[] = {
    [RAST_FACTOR_ZERO] = GL_ZERO,
    [RAST_FACTOR_ONE] = GL_ONE,
    [RAST_FACTOR_SRC_COLOR] = GL_SRC_COLOR,
    [RAST_FACTOR_ONE_MINUS_SRC_COLOR] = GL_ONE_MINUS_SRC_COLOR,
    [RAST_FACTOR_DST_COLOR] = GL_DST_COLOR,
    [RAST_FACTOR_ONE_MINUS_DST_COLOR] = GL_ONE_MINUS_DST_COLOR,
    [RAST_FACTOR_SRC_ALPHA] = GL_SRC_ALPHA,
    [RAST_FACTOR_ONE_MINUS_SRC_ALPHA] = GL_ONE_MINUS_SRC_ALPHA,
    [RAST_FACTOR_DST_ALPHA] = GL_DST_ALPHA,
    [RAST_FACTOR_ONE_MINUS_DST_ALPHA] = GL_ONE_MINUS_DST_ALPHA,
    [RAST_FACTOR_CONSTANT_COLOR] = GL_CONSTANT_COLOR,
    [RAST_FACTOR_ONE_MINUS_CONSTANT_COLOR] = GL_ONE_MINUS_CONSTANT_COLOR,
    [RAST_FACTOR_CONSTANT_ALPHA] = GL_CONSTANT_ALPHA,
    [RAST_FACTOR_ONE_MINUS_CONSTANT_ALPHA] = GL_ONE_MINUS_CONSTANT_ALPHA,
    [RAST_FACTOR_SRC_ALPHA_SATURATE] = GL_SRC_ALPHA_SATURATE,
};

static const GLenum EQUATIONS[] = {
    [RAST_EQUATION_ADD] = GL_FUNC_ADD,
    [RAST_EQUATION_SUBTRACT] = GL_FUNC_SUBTRACT,
    [RAST_EQUATION_REVERSE_SUBTRACT] = GL_FUNC_REVERSE_SUBTRACT,
    [RAST_EQUATION_MIN] = GL_MIN,
    [RAST_EQUATION_MAX] = GL_MAX,
};

static const GLenum DEPTH_FUNCTIONS[] = {
    [RAST_DEPTH_LESS] = GL_LESS,     [RAST_DEPTH_LEQUAL] = GL_LEQUAL,
    [RAST_DEPTH_EQUAL] = GL_EQUAL,   [RAST_DEPTH_GREATER] = GL_GREATER,
    [RAST_DEPTH_GEQUAL] = GL_GEQUAL, [RAST_DEPTH_NOTEQUAL] = GL_NOTEQUAL,
    [RAST_DEPTH_ALWAYS] = GL_ALWAYS, [RAST_DEPTH_NEVER] = GL_NEVER,
};

static bool draws_lines(const DrawState *state) {
    return state->primitive == PRIMITIVE_LINE ||
           (state->primitive == PRIMITIVE_TRIANGLE && state->wireframe);
}

// Drivers are least to be trusted with points and lines. Softpipe moves a point by an eighth of a
// pixel, llvmpipe interpolates wrongly along a multisampled line, and any driver may refuse a
// width. Those are drawn as the quads that GL defines them to be.
static bool needs_quads(const Device *device, const DrawState *state, const rast_target *target) {
    return state->primitive == PRIMITIVE_POINT ||
           (draws_lines(state) &&
            (target->samples > 1 || state->line_width > device->limits.line_width));
}

// glPolygonMode would draw a triangle's edges in any order, and new ones where it is clipped.
static bool needs_stroke_shader(const Device *device, const DrawState *state,
                                const rast_target *target) {
    return state->wireframe || needs_quads(device, state, target);
}

// GL rounds the width of a line that is not multisampled, but not every driver does.
static float stroke_width(const DrawState *state, const rast_target *target) {
    if (state->primitive == PRIMITIVE_POINT) {
        return fmaxf(state->point_size, 1);
    }
    return target->samples > 1 ? state->line_width : fmaxf(roundf(state->line_width), 1);
}

static bool is_scissored(const DrawState *state, const rast_target *target) {
    return state->scissor.width < target->width || state->scissor.height < target->height;
}

// Under multisampling, llvmpipe's scissor is off by a part of a pixel.
static bool needs_shader_scissor(const DrawState *state, const rast_target *target) {
    return target->samples > 1 && is_scissored(state, target);
}

// Discarding is slow on every driver. Alpha that rounds to 0 changes no 8-bit colour, so the test
// matters only if something else is written.
static bool needs_cutoff(const DrawState *state, const rast_target *target) {
    return state->write_id || state->depth_write || target->linear ||
           state->blend == RAST_BLEND_OPAQUE || state->blend == RAST_BLEND_CUSTOM ||
           (state->blend == RAST_BLEND_PREMULTIPLIED && state->cutoff == CUTOFF_ALPHA) ||
           state->alpha_cutoff > 0.5F / 255;
}

ProgramKey pipeline_key(const Device *device, const DrawState *state, const rast_target *target) {
    const bool untextured = state->texture_count == 1 && !state->textures[0];
    return (ProgramKey){
        .textures = untextured ? 0 : (uint8_t)min_size(state->texture_count, TEXTURE_UNITS),
        .cutoff = (uint8_t)(needs_cutoff(state, target) ? state->cutoff : CUTOFF_NONE),
        .finish = state->blend == RAST_BLEND_OPAQUE         ? FINISH_OPAQUE
                  : blend_takes_premultiplied(state->blend) ? FINISH_PREMULTIPLY
                                                            : FINISH_NONE,
        .stroke = needs_stroke_shader(device, state, target) ? (uint8_t)state->primitive : 0,
        .quads = needs_quads(device, state, target),
        .scissor = needs_shader_scissor(state, target),
        .premultiplied = state->blend == RAST_BLEND_PREMULTIPLIED,
        .ids = target->ids != NULL,
        .written = target->nearness != NULL,
    };
}

static void set_blend(const Gl *gl, const DrawState *state) {
    if (state->blend == RAST_BLEND_OPAQUE) {
        gl->Disablei(GL_BLEND, OUTPUT_COLOR);
        return;
    }
    const rast_custom_blend *blend = blend_factors(state);
    const float *constant = blend->constant;
    gl->Enablei(GL_BLEND, OUTPUT_COLOR);
    gl->BlendFuncSeparate(FACTORS[blend->color.src], FACTORS[blend->color.dst],
                          FACTORS[blend->alpha.src], FACTORS[blend->alpha.dst]);
    gl->BlendEquationSeparate(EQUATIONS[blend->color.equation], EQUATIONS[blend->alpha.equation]);
    gl->BlendColor(constant[0], constant[1], constant[2], constant[3]);
}

static void set_rasterizer(const Device *device, const DrawState *state,
                           const rast_target *target) {
    const Gl *gl = &device->gl;
    const rast_rect *box = &state->scissor;
    const GLint margin = needs_shader_scissor(state, target);
    gl_switch(gl, GL_SCISSOR_TEST, is_scissored(state, target));
    gl->Scissor(box->x - margin, box->y - margin, box->width + 2 * margin,
                box->height + 2 * margin);
    gl_switch(gl, GL_CULL_FACE, state->cull != RAST_CULL_NONE && !state->wireframe);
    gl->CullFace(state->cull == RAST_CULL_FRONT ? GL_FRONT : GL_BACK);
    gl->FrontFace(state->front == RAST_CCW ? GL_CW : GL_CCW);
    if (draws_lines(state) && !needs_quads(device, state, target)) {
        gl->LineWidth(stroke_width(state, target));
    }
}

void pipeline_set_fixed(const Device *device, const DrawState *state, const rast_target *target) {
    const Gl *gl = &device->gl;
    gl_switch(gl, GL_DEPTH_TEST, state->depth != RAST_DEPTH_OFF);
    if (state->depth != RAST_DEPTH_OFF) {
        gl->DepthFunc(DEPTH_FUNCTIONS[state->depth]);
    }
    gl->DepthMask(state->depth_write);
    gl_write_output(gl, OUTPUT_COLOR, true);
    gl_write_output(gl, OUTPUT_ID, state->write_id);
    gl_write_output(gl, OUTPUT_WRITTEN, state->depth_write);
    set_blend(gl, state);
    set_rasterizer(device, state, target);
}

static void set_stroke(const Gl *gl, const Program *program, const DrawState *state,
                       const rast_target *target) {
    // With y negated, a triangle that is clockwise in the picture has a positive determinant.
    const float front_sign = state->front == RAST_CW ? 1 : -1;
    const float culled_sign = state->cull == RAST_CULL_NONE    ? 0
                              : state->cull == RAST_CULL_FRONT ? front_sign
                                                               : -front_sign;
    gl->Uniform3f(program->uniforms[UNIFORM_STROKE], stroke_width(state, target) / 2,
                  target->samples > 1 ? 1 : 0, culled_sign);
}

void pipeline_set_state_uniforms(const Gl *gl, const Program *program, const DrawState *state,
                                 const rast_target *target) {
    rast_mat4 flipped = state->view->to_clip;
    for (size_t column = 0; column < 4; column++) {
        flipped.m[4 * column + 1] = -flipped.m[4 * column + 1];
    }
    gl->UniformMatrix4fv(program->uniforms[UNIFORM_VIEW_PROJECTION], 1, GL_FALSE, flipped.m);
    gl->Uniform1f(program->uniforms[UNIFORM_CUTOFF], state->alpha_cutoff);
    gl->Uniform2f(program->uniforms[UNIFORM_VIEWPORT], (float)target->width / 2,
                  (float)target->height / 2);
    if (program->key.scissor) {
        const rast_rect *box = &state->scissor;
        gl->Uniform4f(program->uniforms[UNIFORM_SCISSOR], (float)box->x, (float)box->y,
                      (float)(box->x + box->width), (float)(box->y + box->height));
    }
    if (program->key.stroke) {
        set_stroke(gl, program, state, target);
    }
}

void pipeline_set_draw_uniforms(const Gl *gl, const Program *program, const Draw *draw) {
    gl->UniformMatrix4fv(program->uniforms[UNIFORM_MODEL], 1, GL_FALSE, draw->model.m);
    gl->Uniform4fv(program->uniforms[UNIFORM_TINT], 1, draw->tint);
    gl->Uniform4f(program->uniforms[UNIFORM_UV_TRANSFORM], draw->uv_scale[0], draw->uv_scale[1],
                  draw->uv_offset[0], draw->uv_offset[1]);
    gl->Uniform1i(program->uniforms[UNIFORM_ID], draw->id);
}
