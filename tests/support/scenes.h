// Scenes written in a test, with ' for ", and drawn through the C API.
#ifndef TESTS_SUPPORT_SCENES_H
#define TESTS_SUPPORT_SCENES_H

#include "tests/support/canvas.h"
#include "tests/support/scratch.h"

#include <rastrum/scene.h>

// `texels` are 0xRRGGBBAA.
void write_png(const char *path, int32_t width, int32_t height, const uint32_t *texels);

// Draws on a new canvas, of the scene's size times `zoom`. `frame` may be NULL.
Canvas draw_scene_file(const char *path, int32_t zoom, const rast_frame *frame);

// Writes scene.json in the working directory, and draws it.
Canvas draw_scene(const char *json);

// Fails the test unless the scenes give the same colour, IDs and depth, and draw something.
void assert_same_scenes(const char *json, const char *other_json);

// The message that refuses the scene. Fails the test if it loads.
const char *scene_file_refusal(const char *path);
const char *scene_refusal(const char *json);

#endif
