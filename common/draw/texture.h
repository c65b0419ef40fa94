// A texture's texels, and the mip chains that both back ends are given.
#ifndef COMMON_DRAW_TEXTURE_H
#define COMMON_DRAW_TEXTURE_H

#include "common/draw/resource.h"

#include <rastrum/texture.h>

// How a draw uses a texture, as a set of flags.
typedef uint32_t TextureUse;
enum {
    TEXTURE_STRAIGHT = 1, // with straight alpha, bled if the texture asks for it; else as given
    TEXTURE_LINEAR = 2,   // the texels are sRGB: average them, and filter them, in linear light
    TEXTURE_USES = 4,
    MAX_LEVELS = 15,
    NO_CELL = -1,
    ROWS_ACROSS = 1024,
};

typedef struct TextureImage {
    Shared shared;
    int32_t width, height;
    rast_filter filter;
    rast_wrap wrap[2];
    bool mipmaps, bleed, data;
    bool translucent;             // some texel's alpha is below 255
    bool has_holes;               // some texel's alpha is 0
    bool from_target;             // so the texels are premultiplied
    bool from_linear_target;      // and premultiplied before they were encoded
    bool flipped;                 // by `flip_y`
    bool of_rows;                 // see texture_of_rows
    struct TextureImage *as_data; // see texture_as_data
    void *prepared[TEXTURE_USES]; // by texture_use
    uint8_t texels[];             // RGBA, packed rows, after `region` and `flip_y`
} TextureImage;

struct rast_texture {
    Handle handle;
    TextureImage *image;
    size_t holders; // the caller until it destroys the texture, and materials
    int32_t cell;   // its number in its sheet, or NO_CELL
};

// An image whose texels are rows of four 32-bit words, ROWS_ACROSS to a line, for a shader to read
// with rast_row. NULL on failure.
TextureImage *texture_of_rows(rast_context *ctx, const void *rows, size_t count, rast_error *error);

// The image as if it had been made with `data`. It lasts as long as `image`. NULL when memory runs
// out.
TextureImage *texture_as_data(TextureImage *image);

// Drops one holder. Accepts NULL.
void texture_release(rast_texture *texture);

// Drops the flags that make no difference to this image, so that equal chains are built once.
TextureUse texture_use(const TextureImage *image, TextureUse use);

typedef struct MipLevel {
    int32_t width, height;
    const uint8_t *texels; // RGBA, packed rows; still sRGB under TEXTURE_LINEAR
} MipLevel;

typedef struct MipChain {
    size_t count;
    MipLevel levels[MAX_LEVELS];
    uint8_t *memory; // level 0 may point into the image instead
} MipChain;

bool mip_chain_build(MipChain *chain, const TextureImage *image, TextureUse use, rast_error *error);
void mip_chain_free(MipChain *chain);

#endif
