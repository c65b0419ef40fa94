// Fragment shaders written in a test, drawn over a whole canvas.
#ifndef TESTS_SUPPORT_SHADERS_H
#define TESTS_SUPPORT_SHADERS_H

#include "tests/support/canvas.h"
#include "tests/support/scratch.h"

// Fails the test, showing the message, if it does not compile.
rast_material *canvas_material(const Canvas *canvas, const rast_material_desc *desc);

// A whole pass: clears to transparent and draws an opaque sprite over the target.
void canvas_shade(const Canvas *canvas, const rast_material *material);

// Draws a shader that has `declarations`, and writes the int `expression` as each pixel's ID. In
// both, x and y are the pixel's column and row, and `one` is a uniform int that holds 1.
void canvas_evaluate(const Canvas *canvas, const char *declarations, const char *expression);

// The message that refuses the material. Fails the test if it compiles.
const char *material_refusal(const rast_material_desc *desc);

#endif
