// Arithmetic on constants, with exactly the executor's results.
#ifndef COMMON_GLSL_FOLD_H
#define COMMON_GLSL_FOLD_H

#include "common/glsl/ir.h"

Cell fold(Op op, const Cell in[MAX_OPERANDS]);

#endif
