// Materials through the C API and in scene files: uniforms, textures, attributes and conventions.
#include "tests/support/command.h"
#include "tests/support/opengl.h"
#include "tests/support/scenes.h"
#include "tests/support/shaders.h"

#include <rastrum/capture.h>

#define ID_OUTPUT "layout(location = 1) out int id;\n"

static int32_t id_at(const Canvas *canvas, int32_t x, int32_t y) {
    return rast_target_id_at(canvas->target, x, y);
}

static rast_material *fragment_material(const Canvas *canvas, const char *text) {
    return canvas_material(canvas, &(rast_material_desc){.fragment.text = text});
}

static void draw_pixel(const Canvas *canvas, int32_t x, rast_sprite sprite) {
    sprite.position = (rast_vec3){(float)x + 0.5F, 0.5F, 0};
    sprite.size = (rast_vec2){1, 1};
    sprite.state.blend = RAST_BLEND_OPAQUE;
    rast_draw_sprite(canvas->ctx, &sprite);
}

// Runs a check on the CPU, and then on OpenGL, where it skips if there is none.
static void on_both_back_ends(void (*check)(const Canvas *canvas)) {
    const Canvas cpu = canvas_open(8, 8);
    check(&cpu);
    canvas_close(&cpu);
    Canvas gl = {shared_gl_context(), NULL, 8, 8};
    gl.target = rast_target_create(
        gl.ctx, &(rast_target_desc){.width = 8, .height = 8, .ids = true, .depth = true}, NULL);
    check(&gl);
}

static void check_uniforms(const Canvas *canvas) {
    rast_material *material = fragment_material(
        canvas, ID_OUTPUT "struct Light { float power; bvec2 on; }; uniform Light lights[2];"
                          "uniform Block { mat2x3 m; uint big; } block; uniform int base = 7, u_id;"
                          "void main() { id = base + int(lights[1].power) * int(lights[1].on.y) +"
                          "    int(block.m[1].z) + int(block.big >> 31) * 1000 + u_id * 10000; }");
    const rast_uniform values[] = {{"lights[1].power", .floats = (float[]){20}},
                                   {"lights[1].on", 2, .ints = (int32_t[]){0, 5}},
                                   {"Block.m", 6, .floats = (float[]){0, 0, 0, 0, 0, 300}},
                                   {"big", .doubles = (double[]){4e9}}};
    canvas_begin(canvas, rast_rgb(0));
    draw_pixel(canvas, 0, (rast_sprite){.material = material, .id = rast_id(0)});
    assert_true(rast_material_set(material, values, COUNT_OF(values), NULL));
    draw_pixel(canvas, 1, (rast_sprite){.material = material, .id = rast_id(1)});
    const rast_uniform own = {"base", .ints = (int32_t[]){9}};
    draw_pixel(canvas, 2,
               (rast_sprite){
                   .material = material, .id = rast_id(2), .uniforms = &own, .uniform_count = 1});
    draw_pixel(canvas, 3, (rast_sprite){.material = material, .id = rast_id(3)});
    rast_material_destroy(material);
    canvas_end(canvas);
    const int32_t expected[] = {7, 11327, 21329, 31327};
    for (int32_t x = 0; x < 4; x++) {
        assert_int_equal(id_at(canvas, x, 0), expected[x]);
    }
}

TEST(each_draw_keeps_the_uniforms_that_it_was_given) {
    on_both_back_ends(check_uniforms);
}

TEST(wrong_uniforms_are_named_and_change_nothing) {
    const Canvas canvas = canvas_open(1, 1);
    rast_material *material = fragment_material(
        &canvas, ID_OUTPUT "uniform int count, u_id; uniform vec2 speed[2]; uniform sampler2D map;"
                           "void main() { id = count; }");
    static const float numbers[] = {1.5F, 2, 3, 4, 5, 6};
    const struct {
        rast_uniform uniform;
        const char *message;
    } cases[] = {
        {{"sped", .floats = numbers}, "did you mean 'speed'?"},
        {{"speed", 3, .floats = numbers}, "vec2[2], which 3 numbers do not fit"},
        {{"speed[1]", 4, .floats = numbers}, "do not fit"},
        {{"speed[2]", 2, .floats = numbers}, "only 2 elements"},
        {{"count", 1, .floats = numbers}, "whole numbers"},
        {{"map", 1, .floats = numbers}, "takes a texture"},
        {{"u_id", 1, .floats = numbers + 1}, "comes from the draw"},
        {{.name = "count"}, "give one of"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rast_error error;
        const rast_uniform both[] = {{"count", 1, .floats = numbers + 1}, cases[i].uniform};
        assert_false(rast_material_set(material, both, 2, &error));
        assert_contains(error.message, cases[i].message);
    }
    canvas_shade(&canvas, material);
    assert_int_equal(id_at(&canvas, 0, 0), 0);
    canvas_close(&canvas);
}

static void check_textures(const Canvas *canvas) {
    const uint32_t texels[] = {0xff0000ff, 0x00ff00ff, 0x0000ffff, 0xffffffff};
    const rast_texture *textures[RAST_MAX_SLOTS];
    for (uint32_t i = 0; i < RAST_MAX_SLOTS; i++) {
        textures[i] = canvas_texture(canvas, (uint32_t[]){i << 24 | 0xff},
                                     (rast_texture_desc){.width = 1, .height = 1});
    }
    const rast_material *slots = fragment_material(
        canvas, "uniform sampler2D u_textures[32]; void main() {"
                "    gl_FragColor = texture(u_textures[int(gl_FragCoord.x) * 4 + 3], vec2(0)); }");
    rast_material *own = fragment_material(
        canvas, ID_OUTPUT
        "uniform sampler2D map; void main() {"
        "    id = textureSize(map, 0).x * 10 + textureSize(map, 1).y;"
        "    gl_FragColor = vec4(texelFetch(map, ivec2(1, 0), 0).g,"
        "        textureLod(map, vec2(.25), 1.).r, texture2D(map, vec2(.25, .75)).b, 1); }");
    rast_texture *map =
        canvas_texture(canvas, texels, (rast_texture_desc){.width = 2, .height = 2});
    assert_true(rast_material_set(
        own, &(rast_uniform){"map", .textures = (const rast_texture *[]){map}}, 1, NULL));
    rast_texture_destroy(map);
    canvas_begin(canvas, rast_rgb(0));
    canvas_draw_xy(
        canvas, RAST_TRIANGLES, (float[]){0, 0, 20, 0, 0, 20}, 3,
        (rast_draw_desc){.material = slots, .textures = textures, .texture_count = RAST_MAX_SLOTS});
    draw_pixel(canvas, 0, (rast_sprite){.material = own});
    canvas_end(canvas);
    assert_near(canvas_pixel(canvas, 0, 0), 0xff80ffff, 1);
    assert_int_equal(id_at(canvas, 0, 0), 21);
    for (int32_t x = 0; x < 8; x++) {
        assert_pixel(canvas, x, 1, (uint32_t)(x * 4 + 3) << 24 | 0xff);
    }
}

TEST(samplers_take_their_own_textures_or_the_draws) {
    on_both_back_ends(check_textures);
}

static void check_conventions(const Canvas *canvas) {
    const rast_material *material = fragment_material(
        canvas, ID_OUTPUT
        "in vec3 v_position; void main() { gl_FragColor = vec4(2, 2, 2, 2);"
        "    id = int(gl_FragCoord.y) + int(gl_FrontFacing) * 10 +"
        "         int(dFdy(v_position.y) < -.9) * 100 + int(gl_FragCoord.z * 2.5) * 1000; }");
    canvas_begin(canvas, rast_rgb(0x808080));
    canvas_draw_xy(canvas, RAST_TRIANGLES, (float[]){0, 0, 0, 8, 8, 0, 8, 8, 0, 8, 8, 0}, 6,
                   (rast_draw_desc){.material = material});
    canvas_end(canvas);
    assert_int_equal(id_at(canvas, 1, 1), 1116);
    assert_int_equal(id_at(canvas, 7, 7), 1100);
    assert_pixel(canvas, 1, 1, 0xffffffff);
}

TEST(y_grows_upwards_and_colour_is_clamped) {
    on_both_back_ends(check_conventions);
}

static void check_discard(const Canvas *canvas) {
    const rast_material *material = fragment_material(
        canvas, "void main() { if (gl_FragCoord.x < 4.) discard; gl_FragColor = vec4(1); }");
    const rast_state solid = {.blend = RAST_BLEND_OPAQUE, .depth = RAST_DEPTH_LESS};
    canvas_begin(canvas, rast_rgb(0));
    canvas_cover(
        canvas,
        (rast_sprite){.material = material, .position.z = 9, .id = rast_id(1), .state = solid});
    canvas_cover(canvas, (rast_sprite){.id = rast_id(2), .state = solid});
    canvas_end(canvas);
    assert_int_equal(id_at(canvas, 3, 0), 2);
    assert_int_equal(id_at(canvas, 4, 0), 1);
}

TEST(a_discarded_pixel_writes_no_depth) {
    on_both_back_ends(check_discard);
}

static void check_vertex_shaders(const Canvas *canvas) {
    static const char *const POSITIONS[] = {"u_model * pos", "pos"};
    const rast_attribute kind = {"kind",
                                 {(int32_t[]){1, 2, 16777217}, .format = RAST_FORMAT_INT32}};
    const rast_geometry triangle = {3,
                                    {(float[]){0, 0, 4, 0, 0, 4}, .format = RAST_FORMAT_FLOAT2},
                                    .attributes = &kind,
                                    .attribute_count = 1};
    const rast_mat4 model =
        rast_mat4_place((rast_vec3){4, 4, 0}, (rast_vec3){0}, (rast_vec3){1, 1, 1});
    for (size_t i = 0; i < COUNT_OF(POSITIONS); i++) {
        const rast_material_desc desc = {
            .vertex.text = text_of("uniform mat4 u_model, camera; in vec4 pos; in int kind;"
                                   "out Data { flat int kind; } sent;"
                                   "void main() { sent.kind = kind; gl_Position = camera * (%s); }",
                                   POSITIONS[i]),
            .fragment.text = ID_OUTPUT "in Data { flat int kind; } got;"
                                       "void main() { id = got.kind; gl_FragColor = vec4(1); }",
            .bind = (rast_name_pair[]){{"pos", "a_position"}, {"camera", "u_view_projection"}},
            .bind_count = 2};
        canvas_begin(canvas, rast_rgb(0));
        rast_draw(canvas->ctx, &(rast_draw_desc){.geometry = &triangle,
                                                 .model = &model,
                                                 .material = canvas_material(canvas, &desc)});
        canvas_end(canvas);
        assert_int_equal(id_at(canvas, 4, 4), 16777217);
        assert_int_equal(canvas_count_id(canvas, 16777217), 6);
    }
}

TEST(a_vertex_shader_gets_world_positions_unless_it_uses_the_model) {
    on_both_back_ends(check_vertex_shaders);
}

// The ID that a pair of stages writes. `sends` ends the vertex shader's main.
static int32_t linked_id(const Canvas *canvas, const char *vertex, const char *sends,
                         const char *fragment, const char *uniform) {
    const rast_material_desc desc = {
        .vertex.text = text_of("uniform mat4 u_view_projection; in vec4 a_position; %s\n"
                               "void main() { gl_Position = u_view_projection * a_position; %s }",
                               vertex, sends),
        .fragment.text = text_of(ID_OUTPUT "%s", fragment),
        .uniforms = &(rast_uniform){uniform, .ints = (int32_t[]){3}},
        .uniform_count = uniform ? 1 : 0};
    canvas_shade(canvas, canvas_material(canvas, &desc));
    return id_at(canvas, 1, 1);
}

static void check_blocks(const Canvas *canvas) {
    static const struct {
        const char *vertex, *sends, *fragment, *uniform;
        int32_t id;
    } cases[] = {
        {"out V { flat int a, b; } v;", "v.a = 1; v.b = 2;",
         "in V { flat int a, b; }; void main() { id = a * 10 + b; }", NULL, 12},
        {"out V { flat int a, b; };", "a = 1; b = 2;",
         "in V { flat int a, b; } f; void main() { id = f.a * 10 + f.b; }", NULL, 12},
        {"out V { flat int a; } v[2];", "v[0].a = 1; v[1].a = 2;",
         "in V { flat int a; } f[2]; void main() { id = f[0].a * 10 + f[1].a; }", NULL, 12},
        {"out V { layout(location = 1) flat int a; layout(location = 0) flat int b; };",
         "a = 1; b = 2;",
         "layout(location = 0) flat in int a; layout(location = 1) flat in int b;"
         "void main() { id = a * 10 + b; }",
         NULL, 21},
        {"layout(location = 1) out V { mat3 m; flat int a; } v;", "v.a = 7;",
         "layout(location = 4) flat in int b; void main() { id = b; }", NULL, 7},
        {"uniform P { int k; } p; flat out int a;", "a = p.k;",
         "uniform P { int k; } q; flat in int a; void main() { id = a * 10 + q.k; }", "p.k", 33},
        {"uniform P { int k; } p; flat out int a;", "a = p.k;",
         "uniform P { int k; }; flat in int a; void main() { id = a * 10 + k; }", "k", 33},
        {"", "", "uniform P { int k; }; void main() { id = k; }", "P.k", 3},
        {"", "", "uniform P { int k; } p; uniform int k; void main() { id = p.k * 10 + k; }", "k",
         3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(
            linked_id(canvas, cases[i].vertex, cases[i].sends, cases[i].fragment, cases[i].uniform),
            cases[i].id);
    }
}

TEST(blocks_are_matched_member_by_member_whatever_their_instance_names) {
    on_both_back_ends(check_blocks);
}

TEST(a_built_in_that_is_bound_through_one_instance_reaches_both_stages) {
    const Canvas canvas = canvas_open(5, 2);
    const rast_material_desc desc = {
        .vertex.text =
            "uniform Frame { mat4 u_view_projection; ivec2 size; } v; in vec4 a_position;"
            "void main() { gl_Position = v.u_view_projection * a_position; }",
        .fragment.text = ID_OUTPUT "uniform Frame { mat4 u_view_projection; ivec2 size; } f;"
                                   "void main() { id = f.size.x; }",
        .bind = &(rast_name_pair){"v.size", "u_resolution"},
        .bind_count = 1};
    canvas_shade(&canvas, canvas_material(&canvas, &desc));
    assert_int_equal(id_at(&canvas, 1, 1), 5);
    canvas_close(&canvas);
}

TEST(a_prelude_knows_its_stage_and_may_include_the_lighting) {
    const Canvas canvas = canvas_open(2, 2);
    const rast_material_desc desc = {
        .prelude.text = "#include \"rastrum/lighting.glsl\"\n"
                        "#ifdef RASTRUM_VERTEX\nconst int stage = 1;\n#endif\n"
                        "#ifdef RASTRUM_FRAGMENT\nconst int stage = 2;\n#endif",
        .vertex.text = "uniform mat4 u_view_projection; in vec4 a_position; flat out int a;"
                       "void main() { gl_Position = u_view_projection * a_position; a = stage; }",
        .fragment.text =
            ID_OUTPUT "flat in int a;"
                      "void main() { id = int(rast_light(vec4(a * 10 + stage), vec3(0)).r); }"};
    canvas_shade(&canvas, canvas_material(&canvas, &desc));
    assert_int_equal(id_at(&canvas, 1, 1), 12);
    canvas_close(&canvas);
}

TEST(a_prelude_sees_the_version_of_its_shader) {
    const Canvas canvas = canvas_open(2, 2);
    const rast_material_desc desc = {
        .prelude.text = "#if defined GL_core_profile && !defined GL_ES\n"
                        "const int version = __VERSION__;\n#endif",
        .shader.text = "#type vertex\n#version 300 es\nuniform mat4 u_view_projection;"
                       "in vec4 a_position;"
                       "void main() { gl_Position = u_view_projection * a_position; }\n"
                       "#type Fragment\n#version 450\n" ID_OUTPUT "void main() { id = version; }"};
    canvas_shade(&canvas, canvas_material(&canvas, &desc));
    assert_int_equal(id_at(&canvas, 1, 1), 450);
    canvas_close(&canvas);
}

static void stripe(const rast_pixels *pixels, void *user) {
    for (size_t i = 0; i < pixels->count; i++) {
        pixels->color[0][i] = pixels->y[i] < 1 ? *(const float *)user : pixels->u[i];
    }
}

TEST(a_c_function_shades_on_the_cpu_and_opengl_says_that_it_cannot) {
    float level = 0.2F;
    const rast_material_desc desc = {.shade = stripe, .user = &level};
    const Canvas canvas = canvas_open(4, 2);
    canvas_begin(&canvas, rast_rgb(0));
    canvas_cover(&canvas, (rast_sprite){.material = canvas_material(&canvas, &desc),
                                        .tint = rast_rgb(0xff8040)});
    canvas_end(&canvas);
    assert_pixel(&canvas, 3, 0, 0x338040ff);
    assert_pixel(&canvas, 3, 1, 0xdf8040ff);
    canvas_close(&canvas);

    rast_context *gl = shared_gl_context();
    rast_error error;
    rast_begin(gl, rast_target_create(gl, &(rast_target_desc){.width = 4, .height = 2}, NULL),
               NULL);
    rast_draw_sprite(gl, &(rast_sprite){.material = rast_material_create(gl, &desc, NULL)});
    assert_false(rast_end(gl, &error));
    assert_int_equal(error.status, RAST_ERROR_UNSUPPORTED);
    assert_contains(error.message, "only on the CPU");
}

static const char ENGINE_SCENE[] =
    "{'size': [2, 1], 'time': 3, 'materials': {'m': {'shader': 'fx/a.glsl', 'prelude': "
    "'fx/engine.glsl',"
    " 'include_paths': ['lib'], 'defines': {'STEP': 100, 'HALF': 0.5, 'ON': true}, 'bind': "
    "{'elapsed': 'u_time'},"
    " 'uniforms': {'lamps': [{'rgb': '#000'}, {'rgb': '#ff8000'}], 'u_tint': [0, 0, 1]}}},"
    " 'draws': [{'material': 'm', 'position': [0.5, 0.5]},"
    "           {'material': 'm', 'position': [1.5, 0.5], 'uniforms': {%s}}]}";

static void write_engine_files(void) {
    enter_scratch();
    write_text("fx/engine.glsl", "uniform float elapsed; uniform vec3 u_tint;");
    write_text("lib/twice.glsl", "#pragma once\nint twice(int n) { return 2 * n; }");
    write_text("fx/a.glsl",
               "\xef\xbb\xbf#type fragment\r\n#version 330 core\r\n#include \"twice.glsl\";\r\n"
               "#include \"twice.glsl\"\r\nuniform float elapsed;\r\n"
               "struct Lamp { vec3 rgb; }; uniform Lamp lamps[2]; out vec4 color; out int id;\r\n"
               "void main() { color = vec4(lamps[ON].rgb + u_tint * HALF, 1);"
               " id = twice(STEP) + int(elapsed); }");
}

TEST(a_scene_runs_another_engines_shader_unedited) {
    write_engine_files();
    const Canvas canvas =
        draw_scene(text_of(ENGINE_SCENE, "'lamps[1].rgb': [0, 1, 0], 'elapsed': 8"));
    assert_near(canvas_pixel(&canvas, 0, 0), 0xff8080ff, 1);
    assert_near(canvas_pixel(&canvas, 1, 0), 0x00ff80ff, 1);
    assert_int_equal(id_at(&canvas, 0, 0), 203);
    assert_int_equal(id_at(&canvas, 1, 0), 208);
    canvas_close(&canvas);
    assert_contains(scene_refusal(text_of(ENGINE_SCENE, "'elapse': 8")),
                    "draws[1].uniforms.elapse");
    write_json("scene.json", text_of(ENGINE_SCENE, ""));
    assert_contains(assert_exits(2, "rastrum render scene.json -o lib/twice.glsl").err,
                    "twice.glsl");
}

static void assert_captured(const char *path) {
    rast_error error = {0};
    rast_context *ctx = rast_context_create(NULL, NULL);
    rast_scene *scene = rast_scene_load(ctx, path, &error);
    rast_target *target =
        scene ? rast_target_create(ctx, &rast_scene_describe(scene)->target, &error) : NULL;
    if (!target || !rast_capture_start(target, &error) ||
        !rast_scene_draw(scene, target, NULL, &error) ||
        !rast_capture_save(target, "captured/frame.scene.json", &error)) {
        fail_msg("%s: %s", path, error.message);
    }
    rast_scene_destroy(scene);
    rast_context_destroy(ctx);
}

// Saving draws the scene that it wrote, and fails if that differs.
TEST(frames_with_materials_can_be_captured) {
    write_engine_files();
    write_json("scene.json", text_of(ENGINE_SCENE, "'lamps[1].rgb': [0, 1, 0], 'elapsed': 8"));
    assert_captured("scene.json");
    static const char *const NAMES[] = {"gradient", "ripple", "batch", "flow"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        assert_captured(checkout_path(text_of("golden/shader_%s.scene.json", NAMES[i])));
    }
}

TEST(explain_reports_a_discard) {
    enter_scratch();
    assert_contains(
        assert_exits(0, "rastrum explain '%s' 4 4", checkout_path("golden/shader_flow.scene.json"))
            .out,
        "discarded by its shader");
}

// GLSL leaves division by zero undefined. Ours gives 0, and the drivers' all ones.
TEST(parity_allows_for_precision_but_not_for_another_result) {
    shared_gl_context();
    enter_scratch();
    write_json(
        "a.scene.json",
        "{'size': [32, 32], 'materials': {'m': {'fragment': 'a.frag'}},"
        " 'draws': [{'material': 'm', 'position': [16, 16], 'scale': 32, 'name': 'panel'}]}");
    write_text(
        "a.frag",
        "varying vec2 v_uv; void main() {"
        " gl_FragColor = vec4(fract(sin(dot(v_uv, vec2(12.9, 78.2))) * 43758.5), 0, 0, 1); }");
    assert_contains(assert_exits(0, "rastrum parity a.scene.json").out, "0 failed");
    write_text("a.frag", "uniform int zero; void main() { gl_FragColor = vec4(uint(zero + 5) / "
                         "uint(zero), 0, 0, 1); }");
    assert_contains(assert_exits(1, "rastrum parity a.scene.json").out, "panel");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_draw_keeps_the_uniforms_that_it_was_given),
        cmocka_unit_test(wrong_uniforms_are_named_and_change_nothing),
        cmocka_unit_test(samplers_take_their_own_textures_or_the_draws),
        cmocka_unit_test(y_grows_upwards_and_colour_is_clamped),
        cmocka_unit_test(a_discarded_pixel_writes_no_depth),
        cmocka_unit_test(a_vertex_shader_gets_world_positions_unless_it_uses_the_model),
        cmocka_unit_test(blocks_are_matched_member_by_member_whatever_their_instance_names),
        cmocka_unit_test(a_built_in_that_is_bound_through_one_instance_reaches_both_stages),
        cmocka_unit_test(a_prelude_knows_its_stage_and_may_include_the_lighting),
        cmocka_unit_test(a_prelude_sees_the_version_of_its_shader),
        cmocka_unit_test(a_c_function_shades_on_the_cpu_and_opengl_says_that_it_cannot),
        cmocka_unit_test(a_scene_runs_another_engines_shader_unedited),
        cmocka_unit_test(frames_with_materials_can_be_captured),
        cmocka_unit_test(explain_reports_a_discard),
        cmocka_unit_test(parity_allows_for_precision_but_not_for_another_result),
    };
    return cmocka_run_group_tests(tests, NULL, close_gl_context);
}
