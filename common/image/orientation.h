// Cameras store a photo as the sensor saw it, with an EXIF tag that says which way is up.
#ifndef COMMON_IMAGE_ORIENTATION_H
#define COMMON_IMAGE_ORIENTATION_H

#include "common/image/decode.h"

// Turns the 8-bit image that was decoded from `file` upright, if that is a JPEG with such a tag.
bool image_turn_upright(DeepImage *image, const uint8_t *file, size_t size, rast_error *error);

#endif
