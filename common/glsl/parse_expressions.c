// The grammar of expressions.
#include "common/glsl/lexer.h"
#include "common/glsl/parser.h"

static Nodes parse_arguments(Parser *parser) {
    Nodes arguments = {0};
    parser_expect(parser, "(");
    parser->at += token_is(parser->at, "void") && token_is(parser->at + 1, ")");
    if (!token_is(parser->at, ")")) {
        do {
            Node *argument = parse_assignment(parser);
            APPEND(parser->compiler, &arguments, argument);
        } while (parser_accept(parser, ","));
    }
    parser_expect(parser, ")");
    return arguments;
}

static Node *parse_primary(Parser *parser) {
    Token *token = parser->at;
    if (token->kind == TOKEN_NUMBER) {
        const Number number = lexer_number(parser->compiler, parser->at++);
        return node_literal(parser, token, number.scalar, number.value);
    }
    if (parser_accept(parser, "true") || parser_accept(parser, "false")) {
        return node_literal(parser, token, SCALAR_BOOL, (Cell){.i = -token_is(token, "true")});
    }
    if (parser_accept(parser, "(")) {
        Node *inner = parse_expression(parser);
        parser_expect(parser, ")");
        return inner;
    }
    if (token->kind != TOKEN_WORD) {
        parser_unexpected(parser, "an expression");
    }
    if (scope_find_type(parser, token)) {
        const Type *type = parse_type(parser);
        return node_construct(parser, token, type, parse_arguments(parser));
    }
    parser->at++;
    if (token_is(parser->at, "(")) {
        return node_call(parser, token, parse_arguments(parser));
    }
    const Symbol *symbol = scope_find(parser, token);
    if (!symbol) {
        parser_unknown(parser, token);
    }
    if (!symbol->variable) {
        parser_fail(parser, token, "'%s' is a function, not a variable", token->name->text);
    }
    token->role = ROLE_USER_NAME;
    return node_variable(parser, token, symbol->variable);
}

static Node *increment(Parser *parser, const Token *sign, Node *operand) {
    const Operator op = token_is(sign, "++") ? OPERATOR_ADD : OPERATOR_SUBTRACT;
    Node *one = node_literal(parser, sign, SCALAR_INT, (Cell){.i = 1});
    return node_assign(parser, sign, op, operand, one);
}

static Node *parse_member(Parser *parser, Node *base) {
    if (parser->at->kind != TOKEN_WORD) {
        parser_unexpected(parser, "the name of a member");
    }
    Token *name = parser->at++;
    if (!token_is(name, "length") || !type_indexed(base->type) || !parser_accept(parser, "(")) {
        return node_member(parser, base, name);
    }
    parser_expect(parser, ")");
    Node *length = node_literal(parser, name, SCALAR_INT, (Cell){.u = type_length(base->type)});
    return base->has_effects
               ? node_new(parser, NODE_COMMA, name, length->type, (Node *[]){base, length}, 2)
               : length;
}

static Node *parse_postfix(Parser *parser) {
    Node *node = parse_primary(parser);
    for (;;) {
        const Token *sign = parser->at;
        if (parser_accept(parser, "[")) {
            node = node_index(parser, sign, node, parse_expression(parser));
            parser_expect(parser, "]");
        } else if (parser_accept(parser, ".")) {
            node = parse_member(parser, node);
        } else if (parser_accept(parser, "++") || parser_accept(parser, "--")) {
            node = increment(parser, sign, node);
            node->kind = NODE_POST_ASSIGN;
        } else {
            return node;
        }
    }
}

static Node *parse_unary(Parser *parser) {
    const Token *sign = parser->at;
    if (sign->kind != TOKEN_SIGN || !token_is_one_of(sign, "++ -- + - ! ~")) {
        return parse_postfix(parser);
    }
    parser_nest(parser);
    parser->at++;
    Node *operand = parse_unary(parser);
    parser->nesting--;
    return sign->name->text[1] ? increment(parser, sign, operand)
                               : node_unary(parser, sign, operand);
}

static Node *parse_binary(Parser *parser, int least_precedence) {
    Node *left = parse_unary(parser);
    for (;;) {
        const Operator op = operator_of(parser->at);
        if (operator_precedence(op) < least_precedence) {
            return left;
        }
        const Token *sign = parser->at++;
        left =
            node_binary(parser, sign, op, left, parse_binary(parser, operator_precedence(op) + 1));
    }
}

Node *parse_assignment(Parser *parser) {
    parser_nest(parser);
    Node *node = parse_binary(parser, 1);
    const Token *sign = parser->at;
    const Operator op = operator_assigned_by(sign);
    if (parser_accept(parser, "?")) {
        Node *yes = parse_expression(parser);
        parser_expect(parser, ":");
        node = node_choice(parser, sign, node, yes, parse_assignment(parser));
    } else if (op != OPERATOR_NONE || token_is(sign, "=")) {
        parser->at++;
        node = node_assign(parser, sign, op, node, parse_assignment(parser));
    }
    parser->nesting--;
    return node;
}

Node *parse_expression(Parser *parser) {
    Node *node = parse_assignment(parser);
    for (const Token *sign; sign = parser->at, parser_accept(parser, ",");) {
        Node *right = parse_assignment(parser);
        node = node_new(parser, NODE_COMMA, sign, right->type, (Node *[]){node, right}, 2);
    }
    return node;
}

Node *parse_initialiser(Parser *parser, const Type *type) {
    const Token *open = parser->at;
    if (!parser_accept(parser, "{")) {
        Node *value = parse_assignment(parser);
        const bool gives_length = type->element && !type->length && value->type->element &&
                                  type_equal(type->element, value->type->element);
        return gives_length ? value : node_convert(parser, value, type);
    }
    Nodes parts = {0};
    do {
        const Type *part =
            parts.count < type->field_count ? type->fields[parts.count].type : type_indexed(type);
        if (!part) {
            parser_fail(parser, parser->at, "too many values for %s", type->name);
        }
        Node *value = parse_initialiser(parser, part);
        APPEND(parser->compiler, &parts, value);
    } while (parser_accept(parser, ",") && !token_is(parser->at, "}"));
    parser_expect(parser, "}");
    if (type_is_basic(type) && parts.count != type_length(type)) {
        parser_fail(parser, open, "%s needs %u values", type->name, type_length(type));
    }
    return node_construct(parser, open, type, parts);
}
