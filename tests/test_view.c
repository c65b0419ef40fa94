// What of the viewer needs no display. viewer/run.sh drives the real window.
#include "cli/view/layout.h"
#include "tests/support/check.h"
#include "tests/support/command.h"

static int set_up(void **state) {
    (void)state;
    enter_scratch();
    write_json("s.json", "{'size': [4, 4]}");
    return 0;
}

// X11 has a pixel for each point, so this cannot be seen under Xvfb.
TEST(the_mouse_picks_the_same_pixel_at_any_density) {
    const Size picture = {100, 50}, points = {400, 300};
    for (int32_t quarters = 4; quarters <= 12; quarters += 2) {
        const Size pixels = {points.width * quarters / 4, points.height * quarters / 4};
        const Layout layout = layout_fit(picture, pixels, 1, (Spot){0});
        for (int32_t at = 0; at < 300; at++) {
            const Spot spot = spot_from_points(at, at, points, pixels);
            assert_int_equal(layout_column(&layout, spot.x), at / 4);
            assert_int_equal(layout_row(&layout, spot.y),
                             at >= 50 && at < 250 ? (at - 50) / 4 : -1);
        }
    }
}

TEST(just_outside_the_picture_is_not_its_first_pixel) {
    const Layout layout = layout_fit((Size){10, 10}, (Size){100, 100}, 2, (Spot){60, 0});
    assert_int_equal(layout_column(&layout, 9.5), -1);
    assert_int_equal(layout_column(&layout, 10.5), 0);
    assert_int_equal(layout_row(&layout, 0.5), 2);
}

TEST(with_no_display_or_no_sdl_the_viewer_is_unavailable) {
    assert_exits(3, "SDL_VIDEODRIVER=dummy rastrum view s.json");
    write_text("none/libSDL2-2.0.so.0", "");
    assert_contains(assert_exits(3, "LD_LIBRARY_PATH=none rastrum view s.json").err,
                    "install libsdl2");
    assert_contains(assert_exits(2, "rastrum view gone.json").err, "gone.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_mouse_picks_the_same_pixel_at_any_density, set_up),
        cmocka_unit_test_setup(just_outside_the_picture_is_not_its_first_pixel, set_up),
        cmocka_unit_test_setup(with_no_display_or_no_sdl_the_viewer_is_unavailable, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
