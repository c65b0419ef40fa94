// The calls that reading a PNG makes to libdeflate, for the cross build: see cross_json.c.
// stb_image's own inflater does the work.
#include <libdeflate.h>

#pragma GCC diagnostic ignored "-Wunused-function"

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_ONLY_PNG
#include <stb/stb_image.h>

#include <stdlib.h>

struct libdeflate_decompressor *libdeflate_alloc_decompressor(void) {
    return malloc(1);
}

void libdeflate_free_decompressor(struct libdeflate_decompressor *decompressor) {
    free(decompressor);
}

static enum libdeflate_result outcome(int size, size_t *size_out) {
    *size_out = (size_t)size;
    return size < 0 ? LIBDEFLATE_INSUFFICIENT_SPACE : LIBDEFLATE_SUCCESS;
}

enum libdeflate_result libdeflate_zlib_decompress(struct libdeflate_decompressor *decompressor,
                                                  const void *in, size_t in_nbytes, void *out,
                                                  size_t out_nbytes_avail,
                                                  size_t *actual_out_nbytes_ret) {
    (void)decompressor;
    return outcome(stbi_zlib_decode_buffer(out, (int)out_nbytes_avail, in, (int)in_nbytes),
                   actual_out_nbytes_ret);
}

enum libdeflate_result libdeflate_deflate_decompress(struct libdeflate_decompressor *decompressor,
                                                     const void *in, size_t in_nbytes, void *out,
                                                     size_t out_nbytes_avail,
                                                     size_t *actual_out_nbytes_ret) {
    (void)decompressor;
    return outcome(stbi_zlib_decode_noheader_buffer(out, (int)out_nbytes_avail, in, (int)in_nbytes),
                   actual_out_nbytes_ret);
}

uint32_t libdeflate_crc32(uint32_t crc, const void *buffer, size_t len) {
    crc = ~crc;
    for (size_t i = 0; i < len; i++) {
        crc ^= ((const uint8_t *)buffer)[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
        }
    }
    return ~crc;
}
