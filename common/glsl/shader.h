// The compiler's product: two programs, and how they connect to vertices, uniforms and each other.
//
//   preprocess -> parse -> link -> lower -> optimise -> allocate registers
#ifndef COMMON_GLSL_SHADER_H
#define COMMON_GLSL_SHADER_H

#include "common/glsl/ast.h"
#include "common/glsl/program.h"

#include <rastrum/material.h>

enum {
    SHADER_MAX_UNIFORMS = 4096, // each is looked for by name among all the others
    SHADER_MAX_SAMPLERS = 64,
    SHADER_MAX_VARYINGS = 128, // components that are interpolated; and as many that are flat
    SHADER_MAX_FEEDS = 16,
};

// What differs from draw to draw within a batch, as cells. They are the first inputs of a stage.
enum { DRAW_MODEL = 0, DRAW_TINT = 16, DRAW_ID = 20, DRAW_FLOAT_ID, DRAW_CELLS };

typedef enum BuiltInUniform {
    UNIFORM_OWN, // not built in
    UNIFORM_IS_VIEW_PROJECTION,
    UNIFORM_IS_TIME,
    UNIFORM_IS_RESOLUTION,
    UNIFORM_IS_MODEL, // from here on they are per draw
    UNIFORM_IS_TINT,
    UNIFORM_IS_ID,
} BuiltInUniform;

// A uniform of a basic type or an array of one. Structs are taken apart into these.
typedef struct ShaderUniform {
    const char *name;    // "lights[2].color"
    const char *alias;   // for a member of a block, "Block.member"; else NULL
    const Type *type;    // of one element
    uint32_t length;     // 1 if it is not an array
    uint32_t address;    // among the cells
    uint32_t first_unit; // of a sampler
    uint32_t draw_cell;  // if it is per draw
    BuiltInUniform meaning;
} ShaderUniform;

// What a vertex gives a shader.
typedef enum FeedKind {
    FEED_POSITION,
    FEED_WORLD_POSITION,
    FEED_NORMAL,
    FEED_WORLD_NORMAL,
    FEED_COLOR,
    FEED_TINTED_COLOR,
    FEED_UV,       // with the draw's UV transform
    FEED_TILED_UV, // and the vertex's tiling
    FEED_TILING,
    FEED_ID,
    FEED_SLOT,
    FEED_OFFSET, // the world position, from a point near what the camera sees
    FEED_CUSTOM,
} FeedKind;

typedef struct Feed {
    FeedKind kind;
    Scalar scalar;
    const char *name; // of a custom attribute
    const Variable *variable;
    uint32_t first, count; // the variable's components that it fills: up to 4
} Feed;

// One component that goes from a vertex to its pixels.
typedef struct ShaderVarying {
    const Variable *input; // the fragment shader's
    uint32_t component;
    const Variable *output; // the vertex shader's, or NULL if there is none and a feed gives it
    uint32_t output_component;
} ShaderVarying;

typedef enum PixelSource {
    PIXEL_VARYING,    // interpolated; `index` is its place in `varyings`
    PIXEL_FLAT,       // a place in `flats`
    PIXEL_DRAW,       // one of the DRAW_CELLS
    PIXEL_FRAG_COORD, // `index` is the component
    PIXEL_POINT_COORD,
    PIXEL_FRONT_FACING,
} PixelSource;

typedef struct PixelInput {
    PixelSource source;
    uint32_t index;
} PixelInput;

// The vertex program's outputs: these, then the varyings, then the flats.
enum { OUT_POSITION = 0, OUT_POINT_SIZE = 4, OUT_VARYINGS };
// The fragment program's. For a material written in C, the function's inputs follow.
enum { OUT_COLOR = 0, OUT_ID = 4, OUT_FOR_FUNCTION };

typedef LIST(ShaderVarying) ShaderVaryings;

typedef struct Shader {
    Arena arena;                                // holds all of this
    const Unit *units[STAGE_COUNT];             // the vertex stage's may be NULL
    const ShaderProgram *programs[STAGE_COUNT]; // the same
    LIST(rast_name_pair) bind;                  // as given
    LIST(const char *) files;                   // that were read

    LIST(ShaderUniform) uniforms;
    const Cell *defaults; // by address
    uint32_t cell_count, sampler_count;

    LIST(Feed) feeds;
    ShaderVaryings varyings, flats;
    const PixelInput *pixel_inputs; // in the order of the fragment program's inputs
    bool reads_draw;                // some pixel input is one of the DRAW_CELLS
    bool reads_constants;           // or is flat, or a point's

    const Variable *position, *point_size; // the vertex shader's outputs, or NULL
    const Variable *color, *id;            // the fragment shader's, or NULL
} Shader;

// Must run in the default floating-point mode. NULL on failure.
Shader *shader_compile(const rast_material_desc *desc, rast_error *error);
void shader_free(Shader *shader);

static inline bool is_per_draw(const ShaderUniform *uniform) {
    return uniform->meaning >= UNIFORM_IS_MODEL;
}

// The two stages may know one block by different instance names, and then each lists its members.
static inline bool is_same_member(const ShaderUniform *a, const ShaderUniform *b) {
    return a->alias && b->alias && strcmp(a->alias, b->alias) == 0;
}

// Whether the first `length` characters of `name` are what a user may call this uniform.
bool uniform_is_called(const ShaderUniform *uniform, const char *name, size_t length);

#endif
