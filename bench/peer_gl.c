// OpenGL through the back end's own shaders, which can draw any load.
#include "bench/peer.h"
#include "common/base/clock.h"
#include "common/draw/context.h"
#include "gpu/batch.h"
#include "gpu/guest.h"
#include "gpu/surface.h"
#include "gpu/upload.h"

#include <stdlib.h>

enum { LONG_DRAW = 384 }; // indices

// Merging drops normals, and turns a wireframe into lines.
static bool leaves(const Draw *draw) {
    const bool needs_normals = draw->state->material && draw->vertices->arrays[ATTRIBUTE_NORMAL];
    return needs_normals || draw->state->wireframe ||
           (draw->vertices->lasting && draw->index_count > LONG_DRAW);
}

// A texture that an earlier pass drew would never have left a GPU, so its upload does not count.
static bool upload_textures(Device *device, const Queue *queue, rast_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < queue->state_count; i++) {
        const DrawState *state = queue->states[i];
        const TextureUse use = state_texture_use(state, queue->target);
        for (size_t slot = 0; ok && slot < state->texture_count; slot++) {
            ok = texture_bind(device, state->textures[slot], use, error);
        }
    }
    return ok;
}

// The back end resolves with a shader, to choose its sample. A game would blit, which is quicker.
static void blit_samples(const Gl *gl, const rast_target *target) {
    const Surface *surface = target->prepared;
    gl->Disable(GL_SCISSOR_TEST);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, surface->flat.name);
    const GLenum planes[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    const GLsizei count = target->ids ? 2 : 1;
    for (GLsizei i = 0; i < count; i++) {
        gl->ReadBuffer(planes[i]);
        gl->DrawBuffer(planes[i]);
        gl->BlitFramebuffer(0, 0, target->width, target->height, 0, 0, target->width,
                            target->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    gl->DrawBuffers(count, planes);
}

static bool time_queue(Peer *peer, Device *device, const Queue *queue, rast_error *error) {
    const double start = now_ms();
    if (!surface_begin(device, queue, error) || !batcher_draw(device, queue, error)) {
        return false;
    }
    if (queue->last && queue->target->samples > 1) {
        blit_samples(&device->gl, queue->target);
    }
    device->gl.Finish();
    peer->ms += now_ms() - start;
    return true;
}

static bool render(Peer *peer, const Queue *queue, const Runs *runs, rast_error *error) {
    Device *device = (Device *)peer->load->ctx->backend;
    Draw *draws = need_made(calloc(runs->count + 1, sizeof *draws), NULL);
    for (size_t i = 0; i < runs->count; i++) {
        draws[i] = run_as_draw(queue, &runs->items[i]);
    }
    Queue merged = *queue;
    merged.draws = draws;
    merged.draw_count = runs->count;
    bool ok = headless_enter(device->headless, error);
    if (ok) {
        guest_set_baseline(&device->gl);
        ok = upload_textures(device, queue, error) && time_queue(peer, device, &merged, error) &&
             (!queue->publish || surface_publish(device, queue->target, error));
        headless_leave(device->headless);
    }
    free(draws);
    return ok;
}

const PeerKind GL_PEER = {.leaves = leaves, .render = render};
