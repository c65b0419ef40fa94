// The limits in docs/limits.md. Input past one must be refused by name under a cap on memory and on
// processor time, which is far below what obeying it would take.
#include "common/base/text.h"
#include "tests/support/command.h"
#include "tests/support/scenes.h"

#include <libdeflate.h>

static const char *caps;

// A sanitizer reserves more address space than any cap allows.
static int set_up(void **state) {
    (void)state;
    enter_scratch();
    write_png("t.png", 1, 1, (const uint32_t[]){0xff0000ff});
    caps = "ulimit -t 10; ulimit -v 262144";
    if (run("%s; rastrum --version", caps).status != 0) {
        caps = "ulimit -t 60";
    }
    return 0;
}

static Run render(const char *input) {
    return run("%s; rastrum render %s -o out.png --threads 1", caps, input);
}

static void assert_refused(const char *input, const char *message) {
    const Run result = render(input);
    if (result.status == 3) {
        skip(); // there is no model importer
    }
    assert_contains(result.err, message);
    assert_int_equal(result.status, 2);
    assert_false(file_exists("out.png"));
}

static void assert_scene_refused(const char *keys, const char *message) {
    write_json("s.json", text_of("{'size': [8, 8], %s}", keys));
    assert_refused("s.json", message);
}

static void assert_mesh_refused(const char *keys, const char *message) {
    assert_scene_refused(text_of("'meshes': {'m': {%s}}", keys), message);
}

static const char MATERIAL[] =
    "'materials': {'m': {'fragment': 's.frag'}}, 'draws': [{'material': 'm', 'scale': 4}]";

static void assert_shader_refused(const char *source, const char *message) {
    write_text("s.frag", source);
    assert_scene_refused(MATERIAL, message);
}

// `count` copies of `pattern`. In each, @ is its number from 1, and $ the number before.
static const char *repeated(const char *pattern, size_t count) {
    Text text = {0};
    for (size_t i = 1; i <= count; i++) {
        for (const char *at = pattern; *at; at++) {
            if (*at == '@' || *at == '$') {
                text_add(&text, "%zu", i - (*at == '$'));
            } else {
                text_add_bytes(&text, at, 1);
            }
        }
    }
    const char *kept = text_of("%s", text_string(&text));
    text_free(&text);
    return kept;
}

TEST(files_that_are_too_large) {
    assert_exits(0, "truncate -s 3G huge.json huge.png s.frag huge.obj");
    assert_refused("huge.json", "limit of 256 MiB");
    assert_scene_refused("'textures': {'t': {'file': 'huge.png'}}", "limit of 2048 MiB");
    assert_scene_refused(MATERIAL, "limit of 4 MiB");
    assert_refused("huge.obj", "limit of 2048 MiB");
}

TEST(pictures_that_are_too_large) {
    write_json("s.json", "{'size': [16385, 16384]}");
    assert_refused("s.json", "from 1 to 16384");
    assert_scene_refused("'passes': [{'name': 'p', 'size': [16384, 16385]}]", "from 1 to 16384");

    // The header's width and height, and then its checksum.
    const Bytes png = read_bytes("t.png");
    png.data[18] = png.data[22] = 16384 >> 8;
    const uint32_t checksum = __builtin_bswap32(libdeflate_crc32(0, png.data + 12, 17));
    memcpy(png.data + 29, &checksum, sizeof checksum);
    write_bytes("wide.png", png.data, png.size);
    assert_scene_refused("'textures': {'t': {'file': 'wide.png'}}", "16385x16385, but a side");
    assert_contains(assert_exits(2, "%s; rastrum diff wide.png t.png", caps).err, "16385x16385");
}

TEST(the_longest_side_is_drawn_and_read_back) {
    write_json("s.json", "{'size': [16384, 2], 'draws': [{'position': [16383.5, 0.5]}]}");
    write_json("t.json", "{'size': [2, 16384], 'textures': {'t': {'file': 'long.png'}}, 'draws': "
                         "[{'texture': 't', 'position': [1, 8192], 'rotation': 90, 'id': 5}]}");
    const Run picked =
        assert_exits(0,
                     "%s; rastrum render s.json -o long.png --threads 1 && "
                     "for y in 16382 16383; do rastrum pick t.json 1 $y --threads 1; done",
                     caps);
    assert_string_equal(picked.out, "-1\n5\n");
}

TEST(scenes_past_a_limit) {
    assert_scene_refused(text_of("'draws': %s", repeated("[", 100000)), "maximum parsing depth");
    assert_scene_refused(text_of("'passes': [%s{}]", repeated("{'name': 'p@'},", 64)),
                         "limit is 64");
    assert_scene_refused(text_of("'lighting': {'lights': [%s{'type': 'ambient'}]}",
                                 repeated("{'type': 'ambient'},", 65536)),
                         "65536");
    assert_mesh_refused("'shape': 'sphere', 'radius': 1, 'segments': 1e9", "4096");
    assert_mesh_refused("'shape': 'voxels', 'size': [1024, 257, 1024]", "268435456 blocks");
    assert_mesh_refused(
        text_of("'shape': 'polygon', 'points': [%s[0, 1]]", repeated("[@, 0],", 65536)), "65536");
    write_json("s.json", "{'size': [300, 300]}");
    assert_exits(0, "rastrum render s.json -o sheet.png");
    assert_scene_refused("'textures': {'t': {'file': 'sheet.png', 'grid': [1, 1]}}", "65536");
}

TEST(shaders_past_a_limit) {
    assert_shader_refused(text_of("#define M0 1+\n%svoid main() { int a = M40 1; }",
                                  repeated("#define M@ M$ M$\n", 40)),
                          "limit of 1048576 tokens");
    assert_shader_refused(
        text_of("void f0(inout float x) { x = sin(x); }\n%s"
                "void main() { float x = gl_FragCoord.x; f40(x); gl_FragColor.x = x; }",
                repeated("void f@(inout float x) { f$(x); f$(x); }\n", 40)),
        "the shader is too large");
    assert_shader_refused("#include \"s.frag\"\n", "limit of 32");
    assert_shader_refused(text_of("float x = %s", repeated("(", 100000)), "limit of 256");
    assert_shader_refused(text_of("void main() %s", repeated("{", 100000)), "limit of 256");
    assert_shader_refused(text_of("void main() { float x = %s1.; }", repeated("1.+", 100000)),
                          "limit of 2048");
    assert_shader_refused("void main() { mat4 a[1000000000]; }", "65536");
    assert_shader_refused("struct S { float a, b; }; uniform S s[30000]; void main() {}",
                          "more uniforms than the limit of 4096");
    assert_shader_refused("void main() { while (gl_FragCoord.x > 0.) gl_FragColor.x += 1.; }",
                          "limit of 1,048,576 rounds");
}

TEST(models_that_claim_too_much) {
    write_text("m.obj", text_of("%sf%s\n", repeated("v @ $ 0\n", 65537), repeated(" @", 65537)));
    assert_refused("m.obj", "limit of 65536 corners");
    write_text("m.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 2000000000\n"
                        "property float x\nproperty float y\nproperty float z\nend_header\n");
    assert_refused("m.ply", "cut short");
    write_text("m.stl", text_of("%s~~~~%s", repeated("-", 80), repeated("\1", 50)));
    assert_refused("m.stl", "not an STL model");
    write_json("m.gltf", "{'asset': {'version': '2.0'}, 'accessors': [{'componentType': 5126, "
                         "'type': 'VEC3', 'count': 2000000000}], 'meshes': [{'primitives': [{"
                         "'attributes': {'POSITION': 0}}]}], 'nodes': [{'mesh': 0}], "
                         "'scenes': [{'nodes': [0]}]}");
    assert_refused("m.gltf", "its type or count is wrong");
    write_json("m.gltf", text_of("{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], "
                                 "'nodes': [%s{}]}",
                                 repeated("{'children': [@, @]},", 60)));
    assert_refused("m.gltf", "has another parent");
}

TEST(a_job_that_does_not_fit_in_memory_says_so) {
    if (!strstr(caps, "-v")) {
        skip();
    }
    write_json("s.json", "{'size': [16384, 16384]}");
    assert_refused("s.json", "out of memory");
    assert_exits(0, "{ echo '{\"draws\": ['; yes '{},' | head -n 3000000; } > s.json");
    assert_refused("s.json", "out of memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(files_that_are_too_large, set_up),
        cmocka_unit_test_setup(pictures_that_are_too_large, set_up),
        cmocka_unit_test_setup(the_longest_side_is_drawn_and_read_back, set_up),
        cmocka_unit_test_setup(scenes_past_a_limit, set_up),
        cmocka_unit_test_setup(shaders_past_a_limit, set_up),
        cmocka_unit_test_setup(models_that_claim_too_much, set_up),
        cmocka_unit_test_setup(a_job_that_does_not_fit_in_memory_says_so, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
