// Text to tokens, and the values of numbers.
#ifndef COMMON_GLSL_LEXER_H
#define COMMON_GLSL_LEXER_H

#include "common/glsl/compiler.h"
#include "common/glsl/types.h"

// Copies the text, without its byte-order mark and with every kind of line end made '\n'.
const SourceFile *lexer_source(Compiler *compiler, const char *name, const char *text, size_t size);

// The last token is TOKEN_END. Odd characters become tokens too, since #if may skip them.
Tokens lexer_scan(Compiler *compiler, const SourceFile *file);

typedef struct Number {
    Scalar scalar;
    Cell value;
} Number;

Number lexer_number(Compiler *compiler, const Token *token);

#endif
