// A mesh at rest: with its morph targets at their default weights, and its bones where the file's
// nodes put them. That is not always how its vertices are stored.
#include "common/model/import.h"

#include <stdlib.h>

// The bones' pull on one vertex.
typedef struct Pull {
    Vector position, normal;
    double weight;
} Pull;

static Vector from_assimp(struct aiVector3D a) {
    return (Vector){a.x, a.y, a.z};
}

// Assimp gives each target as a whole mesh. Only for glTF is its weight the default one.
static Vector morphed(const Import *import, const struct aiMesh *mesh, size_t vertex, bool normal) {
    const Vector base = from_assimp((normal ? mesh->mNormals : mesh->mVertices)[vertex]);
    Vector sum = base;
    for (size_t i = 0; import->format == FORMAT_GLTF && i < mesh->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[i];
        const struct aiVector3D *values = normal ? target->mNormals : target->mVertices;
        if (values && target->mWeight != 0) {
            sum = plus(sum, scaled(minus(from_assimp(values[vertex]), base), target->mWeight));
        }
    }
    return sum;
}

// By the cofactors, which keep a normal square to a stretched surface.
static Vector move_normal(const Matrix *matrix, Vector normal) {
    const Vector x = matrix_column(matrix, 0), y = matrix_column(matrix, 1),
                 z = matrix_column(matrix, 2);
    const Vector moved = plus(plus(scaled(cross(y, z), normal.x), scaled(cross(z, x), normal.y)),
                              scaled(cross(x, y), normal.z));
    const double length = magnitude(moved);
    return length > 0 ? scaled(moved, (matrix_mirrors(matrix) ? -1 : 1) / length) : moved;
}

static void add_pull(Pull *pull, const Matrix *matrix, double weight, Vector position,
                     const rast_vec3 *normal) {
    pull->position = plus(pull->position, scaled(matrix_apply(matrix, position), weight));
    if (normal) {
        pull->normal =
            plus(pull->normal, scaled(move_normal(matrix, vector_widen(*normal)), weight));
    }
    pull->weight += weight;
}

static Matrix bone_matrix(const Import *import, const struct aiBone *bone, const Matrix *placed) {
    const json_t *node = json_object_get(import->node_by_name, bone->mName.data);
    const Matrix to_bone = matrix_from_assimp(&bone->mOffsetMatrix);
    return node ? matrix_multiply(&import->nodes.items[json_integer_value(node)].matrix, &to_bone)
                : *placed;
}

bool pose_mesh(Import *import, const struct aiMesh *mesh, const Matrix *placed, Vector *positions,
               rast_vec3 *normals, bool *mirrored) {
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        positions[i] = morphed(import, mesh, i, false);
        if (normals) {
            normals[i] = vector_narrow(morphed(import, mesh, i, true));
        }
    }
    *mirrored = false;
    if (mesh->mNumBones == 0 || mesh->mNumVertices == 0) {
        return true;
    }
    Pull *pulls = calloc(mesh->mNumVertices, sizeof *pulls);
    if (!pulls) {
        return fail_memory(import->error);
    }
    double mirroring = 0; // the weight of the bones that mirror, less that of the others
    for (size_t i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        const Matrix matrix = bone_matrix(import, bone, placed);
        const double vote = matrix_mirrors(&matrix) ? 1 : -1;
        for (size_t k = 0; k < bone->mNumWeights; k++) {
            const size_t at = bone->mWeights[k].mVertexId;
            const double weight = bone->mWeights[k].mWeight;
            if (at < mesh->mNumVertices) {
                add_pull(&pulls[at], &matrix, weight, positions[at], normals ? &normals[at] : NULL);
                mirroring += vote * weight;
            }
        }
    }
    *mirrored = mirroring > 0;
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        if (!(pulls[i].weight > 0)) {
            pulls[i] = (Pull){0};
            add_pull(&pulls[i], placed, 1, positions[i], normals ? &normals[i] : NULL);
        }
        positions[i] = scaled(pulls[i].position, 1 / pulls[i].weight);
        if (normals) {
            normals[i] = vector_narrow(scaled(pulls[i].normal, 1 / pulls[i].weight));
        }
    }
    free(pulls);
    return true;
}
