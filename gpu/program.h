// The shaders that draw. Each holds only what its draws need, as an engine's variants would.
//
// Every attribute is at the location of its `Attribute`.
#ifndef GPU_PROGRAM_H
#define GPU_PROGRAM_H

#include "gpu/device.h"

// What the fragment shader does to its colour, so that GL's fixed blend factors can do the rest.
typedef enum Finish {
    FINISH_NONE,
    FINISH_OPAQUE,      // sets alpha to 1
    FINISH_PREMULTIPLY, // multiplies the colour by alpha
} Finish;

// All that a program's text depends on. Bytes only, so that keys compare with memcmp.
typedef struct ProgramKey {
    uint8_t arrays;     // a bit for each Attribute that the vertices have
    uint8_t textures;   // samplers; with more than one, the slot chooses
    uint8_t cutoff;     // Cutoff
    uint8_t finish;     // Finish
    uint8_t stroke;     // the Primitive that the geometry shader takes, or 0 for no such shader
    bool quads;         // it makes quads, not lines
    bool faceless;      // a material's lines or points, for which gl_FrontFacing is true
    bool scissor;       // the fragment shader does the scissor test
    bool placed;        // the vertices already hold the draw's model, UV transform, tint and ID
    bool colored;       // vertex colour times tint may be other than white
    bool premultiplied; // so is the texture, and the vertex colour has to follow
    bool ids, written;  // the outputs after colour
} ProgramKey;

typedef enum Uniform {
    UNIFORM_VIEW_PROJECTION,
    UNIFORM_MODEL,
    UNIFORM_TINT,
    UNIFORM_UV_TRANSFORM, // scale, then offset
    UNIFORM_ID,
    UNIFORM_CUTOFF,
    UNIFORM_STROKE,   // see STROKE_SHADER
    UNIFORM_VIEWPORT, // half the target's size
    UNIFORM_SCISSOR,  // left, top, right, bottom
    UNIFORM_COUNT,
} Uniform;

struct Program {
    ProgramKey key;
    GLuint name;
    GLint uniforms[UNIFORM_COUNT]; // -1, which GL ignores, for those that it does not use
};

// Builds the program on first use. NULL on failure.
const Program *program_for(Device *device, const ProgramKey *key, rast_error *error);
void programs_free(Device *device, bool context_alive);

// Each stage is compiled as the version line, `prelude`, then its own text.
typedef struct ProgramText {
    const char *prelude, *vertex, *geometry, *fragment; // `geometry` may be NULL
    bool finishes;   // the fragment shader calls finish(color, id), which is put before it
    int32_t version; // default: 330
} ProgramText;

// Links the program that program->key asks for, around a prelude, vertex and fragment shader.
bool program_build(const Gl *gl, Program *program, const ProgramText *own, rast_error *error);

// Leaves the program in use. Returns 0 on failure.
GLuint program_link(const Gl *gl, const ProgramText *text, rast_error *error);

#endif
