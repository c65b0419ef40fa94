#include "common/glsl/operators.h"

static const struct {
    const char *text;
    int precedence;
} OPERATORS[OPERATOR_COUNT] = {
    {"", 0},   {"*", 11}, {"/", 11}, {"%", 11}, {"+", 10}, {"-", 10}, {"<<", 9},
    {">>", 9}, {"&", 6},  {"^", 5},  {"|", 4},  {"<", 8},  {">", 8},  {"<=", 8},
    {">=", 8}, {"==", 7}, {"!=", 7}, {"&&", 3}, {"^^", 2}, {"||", 1},
};

Operator operator_of(const Token *token) {
    for (Operator op = OPERATOR_MULTIPLY; op < OPERATOR_COUNT; op++) {
        if (token_is(token, OPERATORS[op].text)) {
            return op;
        }
    }
    return OPERATOR_NONE;
}

Operator operator_assigned_by(const Token *token) {
    const char *text = token->name->text;
    for (Operator op = OPERATOR_MULTIPLY; op <= OPERATOR_BIT_OR; op++) {
        const char *sign = OPERATORS[op].text;
        if (text[0] == sign[0] && strncmp(text, sign, strlen(sign)) == 0 &&
            strcmp(text + strlen(sign), "=") == 0) {
            return op;
        }
    }
    return OPERATOR_NONE;
}

int operator_precedence(Operator op) {
    return OPERATORS[op].precedence;
}
