// The grammar of statements.
#include "common/glsl/parser.h"

static Node *parse_statement(Parser *parser);

static Node *statement(Parser *parser, NodeKind kind, const Token *at, Node *const *children,
                       size_t count) {
    return node_new(parser, kind, at, &TYPE_VOID, children, count);
}

static Node *nothing(Parser *parser) {
    return statement(parser, NODE_SEQUENCE, parser->at, NULL, 0);
}

static Node *always(Parser *parser) {
    return node_literal(parser, parser->at, SCALAR_BOOL, (Cell){.i = -1});
}

static Node *parse_test(Parser *parser) {
    return node_convert(parser, parse_expression(parser), type_scalar(SCALAR_BOOL));
}

static Node *parse_bracketed_test(Parser *parser) {
    parser_expect(parser, "(");
    Node *test = parse_test(parser);
    parser_expect(parser, ")");
    return test;
}

static Node *parse_scoped(Parser *parser) {
    scope_open(parser);
    Node *inner = parse_statement(parser);
    scope_close(parser);
    return inner->kind == NODE_BLOCK ? inner
                                     : statement(parser, NODE_BLOCK, inner->token, &inner, 1);
}

Node *parse_braces(Parser *parser) {
    const Token *open = parser_expect(parser, "{");
    Nodes statements = {0};
    while (!parser_accept(parser, "}")) {
        if (parser->at->kind == TOKEN_END) {
            parser_fail(parser, open, "this '{' has no '}'");
        }
        Node *next = parse_statement(parser);
        APPEND(parser->compiler, &statements, next);
    }
    return statement(parser, NODE_BLOCK, open, statements.items, statements.count);
}

static Node *parse_if(Parser *parser, const Token *word) {
    Node *parts[3];
    parts[0] = parse_bracketed_test(parser);
    parts[1] = parse_scoped(parser);
    parts[2] = parser_accept(parser, "else") ? parse_scoped(parser) : nothing(parser);
    return statement(parser, NODE_IF, word, parts, 3);
}

// The test of `for` and `while` may declare a variable.
static void parse_loop_test(Parser *parser, Node **parts) {
    if (!starts_declaration(parser)) {
        parts[LOOP_TEST] = parse_test(parser);
        return;
    }
    const Qualifiers qualifiers = parse_qualifiers(parser);
    const Type *type = parse_type(parser);
    Token *name = parser_expect_name(parser);
    if (!token_is(parser->at, "=")) {
        parser_unexpected(parser, "'='");
    }
    parts[LOOP_PREPARE] = declare_variable(parser, &qualifiers, type, name);
    parts[LOOP_TEST] =
        node_convert(parser, node_variable(parser, name, scope_find(parser, name)->variable),
                     type_scalar(SCALAR_BOOL));
}

static Node *parse_simple(Parser *parser) {
    if (starts_declaration(parser)) {
        return parse_declaration(parser);
    }
    Node *node = token_is(parser->at, ";") ? nothing(parser) : parse_expression(parser);
    parser_expect(parser, ";");
    return node;
}

static Node *parse_loop(Parser *parser, const Token *word) {
    Node *start = nothing(parser);
    Node *parts[LOOP_PARTS] = {start, always(parser), start, start, always(parser)};
    scope_open(parser);
    if (token_is(word, "for")) {
        parser_expect(parser, "(");
        start = parse_simple(parser);
        if (!token_is(parser->at, ";")) {
            parse_loop_test(parser, parts);
        }
        parser_expect(parser, ";");
        if (!token_is(parser->at, ")")) {
            parts[LOOP_STEP] = parse_expression(parser);
        }
        parser_expect(parser, ")");
    } else if (token_is(word, "while")) {
        parser_expect(parser, "(");
        parse_loop_test(parser, parts);
        parser_expect(parser, ")");
    }
    parser->loops++;
    parts[LOOP_BODY] = parse_scoped(parser);
    parser->loops--;
    if (token_is(word, "do")) {
        parser_expect(parser, "while");
        parts[LOOP_END_TEST] = parse_bracketed_test(parser);
        parser_expect(parser, ";");
    }
    scope_close(parser);
    Node *loop = statement(parser, NODE_LOOP, word, parts, LOOP_PARTS);
    return statement(parser, NODE_BLOCK, word, (Node *[]){start, loop}, 2);
}

static Node *parse_label(Parser *parser, Nodes labels) {
    const Token *word = parser->at++;
    Node *label =
        statement(parser, token_is(word, "case") ? NODE_CASE : NODE_DEFAULT, word, NULL, 0);
    if (label->kind == NODE_CASE) {
        label->literal.i = constant_integer(parser, parse_expression(parser));
    }
    parser_expect(parser, ":");
    if (labels.count == GLSL_MAX_DEPTH) {
        parser_fail(parser, word, "more labels than the limit of %d", GLSL_MAX_DEPTH);
    }
    for (size_t i = 0; i < labels.count; i++) {
        if (labels.items[i]->kind == label->kind &&
            labels.items[i]->literal.u == label->literal.u) {
            parser_fail(parser, word, "this switch already has that label");
        }
    }
    return label;
}

static Node *parse_switch(Parser *parser, const Token *word) {
    parser_expect(parser, "(");
    Node *selector = parse_expression(parser);
    if (!type_is_integer(selector->type) || selector->type->size != 1) {
        parser_fail(parser, selector->token, "switch needs an integer, not %s",
                    selector->type->name);
    }
    parser_expect(parser, ")");
    parser_expect(parser, "{");
    Nodes parts = {0};
    Nodes labels = {0};
    APPEND(parser->compiler, &parts, selector);
    scope_open(parser);
    parser->switches++;
    while (!parser_accept(parser, "}")) {
        const bool is_label = token_is_one_of(parser->at, "case default");
        if (!is_label && labels.count == 0) {
            parser_unexpected(parser, "'case'");
        }
        Node *next = is_label ? parse_label(parser, labels) : parse_statement(parser);
        APPEND(parser->compiler, &parts, next);
        if (is_label) {
            APPEND(parser->compiler, &labels, next);
        }
    }
    parser->switches--;
    scope_close(parser);
    return statement(parser, NODE_SWITCH, word, parts.items, parts.count);
}

static Node *parse_return(Parser *parser, const Token *word) {
    const Type *type = parser->function->result->type;
    if (!token_is(parser->at, ";")) {
        Node *value = node_convert(parser, parse_expression(parser), type);
        return statement(parser, NODE_RETURN, word, &value, 1);
    }
    if (type != &TYPE_VOID) {
        parser_fail(parser, word, "this function must return %s", type->name);
    }
    return statement(parser, NODE_RETURN, word, NULL, 0);
}

static Node *parse_jump(Parser *parser, const Token *word) {
    if (token_is(word, "return")) {
        return parse_return(parser, word);
    }
    if (token_is(word, "discard")) {
        if (parser->unit->stage != STAGE_FRAGMENT) {
            parser_fail(parser, word, "only a fragment shader can discard");
        }
        parser->unit->discards = true;
        return statement(parser, NODE_DISCARD, word, NULL, 0);
    }
    const bool breaks = token_is(word, "break");
    if (!parser->loops && !(breaks && parser->switches)) {
        parser_fail(parser, word, "'%s' is not inside a loop", word->name->text);
    }
    return statement(parser, breaks ? NODE_BREAK : NODE_CONTINUE, word, NULL, 0);
}

static Node *parse_statement(Parser *parser) {
    parser_nest(parser);
    const Token *word = parser->at;
    Node *node;
    if (token_is(word, "{")) {
        scope_open(parser);
        node = parse_braces(parser);
        scope_close(parser);
    } else if (parser_accept(parser, "if")) {
        node = parse_if(parser, word);
    } else if (token_is_one_of(word, "for while do")) {
        node = parse_loop(parser, parser->at++);
    } else if (parser_accept(parser, "switch")) {
        node = parse_switch(parser, word);
    } else if (token_is_one_of(word, "return discard break continue")) {
        node = parse_jump(parser, parser->at++);
        parser_expect(parser, ";");
    } else {
        node = parse_simple(parser);
    }
    parser->nesting--;
    return node;
}
