// What the fuzzers share. Each input is drawn twice: by the fastest kernels with their fast paths,
// and by the portable ones without. Any difference between the two is a fault.
#ifndef TESTS_FUZZ_TWINS_H
#define TESTS_FUZZ_TWINS_H

#include "common/base/basics.h"

#include <rastrum/rastrum.h>

// Draws an input, and destroys all that it made but the target. Returns
// NULL if the input is refused.
typedef rast_target *DrawInput(rast_context *ctx, const uint8_t *data, size_t size,
                               rast_error *error);

// Aborts if the two differ, or if a refusal comes with no message.
void draw_twins(DrawInput *draw, const uint8_t *data, size_t size);

// Aborts, with these words, unless the condition holds.
void require(bool condition, const char *fault, const char *detail);

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
// NOLINTEND(readability-identifier-naming)

#endif
