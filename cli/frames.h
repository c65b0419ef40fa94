// From drawn frames to files: the names of outputs, and their encoding and writing.
#ifndef CLI_FRAMES_H
#define CLI_FRAMES_H

#include "cli/stage.h"
#include "common/file/file.h"
#include "common/file/guard.h"

typedef enum Layer {
    LAYER_COLOR,
    LAYER_IDS,
    LAYER_DEPTH,
    LAYER_ID_COLORS,
    LAYER_LABELS,
    LAYER_COUNT
} Layer;

// What follows an input's name in a folder of outputs, such as ".ids.png".
const char *layer_ending(Layer layer);

enum { MAX_FRAMES = 1000000 };

OptionParser parse_frame_count; // int32_t, from 1 to MAX_FRAMES

typedef struct Outputs {
    const char *names[LAYER_COUNT]; // NULL for a layer that is not wanted
    // 0 for one picture. In a sequence each name holds a frame number such as %04d, or is "-", and
    // colour goes to "-" as raw RGBA.
    int32_t frames;
} Outputs;

// Checks the names, which needs no scene.
bool outputs_check(const Outputs *outputs, rast_error *error);

// Fails if a file would replace one that the scene read, or another output.
bool outputs_guard(const Outputs *outputs, const rast_scene *scene, rast_error *error);

// Adds each output to a guard that the caller has told of the inputs.
bool outputs_claim(const Outputs *outputs, FileGuard *guard, rast_error *error);

// Whether any of the files is there already.
bool outputs_exist(const Outputs *outputs);

bool outputs_use_stdout(const Outputs *outputs);

// One frame's layers, on their way from a target to their files. Zeroed, it is empty.
typedef struct Frame {
    int32_t number;
    float time;
    Size size;
    Bytes layers[LAYER_COUNT];
} Frame;

// The three steps. Only the first needs the stage, and the others are safe on any thread.
bool frame_capture(Frame *frame, const Outputs *outputs, const Stage *stage, rast_error *error);
bool frame_encode(Frame *frame, const Outputs *outputs, Layer layer, rast_error *error);
// No file is replaced until all the frame's files have been written.
bool frame_write(const Frame *frame, const Outputs *outputs, rast_error *error);

void frame_free(Frame *frame);

// All the steps, for the picture that the stage's target holds.
bool outputs_save(const Outputs *outputs, const Stage *stage, rast_error *error);

#endif
