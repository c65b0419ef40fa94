// What the readers of a scene's sections share. load.c reads the top level and calls the others,
// each of which is in the read_*.c file of its name.
#ifndef COMMON_SCENE_READER_H
#define COMMON_SCENE_READER_H

#include "common/model/model.h"
#include "common/scene/scene.h"

#include <rastrum/shapes.h>

// The things of one kind that a scene defines by name. Zeroed, it is empty.
typedef struct Names {
    json_t *indices; // into `items`, by name
    LIST(void *) items;
} Names;

typedef struct SceneTexture {
    rast_texture *texture;
    rast_vec2 size;          // in texels; for a pass, at the scene's own size
    rast_mesh *rect;         // of that size, for draws that name no mesh; made when first needed
    bool undrawn;            // it belongs to a pass that has not been read yet
    const rast_sheet *sheet; // if it has a grid
    struct SceneTexture *one_cell; // then, a cell's size and rect
} SceneTexture;

typedef struct SceneMesh {
    rast_mesh *mesh;
    size_t length;               // what a draw's range counts: the indices, or else the vertices
    rast_sheet_mesh *sheet_mesh; // in place of those, for a mesh with a "sheet"
    const Model *model;          // or this, for one with a "file"
    const char *name;            // of a model's mesh
} SceneMesh;

// A name that a draw gives to an ID.
typedef struct Naming {
    rast_named_entity entity;
    size_t order;
    bool from_name; // the ID comes from the name
} Naming;

struct Reader {
    rast_scene *scene;
    rast_context *ctx;
    const char *path;
    rast_error *error;
    ScenePass *pass; // the one being read
    Names lightings, materials, textures, meshes;
    SceneTexture white;
    LIST(Naming) namings;
    json_t *node_ids; // that models' nodes have taken
    Arena scratch;
};

// Each of these reports its own failure.

// Zeroed memory that lasts until the scene is loaded.
void *reader_scratch(Reader *reader, size_t size);

// A copy that lasts as long as the scene.
void *reader_keep(Reader *reader, const void *data, size_t size);

// Has the scene destroy an object at its end. Returns false if it is NULL, keeping the error of the
// call that failed to make it.
bool reader_own(Reader *reader, void *object, void (*destroy)(void *object));

// Make a texture or mesh that the scene owns.
rast_texture *reader_make_texture(Reader *reader, const rast_texture_desc *desc);
rast_mesh *reader_make_mesh(Reader *reader, const rast_geometry *geometry);

// Counts a file among the scene's inputs. `path` is copied.
bool reader_add_file(Reader *reader, const char *path);

// const char *: the path of a file beside the scene file, which becomes one of the inputs.
FieldReader read_path;

// `definition` is for the message if the name is taken.
bool names_add(Names *names, const char *name, void *item, const Field *definition);
// `kind`, such as "texture", is for the message, which suggests the nearest name.
void *names_find(const Names *names, const Field *name, const char *kind);
void names_free(Names *names);

// entities.c. Adding copies `name`, and makes an ID from it if none is set. Settling sorts the
// scene's entities and finds collisions.
bool entities_add(Reader *reader, const char *name, rast_entity *id);
bool entities_settle(Reader *reader);

// read_camera.c
FieldReader read_camera;      // rast_camera
FieldReader read_pass_camera; // ScenePass: its camera, which may orbit

// read_textures.c
bool read_textures(const Field *textures);
FieldReader read_region;       // rast_rect, not empty
FieldReader read_sampling;     // rast_texture_desc: the keys of a texture but for its source
FieldReader read_texture_name; // SceneTexture *

// read_meshes.c
bool read_meshes(const Field *meshes);
FieldReader read_mesh_name; // const SceneMesh *
// Takes what a builder returned, which may be NULL, for the mesh that `field` defines.
bool mesh_from_built(SceneMesh *mesh, rast_geometry *built, const Field *field);

// read_shapes.c, read_tilemap.c and read_voxels.c: a mesh with a "shape" key.
typedef bool ShapeReader(const Field *field, SceneMesh *mesh);
ShapeReader read_shape, read_tilemap, read_voxels;

// read_cells.c. With no sheet, a cell is one of a draw's slots.
FieldReader read_grid;       // rast_grid
FieldReader read_sheet_name; // const rast_sheet *
bool read_cell(const Field *field, const rast_sheet *sheet, int32_t *cell);
bool read_face_cells(const Field *field, const rast_sheet *sheet, int32_t cells[RAST_FACE_COUNT]);
// Narrows the draw, and `texture`, from the whole sheet to a cell.
bool read_draw_cell(const Field *field, SceneTexture **texture, SceneDraw *draw);

// read_materials.c
bool read_materials(const Field *materials);
FieldReader read_material_name; // const rast_material *
// Into a draw that has its material already.
bool read_uniforms(const Field *field, rast_draw_desc *desc);
FieldReader read_named_attributes; // rast_geometry, which has its vertex count already

// read_lighting.c
void destroy_lighting(void *lighting); // for reader_own
bool read_lightings(const Field *lightings);
FieldReader read_lighting;    // const rast_lighting *, from an object or a name
FieldReader read_light_layer; // int32_t
FieldReader read_amount;      // float, from 0
FieldReader read_normal_map;  // rast_surface

// read_blend.c
FieldReader read_blend; // rast_state

// read_draws.c: into the pass being read.
bool read_draws(const Field *draws);
// Multiplies a tint by another. Either may be unset.
void settle_tint(rast_color *tint, const rast_color *outer);

// read_model.c
bool read_model_mesh(const Field *field, SceneMesh *mesh); // one with a "file" and no "shape"
// Adds the model's parts to the pass, each with what `draw`, read from `field`, gives it.
bool add_model_draws(const Field *field, const SceneMesh *mesh, const SceneDraw *draw);
// Makes a whole scene of the model that is the reader's file. Its error names that file.
bool read_bare_model(Reader *reader, const rast_model_view *view);

#endif
