// A material colours a draw's pixels with GLSL of your own, and can place its vertices too. The
// CPU back end compiles it to a program that gives the same bytes everywhere; the OpenGL back end
// hands the same text to the driver. docs/shaders.md has the language and the built-in names.
#ifndef RASTRUM_MATERIAL_H
#define RASTRUM_MATERIAL_H

#include "types.h"

// Text in memory, or else a file to read. With both, `file` is only the name that messages give and
// the place that #include starts from.
typedef struct rast_source {
    const char *text;
    const char *file;
} rast_source;

typedef struct rast_name_pair {
    const char *name, *value;
} rast_name_pair;

// The value of one uniform, such as "u_color", "lights[2].position" or "weights". Give one of the
// four arrays; numbers are converted to the uniform's type. Matrices go column by column. An array
// may be given in part, from its start or from the element that the name picks.
typedef struct rast_uniform {
    const char *name;
    size_t count; // of numbers or textures; default: 1
    const float *floats;
    const int32_t *ints;
    const double *doubles;
    const rast_texture *const *textures; // a NULL entry is white
} rast_uniform;

// A batch of pixels for a material written in C. Each array has `count` values. Some pixels lie
// just outside their triangle, and what is written for those is dropped.
typedef struct rast_pixels {
    size_t count;
    const float *x, *y; // pixel centres, from the top left
    const float *u, *v;
    const float *tint[4];  // vertex colour times tint
    const float *texel[4]; // the draw's texture at (u, v)
    float *color[4];       // RGBA; holds texel times tint at first
    float time;
} rast_pixels;

// Called from several threads at once, until rast_end returns.
typedef void rast_shade_function(const rast_pixels *pixels, void *user);

typedef struct rast_material_desc {
    rast_source fragment;
    rast_source vertex; // default: the built-in transform
    // In place of those two: one source with `#type vertex` and `#type fragment` sections.
    rast_source shader;
    // In place of any GLSL. The OpenGL back end refuses such a material.
    rast_shade_function *shade;
    void *user;

    rast_source prelude;           // put before each stage
    const rast_name_pair *defines; // a NULL value is 1
    size_t define_count;
    const char *const *include_paths; // searched after the including file's own folder
    size_t include_path_count;
    // The shader's own name, and as the value the built-in name that it stands for.
    const rast_name_pair *bind;
    size_t bind_count;

    // Default: a uniform's initialiser, or else 0; and for a sampler the draw's own textures.
    const rast_uniform *uniforms;
    size_t uniform_count;
} rast_material_desc;

// Compiles the shaders. An error gives the file, line and column, and shows the line.
RAST_API rast_material *rast_material_create(rast_context *ctx, const rast_material_desc *desc,
                                             rast_error *error);

// Changes uniforms for the draws that follow, without compiling again. A material follows updates
// of its textures, and keeps them alive. A failed call changes nothing.
RAST_API bool rast_material_set(rast_material *material, const rast_uniform *uniforms, size_t count,
                                rast_error *error);

// Accepts NULL. Draws already made are not affected.
RAST_API void rast_material_destroy(rast_material *material);

#endif
