// Lowering: runs the syntax tree with IR values in place of numbers.
#ifndef COMMON_GLSL_LOWER_H
#define COMMON_GLSL_LOWER_H

#include "common/glsl/ast.h"

// One component of one of the stage's output variables. A NULL variable gives `otherwise`.
typedef struct OutputRequest {
    const Variable *variable;
    uint32_t component;
    float otherwise;
} OutputRequest;

typedef LIST(OutputRequest) OutputRequests;

// With `all_lanes`, a lane's values never depend on what other lanes do, even on paths that it
// does not take. That costs time, and only derivatives can tell the difference.
Builder *lower_unit(Compiler *compiler, const Unit *unit, OutputRequests outputs, bool all_lanes);

const Cell *lower_constant(Builder *builder, const Node *node);

static inline bool is_matrix_product(Operator op, const Type *a, const Type *b) {
    return op == OPERATOR_MULTIPLY && a->size > 1 && b->size > 1 &&
           (type_is_matrix(a) || type_is_matrix(b));
}

#endif
