// The intermediate form: one straight list of scalar operations in SSA form. Every call is inlined
// and every branch is a select, so all lanes run the same instructions. Only four things are not
// pure: a skip over work that no lane needs, a loop, a store to a slot, and discard.
#ifndef COMMON_GLSL_IR_H
#define COMMON_GLSL_IR_H

#include "common/glsl/types.h"

// X(name, operands). arithmetic.h gives their meaning.
// clang-format off
#define ARITHMETIC_OPS(X)                                                                          \
    X(COPY, 1) X(SELECT, 3)                                                                        \
    X(ADD, 2) X(SUB, 2) X(MUL, 2) X(DIV, 2) X(MIN, 2) X(MAX, 2) X(NEG, 1) X(ABS, 1)                \
    X(FLOOR, 1) X(FRACT, 1) X(ROUND, 1) X(SQRT, 1) X(SIN, 1) X(COS, 1) X(EXP2, 1) X(LOG2, 1)       \
    X(LESS, 2) X(LESS_EQUAL, 2) X(EQUAL, 2)                                                        \
    X(IADD, 2) X(ISUB, 2) X(IMUL, 2) X(IDIV, 2) X(UDIV, 2) X(IMIN, 2) X(IMAX, 2)                   \
    X(ILESS, 2) X(ULESS, 2) X(IEQUAL, 2)                                                           \
    X(AND, 2) X(OR, 2) X(XOR, 2) X(NOT, 1) X(SHL, 2) X(ISHR, 2) X(USHR, 2)                         \
    X(TO_INT, 1) X(TO_UINT, 1) X(FROM_INT, 1) X(FROM_UINT, 1)                                      \
    /* Several operations in one trip through memory, rounded as they would be apart. */           \
    X(MUL_ADD, 3) X(MUL_SUB, 3) X(SUB_MUL, 3) X(SUM_MUL, 3) X(GAP_MUL, 3) X(MUL_MUL, 3)            \
    X(DOT2, 4) X(GAP_MUL_ADD, 4) X(CLAMP, 3) X(NOT_AND, 2) X(SELECT_LESS, 4)                       \
    X(SIN_MUL_ADD, 3) X(COS_MUL_ADD, 3) X(LENGTH2, 4) X(HERMITE, 1)
// clang-format on

#define AS_OP(name, operands) OP_##name,

typedef enum Op {
    OP_NOTHING,
    ARITHMETIC_OPS(AS_OP) //
    OP_CONSTANT,          // `immediate`
    OP_ROW,               // word `immediate` of row [0] in the draw's table
    OP_UNIFORM,           // the cell at `immediate` + [0]
    OP_TABLE,             // the same in the program's constant tables
    OP_INPUT,             // number `immediate`, filled in before the program runs
    OP_DRAW_INPUT,        // the same, but equal in all lanes
    OP_DFDX,
    OP_DFDY,
    OP_TEXTURE_SIZE, // of texture [0], along axis `immediate`, at level 0
    // Each samples texture [0] at ([1], [2]), and is followed by an OP_CHANNEL for each of RGBA.
    OP_TEXTURE,     // with the level that the derivatives give, plus [3]
    OP_TEXTURE_LOD, // at level [3]
    OP_CHANNEL,

    // A value that can change: a loop's variable, or what lanes bring to the place they jump to.
    // It is set to [0] just before instruction `immediate`.
    OP_SLOT,
    OP_STORE,   // sets slot [2] to [0] where [1] holds
    OP_SKIP,    // jumps to the label at `immediate` if [0] and [1] hold in no lane that counts
    OP_LABEL,   // `immediate` is the place of its OP_SKIP
    OP_LOOP,    // `immediate` is the place of its OP_REPEAT
    OP_REPEAT,  // jumps back to `immediate` if [0] and [1] hold in some lane; [2] is its cost
    OP_DISCARD, // where [0] and [1] hold
    OP_OUTPUT,  // [0] is output number `immediate`
    OP_COUNT,
} Op;

static inline bool op_is_arithmetic(Op op) {
    return op > OP_NOTHING && op < OP_CONSTANT;
}

static inline bool op_samples(Op op) {
    return op == OP_TEXTURE || op == OP_TEXTURE_LOD;
}

size_t op_operand_count(Op op);

// The place of an operation in the list. The first is never used.
typedef uint32_t Value;
enum { NO_VALUE, VALUE_FALSE, VALUE_TRUE, VALUE_ZERO = VALUE_FALSE, MAX_OPERANDS = 4 };

typedef struct Operation {
    Op op;
    Value in[MAX_OPERANDS];
    uint32_t immediate;
    bool invariant;      // depends on constants and uniforms alone
    bool carried;        // an OP_SLOT that its loop sets once, at the end of each round
    uint32_t region_end; // of the innermost finished skip or loop around it, or 0
    Value next_in_bucket;
    const Token *token; // of an OP_REPEAT
} Operation;

enum { OPERATION_BUCKETS = 2048 };

// Folds constants, applies identities and shares equal operations as they are added.
typedef struct Builder {
    Compiler *compiler;
    LIST(Operation) code;
    LIST(Cell) tables;
    size_t cost; // a rough count of the work added so far
    Value buckets[OPERATION_BUCKETS];
} Builder;

Builder *builder_create(Compiler *compiler);

// Adds the operation as it is.
Value emit_exactly(Builder *builder, Operation operation);
// For pure operations.
Value emit(Builder *builder, Operation operation);

// What was added from `start` on may not have run, so nothing later may share it.
void builder_end_region(Builder *builder, Value start);

#define EMIT(builder, name, ...) emit(builder, (Operation){.op = (name), .in = {__VA_ARGS__}})

static inline Value emit_constant(Builder *builder, uint32_t bits) {
    return emit(builder, (Operation){.op = OP_CONSTANT, .immediate = bits});
}

static inline Value emit_float(Builder *builder, float value) {
    return emit_constant(builder, (Cell){.f = value}.u);
}

static inline Operation *operation_at(const Builder *builder, Value value) {
    return &builder->code.items[value];
}

static inline bool is_constant(const Builder *builder, Value value) {
    return operation_at(builder, value)->op == OP_CONSTANT;
}

#endif
