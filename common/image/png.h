// PNG files in memory. Safe on several threads at once.
#ifndef COMMON_IMAGE_PNG_H
#define COMMON_IMAGE_PNG_H

#include "common/file/file.h"

#include <rastrum/image.h>

// An uncompressed iTXt chunk.
typedef struct PngText {
    const char *keyword;
    const char *text; // UTF-8
} PngText;

// The bytes depend on the pixels and the text alone. `text` may be NULL.
bool png_encode(Bytes *png, const rast_image *image, const PngText *text, rast_error *error);

// Four channels even if the image is opaque, for a reader that takes the bytes as data.
bool png_encode_rgba(Bytes *png, const rast_image *image, const PngText *text, rast_error *error);

// An opaque image of few colours, which is a third of the work to compress.
typedef struct IndexedImage {
    int32_t width, height;
    uint8_t *indices;
    const uint32_t *colors; // 0xRRGGBB
    size_t color_count;     // 1 to 256
} IndexedImage;

bool png_encode_indexed(Bytes *png, const IndexedImage *image, rast_error *error);

// The text that png_encode stored under `keyword`, or NULL. It points into `png` and has no zero
// byte at its end.
const char *png_find_text(const void *png, size_t size, const char *keyword, size_t *length);

bool png_has_signature(const uint8_t *bytes, size_t size);

// Checks the image's size, each chunk's checksum, and that the file is whole.
bool png_verify(const uint8_t *png, size_t size, rast_error *error);

// The bits in a channel of a PNG that has image data and passes png_verify; 0 for anything else.
int32_t png_verified_bits(const uint8_t *bytes, size_t size);

#endif
