// Recording. It costs a copy and a comparison of each draw's vertices; text waits for a save.
#include "common/capture/capture.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/capture/materials.h"
#include "common/draw/context.h"
#include "common/draw/draw.h"
#include "common/draw/geometry.h"
#include "common/draw/indices.h"
#include "common/draw/material.h"
#include "common/draw/state.h"
#include "common/light/lighting.h"
#include "common/light/surface.h"

#include <rastrum/capture.h>

#include <search.h>
#include <stdlib.h>

static void keep_nothing(void *item) {
    (void)item;
}

static void forget(Capture *capture) {
    for (size_t i = 0; i < capture->textures.count; i++) {
        shared_retire(&capture->textures.items[i]->image->shared);
    }
    for (size_t i = 0; i < capture->lightings.count; i++) {
        shared_release(&capture->lightings.items[i]->shared);
    }
    free((void *)capture->lightings.items);
    for (size_t i = 0; i < capture->materials.count; i++) {
        shared_retire(&capture->materials.items[i]->data->shared);
    }
    free(capture->materials.items);
    tdestroy(capture->mesh_tree, free);
    tdestroy(capture->texture_tree, keep_nothing);
    free(capture->draws.items);
    free(capture->meshes.items);
    free(capture->textures.items);
    arena_free(&capture->arena);
    *capture = (Capture){.listener = capture->listener, .target = capture->target};
}

// NULL stays NULL.
static const void *keep(Capture *capture, const void *data, size_t size) {
    const void *copy = data ? arena_copy(&capture->arena, data, size) : NULL;
    capture->out_of_memory |= data && !copy;
    return copy;
}

// A scene gives both sides of a pixel camera's size, or neither.
static const rast_camera *keep_camera(Capture *capture, rast_camera camera) {
    rast_vec2 *size = &camera.size;
    if (size->x != 0 || size->y != 0) {
        size->x = size->x == 0 ? (float)capture->target->width : size->x;
        size->y = size->y == 0 ? (float)capture->target->height : size->y;
    }
    return keep(capture, &camera, sizeof camera);
}

static int compare_textures(const void *left, const void *right) {
    const CapturedTexture *a = left, *b = right;
    const uintptr_t x = (uintptr_t)a->image + a->straightened;
    const uintptr_t y = (uintptr_t)b->image + b->straightened;
    return (x > y) - (x < y);
}

const CapturedTexture *keep_texture(Capture *capture, TextureImage *image, rast_blend blend) {
    const TextureUse use = state_texture_use(&(DrawState){.blend = blend}, capture->target);
    const CapturedTexture wanted = {
        image, image->from_target && (texture_use(image, use) & TEXTURE_STRAIGHT),
        capture->textures.count};
    CapturedTexture *const *known = tfind(&wanted, &capture->texture_tree, compare_textures);
    if (known) {
        return *known;
    }
    CapturedTexture *texture = arena_copy(&capture->arena, &wanted, sizeof wanted);
    if (!texture || !list_push(&capture->textures, texture)) {
        return NULL;
    }
    image->shared.references++;
    return tsearch(texture, &capture->texture_tree, compare_textures) ? texture : NULL;
}

static bool keep_textures(Capture *capture, const rast_draw_desc *desc, CapturedDraw *draw) {
    const rast_texture *const *given = desc->texture_count ? desc->textures : &desc->texture;
    draw->texture_count = max_size(desc->texture_count, 1);
    draw->textures = arena_alloc(&capture->arena, draw->texture_count * sizeof *draw->textures);
    for (size_t slot = 0; draw->textures && slot < draw->texture_count; slot++) {
        draw->textures[slot] =
            given[slot] ? keep_texture(capture, given[slot]->image, desc->state.blend) : NULL;
        if (given[slot] && !draw->textures[slot]) {
            return false;
        }
    }
    return draw->textures != NULL;
}

static bool keep_lighting(Capture *capture, LightingData *lighting, size_t *number) {
    for (*number = capture->lightings.count; (*number)-- > 0;) {
        if (capture->lightings.items[*number] == lighting) {
            return true;
        }
    }
    *number = capture->lightings.count;
    if (!list_push(&capture->lightings, lighting)) {
        return false;
    }
    lighting->shared.references++;
    return true;
}

// Passes may differ in their lighting, so each draw names its own.
static bool keep_surface(Capture *capture, const rast_draw_desc *desc, CapturedDraw *draw) {
    LightingData *lighting = surface_lighting(&capture->target->handle.ctx->recorder, &desc->state);
    if (!lighting) {
        return true;
    }
    CapturedSurface surface = {.values = *surface_of(&desc->state)};
    if (!keep_lighting(capture, lighting, &surface.lighting)) {
        return false;
    }
    const rast_texture *map = surface_normal_map(desc);
    if (map) { // its texels are written as they lie, so the flip must be said another way
        surface.normal_map = keep_texture(capture, map->image, desc->state.blend);
        surface.values.green_down ^= map->image->flipped;
    }
    draw->surface = keep(capture, &surface, sizeof surface);
    return draw->surface && (!map || surface.normal_map);
}

static rast_geometry geometry_of(const MeshData *mesh, rast_attribute named[RAST_MAX_ATTRIBUTES]) {
    rast_geometry geometry = vertices_as_geometry(&mesh->forms[0], named);
    geometry.indices = mesh->indices;
    geometry.index_count = mesh->index_count;
    geometry.topology = mesh->topology;
    geometry.upright = mesh->upright;
    return geometry;
}

// The primitives of one draw call.
typedef struct Drawn {
    rast_geometry geometry;
    IndexRun run;
    int32_t base_vertex;
} Drawn;

static CapturedMesh *copy_mesh(const Drawn *drawn) {
    const rast_geometry *geometry = &drawn->geometry;
    const Primitive primitive = topology_primitive(geometry->topology);
    const size_t count = run_primitives(&drawn->run) * primitive;
    uint32_t *list = malloc(count * sizeof *list);
    if (!list) {
        return NULL;
    }
    run_expand(&drawn->run, 0, count / primitive, list);
    const VertexChoice choice =
        choose_vertices(list, count, index_bounds(list, count), drawn->base_vertex);
    const size_t size = count * sizeof *list + geometry_bytes(geometry, choice.count);
    CapturedMesh *mesh = malloc(sizeof *mesh + size);
    if (mesh) {
        const Vertices vertices = geometry_copy(geometry, &choice, mesh->words + count);
        *mesh = (CapturedMesh){.size = size,
                               .shape = {primitive, geometry->upright, vertices.count,
                                         (uint32_t)count, (uint32_t)vertices.custom_count, 0}};
        for (size_t i = 0; i < ATTRIBUTE_COUNT; i++) {
            mesh->shape.attributes |= vertices.arrays[i] ? 1U << i : 0;
        }
        for (uint32_t i = 0; i < count; i++) {
            mesh->words[i] = choice.picks ? i : list[i];
        }
    }
    free(list);
    return mesh;
}

static int compare_meshes(const void *left, const void *right) {
    const CapturedMesh *a = left, *b = right;
    const int order = memcmp(&a->shape, &b->shape, sizeof a->shape);
    if (a->size != b->size) {
        return a->size < b->size ? -1 : 1;
    }
    return order ? order : memcmp(a->words, b->words, a->size);
}

// Takes over `mesh`.
static const CapturedMesh *keep_mesh(Capture *capture, CapturedMesh *mesh) {
    CapturedMesh *const *known = mesh ? tsearch(mesh, &capture->mesh_tree, compare_meshes) : NULL;
    if (!known || *known != mesh) {
        free(mesh);
        return known ? *known : NULL;
    }
    mesh->number = capture->meshes.count;
    return list_push(&capture->meshes, mesh) ? mesh : NULL;
}

static rast_draw_desc keep_values(Capture *capture, const rast_draw_desc *given) {
    rast_draw_desc desc = {.model = keep(capture, given->model, sizeof *given->model),
                           .uv = given->uv,
                           .tint = given->tint,
                           .id = given->id,
                           .state = given->state};
    rast_state *state = &desc.state;
    const bool custom = state->blend == RAST_BLEND_CUSTOM;
    state->custom_blend =
        custom ? keep(capture, state->custom_blend, sizeof *state->custom_blend) : NULL;
    state->surface = NULL;
    state->scissor = keep(capture, state->scissor, sizeof *state->scissor);
    state->camera = state->camera ? keep_camera(capture, *state->camera) : capture->pass_camera;
    // Passes may differ in their time, and a scene has only one.
    desc.uv.offset.x += desc.uv.scroll.x * capture->pass_time;
    desc.uv.offset.y += desc.uv.scroll.y * capture->pass_time;
    desc.uv.scroll = (rast_vec2){0, 0};
    return desc;
}

static bool keep_draw(Capture *capture, const rast_draw_desc *desc, const Drawn *drawn) {
    CapturedDraw draw = {.desc = keep_values(capture, desc),
                         .mesh = keep_mesh(capture, copy_mesh(drawn))};
    if (capture->out_of_memory || !draw.desc.state.camera || !draw.mesh ||
        !keep_textures(capture, desc, &draw) || !keep_surface(capture, desc, &draw) ||
        !keep_material(capture, desc, &draw)) {
        return false;
    }
    const View view = {.camera = *draw.desc.state.camera};
    capture->wrote_depth |= state_writes_depth(&desc->state, &view);
    return list_push(&capture->draws, draw);
}

static void hear_draw(Listener *listener, const rast_draw_desc *desc) {
    Capture *capture = (Capture *)listener;
    rast_attribute named[RAST_MAX_ATTRIBUTES];
    const rast_geometry geometry =
        desc->mesh ? geometry_of(desc->mesh->data, named) : *desc->geometry;
    const rast_range all = {0, geometry.indices ? geometry.index_count : geometry.vertex_count};
    const rast_range *range = desc->range ? desc->range : &all;
    const Drawn drawn = {.geometry = geometry,
                         .run = {geometry.indices, geometry.index_type, geometry.topology,
                                 range->first, range->count},
                         .base_vertex = desc->base_vertex};
    if (capture->begun && !capture->out_of_memory && run_primitives(&drawn.run)) {
        capture->out_of_memory = !keep_draw(capture, desc, &drawn);
    }
}

static void hear_begin(Listener *listener, const rast_pass *pass) {
    Capture *capture = (Capture *)listener;
    if (!pass->keep) {
        forget(capture);
        capture->background = pass->background;
    }
    capture->pass_time = pass->time;
    capture->pass_camera = keep_camera(capture, pass->camera ? *pass->camera : (rast_camera){0});
    const bool first = !capture->begun;
    if (first) {
        capture->begun = true;
        capture->camera = capture->pass_camera;
        capture->time = pass->time;
    }
    capture->out_of_memory |= pass->keep && !capture_resume(capture, first);
}

static void destroy(Listener *listener) {
    forget((Capture *)listener);
    free(listener);
}

bool rast_capture_start(rast_target *target, rast_error *error) {
    if (!target) {
        return fail(error, "rast_capture_start needs a target");
    }
    Capture *capture = malloc(sizeof *capture);
    if (!capture) {
        return fail_memory(error);
    }
    *capture = (Capture){.listener = {hear_begin, hear_draw, destroy}, .target = target};
    rast_capture_stop(target);
    target->listener = &capture->listener;
    return true;
}

void rast_capture_stop(rast_target *target) {
    if (target && target->listener) {
        destroy(target->listener);
        target->listener = NULL;
    }
}
