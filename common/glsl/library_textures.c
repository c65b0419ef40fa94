// The built-in functions for textures and derivatives.
#include "common/glsl/library.h"

#define SAMPLING(names, flags, parameters, value)                                                  \
    {                                                                                              \
        names, VARIES | (flags), OP_NOTHING,                                                       \
            "vec4 f(sampler2D s, " parameters ") { return " value "; }"                            \
    }

// A function and its two projective forms. In `value`, `uv` is the place to sample.
#define FORM(names, flags, coordinates, place, parameters, value)                                  \
    {                                                                                              \
        names, VARIES | (flags), OP_NOTHING,                                                       \
            "vec4 f(sampler2D s, " coordinates " p" parameters ") { vec2 uv = " place              \
            "; return " value "; }"                                                                \
    }
#define FORMS(plain, projective, flags, parameters, value)                                         \
    FORM(plain, flags, "vec2", "p", parameters, value),                                            \
        FORM(projective, flags, "vec3", "p.xy / p.z", parameters, value),                          \
        FORM(projective, flags, "vec4", "p.xy / p.w", parameters, value)

// clang-format off
const BuiltIn TEXTURE_LIBRARY[] = {
    {"_biased", VARIES, OP_TEXTURE, "vec4 f(sampler2D s, vec2 uv, float bias);"},
    {"_at_level", VARIES, OP_TEXTURE_LOD, "vec4 f(sampler2D s, vec2 uv, float level);"},
    {"_size", VARIES, OP_TEXTURE_SIZE, "ivec2 f(sampler2D s);"},
    {"_level", VARIES, OP_NOTHING,
        "float f(sampler2D s, vec2 dx, vec2 dy) {"
        "    dx *= vec2(_size(s));"
        "    dy *= vec2(_size(s));"
        "    return .5 * log2(max(dot(dx, dx), dot(dy, dy)));"
        "}"},

    FORMS("texture texture2D", "textureProj texture2DProj", 0, "", "_biased(s, uv, 0.)"),
    FORMS("texture texture2D", "textureProj texture2DProj", FRAGMENT_ONLY, ", float bias",
          "_biased(s, uv, bias)"),
    FORMS("textureLod texture2DLod texture2DLodEXT",
          "textureProjLod texture2DProjLod texture2DProjLodEXT", 0, ", float level",
          "_at_level(s, uv, level)"),
    FORMS("textureGrad texture2DGradEXT texture2DGradARB",
          "textureProjGrad texture2DProjGradEXT texture2DProjGradARB", 0, ", vec2 dx, vec2 dy",
          "_at_level(s, uv, _level(s, dx, dy))"),

    {"textureSize", VARIES, OP_NOTHING,
        "ivec2 f(sampler2D s, int level) { return max(_size(s) >> clamp(level, 0, 31), 1); }"},
    // A texel outside the image takes the nearest one. At a texel's centre the filter's weights
    // round to exactly 1 and 0, even in the largest texture.
    {"texelFetch", VARIES, OP_NOTHING,
        "vec4 f(sampler2D s, ivec2 p, int level) {"
        "    ivec2 size = textureSize(s, level);"
        "    vec2 centre = vec2(clamp(p, ivec2(0), size - 1)) + .5;"
        "    return _at_level(s, centre / vec2(size), float(level));"
        "}"},
    SAMPLING("texelFetchOffset", 0, "ivec2 p, int level, ivec2 offset",
             "texelFetch(s, p + offset, level)"),

    {"rast_row", VARIES | FRAGMENT_ONLY, OP_ROW, "ivec4 f(int row);"}, // for lighting.glsl

    {"dFdx dFdxFine dFdxCoarse", EACH | VARIES | FRAGMENT_ONLY, OP_DFDX, "float f(float x);"},
    {"dFdy dFdyFine dFdyCoarse", EACH | VARIES | FRAGMENT_ONLY, OP_DFDY, "float f(float x);"},
    {"fwidth fwidthFine fwidthCoarse", EACH | VARIES | FRAGMENT_ONLY, OP_NOTHING,
        "float f(float x) { return abs(dFdx(x)) + abs(dFdy(x)); }"},
    {0},
};
// clang-format on
