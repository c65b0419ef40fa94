// Making expression nodes, by GLSL's rules for their types.
#include "common/glsl/lower.h"
#include "common/glsl/parser.h"

enum { WEIGHT_CEILING = 1 << 20 };

Node *node_new(Parser *parser, NodeKind kind, const Token *at, const Type *type,
               Node *const *children, size_t count) {
    Node *node = NEW(parser->compiler, Node, 1);
    *node = (Node){.kind = kind,
                   .token = at,
                   .type = type,
                   .children = compiler_copy(parser->compiler, children, count * sizeof(Node *)),
                   .child_count = (uint32_t)count,
                   .weight = 1,
                   .constant = kind < NODE_SEQUENCE};
    for (size_t i = 0; i < count; i++) {
        node->depth = (uint32_t)max_size(node->depth, children[i]->depth + 1);
        node->weight = (uint32_t)min_size(node->weight + children[i]->weight, WEIGHT_CEILING);
        node->constant &= children[i]->constant;
        node->has_effects |= children[i]->has_effects;
    }
    if (node->depth > GLSL_MAX_DEPTH) {
        parser_fail(parser, at, "the expression is longer than the limit of %d operators in a row",
                    GLSL_MAX_DEPTH);
    }
    return node;
}

Node *node_literal(Parser *parser, const Token *at, Scalar scalar, Cell value) {
    Node *node = node_new(parser, NODE_LITERAL, at, type_scalar(scalar), NULL, 0);
    node->literal = value;
    return node;
}

Node *node_variable(Parser *parser, const Token *at, Variable *variable) {
    Node *node = node_new(parser, NODE_VARIABLE, at, variable->type, NULL, 0);
    node->variable = variable;
    node->constant = variable->constant && variable->storage == STORAGE_LOCAL;
    variable->used = true;
    return node;
}

const Cell *constant_value(Parser *parser, const Node *node) {
    if (!node->constant) {
        parser_fail(parser, node->token, "this must be a constant expression");
    }
    return lower_constant(parser->folder, node);
}

int32_t constant_integer(Parser *parser, const Node *node) {
    if (!type_is_integer(node->type) || node->type->size != 1) {
        parser_fail(parser, node->token, "expected an integer, not %s", node->type->name);
    }
    return constant_value(parser, node)->i;
}

bool converts_implicitly(const Type *from, const Type *to) {
    return type_is_integer(from) && type_is_numeric(to) && from->scalar < to->scalar &&
           from->rows == to->rows && !type_is_matrix(to);
}

Node *node_convert(Parser *parser, Node *node, const Type *type) {
    if (type_equal(node->type, type)) {
        return node;
    }
    if (!converts_implicitly(node->type, type)) {
        parser_fail(parser, node->token, "expected %s, not %s", type->name, node->type->name);
    }
    return node_new(parser, NODE_CONSTRUCT, node->token, type, &node, 1);
}

// Brings two numeric operands to the same scalar.
static void balance(Parser *parser, Node **a, Node **b) {
    if (type_is_numeric((*a)->type) && type_is_numeric((*b)->type)) {
        const Scalar scalar = (Scalar)max_size((*a)->type->scalar, (*b)->type->scalar);
        *a = node_convert(parser, *a, type_with_scalar((*a)->type, scalar));
        *b = node_convert(parser, *b, type_with_scalar((*b)->type, scalar));
    }
}

static Node *swizzle(Parser *parser, Node *base, const Token *name) {
    static const char *const SETS[] = {"xyzw", "rgba", "stpq"};
    const char *text = name->name->text;
    const size_t length = strlen(text);
    for (size_t set = 0; set < COUNT_OF(SETS) && length <= 4; set++) {
        if (strspn(text, SETS[set]) != length) {
            continue;
        }
        const Type *type = type_vector(base->type->scalar, (uint32_t)length);
        Node *node = node_new(parser, NODE_SWIZZLE, name, type, &base, 1);
        for (size_t i = 0; i < length; i++) {
            node->swizzle[i] = (uint8_t)(strchr(SETS[set], text[i]) - SETS[set]);
            if (node->swizzle[i] >= base->type->rows) {
                parser_fail(parser, name, "%s has no component '%c'", base->type->name, text[i]);
            }
        }
        return node;
    }
    parser_fail(parser, name, "%s has no member '%s'", base->type->name, text);
}

Node *node_member(Parser *parser, Node *base, Token *name) {
    const Type *type = base->type;
    if (type_is_basic(type) && !type_is_matrix(type)) {
        return swizzle(parser, base, name);
    }
    for (size_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].token->name == name->name) {
            Node *node = node_new(parser, NODE_FIELD, name, type->fields[i].type, &base, 1);
            node->offset = type->fields[i].offset;
            name->role = ROLE_USER_NAME;
            return node;
        }
    }
    parser_fail(parser, name, "%s has no member '%s'", type->name, name->name->text);
}

Node *node_index(Parser *parser, const Token *at, Node *base, Node *index) {
    const Type *element = type_indexed(base->type);
    if (!element) {
        parser_fail(parser, at, "%s cannot be indexed", base->type->name);
    }
    if (!type_is_integer(index->type) || index->type->size != 1) {
        parser_fail(parser, index->token, "an index must be an integer, not %s", index->type->name);
    }
    if (!index->constant) {
        parser->unit->indexes_samplers |= element->has_sampler;
    } else if ((uint32_t)constant_integer(parser, index) >= type_length(base->type)) {
        parser_fail(parser, index->token, "index %d is outside %s", constant_integer(parser, index),
                    base->type->name);
    }
    return node_new(parser, NODE_INDEX, at, element, (Node *[]){base, index}, 2);
}

Node *node_unary(Parser *parser, const Token *sign, Node *operand) {
    const Type *type = operand->type;
    const bool fits = token_is(sign, "!")   ? type == type_scalar(SCALAR_BOOL)
                      : token_is(sign, "~") ? type_is_integer(type)
                                            : type_is_numeric(type);
    if (!fits) {
        parser_fail(parser, sign, "'%s' cannot take %s", sign->name->text, type->name);
    }
    const NodeKind kind = token_is(sign, "+")   ? NODE_CONSTRUCT
                          : token_is(sign, "-") ? NODE_NEGATE
                                                : NODE_INVERT;
    return node_new(parser, kind, sign, type, &operand, 1);
}

static const Type *product_type(const Type *a, const Type *b) {
    if (!type_is_matrix(a)) {
        return a->rows == b->rows ? type_vector(SCALAR_FLOAT, b->columns) : NULL;
    }
    if (a->columns != b->rows) {
        return NULL;
    }
    return type_is_matrix(b) ? type_matrix(b->columns, a->rows) : type_vector(a->scalar, a->rows);
}

// NULL if the operator cannot take these.
static const Type *binary_type(Operator op, const Type *a, const Type *b) {
    const Type *const boolean = type_scalar(SCALAR_BOOL);
    const bool integers = type_is_integer(a) && type_is_integer(b);
    if (op >= OPERATOR_AND) {
        return a == boolean && b == boolean ? boolean : NULL;
    }
    if (op >= OPERATOR_EQUAL) {
        return type_equal(a, b) && a->size && !a->has_sampler ? boolean : NULL;
    }
    if (!type_is_numeric(a) || !type_is_numeric(b)) {
        return NULL;
    }
    if (op >= OPERATOR_LESS) {
        return a->size == 1 && b->size == 1 ? boolean : NULL;
    }
    if (op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT) {
        return integers && (b->size == 1 || b->size == a->size) ? a : NULL;
    }
    if (!integers && (op == OPERATOR_REMAINDER || op >= OPERATOR_BIT_AND)) {
        return NULL;
    }
    if (is_matrix_product(op, a, b)) {
        return product_type(a, b);
    }
    return a->size == 1 ? b : b->size == 1 || a == b ? a : NULL;
}

Node *node_binary(Parser *parser, const Token *sign, Operator op, Node *left, Node *right) {
    const Type *const given[] = {left->type, right->type};
    if (op != OPERATOR_SHIFT_LEFT && op != OPERATOR_SHIFT_RIGHT) {
        balance(parser, &left, &right);
    }
    const Type *type = binary_type(op, left->type, right->type);
    if (!type) {
        parser_fail(parser, sign, "'%s' cannot take %s and %s", sign->name->text, given[0]->name,
                    given[1]->name);
    }
    Node *node = node_new(parser, NODE_BINARY, sign, type, (Node *[]){left, right}, 2);
    node->op = op;
    return node;
}

void check_writable(Parser *parser, const Node *node) {
    for (; node->kind >= NODE_FIELD && node->kind <= NODE_INDEX; node = node->children[0]) {
        for (uint32_t i = 1; node->kind == NODE_SWIZZLE && i < node->type->size; i++) {
            if (memchr(node->swizzle, node->swizzle[i], i)) {
                parser_fail(parser, node->token, "cannot assign to a component twice");
            }
        }
    }
    if (node->kind != NODE_VARIABLE) {
        parser_fail(parser, node->token, "cannot assign to this expression");
    }
    if (node->variable->read_only || node->type->has_sampler) {
        parser_fail(parser, node->token, "'%s' is read-only", node->token->name->text);
    }
}

Node *node_assign(Parser *parser, const Token *sign, Operator op, Node *left, Node *right) {
    check_writable(parser, left);
    if (op == OPERATOR_NONE) {
        right = node_convert(parser, right, left->type);
    } else {
        const Node *result = node_binary(parser, sign, op, left, right);
        if (result->type != left->type) {
            parser_fail(parser, sign, "cannot assign %s to %s", result->type->name,
                        left->type->name);
        }
        right = result->children[1];
    }
    Node *node = node_new(parser, NODE_ASSIGN, sign, left->type, (Node *[]){left, right}, 2);
    node->op = op;
    node->has_effects = true;
    return node;
}

Node *node_choice(Parser *parser, const Token *at, Node *test, Node *yes, Node *no) {
    test = node_convert(parser, test, type_scalar(SCALAR_BOOL));
    balance(parser, &yes, &no);
    if (!type_equal(yes->type, no->type) || yes->type->has_sampler) {
        parser_fail(parser, at, "'?' cannot choose between %s and %s", yes->type->name,
                    no->type->name);
    }
    return node_new(parser, NODE_CHOICE, at, yes->type, (Node *[]){test, yes, no}, 3);
}
