// The integer expressions of #if and #line.
#ifndef COMMON_GLSL_CONDITION_H
#define COMMON_GLSL_CONDITION_H

#include "common/glsl/macros.h"

// Reads one expression from the start of `span`, whose macros are already expanded. A name that
// is left counts as 0.
int64_t condition_read(Compiler *compiler, const Token *directive, TokenSpan *span);

#endif
