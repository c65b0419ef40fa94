// The cmocka assertion for C projects, and the call behind it.
#include "tests/support/canvas.h"
#include "tests/support/command.h"

#include <rastrum/assert.h>

#include <stdlib.h>

static void draw_player(const Canvas *canvas, float x) {
    canvas_begin(canvas, rast_rgb(0x102030));
    rast_draw_sprite(canvas->ctx,
                     &(rast_sprite){.position = {x, 8, 0}, .size = {4, 4}, .id = rast_id(7)});
    canvas_end(canvas);
}

TEST(a_missing_golden_fails_until_approved) {
    enter_scratch();
    const Canvas canvas = canvas_open(24, 16);
    draw_player(&canvas, 8);
    rast_error error;
    assert_false(rast_golden_check(canvas.target, "g/menu.golden.png", NULL, &error));
    assert_contains(error.message, "g/menu.golden.png is missing");
    assert_string_equal(run("ls g").out, "menu.actual.ids.png\nmenu.actual.png\n");

    setenv("RASTRUM_UPDATE", "1", true);
    rast_assert_golden(canvas.target, "g/menu.golden.png");
    unsetenv("RASTRUM_UPDATE");
    rast_assert_golden(canvas.target, "g/menu.golden.png");
    assert_exits(0, "cmp g/menu.actual.png g/menu.golden.png");
    canvas_close(&canvas);
}

TEST(a_failure_names_the_entity_and_leaves_pictures) {
    enter_scratch();
    const Canvas canvas = canvas_open(24, 16);
    const rast_named_entity names[] = {{7, "player"}};
    draw_player(&canvas, 8);
    rast_assert_golden_with(
        canvas.target, "menu.png",
        &(rast_golden_desc){.entities = names, .entity_count = 1, .update = true});
    draw_player(&canvas, 9);
    rast_error error;
    assert_false(rast_golden_check(canvas.target, "menu.png", NULL, &error));
    assert_contains(error.message, "menu.png: 8 pixels differ");
    assert_contains(error.message, "player moved 1 px right");
    assert_exits(1, "rastrum diff menu.png menu.actual.png -o d.png");
    assert_exits(0, "cmp d.png menu.diff.png");
    rast_assert_golden_with(canvas.target, "menu.png", &(rast_golden_desc){.shift = true});
    canvas_close(&canvas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_golden_fails_until_approved),
        cmocka_unit_test(a_failure_names_the_entity_and_leaves_pictures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
