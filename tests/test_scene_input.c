// Scene files as people save them, and the message for each kind of mistake.
#include "tests/support/scenes.h"

#include <stdlib.h>
#include <unistd.h>

static const char CLEAN[] =
    "{'size': [8, 8], 'background': '#1a2b3c',\n"
    "'textures': {'t': {'file': 'my art/größe.png', 'filter': 'nearest'}},\n"
    "'draws': [{'texture': 't', 'position': [4, 4], 'scale': 3, 'blend': 'add', 'id': 7}]}\n";

static int set_up(void **state) {
    (void)state;
    enter_scratch();
    write_png("my art/größe.png", 2, 1, (const uint32_t[]){0xff0000ff, 0x00ff00ff});
    write_png("t.png", 2, 1, (const uint32_t[]){0xff0000ff, 0x00ff00ff});
    return 0;
}

static const char *clean_with(const char *old, const char *replacement) {
    const char *at = strstr(CLEAN, old);
    assert_non_null(at);
    return text_of("%.*s%s%s", (int)(at - CLEAN), CLEAN, replacement, at + strlen(old));
}

TEST(other_spellings_give_the_same_picture) {
    static const char *const changes[][2] = {
        {"{", "\xef\xbb\xbf{"},
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"'nearest'", "'NEAREST'"},
        {"'blend'", "'Blend'"},
        {"1a2b3c", "1A2B3C"},
        {"art/", "art\\\\"},
        {"'id': 7", "'id': 7.0"},
        {"[8, 8]", "[8.0, 0.8e1]"},
        {"'id'", "'tint': null, 'id'"},
        {"{", "{'version': 1, '$schema': 'scene.schema.json', "},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        assert_same_scenes(CLEAN, clean_with(changes[i][0], changes[i][1]));
    }
}

TEST(utf16_is_read_in_either_byte_order) {
    static const uint16_t text[] = u"\ufeff{\"size\": [3, 1], \"draws\": [{\"name\": \"größe\", "
                                   u"\"scale\": 9}]}";
    uint8_t bytes[sizeof text - 2];
    for (size_t order = 0; order < 2; order++) {
        for (size_t i = 0; i < sizeof bytes; i++) {
            bytes[i] = (uint8_t)(text[i / 2] >> 8 * ((i + order) % 2));
        }
        write_bytes("wide.json", bytes, sizeof bytes);
        const Canvas canvas = draw_scene_file("wide.json", 1, NULL);
        assert_int_equal(canvas_count_id(&canvas, rast_id_from_name("größe").value), 3);
        canvas_close(&canvas);
    }
    write_bytes("wide.json", bytes + 2, sizeof bytes - 2);
    assert_contains(scene_file_refusal("wide.json"), "UTF-16 with no byte-order mark");
}

static void assert_refusals(const char *format, const char *const cases[][2], size_t count) {
    const char *hole = strchr(format, '@');
    for (size_t i = 0; i < count; i++) {
        const char *message =
            scene_refusal(text_of("%.*s%s%s", (int)(hole - format), format, cases[i][0], hole + 1));
        assert_contains(message, "scene.json: ");
        assert_contains(message, cases[i][1]);
    }
}

TEST(text_that_is_not_json) {
    static const char *const cases[][2] = {
        {"", "the file is empty"},
        {"{'size': [8, ", "the file is cut short"},
        {"{\n// a note\n}", "line 2, column 1: JSON does not allow comments"},
        {"{'size': [8, 8] /* a note */}", "does not allow comments"},
        {"{'size': [8, 8],\n}", "does not allow a trailing comma"},
        {"{'size': [8, 8, ]}", "does not allow a trailing comma"},
        {"{'time': NaN}", "JSON has no NaN or Infinity"},
        {"{'time': Infinity}", "JSON has no NaN or Infinity"},
        {"{'time': -Infinity}", "JSON has no NaN or Infinity"},
        {"{'size': [8, 8], 'size': [8, 8]}", "duplicate object key"},
        {"{'size': [8, 8], 'Size': [8, 8]}", "duplicate key"},
        {"{'size': 'gr\xf6\xdf'}", "not UTF-8"},
        {"{'file': 'art\\ship.png'}", "a backslash must be written twice"},
        {"[]", "expected an object"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
    };
    assert_refusals("@", cases, COUNT_OF(cases));
}

TEST(mistakes_at_the_top_level) {
    static const char *const cases[][2] = {
        {"", "\"size\" is missing"},
        {"'size': [8, 16385]", "size[1]: expected a whole number from 1 to 16384, not 16385"},
        {"'size': '8x8'", "size: expected [width, height], not the text \"8x8\""},
        {"'new': 1, 'version': 2", "version: the scene is version 2"},
        {"'backgruond': '#fff'", "backgruond: unknown key; did you mean \"background\"?"},
        {"'samples': 0", "samples: expected 1 or 4, not 0"},
        {"'size': [8, 8], 'draws': {}", "draws: expected a list"},
        {"'size': [8, 8], 'passes': [{'name': 'a', 'draws': [{'texture': 'a'}]}]",
         "passes[0].draws[0].texture: only a later pass"},
        {"'size': [8, 8], 'passes': [{'name': 'a'}, {'name': 'a'}]", "passes[1]: the name \"a\""},
    };
    assert_refusals("{@}", cases, COUNT_OF(cases));
}

TEST(mistakes_in_a_camera) {
    static const char *const cases[][2] = {
        {"'zoom': 0", "camera.zoom: expected a number above 0"},
        {"'eye': [0, 0, 1]", "camera: \"type\" is missing"},
        {"'type': 'perspective'", "camera: \"eye\" is missing"},
        {"'type': 'perspective', 'eye': [0, 0, 1], 'fov': 0", "camera.fov: "},
        {"'type': 'perspective', 'eye': [0, 0, 1], 'up': [0, 0, 0]", "camera.up: "},
        {"'type': 'perspective', 'eye': [0, 0, 1], 'near': 0", "camera: "},
        {"'type': 'orthographic', 'eye': [0, 0, 1]", "\"height\" is missing"},
    };
    assert_refusals("{'size': [8, 8], 'camera': {@}}", cases, COUNT_OF(cases));
}

TEST(mistakes_in_a_texture) {
    static const char *const cases[][2] = {
        {"", "textures.t: \"file\" is missing"},
        {"'file': 'gone.png'", "textures.t.file: gone.png: cannot read: No such file"},
        {"'file': 'scene.json'", "textures.t.file: scene.json: not a PNG"},
        {"'file': 'art\\tiles.png'", "a backslash must be written twice"},
        {"'file': 't.png', 'region': [0, 0, 0, 0]", "textures.t.region: the region is empty"},
        {"'file': 't.png', 'region': [1, 0, 2, 1]", "textures.t: "},
        {"'file': 't.png', 'wrap': ['clamp', 'repaet']", "wrap[1]: unknown value \"repaet\"; did "
                                                         "you mean \"repeat\"?"},
        {"'file': 't.png', 'grid': [4, 4]", "into 0x0 cells"},
    };
    assert_refusals("{'size': [8, 8], 'textures': {'t': {@}}}", cases, COUNT_OF(cases));
}

#define SHEET "'textures': {'ship': {'file': 't.png', 'grid': [1, 1]}}"

TEST(mistakes_in_a_mesh) {
    static const char *const cases[][2] = {
        {"'positions': [0, 0]", "meshes.m.positions[0]: expected [x, y] or [x, y, z], not 0"},
        {"'positions': [[0, 0]], 'uvs': []", "uvs: expected one for each of the 1 positions"},
        {"'positions': [[0, 0]], 'indices': [0, 1]", "indices[1]: index 1 is out of range"},
        {"'positions': [[0, 1e39]]", "positions[0][1]: expected a number that fits"},
        {"'positions': [], 'topology': 'lines', 'normals': 'flat'", "only triangles have normals"},
        {"'shape': 'circle', 'radius': 1, 'segments': 0", "meshes.m.segments: "},
        {"'shape': 'ring', 'radius': 1, 'inner_radius': 2", "meshes.m: inner_radius must be"},
        {"'shape': 'polygon', 'points': [[0, 0], [1, 1], [1, 0], [0, 1]]", "edges cross or touch"},
        {"'shape': 'outline', 'file': 't.png', 'region': [1, 0, 2, 1]", "region: it is not inside"},
        {"'shape': 'box', 'cells': {'top': 0}", "cells: the right face has no cell"},
        {"'shape': 'tilemap', 'sheet': 'ship', 'cells': [[0], [1, 2]]",
         "cells[1][1]: cell 2 is out"},
        {"'shape': 'tilemap', 'sheet': 'ship', 'text': 'é'", "text: \"é\", in line 1, is not in"},
        {"'shape': 'voxels', 'size': [9999, 9999, 9999]", "size: the limit is 268435456 blocks"},
        {"'shape': 'voxels', 'size': [1, 1, 1], 'blocks': {}, 'layers': [['x']]",
         "layers[0][0]: \"x\" is not one of"},
        {"'shape': 'voxels', 'size': [1, 1, 1], 'blocks': {}, 'layers': [['..']]", "room for 1"},
        {"'shape': 'voxels', 'size': [1, 1, 1], 'blocks': {}, 'layers': [[], []]", "layers[1]: it"},
        {"'shape': 'voxels', 'size': [1, 1, 1], 'blocks': {}, 'boxes': [{'block': '.', "
         "'position': [0, 1, 0]}]",
         "boxes[0]: it reaches outside"},
    };
    assert_refusals("{'size': [8, 8], " SHEET ", 'meshes': {'m': {@}}}", cases, COUNT_OF(cases));
}

TEST(mistakes_in_a_draw) {
    static const char *const cases[][2] = {
        {"'tint': [255, 128, 0]", "draws[1].tint[0]: a colour's numbers go from 0 to 1, not 0 to"},
        {"'tint': 'red'", "draws[1].tint: expected a colour"},
        {"'tint': '#12345'", "draws[1].tint: expected a colour"},
        {"'id': 2147483648", "draws[1].id: expected a whole number"},
        {"'id': 1.5", "not 1.5"},
        {"'texture': 'Shp'", "there is no texture named \"Shp\"; did you mean \"ship\"?"},
        {"'mesh': 'm'", "draws[1].mesh: there is no mesh named \"m\""},
        {"'range': [3, 6]", "draws[1].range: it is out of range"},
        {"'scale': 2, 'matrix': []", "give \"matrix\" or \"scale\", not both"},
        {"'line_width': 0", "draws[1].line_width: "},
        {"'cell': 0", "draws[1].cell: it needs a \"texture\""},
        {"'texture': 'ship', 'cell': {'frames': [0, [0, 1]]}", "cell.frames[1][1]: "},
        {"'children': [{}, {'cull': true}]", "draws[1].children[1].cull: expected \"none\", "},
    };
    assert_refusals("{'size': [8, 8], " SHEET ", 'draws': [{}, {@}]}", cases, COUNT_OF(cases));
}

TEST(a_name_whose_id_is_taken_is_refused) {
    const char *message = scene_refusal(
        text_of("{'size': [8, 8], 'draws': [{'name': 'hero'}, {'name': 'rock', 'id': %d}]}",
                rast_id_from_name("hero").value));
    assert_contains(message, "\"hero\" and \"rock\" would both get the ID");
}

TEST(input_past_a_limit_is_refused) {
    const char *nested = "{}";
    for (size_t i = 0; i < 65; i++) {
        nested = text_of("{'children': [%s]}", nested);
    }
    assert_contains(scene_refusal(text_of("{'size': [8, 8], 'draws': [%s]}", nested)),
                    "draws[0]: its children nest more than 64 deep");
    char brackets[5000] = {0};
    memset(brackets, '[', sizeof brackets - 1);
    assert_contains(scene_refusal(brackets), "maximum parsing depth");
    assert_int_equal(truncate("scene.json", (off_t)1 << 32), 0);
    assert_contains(scene_file_refusal("scene.json"), "larger than the limit of 256 MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_spellings_give_the_same_picture),
        cmocka_unit_test(utf16_is_read_in_either_byte_order),
        cmocka_unit_test(text_that_is_not_json),
        cmocka_unit_test(mistakes_at_the_top_level),
        cmocka_unit_test(mistakes_in_a_camera),
        cmocka_unit_test(mistakes_in_a_texture),
        cmocka_unit_test(mistakes_in_a_mesh),
        cmocka_unit_test(mistakes_in_a_draw),
        cmocka_unit_test(a_name_whose_id_is_taken_is_refused),
        cmocka_unit_test(input_past_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
