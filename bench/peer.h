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
    // for a draw that is left as it is. A wireframe's indices are those of its edges.
    Vertices merged;
    size_t draw_count;
} Run;

typedef LIST(Run) Runs;

typedef struct Peer Peer;

typedef struct PeerKind {
    // Whether it can make this draw. NULL accepts all.
    bool (*accepts)(const Draw *draw, const rast_target *target);
    // Whether a draw has to be left as it is. NULL merges all.
    bool (*leaves)(const Draw *draw);
    // Draws a queue, adds the time that counts to `peer->ms`, and publishes if the queue says so.
    bool (*render)(Peer *peer, const Queue *queue, const Runs *runs, rast_error *error);
    // Frees `peer->own`, if `render` set it.
    void (*release)(Peer *peer);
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

// For a load on an OpenGL context. The first has the OpenGL back end's own shaders, and the second
// draws only what a driver has a quicker way for.
extern const PeerKind GL_PEER, LEAN_GL_PEER;
// SDL2's software renderer, for a load on any context.
extern const PeerKind SDL_PEER;

void peer_open(Peer *peer, const PeerKind *kind, Load *load);
void peer_close(Peer *peer);

// Draws one frame. `data` is the Peer. Fails with RAST_ERROR_UNSUPPORTED on a load that the peer
// does not accept.
bool peer_draw(void *data, rast_error *error);

// The draw that stands for all of a merged run.
Draw run_as_draw(const Queue *queue, Run *run);

#endif
