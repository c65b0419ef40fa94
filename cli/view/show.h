// The input that the viewer shows: loading it again when it changes, and drawing it in each mode.
#ifndef CLI_VIEW_SHOW_H
#define CLI_VIEW_SHOW_H

#include "cli/stage.h"
#include "common/base/text.h"

#include <rastrum/image.h>

typedef enum Mode { MODE_COLOR, MODE_IDS, MODE_DEPTH, MODE_GL, MODE_DIFFERENCE, MODE_COUNT } Mode;

typedef struct Show {
    const char *path;
    StageDesc desc;
    Stage cpu, gl;    // the second is opened when a mode first needs it
    uint64_t version; // of the files, when they were last loaded

    // Of the last frame that could be drawn.
    rast_image picture;
    int32_t *ids;
    Text note; // what the mode has to say
} Show;

bool show_open(Show *show, const char *path, const StageDesc *desc, rast_error *error);
void show_close(Show *show);

// Whether any of its files has changed since the last try to load them.
bool show_is_stale(const Show *show);

// On failure, each of these leaves the show as it was.
bool show_reload(Show *show, rast_error *error);
// A size of zero is the input's own.
bool show_draw(Show *show, Mode mode, Size size, const rast_frame *frame, rast_error *error);

#endif
