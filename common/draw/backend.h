// What a back end is given. The public calls validate their arguments, fill in defaults and record
// a queue of draws; a back end only ever sees such queues.
#ifndef COMMON_DRAW_BACKEND_H
#define COMMON_DRAW_BACKEND_H

#include "common/draw/mesh.h"
#include "common/draw/target.h"
#include "common/draw/texture.h"
#include "common/draw/view.h"

#include <rastrum/explain.h>
#include <rastrum/rastrum.h>

typedef enum Primitive { PRIMITIVE_POINT = 1, PRIMITIVE_LINE, PRIMITIVE_TRIANGLE } Primitive;

typedef enum Cutoff {
    CUTOFF_NONE,
    CUTOFF_ALPHA, // drops a fragment whose alpha is below `alpha_cutoff`
    CUTOFF_ALL,   // drops a fragment whose four channels are all below it
} Cutoff;

enum { MAX_PEN_SIZE = 1024 }; // of a line or point, in pixels

typedef struct MaterialData MaterialData;

// All that consecutive draws tend to share. No field is left at "auto".
typedef struct DrawState {
    const View *view;
    const rast_custom_blend *custom_blend; // for RAST_BLEND_CUSTOM, else NULL
    MaterialData *material;                // NULL for the built-in one
    const union Cell *uniforms;            // the material's
    TextureImage *table;                   // what the material's rast_row reads, or NULL
    uint32_t texture_count;                // at least 1
    rast_rect scissor;                     // inside the target and not empty
    Primitive primitive;                   // also the number of indices that one takes
    rast_blend blend;
    Cutoff cutoff;
    float alpha_cutoff;
    rast_cull cull;
    rast_winding front;
    rast_depth depth;
    float line_width, point_size;
    bool depth_write; // false if the test is off
    bool write_id;    // false if the target has no IDs
    bool wireframe;
    bool vertex_colors; // the vertices have colours
    bool bright;        // vertex colour times tint may exceed 1
    bool solid;         // blending would make no difference: each fragment replaces its pixel
    // States are compared as bytes up to here.
    TextureImage *const *textures; // by slot, or by a material's sampler; NULL is white
    uint32_t index;                // counts the queue's states from 0
} DrawState;

// Strips, fans and loops arrive as lists, with the winding and last vertex that GL gives them.
typedef struct Draw {
    const DrawState *state;
    Vertices *vertices;
    const uint32_t *indices; // with `base_vertex` added, each is below vertices->count
    uint32_t index_count;    // a multiple of state->primitive, and not 0
    int32_t base_vertex;
    int32_t id;
    uint32_t number;                 // counts the pass's draw calls from 0
    uint32_t first_primitive;        // within that call, since a long one is queued in pieces
    float tint[4];                   // straight alpha; decoded if the target is linear
    float uv_scale[2], uv_offset[2]; // applied after the vertex's own tiling
    rast_mat4 model;
} Draw;

// A pass is one queue, or several if it outgrows the memory budget.
typedef struct Queue {
    rast_target *target;
    const Draw *draws;
    size_t draw_count;
    const DrawState *const *states;
    size_t state_count;
    float background[4]; // premultiplied; decoded if the target is linear
    float time;
    bool first;   // the pass starts here: clear, or with `keep` load the target's memory
    bool keep;    // depth is loaded only if the target keeps it
    bool publish; // leave the picture so far in the target's memory
    bool last;    // the pass ends here; implies `publish`
} Queue;

// Back ends hang their own form of a target, texture or mesh on its `prepared` field when they
// first meet it, and are asked to release whatever is not NULL.
typedef struct Backend Backend;
struct Backend {
    bool (*render)(Backend *backend, const Queue *queue, rast_error *error);
    // Adds the fragments at the probe's pixel, and draws nothing. NULL if the back end cannot.
    bool (*probe)(Backend *backend, const Queue *queue, rast_probe *probe, rast_error *error);
    // Both optional. The first is shown a queue as it grows, and may start on it in the background:
    // its draws will not move. The second stops that, if the queue is not rendered after all.
    bool (*look_ahead)(Backend *backend, const Queue *queue, rast_error *error);
    void (*abandon)(Backend *backend);
    void (*release_target)(Backend *backend, void *prepared);
    void (*release_texture)(Backend *backend, void *prepared);
    void (*release_vertices)(Backend *backend, void *prepared);
    void (*release_material)(Backend *backend, void *prepared);
    void (*destroy)(Backend *backend);
    char description[256];
    int32_t subpixel_bits; // GL: vertices may move by one part in 2^bits of a pixel
};

// Defined in raster/ and gpu/.
Backend *cpu_backend_create(const rast_context_desc *desc, rast_error *error);
Backend *gl_backend_create(const rast_context_desc *desc, rast_error *error);

// Which form of its textures a state samples.
static inline TextureUse state_texture_use(const DrawState *state, const rast_target *target) {
    const bool as_given =
        state->blend == RAST_BLEND_OPAQUE || state->blend == RAST_BLEND_PREMULTIPLIED;
    return (as_given ? 0 : TEXTURE_STRAIGHT) | (target->linear ? TEXTURE_LINEAR : 0);
}

#endif
