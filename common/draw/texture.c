#include "common/draw/texture.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/memory.h"
#include "common/draw/context.h"

#include <stdlib.h>

// The rows to copy from.
typedef struct Source {
    const uint8_t *pixels;
    size_t stride;
    int32_t width, height;
} Source;

static bool find_source(const rast_texture_desc *desc, Source *source, rast_error *error) {
    if (!desc || !desc->pixels == !desc->target) {
        return fail(error, "a texture needs either pixels or a target");
    }
    if (desc->target) {
        const Recorder *recorder = &desc->target->handle.ctx->recorder;
        if (recorder->open && recorder->queue.target == desc->target) {
            return fail(error, "a texture cannot copy a target whose pass is still open");
        }
        const rast_buffers buffers = rast_target_buffers(desc->target);
        *source = (Source){buffers.pixels, buffers.pixel_stride, buffers.width, buffers.height};
        return true;
    }
    if (!check_size("texture", desc->width, desc->height, error)) {
        return false;
    }
    const size_t row = 4 * (size_t)desc->width;
    *source = (Source){desc->pixels, desc->stride ? desc->stride : row, desc->width, desc->height};
    return source->stride >= row ||
           fail(error, "the texture's stride is %zu bytes, but a row takes %zu", desc->stride, row);
}

static bool crop(Source *source, rast_rect region, rast_error *error) {
    if (!region.x && !region.y && !region.width && !region.height) {
        return true;
    }
    if (region.x < 0 || region.y < 0 || region.width < 1 || region.height < 1 ||
        region.width > source->width - region.x || region.height > source->height - region.y) {
        return fail(error, "the region [%d, %d, %d, %d] does not lie inside the %dx%d image",
                    region.x, region.y, region.width, region.height, source->width, source->height);
    }
    source->pixels += (size_t)region.y * source->stride + 4 * (size_t)region.x;
    source->width = region.width;
    source->height = region.height;
    return true;
}

static bool check_sampling(const rast_texture_desc *desc, rast_error *error) {
    return (within(desc->filter, RAST_FILTER_NEAREST) && within(desc->mipmaps, RAST_OFF) &&
            within(desc->bleed, RAST_OFF) && within(desc->wrap_u, RAST_WRAP_MIRROR) &&
            within(desc->wrap_v, RAST_WRAP_MIRROR)) ||
           fail(error, "the texture has an unknown filter, wrap or switch");
}

static void destroy_image(Shared *shared) {
    TextureImage *image = (TextureImage *)shared;
    Backend *backend = shared->ctx->backend;
    for (size_t use = 0; use < TEXTURE_USES; use++) {
        if (image->prepared[use]) {
            backend->release_texture(backend, image->prepared[use]);
        }
    }
    if (image->as_data) {
        shared_retire(&image->as_data->shared);
    }
    free(image);
}

// Four texels at a time, as bytes; only every fourth byte of the result is about alpha.
static void find_alphas(TextureImage *image) {
    typedef uint8_t Bytes16 __attribute__((vector_size(16)));
    const size_t size = 4 * (size_t)image->width * (size_t)image->height;
    Bytes16 all = ~(Bytes16){0};
    Bytes16 zeros = {0};
    for (size_t done = 0; done < size; done += sizeof all) {
        Bytes16 some = ~(Bytes16){0};
        if (size - done >= sizeof some) {
            memcpy(&some, image->texels + done, sizeof some);
        } else {
            memcpy(&some, image->texels + done, size - done);
        }
        all &= some;
        zeros |= (Bytes16)(some == 0);
    }
    image->translucent = (all[3] & all[7] & all[11] & all[15]) != 255;
    image->has_holes = zeros[3] | zeros[7] | zeros[11] | zeros[15];
}

static void copy_texels(TextureImage *image, const Source *source, bool flip_y) {
    const size_t row = 4 * (size_t)image->width;
    for (int32_t y = 0; y < image->height; y++) {
        memcpy(image->texels + (size_t)(flip_y ? image->height - 1 - y : y) * row,
               source->pixels + (size_t)y * source->stride, row);
    }
    find_alphas(image);
}

static TextureImage *make_image(rast_context *ctx, const rast_texture_desc *desc,
                                rast_error *error) {
    Source source;
    if (!find_source(desc, &source, error) || !crop(&source, desc->region, error) ||
        !check_sampling(desc, error)) {
        return NULL;
    }
    const size_t bytes = sizeof(TextureImage) + 4 * (size_t)source.width * (size_t)source.height;
    TextureImage *image = allocate_aligned(bytes);
    if (!image) {
        fail_memory(error);
        return NULL;
    }
    *image = (TextureImage){
        .shared = {ctx, 1, bytes, 0, destroy_image},
        .width = source.width,
        .height = source.height,
        .filter = desc->filter,
        .wrap = {desc->wrap_u, desc->wrap_v},
        .mipmaps = desc->mipmaps == RAST_AUTO ? desc->filter == RAST_FILTER_LINEAR
                                              : desc->mipmaps == RAST_ON,
        .bleed = desc->bleed != RAST_OFF && !desc->data,
        .data = desc->data,
        .flipped = desc->flip_y,
        .from_target = desc->target != NULL,
        .from_linear_target = desc->target && desc->target->linear,
    };
    copy_texels(image, &source, desc->flip_y);
    return image;
}

TextureImage *texture_of_rows(rast_context *ctx, const void *rows, size_t count,
                              rast_error *error) {
    const size_t row = 4 * sizeof(uint32_t), lines = divide_up(count, ROWS_ACROSS);
    const size_t bytes = sizeof(TextureImage) + lines * ROWS_ACROSS * row;
    TextureImage *image = malloc(bytes);
    if (!image) {
        fail_memory(error);
        return NULL;
    }
    *image = (TextureImage){.shared = {ctx, 1, bytes, 0, destroy_image},
                            .width = ROWS_ACROSS,
                            .height = (int32_t)lines,
                            .filter = RAST_FILTER_NEAREST,
                            .data = true,
                            .of_rows = true};
    memcpy(image->texels, rows, count * row);
    memset(image->texels + count * row, 0, (lines * ROWS_ACROSS - count) * row);
    return image;
}

TextureImage *texture_as_data(TextureImage *image) {
    TextureImage *copy = image->data || image->as_data ? NULL : malloc(image->shared.bytes);
    if (copy) {
        image->as_data = memcpy(copy, image, image->shared.bytes);
        copy->shared = (Shared){image->shared.ctx, 1, image->shared.bytes, 0, destroy_image};
        copy->data = true;
        memset((void *)copy->prepared, 0, sizeof copy->prepared);
    }
    return image->data ? image : image->as_data;
}

TextureUse texture_use(const TextureImage *image, TextureUse use) {
    const bool straightens =
        (image->bleed && image->has_holes) || (image->from_target && image->translucent);
    return image->data ? 0
                       : use & (straightens ? TEXTURE_STRAIGHT | TEXTURE_LINEAR : TEXTURE_LINEAR);
}

static void destroy_handle(Handle *handle) {
    rast_texture_destroy((rast_texture *)handle);
}

rast_texture *rast_texture_create(rast_context *ctx, const rast_texture_desc *desc,
                                  rast_error *error) {
    if (!ctx) {
        fail(error, "rast_texture_create needs a context");
        return NULL;
    }
    TextureImage *image = make_image(ctx, desc, error);
    if (!image) {
        return NULL;
    }
    rast_texture *texture = malloc(sizeof *texture);
    if (!texture) {
        shared_release(&image->shared);
        fail_memory(error);
        return NULL;
    }
    handle_open(&texture->handle, ctx, destroy_handle);
    texture->image = image;
    texture->holders = 1;
    texture->cell = NO_CELL;
    return texture;
}

bool rast_texture_update(rast_texture *texture, const rast_texture_desc *desc, rast_error *error) {
    if (!texture) {
        return fail(error, "rast_texture_update needs a texture");
    }
    TextureImage *image = make_image(texture->handle.ctx, desc, error);
    if (image) {
        shared_retire(&texture->image->shared);
        texture->image = image;
    }
    return image != NULL;
}

void texture_release(rast_texture *texture) {
    if (texture && --texture->holders == 0) {
        shared_retire(&texture->image->shared);
        free(texture);
    }
}

void rast_texture_destroy(rast_texture *texture) {
    if (texture) {
        handle_close(&texture->handle);
        texture_release(texture);
    }
}

rast_vec2 rast_texture_size(const rast_texture *texture) {
    if (!texture) {
        return (rast_vec2){1, 1};
    }
    return (rast_vec2){(float)texture->image->width, (float)texture->image->height};
}
