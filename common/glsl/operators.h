// The binary operators, which #if and the parser share.
#ifndef COMMON_GLSL_OPERATORS_H
#define COMMON_GLSL_OPERATORS_H

#include "common/glsl/compiler.h"

typedef enum Operator {
    OPERATOR_NONE,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_XOR,
    OPERATOR_BIT_OR, // those up to here have a form that assigns
    OPERATOR_LESS,
    OPERATOR_GREATER,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_AND,
    OPERATOR_XOR,
    OPERATOR_OR,
    OPERATOR_COUNT,
} Operator;

Operator operator_of(const Token *token);
// For "+=" and the like.
Operator operator_assigned_by(const Token *token);
// Higher binds tighter; 0 for OPERATOR_NONE.
int operator_precedence(Operator op);

#endif
