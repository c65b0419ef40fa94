// The OpenGL 3.3 back end: its context, and the calls that the drawing layer makes.
#include "common/base/basics.h"
#include "common/base/error.h"
#include "gpu/batch.h"
#include "gpu/guest.h"
#include "gpu/material.h"
#include "gpu/program.h"
#include "gpu/surface.h"
#include "gpu/upload.h"

#include <stdio.h>
#include <stdlib.h>

// Every use of GL lies between these two. No context stays current, so that the next call may come
// from another thread, and the caller's own is back in place.
static bool enter(const Device *device, rast_error *error) {
    if (device->headless) {
        return headless_enter(device->headless, error);
    }
    return device->gl.GetString(GL_VERSION) ||
           fail_as(error, RAST_ERROR_UNAVAILABLE, "no OpenGL context is current on this thread");
}

static void leave(const Device *device) {
    if (device->headless) {
        headless_leave(device->headless);
    }
}

// Returns the first error and clears the rest. A lost context may report errors for ever.
static GLenum take_errors(const Gl *gl) {
    const GLenum first = gl->GetError();
    for (int i = 0; first != GL_NO_ERROR && i < 8; i++) {
        gl->GetError();
    }
    return first;
}

static bool check_errors(const Gl *gl, rast_error *error) {
    const GLenum code = take_errors(gl);
    if (code == GL_OUT_OF_MEMORY) {
        return fail_as(error, RAST_ERROR_MEMORY, "the OpenGL driver ran out of memory");
    }
    return code == GL_NO_ERROR ||
           fail_as(error, RAST_ERROR_UNSUPPORTED, "the OpenGL driver reported error 0x%x", code);
}

static bool render(Backend *backend, const Queue *queue, rast_error *error) {
    Device *device = (Device *)backend;
    const Gl *gl = &device->gl;
    if (!enter(device, error)) {
        return false;
    }
    SavedState callers;
    const bool guest = !device->headless;
    if (guest) {
        guest_save(gl, &callers);
    }
    take_errors(gl);
    guest_set_baseline(gl);
    const bool ok = surface_begin(device, queue, error) && batcher_draw(device, queue, error) &&
                    (!queue->publish || surface_publish(device, queue->target, error)) &&
                    check_errors(gl, error);
    if (guest) {
        guest_restore(gl, &callers);
        take_errors(gl);
    }
    leave(device);
    return ok;
}

// A context that is gone took its objects with it, so only our own memory is left to free.

static void release_target(Backend *backend, void *prepared) {
    const Device *device = (Device *)backend;
    if (enter(device, NULL)) {
        surface_delete(&device->gl, prepared);
        leave(device);
    }
    free(prepared);
}

static void release_texture(Backend *backend, void *prepared) {
    const Device *device = (Device *)backend;
    if (enter(device, NULL)) {
        device->gl.DeleteTextures(1, &((DeviceTexture *)prepared)->name);
        leave(device);
    }
    free(prepared);
}

static void release_vertices(Backend *backend, void *prepared) {
    const Device *device = (Device *)backend;
    if (enter(device, NULL)) {
        mesh_delete(&device->gl, prepared);
        leave(device);
    }
    free(prepared);
}

static void release_material(Backend *backend, void *prepared) {
    const Device *device = (Device *)backend;
    const bool alive = enter(device, NULL);
    material_release(alive ? &device->gl : NULL, prepared);
    if (alive) {
        leave(device);
    }
}

static void destroy(Backend *backend) {
    Device *device = (Device *)backend;
    const Gl *gl = &device->gl;
    const bool alive = enter(device, NULL);
    programs_free(device, alive);
    batcher_free(device, alive);
    if (alive) {
        gl->DeleteProgram(device->load_program);
        gl->DeleteProgram(device->resolve_program);
        gl->DeleteTextures(1, &device->white);
        gl->DeleteVertexArrays(1, &device->empty_array);
        leave(device);
    }
    headless_destroy(device->headless);
    free(device);
}

static GLint get_integer(const Gl *gl, GLenum name) {
    GLint values[2] = {0};
    gl->GetIntegerv(name, values);
    return name == GL_MAX_VIEWPORT_DIMS ? min_i32(values[0], values[1]) : values[0];
}

static Limits read_limits(const Gl *gl) {
    const GLint texture_size = get_integer(gl, GL_MAX_TEXTURE_SIZE);
    GLfloat line_widths[2] = {1, 1};
    gl->GetFloatv(GL_ALIASED_LINE_WIDTH_RANGE, line_widths);
    // Such a context refuses wide lines, whatever range it reports.
    const bool forward_compatible =
        get_integer(gl, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT;
    return (Limits){
        .texture_size = texture_size,
        .units = min_i32(get_integer(gl, GL_MAX_TEXTURE_IMAGE_UNITS), MATERIAL_UNITS),
        .target_size = min_i32(texture_size, get_integer(gl, GL_MAX_VIEWPORT_DIMS)),
        .samples = min_i32(get_integer(gl, GL_MAX_INTEGER_SAMPLES),
                           min_i32(get_integer(gl, GL_MAX_COLOR_TEXTURE_SAMPLES),
                                   get_integer(gl, GL_MAX_DEPTH_TEXTURE_SAMPLES))),
        .line_width = forward_compatible ? 1 : line_widths[1],
    };
}

typedef struct Finder {
    const Headless *headless;
    void *(*callers)(const char *name);
} Finder;

static GLADapiproc find_function(void *data, const char *name) {
    const Finder *finder = data;
    return (GLADapiproc)(finder->headless ? headless_find(finder->headless, name)
                                          : finder->callers(name));
}

// With the context current.
static bool meet_driver(Device *device, const rast_context_desc *desc, rast_error *error) {
    Gl *gl = &device->gl;
    Finder finder = {device->headless, desc->gl_get_proc_address};
    if (!gladLoadGLContextUserPtr(gl, find_function, &finder)) {
        return fail_as(error, RAST_ERROR_UNAVAILABLE,
                       "no OpenGL context is current on this thread");
    }
    const char *version = (const char *)gl->GetString(GL_VERSION);
    if (!gl->VERSION_3_3) {
        return fail_as(error, RAST_ERROR_UNAVAILABLE, "OpenGL 3.3 is needed, and the context is %s",
                       version);
    }
    snprintf(device->backend.description, sizeof device->backend.description, "%s, OpenGL %s",
             (const char *)gl->GetString(GL_RENDERER), version);
    device->backend.subpixel_bits = get_integer(gl, GL_SUBPIXEL_BITS);
    device->limits = read_limits(gl);
    gl->GenVertexArrays(1, &device->empty_array);
    return true;
}

static bool open_device(Device *device, const rast_context_desc *desc, rast_error *error) {
    if (!desc->gl_get_proc_address) {
        device->headless = headless_create(error);
        if (!device->headless || !enter(device, error)) {
            return false;
        }
    }
    const bool ok = meet_driver(device, desc, error);
    leave(device);
    return ok;
}

Backend *gl_backend_create(const rast_context_desc *desc, rast_error *error) {
    Device *device = calloc(1, sizeof *device);
    if (!device) {
        (void)fail_memory(error);
        return NULL;
    }
    device->backend = (Backend){.render = render,
                                .release_target = release_target,
                                .release_texture = release_texture,
                                .release_vertices = release_vertices,
                                .release_material = release_material,
                                .destroy = destroy};
    if (!open_device(device, desc, error)) {
        headless_destroy(device->headless);
        free(device);
        return NULL;
    }
    return &device->backend;
}
