#include "common/base/error.h"

#include <rastrum/image.h>

rast_texture *rast_texture_load(rast_context *ctx, const char *path, const rast_texture_desc *desc,
                                rast_error *error) {
    rast_image image;
    if (!rast_image_load(&image, path, error)) {
        return NULL;
    }
    rast_texture_desc filled = desc ? *desc : (rast_texture_desc){0};
    filled.width = image.width;
    filled.height = image.height;
    filled.pixels = image.pixels;
    filled.stride = 0;
    rast_texture *texture = rast_texture_create(ctx, &filled, error);
    if (!texture) {
        error_prefix(error, "%s", path);
    }
    rast_image_free(&image);
    return texture;
}
