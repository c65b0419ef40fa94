// Passes and draws.
//
// Drawing is deferred, but a call copies all that it borrows, so the caller may reuse its arrays
// and change or destroy textures and meshes at once. The queue has a fixed memory budget and is
// drawn when that fills.
//
// The first error in a pass sticks: the call and those after it return false, and rast_end reports
// it. Checking rast_end alone is enough.
#ifndef RASTRUM_DRAW_H
#define RASTRUM_DRAW_H

#include "camera.h"
#include "lighting.h"
#include "material.h"
#include "mesh.h"

// s and a are the fragment's colour and alpha, d the target's colour.
typedef enum rast_blend {
    RAST_BLEND_ALPHA,         // s*a + d*(1 - a)
    RAST_BLEND_PREMULTIPLIED, // s + d*(1 - a); texels are taken as premultiplied
    RAST_BLEND_ADD,           // s*a + d
    RAST_BLEND_SCREEN,        // s*a + d*(1 - s*a)
    RAST_BLEND_MULTIPLY,      // s*a*d + d*(1 - a); keeps the target's alpha
    RAST_BLEND_OPAQUE,        // s, with alpha 1
    RAST_BLEND_CUSTOM,        // OpenGL's factors and equations
} rast_blend;

typedef enum rast_factor {
    RAST_FACTOR_ZERO,
    RAST_FACTOR_ONE,
    RAST_FACTOR_SRC_COLOR,
    RAST_FACTOR_ONE_MINUS_SRC_COLOR,
    RAST_FACTOR_DST_COLOR,
    RAST_FACTOR_ONE_MINUS_DST_COLOR,
    RAST_FACTOR_SRC_ALPHA,
    RAST_FACTOR_ONE_MINUS_SRC_ALPHA,
    RAST_FACTOR_DST_ALPHA,
    RAST_FACTOR_ONE_MINUS_DST_ALPHA,
    RAST_FACTOR_CONSTANT_COLOR,
    RAST_FACTOR_ONE_MINUS_CONSTANT_COLOR,
    RAST_FACTOR_CONSTANT_ALPHA,
    RAST_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
    RAST_FACTOR_SRC_ALPHA_SATURATE,
} rast_factor;

typedef enum rast_equation {
    RAST_EQUATION_ADD,
    RAST_EQUATION_SUBTRACT,
    RAST_EQUATION_REVERSE_SUBTRACT,
    RAST_EQUATION_MIN,
    RAST_EQUATION_MAX,
} rast_equation;

typedef struct rast_blend_rule {
    rast_factor src, dst;
    rast_equation equation;
} rast_blend_rule;

// As glBlendFuncSeparate, glBlendEquationSeparate and glBlendColor.
typedef struct rast_custom_blend {
    rast_blend_rule color, alpha;
    float constant[4];
} rast_custom_blend;

typedef enum rast_cull { RAST_CULL_NONE, RAST_CULL_BACK, RAST_CULL_FRONT } rast_cull;

// As seen in the picture.
typedef enum rast_winding { RAST_CCW, RAST_CW } rast_winding;

typedef enum rast_depth {
    RAST_DEPTH_AUTO, // off under the pixel camera, else lequal
    RAST_DEPTH_OFF,  // no test and no write
    RAST_DEPTH_LESS,
    RAST_DEPTH_LEQUAL,
    RAST_DEPTH_EQUAL,
    RAST_DEPTH_GREATER,
    RAST_DEPTH_GEQUAL,
    RAST_DEPTH_NOTEQUAL,
    RAST_DEPTH_ALWAYS,
    RAST_DEPTH_NEVER,
} rast_depth;

// How fragments reach the target. Runs of draws with equal state and texture are the quickest.
typedef struct rast_state {
    const rast_camera *camera; // default: the pass's
    const rast_rect *scissor;  // default: none
    rast_blend blend;
    const rast_custom_blend *custom_blend; // for RAST_BLEND_CUSTOM
    // A fragment with less alpha writes no colour, depth or ID. The default drops alpha that rounds
    // to 0 (if premultiplied, only when the colour does too); opaque and custom blends keep all.
    rast_number alpha_cutoff;
    rast_cull cull;
    rast_winding front;
    rast_depth depth;
    rast_switch depth_write; // default: on
    // Default: on if the draw, its vertices or its shader give an ID, or the draw is opaque or
    // writes depth. So smoke or a screen flash does not erase the IDs beneath it.
    rast_switch write_id;
    bool wireframe;   // draws each triangle's edges as lines
    float line_width; // pixels; default 1
    float point_size; // pixels; default 1
    // How it takes light. Default: lit by the pass's lighting, if that has one, on layer 0.
    const rast_surface *surface;
} rast_state;

// uv * tiling + offset + scroll * the pass's time.
typedef struct rast_uv_transform {
    rast_vec2 tiling; // (0, 0) means (1, 1), unless `exact_tiling` is set
    rast_vec2 offset;
    rast_vec2 scroll;
    bool exact_tiling;
} rast_uv_transform;

// Of the indices, or of the vertices if there are none.
typedef struct rast_range {
    size_t first, count;
} rast_range;

typedef struct rast_draw_desc {
    const rast_mesh *mesh; // one of these two
    const rast_geometry *geometry;
    const rast_range *range; // default: all
    int32_t base_vertex;     // added to each index

    const rast_mat4 *model;      // default: identity
    const rast_texture *texture; // default: white
    // In place of `texture`: up to RAST_MAX_SLOTS textures, chosen by the vertices' slots. A NULL
    // entry is white, and a slot out of range takes the nearest one.
    const rast_texture *const *textures;
    size_t texture_count;
    rast_uv_transform uv;
    rast_color tint; // default: white
    rast_entity id;  // default: RAST_NO_ID
    rast_state state;
    const rast_material *material; // default: texel times vertex colour times tint
    const rast_uniform *uniforms;  // override the material's, for this draw alone
    size_t uniform_count;
} rast_draw_desc;

// A rectangle that is upright under every camera.
typedef struct rast_sprite {
    const rast_texture *texture; // default: white
    rast_vec3 position;          // of the pivot
    float angle;                 // degrees about z: clockwise under the pixel camera
    // (0, 0) means the texture's size, unless `exact_size` is set, as it should be for a sprite
    // that shrinks to nothing. A negative side mirrors.
    rast_vec2 size;
    bool exact_size;
    rast_vec2 pivot; // from the centre, as a share of the size: (-0.5, -0.5) is the top left
    // In place of position, angle and size: places a square of side 1 around its pivot.
    const rast_mat4 *matrix;
    rast_uv_transform uv;
    rast_color tint; // default: white
    rast_entity id;  // default: RAST_NO_ID
    rast_state state;
    const rast_material *material; // default: texel times vertex colour times tint
    const rast_uniform *uniforms;  // override the material's, for this draw alone
    size_t uniform_count;
} rast_sprite;

typedef struct rast_pass {
    rast_color background;         // default: transparent
    bool keep;                     // draws over what the target holds, without clearing it
    const rast_camera *camera;     // default: pixels
    float time;                    // seconds
    const rast_lighting *lighting; // default: none, and draws keep their colours
} rast_pass;

// `pass` may be NULL.
RAST_API bool rast_begin(rast_context *ctx, rast_target *target, const rast_pass *pass);
RAST_API bool rast_draw(rast_context *ctx, const rast_draw_desc *draw);
RAST_API bool rast_draw_sprite(rast_context *ctx, const rast_sprite *sprite);

// Finishes the picture and closes the pass. After a failure the target's contents are undefined.
RAST_API bool rast_end(rast_context *ctx, rast_error *error);

#endif
