// OBJ, PLY and STL as tools and people write them, and one format that goes to Assimp as it is.
#include "tests/support/models.h"

#define SQUARE "v 0 0 0\nv 8 0 0\nv 8 8 0\nv 0 8 0\n"
#define SQUARE_UVS "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define TEXTURED_FACE "f 1/1 2/2 3/3 4/4\n"

static int set_up(void **state) {
    (void)state;
    enter_scratch();
    return 0;
}

static uint64_t picture_of(const char *path, const char *text) {
    write_text(path, text);
    return model_picture(path);
}

static const char *refusal_of(const char *path, const char *text) {
    write_text(path, text);
    return model_refusal(path);
}

static void write_painted_square(const char *material) {
    write_text("m.obj", "mtllib m.mtl\nusemtl a b\n" SQUARE SQUARE_UVS TEXTURED_FACE);
    write_text("m.mtl", text_of("newmtl a b\n%s\nnewmtl unused\nKd 0 0 1\n", material));
}

static uint32_t model_pixel(const char *path, int32_t x, int32_t y) {
    const Canvas canvas = draw_model(path);
    const uint32_t color = canvas_pixel(&canvas, x, y);
    canvas_close(&canvas);
    return color;
}

static uint32_t painted(const char *material, int32_t x, int32_t y) {
    write_painted_square(material);
    return model_pixel("m.obj", x, y);
}

TEST(an_obj_reads_the_same_however_it_is_spelled) {
    const uint64_t plain = picture_of("m.obj", "v 0.5 0 0\nv 8 0 0\nv 8 6 0\nf 1 2 3\n");
    static const char *const SPELLINGS[] = {
        "v 9 9 9\nv 0.5 0 0\nv 8 0 0\nv 8 6 0\nf 1 2\nf -3 -2 -1\nv 1 1 1\n",
        "\xef\xbb\xbfv .5 0 0\r\n  v\t8 0 0 # 1 2\r\nV 8 6 0 1\r\n\tf 1 2 3 # the face",
        "# C:\\models\\\nv 0,5 0 0\rv +8.0e0 0 0\rv 8. 6 \\\r 0\rf +1 02 3",
        "f 1/1/1 2/2/2 3/3/3\nv 0.5 0 0\nv 8 0 0 1 1 1 1\nv 8 6 0\n",
        "v 0.5 0 0\nv 8 0 0\nv 8 6 0\nvn -1.#IND 0 0\nvt 0\ns off\nf 1/0/1 2/0/1 3/0/1\n",
    };
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        assert_int_equal(picture_of("m.obj", SPELLINGS[i]), plain);
    }
}

// Faint and added, so that a pixel drawn twice would show.
static void assert_covered_once(const char *path, size_t pixels) {
    const Canvas canvas =
        draw_model_with(path, ", 'blend': 'add', 'depth': 'off', 'tint': '#404040'");
    assert_int_equal(canvas_count_color(&canvas, grey(0x40)), pixels);
    assert_int_equal(canvas_count_drawn(&canvas), pixels);
    canvas_close(&canvas);
}

TEST(a_concave_face_is_drawn_once_from_whichever_corner_it_starts) {
    static const char U[] =
        "v 0 0 0\nv 8 0 0\nv 8 8 0\nv 6 8 0\nv 6 2 0\nv 2 2 0\nv 2 8 0\nv 0 8 0\nv 0 4 0\n";
    static const char DART[] = "v 0 0 0\nv 8 0 0\nv 2 3 0\nv 0 8 0\n";
    for (int start = 0; start < 18; start++) {
        const char *u = "f", *dart = "f";
        for (int i = 0; i < 9; i++) {
            const int corner = start + (start < 9 ? i : -i);
            u = text_of("%s %d", u, corner % 9 + 1);
            dart = i < 4 ? text_of("%s %d", dart, corner % 4 + 1) : dart;
        }
        write_text("m.obj", text_of("%s%s\n", U, u));
        assert_covered_once("m.obj", 64 - 4 * 6);
        write_text("m.obj", text_of("%s%s\n", DART, dart));
        assert_covered_once("m.obj", 20);
    }
}

static void write_face(const int *xy, size_t corners) {
    const char *vertices = "", *face = "f";
    for (size_t i = 0; i < corners; i++) {
        vertices = text_of("%sv %d %d 0\n", vertices, xy[2 * i], xy[2 * i + 1]);
        face = text_of("%s %zu", face, i + 1);
    }
    write_text("m.obj", text_of("%s%s\n", vertices, face));
}

TEST(a_face_may_have_a_hole_or_touch_itself) {
    write_face((const int[]){0, 0, 8, 0, 8, 8, 0, 8, 0, 0, 2, 2, 2, 6, 6, 6, 6, 2, 2, 2}, 10);
    assert_covered_once("m.obj", 64 - 16);
    write_face((const int[]){0, 0, 4, 0, 4, 4, 8, 4, 8, 8, 4, 8, 4, 4, 0, 4}, 8);
    assert_covered_once("m.obj", 32);
}

TEST(a_map_is_found_past_options_spaces_backslashes_and_letter_case) {
    write_quarters("my maps/four colours.png");
    write_quarters("near.png");
    static const char *const MAPS[] = {
        "map_Kd my maps/four colours.png",
        "Kd 0 0 0\n\tmap_Kd -s 1 1 -o 0 -bm 0.5 -mm 0 1 -blendu on my maps\\four colours.png \r",
        "map_kd \".\\\\my maps\\\\Four Colours.PNG\" # a comment",
        "map_Kd C:\\Users\\someone\\near.png",
    };
    for (size_t i = 0; i < COUNT_OF(MAPS); i++) {
        write_painted_square(MAPS[i]);
        assert_quarters("m.obj");
        assert_string_equal(model_warnings("m.obj"), "");
    }
}

TEST(a_maps_scale_offset_and_clamp_are_honoured) {
    write_quarters("t.png");
    assert_int_equal(painted("map_Kd -s 0 0 -o 0.75 0.75 t.png", 1, 6), 0x00ff00ff);
    assert_int_equal(painted("map_Kd -s 0 0 -o 1.25 0.25 t.png", 6, 1), 0x0000ffff);
    assert_int_equal(painted("map_Kd -clamp on -s 0 0 -o 1.25 0.25 t.png", 6, 1), 0xffffffff);
}

TEST(colours_and_opacity_follow_the_material_file) {
    assert_int_equal(painted("Kd 0.2", 4, 4), grey(51));
    assert_int_equal(painted("Kd 255 51 0", 4, 4), 0xff3300ff);
    assert_near(painted("d 0.2\nKd 1 0 0\nTr 0", 4, 4), 0x33000033, 1);
    assert_near(painted("Kd 1 0 0\nTr 0.8", 4, 4), 0x33000033, 1);
    assert_int_equal(painted("Kd 1 0 0\nTr 1", 4, 4), 0xff0000ff);
    write_png("mask.png", 1, 1, (const uint32_t[]){grey(51)});
    write_png("leaf.png", 1, 1, (const uint32_t[]){0x00ff0066});
    assert_near(painted("Kd 1 0 0\nmap_d mask.png", 4, 4), 0x33000033, 1);
    assert_near(painted("map_Kd leaf.png\nmap_d mask.png", 4, 4), 0x00330033, 1);
    assert_near(painted("map_Kd leaf.png\nmap_d leaf.png", 4, 4), 0x00660066, 1);
    assert_int_equal(painted("map_Kd leaf.png", 4, 4), 0x00ff00ff);
}

TEST(objects_keep_their_names_faces_and_materials) {
    write_text("a.mtl", "newmtl red\nKd 1 0 0\n");
    write_text("b c.mtl", "newmtl green\nKd 0 1 0\n");
    write_text("m.obj", "mtllib a.mtl b c.mtl\n" SQUARE
                        "v 4 4 0\nf 1 2 5\no left wing\nusemtl red\nf 2 3 5\n"
                        "o t\xfcr\nf 3 4 5\no left wing\nusemtl green\nf 4 1 5\n");
    assert_string_equal(model_names("m.obj"), "m,left wing,t\xc3\xbcr,");
    const Canvas canvas = draw_model("m.obj");
    assert_pixel(&canvas, 4, 7, 0xffffffff);
    assert_pixel(&canvas, 7, 4, 0xff0000ff);
    assert_pixel(&canvas, 0, 4, 0x00ff00ff);
    assert_int_equal(rast_target_id_at(canvas.target, 0, 4),
                     rast_target_id_at(canvas.target, 7, 4));
    assert_int_not_equal(rast_target_id_at(canvas.target, 0, 4),
                         rast_target_id_at(canvas.target, 4, 0));
    canvas_close(&canvas);
}

TEST(objects_stay_apart_though_their_groups_share_a_name) {
    write_text("m.obj", SQUARE "o car\ng default\nf 1 2 3\ng door\nf 1 2 3\n"
                               "o van\ng default\nf 1 2 3\ng door\nf 1 2 3\ng\nf 1 2 3\n");
    assert_string_equal(model_names("m.obj"), "car,door,van,door,");
}

TEST(what_is_missing_is_named_in_a_warning) {
    write_painted_square("map_Kd gone.png");
    assert_string_equal(model_warnings("m.obj"), "m.obj: the texture gone.png is missing\n");
    write_text("gone.png", "not an image");
    assert_contains(model_warnings("m.obj"), "a texture is left out: gone.png");
    write_painted_square("Kd spectral paint.rfl");
    assert_contains(model_warnings("m.obj"), "m.mtl: a Kd that is not r g b is left out");
    write_text("m.mtl", "");
    assert_string_equal(model_warnings("m.obj"), "m.obj: no material file defines \"a b\"\n");
    write_text("n.obj", "mtllib lost.mtl\nusemtl a\n" SQUARE "f 1 2 3\n");
    assert_string_equal(model_warnings("n.obj"), "n.obj: the material file lost.mtl is missing\n");
}

TEST(a_broken_obj_is_refused_with_its_line) {
    assert_contains(refusal_of("m.obj", ""), "m.obj: the file is empty");
    assert_contains(refusal_of("m.obj", "Dear diary\n"), "not an OBJ model");
    assert_contains(refusal_of("m.obj", SQUARE), "no faces; is the file cut short?");
    assert_contains(refusal_of("m.obj", SQUARE "f 1 2 3\nf 1 3"), "line 6, where the file ends");
    assert_contains(refusal_of("m.obj", SQUARE SQUARE_UVS "f 1/1 2/2 3"), "differs in form");
    assert_contains(refusal_of("m.obj", SQUARE "f 1 2 5\n#"), "line 5: there is no vertex 5");
    assert_contains(refusal_of("m.obj", SQUARE "f 1 2 -5\n#"), "line 5: the index -5");
    assert_contains(refusal_of("m.obj", SQUARE "vt 0 0\n" TEXTURED_FACE),
                    "no texture coordinate 4");
    assert_contains(refusal_of("m.obj", "v 1 2 x\n" SQUARE), "line 1: \"x\" is not a number");
}

#define PLY_VERTICES "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACES "element face 2\nproperty list uchar int vertex_indices\n"
#define PLY_SQUARE "0 0 0\n8 0 0\n8 8 0\n0 8 0\n"

static const char BINARY_PLY[] =
    "ply\nformat binary_big_endian 1.0\nelement vertex 3\nproperty uchar red\nproperty uchar "
    "green\n"
    "property uchar blue\nproperty short x\nproperty short y\nproperty short z\nelement face 1\n"
    "property list uchar ushort vertex_index\nend_header\n"
    "\n\xff\0\0\0\0\0\0\0"
    "\n\xff\0\0\10\0\0\0\0"
    "\n\xff\0\0\10\0\6\0\0"
    "\3\0\0\0\1\0\2";

TEST(a_binary_ply_may_start_with_a_line_end) {
    write_bytes("b.ply", BINARY_PLY, sizeof BINARY_PLY - 1);
    assert_int_equal(model_pixel("b.ply", 7, 7), 0x0aff00ff);
    assert_int_equal(
        model_picture("b.ply"),
        picture_of(
            "a.ply",
            "ply\r\ncomment first\r\nformat ascii 1.0\r\nelement vertex 3\r\n"
            "property double x\r\ncomment between\r\nproperty double y\r\nproperty double z\r\n"
            "property int diffuse_red\r\nproperty int diffuse_green\r\nproperty int "
            "diffuse_blue\r\n"
            "element edge 1\r\nproperty int a\r\n"
            "element face 1\r\nproperty list uchar int vertex_indices\r\nend_header\r\n"
            "0 0 0 10 255 0\r\n\r\n8 0 0 10 255 0\r\n 8 6 0 10 255 0\r\n7\r\n3 0 1 2"));
}

TEST(a_plys_faces_may_have_their_own_colours_and_uvs) {
    write_text(
        "m.ply",
        "ply\nformat ascii 1.0\n" PLY_VERTICES PLY_FACES
        "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n" PLY_SQUARE
        "3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n");
    assert_int_equal(model_pixel("m.ply", 1, 7), 0xff0000ff);
    assert_int_equal(model_pixel("m.ply", 0, 6), 0x0000ffff);
    write_quarters("t.png");
    write_text("m.ply", "ply\nformat ascii 1.0\ncomment TextureFile t.png\n" PLY_VERTICES PLY_FACES
                        "property list uchar float texcoord\nend_header\n" PLY_SQUARE
                        "3 0 1 2 6 .25 .75 .25 .75 .25 .75\n3 0 2 3 6 .75 .75 .75 .75 .75 .75\n");
    assert_int_equal(model_pixel("m.ply", 1, 7), 0xff0000ff);
    assert_int_equal(model_pixel("m.ply", 0, 6), 0x00ff00ff);
}

TEST(a_plys_face_uvs_serve_a_draws_own_texture) {
    need_importer();
    write_quarters("t.png");
    write_text("m.ply", "ply\nformat ascii 1.0\n" PLY_VERTICES PLY_FACES
                        "property list uchar float texcoord\nend_header\n" PLY_SQUARE
                        "3 0 1 2 6 0 0 1 0 1 1\n3 0 2 3 6 0 0 1 1 0 1\n");
    const Canvas canvas = draw_scene("{'size': [8, 8], 'meshes': {'m': {'file': 'm.ply'}}, "
                                     "'textures': {'t': {'file': 't.png', 'filter': 'nearest'}}, "
                                     "'draws': [{'mesh': 'm', 'texture': 't'}]}");
    assert_int_equal(canvas_count_color(&canvas, 0x00ff00ff), 16);
    canvas_close(&canvas);
}

// Floats step by 8 here.
TEST(a_model_far_from_the_origin_keeps_its_detail) {
    static const char HEADER[] =
        "element vertex 3\nproperty double x\nproperty double y\nproperty double z\n"
        "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
    const uint64_t near = picture_of("m.obj", "v 0.75 0 0\nv 8 0 0\nv 8 6.5 0\nf 1 2 3\n");
    write_text("a.obj", "v 100000000.75 -1e8 0 1 1 1\nv 100000008 -1e8 0\n"
                        "v 100000008 -99999993.5 0\nf 1 2 3\n");
    write_text("b.ply", text_of("ply\nformat ascii 1.0\n%s100000000.75 -1e8 0\n"
                                "100000008 -1e8 0\n100000008 -99999993.5 0\n3 0 1 2\n",
                                HEADER));
    const double corners[] = {1e8 + 0.75, -1e8, 0, 1e8 + 8, -1e8, 0, 1e8 + 8, 6.5 - 1e8, 0};
    char binary[512];
    char *end = stpcpy(stpcpy(binary, "ply\nformat binary_little_endian 1.0\n"), HEADER);
    end = mempcpy(mempcpy(end, corners, sizeof corners), "\3\0\1\2", 4);
    write_bytes("c.ply", binary, (size_t)(end - binary));
    write_text("d.stl", "solid\nvertex 100000000.75 -1e8 0\nvertex 100000008 -1e8 0\n"
                        "vertex 100000008 -99999993.5 0\nendsolid\n");
    static const char *const FILES[] = {"a.obj", "b.ply", "c.ply", "d.stl"};
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        const Canvas canvas = draw_model_with(FILES[i], ", 'id': 1, 'position': [-1e8, 1e8]");
        assert_int_equal(canvas_hash(&canvas), near);
        canvas_close(&canvas);
    }
}

TEST(a_ply_with_no_faces_is_a_cloud_of_points) {
    write_text("m.ply", "ply\nformat ascii 1.0\n" PLY_VERTICES
                        "end_header\n.5 .5 0\n2.5 .5 0\n4.5 .5 0\n.5 6.5 0\n");
    assert_covered_once("m.ply", 4);
    assert_contains(refusal_of("m.ply", "ply\nformat ascii 1.0\n" PLY_VERTICES PLY_FACES
                                        "end_header\n" PLY_SQUARE "3 0 1 2\n3 0 2 4\n"),
                    "face 2 of 2: a face has the index 4");
}

static const char TEXT_STL[] =
    "solid my part\n facet normal 0 0 0\n  outer loop\n   vertex 0 0 0\n   vertex 8 0 0\n"
    "   vertex 8 6 0\n  endloop\n endfacet\nendsolid";

// Its header starts as a text file does.
static size_t fill_binary_stl(uint8_t bytes[134]) {
    const float corners[] = {0, 0, 0, 8, 0, 0, 8, 6, 0};
    memset(bytes, 0, 134);
    memcpy(bytes, "solid binary", 13);
    bytes[80] = 1;
    memcpy(bytes + 96, corners, sizeof corners);
    return 134;
}

TEST(an_stl_reads_the_same_in_text_capitals_and_binary) {
    uint8_t binary[134];
    write_bytes("b.stl", binary, fill_binary_stl(binary));
    assert_int_equal(picture_of("a.stl", TEXT_STL), model_picture("b.stl"));
    assert_int_equal(picture_of("c.STL", "\xef\xbb\xbfSOLID\r\nFACET NORMAL 0 0 1 OUTER "
                                         "LOOP\r\nVERTEX 0 0 0\r\nVERTEX 8E0 0 0\r\n"
                                         "VERTEX 8 6 0\r\nENDLOOP ENDFACET\r\nEND SOLID\r\n"),
                     model_picture("b.stl"));
    assert_string_equal(model_names("a.stl"), "my part,");
    assert_string_equal(model_names("b.stl"), "b,");
}

static void assert_each_cut_is_refused(const char *path, const void *bytes, size_t size) {
    for (size_t cut = 0; cut < size; cut++) {
        write_bytes(path, bytes, cut);
        assert_contains(model_refusal(path), path);
    }
}

TEST(a_file_that_is_cut_anywhere_is_refused) {
    uint8_t binary[134];
    assert_each_cut_is_refused("m.stl", binary, fill_binary_stl(binary));
    assert_each_cut_is_refused("m.stl", TEXT_STL, strlen(TEXT_STL));
    assert_each_cut_is_refused("m.ply", BINARY_PLY, sizeof BINARY_PLY - 1);
}

TEST(another_format_comes_along) {
    write_text("m.off", "OFF\n4 1 0\n0 0 0\n8 0 0\n8 6 0\n0 6 0\n4 0 1 2 3\n");
    const Canvas canvas = draw_model("m.off");
    assert_int_equal(canvas_count_drawn(&canvas), 48);
    canvas_close(&canvas);
    assert_contains(refusal_of("m.fbx", "Dear diary, today I made no model at all."),
                    "m.fbx: cannot read the model");
    assert_contains(refusal_of("m.dae", ""), "m.dae: the file is empty");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(an_obj_reads_the_same_however_it_is_spelled, set_up),
        cmocka_unit_test_setup(a_concave_face_is_drawn_once_from_whichever_corner_it_starts,
                               set_up),
        cmocka_unit_test_setup(a_face_may_have_a_hole_or_touch_itself, set_up),
        cmocka_unit_test_setup(a_map_is_found_past_options_spaces_backslashes_and_letter_case,
                               set_up),
        cmocka_unit_test_setup(a_maps_scale_offset_and_clamp_are_honoured, set_up),
        cmocka_unit_test_setup(colours_and_opacity_follow_the_material_file, set_up),
        cmocka_unit_test_setup(objects_keep_their_names_faces_and_materials, set_up),
        cmocka_unit_test_setup(objects_stay_apart_though_their_groups_share_a_name, set_up),
        cmocka_unit_test_setup(what_is_missing_is_named_in_a_warning, set_up),
        cmocka_unit_test_setup(a_broken_obj_is_refused_with_its_line, set_up),
        cmocka_unit_test_setup(a_binary_ply_may_start_with_a_line_end, set_up),
        cmocka_unit_test_setup(a_plys_faces_may_have_their_own_colours_and_uvs, set_up),
        cmocka_unit_test_setup(a_plys_face_uvs_serve_a_draws_own_texture, set_up),
        cmocka_unit_test_setup(a_model_far_from_the_origin_keeps_its_detail, set_up),
        cmocka_unit_test_setup(a_ply_with_no_faces_is_a_cloud_of_points, set_up),
        cmocka_unit_test_setup(an_stl_reads_the_same_in_text_capitals_and_binary, set_up),
        cmocka_unit_test_setup(a_file_that_is_cut_anywhere_is_refused, set_up),
        cmocka_unit_test_setup(another_format_comes_along, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
