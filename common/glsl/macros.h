// #define, and the expansion of macros.
#ifndef COMMON_GLSL_MACROS_H
#define COMMON_GLSL_MACROS_H

#include "common/glsl/compiler.h"

typedef struct TokenSpan {
    const Token *at, *end;
} TokenSpan;

typedef struct Expander {
    Compiler *compiler;
    size_t tokens_read;
    size_t depth;
    int64_t line_shift; // what #line adds to __LINE__
    int64_t file_number;
} Expander;

// `line` is what follows the word "define".
void macro_define(Compiler *compiler, const Token *directive, TokenSpan line);
bool macro_is_defined(const Token *token);
void macros_forget_all(Compiler *compiler);

// Appends the expansion of `span` to `out`. In a condition, `defined` is an operator.
void macros_expand(Expander *expander, TokenSpan span, bool in_condition, Tokens *out);

// Counts tokens against GLSL_MAX_TOKENS.
void expander_charge(Expander *expander, const Token *at, size_t count);

#endif
