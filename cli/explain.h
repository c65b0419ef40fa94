// The text of `rastrum explain`.
#ifndef CLI_EXPLAIN_H
#define CLI_EXPLAIN_H

#include "cli/stage.h"

// Draws the stage's scene, which must be on the CPU, and prints what reached the pixel.
bool explain_print(const Stage *stage, int32_t x, int32_t y, const rast_frame *frame,
                   rast_error *error);

#endif
