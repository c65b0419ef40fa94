#include "gpu/surface.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "gpu/program.h"
#include "gpu/upload.h"

#include <stdlib.h>

static const char COVER_SHADER[] =
    "void main() {\n"
    "    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);\n"
    "}\n";

// Spreads pixels over all their samples, or resolves samples to pixels. A blit would not do: GL
// leaves open which sample it takes of IDs and depth, and whether it averages sRGB as light.
static const char COPY_SHADER[] =
    "uniform SAMPLER(sampler2D) u_color, u_depth;\n"
    "uniform SAMPLER(isampler2D) u_ids, u_written;\n"
    "uniform int u_sample;\n"
    "layout(location = 0) out vec4 o_color;\n"
    "layout(location = 1) out int o_id;\n"
    "layout(location = 2) out int o_written;\n"
    "void main() {\n"
    "    ivec2 at = ivec2(gl_FragCoord.xy);\n"
    "    vec4 sum = vec4(0.0);\n"
    "    for (int i = 0; i < SAMPLES; i++) sum += texelFetch(u_color, at, i);\n"
    "    o_color = sum / float(SAMPLES);\n"
    "    o_id = texelFetch(u_ids, at, u_sample).r;\n"
    "    o_written = texelFetch(u_written, at, u_sample).r;\n"
    "    gl_FragDepth = texelFetch(u_depth, at, u_sample).r;\n"
    "}\n";

typedef struct PlaneFormat {
    GLenum attachment, internal, layout, type;
    const char *sampler;
} PlaneFormat;

static const PlaneFormat FORMATS[PLANE_COUNT] = {
    [OUTPUT_COLOR] = {GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, "u_color"},
    [OUTPUT_ID] = {GL_COLOR_ATTACHMENT1, GL_R32I, GL_RED_INTEGER, GL_INT, "u_ids"},
    [OUTPUT_WRITTEN] = {GL_COLOR_ATTACHMENT2, GL_R8I, GL_RED_INTEGER, GL_BYTE, "u_written"},
    [PLANE_DEPTH] = {GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT,
                     "u_depth"},
};

// Making one

static bool target_keeps(const rast_target *target, size_t plane) {
    return plane == OUTPUT_COLOR || (plane == OUTPUT_ID ? !!target->ids : !!target->nearness);
}

// To the bound framebuffer.
static void attach_plane(const Gl *gl, Framebuffer *framebuffer, size_t plane,
                         const rast_target *target, GLsizei samples) {
    const PlaneFormat *format = &FORMATS[plane];
    const GLenum internal =
        plane == OUTPUT_COLOR && target->linear ? GL_SRGB8_ALPHA8 : format->internal;
    GLuint *texture = &framebuffer->planes[plane];
    if (samples > 1) {
        gl->GenTextures(1, texture);
        gl->BindTexture(GL_TEXTURE_2D_MULTISAMPLE, *texture);
        gl->TexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, internal, target->width,
                                  target->height, GL_TRUE);
    } else {
        *texture = plain_texture_create(gl);
        gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)internal, target->width, target->height, 0,
                       format->layout, format->type, NULL);
    }
    gl->FramebufferTexture(GL_FRAMEBUFFER, format->attachment, *texture, 0);
}

static bool check_complete(const Gl *gl, const rast_target *target, rast_error *error) {
    const GLenum status = gl->CheckFramebufferStatus(GL_FRAMEBUFFER);
    return status == GL_FRAMEBUFFER_COMPLETE ||
           fail_as(error, RAST_ERROR_UNSUPPORTED,
                   "this OpenGL driver cannot make the %dx%d target (framebuffer status 0x%x)",
                   target->width, target->height, status);
}

// Leaves it bound.
static bool framebuffer_create(const Gl *gl, Framebuffer *framebuffer, const rast_target *target,
                               GLsizei samples, rast_error *error) {
    gl->GenFramebuffers(1, &framebuffer->name);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer->name);
    for (size_t plane = 0; plane < PLANE_COUNT; plane++) {
        if (target_keeps(target, plane)) {
            attach_plane(gl, framebuffer, plane, target, samples);
        }
    }
    GLenum outputs[OUTPUT_COUNT];
    GLsizei count = 0;
    for (GLsizei i = 0; i < OUTPUT_COUNT; i++) {
        outputs[i] = framebuffer->planes[i] ? FORMATS[i].attachment : GL_NONE;
        count = framebuffer->planes[i] ? i + 1 : count;
    }
    gl->DrawBuffers(count, outputs);
    return check_complete(gl, target, error);
}

// Drivers agree on the standard pattern, but not on its order.
static bool find_first_sample(const Gl *gl, Surface *surface, rast_error *error) {
    static const float eighths[4][2] = {{3, 1}, {7, 3}, {1, 5}, {5, 7}};
    GLint samples = 0, matches = 0;
    gl->GetIntegerv(GL_SAMPLES, &samples);
    for (GLint i = 0; i < samples; i++) {
        GLfloat at[2] = {0};
        gl->GetMultisamplefv(GL_SAMPLE_POSITION, (GLuint)i, at);
        for (size_t k = 0; k < COUNT_OF(eighths); k++) {
            if (at[0] * 8 == eighths[k][0] && at[1] * 8 == eighths[k][1]) {
                matches++;
                surface->first_sample = k == 0 ? i : surface->first_sample;
            }
        }
    }
    return (samples == 4 && matches == 4) ||
           fail_as(error, RAST_ERROR_UNSUPPORTED,
                   "this OpenGL driver's multisampling is not the standard pattern of 4 samples");
}

static bool check_limits(const Limits *limits, const rast_target *target, rast_error *error) {
    if (target->width > limits->target_size || target->height > limits->target_size) {
        return fail_as(error, RAST_ERROR_UNSUPPORTED,
                       "the target is %dx%d, and this OpenGL driver takes at most %d a side",
                       target->width, target->height, limits->target_size);
    }
    return target->samples == 1 || target->samples <= limits->samples ||
           fail_as(error, RAST_ERROR_UNSUPPORTED, "this OpenGL driver has no 4x multisampling");
}

static bool surface_create(const Device *device, rast_target *target, rast_error *error) {
    const Gl *gl = &device->gl;
    if (!check_limits(&device->limits, target, error)) {
        return false;
    }
    Surface *surface = calloc(1, sizeof *surface);
    if (!surface) {
        return fail_memory(error);
    }
    if (!framebuffer_create(gl, &surface->drawn, target, target->samples, error) ||
        (target->samples > 1 && !(find_first_sample(gl, surface, error) &&
                                  framebuffer_create(gl, &surface->flat, target, 1, error)))) {
        surface_delete(gl, surface);
        free(surface);
        return false;
    }
    target->prepared = surface;
    return true;
}

void surface_delete(const Gl *gl, const Surface *surface) {
    gl->DeleteFramebuffers(1, &surface->drawn.name);
    gl->DeleteFramebuffers(1, &surface->flat.name);
    gl->DeleteTextures(PLANE_COUNT, surface->drawn.planes);
    gl->DeleteTextures(PLANE_COUNT, surface->flat.planes);
}

// Copying

// Clears and copies obey the state that the last draw left.
static void open_all_planes(const Gl *gl) {
    gl->Disable(GL_SCISSOR_TEST);
    gl->Disable(GL_CULL_FACE);
    gl->Disablei(GL_BLEND, OUTPUT_COLOR);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_ALWAYS);
    gl->DepthMask(GL_TRUE);
    for (Output output = 0; output < OUTPUT_COUNT; output++) {
        gl_write_output(gl, output, true);
    }
}

static bool use_copy_program(Device *device, bool resolve, rast_error *error) {
    const Gl *gl = &device->gl;
    GLuint *program = resolve ? &device->resolve_program : &device->load_program;
    if (!*program) {
        const ProgramText text = {
            .prelude = resolve ? "#define SAMPLER(type) type##MS\n#define SAMPLES 4\n"
                               : "#define SAMPLER(type) type\n#define SAMPLES 1\n",
            .vertex = COVER_SHADER,
            .fragment = COPY_SHADER,
        };
        *program = program_link(gl, &text, error);
    }
    gl->UseProgram(*program);
    return *program != 0;
}

// From `drawn` to `flat`, or back. Leaves the destination bound.
static bool copy_samples(Device *device, const Surface *surface, bool resolve, rast_error *error) {
    const Gl *gl = &device->gl;
    if (!use_copy_program(device, resolve, error)) {
        return false;
    }
    const GLuint program = resolve ? device->resolve_program : device->load_program;
    const Framebuffer *from = resolve ? &surface->drawn : &surface->flat;
    for (GLint plane = 0; plane < PLANE_COUNT; plane++) {
        gl->ActiveTexture(GL_TEXTURE0 + (GLenum)plane);
        gl->BindTexture(resolve ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, from->planes[plane]);
        gl->Uniform1i(gl->GetUniformLocation(program, FORMATS[plane].sampler), plane);
    }
    gl->Uniform1i(gl->GetUniformLocation(program, "u_sample"), resolve ? surface->first_sample : 0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, resolve ? surface->flat.name : surface->drawn.name);
    open_all_planes(gl);
    gl->BindVertexArray(device->empty_array);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

// Moves a plane of 4-byte pixels to the bound texture, or from the bound framebuffer. GL counts a
// stride in whole pixels, so any other stride goes a row at a time.
static void transfer_rows(const Gl *gl, const rast_target *target, size_t plane, void *memory,
                          size_t stride, bool upload) {
    const PlaneFormat *format = &FORMATS[plane];
    const GLenum row_length = upload ? GL_UNPACK_ROW_LENGTH : GL_PACK_ROW_LENGTH;
    const bool whole = stride % 4 == 0 && stride <= INT32_MAX;
    const int32_t rows = whole ? target->height : 1;
    gl->PixelStorei(row_length, whole ? (GLint)(stride / 4) : 0);
    for (int32_t y = 0; y < target->height; y += rows) {
        void *row = (uint8_t *)memory + (size_t)y * stride;
        if (upload) {
            gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, y, target->width, rows, format->layout,
                              format->type, row);
        } else {
            gl->ReadPixels(0, y, target->width, rows, format->layout, format->type, row);
        }
    }
    gl->PixelStorei(row_length, 0);
}

// Starting a pass

static void clear_depth(const Gl *gl, const Framebuffer *framebuffer) {
    static const GLfloat far_plane = 1;
    static const GLint unwritten[4] = {0};
    if (framebuffer->planes[PLANE_DEPTH]) {
        gl->ClearBufferfv(GL_DEPTH, 0, &far_plane);
    }
    if (framebuffer->planes[OUTPUT_WRITTEN]) {
        gl->ClearBufferiv(GL_COLOR, OUTPUT_WRITTEN, unwritten);
    }
}

static void clear(const Gl *gl, const Surface *surface, const Queue *queue) {
    static const GLint no_id[4] = {RAST_NO_ID};
    gl->ClearBufferfv(GL_COLOR, OUTPUT_COLOR, queue->background);
    if (surface->drawn.planes[OUTPUT_ID]) {
        gl->ClearBufferiv(GL_COLOR, OUTPUT_ID, no_id);
    }
}

// The caller may have changed colour and IDs since the last pass. Depth is ours alone, so the
// driver's copy still holds, with all its bits.
static bool load(Device *device, const Surface *surface, rast_target *target, rast_error *error) {
    const Gl *gl = &device->gl;
    const Framebuffer *flat = target->samples > 1 ? &surface->flat : &surface->drawn;
    target_initialise(target);
    gl->BindTexture(GL_TEXTURE_2D, flat->planes[OUTPUT_COLOR]);
    transfer_rows(gl, target, OUTPUT_COLOR, target->pixels, target->pixel_stride, true);
    if (target->ids) {
        gl->BindTexture(GL_TEXTURE_2D, flat->planes[OUTPUT_ID]);
        transfer_rows(gl, target, OUTPUT_ID, target->ids, target->id_stride, true);
    }
    return target->samples == 1 || copy_samples(device, surface, false, error);
}

static bool tests_depth(const Queue *queue) {
    for (size_t i = 0; i < queue->state_count; i++) {
        if (queue->states[i]->depth != RAST_DEPTH_OFF) {
            return true;
        }
    }
    return false;
}

// A target that keeps no depth gets the plane, and pays for clearing it, only when a draw tests it.
static bool prepare_depth(const Gl *gl, Surface *surface, const Queue *queue, rast_error *error) {
    const rast_target *target = queue->target;
    if (surface->depth_ready || !(target->nearness || tests_depth(queue))) {
        return true;
    }
    if (!surface->drawn.planes[PLANE_DEPTH]) {
        attach_plane(gl, &surface->drawn, PLANE_DEPTH, target, target->samples);
    }
    if (!check_complete(gl, target, error)) {
        return false;
    }
    clear_depth(gl, &surface->drawn);
    surface->depth_ready = true;
    return true;
}

bool surface_begin(Device *device, const Queue *queue, rast_error *error) {
    const Gl *gl = &device->gl;
    rast_target *target = queue->target;
    gl->ActiveTexture(GL_TEXTURE0);
    if (!target->prepared && !surface_create(device, target, error)) {
        return false;
    }
    Surface *surface = target->prepared;
    gl->BindFramebuffer(GL_FRAMEBUFFER, surface->drawn.name);
    gl->Viewport(0, 0, target->width, target->height);
    gl_switch(gl, GL_FRAMEBUFFER_SRGB, target->linear);
    gl_switch(gl, GL_MULTISAMPLE, target->samples > 1);
    open_all_planes(gl);
    if (queue->first) {
        surface->depth_ready &= queue->keep && target->nearness;
        if (!queue->keep) {
            clear(gl, surface, queue);
        } else if (!load(device, surface, target, error)) {
            return false;
        }
    }
    return prepare_depth(gl, surface, queue, error);
}

// Finishing one

static bool read_nearness(const Gl *gl, rast_target *target, rast_error *error) {
    const size_t count = (size_t)target->width * (size_t)target->height;
    int8_t *written = malloc(count);
    if (!written) {
        return fail_memory(error);
    }
    const PlaneFormat *flags = &FORMATS[OUTPUT_WRITTEN];
    gl->ReadBuffer(flags->attachment);
    gl->ReadPixels(0, 0, target->width, target->height, flags->layout, flags->type, written);
    transfer_rows(gl, target, PLANE_DEPTH, target->nearness, (size_t)target->width * 4, false);
    // Softpipe lets the depth of a line's last pixel run past the near plane.
    for (size_t i = 0; i < count; i++) {
        target->nearness[i] = written[i] ? 1 - saturate(target->nearness[i]) : -0.0F;
    }
    free(written);
    return true;
}

bool surface_publish(Device *device, rast_target *target, rast_error *error) {
    const Gl *gl = &device->gl;
    if (target->samples > 1 && !copy_samples(device, target->prepared, true, error)) {
        return false;
    }
    // Some drivers would decode sRGB as they read.
    gl->Disable(GL_FRAMEBUFFER_SRGB);
    gl->ReadBuffer(FORMATS[OUTPUT_COLOR].attachment);
    transfer_rows(gl, target, OUTPUT_COLOR, target->pixels, target->pixel_stride, false);
    if (target->ids) {
        gl->ReadBuffer(FORMATS[OUTPUT_ID].attachment);
        transfer_rows(gl, target, OUTPUT_ID, target->ids, target->id_stride, false);
    }
    return !target->nearness || read_nearness(gl, target, error);
}
