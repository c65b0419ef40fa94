// SDL2's software renderer, through SDL_RenderGeometry. It runs on one thread, moves vertices to
// whole pixels and takes the nearest texel, so it does less work than the others for its picture.
#include "bench/peer.h"
#include "common/base/basics.h"
#include "common/base/clock.h"
#include "common/base/error.h"
#include "common/base/library.h"

#define SDL_DISABLE_IMMINTRIN_H
#include <SDL2/SDL.h>
#include <math.h>
#include <stdlib.h>

#define SDL_FUNCTIONS(X)                                                                           \
    X(SDL_, GetError)                                                                              \
    X(SDL_, CreateRGBSurfaceWithFormat)                                                            \
    X(SDL_, FreeSurface)                                                                           \
    X(SDL_, ConvertPixels)                                                                         \
    X(SDL_, CreateSoftwareRenderer)                                                                \
    X(SDL_, DestroyRenderer)                                                                       \
    X(SDL_, CreateTexture)                                                                         \
    X(SDL_, UpdateTexture)                                                                         \
    X(SDL_, SetTextureBlendMode)                                                                   \
    X(SDL_, SetRenderDrawBlendMode)                                                                \
    X(SDL_, SetRenderDrawColor)                                                                    \
    X(SDL_, RenderSetClipRect)                                                                     \
    X(SDL_, RenderClear)                                                                           \
    X(SDL_, RenderGeometry)                                                                        \
    X(SDL_, RenderFlush)

// The format that SDL's blitters are tuned for.
#define PIXEL_FORMAT SDL_PIXELFORMAT_ARGB8888

typedef struct Batch {
    SDL_Texture *texture; // or NULL
    SDL_Vertex *vertices;
} Batch;

typedef struct Sdl {
    struct {
        SDL_FUNCTIONS(LIBRARY_POINTER)
    } call;
    SDL_Surface *surface;
    SDL_Renderer *renderer; // owns the textures
    Batch *batches;         // one for each run
} Sdl;

static bool within_texture(const Draw *draw) {
    for (size_t i = 0; i < 2; i++) {
        if (draw->uv_offset[i] < 0 || draw->uv_offset[i] + draw->uv_scale[i] > 1) {
            return false;
        }
    }
    return true;
}

// SDL 2.26 crashes on a large sprite with a large texture, as it would if area times texel
// coordinate overflowed 32 bits. The workloads' meshes have only small triangles.
static bool is_small_enough(const Draw *draw, const TextureImage *image) {
    const float *m = draw->model.m;
    const float area = fabsf(m[0] * m[5] - m[1] * m[4]);
    return 8 * area * (float)max_i32(image->width, image->height) < 0x1p31F;
}

static bool accepts(const Draw *draw, const rast_target *target) {
    const DrawState *state = draw->state;
    const TextureImage *image = state->textures[0];
    const bool blends = state->blend == RAST_BLEND_ALPHA || state->blend == RAST_BLEND_ADD ||
                        state->blend == RAST_BLEND_PREMULTIPLIED;
    return (blends || (state->solid && image && !image->translucent)) && !target->ids &&
           target->samples == 1 && !target->linear && !state->material &&
           state->view->camera.type == RAST_CAMERA_PIXELS && state->depth == RAST_DEPTH_OFF &&
           state->primitive == PRIMITIVE_TRIANGLE && state->texture_count == 1 &&
           (!image || (!image->mipmaps && within_texture(draw) && is_small_enough(draw, image)));
}

static SDL_BlendMode blend_mode(const DrawState *state) {
    return state->solid                     ? SDL_BLENDMODE_NONE
           : state->blend == RAST_BLEND_ADD ? SDL_BLENDMODE_ADD
                                            : SDL_BLENDMODE_BLEND;
}

static bool sdl_failed(const Sdl *sdl, rast_error *error) {
    return fail_as(error, RAST_ERROR_UNSUPPORTED, "SDL: %s", sdl->call.GetError());
}

// The software renderer has no premultiplied blend, so it gets the straight texels that equal it.
static SDL_Texture *texture_for(const Sdl *sdl, const DrawState *state) {
    const TextureImage *image = state->textures[0];
    const int32_t width = image->width, height = image->height, stride = 4 * width;
    const size_t count = (size_t)width * (size_t)height;
    uint8_t *rgba = need_made(calloc(2 * count, 4), NULL), *converted = rgba + 4 * count;
    memcpy(rgba, image->texels, 4 * count);
    if (state->blend == RAST_BLEND_PREMULTIPLIED) {
        unpremultiply(image->texels, rgba, count, NULL);
    }
    sdl->call.ConvertPixels(width, height, SDL_PIXELFORMAT_RGBA32, rgba, stride, PIXEL_FORMAT,
                            converted, stride);
    SDL_Texture *texture = sdl->call.CreateTexture(sdl->renderer, PIXEL_FORMAT,
                                                   SDL_TEXTUREACCESS_STREAMING, width, height);
    sdl->call.UpdateTexture(texture, NULL, converted, stride);
    sdl->call.SetTextureBlendMode(texture, blend_mode(state));
    free(rgba);
    return need_made(texture, NULL);
}

static uint8_t to_byte(float value) {
    return (uint8_t)lroundf(255 * saturate(value));
}

static SDL_Vertex *vertices_for(Load *load, const Vertices *merged) {
    static const float white[4] = {1, 1, 1, 1};
    const float *positions = merged->arrays[ATTRIBUTE_POSITION],
                *uvs = merged->arrays[ATTRIBUTE_UV];
    const float *colors = merged->arrays[ATTRIBUTE_COLOR];
    SDL_Vertex *vertices = load_alloc(load, merged->count, sizeof *vertices);
    for (size_t i = 0; i < merged->count; i++) {
        const float *c = colors ? colors + 4 * i : white;
        vertices[i] = (SDL_Vertex){{positions[3 * i], positions[3 * i + 1]},
                                   {to_byte(c[0]), to_byte(c[1]), to_byte(c[2]), to_byte(c[3])},
                                   {uvs[2 * i], uvs[2 * i + 1]}};
    }
    return vertices;
}

static bool set_up(Peer *peer, const Queue *queue, const Runs *runs, rast_error *error) {
    Sdl *sdl = load_alloc(peer->load, 1, sizeof *sdl);
    const char *fault = library_load("libSDL2-2.0.so.0", LIBRARY_NAMES(SDL_FUNCTIONS), &sdl->call);
    if (fault) {
        return fail_as(error, RAST_ERROR_UNSUPPORTED, "%s", fault);
    }
    sdl->surface = need_made(sdl->call.CreateRGBSurfaceWithFormat(
                                 0, queue->target->width, queue->target->height, 32, PIXEL_FORMAT),
                             NULL);
    sdl->renderer = need_made(sdl->call.CreateSoftwareRenderer(sdl->surface), NULL);
    sdl->batches = load_alloc(peer->load, runs->count, sizeof *sdl->batches);
    peer->own = sdl;
    SDL_Texture **textures = load_alloc(peer->load, queue->state_count, sizeof(SDL_Texture *));
    for (size_t i = 0; i < queue->state_count; i++) {
        textures[i] = queue->states[i]->textures[0] ? texture_for(sdl, queue->states[i]) : NULL;
    }
    for (size_t i = 0; i < runs->count; i++) {
        const Run *run = &runs->items[i];
        sdl->batches[i] = (Batch){textures[queue->draws[run->first_draw].state->index],
                                  vertices_for(peer->load, &run->merged)};
    }
    return true;
}

static bool draw_queue(const Sdl *sdl, const Queue *queue, const Runs *runs) {
    SDL_Renderer *renderer = sdl->renderer;
    const float *c = queue->background;
    sdl->call.SetRenderDrawColor(renderer, to_byte(c[0]), to_byte(c[1]), to_byte(c[2]),
                                 to_byte(c[3]));
    bool ok = sdl->call.RenderClear(renderer) == 0;
    for (size_t i = 0; ok && i < runs->count; i++) {
        const Vertices *merged = &runs->items[i].merged;
        const DrawState *state = queue->draws[runs->items[i].first_draw].state;
        const rast_rect *box = &state->scissor;
        sdl->call.RenderSetClipRect(renderer, &(SDL_Rect){box->x, box->y, box->width, box->height});
        sdl->call.SetRenderDrawBlendMode(renderer, blend_mode(state));
        ok = sdl->call.RenderGeometry(renderer, sdl->batches[i].texture, sdl->batches[i].vertices,
                                      (int)merged->count, (const int *)merged->mesh_indices,
                                      (int)merged->mesh_index_count) == 0;
    }
    return ok && sdl->call.RenderFlush(renderer) == 0;
}

static bool render(Peer *peer, const Queue *queue, const Runs *runs, rast_error *error) {
    if (!queue->first || !queue->last || peer->load->offscreen.target) {
        return fail_as(error, RAST_ERROR_UNSUPPORTED, "SDL is given frames of one queue only");
    }
    if (!peer->own && !set_up(peer, queue, runs, error)) {
        return false;
    }
    const Sdl *sdl = peer->own;
    const double start = now_ms();
    const bool ok = draw_queue(sdl, queue, runs);
    peer->ms += now_ms() - start;
    const rast_target *target = queue->target;
    sdl->call.ConvertPixels(target->width, target->height, PIXEL_FORMAT, sdl->surface->pixels,
                            sdl->surface->pitch, SDL_PIXELFORMAT_RGBA32, target->pixels,
                            (int)target->pixel_stride);
    return ok || sdl_failed(sdl, error);
}

static void release(Peer *peer) {
    const Sdl *sdl = peer->own;
    sdl->call.DestroyRenderer(sdl->renderer);
    sdl->call.FreeSurface(sdl->surface);
}

const PeerKind SDL_PEER = {.accepts = accepts, .render = render, .release = release};
