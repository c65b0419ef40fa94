// Keeps the benchmark working, on loads too small to time. No test here asserts a speed.
#include "tests/support/check.h"
#include "tests/support/command.h"
#include "tests/support/opengl.h"

#include <string.h>

#define TINY "benchmark --size 96x64 --amount 0.002 --frames 1 "

static const json_t *figure(const json_t *saved, const char *row, const char *column) {
    return json_object_get(json_object_get(json_object_get(saved, "rows"), row), column);
}

static void assert_measured(const json_t *saved, const char *row, const char *column) {
    if (!(json_number_value(json_object_get(figure(saved, row, column), "median")) > 0)) {
        fail_msg("'%s' has no figure for %s", row, column);
    }
}

static void every_set_runs_without_opengl(void **state) {
    (void)state;
    enter_scratch();
    assert_exits(0, TINY "--alone core wide threads growth memory files commands --json run.json "
                         "--chart run.svg");
    json_t *saved = run_json(run("cat run.json"));
    const char *name;
    const json_t *row;
    json_object_foreach(json_object_get(saved, "rows"), name, row) {
        assert_true(json_is_object(json_object_get(row, "rastrum")));
    }
    assert_measured(saved, "sprites +ids", "rastrum");
    assert_measured(saved, "write PNG: dense", "rival");
    assert_measured(saved, "diff: with a picture", "rastrum");
    assert_true(json_is_null(figure(saved, "sprites", "rival")));
    assert_exits(0, "grep -q '>sprites +ids<' run.svg && tail -1 run.svg | grep -q '^</svg>$'");
    json_decref(saved);
}

static void each_peer_draws_the_right_picture(void **state) {
    (void)state;
    enter_scratch();
    shared_gl_context();
    assert_exits(0, TINY "sprites tiles dense points wireframe to-texture --json run.json");
    json_t *saved = run_json(run("cat run.json"));
    assert_measured(saved, "to-texture", "rival");
    assert_measured(saved, "tiles", "sdl");
    assert_true(json_is_null(figure(saved, "dense", "sdl")));
    json_decref(saved);
}

// LP_PERF=no_blend makes llvmpipe leave out blending.
static void a_wrong_picture_gets_no_time(void **state) {
    (void)state;
    enter_scratch();
    if (!strstr(rast_context_describe(shared_gl_context()), "llvmpipe")) {
        print_message("skipped: only llvmpipe can be told to draw wrongly\n");
        skip();
    }
    assert_exits(1, "LP_PERF=no_blend " TINY "sprites --json run.json");
    json_t *saved = run_json(run("cat run.json"));
    assert_string_equal(json_string_value(figure(saved, "sprites", "rastrum")), "wrong");
    assert_string_equal(json_string_value(figure(saved, "sprites", "rival")), "wrong");
    json_decref(saved);
}

static void save_with_median(const char *median) {
    assert_exits(0, "sed 's/\"median\": [^,]*/\"median\": %s/' run.json > saved.json", median);
}

static void only_a_worse_row_fails_a_comparison(void **state) {
    (void)state;
    enter_scratch();
    assert_exits(0, TINY "--alone sprites --json run.json");
    save_with_median("1e9");
    assert_exits(0, TINY "--alone sprites --compare saved.json");
    save_with_median("1e-9");
    const Run worse = assert_exits(1, TINY "--alone sprites --compare saved.json");
    assert_contains(worse.out, "worse: sprites");
}

static void a_comparison_that_means_nothing_is_refused(void **state) {
    (void)state;
    enter_scratch();
    assert_exits(0, TINY "--alone sprites --json run.json");
    assert_exits(2, TINY "--alone sprites --compare run.json --seed 2");
    assert_exits(2, TINY "--alone dense --compare run.json");
    assert_exits(2, TINY "--alone sprites --compare run.json --json run.json");
    assert_exits(2, TINY "--alone sprites --compare missing.json");
    assert_contains(assert_exits(2, TINY "--alone sprite").err, "'sprites'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_set_runs_without_opengl),
        cmocka_unit_test(each_peer_draws_the_right_picture),
        cmocka_unit_test(a_wrong_picture_gets_no_time),
        cmocka_unit_test(only_a_worse_row_fails_a_comparison),
        cmocka_unit_test(a_comparison_that_means_nothing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, close_gl_context);
}
