// Image files to pixels, at the file's own precision. rast_image_load is the 8-bit form.
#ifndef COMMON_IMAGE_DECODE_H
#define COMMON_IMAGE_DECODE_H

#include <rastrum/image.h>

// For file_read: room for the largest image with no compression.
#define MAX_IMAGE_FILE_BYTES ((size_t)INT32_MAX)

typedef struct DeepImage {
    int32_t width, height;
    int32_t bits; // 8 or 16
    void *pixels; // RGBA with straight alpha, as uint8_t or uint16_t; free() it
} DeepImage;

// The error does not name a file. Safe on several threads at once.
bool image_decode_deep(DeepImage *image, const void *bytes, size_t size, rast_error *error);

// Refuses a side of 0 or past the limit.
bool image_check_size(int64_t width, int64_t height, rast_error *error);

#endif
