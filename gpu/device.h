// What the parts of the OpenGL back end share.
//
// Row 0 of each framebuffer is the top of the picture. So y is negated on the way in, front and
// back swap, rows are read back unflipped, and Mesa's fill rule comes out as top-left.
#ifndef GPU_DEVICE_H
#define GPU_DEVICE_H

#include "common/base/list.h"
#include "common/draw/backend.h"
#include "gpu/headless.h"

#include <glad/gl.h>

// The entry points of one context.
typedef GladGLContext Gl;

// All that OpenGL 3.3 promises a fragment shader.
enum { TEXTURE_UNITS = 16 };
// The most that a material uses, where the driver has them.
enum { MATERIAL_UNITS = 48 };

// The colour attachments, which are also the fragment shader's outputs.
typedef enum Output {
    OUTPUT_COLOR,
    OUTPUT_ID,
    OUTPUT_WRITTEN, // 1 where depth was written, since the far plane and "nothing" are both 1.0
    OUTPUT_COUNT,
} Output;

typedef struct Limits {
    GLint texture_size, target_size, samples, units;
    GLfloat line_width;
} Limits;

typedef struct Program Program;
typedef struct Batcher Batcher;

typedef struct Device {
    Backend backend;
    Gl gl;
    Headless *headless; // NULL if the context is the caller's
    Limits limits;
    LIST(Program *) programs;
    Batcher *batcher;
    GLuint white;                         // the texture of a draw without one
    GLuint load_program, resolve_program; // made when first needed
    GLuint empty_array;                   // for draws whose vertex shader reads no attribute
} Device;

static inline void gl_switch(const Gl *gl, GLenum capability, bool on) {
    (on ? gl->Enable : gl->Disable)(capability);
}

static inline void gl_write_output(const Gl *gl, Output output, bool on) {
    gl->ColorMaski(output, on, on, on, on);
}

static inline GLenum gl_primitive(Primitive primitive) {
    return primitive == PRIMITIVE_POINT  ? GL_POINTS
           : primitive == PRIMITIVE_LINE ? GL_LINES
                                         : GL_TRIANGLES;
}

// GL takes offsets into buffers as pointers.
static inline const void *gl_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr): GL's convention
}

#endif
