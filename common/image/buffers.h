// A target's colour, IDs and depth, as the bytes of files.
#ifndef COMMON_IMAGE_BUFFERS_H
#define COMMON_IMAGE_BUFFERS_H

#include "common/image/decode.h"
#include "common/image/png.h"

#include <rastrum/target.h>

// Copies of what the target holds, to be released with rast_image_free: its colour with straight
// alpha, and its IDs as the pixels of an ID PNG.
bool image_from_target(rast_image *image, const rast_target *target, rast_error *error);
bool image_from_target_ids(rast_image *image, const rast_target *target, rast_error *error);

// Between IDs and the pixels of an ID PNG. The two arrays may be the same memory.
void ids_to_pixels(const int32_t *ids, uint8_t *pixels, size_t count);
void ids_from_pixels(const uint8_t *pixels, int32_t *ids, size_t count);

// An ID PNG has a text chunk, which tells it from a picture whatever the file is called. `names`,
// which may be empty, goes in it.
bool ids_encode_png(Bytes *png, const rast_image *image, const char *names, rast_error *error);

// That text, as png_find_text gives it, or NULL if the file is not marked as holding IDs.
const char *ids_find_names(const Bytes *file, size_t *length);

// Whole .npy files of shape (height, width): int32 IDs, and float32 distances.
bool npy_from_target_ids(Bytes *npy, const rast_target *target, rast_error *error);
bool npy_from_target_depth(Bytes *npy, const rast_target *target, rast_error *error);

// Reads a .npy file of IDs as the pixels of an ID PNG. An array of another type or shape, such as
// depth, is RAST_ERROR_UNSUPPORTED.
bool npy_decode_ids(DeepImage *image, const Bytes *npy, rast_error *error);

#endif
