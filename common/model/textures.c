// Decodes a material's images, and makes its texture.
#include "common/base/basics.h"
#include "common/image/decode.h"
#include "common/model/import.h"

#include <stdlib.h>

static bool same_image(const ImageSource *a, const ImageSource *b) {
    return a->name && b->name ? strcmp(a->name, b->name) == 0 : a->name == b->name;
}

static bool is_opaque(const MaterialSource *source) {
    return source->material.alpha == ALPHA_OPAQUE;
}

static bool same_texture(const MaterialSource *a, const MaterialSource *b) {
    const rast_texture_desc *x = &a->sampling, *y = &b->sampling;
    return same_image(&a->image, &b->image) && same_image(&a->opacity, &b->opacity) &&
           is_opaque(a) == is_opaque(b) && x->filter == y->filter && x->mipmaps == y->mipmaps &&
           x->wrap_u == y->wrap_u && x->wrap_v == y->wrap_v;
}

static size_t image_area(const rast_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

static bool copy_texels(rast_image *image, const struct aiTexture *texture, rast_error *error) {
    if (!image_check_size(texture->mWidth, texture->mHeight, error)) {
        return false;
    }
    *image = (rast_image){(int32_t)texture->mWidth, (int32_t)texture->mHeight, NULL};
    image->pixels = malloc(4 * image_area(image));
    for (size_t i = 0; image->pixels && i < image_area(image); i++) {
        const struct aiTexel *texel = &texture->pcData[i];
        memcpy(image->pixels + 4 * i, (const uint8_t[]){texel->r, texel->g, texel->b, texel->a}, 4);
    }
    return image->pixels || fail_memory(error);
}

// An image that cannot be read gets a warning, and is left empty.
static bool load_image(Import *import, const ImageSource *source, rast_image *image) {
    rast_error fault = {0};
    if (!source->name) {
        return true;
    }
    if (source->texels || source->encoded.data) {
        if (!(source->texels
                  ? copy_texels(image, source->texels, &fault)
                  : rast_image_decode(image, source->encoded.data, source->encoded.size, &fault))) {
            error_prefix(&fault, "%s", source->name);
        }
    } else if (!is_file(source->name)) {
        return import_warn(import, "the texture %s is missing", source->name);
    } else {
        rast_image_load(image, source->name, &fault);
    }
    if (fault.status == RAST_ERROR_MEMORY) {
        return fail_memory(import->error);
    }
    return fault.status == RAST_OK ||
           import_warn(import, "a texture is left out: %s", fault.message);
}

// An opacity map is its own alpha channel if it has one, and else its grey level. With no colour
// image, it becomes a white one.
static void apply_opacity(rast_image *image, rast_image *opacity) {
    size_t channel = 0;
    for (size_t i = 0; channel == 0 && i < image_area(opacity); i++) {
        channel = opacity->pixels[4 * i + 3] < 255 ? 3 : 0;
    }
    if (!image->pixels) {
        for (uint8_t *at = opacity->pixels; at < opacity->pixels + 4 * image_area(opacity);
             at += 4) {
            memcpy(at, (const uint8_t[]){255, 255, 255, at[channel]}, 4);
        }
        *image = *opacity;
        *opacity = (rast_image){0};
        return;
    }
    const size_t width = (size_t)image->width, height = (size_t)image->height;
    for (size_t y = 0; y < height; y++) {
        const size_t row = y * (size_t)opacity->height / height * (size_t)opacity->width;
        for (size_t x = 0; x < width; x++) {
            image->pixels[4 * (y * width + x) + 3] =
                opacity->pixels[4 * (row + x * (size_t)opacity->width / width) + channel];
        }
    }
}

// In glTF, an opaque material or a glow may keep anything in its alpha. That must make no holes
// when a tint fades the model.
static void drop_alpha(rast_image *image) {
    for (size_t i = 0; i < image_area(image); i++) {
        image->pixels[4 * i + 3] = 255;
    }
}

static bool make_texture(Import *import, const MaterialSource *source, const rast_image *image,
                         const rast_texture **made) {
    if (!list_reserve(&import->model->textures, 1)) {
        return fail_memory(import->error);
    }
    rast_texture_desc desc = source->sampling;
    desc.width = image->width;
    desc.height = image->height;
    desc.pixels = image->pixels;
    rast_texture *texture = rast_texture_create(import->ctx, &desc, import->error);
    *made = texture;
    return texture && list_push(&import->model->textures, texture);
}

bool texture_for(Import *import, const MaterialSource *source, const rast_texture **texture) {
    *texture = NULL;
    for (size_t i = 0; i < import->textures.count; i++) {
        if (same_texture(import->textures.items[i].source, source)) {
            *texture = import->textures.items[i].texture;
            return true;
        }
    }
    rast_image image = {0}, opacity = {0};
    bool ok = load_image(import, &source->image, &image);
    // An image that is its own opacity map has its alpha in place already.
    if (ok && !same_image(&source->image, &source->opacity)) {
        ok = load_image(import, &source->opacity, &opacity);
    }
    if (opacity.pixels) {
        apply_opacity(&image, &opacity);
    }
    if (image.pixels && import->format == FORMAT_GLTF && is_opaque(source)) {
        drop_alpha(&image);
    }
    ok = ok && (!image.pixels || make_texture(import, source, &image, texture));
    rast_image_free(&image);
    rast_image_free(&opacity);
    return ok && (list_push(&import->textures, (MadeTexture){source, *texture}) ||
                  fail_memory(import->error));
}
