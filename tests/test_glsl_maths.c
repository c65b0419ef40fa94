// The built-in functions against the C library, and the same bits wherever they are computed.
#include "common/glsl/fold.h"
#include "tests/support/shaders.h"

#include <math.h>

enum { SIDE = 64, SAMPLES = SIDE * SIDE };

typedef struct Accuracy {
    const char *call; // of t
    double (*reference)(double);
    float low, high;
    double absolute, relative;
} Accuracy;

static double power(double t) {
    return pow(t, (double)2.2F);
}

static double angle_round_the_back(double t) {
    return atan2(t, -0.5);
}

static float result_at(const Canvas *canvas, int32_t i) {
    return (Cell){.i = rast_target_id_at(canvas->target, i % SIDE, i / SIDE)}.f;
}

TEST(functions_are_as_precise_as_the_manual_says) {
    static const Accuracy functions[] = {
        {"sin(t)", sin, -8, 8, 3e-7, 0},
        {"cos(t)", cos, -8, 8, 3e-7, 0},
        {"sin(t)", sin, -1e-4F, 1e-4F, 0, 2e-7},
        {"sin(t)", sin, -25000, 25000, 3e-7, 0},
        {"cos(t)", cos, -25000, 25000, 3e-7, 0},
        {"tan(t)", tan, -1.5F, 1.5F, 0, 1e-6},
        {"asin(t)", asin, -1, 1, 5e-7, 0},
        {"acos(t)", acos, -1, 1, 5e-7, 0},
        {"atan(t)", atan, -20, 20, 5e-7, 0},
        {"atan(t, -.5)", angle_round_the_back, -3, 3, 5e-7, 0},
        {"exp2(t)", exp2, -120, 127.9F, 0, 3e-7},
        {"log2(t)", log2, 0.01F, 4, 2e-7, 2e-7},
        {"exp(t)", exp, -10, 10, 0, 1e-6},
        {"pow(t, 2.2)", power, 0, 4, 0, 3e-6},
        {"sinh(t)", sinh, -3, 3, 0, 2e-6},
        {"tanh(t)", tanh, -20, 20, 1e-6, 0},
        {"roundEven(t)", rint, -256, 256, 0, 0},
        {"trunc(t)", trunc, -3e9F, 3e9F, 0, 0},
    };
    const Canvas canvas = canvas_open(SIDE, SIDE);
    for (const Accuracy *f = functions; f < functions + COUNT_OF(functions); f++) {
        const float step = (f->high - f->low) / SAMPLES;
        canvas_evaluate(&canvas,
                        text_of("float t = float(y * 64 + x) * %.9e + %.9e;", step, f->low),
                        text_of("floatBitsToInt(%s)", f->call));
        for (int32_t i = 0; i < SAMPLES; i++) {
            const float t = (float)i * step + f->low;
            const double expected = f->reference(t);
            if (!(fabs(result_at(&canvas, i) - expected) <=
                  f->absolute + f->relative * fabs(expected))) {
                fail_msg("%s at %.9g is %.9g, not %.9g", f->call, t, result_at(&canvas, i),
                         expected);
            }
        }
    }
    canvas_close(&canvas);
}

TEST(values_that_shaders_compare_with_are_exact) {
    const Canvas canvas = canvas_open(1, 1);
    canvas_evaluate(
        &canvas, "float zero = float(x);",
        "int(sin(zero) == 0. && cos(zero) == 1. && exp2(zero + 5.) == 32. && "
        "log2(zero + .125) == -3. && pow(zero + 1., 2.2) == 1. && pow(zero, 2.2) == 0. && "
        "pow(zero - 3., 2.) == 9. && mix(.3, .7, zero + 1.) == .7 && max(0., zero / zero) == 0.)");
    assert_int_equal(rast_target_id_at(canvas.target, 0, 0), 1);
    canvas_close(&canvas);
}

// Every pair of these awkward values goes through each operation.
static const uint32_t AWKWARD[] = {
    0, 0x80000000, 0x3f800000, 0xbf000000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffffffff,
    1, 0x4f000000, 0xcf000001, 0x4f7fffff, 0x7f7fffff, 0x40490fdb, 0xc2fe0000, 0x4b000001};

static void check_against_folding(const rast_context_desc *desc) {
    static const struct {
        Op op;
        bool gives_float;
        const char *text;
    } operations[] = {
        {OP_DIV, true, "a / b"},        {OP_MIN, true, "min(a, b)"},
        {OP_MAX, true, "max(a, b)"},    {OP_FLOOR, true, "floor(a)"},
        {OP_FRACT, true, "fract(a)"},   {OP_ROUND, true, "round(a)"},
        {OP_SQRT, true, "sqrt(a)"},     {OP_SIN, true, "sin(a)"},
        {OP_COS, true, "cos(a)"},       {OP_EXP2, true, "exp2(a)"},
        {OP_LOG2, true, "log2(a)"},     {OP_TO_INT, false, "a"},
        {OP_TO_UINT, false, "uint(a)"}, {OP_FROM_UINT, true, "float(i)"},
        {OP_UDIV, false, "i / j"},      {OP_IDIV, false, "int(i) / int(j)"},
        {OP_SHL, false, "i << j"},      {OP_ISHR, false, "int(i) >> j"},
    };
    const int32_t count = COUNT_OF(AWKWARD);
    const Canvas canvas =
        canvas_open_with(desc, (rast_target_desc){.width = count, .height = count});
    const char *values = "";
    for (int32_t i = 0; i < count; i++) {
        values = text_of("%s%uu,", values, AWKWARD[i]);
    }
    const char *declarations = text_of("const uint bits[] = {%s}; uint i = bits[x], j = bits[y];"
                                       "float a = uintBitsToFloat(i), b = uintBitsToFloat(j);",
                                       values);
    for (size_t k = 0; k < COUNT_OF(operations); k++) {
        canvas_evaluate(&canvas, declarations,
                        text_of(operations[k].gives_float ? "floatBitsToInt(%s)" : "int(%s)",
                                operations[k].text));
        for (int32_t i = 0; i < count * count; i++) {
            Cell folded = fold(operations[k].op,
                               (Cell[MAX_OPERANDS]){{AWKWARD[i % count]}, {AWKWARD[i / count]}});
            folded.u = operations[k].gives_float && isnan(folded.f) ? 0x7fc00000 : folded.u;
            if (rast_target_id_at(canvas.target, i % count, i / count) != folded.i) {
                fail_msg("%s differs for %#x and %#x", operations[k].text, AWKWARD[i % count],
                         AWKWARD[i / count]);
            }
        }
    }
    canvas_close(&canvas);
}

TEST(every_kernel_set_computes_what_the_compiler_folds) {
    for_each_kernel_set(check_against_folding);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_are_as_precise_as_the_manual_says),
        cmocka_unit_test(values_that_shaders_compare_with_are_exact),
        cmocka_unit_test(every_kernel_set_computes_what_the_compiler_folds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
