// The grammar of qualifiers, types and structs.
#include "common/glsl/parser.h"

static const char STORAGE_WORDS[] = "in out inout uniform attribute varying";
// Every value has high precision and is sampled at the pixel's centre, so most change nothing.
static const char OTHER_WORDS[] =
    "const lowp mediump highp flat smooth centroid invariant precise layout";
static const char IDLE_LAYOUTS[] =
    "binding set offset align std140 std430 shared packed column_major row_major push_constant";

bool starts_qualifier(const Parser *parser, const Token *token) {
    return token->kind == TOKEN_WORD && !scope_find(parser, token) &&
           (token_is_one_of(token, STORAGE_WORDS) || token_is_one_of(token, OTHER_WORDS));
}

static void parse_layout(Parser *parser, Qualifiers *qualifiers) {
    parser_expect(parser, "(");
    do {
        if (parser->at->kind != TOKEN_WORD) {
            parser_unexpected(parser, "a layout qualifier");
        }
        const Token *key = parser->at++;
        if (token_is(key, "location")) {
            parser_expect(parser, "=");
            qualifiers->location = constant_integer(parser, parse_assignment(parser));
        } else if (!token_is_one_of(key, IDLE_LAYOUTS)) {
            parser_fail(parser, key, "layout(%s) is not supported", key->name->text);
        } else if (parser_accept(parser, "=")) {
            constant_integer(parser, parse_assignment(parser));
        }
    } while (parser_accept(parser, ","));
    parser_expect(parser, ")");
}

Qualifiers parse_qualifiers(Parser *parser) {
    Qualifiers qualifiers = {.location = NO_LOCATION};
    while (starts_qualifier(parser, parser->at)) {
        Token *word = parser->at++;
        if (token_is(word, "layout")) {
            parse_layout(parser, &qualifiers);
        } else if (token_is_one_of(word, STORAGE_WORDS)) {
            if (qualifiers.storage) {
                parser_fail(parser, word, "'%s' cannot follow '%s'", word->name->text,
                            qualifiers.storage->name->text);
            }
            qualifiers.storage = word;
        }
        qualifiers.constant |= token_is(word, "const");
        qualifiers.flat |= token_is(word, "flat");
        const bool stays = token_is_one_of(word, "const uniform") ||
                           (parser->function && token_is_one_of(word, STORAGE_WORDS));
        for (; !stays && word < parser->at; word++) {
            word->role = ROLE_QUALIFIER;
        }
    }
    return qualifiers;
}

const Type *parse_array_suffix(Parser *parser, const Type *element) {
    const Token *open = parser->at;
    if (!parser_accept(parser, "[")) {
        return element;
    }
    int32_t length = 0;
    if (!token_is(parser->at, "]")) {
        length = constant_integer(parser, parse_assignment(parser));
        if (length <= 0) {
            parser_fail(parser, open, "an array's length must be above 0");
        }
    }
    parser_expect(parser, "]");
    parser_nest(parser);
    element = parse_array_suffix(parser, element);
    parser->nesting--;
    return type_array(parser->compiler, open, element, (uint32_t)length);
}

static int32_t take_location(InterfaceBlock *block, const Type *type) {
    const int32_t location = block ? block->next_location : NO_LOCATION;
    if (location != NO_LOCATION) {
        block->next_location = (int32_t)((uint32_t)location + type_locations(type));
    }
    return location;
}

const Type *parse_fields(Parser *parser, const Token *name, InterfaceBlock *block) {
    LIST(Member) fields = {0};
    parser_nest(parser);
    parser_expect(parser, "{");
    do {
        const Qualifiers qualifiers = parse_qualifiers(parser);
        if (block) {
            APPEND(parser->compiler, &block->first_tokens, parser->at);
            if (qualifiers.location != NO_LOCATION) {
                block->next_location = qualifiers.location;
            }
        } else if (qualifiers.storage || qualifiers.constant) {
            parser_fail(parser, parser->at - 1, "a struct's member takes no such qualifier");
        }
        const Type *base = parse_type(parser);
        do {
            const Token *member = parser_expect_name(parser);
            const Type *type = parse_array_suffix(parser, base);
            const Member field = {member, type, .flat = qualifiers.flat,
                                  .location = take_location(block, type)};
            if (field.type->size == 0) {
                parser_fail(parser, member, "a member cannot be %s", field.type->name);
            }
            if (fields.count == GLSL_MAX_DEPTH) {
                parser_fail(parser, member, "more members than the limit of %d", GLSL_MAX_DEPTH);
            }
            for (size_t i = 0; i < fields.count; i++) {
                if (fields.items[i].token->name == member->name) {
                    parser_fail(parser, member, "'%s' is already a member", member->name->text);
                }
            }
            APPEND(parser->compiler, &fields, field);
        } while (parser_accept(parser, ","));
        parser_expect(parser, ";");
    } while (!parser_accept(parser, "}"));
    parser->nesting--;
    return type_struct(parser->compiler, name, fields.items, fields.count);
}

static const Type *parse_struct(Parser *parser, const Token *word) {
    const bool named = !token_is(parser->at, "{");
    const Token *name = named ? parser_expect_name(parser) : word;
    const Type *type = parse_fields(parser, name, NULL);
    if (named) {
        scope_declare(parser, name)->type = type;
    }
    return type;
}

const Type *parse_type(Parser *parser) {
    Token *token = parser->at;
    if (token_is(token, "struct")) {
        parser->at++;
        return parse_array_suffix(parser, parse_struct(parser, token));
    }
    const Type *type = scope_find_type(parser, token);
    if (!type && token->kind == TOKEN_WORD && !scope_find(parser, token)) {
        parser_unknown(parser, token);
    }
    if (!type) {
        parser_unexpected(parser, "a type");
    }
    token->role = type->fields ? ROLE_USER_NAME : ROLE_PLAIN;
    parser->at++;
    return parse_array_suffix(parser, type);
}
