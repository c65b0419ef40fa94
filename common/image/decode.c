#include "common/image/decode.h"

#include "common/base/error.h"
#include "common/image/orientation.h"
#include "common/image/png.h"
#include "common/image/stb.h"

#include <inttypes.h>
#include <stdlib.h>

bool image_check_size(int64_t width, int64_t height, rast_error *error) {
    return (width >= 1 && height >= 1 && width <= RAST_MAX_SIZE && height <= RAST_MAX_SIZE) ||
           fail(error, "the image is %" PRId64 "x%" PRId64 ", but a side must be from 1 to %d",
                width, height, RAST_MAX_SIZE);
}

bool image_decode_deep(DeepImage *image, const void *bytes, size_t size, rast_error *error) {
    *image = (DeepImage){0};
    if (!bytes || size == 0) {
        return fail(error, "the file is empty");
    }
    if (png_has_signature(bytes, size) && !png_verify(bytes, size, error)) {
        return false;
    }
    if (!stb_decode(image, bytes, size, error) || !image_turn_upright(image, bytes, size, error)) {
        free(image->pixels);
        *image = (DeepImage){0};
        return false;
    }
    return true;
}

// In place. 65535 / 255 is 257.
static void round_to_8_bits(DeepImage *image) {
    const size_t count = (size_t)image->width * (size_t)image->height * 4;
    const uint16_t *deep = image->pixels;
    uint8_t *shallow = image->pixels;
    for (size_t i = 0; i < count; i++) {
        shallow[i] = (uint8_t)((deep[i] + 128) / 257);
    }
}

bool rast_image_decode(rast_image *image, const void *bytes, size_t size, rast_error *error) {
    if (!image) {
        return fail(error, "the image is NULL");
    }
    DeepImage deep;
    const bool ok = image_decode_deep(&deep, bytes, size, error);
    if (deep.bits == 16) {
        round_to_8_bits(&deep);
    }
    *image = (rast_image){deep.width, deep.height, deep.pixels};
    return ok;
}

bool rast_image_load(rast_image *image, const char *path, rast_error *error) {
    if (!image || !path) {
        return fail(error, "the image or its path is NULL");
    }
    *image = (rast_image){0};
    Bytes file;
    if (!file_read(&file, path, MAX_IMAGE_FILE_BYTES, error)) {
        return false;
    }
    const bool ok = rast_image_decode(image, file.data, file.size, error);
    free(file.data);
    return ok || fail_in(error, "%s", path);
}

void rast_image_free(rast_image *image) {
    if (image) {
        free(image->pixels);
        *image = (rast_image){0};
    }
}
