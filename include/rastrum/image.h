// Image files, in and out. These calls also need libdeflate.
//
// A file is written under a temporary name and renamed into place, so a failure leaves the old one
// whole. The path "-" is standard output.
#ifndef RASTRUM_IMAGE_H
#define RASTRUM_IMAGE_H

#include "texture.h"

typedef struct rast_image {
    int32_t width, height;
    uint8_t *pixels; // bytes R, G, B, A with straight alpha; packed rows, the top one first
} rast_image;

// Reads PNG, JPEG, BMP, TGA or GIF, of up to RAST_MAX_SIZE a side. A JPEG is turned upright,
// 16-bit values are rounded, and a file that is cut short or fails its checksum is refused.
RAST_API bool rast_image_load(rast_image *image, const char *path, rast_error *error);

// The same, from a file's bytes.
RAST_API bool rast_image_decode(rast_image *image, const void *bytes, size_t size,
                                rast_error *error);

// For an image that one of the calls above filled in, or a zeroed one.
RAST_API void rast_image_free(rast_image *image);

RAST_API bool rast_image_save_png(const rast_image *image, const char *path, rast_error *error);

// A texture from an image file. `desc` gives all but the pixels and their size, and may be NULL.
RAST_API rast_texture *rast_texture_load(rast_context *ctx, const char *path,
                                         const rast_texture_desc *desc, rast_error *error);

// The target's colour, with straight alpha.
RAST_API bool rast_target_save_png(const rast_target *target, const char *path, rast_error *error);

// The target's IDs: NumPy int32 if the path ends in ".npy", else a PNG in which R is the lowest
// byte, then G and B, and A is 255 minus the top byte.
RAST_API bool rast_target_save_ids(const rast_target *target, const char *path, rast_error *error);

// The distances of rast_target_read_depth, as NumPy float32.
RAST_API bool rast_target_save_depth(const rast_target *target, const char *path,
                                     rast_error *error);

#endif
