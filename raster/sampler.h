// A texture, laid out for the sampling kernels.
#ifndef RASTER_SAMPLER_H
#define RASTER_SAMPLER_H

#include "common/draw/texture.h"

// Each level has a border one texel wide that holds what its wrap mode finds there, so a filter's
// footprint never has to wrap.
typedef enum TexelLayout {
    TEXELS_PLAIN, // 4 bytes, RGBA; for the nearest filter
    // 8 bytes: a texel and the one below it, interleaved as RRGGBBAA. That doubles the memory, but
    // one 16-byte load brings a whole bilinear footprint, ready to be weighted.
    TEXELS_PAIRED,
    TEXELS_WIDE, // 8 bytes: RGBA in linear light, from 0 to LINEAR_ONE; for either filter
} TexelLayout;

// Bits below the texel in a bilinear coordinate. The vertical weights must fit a signed byte.
enum { ACROSS_BITS = 8, DOWN_BITS = 7 };

typedef struct Sampler {
    // By level, for the lane layer's lookup.
    float scale[2][16]; // takes a UV to texels or, for the linear filter, to fixed point
    int32_t stride[16]; // in texels
    int32_t start[16];  // the corner of the border or, for the nearest filter, of the image

    float size[2]; // of level 0
    // Added to a UV under the nearest filter. It outweighs the rounding of interpolation, so a
    // sample between two texels takes the later one all along a span.
    float tie_bias[2];
    int32_t last_level;
    rast_wrap wrap[2];
    rast_filter filter;
    TexelLayout layout;
    _Alignas(16) uint8_t texels[];
} Sampler;

// The image's sampler for this use, which is built once and released with free.
const Sampler *sampler_for(TextureImage *image, TextureUse use, rast_error *error);

#endif
