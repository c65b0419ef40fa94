// Sheets, and the sprites, tile maps, text, boxes and voxels that wear them.
#include "tests/support/scenes.h"

#include <rastrum/sheet.h>

#include <math.h>

// Cells of 3x3 texels with a margin of 2 and a spacing of 1, on red.
enum { COLUMNS = 10, ROWS = 5, WIDTH = 2 + 4 * COLUMNS, HEIGHT = 2 + 4 * ROWS };
#define SHEET                                                                                      \
    "'textures': {'s': {'file': 's.png', 'grid': {'cell': [3, 3], 'margin': 2, 'spacing': 1}}}"

static uint32_t cell_color(int32_t cell) {
    return (uint32_t)(5 + 5 * cell) << 16 | 0xff;
}

static int set_up(void **state) {
    (void)state;
    uint32_t texels[HEIGHT][WIDTH];
    for (int32_t y = 0; y < HEIGHT; y++) {
        for (int32_t x = 0; x < WIDTH; x++) {
            const bool inside = x >= 2 && y >= 2 && x % 4 != 1 && y % 4 != 1;
            texels[y][x] = inside ? cell_color((y - 2) / 4 * COLUMNS + (x - 2) / 4) : 0xff0000ff;
        }
    }
    enter_scratch();
    write_png("s.png", WIDTH, HEIGHT, &texels[0][0]);
    return 0;
}

TEST(a_cell_shows_nothing_of_its_neighbours_at_any_scale) {
    static const char *const placements[] = {"'scale': 7.3, 'rotation': 31", "'scale': [-5, 9]",
                                             "'scale': 9, 'tiling': 200, 'uv_offset': -90"};
    for (size_t i = 0; i < COUNT_OF(placements); i++) {
        const Canvas canvas =
            draw_scene(text_of("{'size': [32, 32], " SHEET ", 'draws': [{'texture': 's', 'cell': "
                               "[3, 2], 'position': [16.3, 15.6], 'id': 1, %s}]}",
                               placements[i]));
        assert_true(canvas_count_id(&canvas, 1) > 400);
        assert_int_equal(canvas_count_color(&canvas, cell_color(23)), canvas_count_id(&canvas, 1));
        canvas_close(&canvas);
    }
}

TEST(time_chooses_a_frame) {
    rast_animation walk = {.cells = (const int32_t[]){4, 5, 9}, .count = 3, .fps = 10};
    for (int32_t frame = -300; frame < 300; frame++) {
        assert_int_equal(rast_animation_cell(&walk, (float)(frame / 10.0)),
                         walk.cells[(frame + 300) % 3]);
    }
    assert_int_equal(rast_animation_cell(&walk, 0.099F), 4);
    assert_int_equal(rast_animation_cell(&walk, NAN), 4);
    walk.once = true;
    assert_int_equal(rast_animation_cell(&walk, -1), 4);
    assert_int_equal(rast_animation_cell(&walk, 1e30F), 9);

    const Canvas canvas = draw_scene(
        "{'size': [8, 8], 'time': 2, " SHEET ", 'draws': [{'texture': 's', 'position': [1.5, 1.5], "
        "'cell': {'frames': [4, 5, 9], 'fps': 2}}, {'texture': 's', 'position': [5.5, 5.5], "
        "'cell': {'frames': [1, 2], 'loop': false}}]}");
    assert_int_equal(canvas_count_color(&canvas, cell_color(5)), 9);
    assert_int_equal(canvas_count_color(&canvas, cell_color(2)), 9);
    canvas_close(&canvas);
}

TEST(a_turned_tile_map_of_every_cell_has_no_cracks_and_no_bleed) {
    const char *rows = "[]";
    for (int32_t y = 0; y < ROWS; y++) {
        rows = text_of("%s, [%d", rows, y * COLUMNS);
        for (int32_t x = 1; x < COLUMNS; x++) {
            rows = text_of("%s, [%d, %d]", rows, x, y);
        }
        rows = text_of("%s]", rows);
    }
    const Canvas canvas = draw_scene(text_of(
        "{'size': [128, 96], " SHEET ", 'meshes': {'m': {'shape': 'tilemap', 'sheet': 's', 'cells':"
        "[%s]}}, 'draws': [{'mesh': 'm', 'position': [25, 0], 'rotation': 17, 'scale': 3.3, "
        "'blend': 'add', 'id': 1}]}",
        rows));
    size_t pure = 0;
    for (int32_t cell = 0; cell < COLUMNS * ROWS; cell++) {
        assert_in_range(canvas_count_color(&canvas, cell_color(cell)), 94, 102); // 9.9 squared
        pure += canvas_count_color(&canvas, cell_color(cell));
    }
    assert_int_equal(pure, canvas_count_id(&canvas, 1));
    canvas_close(&canvas);
}

static const char *tilemap_of(const char *keys) {
    return text_of("{'size': [12, 8], " SHEET ", 'meshes': {'m': {'shape': 'tilemap', 'sheet': "
                   "'s', %s}}, 'draws': [{'mesh': 'm'}]}",
                   keys);
}

TEST(text_is_a_tile_map) {
    assert_same_scenes(tilemap_of("'alphabet': 'aé€😀', 'text': '😀 a\\r\\n€é'"),
                       tilemap_of("'cells': [[3, -1, 0], [2, 1, null]]"));
    assert_same_scenes(tilemap_of("'text': ['A !', '0'], 'tile_size': 4"),
                       tilemap_of("'cells': [[33, 0, 1], [16]], 'tile_size': [4, 4]"));
}

// What the middle of the picture shows, from each of the six directions in the order of rast_face.
static void assert_faces(const char *mesh, const char *position, const int32_t cells[6]) {
    static const char *const eyes[] = {"5,0,0", "-5,0,0", "0,5,0", "0,-5,0", "0,0,5", "0,0,-5"};
    for (size_t face = 0; face < 6; face++) {
        const Canvas canvas = draw_scene(text_of(
            "{'size': [5, 5], " SHEET ", 'camera': {'type': 'perspective', 'eye': [%s]}, 'meshes': "
            "{'m': {'sheet': 's', %s}}, 'draws': [{'mesh': 'm', 'cull': 'back', 'position': "
            "[%s]}]}",
            eyes[face], mesh, position));
        assert_pixel(&canvas, 2, 2, cell_color(cells[face]));
        canvas_close(&canvas);
    }
}

TEST(each_face_of_a_box_or_block_has_its_cell) {
    assert_faces("'shape': 'box', 'cells': {'right': 1, 'left': 2, 'top': 3, 'bottom': 4, 'front': "
                 "45, 'back': 6}",
                 "0, 0", (const int32_t[]){1, 2, 3, 4, 45, 6});
    assert_faces("'shape': 'voxels', 'size': [1, 1, 1], 'layers': [['#']], 'blocks': {'#': {'cells'"
                 ": {'all': 1, 'sides': 2, 'top': 3, 'back': 4}}}",
                 "-0.5, -0.5, -0.5", (const int32_t[]){2, 2, 3, 1, 2, 4});
}

// A 3x2x2 volume from above, a pixel a column.
static const char *volume_of(const char *keys) {
    return text_of("{'size': [3, 2], " SHEET ", 'camera': {'type': 'orthographic', 'eye': [1.5, 9, "
                   "1], 'target': [1.5, 0, 1], 'height': 2}, 'meshes': {'m': {'shape': 'voxels', "
                   "'sheet': 's', 'size': [3, 2, 2], 'blocks': {'g': {'cells': 1, 'name': 'grass'},"
                   "'d': {'cells': 2, 'id': 0}}, %s}}, 'draws': [{'mesh': 'm'}]}",
                   keys);
}

TEST(blocks_are_picked_by_type_or_one_by_one) {
    const char *layers = "'layers': [['dg.', 'gdd'], ['g', ' .g']]";
    assert_same_scenes(volume_of(layers),
                       volume_of("'heights': [[2, 1], [1, 2, 2]], 'strata': 'gd', 'boxes': "
                                 "[{'block': '.', 'position': [1, 1, 1]}]"));
    const Canvas by_type = draw_scene(volume_of(layers));
    assert_int_equal(canvas_count_id(&by_type, rast_id_from_name("grass").value), 4);
    assert_int_equal(rast_target_id_at(by_type.target, 1, 1), 0);
    canvas_close(&by_type);

    const Canvas by_block = draw_scene(volume_of(text_of("%s, 'first_id': 100", layers)));
    static const int32_t expected[] = {106, 101, RAST_NO_ID, 103, 104, 111};
    for (int32_t i = 0; i < 6; i++) {
        assert_int_equal(rast_target_id_at(by_block.target, i % 3, i / 3), expected[i]);
    }
    canvas_close(&by_block);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_shows_nothing_of_its_neighbours_at_any_scale),
        cmocka_unit_test(time_chooses_a_frame),
        cmocka_unit_test(a_turned_tile_map_of_every_cell_has_no_cracks_and_no_bleed),
        cmocka_unit_test(text_is_a_tile_map),
        cmocka_unit_test(each_face_of_a_box_or_block_has_its_cell),
        cmocka_unit_test(blocks_are_picked_by_type_or_one_by_one),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
