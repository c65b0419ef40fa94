#include "common/glsl/fold.h"

#define AS_COUNT(name, operands) [OP_##name] = (operands),

static const uint8_t OPERAND_COUNTS[OP_COUNT] = {
    ARITHMETIC_OPS(AS_COUNT)[OP_UNIFORM] = 1,
    [OP_TABLE] = 1,
    [OP_ROW] = 1,
    [OP_DFDX] = 1,
    [OP_DFDY] = 1,
    [OP_TEXTURE_SIZE] = 1,
    [OP_TEXTURE] = 4,
    [OP_TEXTURE_LOD] = 4,
    [OP_CHANNEL] = 1,
    [OP_SLOT] = 1,
    [OP_STORE] = 3,
    [OP_SKIP] = 2,
    [OP_REPEAT] = 3,
    [OP_DISCARD] = 2,
    [OP_OUTPUT] = 1,
};

size_t op_operand_count(Op op) {
    return OPERAND_COUNTS[op];
}

Builder *builder_create(Compiler *compiler) {
    Builder *builder = NEW(compiler, Builder, 1);
    builder->compiler = compiler;
    emit_exactly(builder, (Operation){.op = OP_NOTHING});
    emit_constant(builder, 0);
    emit_constant(builder, UINT32_MAX);
    return builder;
}

static size_t cost_of(Op op) {
    if (op_samples(op) || op == OP_LOOP) {
        return 32;
    }
    return (op >= OP_SQRT && op <= OP_LOG2) || op == OP_IDIV || op == OP_UDIV ? 4 : 1;
}

Value emit_exactly(Builder *builder, Operation operation) {
    if (builder->code.count == GLSL_MAX_OPERATIONS) {
        compiler_fail(builder->compiler, builder->compiler->place,
                      "with its calls inlined, the shader passes the limit of %d operations",
                      GLSL_MAX_OPERATIONS);
    }
    operation.invariant = operation.op > OP_NOTHING && operation.op <= OP_TABLE;
    for (size_t i = 0; i < op_operand_count(operation.op); i++) {
        operation.invariant &= operation_at(builder, operation.in[i])->invariant;
    }
    builder->cost += operation.invariant ? 0 : cost_of(operation.op);
    APPEND(builder->compiler, &builder->code, operation);
    return (Value)builder->code.count - 1;
}

void builder_end_region(Builder *builder, Value start) {
    const Value end = (Value)builder->code.count;
    for (Value value = start; value < end; value++) {
        Operation *operation = operation_at(builder, value);
        if (!operation->region_end && !operation->invariant && operation->op != OP_INPUT &&
            operation->op != OP_DRAW_INPUT &&
            !(operation->op == OP_SLOT && operation->immediate <= start)) {
            operation->region_end = end;
        }
    }
}

static bool has_bits(const Builder *builder, Value value, uint32_t bits) {
    return is_constant(builder, value) && operation_at(builder, value)->immediate == bits;
}

// The operand of a NOT, or else NO_VALUE.
static Value negated(const Builder *builder, Value value) {
    const Operation *operation = operation_at(builder, value);
    return operation->op == OP_NOT ? operation->in[0] : NO_VALUE;
}

static Value simplify_select(Builder *builder, Value test, Value yes, Value no) {
    if (test == VALUE_TRUE || yes == no) {
        return yes;
    }
    if (test == VALUE_FALSE) {
        return no;
    }
    if (negated(builder, test)) {
        return EMIT(builder, OP_SELECT, negated(builder, test), no, yes);
    }
    if (no == VALUE_FALSE) {
        return EMIT(builder, OP_AND, test, yes);
    }
    return yes == VALUE_TRUE ? EMIT(builder, OP_OR, test, no) : NO_VALUE;
}

// Dividing by a power of two is the same as multiplying by its inverse.
static Value simplify_division(Builder *builder, Value a, Value b) {
    const Cell divisor = {operation_at(builder, b)->immediate};
    const uint32_t exponent = divisor.u >> 23 & 0xff;
    const bool exact =
        is_constant(builder, b) && !(divisor.u & 0x7fffff) && exponent > 1 && exponent < 253;
    return exact ? EMIT(builder, OP_MUL, a, emit_float(builder, 1 / divisor.f)) : NO_VALUE;
}

// NO_VALUE if no identity applies. A constant operand of a commutative operation is second.
static Value simplify(Builder *builder, const Operation *operation) {
    const Value a = operation->in[0], b = operation->in[1];
    const bool opposite = b && (negated(builder, a) == b || negated(builder, b) == a);
    switch (operation->op) {
    case OP_COPY: return a;
    case OP_SELECT: return simplify_select(builder, a, b, operation->in[2]);
    case OP_ADD:
    case OP_SUB:
    case OP_IADD:
    case OP_ISUB:
    case OP_XOR:
    case OP_SHL:
    case OP_ISHR:
    case OP_USHR: return b == VALUE_ZERO ? a : NO_VALUE;
    case OP_MUL: return has_bits(builder, b, (Cell){.f = 1}.u) ? a : NO_VALUE;
    case OP_IMUL: return has_bits(builder, b, 1) ? a : NO_VALUE;
    case OP_DIV: return simplify_division(builder, a, b);
    case OP_AND:
        return b == VALUE_TRUE || a == b      ? a
               : b == VALUE_FALSE || opposite ? VALUE_FALSE
                                              : NO_VALUE;
    case OP_OR:
        return b == VALUE_FALSE || a == b ? a : b == VALUE_TRUE || opposite ? VALUE_TRUE : NO_VALUE;
    case OP_NOT: return negated(builder, a);
    case OP_DFDX:
    case OP_DFDY: return operation_at(builder, a)->invariant ? VALUE_ZERO : NO_VALUE;
    default: return NO_VALUE;
    }
}

static bool commutes(Op op) {
    return op == OP_ADD || op == OP_MUL || op == OP_EQUAL || op == OP_IADD || op == OP_IMUL ||
           op == OP_IEQUAL || op == OP_AND || op == OP_OR || op == OP_XOR;
}

static Value fold_if_constant(Builder *builder, const Operation *operation) {
    Cell in[MAX_OPERANDS] = {0};
    for (size_t i = 0; i < op_operand_count(operation->op); i++) {
        if (!is_constant(builder, operation->in[i])) {
            return NO_VALUE;
        }
        in[i].u = operation_at(builder, operation->in[i])->immediate;
    }
    return emit_constant(builder, fold(operation->op, in).u);
}

static Value share(Builder *builder, Operation operation) {
    uint32_t hash = operation.op + operation.immediate * 0x9e3779b1U;
    for (size_t i = 0; i < MAX_OPERANDS; i++) {
        hash = (hash + operation.in[i]) * 0x85ebca6bU;
    }
    Value *bucket = &builder->buckets[(hash >> 16) % OPERATION_BUCKETS];
    for (Value value = *bucket; value; value = operation_at(builder, value)->next_in_bucket) {
        const Operation *other = operation_at(builder, value);
        if (other->op == operation.op && other->immediate == operation.immediate &&
            same_bytes(other->in, operation.in, sizeof operation.in) && !other->region_end) {
            return value;
        }
    }
    operation.next_in_bucket = *bucket;
    return *bucket = emit_exactly(builder, operation);
}

Value emit(Builder *builder, Operation operation) {
    const Value a = operation.in[0], b = operation.in[1];
    if (commutes(operation.op) && !is_constant(builder, b) && (is_constant(builder, a) || a > b)) {
        operation.in[0] = b;
        operation.in[1] = a;
    }
    Value value = op_is_arithmetic(operation.op) ? fold_if_constant(builder, &operation) : NO_VALUE;
    value = value ? value : simplify(builder, &operation);
    return value ? value : share(builder, operation);
}
