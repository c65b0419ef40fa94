// A model file, made ready to draw: meshes with their materials, placed by its nodes.
#ifndef COMMON_MODEL_MODEL_H
#define COMMON_MODEL_MODEL_H

#include "common/base/arena.h"
#include "common/base/list.h"
#include "common/draw/vector.h"

#include <rastrum/rastrum.h>

typedef enum AlphaMode { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND } AlphaMode;

// Colours are in sRGB, as a draw's are.
typedef struct ModelMaterial {
    rast_color color, emissive;  // the second may be unset
    const rast_texture *texture; // or NULL
    AlphaMode alpha;
    float cutoff; // for ALPHA_MASK
    bool one_sided, unlit;
    float highlight, shininess; // its strength from 0 to 1, and its exponent
} ModelMaterial;

typedef struct ModelMesh {
    rast_mesh *mesh;
    rast_topology topology;
    ModelMaterial material;
    bool uncolored; // the file gives it no colour of any kind, so it is white
    // Light that it gives off by a texture, which may have UVs of its own. Else NULL.
    rast_mesh *glow_mesh;
    ModelMaterial glow;
    const rast_vec3 *points; // the positions that are drawn, less any that are not finite
    size_t point_count;
    Vector center; // of their box
} ModelMesh;

// One use of a mesh.
typedef struct ModelPart {
    const ModelMesh *mesh;
    Matrix matrix; // from the mesh to the model's space
    size_t node;
} ModelPart;

typedef LIST(const char *) Strings;

typedef struct Model {
    LIST(ModelPart) parts; // at least one
    Strings nodes;         // the names, in UTF-8, of those that have parts
    Strings files;         // all that it reads or refers to, even if missing; itself first
    Strings warnings;
    bool z_up; // by its format's custom
    LIST(rast_mesh *) meshes;
    LIST(rast_texture *) textures;
    Arena arena;
} Model;

// Whether the path ends as the files of one of Assimp's formats do.
bool path_is_model(const char *path);

// Makes the meshes and textures in `ctx`. Call it in the default floating-point environment. The
// error names the file, and is RAST_ERROR_UNAVAILABLE if there is no Assimp.
Model *model_load(rast_context *ctx, const char *path, rast_error *error);

// Accepts NULL.
void model_destroy(Model *model);

// Loads Assimp now, for a caller that wants to know early or is about to fork.
bool model_importer_load(rast_error *error);

#endif
