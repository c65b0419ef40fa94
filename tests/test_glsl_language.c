// What GLSL text means, and how what is wrong with it is reported.
#include "common/base/text.h"
#include "tests/support/shaders.h"

typedef struct Case {
    const char *declarations, *expression;
    int32_t expected;
} Case;

// Evaluated at pixel (3, 2).
static void check_cases(const Case *cases, size_t count) {
    const Canvas canvas = canvas_open(8, 4);
    for (const Case *c = cases; c < cases + count; c++) {
        canvas_evaluate(&canvas, c->declarations, c->expression);
        const int32_t actual = rast_target_id_at(canvas.target, 3, 2);
        if (actual != c->expected) {
            fail_msg("%s\n%s is %d, not %d", c->declarations, c->expression, actual, c->expected);
        }
    }
    canvas_close(&canvas);
}

TEST(the_preprocessor_expands_as_in_c) {
    static const Case cases[] = {
        {"#define TWICE(a) ((a) + (a))\n#define N 4", "TWICE(TWICE(N))", 16},
        {"#define JOIN(a, b) a ## b\nconst int ab = 7;", "JOIN(a, b) + JOIN(1, 2) + JOIN(, 3)", 22},
        {"int self = 2;\n#define self self * 3", "self", 6},
        {"#define F(a) a + G\n#define G(a) a * 2", "F(1)(5)", 11},
        {"#define LONG 1 + \\\n 2 /* a\n b */ + 3 // c \\\n + 4", "LONG", 6},
        {"#if defined(GL_ES) && !defined X && (1 << 3) - 1 == 7 || 1 / 0\n#define V 1\n"
         "#elif $\n#else\n#error no\n#endif",
         "V", 1},
        {"#if 0\n#if 1\n'junk\n#endif\n#elif UNKNOWN\n#else\n#define V 5\n#endif", "V", 5},
        {"#define V 1\n#undef V\n#ifndef V\n#define V 2\n#endif", "V", 2},
        {"#version 330 core\n#ifndef GL_ES\n#line 50\nconst int line = __LINE__;\n#endif",
         "line + __VERSION__", 380},
        {"#include \"rastrum/built_ins.glsl\";\n#include <rastrum/built_ins.glsl>", "u_id", -1},
    };
    check_cases(cases, COUNT_OF(cases));
}

TEST(expressions_follow_the_rules_of_glsl) {
    static const Case cases[] = {
        {"", "x * 10 + y", 32},
        {"", "-7 * one / 2 * 10 + 7 % x + 010 + 0x10", -5},
        {"", "int(0xffffffffu / uint(x) >> 28) + (-16 * one >> y) + (~x & 6 ^ 1 | 8)", 14},
        {"", "x / (y - 2) + int(1e30 * float(x)) + int(sqrt(-float(x)))", INT32_MAX},
        {"", "int((mat2(1, 2, 3, 4) * vec2(x, y)).y * 100. + (vec2(x, y) * mat2(1, 2, 3, 4)).y)",
         1417},
        {"", "int(mat3(mat2(x))[2][2] + mat2x3(y)[1].y + vec4(ivec2(x, y), 5, true).wzyx[x])", 6},
        {"int n = 0; bool touch() { n++; return true; }",
         "(x > 5 && touch() || x == 3 || touch() ? 10 : int(touch())) + n", 10},
        {"struct S { int a; ivec2 b[2]; }; S s = S(1, ivec2[](ivec2(2, 3), ivec2(4, 5)));",
         "(s.b[x - 2].yx = ivec2(7, 8), s.b[1].x * 10 + s.b[1].y + int(s == s))", 88},
        {"int f(inout int a, out int b, int c) { b = a++; c = 0; return a; } int p = x, q, r = 1;",
         "f(p, q, r) * 1000 + p * 100 + q * 10 + r", 4431},
        {"int f(int a) { return 1; } int f(float a) { return 2; } float round(float a) { return "
         "9.; }",
         "f(x) + f(1.) * 10 + int(round(1.)) * 100", 921},
        {"const int n = int(sqrt(9.)) + 1; int a[n] = {1, 2, 3, 4};", "a.length() * 10 + a[y]", 43},
        {"float texture = 1., uint = 2., sample = 3., layout = 4.;",
         "int(texture + uint + sample + layout)", 10},
        {"uniform Block { int first; ivec2 second; }; uniform Other { int third; } other;",
         "first + second.y + other.third", 0},
    };
    check_cases(cases, COUNT_OF(cases));
}

TEST(an_index_out_of_range_stays_inside_its_array) {
    static const Case cases[] = {
        {"int before = 7, a[3] = int[](x, 20, 30), after = 9;", "a[x + 99] + a[-x] + a[uint(-x)]",
         63},
        {"int before = 7, a[2] = int[](1, 2), after = 9;",
         "(a[x] = 5, a[-x] = 4, before * 1000 + a[0] * 100 + a[1] * 10 + after)", 7459},
        {"uniform int a[2] = int[](1, 2), b = 50;", "a[x * 1000000] + a[-one] + a[one * 9]", 5},
        {"const int a[4] = int[](1, 2, 3, 4);", "a[x << 29] + a[-x] + ivec2(x, y)[x]", 7},
    };
    check_cases(cases, COUNT_OF(cases));
}

static const char *refusal(const char *text) {
    return material_refusal(&(rast_material_desc){.fragment = {text, "a.frag"}});
}

TEST(an_error_shows_its_file_line_column_and_text) {
    assert_string_equal(refusal("void main() {\r\n\t/* é */ float a = b + 1.0;\r\n}"),
                        "a.frag:2:20: 'b' is not declared\n"
                        "   /* é */ float a = b + 1.0;\n"
                        "                     ^");
    enter_scratch();
    write_text("lib/part.glsl", "\n\nfloat f() { return vec2(1); }");
    const rast_material_desc desc = {.fragment.text = "#include \"part.glsl\"\nvoid main() {}",
                                     .include_paths = (const char *[]){"lib"},
                                     .include_path_count = 1};
    assert_contains(material_refusal(&desc), "lib/part.glsl:3:20: expected float, not vec2");
}

TEST(what_is_wrong_or_unsupported_is_refused_by_name) {
    static const char *const cases[][2] = {
        {"uniform samplerCube s;", "cube maps are not supported"},
        {"uniform sampler3D s;", "'sampler3D'"},
        {"double d;", "doubles are not supported"},
        {"noperspective in vec2 v_uv;", "without perspective"},
        {"void f() { gl_FragDepth = 0.; }", "write depth"},
        {"layout(origin_upper_left) in vec4 p;", "layout(origin_upper_left) is not supported"},
        {"#extension GL_EXT_draw_buffers : require", "GL_EXT_draw_buffers is not supported"},
        {"#type geometry", "geometry shaders are not supported"},
        {"layout(location = 2) out vec4 c; void f() { c = vec4(0); }", "the output 'c'"},
        {"int f(int n) { return f(n); } int g = f(1);", "calls itself"},
        {"int f(); int g = f();", "never defined"},
        {"uniform float u; void f() { u = 1.; }", "'u' is read-only"},
        {"int a[2]; int b = a[2];", "index 2 is outside int[2]"},
        {"vec3 v = vec2(1) + vec3(1);", "'+' cannot take vec2 and vec3"},
        {"float f = pow(vec2(1), 2.).x;", "there is no pow(vec2, float)"},
        {"void f() { break; }", "not inside a loop"},
        {"in vec2 uv; float f = (gl_FragColor = uv.xyxy).x;", "nothing gives 'uv'"},
        {"uniform vec2 u_time;", "u_time must be float"},
        {"#include \"missing\"", "cannot find \"missing\""},
        {"#if 1", "no #endif"},
        {"/* ", "never ends"},
        {"float f = 1.0.0;", "not a number"},
        {"float \x1b[2J;", "byte 0x1b"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(refusal(text_of("%s\nvoid main() {}", cases[i][0])), cases[i][1]);
    }
}

static const char *refusal_of_repeated(const char *start, const char *part, int count) {
    Text text = {0};
    text_add(&text, "%s", start);
    for (int i = 0; i < count; i++) {
        text_add(&text, part, i + 1, i, i);
    }
    text_add(&text, "\nvoid main() { gl_FragColor.x = f%d(gl_FragCoord.x); }", count);
    const char *message = refusal(text_string(&text));
    text_free(&text);
    return message;
}

TEST(runaway_text_stops_at_a_limit) {
    assert_contains(refusal_of_repeated("int a = ", "(", 10000), "limit of 256");
    assert_contains(refusal_of_repeated("void f() ", "{", 10000), "limit of 256");
    assert_contains(refusal_of_repeated("int a[1] = ", "{", 10000), "too many values");
    assert_contains(refusal_of_repeated("int a = 1", "+1", 10000), "limit of 2048");
    assert_contains(refusal_of_repeated("", "#if 1\n", 10000), "limit of 256");
    assert_contains(refusal_of_repeated("#define f0 1\n", "#define f%d f%d f%d\n", 60),
                    "limit of 1048576 tokens");
    assert_contains(refusal_of_repeated("float f0(float a) { return sin(a); }",
                                        "float f%d(float a) { return f%d(f%d(a)); }", 60),
                    "limit of");
    assert_contains(refusal_of_repeated("float f0(float a) { return a; }",
                                        "float f%d(float a) { return f%d(a); }", 3000),
                    "limit of 2048");
    assert_contains(refusal("float a[1000][1000];"), "limit of 65536 components");
    enter_scratch();
    write_text("self.frag", "#include \"self.frag\"");
    assert_contains(material_refusal(&(rast_material_desc){.fragment.file = "self.frag"}),
                    "limit of 32");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_preprocessor_expands_as_in_c),
        cmocka_unit_test(expressions_follow_the_rules_of_glsl),
        cmocka_unit_test(an_index_out_of_range_stays_inside_its_array),
        cmocka_unit_test(an_error_shows_its_file_line_column_and_text),
        cmocka_unit_test(what_is_wrong_or_unsupported_is_refused_by_name),
        cmocka_unit_test(runaway_text_stops_at_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
