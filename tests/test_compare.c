// Pixel comparison, and the description of changes by entity, on pictures made of boxes.
#include "common/compare/changes.h"
#include "common/compare/paint.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 80, FLOOR = 1, PLAYER = 2, COIN = 3, WALL = 4, KEEP_ID = -2 };

typedef struct Canvas {
    uint8_t pixels[SIDE * SIDE * 4];
    int32_t ids[SIDE * SIDE];
} Canvas;

// A list of boxes ends with one of no width.
typedef struct Box {
    int32_t x, y, width, height;
    uint32_t rgba;
    int32_t id;
} Box;

#define BOXES(...) ((const Box[]){__VA_ARGS__, {0}})
#define GROUND ((Box){0, 0, SIDE, SIDE, 0x204020ff, FLOOR})
#define HERO(x, y) ((Box){x, y, 10, 12, 0xff8000ff, PLAYER})

static const rast_named_entity NAMES[] = {
    {FLOOR, "floor"}, {PLAYER, "player"}, {COIN, "coin"}, {WALL, "wall"}};

static Picture draw(Canvas *canvas, const Box *boxes) {
    const Picture picture = {SIDE,        SIDE,  canvas->pixels, false,
                             canvas->ids, NAMES, COUNT_OF(NAMES)};
    memset(canvas->pixels, 0, sizeof canvas->pixels);
    memset(canvas->ids, 0xff, sizeof canvas->ids);
    for (const Box *box = boxes; box->width; box++) {
        for (int32_t i = 0; i < box->width * box->height; i++) {
            const int32_t x = box->x + i % box->width, y = box->y + i / box->width;
            if (picture_contains(&picture, x, y)) {
                const size_t at = pixel_index(&picture, x, y);
                paint_pixel(canvas->pixels, at, box->rgba >> 8);
                canvas->pixels[at * 4 + 3] = (uint8_t)box->rgba;
                canvas->ids[at] = box->id == KEEP_ID ? canvas->ids[at] : box->id;
            }
        }
    }
    return picture;
}

static Difference compare_pictures(Picture a, Picture b, Tolerance tolerance) {
    Difference difference;
    assert_true(difference_find(&difference, &a, &b, &tolerance, NULL));
    difference_free(&difference);
    return difference;
}

static Difference compare(const Box *before, const Box *after, Tolerance tolerance) {
    Canvas a, b;
    return compare_pictures(draw(&a, before), draw(&b, after), tolerance);
}

static const char *changes_between(Picture a, Picture b) {
    Difference difference;
    assert_true(difference_find(&difference, &a, &b, &(Tolerance){0}, NULL));
    Text lines = {0};
    changes_describe(&a, &b, &difference, 3, &lines);
    const char *text = text_of("%s", text_string(&lines));
    text_free(&lines);
    difference_free(&difference);
    return text;
}

static const char *changes(const Box *before, const Box *after) {
    Canvas a, b;
    return changes_between(draw(&a, before), draw(&b, after));
}

TEST(one_level_everywhere_fails) {
    const Box *a = BOXES({0, 0, SIDE, SIDE, 0x808080ff, 1});
    const Box *b = BOXES({0, 0, SIDE, SIDE, 0x818181ff, 1});
    const Difference exact = compare(a, b, (Tolerance){0});
    assert_false(exact.passed);
    assert_int_equal(exact.differing, SIDE * SIDE);
    assert_int_equal(exact.max_delta, 1);
    assert_true(fabs(exact.psnr - 48.1308) < 1e-4); // 20 log10(255)
    const Difference lenient = compare(a, b, (Tolerance){.levels = 1});
    assert_true(lenient.passed);
    assert_int_equal(lenient.tolerated, SIDE * SIDE);
}

TEST(counts_and_bounds_the_pixels) {
    const Box *speckled =
        BOXES(GROUND, {70, 5, 1, 1, 0x204029ff, FLOOR}, {3, 9, 2, 1, 0x204025ff, FLOOR});
    const Difference found = compare(BOXES(GROUND), speckled, (Tolerance){.max_pixels = 2});
    assert_false(found.passed);
    assert_int_equal(found.differing, 3);
    assert_int_equal(found.max_delta, 9);
    assert_memory_equal(&found.box, (&(rast_rect){3, 5, 68, 5}), sizeof found.box);
    assert_true(compare(BOXES(GROUND), speckled, (Tolerance){.max_pixels = 3}).passed);
    assert_int_equal(compare(BOXES(GROUND), speckled, (Tolerance){.levels = 5}).differing, 1);
}

TEST(alpha_counts_but_hidden_colour_does_not) {
    const Box *clear_white = BOXES({0, 0, 4, 4, 0xffffff00, 1});
    assert_true(compare(clear_white, BOXES({0, 0, 4, 4, 0x12345600, 1}), (Tolerance){0}).passed);
    const Difference found =
        compare(clear_white, BOXES({0, 0, 4, 4, 0xffffffff, 1}), (Tolerance){0});
    assert_int_equal(found.differing, 16);
    assert_int_equal(found.max_delta, 255);
}

TEST(sixteen_bits_are_compared_in_full) {
    const Picture deep = {1, 1, (uint16_t[]){257 * 7, 0, 65535, 65535}, .deep = true};
    const Picture near = {1, 1, (uint16_t[]){257 * 7 + 1, 0, 65535, 65535}, .deep = true};
    const Picture shallow = {1, 1, (uint8_t[]){7, 0, 255, 255}, .deep = false};
    assert_true(compare_pictures(deep, shallow, (Tolerance){0}).passed);
    assert_int_equal(compare_pictures(deep, near, (Tolerance){0}).max_delta, 1);
    assert_int_equal(compare_pictures(shallow, near, (Tolerance){0}).bits, 16);
}

TEST(no_tolerance_excuses_another_size) {
    const uint8_t pixels[24] = {0};
    const Difference found =
        compare_pictures((Picture){3, 2, .pixels = pixels}, (Picture){2, 3, .pixels = pixels},
                         (Tolerance){.levels = 255, .max_pixels = 100});
    assert_false(found.passed);
    assert_int_equal(found.differing, 4);
}

TEST(ids_are_beyond_the_levels) {
    const Difference found = compare(BOXES({0, 0, 2, 2, 0xff, 7}), BOXES({0, 0, 2, 2, 0xff, 8}),
                                     (Tolerance){.levels = 255});
    assert_int_equal(found.ids, 4);
    assert_int_equal(found.colors, 0);
    assert_false(found.passed);
}

TEST(a_mask_leaves_pixels_out) {
    Canvas canvas;
    const Picture mask =
        draw(&canvas, BOXES({0, 0, SIDE, SIDE, 0xff, 0}, {20, 20, 10, 11, ~0U, 0}));
    const Tolerance masked = {.ignore = &mask};
    assert_int_equal(compare(BOXES(GROUND), BOXES(GROUND, HERO(20, 20)), masked).differing, 10);

    Difference difference;
    rast_error error;
    const Picture white = draw(&canvas, BOXES({0, 0, SIDE, SIDE, ~0U, 0}));
    assert_false(difference_find(&difference, &white, &white, &masked, &error));
    assert_contains(error.message, "nothing to compare");
}

TEST(the_shift_forgives_edges_only) {
    const Tolerance shift = {.shift = true};
    const Box *start = BOXES(GROUND, HERO(20, 20));
    const Box half_covered = {30, 20, 1, 12, 0x906010ff, FLOOR};
    const Box blue_fringe = {30, 20, 1, 12, 0x9060ffff, FLOOR};
    assert_true(compare(start, BOXES(GROUND, HERO(21, 19)), shift).passed);
    assert_true(compare(start, BOXES(GROUND, HERO(20, 20), half_covered), shift).passed);
    assert_false(compare(start, BOXES(GROUND, HERO(20, 20), blue_fringe), shift).passed);
    assert_false(compare(start, BOXES(GROUND, HERO(22, 20)), shift).passed);
    const Box *speck = BOXES(GROUND, {5, 5, 1, 1, ~0U, KEEP_ID});
    assert_false(compare(speck, BOXES(GROUND), shift).passed);
    assert_false(compare(BOXES(GROUND), speck, shift).passed);
    assert_false(compare(BOXES(GROUND), BOXES(GROUND, {5, 5, 9, 9, 0x204021ff, 1}), shift).passed);
}

TEST(a_move_is_blamed_on_the_mover) {
    const Box *start = BOXES(GROUND, HERO(20, 20));
    assert_string_equal(changes(start, BOXES(GROUND, HERO(23, 20))), "player moved 3 px right\n");
    assert_string_equal(changes(start, BOXES(GROUND, HERO(2, 60))),
                        "player moved 18 px left and 40 px down\n");
    assert_string_equal(changes(BOXES(HERO(20, 20)), BOXES(HERO(20, 19))),
                        "player moved 1 px up\n");
    const Box coin = {29, 22, 3, 3, 0xffff00ff, COIN};
    assert_string_equal(
        changes(BOXES(GROUND, coin, HERO(20, 20)), BOXES(GROUND, coin, HERO(21, 20))),
        "player moved 1 px right\n");
}

TEST(a_move_is_seen_though_cut_off) {
    assert_string_equal(changes(BOXES(GROUND, HERO(68, 20)), BOXES(GROUND, HERO(74, 20))),
                        "player moved 6 px right\n");
    const Box wall = {32, 0, 20, SIDE, 0x808080ff, WALL};
    assert_string_equal(
        changes(BOXES(GROUND, HERO(20, 20), wall), BOXES(GROUND, HERO(25, 20), wall)),
        "player moved 5 px right\n");
}

TEST(growing_is_not_moving) {
    const Box *small = BOXES(GROUND, HERO(20, 20));
    const Box *large = BOXES(GROUND, HERO(20, 20), HERO(21, 20));
    assert_string_equal(
        changes(small, large),
        "player grew: 120 px in 10x12 at (20, 20) became 132 px in 11x12 at (20, 20)\n");
    assert_contains(changes(large, small), "player shrank");
}

TEST(entities_come_and_go) {
    const Box *with = BOXES(GROUND, {5, 6, 4, 4, 0xffff00ff, COIN});
    assert_string_equal(changes(with, BOXES(GROUND)), "coin is missing\n");
    assert_string_equal(changes(BOXES(GROUND), with), "coin is new: 4x4 at (5, 6)\n");
    assert_string_equal(changes(with, BOXES(GROUND, {5, 6, 4, 4, 0xffff00ff, KEEP_ID})),
                        "coin is missing from the IDs, though the colours are the same\n");
    assert_string_equal(changes(with, BOXES(GROUND, {5, 6, 4, 4, 0x0000ffff, 50})),
                        "coin is missing\nentity 50 is new: 4x4 at (5, 6)\n");
}

TEST(colours_change) {
    assert_string_equal(changes(BOXES(GROUND, HERO(20, 20)),
                                BOXES({0, 0, SIDE, SIDE, 0x204021ff, FLOOR}, HERO(20, 20))),
                        "floor changed colour (6280 of 6280 px)\n");
    assert_string_equal(changes(BOXES(HERO(20, 20)), BOXES(HERO(20, 20), {0, 0, 2, 2, ~0U, -1})),
                        "the background, or a draw with no ID, changed colour (4 px)\n");
}

TEST(ids_change) {
    const Box coin = {50, 6, 4, 4, 0xffff00ff, COIN};
    assert_string_equal(changes(BOXES(GROUND, coin), BOXES(GROUND, {50, 6, 4, 4, 0xffff00ff, 9})),
                        "coin has a new ID (9, was 3)\n");

    // Only the golden's names can tell this from one entity going and another coming.
    Canvas a, b;
    Picture after = draw(&b, BOXES(GROUND, {60, 6, 4, 4, 0xffff00ff, 9}));
    after.names = (rast_named_entity[]){{9, "coin"}};
    after.name_count = 1;
    assert_string_equal(changes_between(draw(&a, BOXES(GROUND, coin)), after),
                        "coin has a new ID (9, was 3) and moved 10 px right\n");

    assert_string_equal(
        changes(BOXES(GROUND, coin), BOXES(GROUND, {50, 6, 4, 4, 0xffff00ff, WALL})),
        "wall, which was coin, has a new ID (4, was 3)\n");
}

TEST(the_largest_changes_come_first) {
    const Box *crowd = BOXES({0, 0, 1, 1, 0xff, 11}, {10, 0, 3, 1, 0xff, 13},
                             {20, 0, 4, 1, 0xff, INT32_MIN}, {30, 0, 2, 1, 0xff, 0}, GROUND);
    assert_string_equal(changes(crowd, BOXES(GROUND)), "");
    assert_string_equal(changes(BOXES(crowd[0], crowd[1], crowd[2], crowd[3]), (Box[]){{0}}),
                        "entity -2147483648 is missing\nentity 13 is missing\n"
                        "entity 0 is missing\nand 1 more\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_level_everywhere_fails),
        cmocka_unit_test(counts_and_bounds_the_pixels),
        cmocka_unit_test(alpha_counts_but_hidden_colour_does_not),
        cmocka_unit_test(sixteen_bits_are_compared_in_full),
        cmocka_unit_test(no_tolerance_excuses_another_size),
        cmocka_unit_test(ids_are_beyond_the_levels),
        cmocka_unit_test(a_mask_leaves_pixels_out),
        cmocka_unit_test(the_shift_forgives_edges_only),
        cmocka_unit_test(a_move_is_blamed_on_the_mover),
        cmocka_unit_test(a_move_is_seen_though_cut_off),
        cmocka_unit_test(growing_is_not_moving),
        cmocka_unit_test(entities_come_and_go),
        cmocka_unit_test(colours_change),
        cmocka_unit_test(ids_change),
        cmocka_unit_test(the_largest_changes_come_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
