#include "bench/props.h"
#include "bench/workloads.h"
#include "common/base/basics.h"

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
    add_pebbles(load, 10000, 6, 0.12F, (rast_draw_desc){.state = SOLID});
}

static void vertex_shader(Load *load) {
    static const char vertex[] =
        "attribute vec3 a_position, a_normal;\n"
        "uniform mat4 u_model, u_view_projection;\n"
        "uniform float u_time;\n"
        "varying float v_swell;\n"
        "void main() {\n"
        "    v_swell = sin(6.0 * a_position.y + u_time) * cos(5.0 * a_position.x);\n"
        "    vec3 swollen = a_position + 0.1 * v_swell * a_normal;\n"
        "    gl_Position = u_view_projection * (u_model * vec4(swollen, 1.0));\n"
        "}\n";
    static const char fragment[] =
        "uniform vec4 u_tint;\n"
        "varying float v_swell;\n"
        "void main() { gl_FragColor = u_tint * (0.7 + 0.3 * v_swell); }\n";
    const rast_material_desc desc = {.vertex.text = vertex, .fragment.text = fragment};
    add_pebbles(load, 60, 80, 1.4F,
                (rast_draw_desc){.material = make_material(load, &desc), .state = SOLID});
}

static bool mesh_terrain(Load *load, rast_error *error) {
    rast_geometry *faces = rast_build_voxels(load->source, error);
    rast_sheet_mesh_destroy(load->sheet_mesh);
    load->sheet_mesh = faces ? rast_sheet_mesh_create(load->sheet, faces, error) : NULL;
    rast_geometry_free(faces);
    return load->sheet_mesh != NULL;
}

// The variant says whether each frame meshes it again.
static void terrain(Load *load) {
    const int32_t side = scaled_side(load, 224);
    rast_voxels_desc blocks = grow_terrain(load, side);
    blocks.first_id = rast_id(0);
    cut_sheet(load, (Art){48, 16, .nearest = true}, 16);
    load->source = KEEP(load, rast_voxels_desc, blocks);
    load->prepare = load->variant ? mesh_terrain : NULL;
    need(mesh_terrain(load, &load->error), &load->error);
    look_over_terrain(load, side);
    add_sheet_mesh(load, (rast_draw_desc){.state.cull = RAST_CULL_BACK});
}

static bool replace_texture(Load *load, rast_error *error) {
    return rast_texture_update(load->textures.items[0], load->source, error);
}

// A new texture in each frame. The variant is the Alpha of its texels: only holes are bled.
static void fresh_texture(Load *load) {
    const Art art = {min_i32(scaled_side(load, 4096), RAST_MAX_SIZE), .alpha = (Alpha)load->variant,
                     .cells = 16, .mipmaps = true};
    load->source = KEEP(load, rast_texture_desc, paint_pixels(load, art));
    load->prepare = replace_texture;
    scatter(load, 1, (rast_sprite){.texture = make_texture(load, load->source)}, 200);
}

const Workload WIDE_3D_WORKLOADS[] = {
    {"foliage", foliage, 0, "2,500 alpha-tested cards with depth"},
    {"wireframe", wireframe, 0, "40,000 triangles as lines, with depth"},
    {"plain-3d", plain_3d, 0, "90,000 trilinear triangles with the default state"},
    {"many-meshes", many_meshes, 0, "10,000 draws of a small mesh, with depth"},
    {"terrain", terrain, false, "a million blocks with faces from a sheet, and an ID each"},
    {"vertex-shader", vertex_shader, 0, "380,000 triangles moved by a vertex shader"},
    {0},
};

const Workload ASSET_WORKLOADS[] = {
    {"meshing", terrain, true, "a million blocks meshed, then drawn"},
    {"mipmaps", fresh_texture, ALPHA_SOLID, "a 4096x4096 texture made, with its mipmaps"},
    {"bleeding", fresh_texture, ALPHA_BLOB, "the same, with holes to bleed into"},
    {0},
};
