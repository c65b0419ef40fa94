#include "gpu/guest.h"

#include "common/base/basics.h"

static const GLenum SWITCHES[] = {
    GL_CULL_FACE,           GL_DEPTH_TEST,        GL_SCISSOR_TEST,
    GL_STENCIL_TEST,        GL_DEPTH_CLAMP,       GL_DITHER,
    GL_COLOR_LOGIC_OP,      GL_FRAMEBUFFER_SRGB,  GL_LINE_SMOOTH,
    GL_POLYGON_SMOOTH,      GL_MULTISAMPLE,       GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE,   GL_SAMPLE_MASK,
    GL_POLYGON_OFFSET_FILL, GL_PRIMITIVE_RESTART, GL_RASTERIZER_DISCARD,
    GL_CLIP_DISTANCE0,      GL_CLIP_DISTANCE1,    GL_CLIP_DISTANCE2,
    GL_CLIP_DISTANCE3,      GL_CLIP_DISTANCE4,    GL_CLIP_DISTANCE5,
    GL_CLIP_DISTANCE6,      GL_CLIP_DISTANCE7,
    GL_SAMPLE_SHADING_ARB, // last: not every driver has it
};
_Static_assert(COUNT_OF(SWITCHES) <= GUEST_SWITCHES, "SavedState holds them all");

static const struct {
    GLenum name;
    GLint baseline;
} PIXEL_STORES[GUEST_PIXEL_STORES] = {
    {GL_PACK_ALIGNMENT, 1},    {GL_UNPACK_ALIGNMENT, 1},   {GL_PACK_ROW_LENGTH, 0},
    {GL_UNPACK_ROW_LENGTH, 0}, {GL_PACK_SKIP_ROWS, 0},     {GL_UNPACK_SKIP_ROWS, 0},
    {GL_PACK_SKIP_PIXELS, 0},  {GL_UNPACK_SKIP_PIXELS, 0}, {GL_PACK_SWAP_BYTES, 0},
    {GL_UNPACK_SWAP_BYTES, 0},
};

static size_t switch_count(const Gl *gl) {
    return COUNT_OF(SWITCHES) - (gl->ARB_sample_shading ? 0 : 1);
}

static void save_bindings(const Gl *gl, SavedState *saved) {
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &saved->active_texture);
    for (GLuint i = 0; i < MATERIAL_UNITS; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + i);
        gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &saved->units[i].texture);
        gl->GetIntegerv(GL_TEXTURE_BINDING_2D_MULTISAMPLE, &saved->units[i].multisample_texture);
        gl->GetIntegerv(GL_SAMPLER_BINDING, &saved->units[i].sampler);
    }
    gl->ActiveTexture((GLenum)saved->active_texture);
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &saved->program);
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &saved->vertex_array);
    gl->GetIntegerv(GL_ARRAY_BUFFER_BINDING, &saved->array_buffer);
    gl->GetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &saved->pack_buffer);
    gl->GetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &saved->unpack_buffer);
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &saved->draw_framebuffer);
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &saved->read_framebuffer);
}

static void restore_bindings(const Gl *gl, const SavedState *saved) {
    for (GLuint i = 0; i < MATERIAL_UNITS; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + i);
        gl->BindTexture(GL_TEXTURE_2D, (GLuint)saved->units[i].texture);
        gl->BindTexture(GL_TEXTURE_2D_MULTISAMPLE, (GLuint)saved->units[i].multisample_texture);
        gl->BindSampler(i, (GLuint)saved->units[i].sampler);
    }
    gl->ActiveTexture((GLenum)saved->active_texture);
    // A program that was deleted while in use went for good when another took its place.
    gl->UseProgram(gl->IsProgram((GLuint)saved->program) ? (GLuint)saved->program : 0);
    gl->BindVertexArray((GLuint)saved->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, (GLuint)saved->array_buffer);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)saved->pack_buffer);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)saved->unpack_buffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)saved->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)saved->read_framebuffer);
}

static void save_outputs(const Gl *gl, SavedState *saved) {
    for (GLuint i = 0; i < OUTPUT_COUNT; i++) {
        saved->blending[i] = gl->IsEnabledi(GL_BLEND, i);
        gl->GetBooleani_v(GL_COLOR_WRITEMASK, i, saved->color_masks[i]);
    }
    gl->GetIntegerv(GL_BLEND_SRC_RGB, &saved->blend_factors[0]);
    gl->GetIntegerv(GL_BLEND_DST_RGB, &saved->blend_factors[1]);
    gl->GetIntegerv(GL_BLEND_SRC_ALPHA, &saved->blend_factors[2]);
    gl->GetIntegerv(GL_BLEND_DST_ALPHA, &saved->blend_factors[3]);
    gl->GetIntegerv(GL_BLEND_EQUATION_RGB, &saved->blend_equations[0]);
    gl->GetIntegerv(GL_BLEND_EQUATION_ALPHA, &saved->blend_equations[1]);
    gl->GetFloatv(GL_BLEND_COLOR, saved->blend_color);
    gl->GetBooleanv(GL_DEPTH_WRITEMASK, &saved->depth_mask);
    gl->GetIntegerv(GL_DEPTH_FUNC, &saved->depth_function);
}

static void restore_outputs(const Gl *gl, const SavedState *saved) {
    for (GLuint i = 0; i < OUTPUT_COUNT; i++) {
        const GLboolean *mask = saved->color_masks[i];
        (saved->blending[i] ? gl->Enablei : gl->Disablei)(GL_BLEND, i);
        gl->ColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
    }
    const GLint *factors = saved->blend_factors;
    const GLfloat *color = saved->blend_color;
    gl->BlendFuncSeparate((GLenum)factors[0], (GLenum)factors[1], (GLenum)factors[2],
                          (GLenum)factors[3]);
    gl->BlendEquationSeparate((GLenum)saved->blend_equations[0], (GLenum)saved->blend_equations[1]);
    gl->BlendColor(color[0], color[1], color[2], color[3]);
    gl->DepthMask(saved->depth_mask);
    gl->DepthFunc((GLenum)saved->depth_function);
}

static void save_rasterizer(const Gl *gl, SavedState *saved) {
    gl->GetIntegerv(GL_VIEWPORT, saved->viewport);
    gl->GetIntegerv(GL_SCISSOR_BOX, saved->scissor);
    gl->GetDoublev(GL_DEPTH_RANGE, saved->depth_range);
    gl->GetIntegerv(GL_CULL_FACE_MODE, &saved->cull_face);
    gl->GetIntegerv(GL_FRONT_FACE, &saved->front_face);
    gl->GetIntegerv(GL_POLYGON_MODE, saved->polygon_mode);
    gl->GetIntegerv(GL_PROVOKING_VERTEX, &saved->provoking_vertex);
    gl->GetFloatv(GL_LINE_WIDTH, &saved->line_width);
    if (gl->ARB_clip_control) {
        gl->GetIntegerv(GL_CLIP_ORIGIN, &saved->clip_origin);
        gl->GetIntegerv(GL_CLIP_DEPTH_MODE, &saved->clip_depth_mode);
    }
}

static void restore_rasterizer(const Gl *gl, const SavedState *saved) {
    gl->Viewport(saved->viewport[0], saved->viewport[1], saved->viewport[2], saved->viewport[3]);
    gl->Scissor(saved->scissor[0], saved->scissor[1], saved->scissor[2], saved->scissor[3]);
    gl->DepthRange(saved->depth_range[0], saved->depth_range[1]);
    gl->CullFace((GLenum)saved->cull_face);
    gl->FrontFace((GLenum)saved->front_face);
    gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)saved->polygon_mode[0]);
    gl->ProvokingVertex((GLenum)saved->provoking_vertex);
    gl->LineWidth(saved->line_width);
    if (gl->ARB_clip_control) {
        gl->ClipControl((GLenum)saved->clip_origin, (GLenum)saved->clip_depth_mode);
    }
}

void guest_save(const Gl *gl, SavedState *saved) {
    for (size_t i = 0; i < switch_count(gl); i++) {
        saved->switches[i] = gl->IsEnabled(SWITCHES[i]);
    }
    for (size_t i = 0; i < GUEST_PIXEL_STORES; i++) {
        gl->GetIntegerv(PIXEL_STORES[i].name, &saved->pixel_stores[i]);
    }
    save_bindings(gl, saved);
    save_outputs(gl, saved);
    save_rasterizer(gl, saved);
}

void guest_restore(const Gl *gl, const SavedState *saved) {
    for (size_t i = 0; i < switch_count(gl); i++) {
        gl_switch(gl, SWITCHES[i], saved->switches[i]);
    }
    for (size_t i = 0; i < GUEST_PIXEL_STORES; i++) {
        gl->PixelStorei(PIXEL_STORES[i].name, saved->pixel_stores[i]);
    }
    restore_bindings(gl, saved);
    restore_outputs(gl, saved);
    restore_rasterizer(gl, saved);
}

void guest_set_baseline(const Gl *gl) {
    for (size_t i = 0; i < switch_count(gl); i++) {
        gl->Disable(SWITCHES[i]);
    }
    for (size_t i = 0; i < GUEST_PIXEL_STORES; i++) {
        gl->PixelStorei(PIXEL_STORES[i].name, PIXEL_STORES[i].baseline);
    }
    for (GLuint i = 0; i < OUTPUT_COUNT; i++) {
        gl->Disablei(GL_BLEND, i);
    }
    for (GLuint i = 0; i < MATERIAL_UNITS; i++) {
        gl->BindSampler(i, 0);
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    gl->DepthRange(0, 1);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    gl->ProvokingVertex(GL_LAST_VERTEX_CONVENTION);
    if (gl->ARB_clip_control) {
        gl->ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    }
}
