// Draws one frame on both back ends, and finds the cause of each pixel that differs.
// docs/parity.md gives the rules.
#ifndef COMMON_PARITY_PARITY_H
#define COMMON_PARITY_PARITY_H

#include "common/parity/replay.h"

// Smaller differences are not looked into.
enum { PARITY_LEVELS = 2 };
#define PARITY_DEPTH 0x1p-20F // window depth

// `draw` submits the frame to `ctx`, in one pass or more. The CPU's is called many times, and must
// submit the same each time.
typedef struct ParitySide {
    rast_context *ctx;
    bool (*draw)(void *data, rast_error *error);
    void *data;
} ParitySide;

// Each pass is judged by itself: GL is handed the CPU's pixels before a later pass reads them.
typedef struct ParityPass {
    Snapshot results[SIDE_COUNT];
    Snapshot starts[SIDE_COUNT]; // if it keeps its target's contents
    uint8_t *causes;             // a Cause for each pixel
    size_t counts[CAUSE_COUNT];
    // The first unexplained pixel, if there is one.
    size_t example;
    Allowed example_allowed;
} ParityPass;

// An entity counts the differing pixels that show it on either side.
typedef struct ParityEntity {
    int32_t id; // RAST_NO_ID for pixels that show none on both
    size_t counts[CAUSE_COUNT], total;
} ParityEntity;

typedef struct Parity {
    LIST(ParityPass) passes;
    LIST(ParityEntity) entities; // most unexplained pixels first, then most pixels
    size_t counts[CAUSE_COUNT];  // [CAUSE_NONE] counts the pixels that agree
} Parity;

// Fails with RAST_ERROR_UNSUPPORTED if the driver cannot draw the frame. Free the result either
// way.
bool parity_check(Parity *parity, const ParitySide sides[SIDE_COUNT], rast_error *error);
void parity_free(Parity *parity);

#endif
