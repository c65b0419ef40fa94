// Lights, and the occluders that cast their shadows. Give a lighting to a pass, and its draws are
// lit; a draw's `state.surface` says how. docs/lighting.md has the arithmetic.
//
// A light costs in line with the area that it reaches, and an occluder with the length of its
// shadow's edge. What lies out of view costs next to nothing.
#ifndef RASTRUM_LIGHTING_H
#define RASTRUM_LIGHTING_H

#include "types.h"

enum {
    RAST_MAX_LIGHTS = 1 << 16,
    RAST_MAX_OCCLUDER_POINTS = 1 << 22, // in all of a lighting's occluders together
    RAST_LAYER_COUNT = 32,
};

typedef struct rast_lighting rast_lighting;
struct rast_sheet;

typedef enum rast_light_type {
    RAST_LIGHT_POINT,
    RAST_LIGHT_SPOT,
    RAST_LIGHT_DIRECTIONAL,
    RAST_LIGHT_AMBIENT,
} rast_light_type;

// In world space. A field that the type has no use for is ignored.
typedef struct rast_light {
    rast_light_type type;
    rast_color color;      // default: white
    rast_number intensity; // multiplies the colour; default 1
    uint32_t layers;       // bit n lights layer n; default: all

    // In 2D, z is the height above the picture, which only normal maps feel. Its default is a
    // quarter of the range, or 100 if there is none.
    rast_vec3 position;
    // The way that a spot or directional light shines; required. In 2D a spot ignores z, and a
    // directional light with a z of 0 comes down at 45 degrees.
    rast_vec3 direction;
    // The light fades as (1 - distance / range) ^ falloff; by default it has no end and does not
    // fade. For a directional light this is the length of its shadows.
    float range;
    rast_number falloff;     // default 2
    float angle;             // a spot's whole cone, in degrees; default 60
    rast_number inner_angle; // the part of it at full strength; default: three quarters

    rast_switch shadows; // default: on
    // Softens shadows: the width of the source, or for a directional light the degrees that it
    // spans. Default 0, which is hard.
    float softness;
} rast_light;

// A polygon that stops 2D light. It may be concave, and run either way. Its shadow starts where
// the light leaves it, so what is drawn in its place is lit. Two points make a thin wall.
typedef struct rast_occluder {
    const rast_vec2 *points;
    size_t count;
    const rast_mat4 *model; // default: identity
    uint32_t layers;        // bit n shadows layer n; default: all
} rast_occluder;

typedef enum rast_space {
    RAST_SPACE_AUTO, // 2D under the pixel camera or if there are occluders, else 3D
    RAST_SPACE_2D,   // distances are in x and y, and only a normal map gives a surface a slope
    RAST_SPACE_3D,   // surfaces have their mesh's normals, or else flat ones; there are no shadows
} rast_space;

typedef struct rast_lighting_desc {
    rast_space space;
    const rast_light *lights;
    size_t light_count;
    const rast_occluder *occluders;
    size_t occluder_count;
} rast_lighting_desc;

// How a draw takes light.
typedef struct rast_surface {
    // Default: on if there is a lighting, except that the pass's lighting leaves alone a draw whose
    // camera is of another type than the pass's, such as a HUD over a 3D world.
    rast_switch lit;
    int32_t layer;                 // below RAST_LAYER_COUNT
    const rast_lighting *lighting; // default: the pass's

    // Sampled at the draw's UVs. Red points right in the image, and green up. It follows any flip
    // or turn of the draw or of its UVs.
    const rast_texture *normal_map;
    // In its place when the draw's texture is a cell of a sheet: this sheet's cell of that number.
    const struct rast_sheet *normal_sheet;
    bool green_down; // for a normal map made the Direct3D way

    float highlight;     // its strength; default 0
    float shininess;     // its exponent; default 32
    rast_color emissive; // added to the lit colour; default: black
} rast_surface;

// Copies the arrays.
RAST_API rast_lighting *rast_lighting_create(rast_context *ctx, const rast_lighting_desc *desc,
                                             rast_error *error);

// Replaces all lights and occluders, and is quick enough to call for each frame. Draws already
// made keep the old ones, as do a pass that began with them and a failed call.
RAST_API bool rast_lighting_update(rast_lighting *lighting, const rast_lighting_desc *desc,
                                   rast_error *error);

// Accepts NULL. Draws already made, and a pass that began with it, are not affected.
RAST_API void rast_lighting_destroy(rast_lighting *lighting);

#endif
