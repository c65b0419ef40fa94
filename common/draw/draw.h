// Turns one draw call into queued draws.
#ifndef COMMON_DRAW_DRAW_H
#define COMMON_DRAW_DRAW_H

#include "common/draw/recorder.h"

// What has to be copied is queued in pieces, so that one huge call stays within the budget.
enum { PIECE_PRIMITIVES = 8192 };

// The pass must be open and sound. A failure is left in recorder->error.
bool draw_record(Recorder *recorder, const rast_draw_desc *desc);

#endif
