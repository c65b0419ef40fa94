// Gives fully transparent texels a colour, so that filtering leaves no dark fringe.
#ifndef COMMON_DRAW_BLEED_H
#define COMMON_DRAW_BLEED_H

#include "common/draw/texture.h"

// Changes only the colour of texels whose alpha is 0. `texels` is a copy of the image's.
bool bleed_texels(uint8_t *texels, const TextureImage *image, rast_error *error);

#endif
