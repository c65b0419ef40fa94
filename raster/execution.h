// One run of a shader's program over a batch of vectors: blocks of pixels, or vertices.
#ifndef RASTER_EXECUTION_H
#define RASTER_EXECUTION_H

#include "common/draw/material.h"
#include "raster/pipeline.h"

#include <stdatomic.h>

// The first loop of a queue to pass its limit. Once it is set, every program returns at once.
typedef _Atomic(const Token *) Runaway;

typedef struct Execution {
    const ShaderProgram *program;
    const Pipeline *pipeline; // the state's first; those that follow have its other textures
    Runaway *runaway;
    void *registers; // with the inputs filled in
    bool prepared;   // they still hold what the program works out from this state's uniforms
    size_t count;    // up to program->batch
    // By vector, a bit for each lane that counts. Discarding clears it.
    uint16_t live[PROGRAM_MAX_BATCH];
} Execution;

static inline Cell *register_cells(const Execution *execution, Register place, size_t lanes) {
    return (Cell *)execution->registers + place * lanes;
}

// What a material's triangle has that is the same all over it: these, then the shader's flats.
// Only a shader that `reads_constants` has any, and points. Their address stands in the two words
// where the built-in material keeps its tint.
enum { CONSTANT_POINT_X = DRAW_CELLS, CONSTANT_POINT_Y, CONSTANT_POINT_SIZE, CONSTANT_FLATS };

static inline const Cell *constants_at(const void *words) {
    const Cell *constants;
    memcpy(&constants, words, sizeof constants);
    return constants;
}

#endif
