// The context: a back end, the handles made from it, and the open pass.
#ifndef COMMON_DRAW_CONTEXT_H
#define COMMON_DRAW_CONTEXT_H

#include "common/draw/recorder.h"

typedef struct Lighter Lighter;

struct rast_context {
    Backend *backend;
    Handle *handles;
    rast_mesh *sprite_mesh;
    Lighter *lighter; // NULL until a draw is lit
    Recorder recorder;
};

// Checks the size of a target or texture; `what` names it in the message.
bool check_size(const char *what, int32_t width, int32_t height, rast_error *error);

// For enumerations, whose values start at 0.
static inline bool within(unsigned value, unsigned last) {
    return value <= last;
}

#endif
