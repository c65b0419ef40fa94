#include "bench/load.h"

#include "cli/messages.h"
#include "common/base/basics.h"

#include <math.h>
#include <stdlib.h>

void give_up(const rast_error *error) {
    static const rast_error no_memory = {RAST_ERROR_MEMORY, "out of memory"};
    exit((int)report_error(error ? error : &no_memory));
}

void load_open(Load *load, rast_context *ctx, const Workload *workload, const LoadDesc *desc) {
    *load = (Load){
        .ctx = ctx,
        .width = (float)desc->width,
        .height = (float)desc->height,
        .amount = desc->amount,
        .random = {(uint64_t)desc->seed},
        .variant = workload->variant,
        .target_desc = {.width = desc->width, .height = desc->height, .ids = desc->ids},
        .pass = {.background = rast_rgb(0x202838), .time = 0.8F},
    };
    workload->build(load);
    load->target =
        need_made(rast_target_create(ctx, &load->target_desc, &load->error), &load->error);
}

void load_close(Load *load) {
    rast_lighting_destroy(load->lighting);
    rast_material_destroy(load->material);
    rast_sheet_mesh_destroy(load->sheet_mesh);
    rast_sheet_destroy(load->sheet);
    for (size_t i = 0; i < load->textures.count; i++) {
        rast_texture_destroy(load->textures.items[i]);
    }
    for (size_t i = 0; i < load->meshes.count; i++) {
        rast_mesh_destroy(load->meshes.items[i]);
    }
    rast_texture_destroy(load->offscreen.texture);
    rast_target_destroy(load->offscreen.target);
    rast_target_destroy(load->target);
    free(load->textures.items);
    free(load->meshes.items);
    free(load->calls.items);
    arena_free(&load->arena);
}

static bool draw_pass(const Load *load, rast_target *target, size_t first, size_t end,
                      rast_error *error) {
    rast_begin(load->ctx, target, &load->pass);
    for (size_t i = first; i < end; i++) {
        const Call *call = &load->calls.items[i];
        if (call->kind == CALL_SPRITE) {
            rast_draw_sprite(load->ctx, &call->sprite);
        } else if (call->kind == CALL_DRAW) {
            rast_draw(load->ctx, &call->draw);
        } else {
            rast_draw_sheet_mesh(load->ctx, load->sheet_mesh, &call->draw);
        }
    }
    return rast_end(load->ctx, error);
}

static rast_texture_desc offscreen_desc(const Load *load) {
    return (rast_texture_desc){.target = load->offscreen.target, .mipmaps = RAST_OFF};
}

bool load_draw(void *data, rast_error *error) {
    Load *load = data;
    if (load->prepare && !load->prepare(load, error)) {
        return false;
    }
    if (load->offscreen.target) {
        const rast_texture_desc desc = offscreen_desc(load);
        if (!draw_pass(load, load->offscreen.target, 0, load->offscreen.count, error) ||
            !rast_texture_update(load->offscreen.texture, &desc, error)) {
            return false;
        }
    }
    return draw_pass(load, load->target, load->offscreen.count, load->calls.count, error);
}

static rast_entity next_id(const Load *load) {
    return rast_id((int32_t)load->calls.count);
}

void add_sprite(Load *load, rast_sprite sprite) {
    sprite.id = next_id(load);
    need(list_push(&load->calls, (Call){CALL_SPRITE, .sprite = sprite}), NULL);
}

void add_draw(Load *load, rast_draw_desc draw) {
    draw.id = next_id(load);
    need(list_push(&load->calls, (Call){CALL_DRAW, .draw = draw}), NULL);
}

void add_sheet_mesh(Load *load, rast_draw_desc draw) {
    add_draw(load, draw);
    load->calls.items[load->calls.count - 1].kind = CALL_SHEET_MESH;
}

const rast_texture *finish_offscreen(Load *load) {
    rast_error *error = &load->error;
    const rast_target_desc size = {.width = load->target_desc.width,
                                   .height = load->target_desc.height};
    load->offscreen.count = load->calls.count;
    load->offscreen.target = need_made(rast_target_create(load->ctx, &size, error), error);
    const rast_texture_desc desc = offscreen_desc(load);
    load->offscreen.texture = need_made(rast_texture_create(load->ctx, &desc, error), error);
    return load->offscreen.texture;
}

rast_texture *make_texture(Load *load, const rast_texture_desc *desc) {
    rast_texture *texture = rast_texture_create(load->ctx, desc, &load->error);
    need(list_push(&load->textures, need_made(texture, &load->error)), NULL);
    return texture;
}

const rast_mesh *make_mesh(Load *load, const rast_geometry *geometry) {
    rast_mesh *mesh = rast_mesh_create(load->ctx, geometry, &load->error);
    need(list_push(&load->meshes, need_made(mesh, &load->error)), NULL);
    return mesh;
}

const rast_material *make_material(Load *load, const rast_material_desc *desc) {
    load->material = need_made(rast_material_create(load->ctx, desc, &load->error), &load->error);
    return load->material;
}

static bool update_lights(Load *load, rast_error *error) {
    return rast_lighting_update(load->lighting, load->source, error);
}

void light_up(Load *load, const rast_lighting_desc *desc) {
    load->lighting = need_made(rast_lighting_create(load->ctx, desc, &load->error), &load->error);
    load->pass.lighting = load->lighting;
    load->source = desc;
    load->prepare = update_lights;
}

const rast_mesh *make_built_mesh(Load *load, rast_geometry *built) {
    const rast_mesh *mesh = make_mesh(load, need_made(built, &load->error));
    rast_geometry_free(built);
    return mesh;
}

void *load_alloc(Load *load, size_t count, size_t size) {
    return need_made(arena_alloc(&load->arena, count * size), NULL);
}

int32_t scaled(const Load *load, int32_t count) {
    return max_i32((int32_t)((float)count * load->amount), 1);
}

int32_t scaled_side(const Load *load, int32_t side) {
    return max_i32((int32_t)((float)side * sqrtf(load->amount)), 1);
}

float between(Load *load, float low, float high) {
    return random_float(&load->random, low, high);
}

rast_vec3 anywhere(Load *load) {
    return (rast_vec3){between(load, 0, load->width), between(load, 0, load->height), 0};
}

rast_color any_tint(Load *load, float least_alpha) {
    return rast_rgba(between(load, 0.4F, 1), between(load, 0.4F, 1), between(load, 0.4F, 1),
                     between(load, least_alpha, 1));
}
