// Runs a shader's program on intervals, for one vertex, one pixel or a 2x2 square of pixels.
#ifndef COMMON_PARITY_INTERPRET_H
#define COMMON_PARITY_INTERPRET_H

#include "common/draw/material.h"
#include "common/parity/range.h"
#include "common/parity/texels.h"

enum { SQUARE_LANES = 4 }; // row by row

typedef Range Lanes[SQUARE_LANES];

typedef struct Interpreter {
    const ShaderProgram *program;
    const DrawState *state;
    const Sampler *const *samplers; // by unit; NULL is white
    const Encoding *encoding;
    Cause cause;
    size_t lanes;     // 1 or SQUARE_LANES
    Lanes *registers; // by Register, with the inputs filled in
    bool prepared;    // the program's start has been run
    // Results.
    Answer discarded[SQUARE_LANES];
    bool lost; // a loop may never have ended, so the outputs could be anything
} Interpreter;

void interpret(Interpreter *interpreter);

#endif
