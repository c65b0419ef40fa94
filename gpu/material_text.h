// A material's own text, adapted for the driver.
//
// The user's tokens are kept as the preprocessor left them. Their names get a prefix, so that none
// clashes with a later GLSL's or with ours; and their inputs and outputs become plain variables,
// which a main() of ours fills and reads by our conventions.
#ifndef GPU_MATERIAL_TEXT_H
#define GPU_MATERIAL_TEXT_H

#include "common/base/text.h"
#include "common/glsl/shader.h"

// A vertex is a run of cells, which GL reads as ivec4 attributes: these, and then each feed's.
// The position is there only for a material with no vertex shader.
enum { STREAM_ID, STREAM_POSITION, STREAM_POSITION_END = STREAM_POSITION + 4 };

// Where feed number `feed` starts; past the last one, the size of a vertex before padding.
size_t stream_offset(const Shader *shader, size_t feed);

// GLSL 3.30 indexes samplers by constants only. A shader that does more, or has more samplers than
// there are units, gets ints in their place, and texture functions that choose among the array
// u_textures, of this many.
typedef struct Dialect {
    const Shader *shader;
    size_t indexed_units; // or 0
} Dialect;

// Defines the macros that the shaders of program.c expect.
void material_prelude(const Shader *shader, Text *text);
void material_stage(const Dialect *dialect, Stage stage, Text *text);

// What the driver calls the uniform.
void material_uniform_name(const ShaderUniform *uniform, Text *text);

#endif
