// What each key of a scene file draws.
#include "tests/support/scenes.h"

#include <fenv.h>
#include <math.h>

#define RED 0xff0000ff
#define GREEN 0x00ff00ff
#define BLUE 0x0000ffff
#define WHITE 0xffffffff
#define QUAD "'textures': {'quad': {'file': 'quad.png', 'filter': 'nearest', 'wrap': 'repeat'}}"

static int set_up(void **state) {
    (void)state;
    enter_scratch();
    write_png("quad.png", 2, 2, (const uint32_t[]){RED, GREEN, BLUE, WHITE});
    return 0;
}

// An 8x8 scene with the 2x2 texture "quad".
static const char *scene_of(const char *draws) {
    return text_of("{'size': [8, 8], " QUAD ", 'draws': [%s]}", draws);
}

// The colours in the four corners, row by row. Closes the canvas.
static void assert_corners(Canvas canvas, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    assert_pixel(&canvas, 0, 0, a);
    assert_pixel(&canvas, canvas.width - 1, 0, b);
    assert_pixel(&canvas, 0, canvas.height - 1, c);
    assert_pixel(&canvas, canvas.width - 1, canvas.height - 1, d);
    canvas_close(&canvas);
}

static size_t count_id_and_close(Canvas canvas, int32_t id) {
    const size_t count = canvas_count_id(&canvas, id);
    canvas_close(&canvas);
    return count;
}

static Canvas draw_quad(const char *keys) {
    return draw_scene(scene_of(text_of("{'texture': 'quad', 'position': [4, 4], %s}", keys)));
}

TEST(a_draw_without_a_mesh_has_its_textures_size) {
    const Canvas canvas = draw_quad("'id': 0");
    assert_int_equal(canvas_count_id(&canvas, 0), 4);
    assert_pixel(&canvas, 3, 3, RED);
    assert_pixel(&canvas, 4, 4, WHITE);
    canvas_close(&canvas);
}

TEST(scale_comes_before_a_clockwise_turn) {
    assert_corners(draw_quad("'scale': 4, 'rotation': 90"), BLUE, RED, WHITE, GREEN);
    assert_same_scenes(scene_of("{'position': [4, 4], 'scale': [6, 2], 'rotation': 90}"),
                       scene_of("{'matrix': [2,0,0,0, 0,6,0,0, 0,0,1,0, 4,4,0,1]}"));
}

TEST(explicit_zeros_are_not_defaults) {
    assert_corners(draw_quad("'scale': 4, 'tiling': 0"), RED, RED, RED, RED);
    assert_corners(draw_quad("'scale': 4, 'tint': [0, 0, 0, 0]"), 0, 0, 0, 0);
    assert_int_equal(count_id_and_close(draw_quad("'scale': 0, 'id': 1"), 1), 0);
    assert_int_equal(
        count_id_and_close(draw_quad("'tint': '#0000', 'alpha_cutoff': 0, 'id': 1"), 1), 4);
    assert_int_equal(count_id_and_close(draw_quad("'scissor': [0, 0, 0, 0], 'id': 1"), 1), 0);
    assert_int_equal(count_id_and_close(draw_quad("'range': [0, 0], 'id': 1"), 1), 0);
}

TEST(colours_in_every_form) {
    static const char *const forms[] = {"'#f60'",      "'#F60F'",
                                        "'#Ff6600'",   "'#ff6600ff'",
                                        "[1, 0.4, 0]", "{'unclamped': [2, 0.4, -1]}"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const Canvas canvas = draw_scene(text_of("{'size': [1, 1], 'background': %s}", forms[i]));
        assert_pixel(&canvas, 0, 0, 0xff6600ff);
        canvas_close(&canvas);
    }
}

TEST(uvs_scroll_with_the_scenes_time_or_the_callers) {
    assert_corners(
        draw_scene("{'size': [2, 2], 'time': 2, " QUAD ", 'draws': [{'texture': 'quad',"
                   "'position': [1, 1], 'uv_scroll': [0.25, 0], 'uv_offset': [0, 0.5]}]}"),
        WHITE, BLUE, GREEN, RED);
    assert_corners(draw_scene_file("scene.json", 1, &(rast_frame){.time = rast_value(0)}), BLUE,
                   WHITE, RED, GREEN);
}

TEST(a_texture_is_flipped_after_its_region_is_cut) {
    assert_corners(draw_scene("{'size': [1, 2], 'textures': {'t': {'file': 'quad.png', 'flip_y': "
                              "true, 'region': [1, 0, 1, 2]}}, 'draws': [{'texture': 't', "
                              "'position': [0.5, 1]}]}"),
                   WHITE, WHITE, GREEN, GREEN);
}

TEST(shapes_are_upright_and_face_the_front_under_every_camera) {
    static const char *const cameras[] = {
        "{'position': [-4, -4]}",
        "{'type': 'orthographic', 'eye': [0, 0, 50], 'height': 8}",
        "{'type': 'perspective', 'eye': [0, 0, 50], 'fov': 9}",
        "{'type': 'matrix', 'matrix': [0.25,0,0,0, 0,0.25,0,0, 0,0,-0.01,0, 0,0,0,1]}",
    };
    static const char *const shapes[] = {
        "'rect', 'size': 8, 'pivot': 0.5",
        "'circle', 'radius': 6",
        "'ring', 'radius': 6, 'inner_radius': 1",
        "'box', 'size': 8",
        "'sphere', 'radius': 6",
        "'polygon', 'points': [[-4, -4], [4, -4], [4, 4], [-4, 4]]",
    };
    for (size_t i = 0; i < COUNT_OF(cameras) * COUNT_OF(shapes); i++) {
        assert_corners(
            draw_scene(text_of("{'size': [8, 8], " QUAD ", 'camera': %s, 'meshes': {'m':"
                               "{'shape': %s}}, 'draws': [{'mesh': 'm', 'texture': "
                               "'quad', 'cull': 'back'}]}",
                               cameras[i % COUNT_OF(cameras)], shapes[i / COUNT_OF(cameras)])),
            RED, GREEN, BLUE, WHITE);
    }
}

TEST(another_size_scales_pixel_cameras_scissors_and_strokes) {
    write_json("scene.json",
               "{'size': [8, 8], 'camera': {'zoom': 2}, 'meshes': {'dot': {'topology': 'points', "
               "'positions': [[3, 3]]}}, 'draws': ["
               "{'id': 1, 'scale': 16, 'scissor': [0, 4, 3, 100]}, {'id': 2, 'scale': 2},"
               "{'id': 3, 'position': [7, 1], 'scale': 2, 'camera': {'type': 'pixels'}},"
               "{'id': 4, 'mesh': 'dot', 'point_size': 2}]}");
    const Canvas canvas = draw_scene_file("scene.json", 3, NULL);
    assert_int_equal(canvas_count_id(&canvas, 1), 9 * 12);
    for (int32_t id = 2; id <= 4; id++) {
        assert_int_equal(canvas_count_id(&canvas, id), 6 * 6);
    }
    canvas_close(&canvas);
}

TEST(a_callers_camera_leaves_a_draws_own_alone) {
    write_json("scene.json", scene_of("{'scale': 4, 'tint': '#f00'}, {'position': [8, 0], 'scale': "
                                      "4, 'tint': '#0f0', 'camera': {}}"));
    const rast_frame moved = {.camera = &(rast_camera){.position = {-8, -8}}};
    assert_corners(draw_scene_file("scene.json", 2, &moved), 0, GREEN, 0, RED);
}

TEST(arrays_take_topology_range_and_vertex_ids) {
    const Canvas canvas = draw_scene(
        "{'size': [8, 8], 'meshes': {'m': {'positions': [[0, 0], [0, 8], [8, 0], [8, 8]], 'ids': "
        "[0, 0, 5, 16777217], 'topology': 'triangle_strip'}}, 'draws': [{'mesh': 'm', 'id': 9, "
        "'range': [1, 3]}]}");
    assert_int_equal(canvas_count_id(&canvas, 16777217), 36);
    assert_int_equal(canvas_count_id(&canvas, RAST_NO_ID), 28);
    canvas_close(&canvas);
}

TEST(slots_choose_among_a_draws_textures) {
    assert_corners(draw_scene("{'size': [8, 8], " QUAD ", 'meshes': {'m': {'positions': [[0, 0], "
                              "[0, 8], [8, 0], [8, 8]], 'slots': [0, 0, 1, 0], 'indices': [0, 1, 2,"
                              "1, 2, 3]}}, 'draws': [{'mesh': 'm', 'textures': [null, 'quad']}]}"),
                   RED, WHITE, WHITE, WHITE);
}

TEST(blend_factors_are_gls) {
    assert_corners(draw_scene("{'size': [1, 1], 'background': '#f0f', 'draws': [{'scale': 4, "
                              "'blend': {'color': ['one', 'one', 'subtract'], 'alpha': ['one', "
                              "'zero']}}]}"),
                   GREEN, GREEN, GREEN, GREEN);
}

TEST(samples_and_linear_light_reach_the_target) {
    const char *half = "'size': [1, 1], 'background': '#000', 'draws': [{'scale': [1, 4]}]";
    const Canvas plain = draw_scene(text_of("{'samples': 4, %s}", half));
    const Canvas linear = draw_scene(text_of("{'samples': 4, 'linear': true, %s}", half));
    assert_near(canvas_pixel(&plain, 0, 0), grey(128), 1);
    assert_near(canvas_pixel(&linear, 0, 0), grey(188), 1);
    canvas_close(&plain);
    canvas_close(&linear);
}

TEST(children_take_their_parents_transform_tint_entity_and_state) {
    assert_same_scenes(
        scene_of("{'position': [4, 2], 'rotation': 90, 'scale': 2, 'tint': '#ff0', 'id': 3, "
                 "'scissor': [0, 0, 8, 6], 'children': [{'position': [2, 0], 'tint': '#0ff'}, "
                 "{'texture': 'quad', 'id': 4, 'children': [{'position': [0, 1.5]}]}]}"),
        scene_of("{'position': [4, 6], 'scale': 2, 'tint': '#0f0', 'id': 3, 'scissor': [0, 0, 8, "
                 "6]}, {'texture': 'quad', 'position': [4, 2], 'rotation': 90, 'scale': 2, 'tint': "
                 "'#ff0', 'id': 4}, {'position': [1, 2], 'scale': 2, 'tint': '#ff0', 'id': 4}"));
}

TEST(a_pass_is_a_texture_for_later_ones) {
    write_json("scene.json",
               "{'size': [8, 8], " QUAD ", 'passes': [{'name': 'a', 'size': [2, 2], 'texture': "
               "{'filter': 'nearest'}, 'draws': [{'texture': 'quad', 'position': [1, 1]}]}, "
               "{'name': 'b', 'draws': [{'texture': 'a', 'position': [4, 4], 'scale': [-4, 4]}]}], "
               "'draws': [{'texture': 'b', 'position': [4, 4], 'scale': [1, -1]}]}");
    // A pass with no size of its own follows the target's, so nothing is blurred.
    const Canvas canvas = draw_scene_file("scene.json", 3, NULL);
    assert_int_equal(canvas_count_color(&canvas, RED), 12 * 12);
    assert_corners(canvas, WHITE, BLUE, GREEN, RED);
}

TEST(a_scene_lists_its_entities_and_files) {
    write_json("levels/one.json",
               "{'size': [8, 8], 'textures': {'t': {'file': '../quad.png'}}, 'draws': [{'name': "
               "'hero'}, {'name': 'door', 'id': 7}, {'name': 'knob', 'id': 7}, {'name': 'hero'}]}");
    rast_context *ctx = rast_context_create(NULL, NULL);
    rast_scene *scene = rast_scene_load(ctx, "levels/one.json", NULL);
    assert_non_null(scene);
    const rast_scene_info *info = rast_scene_describe(scene);
    assert_int_equal(info->entity_count, 2);
    assert_string_equal(rast_scene_entity_name(scene, 7), "door");
    assert_string_equal(rast_scene_entity_name(scene, rast_id_from_name("hero").value), "hero");
    assert_null(rast_scene_entity_name(scene, 8));
    assert_int_equal(info->file_count, 2);
    assert_string_equal(info->files[1], "levels/../quad.png");
    rast_scene_destroy(scene);
    rast_context_destroy(ctx);
}

TEST(the_callers_rounding_mode_changes_nothing) {
    const char *path = checkout_path("golden/perspective.scene.json");
    const Canvas usual = draw_scene_file(path, 1, NULL);
    fesetround(FE_UPWARD);
    const Canvas upward = draw_scene_file(path, 1, NULL);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    assert_int_equal(canvas_hash(&usual), canvas_hash(&upward));
    canvas_close(&usual);
    canvas_close(&upward);
}

static size_t count_named(const Canvas *canvas, const char *name) {
    return canvas_count_id(canvas, rast_id_from_name(name).value);
}

// A left-handed camera, clockwise front faces and UVs from the bottom left.
TEST(unitys_conventions_show_each_face_from_its_own_side) {
    const Canvas canvas =
        draw_scene_file(checkout_path("golden/unity_conventions.scene.json"), 4, NULL);
    const double unit = canvas.height / 2.6, face = unit * unit * 4 / sqrt(20);
    assert_float_equal(count_named(&canvas, "top from above"), face, face / 50);
    assert_float_equal(count_named(&canvas, "reversed from below"), face, face / 50);
    assert_int_equal(count_named(&canvas, "top from below"), 0);
    assert_int_equal(count_named(&canvas, "reversed from above"), 0);
    assert_float_equal(count_named(&canvas, "split from above"), face / 2, face / 50);
    assert_float_equal(count_named(&canvas, "split from below"), face / 2, face / 50);
    // From above, the face at -x is on the left, with its texture's red quarter at the top left.
    assert_pixel(&canvas, 28, 30, 0xe04040ff);
    canvas_close(&canvas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_draw_without_a_mesh_has_its_textures_size),
        cmocka_unit_test(scale_comes_before_a_clockwise_turn),
        cmocka_unit_test(explicit_zeros_are_not_defaults),
        cmocka_unit_test(colours_in_every_form),
        cmocka_unit_test(uvs_scroll_with_the_scenes_time_or_the_callers),
        cmocka_unit_test(a_texture_is_flipped_after_its_region_is_cut),
        cmocka_unit_test(shapes_are_upright_and_face_the_front_under_every_camera),
        cmocka_unit_test(another_size_scales_pixel_cameras_scissors_and_strokes),
        cmocka_unit_test(a_callers_camera_leaves_a_draws_own_alone),
        cmocka_unit_test(arrays_take_topology_range_and_vertex_ids),
        cmocka_unit_test(slots_choose_among_a_draws_textures),
        cmocka_unit_test(blend_factors_are_gls),
        cmocka_unit_test(samples_and_linear_light_reach_the_target),
        cmocka_unit_test(children_take_their_parents_transform_tint_entity_and_state),
        cmocka_unit_test(a_pass_is_a_texture_for_later_ones),
        cmocka_unit_test(a_scene_lists_its_entities_and_files),
        cmocka_unit_test(the_callers_rounding_mode_changes_nothing),
        cmocka_unit_test(unitys_conventions_show_each_face_from_its_own_side),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
