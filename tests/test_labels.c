// Output for data sets: the IDs in a rectangle, labels, false colour, and a camera that orbits.
#include "common/compare/picture.h"
#include "common/draw/vector.h"
#include "tests/support/command.h"
#include "tests/support/models.h"

#include <rastrum/image.h>

enum { NPY_HEADER = 128, WIDTH = 96, HEIGHT = 64 };

static int set_up(void **state) {
    (void)state;
    enter_scratch();
    write_json("s.json", "{'size': [96, 64], 'samples': 4, 'camera': {'type': 'perspective', "
                         "'eye': [0, 2, 6], 'orbit': 90}, "
                         "'meshes': {'ball': {'shape': 'sphere', 'radius': 1}}, 'draws': ["
                         "{'mesh': 'ball', 'position': [2, 0, 0], 'id': 0, 'name': 'say "
                         "\\'hi\\''}, {'mesh': 'ball', 'id': -2}]}");
    return 0;
}

static void assert_visible(const rast_visible *seen, int32_t id, int32_t pixels, rast_rect box) {
    assert_int_equal(seen->id, id);
    assert_int_equal(seen->pixels, pixels);
    assert_memory_equal(&seen->box, &box, sizeof box);
}

TEST(a_rectangle_lists_only_what_is_inside_it) {
    const Canvas canvas = draw_scene(
        "{'size': [16, 8], 'meshes': {'r': {'shape': 'rect', 'size': [6, 4]}}, 'draws': ["
        "{'mesh': 'r', 'position': [1, 1], 'id': 2147483647}, {'mesh': 'r', 'position': [4, 3], "
        "'id': -2}]}");
    rast_id_list list;
    assert_true(rast_target_list_ids(canvas.target, NULL, &list, NULL));
    assert_int_equal(list.count, 2);
    assert_visible(&list.items[0], -2, 24, (rast_rect){4, 3, 6, 4});
    assert_visible(&list.items[1], INT32_MAX, 18, (rast_rect){1, 1, 6, 4});
    rast_id_list_free(&list);
    assert_true(
        rast_target_list_ids(canvas.target, &(rast_rect){8, -5, INT32_MAX, 10}, &list, NULL));
    assert_int_equal(list.count, 1);
    assert_visible(&list.items[0], -2, 4, (rast_rect){8, 3, 2, 2});
    rast_id_list_free(&list);
    assert_true(rast_target_list_ids(canvas.target, &(rast_rect){99, 0, 4, 4}, &list, NULL));
    assert_int_equal(list.count, 0);
    canvas_close(&canvas);
}

TEST(a_list_holds_an_id_for_each_pixel) {
    const Canvas canvas = canvas_open(40, 40);
    canvas_begin(&canvas, rast_rgb(0));
    for (int32_t y = 0; y < 40; y++) {
        for (int32_t x = 0; x < 40; x++) {
            rast_draw_sprite(canvas.ctx,
                             &(rast_sprite){.position = {(float)x + 0.5F, (float)y + 0.5F, 0},
                                            .id = rast_id((40 * y + x) << 20)});
        }
    }
    canvas_end(&canvas);
    rast_id_list list;
    assert_true(rast_target_list_ids(canvas.target, NULL, &list, NULL));
    assert_int_equal(list.count, 1600);
    for (int32_t i = 0; i < 1600; i++) {
        assert_visible(&list.items[i], i << 20, 1, (rast_rect){i % 40, i / 40, 1, 1});
    }
    rast_id_list_free(&list);
    canvas_close(&canvas);
}

static Matrix camera_matrix(const json_t *labels, const char *key) {
    Matrix matrix;
    for (size_t i = 0; i < 16; i++) {
        matrix.m[i] = json_number_value(
            json_array_get(json_object_get(json_object_get(labels, "camera"), key), i));
    }
    return matrix;
}

// Each pixel of the entity has its colour, and a depth that the matrices take back to its ball.
static void check_entity(const json_t *labels, json_t *entity, int frame) {
    int id, pixels, box[4];
    const char *color;
    assert_int_equal(json_unpack(entity, "{si si s[iiii] ss}", "id", &id, "pixels", &pixels, "bbox",
                                 &box[0], &box[1], &box[2], &box[3], "color", &color),
                     0);
    const int32_t *ids = (const int32_t *)(read_bytes(text_of("i%d.npy", frame)).data + NPY_HEADER);
    const float *depths = (const float *)(read_bytes(text_of("d%d.npy", frame)).data + NPY_HEADER);
    const Matrix view = camera_matrix(labels, "view"),
                 projection = camera_matrix(labels, "projection");
    const Vector center = matrix_apply(&view, (Vector){id == 0 ? 2 : 0, 0, 0});
    rast_image painted;
    assert_true(rast_image_load(&painted, text_of("c%d.png", frame), NULL));
    PixelBounds bounds = NO_PIXELS;
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const int32_t x = i % WIDTH, y = i / WIDTH;
        assert_int_equal(ids[i] == RAST_NO_ID, isinf(depths[i]) != 0);
        if (ids[i] == id) {
            const uint8_t *rgb = painted.pixels + 4 * (size_t)i;
            assert_string_equal(text_of("#%02x%02x%02x", rgb[0], rgb[1], rgb[2]), color);
            // The first of four samples lies at (3, 1) eighths of the pixel.
            const Vector ray = {(2 * (x + 0.375) / WIDTH - 1) / projection.m[0],
                                (1 - 2 * (y + 0.125) / HEIGHT) / projection.m[5], -1};
            assert_true(fabs(magnitude(minus(scaled(ray, depths[i]), center)) - 1) < 0.005);
            pixel_bounds_add(&bounds, x, y);
            pixels--;
        }
    }
    const rast_rect counted = pixel_bounds_rect(&bounds);
    assert_memory_equal(&counted, box, sizeof box);
    assert_int_equal(pixels, 0);
    rast_image_free(&painted);
}

TEST(labels_ids_depth_and_false_colour_agree_in_every_frame) {
    assert_exits(0, "rastrum render s.json --frames 3 --fps 2 --ids i%%d.npy --depth d%%d.npy "
                    "--id-colors c%%d.png --labels l%%d.json");
    for (int frame = 0; frame < 3; frame++) {
        json_t *labels = json_load_file(text_of("l%d.json", frame), 0, NULL);
        const json_t *entities = json_object_get(labels, "entities");
        assert_true(json_number_value(json_object_get(labels, "time")) == frame / 2.0);
        assert_int_equal(json_array_size(entities), 2);
        assert_true(json_is_null(json_object_get(json_array_get(entities, 0), "name")));
        assert_string_equal(json_string_value(json_object_get(json_array_get(entities, 1), "name")),
                            "say \"hi\"");
        check_entity(labels, json_array_get(entities, 0), frame);
        check_entity(labels, json_array_get(entities, 1), frame);
        json_decref(labels);
    }
}

TEST(an_orbit_is_the_camera_moved_round_its_target) {
    const char *scene =
        "{'size': [32, 32], 'time': %d, 'camera': {'type': 'perspective', 'target': [1, 0, 0], "
        "%s}, "
        "'meshes': {'b': {'shape': 'box', 'size': [1, 2, 3]}}, 'draws': [{'mesh': 'b', 'id': 1}]}";
    assert_same_scenes(text_of(scene, 3, "'eye': [1, 2, 6], 'orbit': 30"),
                       text_of(scene, 0, "'eye': [7, 2, 0]"));
    assert_same_scenes(text_of(scene, 1, "'eye': [7, 0, 2], 'up': [0, 0, 1], 'orbit': -90"),
                       text_of(scene, 0, "'eye': [1, -6, 2], 'up': [0, 0, 1]"));
    assert_contains(scene_refusal("{'size': [4, 4], 'draws': [{'camera': {'type': 'perspective', "
                                  "'eye': [0, 0, 1], 'orbit': 1}}]}"),
                    "draws[0].camera.orbit: only the camera of a scene or a pass");
}

TEST(a_far_models_labels_keep_its_own_coordinates) {
    need_importer();
    write_text("far.obj",
               "v 4999999 -1 7\nv 5000001 -1 7\nv 5000001 1 7\nv 4999999 1 7\nf 1 2 3 4\n");
    json_t *labels =
        run_json(assert_exits(0, "rastrum render far.obj --size 8x8 --yaw 0 --pitch 0 --labels -"));
    const Matrix view = camera_matrix(labels, "view"),
                 projection = camera_matrix(labels, "projection");
    const Vector corner = matrix_apply(&view, (Vector){5000001, 1, 7});
    assert_true(fabs(corner.x * projection.m[0] / -corner.z - 0.92) < 1e-4);
    json_decref(labels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_rectangle_lists_only_what_is_inside_it, set_up),
        cmocka_unit_test_setup(a_list_holds_an_id_for_each_pixel, set_up),
        cmocka_unit_test_setup(labels_ids_depth_and_false_colour_agree_in_every_frame, set_up),
        cmocka_unit_test_setup(an_orbit_is_the_camera_moved_round_its_target, set_up),
        cmocka_unit_test_setup(a_far_models_labels_keep_its_own_coordinates, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
