// Runs a pass's draws over chosen pixels, carrying for each the values that OpenGL allows there.
#ifndef COMMON_PARITY_REPLAY_H
#define COMMON_PARITY_REPLAY_H

#include "common/base/list.h"
#include "common/parity/snapshot.h"
#include "common/parity/texels.h"

// The two sides of a comparison.
enum { SIDE_CPU, SIDE_GL, SIDE_COUNT };

// What one sample may hold.
typedef struct Allowed {
    Levels color;
    Span nearness;
    double layer; // of the shape that wrote its depth, if that is certain; else NaN
    bool may_be_written, may_be_unwritten; // its depth
    bool may_have_id[SIDE_COUNT];          // the one that each side ended with
} Allowed;

typedef struct Replay {
    // Given.
    const Snapshot *results; // of each side
    const Snapshot *starts;  // of each side, for a pass that keeps its target's contents
    const uint32_t *pixels;  // y * width + x, in rising order
    size_t pixel_count;
    Cause cause;
    double snap; // how far the driver may move a vertex in x and y, in pixels

    // Its own. They start zeroed, and last from one pass to the next.
    Encoding encoding;
    size_t samples;
    LIST(Allowed) allowed;           // for each pixel, its samples
    LIST(size_t) row_starts;         // for each row and one more, an index into `pixels`
    LIST(Sampler *) samplers;        // of the queue in hand
    struct MaterialReplay *material; // allocated when first needed
} Replay;

// Takes the pass's queues in order.
bool replay_queue(Replay *replay, const Queue *queue, rast_error *error);

// Once the pass is over: what the replay's pixel number `index` may hold.
Allowed replay_result(const Replay *replay, size_t index);

void replay_free(Replay *replay);

#endif
