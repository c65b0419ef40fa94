// stb_image and stb_image_write, compiled with libdeflate in place of their own zlib code. Their
// names and settings stay private, so a program that links its own copy of stb is not affected.
#ifndef COMMON_IMAGE_STB_H
#define COMMON_IMAGE_STB_H

#include "common/file/file.h"
#include "common/image/decode.h"

// Knows nothing of chunk checksums or orientation.
bool stb_decode(DeepImage *image, const uint8_t *bytes, size_t size, rast_error *error);

// Packed rows of 1, 3 or 4 channels. The data is NULL when memory runs out.
Bytes stb_encode_png(const uint8_t *pixels, int32_t width, int32_t height, int32_t channels);

#endif
