// What is there with or without the importer.
#include "common/model/model.h"

#include "common/base/basics.h"
#include "common/file/file.h"

#include <stdlib.h>

// Known here, so that telling a model from a scene does not load Assimp. Formats that hold only
// motion are left out, as are endings that say nothing, such as .xml.
static const char *const ENDINGS[] = {
    ".glb",  ".gltf", ".obj",  ".stl",  ".ply", ".fbx", ".dae",  ".3ds",  ".3mf",      ".off",
    ".3d",   ".ac",   ".ac3d", ".acc",  ".amf", ".ase", ".ask",  ".b3d",  ".blend",    ".assbin",
    ".bsp",  ".cob",  ".dxf",  ".enff", ".hmp", ".ifc", ".iqm",  ".irr",  ".irrmesh",  ".ifczip",
    ".lwo",  ".lws",  ".lxo",  ".md2",  ".md3", ".mdc", ".mdl",  ".mesh", ".mesh.xml", ".md5mesh",
    ".ms3d", ".ndo",  ".nff",  ".ogex", ".pk3", ".pmx", ".q3o",  ".q3s",  ".raw",      ".sib",
    ".smd",  ".step", ".stp",  ".ter",  ".x",   ".x3d", ".x3db", ".xgl",  ".zae",      ".zgl",
};

bool path_is_model(const char *path) {
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        if (path_ends_with(path, ENDINGS[i])) {
            return true;
        }
    }
    return false;
}

void model_destroy(Model *model) {
    if (!model) {
        return;
    }
    for (size_t i = 0; i < model->meshes.count; i++) {
        rast_mesh_destroy(model->meshes.items[i]);
    }
    for (size_t i = 0; i < model->textures.count; i++) {
        rast_texture_destroy(model->textures.items[i]);
    }
    free((void *)model->meshes.items);
    free((void *)model->textures.items);
    free(model->parts.items);
    free((void *)model->nodes.items);
    free((void *)model->files.items);
    free((void *)model->warnings.items);
    arena_free(&model->arena);
    free(model);
}
