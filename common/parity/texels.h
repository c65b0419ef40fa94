// The colours that OpenGL may fetch from a texture, given ranges of UV and mip level.
#ifndef COMMON_PARITY_TEXELS_H
#define COMMON_PARITY_TEXELS_H

#include "common/parity/levels.h"

typedef struct Sampler {
    const TextureImage *image;
    TextureUse use;
    MipChain chain;
} Sampler;

// `free` lets the driver place the sample only to within its filter's precision.
void sampler_span(const Sampler *sampler, const Encoding *encoding, const Span uv[2], Span level,
                  bool free, Span color[4]);

#endif
