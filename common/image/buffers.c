#include "common/image/buffers.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Version 1.0 of NumPy's format, whose header is padded to a multiple of 64 bytes.
enum { NPY_HEADER_BYTES = 128, NPY_PREFIX_BYTES = 10 };

static const char NAMES_KEYWORD[] = "Entities";
static const char NPY_SIGNATURE[8] = "\x93NUMPY\1\0";

// The header, up to the height. %c is NumPy's letter for the type.
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define NPY_DESCRIPTION "{'descr': '>%c4', 'fortran_order': False, 'shape': ("
#else
#define NPY_DESCRIPTION "{'descr': '<%c4', 'fortran_order': False, 'shape': ("
#endif

void ids_to_pixels(const int32_t *ids, uint8_t *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t id = (uint32_t)ids[i];
        const uint8_t pixel[4] = {(uint8_t)id, (uint8_t)(id >> 8), (uint8_t)(id >> 16),
                                  (uint8_t)(255 - (id >> 24))};
        memcpy(pixels + 4 * i, pixel, sizeof pixel);
    }
}

void ids_from_pixels(const uint8_t *pixels, int32_t *ids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t *pixel = pixels + 4 * i;
        ids[i] = (int32_t)(pixel[0] | (uint32_t)pixel[1] << 8 | (uint32_t)pixel[2] << 16 |
                           (255U - pixel[3]) << 24);
    }
}

bool ids_encode_png(Bytes *png, const rast_image *image, const char *names, rast_error *error) {
    return png_encode_rgba(png, image, &(PngText){NAMES_KEYWORD, names}, error);
}

const char *ids_find_names(const Bytes *file, size_t *length) {
    return png_has_signature(file->data, file->size)
               ? png_find_text(file->data, file->size, NAMES_KEYWORD, length)
               : NULL;
}

static size_t packed_size(const rast_buffers *buffers) {
    return (size_t)buffers->width * (size_t)buffers->height * 4;
}

static bool image_allocate(rast_image *image, const rast_buffers *buffers, rast_error *error) {
    *image = (rast_image){buffers->width, buffers->height, allocate_aligned(packed_size(buffers))};
    return image->pixels || fail_memory(error);
}

static bool check_has_ids(const rast_buffers *buffers, rast_error *error) {
    return buffers->ids || fail(error, "the target was made without `ids`");
}

static void pack_ids(const rast_buffers *buffers, uint8_t *packed) {
    const size_t row_size = (size_t)buffers->width * sizeof *buffers->ids;
    for (size_t y = 0; y < (size_t)buffers->height; y++) {
        memcpy(packed + y * row_size, (const uint8_t *)buffers->ids + y * buffers->id_stride,
               row_size);
    }
}

bool image_from_target(rast_image *image, const rast_target *target, rast_error *error) {
    const rast_buffers buffers = rast_target_buffers(target);
    if (!image_allocate(image, &buffers, error)) {
        return false;
    }
    rast_target_read_rgba(target, image->pixels);
    return true;
}

bool image_from_target_ids(rast_image *image, const rast_target *target, rast_error *error) {
    const rast_buffers buffers = rast_target_buffers(target);
    *image = (rast_image){0};
    if (!check_has_ids(&buffers, error) || !image_allocate(image, &buffers, error)) {
        return false;
    }
    pack_ids(&buffers, image->pixels);
    ids_to_pixels((const int32_t *)image->pixels, image->pixels, packed_size(&buffers) / 4);
    return true;
}

// Writes the header and leaves room for the values. `kind` is NumPy's letter for their type.
static bool npy_start(Bytes *npy, const rast_buffers *buffers, char kind, rast_error *error) {
    npy->size = NPY_HEADER_BYTES + packed_size(buffers);
    npy->data = allocate_aligned(npy->size);
    if (!npy->data) {
        return fail_memory(error);
    }
    const size_t room = NPY_HEADER_BYTES - NPY_PREFIX_BYTES;
    char *text = mempcpy(mempcpy(npy->data, NPY_SIGNATURE, sizeof NPY_SIGNATURE),
                         (const uint8_t[]){(uint8_t)room, 0}, 2);
    const int length =
        snprintf(text, room, NPY_DESCRIPTION "%d, %d), }", kind, buffers->height, buffers->width);
    memset(text + length, ' ', room - (size_t)length);
    text[room - 1] = '\n';
    return true;
}

bool npy_from_target_ids(Bytes *npy, const rast_target *target, rast_error *error) {
    const rast_buffers buffers = rast_target_buffers(target);
    *npy = (Bytes){0};
    if (!check_has_ids(&buffers, error) || !npy_start(npy, &buffers, 'i', error)) {
        return false;
    }
    pack_ids(&buffers, npy->data + NPY_HEADER_BYTES);
    return true;
}

bool npy_from_target_depth(Bytes *npy, const rast_target *target, rast_error *error) {
    const rast_buffers buffers = rast_target_buffers(target);
    if (npy_start(npy, &buffers, 'f', error) &&
        rast_target_read_depth(target, (float *)(npy->data + NPY_HEADER_BYTES), error)) {
        return true;
    }
    free(npy->data);
    *npy = (Bytes){0};
    return false;
}

// `header` is the text of the file's dictionary, as NumPy writes it.
static bool npy_read_shape(const char *header, DeepImage *image, rast_error *error) {
    char start[NPY_HEADER_BYTES], *end = NULL;
    const size_t length = (size_t)snprintf(start, sizeof start, NPY_DESCRIPTION, 'i');
    const long height = strncmp(header, start, length) ? 0 : strtol(header + length, &end, 10);
    const long width = height && *end == ',' ? strtol(end + 1, &end, 10) : 0;
    if (!width || *end != ')') {
        return fail_as(error, RAST_ERROR_UNSUPPORTED,
                       "only arrays of IDs are compared: int32, of shape (height, width)");
    }
    *image = (DeepImage){.width = (int32_t)width, .height = (int32_t)height, .bits = 8};
    return image_check_size(width, height, error);
}

bool npy_decode_ids(DeepImage *image, const Bytes *npy, rast_error *error) {
    *image = (DeepImage){0};
    const uint8_t *bytes = npy->data;
    if (npy->size < NPY_PREFIX_BYTES || !same_bytes(bytes, NPY_SIGNATURE, sizeof NPY_SIGNATURE)) {
        return fail(error, "not a NumPy file of version 1.0");
    }
    const size_t start = NPY_PREFIX_BYTES + bytes[8] + 256 * (size_t)bytes[9];
    char header[NPY_HEADER_BYTES] = {0};
    memcpy(header, bytes + NPY_PREFIX_BYTES,
           min_size(npy->size - NPY_PREFIX_BYTES, sizeof header - 1));
    if (npy->size >= start && !npy_read_shape(header, image, error)) {
        return false;
    }
    const size_t count = (size_t)image->width * (size_t)image->height;
    if (npy->size < start + count * 4) {
        return fail(error, "the NumPy file is cut short");
    }
    image->pixels = allocate_aligned(count * 4);
    if (!image->pixels) {
        return fail_memory(error);
    }
    ids_to_pixels(memcpy(image->pixels, bytes + start, count * 4), image->pixels, count);
    return true;
}
