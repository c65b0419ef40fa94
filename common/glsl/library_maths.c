// The built-in functions that do not touch textures. Names that start with '_' are private.
#include "common/glsl/library.h"

#define ONE_OP(names, op)                                                                          \
    { names, EACH, op, "float f(float x);" }
#define SCALAR(names, flags, text)                                                                 \
    { names, EACH | (flags), OP_NOTHING, text }
#define WHOLE(names, text)                                                                         \
    { names, 0, OP_NOTHING, text }
#define COMPARE_AS(names, type, sign)                                                              \
    SCALAR(names, VECTORS_ONLY, "bool f(" type " a, " type " b) { return a " sign " b; }")
#define COMPARISON(names, sign)                                                                    \
    COMPARE_AS(names, "float", sign), COMPARE_AS(names, "int", sign),                              \
        COMPARE_AS(names, "uint", sign)
#define CLAMP_AS(type)                                                                             \
    SCALAR("clamp", SCALAR_2ND | SCALAR_3RD,                                                       \
           type " f(" type " x, " type " low, " type " high) { return min(max(x, low), high); }")
#define PICK_AS(type)                                                                              \
    SCALAR("mix", 0, type " f(" type " a, " type " b, bool second) { return second ? b : a; }")
#define FOR_I "for (int i = 0; i < "

// clang-format off
const BuiltIn MATHS_LIBRARY[] = {
    // Angles.
    ONE_OP("sin", OP_SIN),
    ONE_OP("cos", OP_COS),
    SCALAR("radians", 0, "float f(float x) { return x * .01745329252; }"),
    SCALAR("degrees", 0, "float f(float x) { return x * 57.29577951; }"),
    SCALAR("tan", 0, "float f(float x) { return sin(x) / cos(x); }"),
    SCALAR("asin", 0, "float f(float x) { return atan(x, sqrt(max((1. - x) * (1. + x), 0.))); }"),
    SCALAR("acos", 0, "float f(float x) { return atan(sqrt(max((1. - x) * (1. + x), 0.)), x); }"),
    // The angle is folded into 0 to 45 degrees, and from 22.5 up is measured from 45.
    SCALAR("atan", 0,
        "float f(float y, float x) {"
        "    float low = min(abs(x), abs(y)), high = max(abs(x), abs(y));"
        "    float t = low / max(high, 1e-37);"
        "    bool upper = t > .41421356;"
        "    t = upper ? (t - 1.) / (t + 1.) : t;"
        "    float s = t * t;"
        "    float tail = ((.0790261 * s - .1382446) * s + .1997188) * s - .3333276;"
        "    float angle = t * s * tail + t + (upper ? .785398163 : 0.);"
        "    angle = abs(x) < abs(y) ? 1.570796327 - angle : angle;"
        "    angle = x < 0. ? 3.141592654 - angle : angle;"
        "    return y < 0. ? -angle : angle;"
        "}"),
    SCALAR("atan", 0, "float f(float x) { return atan(x, 1.); }"),
    SCALAR("sinh", 0,
        "float f(float x) {"
        "    float e = exp(x);"
        "    return abs(x) < .1 ? x + x * x * x * (1. / 6. + x * x / 120.) : .5 * (e - 1. / e);"
        "}"),
    SCALAR("cosh", 0, "float f(float x) { float e = exp(x); return .5 * (e + 1. / e); }"),
    SCALAR("tanh", 0, "float f(float x) { x = clamp(x, -10., 10.); return sinh(x) / cosh(x); }"),
    SCALAR("asinh", 0, "float f(float x) { return sign(x) * log(abs(x) + sqrt(x * x + 1.)); }"),
    SCALAR("acosh", 0, "float f(float x) { return log(x + sqrt(x * x - 1.)); }"),
    SCALAR("atanh", 0, "float f(float x) { return .5 * log((1. + x) / (1. - x)); }"),

    // Powers. GLSL leaves a negative base undefined; drivers make products of small whole powers,
    // and shaders have come to rely on it.
    ONE_OP("exp2", OP_EXP2),
    ONE_OP("log2", OP_LOG2),
    ONE_OP("sqrt", OP_SQRT),
    SCALAR("exp", 0, "float f(float x) { return exp2(x * 1.442695041); }"),
    SCALAR("log", 0, "float f(float x) { return log2(x) * .6931471806; }"),
    SCALAR("inversesqrt", 0, "float f(float x) { return 1. / sqrt(x); }"),
    SCALAR("pow", 0,
        "float f(float x, float y) {"
        "    return y == 0. ? 1. : y == 1. ? x : y == 2. ? x * x : y == 4. ? x * x * (x * x)"
        "                                                                 : exp2(y * log2(x));"
        "}"),

    // Common functions.
    ONE_OP("abs", OP_ABS),
    ONE_OP("floor", OP_FLOOR),
    ONE_OP("fract", OP_FRACT),
    ONE_OP("round roundEven", OP_ROUND),
    ONE_OP("_hermite", OP_HERMITE),
    SCALAR("abs", 0, "int f(int x) { return max(x, -x); }"),
    SCALAR("sign", 0, "float f(float x) { return x > 0. ? 1. : x < 0. ? -1. : 0.; }"),
    SCALAR("sign", 0, "int f(int x) { return clamp(x, -1, 1); }"),
    SCALAR("ceil", 0, "float f(float x) { return -floor(-x); }"),
    SCALAR("trunc", 0, "float f(float x) { return x < 0. ? ceil(x) : floor(x); }"),
    SCALAR("mod", SCALAR_2ND, "float f(float x, float y) { return x - y * floor(x / y); }"),
    SCALAR("modf", 0, "float f(float x, out float whole) { whole = trunc(x); return x - whole; }"),
    {"min", EACH | SCALAR_2ND, OP_MIN, "float f(float a, float b);"},
    {"max", EACH | SCALAR_2ND, OP_MAX, "float f(float a, float b);"},
    {"min", EACH | SCALAR_2ND, OP_IMIN, "int f(int a, int b);"},
    {"max", EACH | SCALAR_2ND, OP_IMAX, "int f(int a, int b);"},
    SCALAR("min", SCALAR_2ND, "uint f(uint a, uint b) { return a < b ? a : b; }"),
    SCALAR("max", SCALAR_2ND, "uint f(uint a, uint b) { return a < b ? b : a; }"),
    CLAMP_AS("float"), CLAMP_AS("int"), CLAMP_AS("uint"),
    SCALAR("mix", SCALAR_3RD, "float f(float a, float b, float t) { return a * (1. - t) + b * t; }"),
    PICK_AS("float"), PICK_AS("int"), PICK_AS("uint"), PICK_AS("bool"),
    SCALAR("step", SCALAR_1ST, "float f(float edge, float x) { return x < edge ? 0. : 1.; }"),
    // Edges are nearly always uniform, which takes the division out of the pixel's work.
    SCALAR("smoothstep", SCALAR_1ST | SCALAR_2ND,
        "float f(float a, float b, float x) { return _hermite((x - a) * (1. / (b - a))); }"),
    SCALAR("fma", 0, "float f(float a, float b, float c) { return a * b + c; }"),
    SCALAR("isnan", 0, "bool f(float x) { return x != x; }"),
    SCALAR("isinf", 0, "bool f(float x) { return abs(x) > 3.4028235e38; }"),

    // Bits. Machines differ in which NaN they make, so all of them read as one.
    {"_bits", EACH, OP_COPY, "int f(float x);"},
    {"intBitsToFloat", EACH, OP_COPY, "float f(int x);"},
    {"uintBitsToFloat", EACH, OP_COPY, "float f(uint x);"},
    SCALAR("floatBitsToInt", 0, "int f(float x) { return x == x ? _bits(x) : 0x7fc00000; }"),
    SCALAR("floatBitsToUint", 0, "uint f(float x) { return uint(floatBitsToInt(x)); }"),
    WHOLE("packUnorm2x16",
        "uint f(vec2 v) { uvec2 u = uvec2(round(clamp(v, 0., 1.) * 65535.));"
        "                 return u.x | u.y << 16; }"),
    WHOLE("packSnorm2x16",
        "uint f(vec2 v) { ivec2 i = ivec2(round(clamp(v, -1., 1.) * 32767.));"
        "                 return uint(i.x & 0xffff | i.y << 16); }"),
    WHOLE("packUnorm4x8",
        "uint f(vec4 v) { uvec4 u = uvec4(round(clamp(v, 0., 1.) * 255.)) << uvec4(0, 8, 16, 24);"
        "                 return u.x | u.y | u.z | u.w; }"),
    WHOLE("unpackUnorm2x16", "vec2 f(uint u) { return vec2(u & 0xffffu, u >> 16) / 65535.; }"),
    WHOLE("unpackSnorm2x16",
        "vec2 f(uint u) { return max(vec2(ivec2(u << 16, u) >> 16) / 32767., -1.); }"),
    WHOLE("unpackUnorm4x8",
        "vec4 f(uint u) { return vec4(uvec4(u) >> uvec4(0, 8, 16, 24) & 255u) / 255.; }"),

    // Geometry.
    WHOLE("dot", "float f(float a, float b) { return a * b; }"),
    {"dot", VECTORS_ONLY, OP_NOTHING,
        "float f(Vec a, Vec b) {"
        "    float sum = 0.;" FOR_I "a.length(); i++) sum += a[i] * b[i];"
        "    return sum;"
        "}"},
    WHOLE("length", "float f(float x) { return abs(x); }"),
    {"length", VECTORS_ONLY, OP_NOTHING, "float f(Vec v) { return sqrt(dot(v, v)); }"},
    WHOLE("distance", "float f(Vec a, Vec b) { return length(a - b); }"),
    WHOLE("normalize", "Vec f(Vec v) { return v * (1. / length(v)); }"),
    WHOLE("cross", "vec3 f(vec3 a, vec3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }"),
    WHOLE("faceforward", "Vec f(Vec n, Vec i, Vec side) { return dot(side, i) < 0. ? n : -n; }"),
    WHOLE("reflect", "Vec f(Vec i, Vec n) { return i - 2. * dot(n, i) * n; }"),
    WHOLE("refract",
        "Vec f(Vec i, Vec n, float eta) {"
        "    float d = dot(n, i), k = 1. - eta * eta * (1. - d * d);"
        "    return k < 0. ? Vec(0.) : eta * i - (eta * d + sqrt(k)) * n;"
        "}"),

    // Matrices.
    WHOLE("matrixCompMult", "Mat f(Mat a, Mat b) {" FOR_I "a.length(); i++) a[i] *= b[i]; return a; }"),
    {"outerProduct", VECTORS_ONLY, OP_NOTHING,
        "Mat f(Vec column, Row row) {"
        "    Mat m;" FOR_I "row.length(); i++) m[i] = column * row[i];"
        "    return m;"
        "}"},
    WHOLE("transpose",
        "Flipped f(Mat m) {"
        "    Flipped t;" FOR_I "m.length(); i++)"
        "        for (int j = 0; j < t.length(); j++) t[j][i] = m[i][j];"
        "    return t;"
        "}"),
    // The transposed matrix of cofactors.
    WHOLE("_adjugate", "mat2 f(mat2 m) { return mat2(m[1].y, -m[0].y, -m[1].x, m[0].x); }"),
    WHOLE("_adjugate",
        "mat3 f(mat3 m) {"
        "    return transpose(mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])));"
        "}"),
    WHOLE("_adjugate",
        "mat4 f(mat4 m) {"
        "    return transpose(mat4(_normal(m[1], m[2], m[3]), _normal(m[2], m[0], m[3]),"
        "                          _normal(m[0], m[1], m[3]), _normal(m[1], m[0], m[2])));"
        "}"),
    WHOLE("_normal",
        "vec4 f(vec4 a, vec4 b, vec4 c) {"
        "    return vec4(dot(a.yzw, cross(b.yzw, c.yzw)), -dot(a.xzw, cross(b.xzw, c.xzw)),"
        "                dot(a.xyw, cross(b.xyw, c.xyw)), -dot(a.xyz, cross(b.xyz, c.xyz)));"
        "}"),
#define SQUARE(type)                                                                               \
    WHOLE("determinant", "float f(" type " m) { return (_adjugate(m) * m[0]).x; }"),               \
    WHOLE("inverse", type " f(" type " m) { return _adjugate(m) / determinant(m); }")
    SQUARE("mat2"), SQUARE("mat3"), SQUARE("mat4"),

    // Comparisons of vectors.
    COMPARISON("lessThan", "<"), COMPARISON("lessThanEqual", "<="),
    COMPARISON("greaterThan", ">"), COMPARISON("greaterThanEqual", ">="),
    COMPARISON("equal", "=="), COMPARE_AS("equal", "bool", "=="),
    COMPARISON("notEqual", "!="), COMPARE_AS("notEqual", "bool", "!="),
    {"not", EACH | VECTORS_ONLY, OP_NOT, "bool f(bool x);"},
    {"any", VECTORS_ONLY, OP_NOTHING, "bool f(BVec v) { return v != BVec(false); }"},
    {"all", VECTORS_ONLY, OP_NOTHING, "bool f(BVec v) { return v == BVec(true); }"},
    {0},
};
// clang-format on
