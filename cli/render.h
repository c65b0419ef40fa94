// What `rastrum render` does for one input (render.c) and for several (render_many.c).
#ifndef CLI_RENDER_H
#define CLI_RENDER_H

#include "cli/frames.h"

typedef struct RenderOptions {
    StageDesc stage;
    Outputs outputs;
    rast_number time, fps;
    bool json;
} RenderOptions;

ExitStatus render_one(const char *input, const RenderOptions *options);

// Whether an output names a folder, or holds {name}, as each must with several inputs.
bool output_is_shared(const char *name);

ExitStatus render_many(char *const *inputs, size_t count, const RenderOptions *options);

#endif
