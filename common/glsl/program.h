// A stage, ready to run: instructions over registers. A register is one vector if its value is the
// same in all lanes, and else `batch` vectors in a row.
#ifndef COMMON_GLSL_PROGRAM_H
#define COMMON_GLSL_PROGRAM_H

#include "common/glsl/ir.h"

enum {
    PROGRAM_MAX_BATCH = 32,
    PROGRAM_MAX_VECTORS = 1 << 15, // in all registers together
    // For nested loops, the product of the rounds that each is in. That is the same for all the
    // lanes that are still running, so the outcome cannot depend on which are run together.
    PROGRAM_MAX_ROUNDS = 1 << 20,
};

// Where a register starts, in vectors.
typedef uint16_t Register;

typedef struct Instruction {
    uint8_t op;                  // Op
    bool varies;                 // the result is a whole batch of vectors
    uint8_t steps[MAX_OPERANDS]; // 1 for an operand that is too, else 0
    Register result;
    Register in[MAX_OPERANDS];
    uint32_t immediate; // for a jump, a place in the code
} Instruction;

typedef struct Input {
    uint32_t number; // see Variable.address
    Register place;
    bool varies;
} Input;

typedef struct ShaderProgram {
    // The part before `body` depends on the uniforms alone, and needs running only when they
    // change.
    const Instruction *code;
    size_t body, end;
    size_t batch;
    const Input *inputs; // those that it reads
    size_t input_count;
    const Register *outputs; // each a whole batch
    const Cell *tables;
    size_t table_size;
    const Token *const *tokens; // by instruction: where each OP_REPEAT's loop is written
    bool all_lanes;             // the uncovered neighbours of covered pixels must be right too
    bool has_derivatives;       // apart from those of `samples_implicitly`
    bool samples_implicitly;
} ShaderProgram;

#endif
