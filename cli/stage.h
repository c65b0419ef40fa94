// A scene with a context and a target to draw it on: what most commands start from.
#ifndef CLI_STAGE_H
#define CLI_STAGE_H

#include "cli/options.h"

#include <rastrum/scene.h>

typedef struct StageDesc {
    rast_context_desc context;
    Size size; // default: the scene's
    bool ids, depth;
} StageDesc;

typedef struct Stage {
    rast_context *ctx;
    rast_scene *scene;
    rast_target *target;
} Stage;

// Draws nothing yet. On failure there is nothing to close.
bool stage_open(Stage *stage, const char *path, const StageDesc *desc, rast_error *error);
void stage_close(Stage *stage);

// Reads the operands X and Y, which must lie inside the picture.
bool stage_parse_pixel(const Stage *stage, char *const operands[2], int32_t *x, int32_t *y,
                       rast_error *error);

#endif
