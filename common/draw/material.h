// A compiled material, and the uniform values that each draw takes from it.
#ifndef COMMON_DRAW_MATERIAL_H
#define COMMON_DRAW_MATERIAL_H

#include "common/draw/recorder.h"
#include "common/glsl/shader.h"

struct MaterialData {
    Shared shared;
    Shader *shader;
    rast_shade_function *shade; // or NULL
    void *user;
    void *prepared;
    bool built_in; // it is common/light/lit.frag
};

// A sampler that was never set takes the draw's own textures.
typedef struct Binding {
    rast_texture *texture; // NULL is white
    bool set;
} Binding;

typedef struct UniformValues {
    Cell *cells;
    Binding bindings[SHADER_MAX_SAMPLERS];
    uint32_t replaced; // a bit for each BuiltInUniform that was given a value
} UniformValues;

struct rast_material {
    Handle handle;
    MaterialData *data;
    UniformValues values;
    Cell *scratch; // as long as `values.cells`

    // The cells that the last draw queued, which the next one shares if it can.
    const Cell *queued;
    uint64_t queued_serial;
    const View *queued_view; // NULL unless `queued` is just `values`, under this view
};

// As rast_material_create, but it reads only the names of desc->uniforms. Must run in the default
// floating-point mode.
rast_material *material_compile(rast_context *ctx, const rast_material_desc *desc,
                                rast_error *error);

// The first uniform that a rast_uniform of this name sets. NULL, with an error, if there is none.
const ShaderUniform *uniform_find(const Shader *shader, const char *name, rast_error *error);

// The material's values, in memory that lasts until the next such copy.
UniformValues material_working_copy(rast_material *material);

// Writes into `values`, which is left half changed by a failure. Counts no references.
bool uniforms_apply(const rast_material *material, const rast_uniform *uniforms, size_t count,
                    UniformValues *values, rast_error *error);

// Sets cells as rast_material_set would, with no checks and no conversion.
void material_overwrite(rast_material *material, uint32_t address, const void *cells, size_t size);

// Gives the state the material, the draw's uniforms, and in place of the draw's own textures one
// for each sampler. `images` is where state->textures points, with room for SHADER_MAX_SAMPLERS.
bool material_resolve(Recorder *recorder, rast_material *material, const rast_draw_desc *desc,
                      TextureImage **images, DrawState *state);

// NULL for the built-in material.
static inline const Shader *state_shader(const DrawState *state) {
    return state->material ? state->material->shader : NULL;
}

static inline bool state_discards(const DrawState *state) {
    return state->material && state_shader(state)->units[STAGE_FRAGMENT]->discards;
}

#endif
