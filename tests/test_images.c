// Image files, in and out. The files to read are made byte by byte or by the system's stb library,
// since the library's own writer could hide a fault that it shared with the reader.
#include "common/image/buffers.h"
#include "common/image/decode.h"
#include "tests/support/random.h"
#include "tests/support/scenes.h"

#include <glob.h>
#include <libdeflate.h>
#include <math.h>
#include <stb/stb_image_write.h>
#include <stdlib.h>

typedef struct File {
    uint8_t data[4096];
    size_t size;
} File;

static void append(void *file, void *data, int size) {
    File *to = file;
    assert_true(to->size + (size_t)size <= sizeof to->data);
    memcpy(to->data + to->size, data, (size_t)size);
    to->size += (size_t)size;
}

static void append_u32(File *file, uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) {
        append(file, &(uint8_t){(uint8_t)(value >> shift)}, 1);
    }
}

static void append_chunk(File *png, const char *type, File *data) {
    append_u32(png, (uint32_t)data->size);
    const uint8_t *start = png->data + png->size;
    append(png, (void *)type, 4);
    append(png, data->data, (int)data->size);
    append_u32(png, libdeflate_crc32(0, start, 4 + data->size));
}

// One row of 16-bit grey, whose header claims `height` rows.
static File grey16_png(const uint16_t *values, uint32_t width, uint32_t height) {
    File png = {"\x89PNG\r\n\x1a\n", 8}, header = {0}, row = {.size = 1}, compressed = {0};
    append_u32(&header, width);
    append_u32(&header, height);
    append(&header, (uint8_t[]){16, 0, 0, 0, 0}, 5);
    for (size_t i = 0; i < width; i++) {
        append(&row, (uint8_t[]){(uint8_t)(values[i] >> 8), (uint8_t)values[i]}, 2);
    }
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(6);
    compressed.size = libdeflate_zlib_compress(deflater, row.data, row.size, compressed.data,
                                               sizeof compressed.data);
    libdeflate_free_compressor(deflater);
    append_chunk(&png, "IHDR", &header);
    append_chunk(&png, "IDAT", &compressed);
    append_chunk(&png, "IEND", &(File){0});
    return png;
}

static const char *refusal(const void *bytes, size_t size) {
    rast_image image;
    rast_error error;
    assert_false(rast_image_decode(&image, bytes, size, &error));
    assert_null(image.pixels);
    return text_of("%s", error.message);
}

TEST(sixteen_bits_are_rounded_or_kept) {
    static const uint16_t values[] = {0, 128, 129, 0x00ff, 0x7f00, 0xff00, 0xffff};
    const File png = grey16_png(values, COUNT_OF(values), 1);
    rast_image image;
    DeepImage deep;
    assert_true(rast_image_decode(&image, png.data, png.size, NULL));
    assert_true(image_decode_deep(&deep, png.data, png.size, NULL));
    assert_int_equal(deep.bits, 16);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_int_equal(image.pixels[4 * i], lround(values[i] * 255.0 / 65535));
        assert_int_equal(((const uint16_t *)deep.pixels)[4 * i], values[i]);
    }
    rast_image_free(&image);
    free(deep.pixels);
}

TEST(every_cut_and_every_flipped_bit_of_a_png_is_refused) {
    File png = grey16_png((const uint16_t[]){1, 2, 3}, 3, 1);
    for (size_t size = 8; size < png.size; size++) {
        assert_contains(refusal(png.data, size), "cut short");
    }
    for (size_t bit = 0; bit < png.size * 8; bit++) {
        png.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        refusal(png.data, png.size);
        png.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
}

TEST(a_header_that_claims_too_much_is_refused) {
    const File short_of_rows = grey16_png((const uint16_t[]){1}, 1, 2);
    const File huge = grey16_png((const uint16_t[]){1}, 1, 2000000000);
    assert_contains(refusal(short_of_rows.data, short_of_rows.size), "damaged");
    assert_contains(refusal(huge.data, huge.size), "1x2000000000, but a side must be from 1 to");
}

// 16x8 and black, but for a white 4x4 in the top left corner.
static const uint8_t *marked_pixels(void) {
    static uint8_t pixels[8][16][3];
    for (size_t y = 0; y < 4; y++) {
        memset(pixels[y], 255, 4 * sizeof pixels[y][0]);
    }
    return &pixels[0][0][0];
}

TEST(other_formats_are_refused_when_cut_short) {
    File files[3] = {0};
    stbi_write_jpg_to_func(append, &files[0], 16, 8, 3, marked_pixels(), 95);
    stbi_write_bmp_to_func(append, &files[1], 16, 8, 3, marked_pixels());
    stbi_write_tga_to_func(append, &files[2], 16, 8, 3, marked_pixels());
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        rast_image image;
        assert_true(rast_image_decode(&image, files[i].data, files[i].size, NULL));
        assert_in_range(image.pixels[0], 240, 255);
        rast_image_free(&image);
        assert_contains(refusal(files[i].data, files[i].size - 3), "cut short");
    }
}

TEST(a_jpeg_is_turned_upright) {
    // Where the stored top left corner belongs, by the tag's value: right, and bottom.
    static const bool corners[9][2] = {[2] = {1, 0}, {1, 1}, {0, 1}, {0, 0},
                                       {1, 0},       {1, 1}, {0, 1}};
    File plain = {0};
    stbi_write_jpg_to_func(append, &plain, 16, 8, 3, marked_pixels(), 95);
    for (uint8_t turn = 1; turn <= 8; turn++) {
        uint8_t big[] = {'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, turn};
        uint8_t little[] = {'I', 'I', 42, 0, 8, 0, 0, 0, 1, 0, 0x12, 1, 3, 0, 1, 0, 0, 0, turn, 0};
        File jpeg = {{0xff, 0xd8, 0xff, 0xe1, 0, 8 + sizeof big, 'E', 'x', 'i', 'f'}, 12};
        append(&jpeg, turn % 2 ? big : little, sizeof big);
        append(&jpeg, plain.data + 2, (int)plain.size - 2);
        rast_image image;
        assert_true(rast_image_decode(&image, jpeg.data, jpeg.size, NULL));
        assert_int_equal(image.width, turn >= 5 ? 8 : 16);
        const size_t x = corners[turn][0] ? (size_t)image.width - 1 : 0;
        const size_t y = corners[turn][1] ? (size_t)image.height - 1 : 0;
        assert_in_range(image.pixels[4 * (y * (size_t)image.width + x)], 240, 255);
        rast_image_free(&image);
    }
}

// In PngSuite, "basi" files are the "basn" ones interlaced, and names from "x" are damaged.
TEST(pngsuite_loads_but_for_its_damaged_files) {
    glob_t files;
    assert_int_equal(glob(text_of("%s/*.png", corpus_path("png")), 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *name = strrchr(files.gl_pathv[i], '/') + 1;
        rast_image image, twin = {0};
        assert_int_equal(rast_image_load(&image, files.gl_pathv[i], NULL), name[0] != 'x');
        if (strncmp(name, "basi", 4) == 0) {
            name[3] = 'n';
            assert_true(rast_image_load(&twin, files.gl_pathv[i], NULL));
            assert_memory_equal(image.pixels, twin.pixels, (size_t)32 * 32 * 4);
        }
        rast_image_free(&image);
        rast_image_free(&twin);
    }
    globfree(&files);
}

TEST(a_png_comes_back_whole_with_its_text) {
    uint8_t pixels[37 * 21 * 4];
    Random random = {1};
    for (size_t opaque = 0; opaque < 2; opaque++) {
        for (size_t i = 0; i < sizeof pixels; i++) {
            pixels[i] = opaque && i % 4 == 3 ? 255 : (uint8_t)random_bits(&random);
        }
        Bytes png;
        rast_image image;
        assert_true(
            png_encode(&png, &(rast_image){37, 21, pixels}, &(PngText){"names", "é"}, NULL));
        assert_true(rast_image_decode(&image, png.data, png.size, NULL));
        assert_memory_equal(image.pixels, pixels, sizeof pixels);
        size_t length = 0;
        assert_memory_equal(png_find_text(png.data, png.size, "names", &length), "é", 2);
        assert_int_equal(length, 2);
        assert_null(png_find_text(png.data, png.size, "name", &length));
        rast_image_free(&image);
        free(png.data);
    }
}

TEST(a_target_is_saved_with_straight_alpha_exact_ids_and_distances) {
    static const int32_t ids[] = {0, 16777217, INT32_MAX, -2, RAST_NO_ID};
    static const uint8_t id_pixels[] = {0,   0,   0,   255, 1,   0, 0,   254, 255, 255,
                                        255, 128, 254, 255, 255, 0, 255, 255, 255, 0};
    enter_scratch();
    const Canvas canvas = canvas_open(5, 1);
    canvas_begin(&canvas, (rast_color){0});
    for (int32_t x = 0; x < 4; x++) {
        canvas_cover(&canvas, (rast_sprite){.position.z = 96,
                                            .tint = rast_rgba(1, 0, 0, 128.0F / 255),
                                            .id = rast_id(ids[x]),
                                            .state = {.scissor = &(rast_rect){x, 0, 1, 1},
                                                      .depth = RAST_DEPTH_ALWAYS}});
    }
    canvas_end(&canvas);
    assert_true(rast_target_save_png(canvas.target, "color.png", NULL));
    assert_true(rast_target_save_ids(canvas.target, "ids.png", NULL));
    assert_true(rast_target_save_ids(canvas.target, "ids.NPY", NULL));
    assert_true(rast_target_save_depth(canvas.target, "depth.npy", NULL));
    assert_int_equal(rast_texture_size(rast_texture_load(canvas.ctx, "ids.png", NULL, NULL)).x, 5);
    canvas_close(&canvas);

    rast_image color, map;
    assert_true(rast_image_load(&color, "color.png", NULL));
    assert_true(rast_image_load(&map, "ids.png", NULL));
    assert_memory_equal(color.pixels, ((uint8_t[]){255, 0, 0, 128}), 4);
    assert_memory_equal(map.pixels, id_pixels, sizeof id_pixels);
    ids_from_pixels(map.pixels, (int32_t *)map.pixels, COUNT_OF(ids));
    assert_memory_equal(map.pixels, ids, sizeof ids);
    rast_image_free(&color);
    rast_image_free(&map);

    const Bytes npy = read_bytes("ids.NPY"), depth = read_bytes("depth.npy");
    assert_memory_equal(npy.data, "\x93NUMPY\x01\x00\x76\x00{'descr': '<i4'", 25);
    assert_contains((const char *)npy.data + 10, "'fortran_order': False, 'shape': (1, 5), }  ");
    assert_int_equal(npy.size, 128 + sizeof ids);
    assert_memory_equal(npy.data + 128, ids, sizeof ids);
    const float *distances = (const float *)(depth.data + 128);
    assert_float_equal(distances[0], 4000, 0.01);
    assert_true(isinf(distances[4]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixteen_bits_are_rounded_or_kept),
        cmocka_unit_test(every_cut_and_every_flipped_bit_of_a_png_is_refused),
        cmocka_unit_test(a_header_that_claims_too_much_is_refused),
        cmocka_unit_test(other_formats_are_refused_when_cut_short),
        cmocka_unit_test(a_jpeg_is_turned_upright),
        cmocka_unit_test(pngsuite_loads_but_for_its_damaged_files),
        cmocka_unit_test(a_png_comes_back_whole_with_its_text),
        cmocka_unit_test(a_target_is_saved_with_straight_alpha_exact_ids_and_distances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
