// Stands for the peers in a build without OpenGL and SDL2.
#include "bench/peer.h"

static bool accepts(const Draw *draw, const rast_target *target) {
    (void)draw, (void)target;
    return false;
}

const PeerKind GL_PEER = {.accepts = accepts}, LEAN_GL_PEER = {.accepts = accepts},
               SDL_PEER = {.accepts = accepts};
