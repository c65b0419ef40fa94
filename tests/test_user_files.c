// The same files give the same picture however they were saved, and wherever and under whatever
// locale they are read. test_scene_input.c has the spellings of the JSON itself.
#include "tests/support/command.h"
#include "tests/support/scenes.h"

#include <glob.h>
#include <libdeflate.h>
#include <locale.h>
#include <rastrum/capture.h>
#include <rastrum/image.h>
#include <stdlib.h>
#include <unistd.h>

static const char SHADER[] = "#version 330 core\n"
                             "// größe\n"
                             "#define HALF(x) \\\n"
                             "    ((x) * 0.5)\n"
                             "#include \"my lib\\größe.glsl\"\n"
                             "out vec4 color;\n"
                             "void main() { color = vec4(HALF(0.4), GREEN, BLUE, 1); }\n";

static int set_up(void **state) {
    (void)state;
    enter_scratch();
    write_text("my game/my lib/größe.glsl", "#define GREEN 0.4\r\n");
    write_text("my game/Licht ö.frag", SHADER);
    write_json(
        "my game/s.json",
        "{'size': [2, 2], 'materials': {'m': {'fragment': 'Licht ö.frag', 'defines': {'BLUE':"
        "0.6}}}, 'draws': [{'material': 'm', 'scale': 4.5, 'blend': 'PREMULTIPLIED'}]}");
    return 0;
}

static void assert_draws(const char *path) {
    const Canvas canvas = draw_scene_file(path, 1, NULL);
    assert_pixel(&canvas, 1, 1, 0x336699ff);
    canvas_close(&canvas);
}

TEST(a_shader_may_have_any_line_ends_and_a_byte_order_mark) {
    static const char *const filters[] = {
        "cat",
        "sed 's/$/\\r/'",
        "tr '\\n' '\\r'",
        "{ printf '\\357\\273\\277'; cat; }",
        "sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16",
        "sed '2s/e$/\\xe9/'", // a comment in Latin-1
    };
    write_text("clean", SHADER);
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        assert_exits(0, "cat clean | %s > 'my game/Licht ö.frag'", filters[i]);
        assert_draws("my game/s.json");
    }
}

TEST(the_working_directory_does_not_matter) {
    assert_exits(0, "ln -s 'my game' link && mkdir elsewhere");
    assert_draws("link/s.json");
    assert_int_equal(chdir("elsewhere"), 0);
    assert_draws("../my game/s.json");
    assert_int_equal(chdir("../my game"), 0);
    assert_draws("s.json");
    assert_exits(0, "rastrum render s.json -o a.png && here=$PWD && cd / && "
                    "rastrum render \"$here/s.json\" -o - | cmp - \"$here/a.png\"");
}

TEST(a_file_that_another_system_would_find_is_suggested) {
    static const char *const names[] = {"licht ö.FRAG", "Licht o\\u0308.frag"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_contains(
            scene_refusal(text_of(
                "{'size': [2, 2], 'materials': {'m': {'fragment': 'my game/%s'}}}", names[i])),
            "did you mean \"Licht ö.frag\"?");
    }
}

static uint64_t hash_of(const char *path) {
    const Canvas canvas = draw_scene_file(path, 1, NULL);
    const uint64_t hash = canvas_hash(&canvas);
    canvas_close(&canvas);
    return hash;
}

// A capture reads back what it wrote, and fails if that draws anything else.
static void assert_captures(void) {
    const Canvas canvas = canvas_open(4, 4);
    assert_true(rast_capture_start(canvas.target, NULL));
    canvas_begin(&canvas, rast_rgba(0.25F, 0.5F, 0, 1));
    canvas_cover(&canvas, (rast_sprite){.tint = rast_rgba(0.3F, 0.1F, 1, 0.5F)});
    canvas_end(&canvas);
    assert_true(rast_capture_save(canvas.target, "captured.scene.json", NULL));
    canvas_close(&canvas);
}

// Turkish has a decimal comma, and its I is not the capital of i.
TEST(the_locale_of_the_program_does_not_matter) {
    if (run("localedef -i tr_TR -f ISO-8859-9 ./made").status != 0) {
        print_message("Skipped: making a locale needs the package \"locales\".\n");
        skip();
    }
    write_text("m.mtl", "NEWMTL a\nKd 0.25 0.5 0.75\n");
    write_text("m.obj", "MTLLIB m.mtl\nv 0 0 0\nv 1.5 0 0\nv 0.5 0.75 0\nusemtl a\nf 1 2 3\n");
    const bool has_models = run("rastrum render m.obj -o /dev/null --size 1x1").status == 0;
    const uint64_t model = has_models ? hash_of("m.obj") : 0;

    char here[4096];
    assert_non_null(getcwd(here, sizeof here));
    setenv("LOCPATH", here, 1);
    assert_non_null(setlocale(LC_ALL, "made"));
    assert_string_equal(text_of("%.1f", 0.5), "0,5");
    assert_draws("my game/s.json");
    assert_captures();
    assert_true(!has_models || hash_of("m.obj") == model);
    assert_exits(0, "LC_ALL=made rastrum render 'my game/s.json' --time 0.5 -o a.png");
    setlocale(LC_ALL, "C");
}

// The sum is of Pillow 9.4's pixels. It leaves out the files in which that loses something: those
// of 16 bits, which it does not round, and tbbn0g04, whose transparent grey it misses.
TEST(pngsuite_has_the_pixels_that_another_decoder_gives) {
    glob_t files;
    assert_int_equal(glob(text_of("%s/[!x]*.png", corpus_path("png")), 0, NULL, &files), 0);
    uint32_t sum = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *name = path_name(files.gl_pathv[i]);
        rast_image image;
        if (read_bytes(files.gl_pathv[i]).data[24] < 16 && strcmp(name, "tbbn0g04.png") != 0) {
            assert_true(rast_image_load(&image, files.gl_pathv[i], NULL));
            sum +=
                libdeflate_crc32(0, image.pixels, (size_t)image.width * (size_t)image.height * 4);
            rast_image_free(&image);
        }
    }
    globfree(&files);
    assert_int_equal(sum, 0x7f6d09d9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_shader_may_have_any_line_ends_and_a_byte_order_mark, set_up),
        cmocka_unit_test_setup(the_working_directory_does_not_matter, set_up),
        cmocka_unit_test_setup(a_file_that_another_system_would_find_is_suggested, set_up),
        cmocka_unit_test(pngsuite_has_the_pixels_that_another_decoder_gives),
        cmocka_unit_test_setup(the_locale_of_the_program_does_not_matter, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
