// A scene with a context and a target to draw it on: what most commands start from.
#ifndef CLI_STAGE_H
#define CLI_STAGE_H

#include "cli/options.h"

#include <rastrum/scene.h>

typedef struct StageDesc {
    rast_context_desc context;
    Size size; // default: the scene's
    bool ids, depth;
    rast_model_view model; // for an input that is a model; `size` gives its size
} StageDesc;

OptionParser parse_axis;  // rast_vec3, from such as "z" or "-y"
OptionParser parse_pitch; // rast_number, from -90 to 90
OptionParser parse_color; // rast_color, from such as "#fff"

// clang-format off
#define MODEL_OPTIONS(view) \
    {"yaw", 0, "DEGREES", "a model's view, round from its front (default: 30)", parse_number, &(view)->yaw}, \
    {"pitch", 0, "DEGREES", "a model's view, above level (default: 20)", parse_pitch, &(view)->pitch}, \
    {"up", 0, "AXIS", "a model's up (default: y; z for STL)", parse_axis, &(view)->up}, \
    {"background", 0, "COLOUR", "behind a model (default: transparent)", parse_color, &(view)->background}
// clang-format on

typedef struct Stage {
    rast_context *ctx;
    rast_scene *scene;
    rast_target *target;
} Stage;

// Loads a scene or a model, and prints its warnings. Draws nothing yet. On failure there is nothing
// to close.
bool stage_open(Stage *stage, const char *path, const StageDesc *desc, rast_error *error);
void stage_close(Stage *stage);

// Gives the stage a new target. On failure it keeps the old one.
bool stage_resize(Stage *stage, const StageDesc *desc, rast_error *error);

void print_warnings(const rast_scene *scene);

// Reads the operands X and Y, which must lie inside the picture.
bool stage_parse_pixel(const Stage *stage, char *const operands[2], int32_t *x, int32_t *y,
                       rast_error *error);

#endif
