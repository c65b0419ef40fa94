// What the steps of an import share.
//
//     prepare (gltf.c, obj.c, ply.c, stl.c) -> Assimp -> nodes (load.c) -> meshes.c, materials.c
//
// Assimp misreads some valid files of these four formats without a word, and takes others that are
// cut short. So each is first checked and written again, in memory, in a form that it reads
// rightly; each of those files lists the faults that it avoids. Other formats go to it as they are.
#ifndef COMMON_MODEL_IMPORT_H
#define COMMON_MODEL_IMPORT_H

#include "common/base/text.h"
#include "common/file/file.h"
#include "common/model/model.h"

#include <assimp/material.h>
#include <assimp/scene.h>
#include <jansson.h>

// Assimp counts a file's bytes in 32 bits.
#define MAX_MODEL_FILE_BYTES ((size_t)INT32_MAX)
enum { MAX_NODE_DEPTH = 1000 };

typedef enum ModelFormat {
    FORMAT_OTHER,
    FORMAT_GLTF,
    FORMAT_OBJ,
    FORMAT_PLY,
    FORMAT_STL
} ModelFormat;

// A file as Assimp gets it.
typedef struct Served {
    const char *name;
    Bytes bytes;
} Served;

// Zeroed, there is none.
typedef struct ImageSource {
    const char *name; // for messages; the file's path, unless one of the others is given
    Bytes encoded;
    const struct aiTexture *texels;
} ImageSource;

// A material before its texture is made.
typedef struct MaterialSource {
    ModelMaterial material; // if its colour is not set, the file gives none
    ImageSource image, opacity;
    rast_texture_desc sampling;
    unsigned uv_set;
    double uv_rows[2][3]; // from Assimp's (u, v, 1), whose v runs upwards, to the texture's UV
    bool defined;         // OBJ: a material file has it
    struct MaterialSource *glow; // glTF: its emissive factor and texture, if it has such a texture
} MaterialSource;

// A texture that has been made, for materials that ask for the same.
typedef struct MadeTexture {
    const MaterialSource *source;
    const rast_texture *texture;
} MadeTexture;

typedef struct Gltf {
    json_t *root;
    LIST(Bytes) buffers; // borrowed
    Text floats;         // one more buffer, for the accessors that are written again
} Gltf;

typedef struct PlacedNode {
    const struct aiNode *node;
    Matrix matrix; // to the model's space
} PlacedNode;

typedef struct Import {
    Model *model;
    rast_context *ctx;
    const char *path;
    rast_error *error;
    Arena scratch;
    LIST(void *) blocks; // freed at the end
    json_t *said;        // the files and warnings so far, as keys

    ModelFormat format;
    LIST(Served) served; // the model first
    // Assimp cuts names short and finds bones by name, so a prepared file calls each node by its
    // index in this list. An entry may be NULL.
    Strings names;
    Gltf gltf;
    LIST(MaterialSource) materials; // OBJ: by the number that the prepared file calls them
    const char *ply_texture;
    Vector origin; // from which the prepared file's positions count: see survey.h

    const struct aiScene *scene;
    LIST(PlacedNode) nodes;
    json_t *node_by_name;           // indices into `nodes`
    const MaterialSource **sources; // for each of Assimp's materials, once it has been read
    LIST(MadeTexture) textures;
} Import;

// Each function that takes an Import reports its own failure, and does not name the model's file.

// import.c

// Zeroed memory, or a copy, that lasts until the import ends.
void *import_scratch(Import *import, size_t count, size_t size);
char *import_format(Import *import, const char *format, ...) PRINTF_LIKE(2);

// Has a block freed when the import ends, or at once on failure.
bool import_own(Import *import, void *block);

// Says a thing once.
bool import_warn(Import *import, const char *format, ...) PRINTF_LIKE(2);

// Counts a file among the model's inputs.
bool import_add_file(Import *import, const char *path);

// The path of the file that `holder` refers to as `name`, which becomes one of the inputs. A model
// from another machine may give a folder that is not here, or another letter case.
const char *import_find(Import *import, const char *holder, const char *name);

// The bytes last until the import ends. `as_text` is as for file_read_text.
bool import_read(Import *import, Bytes *bytes, const char *path, bool as_text);

// Offers Assimp bytes under a name, or the whole of a text, which it takes over.
bool import_serve(Import *import, const char *name, Bytes bytes);
bool import_serve_text(Import *import, const char *name, Text *text);

// The number under which `key` was first entered in `numbers`; `next` if that is now.
bool import_number(Import *import, json_t *numbers, const char *key, size_t next, size_t *number);

// assimp.c: fills in `scene` from the served files, and releases it.
bool assimp_read(Import *import);
void assimp_release(Import *import);

// Each serves the model's file.
bool gltf_prepare(Import *import);
bool obj_prepare(Import *import);
bool ply_prepare(Import *import);
bool stl_prepare(Import *import);

// gltf.c: what the file itself says of the primitive that became `mesh`.
json_t *gltf_primitive(const Import *import, const struct aiMesh *mesh);
bool gltf_colors_have_alpha(const Import *import, const struct aiMesh *mesh);

// gltf_material.c
bool gltf_list_images(Import *import);
bool gltf_complete_material(Import *import, const struct aiMesh *mesh, MaterialSource *source);

// mtl.c: reads a library into the materials that `numbers` lists by name.
bool mtl_read(Import *import, const char *path, json_t *numbers);

// materials.c
MaterialSource plain_material(void);
const MaterialSource *material_for(Import *import, const struct aiMesh *mesh);
bool materials_list_files(Import *import);

// textures.c: NULL, after a warning, if the image cannot be read.
bool texture_for(Import *import, const MaterialSource *source, const rast_texture **texture);

// meshes.c. The mesh's positions count from `origin`. A skinned mesh is posed in the model's space,
// and `placed` then moves only the vertices that no bone does.
typedef struct ImportedMesh {
    const ModelMesh *mesh; // NULL if it has nothing to draw
    Vector origin;
    bool done;
} ImportedMesh;
// Takes its primitives of 1, 2 or 3 corners.
bool mesh_import(Import *import, const struct aiMesh *mesh, size_t corners, const Matrix *placed,
                 ImportedMesh *imported);

// pose.c: the positions and normals at rest. `normals` may be NULL.
bool pose_mesh(Import *import, const struct aiMesh *mesh, const Matrix *placed, Vector *positions,
               rast_vec3 *normals, bool *mirrored);

Matrix matrix_from_assimp(const struct aiMatrix4x4 *rows);

#endif
