// Expressions to scalar operations. Each gives an array with a value for each component.
#include "common/glsl/lowering.h"

void lowering_deepen(Lowering *lowering, const Node *node) {
    if (!lowering->function || !lowering->function->built_in) {
        lowering->compiler->place = node->token;
    }
    if (++lowering->depth > 2 * (size_t)GLSL_MAX_DEPTH) {
        compiler_fail(lowering->compiler, lowering->compiler->place,
                      "calls and expressions nest deeper than the limit of %d", GLSL_MAX_DEPTH);
    }
}

static Value convert(Builder *builder, Value value, Scalar from, Scalar to) {
    if (from == to) {
        return value;
    }
    if (to == SCALAR_BOOL) {
        const Value zero =
            EMIT(builder, from == SCALAR_FLOAT ? OP_EQUAL : OP_IEQUAL, value, VALUE_ZERO);
        return EMIT(builder, OP_NOT, zero);
    }
    if (from == SCALAR_BOOL) {
        const Value one = to == SCALAR_FLOAT ? emit_float(builder, 1) : emit_constant(builder, 1);
        return EMIT(builder, OP_AND, value, one);
    }
    if (to == SCALAR_FLOAT) {
        return EMIT(builder, from == SCALAR_INT ? OP_FROM_INT : OP_FROM_UINT, value);
    }
    return from == SCALAR_FLOAT ? EMIT(builder, to == SCALAR_INT ? OP_TO_INT : OP_TO_UINT, value)
                                : value;
}

// From a scalar, which fills the diagonal, or from a matrix, which is cut or extended.
static const Value *construct_matrix(Lowering *lowering, const Type *type, const Node *source) {
    const Type *from = source->type;
    const Value *given = lower_expression(lowering, source);
    const Value diagonal = from->size == 1
                               ? convert(lowering->builder, *given, from->scalar, SCALAR_FLOAT)
                               : emit_float(lowering->builder, 1);
    Value *values = values_new(lowering, type->size);
    for (uint32_t i = 0; i < type->size; i++) {
        const uint32_t column = i / type->rows, row = i % type->rows;
        values[i] = from->size > 1 && column < from->columns && row < from->rows
                        ? given[column * from->rows + row]
                    : column == row ? diagonal
                                    : VALUE_ZERO;
    }
    return values;
}

static const Value *construct(Lowering *lowering, const Node *node) {
    const Type *type = node->type;
    const Type *first = node->children[0]->type;
    if (type_is_matrix(type) && node->child_count == 1 &&
        (first->size == 1 || type_is_matrix(first))) {
        return construct_matrix(lowering, type, node->children[0]);
    }
    Value *values = values_new(lowering, type->size);
    uint32_t count = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const Type *from = node->children[i]->type;
        const Value *given = lower_expression(lowering, node->children[i]);
        for (uint32_t j = 0; j < from->size && count < type->size; j++) {
            values[count++] = type_is_basic(type)
                                  ? convert(lowering->builder, given[j], from->scalar, type->scalar)
                                  : given[j];
        }
    }
    while (count < type->size) {
        values[count++] = values[0];
    }
    return values;
}

static Value less(Builder *builder, Scalar scalar, Value a, Value b, bool or_equal) {
    if (scalar == SCALAR_FLOAT) {
        return EMIT(builder, or_equal ? OP_LESS_EQUAL : OP_LESS, a, b);
    }
    const Op op = scalar == SCALAR_INT ? OP_ILESS : OP_ULESS;
    return or_equal ? EMIT(builder, OP_NOT, EMIT(builder, op, b, a)) : EMIT(builder, op, a, b);
}

static Value scalar_binary(Builder *builder, Operator op, Scalar scalar, Value a, Value b) {
    const bool real = scalar == SCALAR_FLOAT, is_signed = scalar == SCALAR_INT;
    switch (op) {
    case OPERATOR_MULTIPLY: return EMIT(builder, real ? OP_MUL : OP_IMUL, a, b);
    case OPERATOR_DIVIDE: return EMIT(builder, real ? OP_DIV : is_signed ? OP_IDIV : OP_UDIV, a, b);
    case OPERATOR_REMAINDER: {
        const Value quotient = scalar_binary(builder, OPERATOR_DIVIDE, scalar, a, b);
        return EMIT(builder, OP_ISUB, a, EMIT(builder, OP_IMUL, quotient, b));
    }
    case OPERATOR_ADD: return EMIT(builder, real ? OP_ADD : OP_IADD, a, b);
    case OPERATOR_SUBTRACT: return EMIT(builder, real ? OP_SUB : OP_ISUB, a, b);
    case OPERATOR_SHIFT_LEFT: return EMIT(builder, OP_SHL, a, b);
    case OPERATOR_SHIFT_RIGHT: return EMIT(builder, is_signed ? OP_ISHR : OP_USHR, a, b);
    case OPERATOR_BIT_AND:
    case OPERATOR_AND: return EMIT(builder, OP_AND, a, b);
    case OPERATOR_BIT_OR:
    case OPERATOR_OR: return EMIT(builder, OP_OR, a, b);
    case OPERATOR_LESS: return less(builder, scalar, a, b, false);
    case OPERATOR_GREATER: return less(builder, scalar, b, a, false);
    case OPERATOR_LESS_EQUAL: return less(builder, scalar, a, b, true);
    case OPERATOR_GREATER_EQUAL: return less(builder, scalar, b, a, true);
    case OPERATOR_EQUAL: return EMIT(builder, real ? OP_EQUAL : OP_IEQUAL, a, b);
    default: return EMIT(builder, OP_XOR, a, b);
    }
}

// A vector on the left counts as a row.
static void multiply_matrices(Builder *builder, const Node *node, const Value *a, const Value *b,
                              Value *product) {
    const uint32_t inner = node->children[1]->type->rows;
    const uint32_t rows = node->children[0]->type->size / inner;
    for (uint32_t i = 0; i < node->type->size; i++) {
        product[i] = VALUE_ZERO;
        for (uint32_t k = 0; k < inner; k++) {
            const Value term =
                EMIT(builder, OP_MUL, a[k * rows + i % rows], b[i / rows * inner + k]);
            product[i] = EMIT(builder, OP_ADD, product[i], term);
        }
    }
}

static const Value *apply(Lowering *lowering, const Node *node, const Value *a, const Value *b) {
    Builder *builder = lowering->builder;
    const Type *left = node->children[0]->type, *right = node->children[1]->type;
    Value *values = values_new(lowering, node->type->size);
    if (node->op == OPERATOR_EQUAL || node->op == OPERATOR_NOT_EQUAL) {
        Value all = VALUE_TRUE;
        for (uint32_t i = 0; i < left->size; i++) {
            const Value same =
                scalar_binary(builder, OPERATOR_EQUAL, type_scalar_at(left, i), a[i], b[i]);
            all = EMIT(builder, OP_AND, all, same);
        }
        *values = node->op == OPERATOR_EQUAL ? all : EMIT(builder, OP_NOT, all);
    } else if (is_matrix_product(node->op, left, right)) {
        multiply_matrices(builder, node, a, b, values);
    } else {
        for (uint32_t i = 0; i < node->type->size; i++) {
            values[i] = scalar_binary(builder, node->op, left->scalar, a[i % left->size],
                                      b[i % right->size]);
        }
    }
    return values;
}

// Evaluates `node` for the lanes where `test` holds.
static const Value *lower_guarded(Lowering *lowering, Value test, const Node *node) {
    if (test == VALUE_FALSE) {
        return NULL;
    }
    Fork fork = fork_start(lowering, test);
    const Value *values = lower_expression(lowering, node);
    fork_switch(lowering, &fork);
    fork_join(lowering, &fork);
    return values;
}

static const Value *binary(Lowering *lowering, const Node *node) {
    const Value *left = lower_expression(lowering, node->children[0]);
    if (node->op != OPERATOR_AND && node->op != OPERATOR_OR) {
        return apply(lowering, node, left, lower_expression(lowering, node->children[1]));
    }
    const Value open = node->op == OPERATOR_AND ? *left : EMIT(lowering->builder, OP_NOT, *left);
    const Value *right = lower_guarded(lowering, open, node->children[1]);
    return right ? apply(lowering, node, left, right) : left;
}

static const Value *choice(Lowering *lowering, const Node *node) {
    const Value test = *lower_expression(lowering, node->children[0]);
    const Value *yes = lower_guarded(lowering, test, node->children[1]);
    const Value *no =
        lower_guarded(lowering, EMIT(lowering->builder, OP_NOT, test), node->children[2]);
    if (!yes || !no) {
        return yes ? yes : no;
    }
    Value *values = values_new(lowering, node->type->size);
    for (uint32_t i = 0; i < node->type->size; i++) {
        values[i] = EMIT(lowering->builder, OP_SELECT, test, yes[i], no[i]);
    }
    return values;
}

static const Value *assign(Lowering *lowering, const Node *node) {
    const Place place = lower_place(lowering, node->children[0]);
    const Value *after = lower_expression(lowering, node->children[1]);
    const Value *before = node->op == OPERATOR_NONE ? NULL : place_read(lowering, &place);
    after = before ? apply(lowering, node, before, after) : after;
    place_write(lowering, &place, after);
    return node->kind == NODE_POST_ASSIGN ? before : after;
}

static const Value *unary(Lowering *lowering, const Node *node) {
    Builder *builder = lowering->builder;
    const Value *operand = lower_expression(lowering, node->children[0]);
    Value *values = values_new(lowering, node->type->size);
    for (uint32_t i = 0; i < node->type->size; i++) {
        values[i] = node->kind == NODE_INVERT ? EMIT(builder, OP_NOT, operand[i])
                    : node->type->scalar == SCALAR_FLOAT
                        ? EMIT(builder, OP_NEG, operand[i])
                        : EMIT(builder, OP_ISUB, VALUE_ZERO, operand[i]);
    }
    return values;
}

// A function that is one operation, whose operands are its arguments' components.
static const Value *lower_operation(Lowering *lowering, const Function *function,
                                    const Value *const *arguments) {
    Operation operation = {.op = function->op};
    size_t count = 0;
    for (size_t i = 0; i < function->parameters.count; i++) {
        for (size_t j = 0; j < function->parameters.items[i]->type->size; j++) {
            operation.in[count++] = arguments[i][j];
        }
    }
    if (operation.op == OP_TEXTURE && lowering->stage == STAGE_VERTEX) {
        operation.op = OP_TEXTURE_LOD;
    }
    if (op_samples(operation.op)) {
        operation = (Operation){.op = OP_CHANNEL, .in = {emit(lowering->builder, operation)}};
    }
    Value *values = values_new(lowering, function->result->type->size);
    for (; operation.immediate < function->result->type->size; operation.immediate++) {
        values[operation.immediate] = emit(lowering->builder, operation);
    }
    return values;
}

static const Value *variable_values(Lowering *lowering, const Variable *variable) {
    const Value *first = variable->type->size ? lowering->values.items + variable->slot : NULL;
    return compiler_copy(lowering->compiler, first, variable->type->size * sizeof(Value));
}

const Value *lower_body(Lowering *lowering, const Token *at, Function *function,
                        const Value **arguments) {
    if (function->op != OP_NOTHING) {
        return lower_operation(lowering, function, arguments);
    }
    if (!function->body || function->running) {
        compiler_fail(lowering->compiler, at, "'%s' %s", function->token->name->text,
                      function->body ? "calls itself, which GLSL does not allow"
                                     : "is declared but never defined");
    }
    const Lowering caller = *lowering;
    variable_push(lowering, function->result, NULL);
    for (size_t i = 0; i < function->parameters.count; i++) {
        variable_push(lowering, function->parameters.items[i], arguments[i]);
    }
    lowering->outer_mask = EMIT(lowering->builder, OP_AND, caller.outer_mask, caller.mask);
    lowering->mask = VALUE_TRUE;
    lowering->function = function;
    lowering->unrolled = function->built_in ? 1 : caller.unrolled;
    function->running = true;
    Target end;
    target_open(lowering, &end, JUMP_RETURN);
    lower_statement(lowering, function->body);
    target_close(lowering, &end);
    function->running = false;

    for (size_t i = 0; i < function->parameters.count; i++) {
        arguments[i] = variable_values(lowering, function->parameters.items[i]);
    }
    const Value *result = variable_values(lowering, function->result);
    variables_pop(lowering, caller.variables.count);
    lowering->outer_mask = caller.outer_mask;
    lowering->mask = caller.mask;
    lowering->function = caller.function;
    lowering->unrolled = caller.unrolled;
    return result;
}

// Calls a scalar function for each component.
static const Value *lower_each(Lowering *lowering, const Node *node, const Value **arguments) {
    Value *results = values_new(lowering, node->type->size);
    Value *outputs[MAX_OPERANDS];
    for (size_t i = 0; i < node->child_count; i++) {
        outputs[i] = values_new(lowering, node->type->size);
    }
    for (uint32_t component = 0; component < node->type->size; component++) {
        const Value *scalars[MAX_OPERANDS] = {0};
        for (size_t i = 0; i < node->child_count; i++) {
            scalars[i] = arguments[i] + component % node->children[i]->type->size;
        }
        results[component] = *lower_body(lowering, node->token, node->function, scalars);
        for (size_t i = 0; i < node->child_count; i++) {
            outputs[i][component] = *scalars[i];
        }
    }
    memcpy(arguments, outputs, node->child_count * sizeof *outputs);
    return results;
}

static void copy_out(Lowering *lowering, const Place *place, Scalar from, const Value *values) {
    Value *converted = values_new(lowering, place->type->size);
    for (uint32_t i = 0; i < place->type->size; i++) {
        converted[i] = convert(lowering->builder, values[i], from, place->type->scalar);
    }
    place_write(lowering, place, converted);
}

static const Value *call(Lowering *lowering, const Node *node) {
    Variable *const *parameters = node->function->parameters.items;
    const Value **arguments = NEW(lowering->compiler, const Value *, node->child_count);
    Place *places = NEW(lowering->compiler, Place, node->child_count);
    for (size_t i = 0; i < node->child_count; i++) {
        places[i] = lower_place(lowering, node->children[i]);
        arguments[i] = parameters[i]->copies_in ? place_read(lowering, &places[i])
                                                : values_new(lowering, places[i].type->size);
    }
    const Value *result = node->function->each
                              ? lower_each(lowering, node, arguments)
                              : lower_body(lowering, node->token, node->function, arguments);
    for (size_t i = 0; i < node->child_count; i++) {
        if (parameters[i]->copies_out) {
            copy_out(lowering, &places[i], parameters[i]->type->scalar, arguments[i]);
        }
    }
    return result;
}

static const Value *by_kind(Lowering *lowering, const Node *node) {
    switch (node->kind) {
    case NODE_LITERAL: {
        const Value value = emit_constant(lowering->builder, node->literal.u);
        return compiler_copy(lowering->compiler, &value, sizeof value);
    }
    case NODE_CONSTRUCT: return construct(lowering, node);
    case NODE_CALL: return call(lowering, node);
    case NODE_NEGATE:
    case NODE_INVERT: return unary(lowering, node);
    case NODE_BINARY: return binary(lowering, node);
    case NODE_ASSIGN:
    case NODE_POST_ASSIGN: return assign(lowering, node);
    case NODE_CHOICE: return choice(lowering, node);
    case NODE_COMMA:
        lower_expression(lowering, node->children[0]);
        return lower_expression(lowering, node->children[1]);
    default: {
        const Place place = lower_place(lowering, node);
        return place_read(lowering, &place);
    }
    }
}

const Value *lower_expression(Lowering *lowering, const Node *node) {
    lowering_deepen(lowering, node);
    const Value *values = by_kind(lowering, node);
    lowering->depth--;
    return values;
}
