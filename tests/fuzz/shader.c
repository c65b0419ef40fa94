// Fuzzes the GLSL compiler, and runs what it accepts. An input is a fragment shader, or both stages
// in `#type` sections.
//
// Changing bytes seldom gives a shader that compiles. So most mutations swap a token for another of
// its kind, or move whole lines.
#include "tests/fuzz/twins.h"
#include "tests/support/random.h"

#include <ctype.h>
#include <stdlib.h>

// In each, the words can often stand for one another.
static const char *const KINDS[] = {
    " + - * / % & | ^ << >> < > <= >= == != && || ^^ , ",
    " = += -= *= /= %= &= |= ^= <<= >>= ",
    " float int uint bool vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec4 bvec2 bvec4 mat2 mat3 mat4"
    " mat2x3 mat4x2 sampler2D void ",
    " x y z w xy yx zw xx xyz zyx rgb rgba wzyx xxxx ",
    " sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log exp2 log2 sqrt "
    "inversesqrt"
    " abs sign floor ceil fract trunc round roundEven length normalize radians dFdx dFdy fwidth"
    " isnan isinf floatBitsToInt intBitsToFloat any all not transpose inverse determinant ",
    " pow mod min max step dot cross distance reflect atan modf lessThan equal outerProduct"
    " matrixCompMult ",
    " mix clamp smoothstep refract faceforward ",
    " texture texture2D textureLod textureProj textureGrad textureOffset texelFetch textureSize ",
    " break continue return discard ",
    " if while switch ",
    " in out inout const uniform flat varying attribute highp noperspective ",
    " 0 1 2 3 4 31 32 65 300 -1 2147483647 0x80000000 4294967295u 1u 077 true false __LINE__ ",
    " 0.0 1.0 0.5 -1.0 3.7 1e-40 1e10 3e38 1e39 (0.0/0.0) u_time gl_FragCoord.x ",
};

typedef struct Piece {
    const char *start;
    size_t length;
} Piece;

static int class_of(char letter) {
    if (isalnum((unsigned char)letter) || letter == '_') {
        return 1;
    }
    return letter && strchr("+-*/%&|^<>=!", letter) ? 2 : 0;
}

static Piece any_token(Random *random, Piece text) {
    size_t first = random_bits(random) % text.length;
    while (first + 1 < text.length && !class_of(text.start[first])) {
        first++;
    }
    const int class = class_of(text.start[first]);
    size_t end = first + 1;
    while (first > 0 && class_of(text.start[first - 1]) == class) {
        first--;
    }
    const bool number = isdigit((unsigned char)text.start[first]);
    while (end < text.length &&
           (class_of(text.start[end]) == class || (number && text.start[end] == '.'))) {
        end++;
    }
    return (Piece){text.start + first, end - first};
}

static Piece any_between(Random *random, Piece text, char separator) {
    const size_t at = random_bits(random) % text.length;
    const char *before = memrchr(text.start, separator, at);
    const char *after = memchr(text.start + at, separator, text.length - at);
    const char *start = before ? before + 1 : text.start;
    return (Piece){start, (size_t)((after ? after + 1 : text.start + text.length) - start)};
}

static const char *kind_of(Piece token) {
    if (isdigit((unsigned char)token.start[0])) {
        return KINDS[COUNT_OF(KINDS) - (memchr(token.start, '.', token.length) ? 1 : 2)];
    }
    char word[32] = " ";
    *(char *)mempcpy(word + 1, token.start, min_size(token.length, sizeof word - 3)) = ' ';
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (strstr(KINDS[i], word)) {
            return KINDS[i];
        }
    }
    return NULL;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    Random random = {seed};
    if (size == 0 || one_in(&random, 5)) {
        return LLVMFuzzerMutate(data, size, room);
    }
    const Piece text = {(const char *)data, size};
    Piece old, fresh;
    if (one_in(&random, 3)) {
        old = any_between(&random, text, '\n');
        fresh = any_between(&random, text, '\n');
        *(one_in(&random, 2) ? &old.length : &fresh.length) = 0;
    } else {
        old = any_token(&random, text);
        const char *kind = kind_of(old);
        fresh = kind ? any_between(&random, (Piece){kind + 1, strlen(kind + 1)}, ' ')
                     : any_token(&random, text);
    }
    char copy[256];
    if (fresh.length > sizeof copy || size - old.length + fresh.length > room) {
        return size;
    }
    const size_t at = (size_t)(old.start - text.start);
    memcpy(copy, fresh.start, fresh.length);
    memmove(data + at + fresh.length, data + at + old.length, size - at - old.length);
    memcpy(data + at, copy, fresh.length);
    return size - old.length + fresh.length;
}

// Two triangles that fill the target, one of each winding.
static bool draw_with(rast_context *ctx, rast_target *target, const rast_material *material,
                      rast_error *error) {
    static const float POSITIONS[] = {0, 0, 0, 3, 5, 3, 0, 0, 5, 0, 5, 3};
    static const float UVS[] = {0, 0, 0, 1, 1, 1, -3, 0, 9, 0, 1, 4};
    static const int32_t NUMBERS[] = {0, 1, 2, -1, 40, 1};
    rast_texture *texture = rast_texture_create(
        ctx, &(rast_texture_desc){.width = 3, .height = 2, .pixels = "Any 24 bytes will do it."},
        NULL);
    const rast_geometry geometry = {
        .vertex_count = 6,
        .positions = {POSITIONS, 0, RAST_FORMAT_FLOAT2},
        .uvs.data = UVS,
        .colors = {"These are the six colours", 0, RAST_FORMAT_RGBA8},
        .ids.data = NUMBERS,
        .slots.data = NUMBERS,
    };
    rast_begin(ctx, target, &(rast_pass){.time = 1.5F});
    rast_draw(ctx, &(rast_draw_desc){.geometry = &geometry,
                                     .texture = texture,
                                     .material = material,
                                     .state.blend = RAST_BLEND_OPAQUE});
    rast_texture_destroy(texture);
    return rast_end(ctx, error);
}

static rast_target *draw_shader(rast_context *ctx, const uint8_t *data, size_t size,
                                rast_error *error) {
    char *text = strndup((const char *)data, size);
    rast_material_desc desc = {0};
    (text && strstr(text, "#type") ? &desc.shader : &desc.fragment)->text = text;
    rast_material *material = rast_material_create(ctx, &desc, error);
    free(text);
    const rast_target_desc small = {.width = 5, .height = 3, .ids = true};
    rast_target *target = material ? rast_target_create(ctx, &small, error) : NULL;
    if (target && !draw_with(ctx, target, material, error)) {
        rast_target_destroy(target);
        target = NULL;
    }
    rast_material_destroy(material);
    return target;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // An #include stays inside the working directory.
    if (!memmem(data, size, "\"/", 2) && !memmem(data, size, "</", 2) &&
        !memmem(data, size, "../", 3)) {
        draw_twins(draw_shader, data, size);
    }
    return 0;
}
