#include "bench/props.h"
#include "bench/workloads.h"

#include <stdlib.h>

static void foliage(Load *load) {
    const rast_texture *leaves =
        paint(load, (Art){128, .alpha = ALPHA_BLOB, .cells = 4, .mipmaps = true});
    const rast_state cut_out = {.blend = RAST_BLEND_OPAQUE, .alpha_cutoff = rast_value(0.5F)};
    look_at(load, (rast_vec3){0, 5, 22}, (rast_vec3){0, 1, 0});
    for (int32_t i = 0; i < scaled(load, 2500); i++) {
        const rast_vec3 at = {between(load, -22, 22), between(load, 0, 7), between(load, -25, 14)};
        const rast_vec3 turn = {between(load, -30, 30), between(load, 0, 360), 0};
        const rast_mat4 card = rast_mat4_place(at, turn, (rast_vec3){1.5F, 1.5F, 1});
        add_sprite(load, (rast_sprite){leaves, .matrix = KEEP(load, rast_mat4, card),
                                       .tint = any_tint(load, 1), .state = cut_out});
    }
}

static void wireframe(Load *load) {
    add_pebbles(load, 40, 32, 2, (rast_draw_desc){.state.wireframe = true});
}

// With the default state, as a first program would draw it: blended, and nothing culled.
static void plain_3d(Load *load) {
    add_pebbles(load, 40, 48, 2,
                (rast_draw_desc){.texture = paint(load, (Art){256, .mipmaps = true})});
}

static void many_meshes(Load *load) {
    const rast_state solid = {.blend = RAST_BLEND_OPAQUE, .cull = RAST_CULL_BACK};
    add_pebbles(load, 10000, 6, 0.12F, (rast_draw_desc){.state = solid});
}

static void terrain(Load *load) {
    rast_error *error = &load->error;
    const rast_texture_desc art = paint_pixels(&load->random, (Art){48, 16, .nearest = true});
    const rast_grid grid = {.cell_width = 16, .cell_height = 16};
    load->sheet = need_made(rast_sheet_create(load->ctx, &art, &grid, error), error);
    const int32_t side = scaled_side(load, 224);
    rast_voxels_desc blocks = grow_terrain(&load->random, side);
    blocks.first_id = rast_id(0);
    rast_geometry *faces = need_made(rast_build_voxels(&blocks, error), error);
    load->sheet_mesh = need_made(rast_sheet_mesh_create(load->sheet, faces, error), error);
    look_over_terrain(load, side);
    add_sheet_mesh(load, (rast_draw_desc){.state.cull = RAST_CULL_BACK});
    rast_geometry_free(faces);
    free((void *)blocks.blocks);
    free((void *)art.pixels);
}

const Workload WIDE_3D_WORKLOADS[] = {
    {"foliage", foliage, 0, "2,500 alpha-tested cards with depth"},
    {"wireframe", wireframe, 0, "40,000 triangles as lines, with depth"},
    {"plain-3d", plain_3d, 0, "90,000 trilinear triangles with the default state"},
    {"many-meshes", many_meshes, 0, "10,000 draws of a small mesh, with depth"},
    {"terrain", terrain, 0, "a million blocks with faces from a sheet, and an ID each"},
    {0},
};
