// How a scene spells the values of the API's enumerations, in their order. Capture writes them too.
#ifndef COMMON_SCENE_WORDS_H
#define COMMON_SCENE_WORDS_H

#define CAMERA_WORDS "pixels", "perspective", "orthographic", "matrix"
#define FILTER_WORDS "linear", "nearest"
#define WRAP_WORDS "clamp", "repeat", "mirror"
#define BLEND_WORDS "alpha", "premultiplied", "add", "screen", "multiply", "opaque"
#define FACTOR_WORDS                                                                               \
    "zero", "one", "src_color", "one_minus_src_color", "dst_color", "one_minus_dst_color",         \
        "src_alpha", "one_minus_src_alpha", "dst_alpha", "one_minus_dst_alpha", "constant_color",  \
        "one_minus_constant_color", "constant_alpha", "one_minus_constant_alpha",                  \
        "src_alpha_saturate"
#define EQUATION_WORDS "add", "subtract", "reverse_subtract", "min", "max"
#define LIGHT_WORDS "point", "spot", "directional", "ambient"
#define SPACE_WORDS "auto", "2d", "3d"
#define CULL_WORDS "none", "back", "front"
#define WINDING_WORDS "ccw", "cw"
#define DEPTH_WORDS                                                                                \
    "auto", "off", "less", "lequal", "equal", "greater", "gequal", "notequal", "always", "never"

#endif
