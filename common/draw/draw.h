// Turns one draw call into queued draws.
#ifndef COMMON_DRAW_DRAW_H
#define COMMON_DRAW_DRAW_H

#include "common/draw/recorder.h"

// The pass must be open and sound. A failure is left in recorder->error.
bool draw_record(Recorder *recorder, const rast_draw_desc *desc);

#endif
