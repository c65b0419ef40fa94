// Branches, loops, discard and derivatives when lanes part ways.
#include "common/base/text.h"
#include "tests/support/opengl.h"
#include "tests/support/random.h"
#include "tests/support/shaders.h"

#include <stdlib.h>

enum { WIDTH = 22, HEIGHT = 10 };

static int32_t collatz_steps(int32_t n) {
    int32_t steps = 0;
    for (; n > 1; steps++) {
        n = n % 2 ? 3 * n + 1 : n / 2;
    }
    return steps;
}

static void check_own_counts(const rast_context_desc *desc) {
    const Canvas canvas =
        canvas_open_with(desc, (rast_target_desc){.width = WIDTH, .height = HEIGHT});
    canvas_evaluate(&canvas,
                    "int steps(int n) { for (int i = 0;; i++) { if (n <= 1) return i;"
                    "    if (n % 2 == 0) { n /= 2; continue; } n = 3 * n + 1; } }",
                    "steps(y * 22 + x)");
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
        assert_int_equal(rast_target_id_at(canvas.target, i % WIDTH, i / WIDTH), collatz_steps(i));
    }
    canvas_close(&canvas);
}

TEST(each_pixel_loops_its_own_number_of_times) {
    for_each_kernel_set(check_own_counts);
}

// The triangle leaves squares half covered, and a third of what it covers is discarded.
static void check_derivatives(const rast_context_desc *desc) {
    const Canvas canvas =
        canvas_open_with(desc, (rast_target_desc){.width = WIDTH, .height = HEIGHT});
    const char *text = "layout(location = 1) out int id; void main() {"
                       "    int x = int(gl_FragCoord.x); float sum = 0.;"
                       "    if (x % 3 == 0) discard;"
                       "    for (int i = 0; i < x; i++) sum += 2.;"
                       "    id = int(dFdx(sum) * 100. + dFdy(gl_FragCoord.y) * 10.);"
                       "    if (x % 3 == 1) id += int(fwidth(gl_FragCoord.x * 3.)); }";
    const rast_material *material =
        canvas_material(&canvas, &(rast_material_desc){.fragment.text = text});
    canvas_begin(&canvas, rast_rgb(0));
    canvas_draw_xy(&canvas, RAST_TRIANGLES, (float[]){0, 0, 21, 0, 0, 9}, 3,
                   (rast_draw_desc){.material = material, .state.blend = RAST_BLEND_OPAQUE});
    canvas_end(&canvas);
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const int32_t x = i % WIDTH, y = i / WIDTH;
        const bool drawn = (2 * x + 1) * 9 + (2 * y + 1) * 21 < 2 * 21 * 9 && x % 3 != 0;
        assert_int_equal(rast_target_id_at(canvas.target, x, y), !drawn       ? -1
                                                                 : x % 3 == 1 ? 213
                                                                              : 210);
    }
    canvas_close(&canvas);
}

TEST(derivatives_survive_discard_loops_and_edges) {
    for_each_kernel_set(check_derivatives);
}

// The derivative makes the compiler lower the shader a second time, on the same syntax tree.
TEST(a_loop_carries_what_its_calls_write) {
    const Canvas canvas = canvas_open(4, 2);
    canvas_evaluate(&canvas,
                    "int g = 1; void f(int a) { for (int i = 0; i < 3 + one; i++) a += i;"
                    "    for (int i = 0; i < 3; i++) { g = g * 2 + a; a = 0; } }"
                    "int all() { int n = 0; do { f(x); } while (++n < x); return g; }",
                    "(g = all()) + int(dFdx(float(g & 1)) > 2.)");
    assert_int_equal(rast_target_id_at(canvas.target, 2, 0), (8 + 32) * 8 + 32);
    canvas_close(&canvas);
}

// Draws the left 5 columns, and gives the error message or "".
static const char *looping(const char *body) {
    const Canvas canvas = canvas_open(8, 2);
    const char *text = text_of("void main() { int x = int(gl_FragCoord.x), n = 0;\n%s\n"
                               "gl_FragColor = vec4(n); }",
                               body);
    const rast_material *material =
        canvas_material(&canvas, &(rast_material_desc){.fragment = {text, "a.frag"}});
    rast_error error = {0};
    canvas_begin(&canvas, rast_rgb(0));
    rast_draw_sprite(
        canvas.ctx, &(rast_sprite){.position = {2.5F, 1, 0}, .size = {5, 2}, .material = material});
    rast_end(canvas.ctx, &error);
    canvas_close(&canvas);
    return text_of("%s", error.message);
}

TEST(a_loop_that_never_ends_is_an_error_only_where_it_is_drawn) {
    assert_contains(looping("while (true) {}"),
                    "a.frag:2:1: this loop did not end within the limit");
    assert_contains(looping("while (x == 4) n++;"), "1,048,576");
    assert_contains(looping("for (int i = 0; i < 9999; i++) for (int j = 0; j < 9999; j++) n++;"),
                    "limit");
    assert_string_equal(looping("while (x == 5) n++;"), "");
    assert_string_equal(looping("if (x == 4) discard; while (x == 4) n++;"), "");
    assert_string_equal(looping("for (int i = 0; i < 1048576; i++) n++;"), "");
}

// Random programs over ints, whose results are exact.

typedef struct Author {
    Random random;
    Text text;
    int functions; // that may be called
    int names;     // of loop counters so far
} Author;

static int32_t pick(Author *author, int32_t count) {
    return random_int(&author->random, 0, count - 1);
}

static void write_value(Author *author, int depth) {
    static const char *const LEAVES[] = {"a", "b", "c", "g", "x", "y", "one", "3", "7", "t[1]"};
    if (depth <= 0 || pick(author, 3) == 0) {
        text_add(&author->text, "%s", LEAVES[pick(author, COUNT_OF(LEAVES))]);
        return;
    }
    static const char *const FORMS[][3] = {{"(", " + ", ")"},    {"(", " * ", ")"},
                                           {"(", " ^ ", ")"},    {"(", " - ", ")"},
                                           {"min(", ", ", ")"},  {"(t[", " & 3] + ", ")"},
                                           {"int(", " < ", ")"}, {"((", " & 2) == 0 ? ", " : 5)"}};
    const char *const *form = FORMS[pick(author, COUNT_OF(FORMS))];
    for (size_t i = 0; i < 3; i++) {
        text_add(&author->text, "%s", form[i]);
        if (i < 2) {
            write_value(author, depth - 1);
        }
    }
}

// Each '#' in the form is a value, and each '@' a statement.
static void write_form(Author *author, const char *form, int depth, bool in_loop);

static void write_statement(Author *author, int depth, bool in_loop) {
    static const char *const SIMPLE[] = {"a = #;",
                                         "b += #;",
                                         "c ^= #;",
                                         "g = g * 3 + #;",
                                         "t[# & 3] = #;",
                                         "{ int s = a; a = b; b = s; }",
                                         "if ((# & 7) == 1) return #;"};
    static const char *const NESTED[] = {
        "if ((# & 1) == 0) { @ @ }", "if (# < # && (b++ & 1) == 0) { @ } else { @ @ }",
        "if (one == 1) { @ } else { @ }",
        "switch (# & 3) { case 0: @ case 1: @ break; default: @ if (x > 9) break; case 3: @ }",
        "switch (# & 3) { case 0: @ break; case 2: @ }"};
    static const char *const LOOPS[] = {
        "for (int i%d = 0; i%d < 3; i%d++) { c += i%d; @ @ }",
        "for (int i%d = # & 3; i%d < 3 + one; i%d++) { @ a += i%d; @ }",
        "for (int i%d = 0; i%d < 2 * one; i%d++) { @ @ b -= i%d; }",
        "{ int i%d = 0; do { @ @ } while (++i%d < (# & 3)); c += i%d * i%d; }"};
    const int32_t kind = pick(author, depth > 0 ? 9 : 4);
    if (kind == 0 && in_loop) {
        write_form(author,
                   pick(author, 2) ? "if ((# & 3) == 0) break;" : "if (# > #) { @ continue; }", 0,
                   false);
    } else if (kind == 1 && author->functions) {
        write_form(author,
                   text_of("{ int r = f%d(#, b); c += r; }", pick(author, author->functions)), 0,
                   false);
    } else if (kind < 4) {
        write_form(author, SIMPLE[pick(author, COUNT_OF(SIMPLE))], 0, false);
    } else if (kind < 7) {
        write_form(author, NESTED[pick(author, COUNT_OF(NESTED))], depth - 1, in_loop);
    } else {
        const int n = author->names++;
        write_form(author, text_of(LOOPS[pick(author, COUNT_OF(LOOPS))], n, n, n, n), depth - 1,
                   true);
    }
}

static void write_form(Author *author, const char *form, int depth, bool in_loop) {
    for (; *form; form++) {
        if (*form == '#') {
            write_value(author, 2);
        } else if (*form == '@') {
            write_statement(author, depth, in_loop);
        } else {
            text_add(&author->text, *form == ';' ? "%c\n" : "%c", *form);
        }
    }
}

static const char *random_program(uint64_t seed) {
    Author author = {.random = {seed}};
    text_add(&author.text, "int g = 1;\n");
    for (; author.functions < 2; author.functions++) {
        text_add(&author.text,
                 "int f%d(int a, inout int b) { int c = 0, t[4] = int[](1, x, 2, a);\n",
                 author.functions);
        write_form(&author, "@ @ @ return a + 3 * c + t[0] + t[2]; }", 1 + author.functions, false);
    }
    text_add(&author.text, "int all() { int b = y, r = f1(x, b); return r + 5 * b + 7 * g; }");
    const char *text = text_of("%s", text_string(&author.text));
    text_free(&author.text);
    return text;
}

static uint64_t program_count(void) {
    const char *given = getenv("RANDOM_PROGRAMS");
    return given ? strtoull(given, NULL, 10) : 20;
}

// A derivative of the result makes the compiler lower the program its other way.
static const char *const RESULTS[] = {"all()", "(g = all()) + int(dFdx(float(g & 1)) > 2.)"};

static void assert_same_ids(const Canvas *a, const Canvas *b, const char *program) {
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const int32_t x = i % WIDTH, y = i / WIDTH;
        if (rast_target_id_at(a->target, x, y) != rast_target_id_at(b->target, x, y)) {
            fail_msg("%s\npixel (%d, %d) differs", program, x, y);
        }
    }
}

static void check_against_one_pixel_at_a_time(const rast_context_desc *desc) {
    const rast_target_desc size = {.width = WIDTH, .height = HEIGHT};
    const Canvas canvas = canvas_open_with(desc, size), alone = canvas_open(1, 1);
    for (uint64_t seed = 0; seed < program_count(); seed++) {
        const char *program = random_program(seed);
        canvas_evaluate(&canvas, program, RESULTS[seed % 2]);
        // With constants for x and y, nothing diverges and most is folded.
        const int32_t x = (int32_t)(seed * 7 % WIDTH), y = (int32_t)(seed % HEIGHT);
        canvas_evaluate(&alone,
                        text_of("#define x %d\n#define y %d\n#define one 1\n%s", x, y, program),
                        "all()");
        if (rast_target_id_at(canvas.target, x, y) != rast_target_id_at(alone.target, 0, 0)) {
            fail_msg("%s\nseed %d differs", program, (int)seed);
        }
    }
    canvas_close(&canvas);
    canvas_close(&alone);
}

TEST(random_programs_give_a_pixel_what_it_would_get_alone) {
    for_each_kernel_set(check_against_one_pixel_at_a_time);
}

TEST(random_programs_agree_with_the_driver) {
    Canvas gl = {shared_gl_context(), NULL, WIDTH, HEIGHT};
    const Canvas cpu = canvas_open(WIDTH, HEIGHT);
    gl.target = rast_target_create(
        gl.ctx, &(rast_target_desc){.width = WIDTH, .height = HEIGHT, .ids = true}, NULL);
    for (uint64_t seed = 0; seed < program_count(); seed++) {
        const char *program = random_program(1000 + seed);
        canvas_evaluate(&gl, program, RESULTS[0]);
        for (size_t i = 0; i < COUNT_OF(RESULTS); i++) {
            canvas_evaluate(&cpu, program, RESULTS[i]);
            assert_same_ids(&cpu, &gl, program);
        }
    }
    canvas_close(&cpu);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pixel_loops_its_own_number_of_times),
        cmocka_unit_test(derivatives_survive_discard_loops_and_edges),
        cmocka_unit_test(a_loop_carries_what_its_calls_write),
        cmocka_unit_test(a_loop_that_never_ends_is_an_error_only_where_it_is_drawn),
        cmocka_unit_test(random_programs_give_a_pixel_what_it_would_get_alone),
        cmocka_unit_test(random_programs_agree_with_the_driver),
    };
    return cmocka_run_group_tests(tests, NULL, close_gl_context);
}
