#include "common/image/png.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/memory.h"
#include "common/image/stb.h"

#include <libdeflate.h>
#include <stdlib.h>

// A chunk is its data's length, a type, the data, and a checksum of the type and data.
enum { SIGNATURE_BYTES = 8, CHUNK_FRAME_BYTES = 12, HEADER_BYTES = 13 };
enum { BIT_DEPTH_BYTE = 8, COLOR_TYPE_BYTE = 9 }; // in the header

// What follows an iTXt keyword: its end, no compression, no language and no translation.
static const char PLAIN_TEXT[5] = {0};

typedef struct Chunk {
    const uint8_t *type, *data;
    size_t size;
} Chunk;

static uint32_t get_u32(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static uint8_t *put_u32(uint8_t *at, uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) {
        *at++ = (uint8_t)(value >> shift);
    }
    return at;
}

// False if no whole chunk starts at `*offset`.
static bool next_chunk(Chunk *chunk, const uint8_t *png, size_t size, size_t *offset) {
    if (size < *offset + CHUNK_FRAME_BYTES ||
        get_u32(png + *offset) > size - *offset - CHUNK_FRAME_BYTES) {
        return false;
    }
    *chunk = (Chunk){png + *offset + 4, png + *offset + 8, get_u32(png + *offset)};
    *offset += CHUNK_FRAME_BYTES + chunk->size;
    return true;
}

static bool chunk_is(const Chunk *chunk, const char *type) {
    return same_bytes(chunk->type, type, 4);
}

static uint32_t chunk_checksum(const uint8_t *type, size_t data_size) {
    return libdeflate_crc32(0, type, 4 + data_size);
}

bool png_has_signature(const uint8_t *bytes, size_t size) {
    return size >= SIGNATURE_BYTES && same_bytes(bytes, "\x89PNG\r\n\x1a\n", SIGNATURE_BYTES);
}

bool png_verify(const uint8_t *png, size_t size, rast_error *error) {
    Chunk chunk;
    for (size_t offset = SIGNATURE_BYTES; next_chunk(&chunk, png, size, &offset);) {
        if (chunk_checksum(chunk.type, chunk.size) != get_u32(chunk.data + chunk.size)) {
            return fail(error, "the PNG is damaged: the chunk at byte %td fails its checksum",
                        chunk.type - 4 - png);
        }
        if (chunk_is(&chunk, "IHDR") && chunk.size == HEADER_BYTES &&
            !image_check_size(get_u32(chunk.data), get_u32(chunk.data + 4), error)) {
            return false;
        }
        if (chunk_is(&chunk, "IEND")) {
            return true;
        }
    }
    return fail(error, "the PNG is cut short");
}

static bool header_is_valid(const Chunk *header) {
    // For each colour type, the bit depths that it allows, added together.
    static const uint8_t DEPTHS[] = {31, 0, 24, 15, 24, 0, 24};
    if (!chunk_is(header, "IHDR") || header->size != HEADER_BYTES) {
        return false;
    }
    const uint8_t depth = header->data[BIT_DEPTH_BYTE], type = header->data[COLOR_TYPE_BYTE];
    return type < sizeof DEPTHS && (depth & DEPTHS[type]) && !(depth & (depth - 1));
}

int32_t png_verified_bits(const uint8_t *bytes, size_t size) {
    Chunk header, chunk;
    size_t offset = SIGNATURE_BYTES;
    if (png_has_signature(bytes, size) && png_verify(bytes, size, NULL) &&
        next_chunk(&header, bytes, size, &offset) && header_is_valid(&header)) {
        while (next_chunk(&chunk, bytes, size, &offset)) {
            if (chunk_is(&chunk, "IDAT")) {
                return header.data[BIT_DEPTH_BYTE];
            }
        }
    }
    return 0;
}

const char *png_find_text(const void *png, size_t size, const char *keyword, size_t *length) {
    const size_t keyword_size = strlen(keyword), start = keyword_size + sizeof PLAIN_TEXT;
    Chunk chunk;
    for (size_t offset = SIGNATURE_BYTES; next_chunk(&chunk, png, size, &offset);) {
        if (chunk_is(&chunk, "iTXt") && chunk.size >= start &&
            same_bytes(chunk.data, keyword, keyword_size) &&
            same_bytes(chunk.data + keyword_size, PLAIN_TEXT, sizeof PLAIN_TEXT)) {
            *length = chunk.size - start;
            return (const char *)chunk.data + start;
        }
    }
    return NULL;
}

// Makes room for a chunk with `size` bytes of data, and returns where they go. Frees the PNG and
// returns NULL if memory runs out.
static uint8_t *insert_chunk(Bytes *png, size_t offset, const char *type, size_t size) {
    uint8_t *longer = realloc(png->data, png->size + CHUNK_FRAME_BYTES + size);
    if (!longer) {
        free(png->data);
        *png = (Bytes){0};
        return NULL;
    }
    memmove(longer + offset + CHUNK_FRAME_BYTES + size, longer + offset, png->size - offset);
    *png = (Bytes){longer, png->size + CHUNK_FRAME_BYTES + size};
    return mempcpy(put_u32(longer + offset, (uint32_t)size), type, 4);
}

static void seal_chunk(uint8_t *data, size_t size) {
    put_u32(data + size, chunk_checksum(data - 4, size));
}

// It goes before the last chunk, which marks the end.
static void add_text(Bytes *png, const PngText *text) {
    const size_t keyword_size = strlen(text->keyword), text_size = strlen(text->text);
    const size_t size = keyword_size + sizeof PLAIN_TEXT + text_size;
    uint8_t *data = insert_chunk(png, png->size - CHUNK_FRAME_BYTES, "iTXt", size);
    if (data) {
        uint8_t *at = mempcpy(data, text->keyword, keyword_size);
        memcpy(mempcpy(at, PLAIN_TEXT, sizeof PLAIN_TEXT), text->text, text_size);
        seal_chunk(data, size);
    }
}

static bool is_opaque(const rast_image *image) {
    const size_t row_size = (size_t)image->width * 4;
    uint8_t alpha = 255;
    for (size_t y = 0; y < (size_t)image->height && alpha == 255; y++) {
        const uint8_t *row = image->pixels + y * row_size;
        for (size_t i = 3; i < row_size; i += 4) {
            alpha &= row[i];
        }
    }
    return alpha == 255;
}

// A quarter less to compress and to store.
static Bytes encode_without_alpha(const rast_image *image) {
    const size_t count = (size_t)image->width * (size_t)image->height;
    uint8_t *rgb = allocate_aligned(count * 3 + 1);
    if (!rgb) {
        return (Bytes){0};
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(rgb + i * 3, image->pixels + i * 4, 4); // the next pixel overwrites the alpha
    }
    const Bytes png = stb_encode_png(rgb, image->width, image->height, 3);
    free(rgb);
    return png;
}

static bool encode(Bytes *png, const rast_image *image, const PngText *text, bool keep_alpha,
                   rast_error *error) {
    *png = (Bytes){0};
    if (!image_check_size(image->width, image->height, error)) {
        return false;
    }
    *png = !keep_alpha && is_opaque(image)
               ? encode_without_alpha(image)
               : stb_encode_png(image->pixels, image->width, image->height, 4);
    if (png->data && text) {
        add_text(png, text);
    }
    return png->data || fail_memory(error);
}

bool png_encode(Bytes *png, const rast_image *image, const PngText *text, rast_error *error) {
    return encode(png, image, text, false, error);
}

bool png_encode_rgba(Bytes *png, const rast_image *image, const PngText *text, rast_error *error) {
    return encode(png, image, text, true, error);
}

// stb writes no palettes, but a grey image differs only in its header.
bool png_encode_indexed(Bytes *png, const IndexedImage *image, rast_error *error) {
    enum { HEADER_AT = SIGNATURE_BYTES + 8, INDEXED = 3 };
    *png = stb_encode_png(image->indices, image->width, image->height, 1);
    const size_t size = image->color_count * 3;
    uint8_t *palette =
        png->data ? insert_chunk(png, HEADER_AT + HEADER_BYTES + 4, "PLTE", size) : NULL;
    if (!palette) {
        return fail_memory(error);
    }
    for (size_t i = 0; i < size; i++) {
        palette[i] = (uint8_t)(image->colors[i / 3] >> (16 - i % 3 * 8));
    }
    seal_chunk(palette, size);
    png->data[HEADER_AT + COLOR_TYPE_BYTE] = INDEXED;
    seal_chunk(png->data + HEADER_AT, HEADER_BYTES);
    return true;
}
