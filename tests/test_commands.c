// render, pick and bench as a user runs them, and how they treat the files that they write.
#include "tests/support/command.h"
#include "tests/support/scenes.h"

#include <rastrum/image.h>

// Time moves the red texel one pixel to the left each second.
static int set_up(void **state) {
    (void)state;
    enter_scratch();
    write_png("strip.png", 4, 1, (const uint32_t[]){0xff, 0xff, 0xff, 0xff0000ff});
    write_json("s.json", "{'size': [4, 2], 'textures': {'t': {'file': 'strip.png', 'filter': "
                         "'nearest', 'wrap': 'repeat'}}, 'draws': [{'texture': 't', 'position': [2,"
                         "0.5], 'uv_scroll': [0.25, 0], 'id': 7, 'name': 'a\\u001b[2Jb'}]}");
    return 0;
}

static int32_t red_column(const char *path) {
    rast_image image;
    assert_true(rast_image_load(&image, path, NULL));
    int32_t x = 0;
    while (x < image.width && image.pixels[4 * (size_t)x] != 255) {
        x++;
    }
    rast_image_free(&image);
    return x;
}

static void assert_refused(const char *line, const char *message) {
    const Run result = assert_exits(2, "%s", line);
    assert_contains(result.err, message);
    assert_ptr_equal(strchr(result.err, '\n') + 1, strchr(result.err, 0));
    assert_string_equal(result.out, "");
}

TEST(render_writes_each_layer_at_the_size_and_time_asked_for) {
    json_t *result = run_json(assert_exits(0, "rastrum render s.json -o new/a.png --ids i.npy "
                                              "--depth d.npy --size 12x2 --time 1 --json"));
    assert_int_equal(json_integer_value(json_object_get(result, "width")), 12);
    json_decref(result);
    assert_int_equal(red_column("new/a.png"), 6);
    assert_int_equal(((const int32_t *)(read_bytes("i.npy").data + 128))[11], 7);
    assert_int_equal(read_bytes("d.npy").size, 128 + 12 * 2 * 4);
}

TEST(frames_are_numbered_and_the_same_on_any_threads) {
    assert_exits(0, "rastrum render s.json --frames 23 --fps 0.5 --time 1 -o 'a/%%s%%04d.png' "
                    "--ids a/%%d.png --threads 3 && rastrum render s.json --frames 23 --fps 0.5 "
                    "--time 1 -o 'b/%%s%%04d.png' --ids b/%%d.png --threads 1 && diff -r a b");
    for (int32_t frame = 0; frame < 23; frame++) {
        assert_int_equal(red_column(text_of("a/%%s%04d.png", frame)), frame % 2 ? 0 : 2);
    }
    assert_false(file_exists("a/23.png"));
}

TEST(standard_output_takes_a_png_or_raw_frames_in_order) {
    assert_exits(0, "rastrum render s.json -o - | cat > one.png");
    assert_int_equal(red_column("one.png"), 3);
    assert_exits(0, "rastrum render s.json -o - --frames 30 --fps 1 --threads 3 | cat > raw");
    const Bytes raw = read_bytes("raw");
    assert_int_equal(raw.size, 30 * 32);
    for (size_t frame = 0; frame < 30; frame++) {
        assert_int_equal(raw.data[frame * 32 + 4 * (3 - frame % 4)], 255);
    }
}

TEST(pick_names_the_entity_without_obeying_its_name) {
    assert_string_equal(assert_exits(0, "rastrum pick s.json 3 0").out, "7 a\\x1b[2Jb\n");
    assert_string_equal(assert_exits(0, "rastrum pick s.json 3 0 --json").out,
                        "{\"id\": 7, \"name\": \"a\\u001B[2Jb\"}\n");
    assert_string_equal(assert_exits(0, "rastrum pick --json s.json 3 1").out,
                        "{\"id\": -1, \"name\": null}\n");
    assert_refused("rastrum pick s.json 4 0", "(4, 0) is not a pixel of the 4x2 picture");
    assert_refused("rastrum pick s.json 0 -12", "cannot be negative");
}

TEST(bench_draws_what_render_draws) {
    json_t *result =
        run_json(assert_exits(0, "rastrum bench s.json --frames 3 --json -o b.png --ids b.npy"));
    assert_true(json_number_value(json_object_get(result, "median_ms")) > 0);
    json_decref(result);
    assert_exits(
        0, "rastrum render s.json -o r.png --ids r.npy && cmp r.png b.png && cmp r.npy b.npy");
}

TEST(help_has_an_example_and_mistakes_get_one_line) {
    static const char *const commands[] = {"render", "pick", "bench"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_contains(assert_exits(0, "rastrum --help").out, commands[i]);
        assert_contains(assert_exits(0, "rastrum %s --help", commands[i]).out,
                        text_of("Example:\n  rastrum %s ", commands[i]));
    }
    assert_string_equal(assert_exits(0, "rastrum --version").out, "rastrum " RAST_VERSION "\n");
    assert_refused("rastrum rendre", "did you mean 'render'?");
    assert_refused("rastrum --json pick s.json 0 0", "the command comes first");
    assert_refused("rastrum render s.json --thraeds 2", "did you mean '--threads'?");
    assert_refused("rastrum render s.json -o", "--output needs a value");
    assert_refused("rastrum render s.json", "nothing to write");
    assert_refused("rastrum render -o a.png", "too few arguments");
    assert_refused("rastrum render s.json -o a.png --size 99999x1", "from 1 to 16384 a side");
    assert_refused("rastrum render s.json -o a.png --time 0,5", "expected a number");
    assert_refused("rastrum render s.json -o a.png --frames 2", "must hold %04d");
    assert_refused("rastrum render s.json -o a.jpg", "it writes .png, not .jpg");
    assert_refused("rastrum render s.json -o - --json", "cannot share standard output");
    assert_refused("rastrum render gone.json -o a.png", "gone.json: cannot read");
    assert_false(file_exists("a.png"));
}

TEST(no_output_replaces_an_input_or_another_output) {
    assert_exits(0, "cp strip.png kept; ln -s strip.png link.png; ln strip.png hard0.png; "
                    "ln -s later.png dangling.png");
    assert_refused("rastrum render s.json -o ./strip.png", "this file is an input");
    assert_refused("rastrum render s.json -o a.png --ids link.png", "this file is an input");
    assert_refused("rastrum render s.json -o missing/../strip.png", "this file is an input");
    assert_refused("rastrum render s.json -o hard%d.png --frames 2", "this file is an input");
    assert_refused("rastrum bench s.json -o s.json", "this file is an input");
    assert_refused("rastrum render s.json -o d/a.png --ids d/./a.png", "two outputs");
    assert_refused("rastrum render s.json -o later.png --ids dangling.png", "two outputs");
    assert_refused("rastrum render s.json -o - --ids -", "two outputs");
    assert_exits(0, "cmp strip.png kept && rastrum render s.json -o /dev/null --ids /dev/null");
    assert_false(file_exists("a.png"));
}

TEST(links_pipes_and_permissions_survive) {
    assert_exits(0, "ln -s real.png link.png && rastrum render s.json -o link.png && "
                    "chmod 640 real.png && rastrum render s.json -o link.png --time 1 && "
                    "test -L link.png && test $(stat -c %%a real.png) = 640");
    assert_int_equal(red_column("real.png"), 2);
    assert_exits(0, "mkfifo pipe; cat pipe > piped.png & rastrum render s.json -o pipe && wait && "
                    "test -p pipe && rastrum render s.json -o /dev/stdout | cmp - piped.png");
    assert_int_equal(red_column("piped.png"), 3);
}

TEST(a_failed_write_is_reported_and_leaves_old_files_whole) {
    write_text("out/a.png", "old");
    write_text("out/i.npy", "old");
    assert_refused("ulimit -f 8; rastrum render s.json --size 64x64 -o out/a.png --ids out/i.npy",
                   "out/i.npy: cannot write: File too large");
    assert_refused("rastrum render s.json -o out/a.png --ids /dev/full", "No space left on device");
    assert_refused("rastrum render s.json -o out/a.png/b.png", "Not a directory");
    assert_refused("rastrum pick s.json 0 0 > /dev/full", "cannot write to standard output");
    assert_string_equal(assert_exits(0, "ls -A out; cat out/*").out, "a.png\ni.npy\noldold");
    const Run closed =
        run("{ rastrum render s.json -o - --frames 9999 --size 99x99; echo $? >&2; } "
            "| head -c 1");
    assert_contains(closed.err, "the reader has closed the pipe\n2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(render_writes_each_layer_at_the_size_and_time_asked_for, set_up),
        cmocka_unit_test_setup(frames_are_numbered_and_the_same_on_any_threads, set_up),
        cmocka_unit_test_setup(standard_output_takes_a_png_or_raw_frames_in_order, set_up),
        cmocka_unit_test_setup(pick_names_the_entity_without_obeying_its_name, set_up),
        cmocka_unit_test_setup(bench_draws_what_render_draws, set_up),
        cmocka_unit_test_setup(help_has_an_example_and_mistakes_get_one_line, set_up),
        cmocka_unit_test_setup(no_output_replaces_an_input_or_another_output, set_up),
        cmocka_unit_test_setup(links_pipes_and_permissions_survive, set_up),
        cmocka_unit_test_setup(a_failed_write_is_reported_and_leaves_old_files_whole, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
