// A load is a workload made ready for one context: its textures and meshes, and the list of calls
// that each frame makes to the public API. Building it is never timed.
#ifndef BENCH_LOAD_H
#define BENCH_LOAD_H

#include "common/base/arena.h"
#include "common/base/list.h"
#include "tests/support/random.h"

#include <rastrum/image.h>
#include <rastrum/rastrum.h>
#include <rastrum/shapes.h>
#include <rastrum/sheet.h>

typedef struct LoadDesc {
    int32_t width, height, seed;
    float amount; // multiplies the workload's counts
    bool ids;
} LoadDesc;

typedef struct Call {
    enum { CALL_SPRITE, CALL_DRAW, CALL_SHEET_MESH } kind;
    union {
        rast_sprite sprite;
        rast_draw_desc draw;
    };
} Call;

typedef struct Load {
    rast_context *ctx;
    float width, height, amount;
    Random random;
    int32_t variant; // the workload's

    // For the workload to fill in.
    rast_target_desc target_desc;
    rast_pass pass;
    rast_sheet *sheet;
    rast_sheet_mesh *sheet_mesh;
    rast_material *material;
    rast_lighting *lighting;
    // Work that each frame does before its first pass, and what it works on.
    bool (*prepare)(struct Load *load, rast_error *error);
    const void *source;

    rast_target *target;
    LIST(Call) calls;
    // The calls before number `count` draw to this target, which the texture then copies.
    struct {
        size_t count;
        rast_target *target;
        rast_texture *texture;
    } offscreen;
    LIST(rast_texture *) textures;
    LIST(rast_mesh *) meshes;
    Arena arena;
    rast_error error; // for `need`
} Load;

typedef struct Workload {
    const char *name; // NULL ends a list
    void (*build)(Load *load);
    int32_t variant; // tells apart the workloads that share a function
    const char *about;
} Workload;

// A workload that cannot be built is a fault of the benchmark, or a machine with too little memory,
// so these end the program with a message. `error` is NULL where only memory can have failed.
_Noreturn void give_up(const rast_error *error);

static inline void need(bool ok, const rast_error *error) {
    if (!ok) {
        give_up(error);
    }
}

static inline void *need_made(void *made, const rast_error *error) {
    need(made != NULL, error);
    return made;
}

void load_open(Load *load, rast_context *ctx, const Workload *workload, const LoadDesc *desc);
void load_close(Load *load);

// Draws one frame. `data` is the Load.
bool load_draw(void *data, rast_error *error);

// For workloads

// Each gives the call an ID of its own.
void add_sprite(Load *load, rast_sprite sprite);
void add_draw(Load *load, rast_draw_desc draw);
void add_sheet_mesh(Load *load, rast_draw_desc draw);

// Sends the calls so far to a texture, which later calls can sample.
const rast_texture *finish_offscreen(Load *load);

rast_texture *make_texture(Load *load, const rast_texture_desc *desc);
const rast_mesh *make_mesh(Load *load, const rast_geometry *geometry);
// At most one for a load.
const rast_material *make_material(Load *load, const rast_material_desc *desc);
// Lights the pass, and sets the lights anew in each frame, as a game does. `desc` has to last.
void light_up(Load *load, const rast_lighting_desc *desc);
// Frees what a rast_build_ function returned.
const rast_mesh *make_built_mesh(Load *load, rast_geometry *built);

// Memory that lasts as long as the load.
void *load_alloc(Load *load, size_t count, size_t size);
#define KEEP(load, Type, ...)                                                                      \
    ((const Type *)need_made(arena_copy(&(load)->arena, (Type[]){__VA_ARGS__}, sizeof(Type)), NULL))

// `count` times the amount, and the side of a square whose area grows so. Each is at least 1.
int32_t scaled(const Load *load, int32_t count);
int32_t scaled_side(const Load *load, int32_t side);

// C leaves the order of an initialiser's expressions open, so a seed gives the same load only with
// the same compiler.
float between(Load *load, float low, float high);
rast_vec3 anywhere(Load *load);
rast_color any_tint(Load *load, float least_alpha);

#endif
