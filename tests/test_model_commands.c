// Models through the commands: framing, turntables, several inputs, and the files that they read.
#include "common/compare/picture.h"
#include "tests/support/command.h"
#include "tests/support/models.h"
#include "tests/support/opengl.h"

#include <rastrum/image.h>

// A box of 2 by 1 by 3, scaled and then moved along each axis.
static void write_box(const char *path, const char *head, double scale, double offset) {
    const char *text = head;
    for (int i = 0; i < 8; i++) {
        text = text_of("%sv %.17g %.17g %.17g\n", text, (i & 1) * 2 * scale + offset,
                       (i >> 1 & 1) * scale + offset, (i >> 2) * 3 * scale + offset);
    }
    write_text(
        path,
        text_of(
            "%svt 0.5 0.5\ng front\nf 5/1 6/1 8/1 7/1\ng back\nf 2/1 1/1 3/1 4/1\ng right\nf 6/1 "
            "2/1 4/1 8/1\n"
            "g left\nf 1/1 5/1 7/1 3/1\ng top\nf 7/1 8/1 4/1 3/1\ng bottom\nf 1/1 2/1 6/1 5/1\n",
            text));
}

static int set_up(void **state) {
    (void)state;
    enter_scratch();
    write_box("box.obj", "", 1, 0);
    write_box("painted.obj", "mtllib paint.mtl\nusemtl paint\n", 1, 0);
    write_text("paint.mtl", "newmtl paint\nmap_Kd box.png\nbump bumps.png\n");
    write_quarters("box.png");
    write_quarters("bumps.png");
    return 0;
}

// The box around all that is not transparent.
static rast_rect drawn_box(const char *path) {
    rast_image image;
    assert_true(rast_image_load(&image, path, NULL));
    PixelBounds bounds = NO_PIXELS;
    for (int32_t i = 0; i < image.width * image.height; i++) {
        if (image.pixels[4 * (size_t)i + 3]) {
            pixel_bounds_add(&bounds, i % image.width, i / image.width);
        }
    }
    rast_image_free(&image);
    return pixel_bounds_rect(&bounds);
}

TEST(a_model_fills_its_picture_at_any_scale_offset_and_shape) {
    need_importer();
    assert_exits(0, "rastrum render box.obj -o plain.png --size 100x100");
    assert_in_range(drawn_box("plain.png").x, 3, 4);
    assert_in_range(drawn_box("plain.png").width, 92, 94);
    static const double PLACES[][2] = {{1e-12, 0}, {1e12, 0}, {0.01, 5e6}, {1.0 / 1024, -4096}};
    for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
        write_box("moved.obj", "", PLACES[i][0], PLACES[i][1]);
        assert_exits(0, "rastrum render moved.obj -o moved.png --size 100x100 && "
                        "rastrum diff plain.png moved.png --tolerance 1 --max-pixels 4");
    }
    assert_exits(0, "rastrum render box.obj -o wide.png --size 400x100");
    assert_in_range(drawn_box("wide.png").height, 92, 94);
}

TEST(the_view_follows_yaw_pitch_and_up) {
    need_importer();
    static const char *const VIEWS[][2] = {
        {"--yaw 0 --pitch 0", "1 front\n"},         {"--yaw 90 --pitch 0", "3 right\n"},
        {"--yaw 180 --pitch 0", "2 back\n"},        {"--pitch 90", "5 top\n"},
        {"--up z --yaw 0 --pitch 0", "6 bottom\n"}, {"--up -x --pitch 90", "4 left\n"},
    };
    for (size_t i = 0; i < COUNT_OF(VIEWS); i++) {
        assert_string_equal(
            assert_exits(0, "rastrum pick box.obj 16 16 --size 32x32 %s", VIEWS[i][0]).out,
            VIEWS[i][1]);
    }
    write_json("s.json", "{'size': [4, 4]}");
    assert_contains(assert_exits(2, "rastrum render s.json -o a.png --yaw 5").err,
                    "are for a model");
}

static uint8_t level_at(const char *path, size_t x, size_t y) {
    rast_image image;
    assert_true(rast_image_load(&image, path, NULL));
    const uint8_t level = image.pixels[4 * (y * (size_t)image.width + x)];
    rast_image_free(&image);
    return level;
}

TEST(the_lights_show_each_side_and_follow_the_camera) {
    need_importer();
    assert_exits(0, "rastrum render box.obj --size 64x64 -o a.png && rastrum render box.obj --size "
                    "64x64 --yaw 210 -o b.png && "
                    "rastrum diff a.png b.png --tolerance 1 --max-pixels 4");
    const uint8_t top = level_at("a.png", 32, 22), front = level_at("a.png", 18, 38),
                  side = level_at("a.png", 50, 33);
    assert_true(top < 255 && top > front + 10 && front > side + 10 && side > 100);
}

TEST(a_turntable_goes_once_round_and_stays_in_view) {
    need_importer();
    assert_exits(0, "rastrum render box.obj --frames 8 --yaw 0 --pitch 0 --size 64x64 -o t%%d.png "
                    "--labels t%%d.json");
    static const char *const SIDES[] = {"front", "right", "back", "left"};
    for (int frame = 0; frame < 8; frame++) {
        const rast_rect box = drawn_box(text_of("t%d.png", frame));
        assert_true(box.x > 0 && box.x + box.width < 64 && box.width > 32);
        assert_contains(read_text(text_of("t%d.json", frame)), SIDES[frame / 2]);
    }
    assert_null(strstr(read_text("t2.json"), "front"));
}

TEST(several_inputs_go_to_a_folder_and_a_bad_one_stops_no_other) {
    need_importer();
    write_text("bad.glb", "");
    write_box("other/box.obj", "", 1, 0);
    write_json("level.scene.json", "{'size': [4, 4]}");
    const Run result =
        assert_exits(2, "rastrum render box.obj bad.glb other/box.obj painted.obj level.scene.json "
                        "--size 32x32 -o out --ids 'out/{name}.npy' --json");
    assert_string_equal(result.err,
                        "rastrum: bad.glb: the file is empty\nrastrum: 1 of 5 inputs failed\n");
    assert_contains(result.out, "\"rendered\": 4");
    assert_string_equal(assert_exits(0, "cd out && LC_ALL=C ls | xargs").out,
                        "box.obj.npy box.obj.png level.npy level.png other_box.obj.npy "
                        "other_box.obj.png painted.npy painted.png\n");
    assert_exits(
        0, "rastrum render painted.obj --size 32x32 -o one.png && cmp one.png out/painted.png");
    assert_contains(assert_exits(2, "rastrum render box.obj painted.obj -o all.png").err,
                    "must be a folder");
    assert_exits(0, "rastrum render box.obj --size 8x8 -o '{name}/{name}.png' --labels '{name}/'");
    assert_true(file_exists("box/box.png") && file_exists("box/box.labels.json"));
}

TEST(no_output_replaces_a_file_that_a_model_refers_to) {
    need_importer();
    write_json("s.json", "{'size': [4, 4], 'meshes': {'m': {'file': 'painted.obj'}}}");
    static const char *const LINES[] = {"painted.obj -o box.png", "painted.obj --ids bumps.png",
                                        "painted.obj --labels paint.mtl", "s.json -o box.png",
                                        "box.obj painted.obj -o ."};
    for (size_t i = 0; i < COUNT_OF(LINES); i++) {
        assert_contains(assert_exits(2, "rastrum render --size 8x8 %s", LINES[i]).err,
                        "this file is an input");
        assert_exits(0, "cmp box.png bumps.png");
    }
    assert_true(file_exists("painted.png"));
}

TEST(a_warning_reaches_the_user_and_a_bad_file_leaves_no_output) {
    need_importer();
    assert_contains(
        assert_exits(0, "rm box.png && rastrum render painted.obj -o a.png --size 8x8").err,
        "warning: painted.obj: the texture box.png is missing");
    static const char *const ENDINGS[] = {"glb", "gltf", "obj", "ply", "stl", "fbx"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        assert_contains(assert_exits(2, "cp bumps.png bad.%s && rastrum render bad.%s -o b.png",
                                     ENDINGS[i], ENDINGS[i])
                            .err,
                        "rastrum: bad.");
    }
    assert_false(file_exists("b.png"));
}

// The loader stops at the first file of the library's name, even if that is no library.
TEST(without_assimp_a_model_is_unavailable_and_a_scene_still_draws) {
    write_text("none/libassimp.so.5", "");
    write_text("none/libassimp.so.6", "");
    write_json("s.json", "{'size': [4, 4]}");
    assert_contains(assert_exits(3, "LD_LIBRARY_PATH=none rastrum render box.obj -o a.png").err,
                    "install libassimp");
    assert_exits(0, "LD_LIBRARY_PATH=none rastrum render s.json -o a.png");
}

TEST(the_other_commands_take_a_model) {
    need_importer();
    write_json(
        "g/box.scene.json",
        "{'size': [32, 32], 'camera': {'type': 'perspective', 'eye': [1, 0.5, 6], 'target': [1, "
        "0.5, 0]}, "
        "'meshes': {'m': {'file': '../painted.obj'}}, 'draws': [{'mesh': 'm', 'tint': '#fff8'}]}");
    assert_exits(0, "rastrum test g --update && rastrum test g");
    assert_contains(assert_exits(0, "rastrum explain g/box.scene.json 16 16").out, "(front)");
    assert_contains(assert_exits(0, "rastrum explain box.obj 16 16 --size 32x32 --pitch 90").out,
                    "(top)");
    assert_contains(assert_exits(0, "rastrum bench box.obj --frames 1 --size 32x32 --json").out,
                    "median_ms");
    write_box("painted.obj", "", 1, 0.25);
    assert_contains(assert_exits(1, "rastrum test g").out, "front");
    shared_gl_context();
    assert_exits(0, "rastrum parity g box.obj --size 64x64");
}

TEST(every_sample_model_draws_and_its_encodings_agree) {
    need_importer();
    const Run result = assert_exits(
        0,
        "cd '%s' && find gltf obj ply stl -iregex '.*\\.\\(gltf\\|glb\\|obj\\|ply\\|stl\\)' "
        "-print0 | xargs -0 \"$RASTRUM\" render --size 48x48 --labels \"$OLDPWD/out\" --json",
        corpus_path(""));
    assert_contains(result.out, "\"failed\": 0");
    assert_string_equal(run("grep -L '\"pixels\"' out/*").out, "");
    assert_exits(0, "cmp out/glTF_Duck.gltf.labels.json out/glTF-Binary_Duck.glb.labels.json && "
                    "cmp out/glTF_Duck.gltf.labels.json out/glTF-Embedded_Duck.gltf.labels.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_model_fills_its_picture_at_any_scale_offset_and_shape, set_up),
        cmocka_unit_test_setup(the_view_follows_yaw_pitch_and_up, set_up),
        cmocka_unit_test_setup(the_lights_show_each_side_and_follow_the_camera, set_up),
        cmocka_unit_test_setup(a_turntable_goes_once_round_and_stays_in_view, set_up),
        cmocka_unit_test_setup(several_inputs_go_to_a_folder_and_a_bad_one_stops_no_other, set_up),
        cmocka_unit_test_setup(no_output_replaces_a_file_that_a_model_refers_to, set_up),
        cmocka_unit_test_setup(a_warning_reaches_the_user_and_a_bad_file_leaves_no_output, set_up),
        cmocka_unit_test_setup(without_assimp_a_model_is_unavailable_and_a_scene_still_draws,
                               set_up),
        cmocka_unit_test_setup(the_other_commands_take_a_model, set_up),
        cmocka_unit_test_setup(every_sample_model_draws_and_its_encodings_agree, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, close_gl_context);
}
