#include "common/glsl/condition.h"

#include "common/glsl/lexer.h"
#include "common/glsl/operators.h"

typedef struct Condition {
    Compiler *compiler;
    const Token *directive;
    TokenSpan *span;
    size_t depth;
    size_t ignored; // above 0 on the side of && or || that does not count
} Condition;

static int64_t read_binary(Condition *condition, int least_precedence);

static const Token *take(Condition *condition) {
    if (condition->span->at == condition->span->end) {
        compiler_fail(condition->compiler, condition->directive, "the expression ends too soon");
    }
    return condition->span->at++;
}

static int64_t read_unary(Condition *condition) {
    const Token *token = take(condition);
    if (++condition->depth > GLSL_MAX_NESTING) {
        compiler_fail(condition->compiler, token, "nested deeper than the limit of %d",
                      GLSL_MAX_NESTING);
    }
    int64_t value = 0;
    if (token_is(token, "(")) {
        value = read_binary(condition, 1);
        if (!token_is(take(condition), ")")) {
            compiler_fail(condition->compiler, token, "this '(' has no ')'");
        }
    } else if (token_is_one_of(token, "+ - ~ !")) {
        const uint64_t operand = (uint64_t)read_unary(condition);
        value = (int64_t)(token_is(token, "-")   ? -operand
                          : token_is(token, "~") ? ~operand
                          : token_is(token, "!") ? !operand
                                                 : operand);
    } else if (token->kind != TOKEN_WORD) {
        const Number number = token->kind == TOKEN_NUMBER ? lexer_number(condition->compiler, token)
                                                          : (Number){.scalar = SCALAR_NONE};
        if (number.scalar != SCALAR_INT && number.scalar != SCALAR_UINT) {
            compiler_fail(condition->compiler, token, "expected an integer");
        }
        value = number.value.u;
    }
    condition->depth--;
    return value;
}

static int64_t apply(Operator op, int64_t a, int64_t b) {
    switch (op) {
    case OPERATOR_MULTIPLY: return (int64_t)((uint64_t)a * (uint64_t)b);
    case OPERATOR_DIVIDE: return b == 0 ? 0 : b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b;
    case OPERATOR_REMAINDER: return b == 0 || b == -1 ? 0 : a % b;
    case OPERATOR_ADD: return (int64_t)((uint64_t)a + (uint64_t)b);
    case OPERATOR_SUBTRACT: return (int64_t)((uint64_t)a - (uint64_t)b);
    case OPERATOR_SHIFT_LEFT: return (int64_t)((uint64_t)a << (b & 63));
    case OPERATOR_SHIFT_RIGHT: return a >> (b & 63);
    case OPERATOR_BIT_AND: return a & b;
    case OPERATOR_BIT_XOR: return a ^ b;
    case OPERATOR_BIT_OR: return a | b;
    case OPERATOR_LESS: return a < b;
    case OPERATOR_GREATER: return a > b;
    case OPERATOR_LESS_EQUAL: return a <= b;
    case OPERATOR_GREATER_EQUAL: return a >= b;
    case OPERATOR_EQUAL: return a == b;
    case OPERATOR_NOT_EQUAL: return a != b;
    case OPERATOR_AND: return a && b;
    case OPERATOR_XOR: return !a != !b;
    default: return a || b;
    }
}

static int64_t read_binary(Condition *condition, int least_precedence) {
    int64_t left = read_unary(condition);
    while (condition->span->at < condition->span->end) {
        const Operator op = operator_of(condition->span->at);
        if (operator_precedence(op) < least_precedence) {
            break;
        }
        const Token *sign = take(condition);
        const bool settled = (op == OPERATOR_AND && !left) || (op == OPERATOR_OR && left);
        condition->ignored += settled;
        const int64_t right = read_binary(condition, operator_precedence(op) + 1);
        condition->ignored -= settled;
        if ((op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER) && !right && !condition->ignored) {
            compiler_fail(condition->compiler, sign, "division by zero");
        }
        left = apply(op, left, right);
    }
    return left;
}

int64_t condition_read(Compiler *compiler, const Token *directive, TokenSpan *span) {
    Condition condition = {.compiler = compiler, .directive = directive, .span = span};
    return read_binary(&condition, 1);
}
