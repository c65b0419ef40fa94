// A peer is another renderer, racing the CPU back end on the same load.
//
// It takes the queues that a context records, and is given every advantage: small draws are merged
// into static buffers before the clock starts, and the clock stops before any pixel is read back.
// So its time leaves out the API calls, while the CPU back end's includes them.
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "bench/load.h"
#include "common/draw/backend.h"

// Consecutive draws with one state.
typedef struct Run {
    size_t first_draw;
    // Their vertices, with each draw's model, tint, UV transform and ID worked in. The count is 0
    // for a draw that is left as it is.
    Vertices merged;
    size_t draw_count;
    void *prepared; // the peer's own
} Run;

typedef LIST(Run) Runs;

typedef struct Peer Peer;

typedef struct PeerKind {
    // Draws a queue, adds the time that counts to `peer->ms`, and publishes if the queue says so.
    // Fails with RAST_ERROR_UNSUPPORTED on a load that it cannot draw.
    bool (*render)(Peer *peer, const Queue *queue, const Runs *runs, rast_error *error);
    // Frees what `render` left in the runs and in `peer->own`.
    void (*release)(Peer *peer);
    // Whether a draw has to be left as it is. NULL merges all.
    bool (*leaves)(const Draw *draw);
} PeerKind;

struct Peer {
    Backend stand_in; // for whoever else watches the context; it can only render
    const PeerKind *kind;
    Load *load;
    void *own;
    double ms;         // of the last frame
    LIST(Runs) queues; // each frame is the same, so they are merged once
    size_t next_queue;
    Arena arena;
};

// For a load on an OpenGL context: through the OpenGL back end's own shaders.
extern const PeerKind GL_PEER;

void peer_open(Peer *peer, const PeerKind *kind, Load *load);
void peer_close(Peer *peer);

// Draws one frame. `data` is the Peer.
bool peer_draw(void *data, rast_error *error);

// The draw that stands for all of a merged run.
Draw run_as_draw(const Queue *queue, Run *run);

#endif
