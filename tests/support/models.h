// Model files written in a test. Each call skips the test, and says why, where there is no Assimp.
#ifndef TESTS_SUPPORT_MODELS_H
#define TESTS_SUPPORT_MODELS_H

#include "tests/support/scenes.h"

void need_importer(void);

// Unlit, on 8 by 8 pixels, looking along -z from z = 10 at the square from (0, 0) to (8, 8).
// `draw_keys` are added to the draw, and are empty or start with a comma.
Canvas draw_model_with(const char *path, const char *draw_keys);
Canvas draw_model(const char *path);

// Of colour and depth. Fails the test if nothing is drawn.
uint64_t model_picture(const char *path);

size_t canvas_count_drawn(const Canvas *canvas);

// All of a model's warnings, a line each.
const char *model_warnings(const char *path);

// The names of its nodes in order of ID, with a comma after each.
const char *model_names(const char *path);

// The message that refuses it.
const char *model_refusal(const char *path);

// Two by two texels: red and green above, blue and white below.
void write_quarters(const char *path);

// That image, upright over the whole canvas.
void assert_quarters(const char *model);

#endif
