// glTF files that say one thing in different ways, and each thing that a material can ask for.
#include "common/draw/srgb.h"
#include "tests/support/models.h"

#include <math.h>

// One buffer for every test. Its square runs counter-clockwise from (0, 0) to (8, 8).
typedef struct Data {
    float positions[4][3], uvs[4][2], colors[4][3], lifts[4][3];
    float interleaved[4][5];
    int16_t short_positions[4][4];
    uint16_t short_uvs[4][2];
    uint8_t joints[4][4], weights[4][4];
    uint16_t indices[6], bad_indices[6];
} Data;

enum {
    POSITIONS,
    UVS,
    COLORS,
    LIFTS,
    MIXED_POSITIONS,
    MIXED_UVS,
    SHORT_POSITIONS,
    SHORT_UVS,
    JOINTS,
    WEIGHTS,
    INDICES,
    BAD_INDICES,
    ACCESSOR_COUNT
};

static const struct {
    size_t offset, stride, count;
    size_t type;
    const char *shape;
    bool normalized;
} ACCESSORS[ACCESSOR_COUNT] = {
    {offsetof(Data, positions), 12, 4, 5126, "VEC3", false},
    {offsetof(Data, uvs), 8, 4, 5126, "VEC2", false},
    {offsetof(Data, colors), 12, 4, 5126, "VEC3", false},
    {offsetof(Data, lifts), 12, 4, 5126, "VEC3", false},
    {offsetof(Data, interleaved), 20, 4, 5126, "VEC3", false},
    {offsetof(Data, interleaved) + 12, 20, 4, 5126, "VEC2", false},
    {offsetof(Data, short_positions), 8, 4, 5122, "VEC3", false},
    {offsetof(Data, short_uvs), 4, 4, 5123, "VEC2", true},
    {offsetof(Data, joints), 4, 4, 5121, "VEC4", false},
    {offsetof(Data, weights), 4, 4, 5121, "VEC4", true},
    {offsetof(Data, indices), 2, 6, 5123, "SCALAR", false},
    {offsetof(Data, bad_indices), 2, 6, 5123, "SCALAR", false},
};

static Data make_data(void) {
    Data data = {.indices = {0, 1, 2, 0, 2, 3}, .bad_indices = {0, 1, 2, 0, 2, 4}};
    for (size_t i = 0; i < 4; i++) {
        const bool right = i == 1 || i == 2, top = i >= 2;
        const float vertex[5] = {right ? 8 : 0, top ? 8 : 0, 0, right ? 1 : 0, top ? 0 : 1};
        memcpy(data.interleaved[i], vertex, sizeof vertex);
        memcpy(data.positions[i], vertex, sizeof data.positions[i]);
        memcpy(data.uvs[i], vertex + 3, sizeof data.uvs[i]);
        data.colors[i][0] = 0.5F;
        data.lifts[i][1] = 4;
        data.short_positions[i][0] = (int16_t)(right ? 400 : -400);
        data.short_positions[i][1] = (int16_t)(top ? 400 : -400);
        data.short_uvs[i][0] = right ? UINT16_MAX : 0;
        data.short_uvs[i][1] = top ? 0 : UINT16_MAX;
        data.joints[i][1] = 1;
        data.weights[i][top] = 255;
    }
    return data;
}

// Each view ends with its last value, which leaves the interleaved ones short of a whole stride.
static const char *accessors_json(void) {
    const char *views = "", *accessors = "";
    for (size_t i = 0; i < ACCESSOR_COUNT; i++) {
        const size_t gap = i == MIXED_POSITIONS ? 8 : (i == MIXED_UVS ? 12 : 0);
        views =
            text_of("%s%s{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu, 'byteStride': %zu}",
                    views, i ? "," : "", ACCESSORS[i].offset,
                    ACCESSORS[i].stride * ACCESSORS[i].count - gap, ACCESSORS[i].stride);
        accessors = text_of("%s%s{'bufferView': %zu, 'count': %zu, 'componentType': %zu, 'type': "
                            "'%s', 'normalized': %s}",
                            accessors, i ? "," : "", i, ACCESSORS[i].count, ACCESSORS[i].type,
                            ACCESSORS[i].shape, ACCESSORS[i].normalized ? "true" : "false");
    }
    return text_of("'bufferViews': [%s], 'accessors': [%s]", views, accessors);
}

// What differs from a square with a plain material. Each is JSON, and the lists have no brackets.
typedef struct Sample {
    const char *nodes, *attributes, *primitive, *materials, *sampler, *buffer, *more;
} Sample;

static const char *given(const char *text, const char *otherwise) {
    return text ? text : otherwise;
}

static const char *mesh_json(const Sample *sample, int material) {
    return text_of("{'primitives': [{'attributes': {%s}, 'indices': %d, 'material': %d%s}]}",
                   given(sample->attributes, "'POSITION': 0, 'TEXCOORD_0': 1"), INDICES, material,
                   given(sample->primitive, ""));
}

static const char *write_gltf(Sample sample) {
    write_json("m.gltf",
               text_of("{'asset': {'version': '2.0'}, 'buffers': [{%s'byteLength': %zu}], %s, "
                       "'meshes': [%s, %s], 'nodes': [%s], 'materials': [%s, {}], "
                       "'images': [{'uri': 'four%%20colours.png'}], 'samplers': [{%s}], "
                       "'textures': [{'source': 0, 'sampler': 0}]%s}",
                       given(sample.buffer, "'uri': 'the%20data.bin', "), sizeof(Data),
                       accessors_json(), mesh_json(&sample, 0), mesh_json(&sample, 1),
                       given(sample.nodes, "{'mesh': 0}"), given(sample.materials, "{}"),
                       given(sample.sampler, "'magFilter': 9728"), given(sample.more, "")));
    return "m.gltf";
}

static const char *textured(const char *keys) {
    return text_of("{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0%s}}}", keys);
}

static const char *transformed(const char *keys) {
    return textured(text_of(", 'extensions': {'KHR_texture_transform': {%s}}", keys));
}

static const char *colored(const char *rgba, const char *keys) {
    return text_of("{'pbrMetallicRoughness': {'baseColorFactor': [%s]}%s}", rgba, keys);
}

static uint32_t pixel_with(Sample sample, const char *draw_keys, int32_t x, int32_t y) {
    const Canvas canvas = draw_model_with(write_gltf(sample), draw_keys);
    const uint32_t color = canvas_pixel(&canvas, x, y);
    canvas_close(&canvas);
    return color;
}

static uint32_t pixel_of(Sample sample, int32_t x, int32_t y) {
    return pixel_with(sample, "", x, y);
}

static size_t drawn_with(Sample sample, const char *draw_keys) {
    const Canvas canvas = draw_model_with(write_gltf(sample), draw_keys);
    const size_t count = canvas_count_drawn(&canvas);
    canvas_close(&canvas);
    return count;
}

static int set_up(void **state) {
    (void)state;
    enter_scratch();
    const Data data = make_data();
    write_bytes("the data.bin", &data, sizeof data);
    write_quarters("four colours.png");
    return 0;
}

TEST(interleaved_and_quantized_data_draw_as_the_plain_file_does) {
    const char *material = textured("");
    assert_quarters(write_gltf((Sample){.materials = material}));
    const uint64_t plain = model_picture("m.gltf");
    assert_int_equal(model_picture(write_gltf((Sample){
                         .materials = material, .attributes = "'POSITION': 4, 'TEXCOORD_0': 5"})),
                     plain);
    assert_int_equal(
        model_picture(write_gltf(
            (Sample){.materials = material,
                     .attributes = "'POSITION': 6, 'TEXCOORD_0': 7",
                     .nodes = "{'mesh': 0, 'translation': [4, 4, 0], 'scale': [0.01, 0.01, 0.01]}",
                     .more = ", 'extensionsRequired': ['KHR_mesh_quantization']"})),
        plain);
}

TEST(a_glb_draws_as_its_gltf_does_and_is_refused_if_cut) {
    const uint64_t plain = model_picture(write_gltf((Sample){.materials = textured("")}));
    const Bytes json = read_bytes(write_gltf((Sample){.materials = textured(""), .buffer = ""}));
    const Data data = make_data();
    static uint8_t glb[8192];
    const uint32_t size = (uint32_t)(28 + json.size + sizeof data);
    const uint32_t header[] = {0x46546c67, 2, size, (uint32_t)json.size, 0x4e4f534a},
                   chunk[] = {sizeof data, 0x4e4942};
    memcpy(mempcpy(mempcpy(mempcpy(glb, header, sizeof header), json.data, json.size), chunk,
                   sizeof chunk),
           &data, sizeof data);
    write_bytes("m.glb", glb, size);
    assert_int_equal(model_picture("m.glb"), plain);
    for (size_t cut = 5; cut < size; cut += 97) {
        write_bytes("m.glb", glb, cut);
        assert_contains(model_refusal("m.glb"), "m.glb: the file is cut short");
    }
}

TEST(a_mirror_does_not_turn_a_model_inside_out) {
    const Sample mirrored = {.nodes = "{'mesh': 0, 'translation': [8, 0, 0], 'scale': [-1, 1, 1]}",
                             .materials = textured("")};
    assert_int_equal(pixel_of(mirrored, 1, 1), 0x00ff00ff);
    assert_int_equal(drawn_with(mirrored, ", 'position': [8, 0], 'scale': [-1, 1]"), 64);
    assert_int_equal(
        drawn_with((Sample){.nodes = "{'children': [1], 'scale': [1, 1, -1]}, {'mesh': 0}"}, ""),
        0);
    assert_int_equal(drawn_with((Sample){0}, ", 'camera': {'type': 'pixels'}"), 64);
    assert_int_equal(drawn_with((Sample){0}, ", 'camera': {'type': 'perspective', 'eye': [4, 4, "
                                             "5], 'target': [4, 4, 0], 'handedness': 'left'}"),
                     64);
    assert_int_equal(drawn_with((Sample){0}, ", 'camera': {'type': 'matrix', 'matrix': "
                                             "[0.25,0,0,0, 0,0.25,0,0, 0,0,-0.1,0, -1,-1,0,1]}"),
                     64);
}

TEST(a_back_shows_only_if_it_is_double_sided) {
    Sample turned = {.nodes = "{'mesh': 0, 'translation': [8, 0, 0], 'rotation': [0, 1, 0, 0]}"};
    assert_int_equal(drawn_with(turned, ""), 0);
    assert_int_equal(drawn_with(turned, ", 'cull': 'none'"), 64);
    turned.materials = "{'doubleSided': true}";
    assert_int_equal(drawn_with(turned, ""), 64);
}

TEST(textures_take_their_transform_uv_set_wrap_and_filter) {
    assert_int_equal(pixel_of((Sample){.materials = transformed("'offset': [0.5, 0]")}, 1, 1),
                     0x00ff00ff);
    assert_int_equal(pixel_of((Sample){.materials = transformed("'scale': [0.5, 1]")}, 6, 6),
                     0x0000ffff);
    // A quarter turn takes (u, v) to (v, -u).
    assert_int_equal(pixel_of((Sample){.materials = transformed("'rotation': 1.5707963")}, 1, 1),
                     0x0000ffff);
    assert_int_equal(pixel_of((Sample){.materials = transformed("'rotation': 1.5707963")}, 6, 6),
                     0x00ff00ff);
    const char *sets = "'POSITION': 0, 'TEXCOORD_0': 3, 'TEXCOORD_1': 1";
    assert_quarters(
        write_gltf((Sample){.attributes = sets, .materials = textured(", 'texCoord': 1")}));
    assert_quarters(
        write_gltf((Sample){.attributes = sets, .materials = transformed("'texCoord': 1")}));
    const char *beyond = transformed("'offset': [1, 1]");
    assert_int_equal(
        pixel_of((Sample){.materials = beyond, .sampler = "'magFilter': 9728, 'wrapS': 33071"}, 1,
                 1),
        0x00ff00ff);
    assert_int_equal(
        pixel_of((Sample){.materials = beyond, .sampler = "'magFilter': 9728, 'wrapT': 33648"}, 6,
                 6),
        0x00ff00ff);
    assert_near(pixel_of((Sample){.materials = textured(""), .sampler = "'wrapT': 33071"}, 3, 0),
                0x9f6000ff, 1);
}

TEST(colours_are_in_linear_light) {
    assert_int_equal(pixel_of((Sample){.materials = colored("0.5, 0, 1, 1", "")}, 4, 4),
                     0xbc00ffff);
    // With three channels, they are opaque.
    assert_int_equal(pixel_of((Sample){.attributes = "'POSITION': 0, 'COLOR_0': 2",
                                       .materials = "{'alphaMode': 'BLEND'}"},
                              4, 4),
                     0xbc0000ff);
    for (int level = 0; level < 256; level++) {
        assert_true(fabs(srgb_encode(srgb_decode(level / 255.0)) * 255 - level) < 1e-4);
    }
}

#define HALF_LIGHT ", 'lighting': {'lights': [{'type': 'ambient', 'intensity': 0.5}]}"

static uint32_t lit_pixel(const char *material) {
    return pixel_with((Sample){.materials = material}, HALF_LIGHT, 6, 1);
}

TEST(unlit_and_emissive_materials_need_no_light) {
    assert_near(lit_pixel(colored("1, 0, 0, 1", "")), 0x800000ff, 1);
    assert_int_equal(
        lit_pixel(colored("1, 0, 0, 1", ", 'extensions': {'KHR_materials_unlit': {}}")),
        0xff0000ff);
    assert_near(lit_pixel(colored("1, 0, 0, 1", ", 'emissiveFactor': [0, 0, 1]")), 0x8000ffff, 1);
    assert_near(
        lit_pixel(colored("1, 0, 0, 1",
                          ", 'emissiveFactor': [1, 0.5, 1], 'emissiveTexture': {'index': 0}")),
        0x80bc00ff, 1);
}

TEST(alpha_is_ignored_cut_off_or_blended) {
    assert_int_equal(pixel_of((Sample){.materials = colored("1, 0, 0, 0.4", "")}, 4, 4),
                     0xff0000ff);
    assert_int_equal(
        drawn_with((Sample){.materials = colored("1, 0, 0, 0.4", ", 'alphaMode': 'MASK'")}, ""), 0);
    assert_int_equal(
        pixel_of((Sample){.materials =
                              colored("1, 0, 0, 0.4", ", 'alphaMode': 'MASK', 'alphaCutoff': 0.3")},
                 4, 4),
        0xff0000ff);
    assert_near(
        pixel_of((Sample){.materials = colored("1, 0, 0, 0.4", ", 'alphaMode': 'BLEND'")}, 4, 4),
        0x66000066, 1);
}

// The file lists them nearest first: red glass, then green glass or a white wall.
TEST(see_through_parts_are_drawn_last_from_the_back_and_are_picked) {
    const char *glass = ", 'alphaMode': 'BLEND', 'doubleSided': true";
    const Sample sample = {.materials = text_of("%s, %s", colored("1, 0, 0, 0.5", glass),
                                                colored("0, 1, 0, 0.5", glass)),
                           .nodes = "{'mesh': 0, 'name': 'red', 'translation': [0, 0, 2]}, "
                                    "{'mesh': 1, 'translation': [0, 0, 1]}"};
    const Canvas front = draw_model(write_gltf(sample));
    assert_near(canvas_pixel(&front, 4, 4), 0x804000bf, 1);
    assert_int_equal(canvas_count_id(&front, rast_id_from_name("m/red").value), 64);
    assert_float_equal(canvas_depth(&front, 4, 4), 8, 1e-4);
    canvas_close(&front);
    const Canvas back = draw_model_with("m.gltf", ", 'position': [8, 0], 'rotation': [0, 180, 0]");
    assert_near(canvas_pixel(&back, 4, 4), 0x408000bf, 1);
    assert_float_equal(canvas_depth(&back, 4, 4), 11, 1e-4);
    canvas_close(&back);
    const Sample walled = {.materials = colored("1, 0, 0, 0.5", glass), .nodes = sample.nodes};
    assert_near(pixel_of(walled, 4, 4), 0xff8080ff, 1);
}

// The top edge follows the second joint, which rests 6 lower. The mesh's own node does not count.
TEST(a_skin_rests_where_its_joints_are) {
    const Sample sample = {
        .attributes = "'POSITION': 0, 'JOINTS_0': 8, 'WEIGHTS_0': 9",
        .nodes =
            "{'mesh': 0, 'skin': 0, 'translation': [99, 0, 0]}, {'name': 'bone', 'children': [2]}, "
            "{'name': 'bone', 'translation': [0, -6, 0]}",
        .more = ", 'skins': [{'joints': [1, 2]}]"};
    assert_int_equal(drawn_with(sample, ""), 8 * 2);
    assert_int_equal(pixel_of(sample, 4, 7), 0xffffffff);
}

TEST(morph_targets_take_their_default_weights) {
    Sample sample = {.primitive = ", 'targets': [{'POSITION': 3}]"};
    assert_int_equal(drawn_with(sample, ""), 64);
    sample.nodes = "{'mesh': 0, 'weights': [0.5]}";
    assert_int_equal(drawn_with(sample, ""), 8 * 6);
}

TEST(each_node_has_its_own_id_and_keeps_its_name) {
    write_gltf(
        (Sample){.nodes = "{'name': 'group', 'children': [1, 2, 3]}, {'mesh': 0, 'name': 'twin'}, "
                          "{'mesh': 0, 'name': 'twin', 'translation': [4, 0, 1]}, {'mesh': 1, "
                          "'translation': [0, 4, 2]}"});
    assert_string_equal(model_names("m.gltf"), "twin,twin,node 3,");
    const Canvas own = draw_model("m.gltf"), whole = draw_model_with("m.gltf", ", 'id': 5");
    assert_int_equal(canvas_count_id(&own, rast_id_from_name("m/twin").value), 16);
    assert_int_equal(canvas_count_id(&own, rast_target_id_at(own.target, 7, 7)), 16);
    assert_int_equal(canvas_count_id(&whole, 5), 64);
    canvas_close(&own);
    canvas_close(&whole);
}

TEST(a_draws_texture_replaces_the_models_and_its_tint_multiplies) {
    need_importer();
    write_png("yellow.png", 1, 1, (const uint32_t[]){0xffff00ff});
    write_gltf((Sample){.materials = textured("")});
    const Canvas canvas = draw_scene(
        "{'size': [8, 8], 'meshes': {'m': {'file': 'm.gltf'}}, 'textures': {'t': {'file': "
        "'yellow.png'}}, 'draws': [{'mesh': 'm', 'texture': 't', 'tint': '#0ff'}]}");
    assert_int_equal(canvas_count_color(&canvas, 0x00ff00ff), 64);
    canvas_close(&canvas);
}

TEST(a_faded_model_keeps_its_shape_and_its_glow_fades_too) {
    static const char FADED[] = ", 'tint': [1, 1, 1, 0.4]";
    write_png("four colours.png", 1, 1, (const uint32_t[]){0x00ff0000});
    assert_near(pixel_with((Sample){.materials = textured("")}, FADED, 4, 4), 0x00660066, 1);
    assert_near(pixel_with((Sample){.materials = colored("1, 0, 0, 0", "")}, FADED, 4, 4),
                0x66000066, 1);
    assert_int_equal(drawn_with((Sample){.materials = "{'alphaMode': 'MASK'}"}, FADED), 64);
    const Sample glowing = {
        .materials = colored("0, 0, 0, 1",
                             ", 'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 0}")};
    assert_near(pixel_with(glowing, text_of("%s%s", FADED, HALF_LIGHT), 4, 4), 0x00660066, 1);
}

TEST(a_draw_can_turn_off_a_glow_and_a_highlight) {
    const Sample glowing = {
        .materials = colored("0, 0, 0, 1",
                             ", 'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 0}")};
    assert_int_equal(pixel_with(glowing, HALF_LIGHT ", 'emissive': '#000'", 6, 1), grey(0));
    static const char SUN[] =
        ", 'lighting': {'lights': [{'type': 'directional', 'direction': [0, 0, -1]}]}";
    const Sample shiny = {
        .materials =
            "{'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 1], 'roughnessFactor': 0}}"};
    assert_int_not_equal(pixel_with(shiny, SUN, 4, 4), grey(0));
    assert_int_equal(pixel_with(shiny, text_of("%s, 'highlight': 0", SUN), 4, 4), grey(0));
}

TEST(a_whole_number_may_be_written_as_a_real_or_be_huge) {
    assert_quarters(
        write_gltf((Sample){.nodes = "{'mesh': 0.0}",
                            .attributes = "'POSITION': 0e0, 'TEXCOORD_0': 3, 'TEXCOORD_1': 1.0",
                            .materials = textured(", 'texCoord': 1.0"),
                            .more = ", 'extras': {'key': 18446744073709551615}"}));
}

TEST(what_has_no_positions_or_no_size_is_passed_over) {
    const Sample sample = {.nodes = "{'mesh': 0, 'name': 'shown'}, {'mesh': 0, 'scale': [0, 0, 0]}",
                           .primitive = "}, {'attributes': {'TEXCOORD_0': 1}"};
    assert_int_equal(drawn_with(sample, ""), 64);
    assert_string_equal(model_names("m.gltf"), "shown,");
    assert_contains(model_refusal(write_gltf((Sample){.attributes = "'TEXCOORD_0': 1"})),
                    "nothing to draw");
}

TEST(what_cannot_be_read_rightly_is_refused) {
    const struct {
        Sample sample;
        const char *message;
    } cases[] = {
        {{.more = ", 'extensionsRequired': ['EXT_meshopt_compression']"},
         "needs the glTF extension EXT_meshopt"},
        {{.primitive = ", 'indices': 11"}, "meshes[0]: primitives[0]: it has the index 4"},
        {{.attributes = "'POSITION': 99"}, "POSITION: an accessor is missing"},
        {{.nodes = "{'children': [1]}, {'mesh': 0, 'children': [0]}"}, "the nodes form a loop"},
        {{.nodes = "{'children': [1, 1]}, {'mesh': 0}"}, "has another parent"},
        {{.nodes = "{}"}, "the model has nothing to draw"},
        {{.buffer = "'uri': 'gone.bin', "}, "buffers[0]: gone.bin is missing"},
        {{.buffer = "'uri': 'data:application/octet-stream;base64,AAAAAA==', "},
         "cut short: it has 4 of"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(model_refusal(write_gltf(cases[i].sample)), cases[i].message);
    }
    write_json("m.gltf", "{'size': [8, 8]}");
    assert_contains(model_refusal("m.gltf"), "this is not a glTF model");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(interleaved_and_quantized_data_draw_as_the_plain_file_does, set_up),
        cmocka_unit_test_setup(a_glb_draws_as_its_gltf_does_and_is_refused_if_cut, set_up),
        cmocka_unit_test_setup(a_mirror_does_not_turn_a_model_inside_out, set_up),
        cmocka_unit_test_setup(a_back_shows_only_if_it_is_double_sided, set_up),
        cmocka_unit_test_setup(textures_take_their_transform_uv_set_wrap_and_filter, set_up),
        cmocka_unit_test_setup(colours_are_in_linear_light, set_up),
        cmocka_unit_test_setup(unlit_and_emissive_materials_need_no_light, set_up),
        cmocka_unit_test_setup(alpha_is_ignored_cut_off_or_blended, set_up),
        cmocka_unit_test_setup(see_through_parts_are_drawn_last_from_the_back_and_are_picked,
                               set_up),
        cmocka_unit_test_setup(a_skin_rests_where_its_joints_are, set_up),
        cmocka_unit_test_setup(morph_targets_take_their_default_weights, set_up),
        cmocka_unit_test_setup(each_node_has_its_own_id_and_keeps_its_name, set_up),
        cmocka_unit_test_setup(a_draws_texture_replaces_the_models_and_its_tint_multiplies, set_up),
        cmocka_unit_test_setup(a_faded_model_keeps_its_shape_and_its_glow_fades_too, set_up),
        cmocka_unit_test_setup(a_draw_can_turn_off_a_glow_and_a_highlight, set_up),
        cmocka_unit_test_setup(a_whole_number_may_be_written_as_a_real_or_be_huge, set_up),
        cmocka_unit_test_setup(what_has_no_positions_or_no_size_is_passed_over, set_up),
        cmocka_unit_test_setup(what_cannot_be_read_rightly_is_refused, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
