// The diff command, as a user runs it.
#include "common/image/png.h"
#include "tests/support/check.h"
#include "tests/support/command.h"

#include <stdlib.h>

enum { SIDE = 8 };

// A square of one colour, 0xRRGGBBAA, but for the pixel at (2, 3).
static void write_square(const char *path, uint32_t color, uint32_t odd_one) {
    uint8_t pixels[SIDE * SIDE * 4];
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i] = (uint8_t)((i / 4 == 3 * SIDE + 2 ? odd_one : color) >> (24 - i % 4 * 8));
    }
    assert_true(rast_image_save_png(&(rast_image){SIDE, SIDE, pixels}, path, NULL));
}

static void write_pair(void) {
    enter_scratch();
    write_square("a.png", 0x808080ff, 0x808080ff);
    write_square("b.png", 0x808080ff, 0x808380ff);
}

TEST(one_pixel_fails_and_is_measured) {
    write_pair();
    const Run result = assert_exits(1, "rastrum diff a.png b.png --json");
    assert_contains(result.out, "\"differing_pixels\": 1,");
    assert_contains(result.out, "\"max_delta\": 3,");
    assert_contains(result.out, "\"bounding_box\": [2, 3, 1, 1]");
    assert_contains(result.out, "\"psnr\": 61.42"); // 10 log10(255^2 * 192 / 9)
    json_decref(run_json(result));
    assert_contains(assert_exits(1, "rastrum diff a.png b.png").out, "1 pixel differs");
}

TEST(the_last_pixel_of_1080p_counts) {
    enter_scratch();
    const char *scene = "{'size': [1920, 1080], 'background': '#808080',"
                        " 'draws': [{'position': [1919.5, 1079.5], 'tint': '%s'}]}";
    write_json("a.json", text_of(scene, "#808080"));
    write_json("b.json", text_of(scene, "#808081"));
    assert_exits(0, "rastrum render a.json -o a.png && rastrum render b.json -o b.png");
    assert_contains(assert_exits(1, "rastrum diff a.png b.png").out, "in 1x1 at (1919, 1079)");
}

TEST(tolerances_are_inclusive) {
    write_pair();
    assert_exits(1, "rastrum diff a.png b.png --tolerance 2");
    assert_exits(0, "rastrum diff a.png b.png --tolerance 3");
    assert_exits(0, "rastrum diff a.png b.png --max-pixels 1");
    assert_exits(2, "rastrum diff a.png b.png --tolerance -1");
    write_square("mask.png", 0x000000ff, 0xffffffff);
    assert_exits(0, "rastrum diff a.png b.png --ignore mask.png");
}

TEST(the_difference_picture_marks_the_pixel) {
    write_pair();
    assert_exits(1, "rastrum diff a.png b.png -o d.png");
    rast_image image;
    assert_true(rast_image_load(&image, "d.png", NULL));
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        const bool odd = i == 3 * SIDE + 2;
        assert_memory_equal(image.pixels + i * 4, odd ? "\xff\0\0\xff" : "\xe1\xe1\xe1\xff", 4);
    }
    rast_image_free(&image);
    assert_exits(0, "rastrum diff a.png b.png -o - | cmp - d.png");
    assert_exits(0, "rastrum diff a.png a.png -o same.png && test -s same.png");
}

TEST(an_output_never_replaces_an_input) {
    write_pair();
    assert_exits(0, "cp b.png kept.png");
    assert_exits(2, "rastrum diff a.png b.png -o ./b.png");
    assert_exits(2, "rastrum diff a.png b.png --junit b.png");
    assert_exits(0, "cmp b.png kept.png");
}

TEST(the_same_pixels_in_other_bytes_pass) {
    write_pair();
    rast_image image;
    Bytes png;
    assert_true(rast_image_load(&image, "a.png", NULL));
    assert_true(png_encode(&png, &image, &(PngText){"Comment", "again"}, NULL));
    write_bytes("again.png", png.data, png.size);
    free(png.data);
    rast_image_free(&image);
    assert_exits(0, "rastrum diff a.png again.png");
}

TEST(damaged_files_fail_even_when_equal) {
    write_pair();
    assert_exits(0, "head -c 60 a.png > cut.png && : > empty.png");
    assert_contains(assert_exits(2, "rastrum diff cut.png cut.png").err, "cut.png: ");
    assert_exits(2, "rastrum diff empty.png empty.png");
    assert_contains(assert_exits(2, "rastrum diff a.png nothing.png").err, "nothing.png");
}

TEST(a_format_that_cannot_be_read_is_not_passed_over) {
    enter_scratch();
    write_text("old/frame.exr", "one");
    write_text("new/frame.exr", "one");
    assert_exits(0, "rastrum diff old new");
    write_text("new/frame.exr", "two");
    assert_contains(assert_exits(2, "rastrum diff old new").err, "frame.exr: not a PNG");
}

TEST(the_corpus_passes_against_itself_but_for_its_broken_files) {
    const char *folder = corpus_path("png");
    enter_scratch();
    assert_string_equal(
        run("rastrum diff '%s' '%s' 2>&1 >/dev/null | cut -d' ' -f2", folder, folder).out,
        run("printf '%%s:\\n' '%s'/x*.png | LC_ALL=C sort", folder).out);
}

TEST(different_sizes_are_a_difference) {
    write_pair();
    assert_true(rast_image_save_png(&(rast_image){2, 1, (uint8_t[8]){0}}, "small.png", NULL));
    const Run result = assert_exits(1, "rastrum diff a.png small.png --max-pixels 999 -o d.png");
    assert_contains(result.out, "the sizes differ: 8x8 against 2x1");
}

TEST(id_pictures_are_compared_as_integers) {
    enter_scratch();
    write_square("a.ids.png", 0xffffff00, 0xffffff00);
    write_square("b.ids.png", 0xffffff00, 0xfeffff00); // -2 among -1
    assert_exits(1, "rastrum diff a.ids.png b.ids.png --tolerance 9");
    assert_exits(0, "cp a.ids.png a.png && cp b.ids.png asteroids.png");
    assert_exits(0, "rastrum diff a.png asteroids.png");
}

// Renders one pixel with this ID to FOLDER/mask0.png, FOLDER/mask0.npy and FOLDER/depth.npy.
static void render_id(const char *folder, int id) {
    write_json("s.json",
               text_of("{'size': [3, 2], 'draws': [{'position': [2.5, 0.5], 'id': %d}]}", id));
    assert_exits(0, "rastrum render s.json --frames 1 --ids %s/mask%%d.png", folder);
    assert_exits(0, "rastrum render s.json --ids %s/mask0.npy --depth %s/depth.npy", folder,
                 folder);
}

TEST(rendered_ids_are_known_under_any_name_and_format) {
    enter_scratch();
    render_id("old", -2); // as transparent as no ID
    render_id("new", -3);
    assert_exits(1, "rastrum diff old/mask0.png new/mask0.png --tolerance 9");
    assert_contains(assert_exits(1, "rastrum diff old/mask0.npy new/mask0.npy --json").out,
                    "\"bounding_box\": [2, 0, 1, 1]");
    assert_exits(0, "rastrum diff old/mask0.npy old/mask0.png");
    assert_contains(assert_exits(1, "rastrum diff old new").out, "0 passed, 2 failed, 1 skipped");
    assert_contains(assert_exits(2, "rastrum diff old/depth.npy new/depth.npy").err, "int32");
    for (int size = 20; size < 152; size += 65) {
        assert_exits(0, "head -c %d old/mask0.npy > cut.npy", size);
        assert_contains(assert_exits(2, "rastrum diff cut.npy cut.npy").err, "cut short");
    }
}

TEST(an_id_png_keeps_its_fourth_byte_when_every_id_is_small) {
    enum { COLOR_TYPE_AT = 25, RGBA = 6 };
    enter_scratch();
    write_json("s.json", "{'size': [2, 2], 'draws': [{'scale': 9, 'id': 7}]}");
    assert_exits(0, "rastrum render s.json --ids ids.png");
    assert_int_equal(read_bytes("ids.png").data[COLOR_TYPE_AT], RGBA);
}

TEST(folders_are_matched_by_name) {
    write_pair();
    assert_exits(0,
                 "mkdir -p old/sub new/sub none && cp a.png old/same.png && cp a.png new/same.png"
                 "&& cp a.png old/sub/it.PNG && cp b.png new/sub/it.PNG"
                 "&& cp a.png old/gone.png && cp a.png new/added.png");
    const Run result = assert_exits(1, "rastrum diff old new/ -o marks --report report");
    assert_contains(result.out, "missing added.png: only in new/");
    assert_contains(result.out, "missing gone.png: only in old");
    assert_contains(result.out, "failed  sub/it.PNG: 1 pixel differs");
    assert_contains(result.out, "1 passed, 3 failed");
    assert_string_equal(run("find marks -type f").out, "marks/sub/it.PNG\n");
    assert_contains(read_text("report/index.html"), "cp new/sub/it.PNG old/sub/it.PNG");
    assert_exits(2, "rastrum diff old new -o new");
    assert_contains(assert_exits(2, "rastrum diff none none").err, "no images");
    assert_contains(assert_exits(2, "rastrum diff old a.png").err, "a.png: not a folder");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_pixel_fails_and_is_measured),
        cmocka_unit_test(the_last_pixel_of_1080p_counts),
        cmocka_unit_test(tolerances_are_inclusive),
        cmocka_unit_test(the_difference_picture_marks_the_pixel),
        cmocka_unit_test(an_output_never_replaces_an_input),
        cmocka_unit_test(the_same_pixels_in_other_bytes_pass),
        cmocka_unit_test(damaged_files_fail_even_when_equal),
        cmocka_unit_test(a_format_that_cannot_be_read_is_not_passed_over),
        cmocka_unit_test(the_corpus_passes_against_itself_but_for_its_broken_files),
        cmocka_unit_test(different_sizes_are_a_difference),
        cmocka_unit_test(id_pictures_are_compared_as_integers),
        cmocka_unit_test(rendered_ids_are_known_under_any_name_and_format),
        cmocka_unit_test(an_id_png_keeps_its_fourth_byte_when_every_id_is_small),
        cmocka_unit_test(folders_are_matched_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
