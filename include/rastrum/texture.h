// A texture is an image and the way it is sampled. UV (0, 0) is its top-left corner.
#ifndef RASTRUM_TEXTURE_H
#define RASTRUM_TEXTURE_H

#include "types.h"

typedef enum rast_filter { RAST_FILTER_LINEAR, RAST_FILTER_NEAREST } rast_filter;
typedef enum rast_wrap { RAST_WRAP_CLAMP, RAST_WRAP_REPEAT, RAST_WRAP_MIRROR } rast_wrap;

typedef struct rast_texture_desc {
    int32_t width, height; // 1 to RAST_MAX_SIZE
    const void *pixels;    // bytes R, G, B, A, top row first; copied
    size_t stride;         // bytes; default: a packed row
    // In place of the four fields above: a copy of what this target holds now.
    const rast_target *target;

    rast_rect region; // acts as an image of its own; default: all
    rast_filter filter;
    rast_switch mipmaps; // trilinear; default: on for the linear filter
    rast_wrap wrap_u, wrap_v;
    bool flip_y; // for UVs that start at the bottom left; applied after `region`
    // Gives fully transparent texels their visible neighbours' colour, so that filtering leaves no
    // dark fringe. Default: on. Opaque and premultiplied draws always see the texels as given.
    rast_switch bleed;
    // The texels are numbers, as in a normal map: never bled, and never decoded from sRGB.
    bool data;
} rast_texture_desc;

// Mipmaps are built when a pass first samples the texture.
RAST_API rast_texture *rast_texture_create(rast_context *ctx, const rast_texture_desc *desc,
                                           rast_error *error);

// Replaces the whole texture. Draws already made keep the old one, as does a failed call.
RAST_API bool rast_texture_update(rast_texture *texture, const rast_texture_desc *desc,
                                  rast_error *error);

// Accepts NULL. Draws already made are not affected.
RAST_API void rast_texture_destroy(rast_texture *texture);

// In texels, after `region`. NULL, the white texture, is 1 by 1.
RAST_API rast_vec2 rast_texture_size(const rast_texture *texture);

#endif
