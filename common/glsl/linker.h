// What the parts of the linker share: shader.c, link_uniforms.c and link_inputs.c.
#ifndef COMMON_GLSL_LINKER_H
#define COMMON_GLSL_LINKER_H

#include "common/glsl/shader.h"

typedef struct Linker {
    Compiler compiler;
    const rast_material_desc *desc;
    Shader *shader;
    Arena scratch; // for the lowering
    bool *bound;   // by entry of desc->bind: whether the shader has that name
} Linker;

// The name that `bind` gives this one, or else itself.
const char *linker_meaning(Linker *linker, const char *name);

// Lists the uniforms, and gives each variable its address.
void link_uniforms(Linker *linker);

// Numbers the components of a stage's inputs.
void number_inputs(const Unit *unit);
// Finds a source for each input that the fragment program reads.
void link_pixel_inputs(Linker *linker);
// The same for the vertex program's.
void link_attributes(Linker *linker);

static inline const char *variable_name(const Variable *variable) {
    return variable->token->name->text;
}

#endif
