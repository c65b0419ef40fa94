// The shader executor.
#ifndef RASTER_KERNELS_EXECUTE_H
#define RASTER_KERNELS_EXECUTE_H

#include "raster/execution.h"
#include "raster/kernels/tile.h"

#define execute_program KERNEL(execute_program)
#define execute_sample KERNEL(execute_sample)

void execute_program(Execution *execution);

// A texture instruction, and the four that follow it with the registers of its channels.
void execute_sample(const Execution *execution, const Instruction *instruction);

// An operand's vector for each place in the batch. One that does not vary has a step of 0.
typedef struct Operand {
    const Ints *first;
    size_t step;
} Operand;

ALWAYS_INLINE Operand operand_of(const Ints *registers, const Instruction *instruction, size_t i) {
    return (Operand){registers + instruction->in[i], instruction->steps[i]};
}

ALWAYS_INLINE Ints operand_at(Operand operand, size_t i) {
    return operand.first[i * operand.step];
}

ALWAYS_INLINE const Cell *fragment_constants(const Tile *tile, const Fragment *fragment) {
    return constants_at((const Word *)&tile->records[fragment->record + RECORD_ORIGIN] + 2);
}

ALWAYS_INLINE uint32_t lanes_equal_to(Ints values, int32_t value) {
    return mask_bits(equal_i(values, splat_i(value)));
}

#endif
