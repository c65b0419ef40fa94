// From the lowering's IR to a program: optimise.c decides what runs, and registers.c where.
#ifndef COMMON_GLSL_OPTIMISE_H
#define COMMON_GLSL_OPTIMISE_H

#include "common/glsl/program.h"

typedef struct Facts {
    bool needed;
    bool varies; // between lanes
    uint32_t uses;
} Facts;

// Finds what is needed and what varies, and fuses operations. NULL if a derivative reads lanes
// that only a lowering with `all_lanes` keeps defined.
Facts *optimise(Builder *builder, bool all_lanes);

// The program's memory comes from `lasting`.
ShaderProgram *allocate_registers(Builder *builder, const Facts *facts, size_t output_count,
                                  Arena *lasting);

#endif
