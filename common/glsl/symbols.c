// Reading tokens, and the scopes that names live in.
#include "common/glsl/parser.h"

static const char KEYWORDS[] =
    "attribute const uniform varying break continue do for while if else in out inout true false "
    "discard return struct switch default lowp mediump highp precision invariant float int bool "
    "void vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 sampler2D";

// Parts of GLSL that we leave out, by how their names start.
static const struct {
    const char *prefix, *what;
} LEFT_OUT[] = {
    {"samplerCube", "cube maps"},
    {"textureCube", "cube maps"},
    {"sampler", "samplers other than sampler2D"},
    {"isampler", "integer samplers"},
    {"usampler", "integer samplers"},
    {"texture1D", "1D textures"},
    {"texture3D", "3D textures"},
    {"textureGather", "gathering texture functions"},
    {"textureOffset", "filtered look-ups with an offset"},
    {"textureLodOffset", "filtered look-ups with an offset"},
    {"textureGradOffset", "filtered look-ups with an offset"},
    {"textureProj", "filtered look-ups with an offset"},
    {"packHalf", "half floats"},
    {"unpackHalf", "half floats"},
    {"bitfield", "bit-field functions"},
    {"textureQuery", "level queries"},
    {"shadow1D", "shadow samplers"},
    {"shadow2D", "shadow samplers"},
    {"image1D", "images"},
    {"image2D", "images"},
    {"image3D", "images"},
    {"imageLoad", "images"},
    {"imageStore", "images"},
    {"atomic", "atomics"},
    {"interpolateAt", "interpolation functions"},
    {"double", "doubles"},
    {"dvec", "doubles"},
    {"dmat", "doubles"},
    {"subroutine", "subroutines"},
    {"noperspective", "inputs without perspective"},
    {"gl_FragDepth", "shaders that write depth"},
    {"gl_Instance", "instanced draws"},
};

bool parser_accept(Parser *parser, const char *text) {
    const bool found = token_is(parser->at, text);
    parser->at += found;
    return found;
}

void parser_unexpected(Parser *parser, const char *wanted) {
    const Token *at = parser->at;
    const uint8_t first = (uint8_t)at->name->text[0];
    if (at->kind == TOKEN_END) {
        parser_fail(parser, at, "expected %s, but the shader ends", wanted);
    }
    if (first < ' ' || first >= 0x7f || at->kind == TOKEN_STRING) {
        parser_fail(parser, at, "expected %s, not a character that GLSL lacks (byte 0x%02x)",
                    wanted, first);
    }
    parser_fail(parser, at, "expected %s before '%s'", wanted, at->name->text);
}

void parser_unknown(Parser *parser, const Token *name) {
    const char *text = name->name->text;
    for (size_t i = 0; i < COUNT_OF(LEFT_OUT); i++) {
        const size_t length = strlen(LEFT_OUT[i].prefix);
        if (strncmp(text, LEFT_OUT[i].prefix, length) == 0 && strcmp(text, "sampler") != 0) {
            parser_fail(parser, name, "'%s': %s are not supported", text, LEFT_OUT[i].what);
        }
    }
    if (token_is_one_of(name, "buffer shared sample patch ftransform bitCount findLSB findMSB "
                              "frexp ldexp packSnorm4x8 unpackSnorm4x8")) {
        parser_fail(parser, name, "'%s' is not declared, and GLSL's own is not supported", text);
    }
    if (strncmp(text, "gl_", 3) == 0) {
        parser_fail(parser, name, "'%s' is not supported in a %s shader", text,
                    parser->unit->stage == STAGE_VERTEX ? "vertex" : "fragment");
    }
    parser_fail(parser, name, "'%s' is not declared", text);
}

Token *parser_expect(Parser *parser, const char *text) {
    if (!token_is(parser->at, text)) {
        parser_unexpected(parser, compiler_format(parser->compiler, "'%s'", text));
    }
    return parser->at++;
}

Token *parser_expect_name(Parser *parser) {
    if (parser->at->kind != TOKEN_WORD || token_is_one_of(parser->at, KEYWORDS)) {
        parser_unexpected(parser, "a name");
    }
    parser->at->role = ROLE_USER_NAME;
    return parser->at++;
}

void parser_nest(Parser *parser) {
    parser->compiler->place = parser->space == SPACE_USER ? parser->at : parser->compiler->place;
    if (++parser->nesting > GLSL_MAX_NESTING) {
        parser_fail(parser, parser->at, "nested deeper than the limit of %d", GLSL_MAX_NESTING);
    }
}

void scope_open(Parser *parser) {
    parser->scope++;
}

void scope_close(Parser *parser) {
    for (; parser->symbols && parser->symbols->scope == parser->scope;
         parser->symbols = parser->symbols->earlier) {
        parser->symbols->name->symbols[parser->space] = parser->symbols->hidden;
    }
    parser->scope--;
}

Symbol *scope_declare(Parser *parser, const Token *name) {
    Symbol *hidden = scope_find(parser, name);
    if (hidden && hidden->scope == parser->scope) {
        parser_fail(parser, name, "'%s' is already declared", name->name->text);
    }
    Symbol *symbol = NEW(parser->compiler, Symbol, 1);
    *symbol = (Symbol){
        .name = name->name, .hidden = hidden, .earlier = parser->symbols, .scope = parser->scope};
    parser->symbols = symbol;
    name->name->symbols[parser->space] = symbol;
    return symbol;
}

// Newer types, such as uint, are ordinary names in older shaders, so a declaration hides them.
const Type *scope_find_type(const Parser *parser, const Token *name) {
    const Symbol *symbol = scope_find(parser, name);
    return symbol ? symbol->type : name->kind == TOKEN_WORD ? type_named(name->name->text) : NULL;
}
