// What each arithmetic operation computes. The constant folder and every kernel set of the
// executor include this one text, after their own Floats, Ints and Uints and these operations on
// them: splat_f, splat_i, min_f, max_f, min_i, max_i, abs_f, floor_f, sqrt_f, to_floats and
// truncate_i.
//
// Every input has a defined result. Machines differ in the sign and payload of a NaN, so no result
// but another NaN depends on those.
#ifndef COMMON_GLSL_ARITHMETIC_H
#define COMMON_GLSL_ARITHMETIC_H

#include "common/glsl/ir.h"

// Adding this rounds a number below 2^22 to a whole one, and leaves that in the low bits.
#define ROUNDER 0x1.8p23F

ALWAYS_INLINE Ints choose(Ints mask, Ints yes, Ints no) {
    return no ^ ((yes ^ no) & mask);
}

ALWAYS_INLINE Floats choose_f(Ints mask, Floats yes, Floats no) {
    return (Floats)choose(mask, (Ints)yes, (Ints)no);
}

// NaN becomes `low`.
ALWAYS_INLINE Floats within_f(Floats x, float low, float high) {
    return min_f(max_f(x, splat_f(low)), splat_f(high));
}

// As on GPUs, a NaN on either side gives the other: shaders rely on max(0.0, x) to remove one.
ALWAYS_INLINE Floats lesser(Floats a, Floats b) {
    return choose_f(b <= __builtin_inff(), min_f(a, b), a);
}

ALWAYS_INLINE Floats greater(Floats a, Floats b) {
    return choose_f(b <= __builtin_inff(), max_f(a, b), a);
}

// The sine of x - turns * pi, negated if the lowest bit of `odd` is set. Pi is taken in three
// parts, the first two short enough that their products are exact for x up to 25,000.
ALWAYS_INLINE Floats sine_from(Floats x, Floats turns, Floats odd) {
    Floats r = ((x - turns * 3.140625F) - turns * 9.67502593994140625e-4F) - turns * 1.509958e-7F;
    r = (Floats)((Uints)r ^ (Uints)odd << 31);
    const Floats s = r * r;
    const Floats tail =
        (-0.166666571F + 8.33301729e-3F * s) + s * s * (-1.98066152e-4F + 2.60005477e-6F * s);
    return within_f(r + r * s * tail, -1, 1);
}

ALWAYS_INLINE Floats sine(Floats x) {
    const Floats rounded = x * 0.318309886F + ROUNDER;
    return sine_from(x, rounded - ROUNDER, rounded);
}

ALWAYS_INLINE Floats cosine(Floats x) {
    const Floats rounded = (x * 0.318309886F + 0.5F) + ROUNDER;
    return sine_from(x, (rounded - ROUNDER) - 0.5F, rounded);
}

// Exact at whole numbers. NaN gives 0, as does anything below -126.5.
ALWAYS_INLINE Floats power_of_two(Floats x) {
    x = within_f(x, -127, 128);
    const Floats rounded = min_f(x, splat_f(127.25F)) + ROUNDER;
    const Floats f = x - (rounded - ROUNDER);
    const Floats s = f * f;
    const Floats tail = (0.693147181F + 0.240226507F * f) +
                        s * ((5.55041087e-2F + 9.61812911e-3F * f) +
                             s * ((1.33335581e-3F + 1.54653e-4F * f) + s * 1.6e-5F));
    const Floats scale = (Floats)(((Uints)rounded + 127) << 23);
    return choose_f(x < 128, (1 + f * tail) * scale, splat_f(__builtin_inff()));
}

// Exact at powers of two. Minus infinity for anything that is not a positive normal number.
ALWAYS_INLINE Floats logarithm(Floats x) {
    // The mantissa m is taken from sqrt(1/2) to sqrt(2); then log2(m) = 2 atanh(t) / ln(2).
    const Ints exponent = (Ints)((Uints)x - 0x3f3504f3) >> 23;
    const Floats m = (Floats)((Uints)x - ((Uints)exponent << 23));
    const Floats t = (m - 1) / (m + 1);
    const Floats s = t * t;
    const Floats series =
        (2.88539008F + 0.961798839F * s) + s * s * (0.576715186F + 0.4317177F * s);
    const Floats finite = to_floats(exponent) + t * series;
    return choose_f(x >= 0x1p-126F, choose_f(x < __builtin_inff(), finite, x),
                    splat_f(-__builtin_inff()));
}

ALWAYS_INLINE Floats round_to_even(Floats x) {
    const Floats rounded = (abs_f(x) + 0x1p23F) - 0x1p23F;
    return choose_f(abs_f(x) < 0x1p23F, (Floats)((Ints)rounded | ((Ints)x & INT32_MIN)), x);
}

// Saturates, and takes NaN to 0.
ALWAYS_INLINE Ints float_to_int(Floats x) {
    const Ints whole = truncate_i(within_f(x, -0x1p31F, 0x1.fffffep30F));
    return choose(x < 0x1p31F, whole, (x > 0) & INT32_MAX);
}

ALWAYS_INLINE Ints float_to_uint(Floats x) {
    const Ints high = x >= 0x1p31F;
    return float_to_int(choose_f(high, x - 0x1p31F, x)) | (high & INT32_MIN);
}

// Doubles hold the quotient's whole part exactly, and unlike integers they divide in vectors.
// Dividing by 0 gives 0.
ALWAYS_INLINE Ints divide_ints(Ints a, Ints b) {
    const Ints special = (b == 0) | (b == -1); // INT32_MIN / -1 does not fit
    const Ints divisor = choose(special, splat_i(1), b);
    Ints quotient = a;
    for (size_t lane = 0; lane < sizeof a / sizeof a[0]; lane++) {
        quotient[lane] = (int32_t)((double)a[lane] / divisor[lane]);
    }
    return choose(special, (Ints)((Uints)a * (Uints)b), quotient);
}

ALWAYS_INLINE Ints compute_integers(Op op, Ints a, Ints b, Ints c) {
    const Uints u = (Uints)a, v = (Uints)b;
    switch (op) {
    case OP_SELECT: return choose(a, b, c);
    case OP_IADD: return (Ints)(u + v);
    case OP_ISUB: return (Ints)(u - v);
    case OP_IMUL: return (Ints)(u * v);
    case OP_IDIV: return divide_ints(a, b);
    case OP_UDIV: return (Ints)(u / (v | (Uints)(b == 0))) & (b != 0);
    case OP_IMIN: return min_i(a, b);
    case OP_IMAX: return max_i(a, b);
    case OP_ILESS: return a < b;
    case OP_ULESS: return u < v;
    case OP_IEQUAL: return a == b;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_NOT: return ~a;
    case OP_NOT_AND: return ~a & b;
    case OP_SHL: return (Ints)(u << (v & 31));
    case OP_ISHR: return a >> (b & 31);
    case OP_USHR: return (Ints)(u >> (v & 31));
    case OP_FROM_INT: return (Ints)to_floats(a);
    case OP_FROM_UINT: return (Ints)(to_floats((Ints)(u >> 16)) * 65536 + to_floats(a & 0xffff));
    default: return a;
    }
}

// Best given a constant `op`.
ALWAYS_INLINE Ints compute(Op op, Ints first, Ints second, Ints third, Ints fourth) {
    const Floats a = (Floats)first, b = (Floats)second, c = (Floats)third, d = (Floats)fourth;
    switch (op) {
    case OP_ADD: return (Ints)(a + b);
    case OP_SUB: return (Ints)(a - b);
    case OP_MUL: return (Ints)(a * b);
    case OP_DIV: return (Ints)(a / b);
    case OP_MIN: return (Ints)lesser(a, b);
    case OP_MAX: return (Ints)greater(a, b);
    case OP_NEG: return first ^ INT32_MIN;
    case OP_ABS: return (Ints)abs_f(a);
    case OP_FLOOR: return (Ints)floor_f(a);
    case OP_FRACT: return (Ints)(a - floor_f(a));
    case OP_ROUND: return (Ints)round_to_even(a);
    case OP_SQRT: return (Ints)sqrt_f(a);
    case OP_SIN: return (Ints)sine(a);
    case OP_COS: return (Ints)cosine(a);
    case OP_EXP2: return (Ints)power_of_two(a);
    case OP_LOG2: return (Ints)logarithm(a);
    case OP_LESS: return a < b;
    case OP_LESS_EQUAL: return a <= b;
    case OP_EQUAL: return a == b;
    case OP_TO_INT: return float_to_int(a);
    case OP_TO_UINT: return float_to_uint(a);
    case OP_MUL_ADD: return (Ints)(a * b + c);
    case OP_MUL_SUB: return (Ints)(a * b - c);
    case OP_SUB_MUL: return (Ints)(c - a * b);
    case OP_SUM_MUL: return (Ints)((a + b) * c);
    case OP_GAP_MUL: return (Ints)((a - b) * c);
    case OP_MUL_MUL: return (Ints)(a * b * c);
    case OP_DOT2: return (Ints)(a * b + c * d);
    case OP_GAP_MUL_ADD: return (Ints)((a - b) * c + d);
    case OP_CLAMP: return (Ints)lesser(greater(a, b), c);
    case OP_SELECT_LESS: return choose(a < b, third, fourth);
    case OP_SIN_MUL_ADD: return (Ints)sine(a * b + c);
    case OP_COS_MUL_ADD: return (Ints)cosine(a * b + c);
    case OP_LENGTH2: return (Ints)sqrt_f(a * b + c * d);
    case OP_HERMITE: {
        const Floats t = within_f(a, 0, 1);
        return (Ints)(t * t * (3 - (t + t)));
    }
    default: return compute_integers(op, first, second, third);
    }
}

#endif
