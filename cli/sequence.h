// Draws frames and writes their files, with the drawing, encoding and writing overlapped.
#ifndef CLI_SEQUENCE_H
#define CLI_SEQUENCE_H

#include "cli/frames.h"

typedef struct SequenceDesc {
    Outputs outputs;
    float start; // the time of frame 0, in seconds
    float fps;
    int32_t threads; // default: one a core
} SequenceDesc;

// After a failure, the files of the frames before it are whole.
bool sequence_run(const Stage *stage, const SequenceDesc *desc, rast_error *error);

#endif
