// Runs an import's steps, and turns Assimp's tree of nodes into a list of parts.
#include "common/base/basics.h"
#include "common/model/import.h"

#include <stdlib.h>

static const struct {
    const char *ending;
    ModelFormat format;
    bool (*prepare)(Import *import);
} PREPARED[] = {
    {".gltf", FORMAT_GLTF, gltf_prepare}, {".glb", FORMAT_GLTF, gltf_prepare},
    {".obj", FORMAT_OBJ, obj_prepare},    {".ply", FORMAT_PLY, ply_prepare},
    {".stl", FORMAT_STL, stl_prepare},
};

static bool prepare(Import *import) {
    Bytes bytes;
    for (size_t i = 0; i < COUNT_OF(PREPARED); i++) {
        if (path_ends_with(import->path, PREPARED[i].ending)) {
            import->format = PREPARED[i].format;
            return PREPARED[i].prepare(import);
        }
    }
    if (!path_is_model(import->path)) {
        return fail(import->error, "the name does not end as a model's does, such as in .glb, "
                                   ".gltf, .obj, .stl or .ply");
    }
    return import_read(import, &bytes, import->path, false) &&
           (bytes.size > 0 || fail(import->error, "the file is empty")) &&
           import_serve(import, import->path, bytes);
}

Matrix matrix_from_assimp(const struct aiMatrix4x4 *rows) {
    return (Matrix){{rows->a1, rows->b1, rows->c1, 0, rows->a2, rows->b2, rows->c2, 0, rows->a3,
                     rows->b3, rows->c3, 0, rows->a4, rows->b4, rows->c4, 1}};
}

static bool place_nodes(Import *import, const struct aiNode *node, const Matrix *outer,
                        size_t depth) {
    if (depth > MAX_NODE_DEPTH + 1) {
        return fail(import->error, "the nodes nest more than %d deep", MAX_NODE_DEPTH);
    }
    const Matrix own = matrix_from_assimp(&node->mTransformation);
    const PlacedNode placed = {node, matrix_multiply(outer, &own)};
    size_t first;
    bool ok = import_number(import, import->node_by_name, node->mName.data, import->nodes.count,
                            &first) &&
              (list_push(&import->nodes, placed) || fail_memory(import->error));
    for (size_t i = 0; ok && i < node->mNumChildren; i++) {
        ok = place_nodes(import, node->mChildren[i], &placed.matrix, depth + 1);
    }
    return ok;
}

// Old tools write names in the code page of their day, which is most often Latin-1.
static const char *keep_as_utf8(Model *model, const char *name, size_t length) {
    json_t *valid = json_stringn(name, length);
    char *kept = arena_alloc(&model->arena, 2 * length + 1), *to = kept;
    for (size_t i = 0; kept && i < length; i++) {
        const uint8_t byte = (uint8_t)name[i];
        if (!valid && byte >= 0x80) {
            *to++ = (char)(0xc0 | byte >> 6);
        }
        *to++ = (char)(valid || byte < 0x80 ? byte : byte & 0xbf);
    }
    if (kept) {
        *to = '\0';
    }
    json_decref(valid);
    return kept;
}

// A node with no name takes the file's.
static bool add_node(Import *import, const struct aiNode *node) {
    const char *name = node->mName.data;
    if (import->format != FORMAT_OTHER) {
        const size_t number = strtoul(name, NULL, 10);
        name = number < import->names.count ? import->names.items[number] : NULL;
    }
    const char *file = path_name(import->path);
    const char *kept = name && *name
                           ? keep_as_utf8(import->model, name, strlen(name))
                           : keep_as_utf8(import->model, file, (size_t)(strrchr(file, '.') - file));
    return (kept && list_push(&import->model->nodes, kept)) || fail_memory(import->error);
}

// An OBJ file may come back to a group, which Assimp then gives as a second node.
static bool number_node(Import *import, json_t *numbers, const struct aiNode *node,
                        size_t *number) {
    const size_t next = import->model->nodes.count;
    *number = next;
    if (import->format == FORMAT_OBJ &&
        !import_number(import, numbers, node->mName.data, next, number)) {
        return false;
    }
    return *number < next || add_node(import, node);
}

// A scale of 0 is how animators hide a node. Its place must not count when the model is framed.
static bool is_hidden(const Matrix *matrix) {
    double size = 0;
    for (size_t i = 0; i < 3; i++) {
        size += magnitude(matrix_column(matrix, i));
    }
    return size == 0;
}

// Each of Assimp's meshes gives up to three: its triangles, its lines and its points.
static bool add_parts(Import *import, const PlacedNode *placed, ImportedMesh *meshes,
                      json_t *numbers) {
    size_t node = SIZE_MAX;
    for (size_t i = 0; i < 3 * (size_t)placed->node->mNumMeshes; i++) {
        const size_t index = placed->node->mMeshes[i / 3], corners = 3 - i % 3;
        const struct aiMesh *mesh =
            index < import->scene->mNumMeshes ? import->scene->mMeshes[index] : NULL;
        if (!mesh || mesh->mMaterialIndex >= import->scene->mNumMaterials) {
            return fail(import->error, "a node's mesh or its material is missing");
        }
        ImportedMesh *imported = &meshes[3 * index + i % 3];
        if (!imported->done && !mesh_import(import, mesh, corners, &placed->matrix, imported)) {
            return false;
        }
        if (!imported->mesh || (!mesh->mNumBones && is_hidden(&placed->matrix))) {
            continue;
        }
        if (node == SIZE_MAX && !number_node(import, numbers, placed->node, &node)) {
            return false;
        }
        const Matrix moved = matrix_moving(imported->origin);
        const ModelPart part = {imported->mesh,
                                mesh->mNumBones ? moved : matrix_multiply(&placed->matrix, &moved),
                                node};
        if (!list_push(&import->model->parts, part)) {
            return fail_memory(import->error);
        }
    }
    return true;
}

static bool gather_parts(Import *import) {
    const Matrix moved = matrix_moving(import->origin);
    const struct aiScene *scene = import->scene;
    ImportedMesh *meshes = import_scratch(import, scene->mNumMeshes, 3 * sizeof *meshes);
    json_t *numbers = json_object();
    bool ok = meshes && (!scene->mRootNode || place_nodes(import, scene->mRootNode, &moved, 0));
    for (size_t i = 0; ok && i < import->nodes.count; i++) {
        ok = add_parts(import, &import->nodes.items[i], meshes, numbers);
    }
    json_decref(numbers);
    return ok &&
           (import->model->parts.count > 0 || fail(import->error, "the model has nothing to draw"));
}

static void end_import(Import *import) {
    assimp_release(import);
    for (size_t i = 0; i < import->blocks.count; i++) {
        free(import->blocks.items[i]);
    }
    free((void *)import->blocks.items);
    free(import->served.items);
    free((void *)import->names.items);
    free(import->materials.items);
    free(import->nodes.items);
    free(import->textures.items);
    free(import->gltf.buffers.items);
    text_free(&import->gltf.floats);
    json_decref(import->gltf.root);
    json_decref(import->said);
    json_decref(import->node_by_name);
    arena_free(&import->scratch);
}

// An error from reading the model's own file names it already.
static void name_the_file(const char *path, rast_error *error) {
    const size_t length = strlen(path);
    if (error && (strncmp(error->message, path, length) != 0 || error->message[length] != ':')) {
        error_prefix(error, "%s", path);
    }
}

Model *model_load(rast_context *ctx, const char *path, rast_error *error) {
    Import import = {.model = calloc(1, sizeof(Model)),
                     .ctx = ctx,
                     .path = path,
                     .error = error,
                     .said = json_object(),
                     .node_by_name = json_object()};
    const bool ok = (import.model || fail_memory(error)) && model_importer_load(error) &&
                    import_add_file(&import, path) && prepare(&import) && assimp_read(&import) &&
                    materials_list_files(&import) && gather_parts(&import);
    end_import(&import);
    if (!ok) {
        name_the_file(path, error);
        model_destroy(import.model);
        return NULL;
    }
    import.model->z_up = import.format == FORMAT_STL || path_ends_with(path, ".3mf") ||
                         path_ends_with(path, ".amf") || path_ends_with(path, ".blend");
    return import.model;
}
