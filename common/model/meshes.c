// From one of Assimp's meshes to one that can be drawn.
#include "common/base/basics.h"
#include "common/draw/srgb.h"
#include "common/model/box.h"
#include "common/model/faces.h"
#include "common/model/import.h"

#include <rastrum/shapes.h>

// Where the file gives no normals, a corner is smooth if that bends it by less than 30 degrees.
static const double SMOOTH_COSINE = 0.866;

typedef struct Conversion {
    Import *import;
    const struct aiMesh *from;
    size_t corners; // of the primitives that are wanted
    const MaterialSource *source;
    ModelMesh *mesh;
    rast_geometry geometry;
    Vector *posed;
    rast_vec3 *normals; // or NULL
    bool *used;         // for each vertex
    Arena arena;
} Conversion;

static void *allocate(Conversion *conversion, size_t count, size_t size) {
    void *memory = arena_alloc(&conversion->arena, count * size);
    if (!memory) {
        (void)fail_memory(conversion->import->error);
    }
    return memory;
}

// A cloud of points has no faces.
static bool is_cloud(const struct aiMesh *mesh) {
    return !mesh->mFaces || mesh->mNumFaces == 0;
}

// The most indices that the mesh's primitives with that many corners take.
static size_t count_indices(const struct aiMesh *mesh, size_t corners) {
    size_t count = is_cloud(mesh) && corners == 1 ? mesh->mNumVertices : 0;
    for (size_t i = 0; !is_cloud(mesh) && i < mesh->mNumFaces; i++) {
        const size_t given = mesh->mFaces[i].mNumIndices;
        count += min_size(given, 3) == corners ? corners * (given - corners + 1) : 0;
    }
    return count;
}

static bool take_face(const Conversion *conversion, const struct aiFace *face, uint32_t **indices) {
    rast_error *error = conversion->import->error;
    for (size_t i = 0; i < face->mNumIndices; i++) {
        if (face->mIndices[i] >= conversion->from->mNumVertices) {
            return fail(error, "a face has an index out of range");
        }
    }
    if (face->mNumIndices < 3) {
        *indices = mempcpy(*indices, face->mIndices, face->mNumIndices * sizeof **indices);
        return true;
    }
    if (face->mNumIndices > RAST_MAX_POLYGON_POINTS) {
        return fail(error, "a face has more than the limit of %d corners", RAST_MAX_POLYGON_POINTS);
    }
    return face_triangulate(&(Face){conversion->posed, face->mIndices, face->mNumIndices},
                            indices) ||
           fail_memory(error);
}

static bool take_indices(Conversion *conversion, bool mirrored) {
    const struct aiMesh *from = conversion->from;
    const size_t corners = conversion->corners;
    uint32_t *indices = allocate(conversion, conversion->geometry.index_count, sizeof *indices),
             *end = indices;
    conversion->used = allocate(conversion, from->mNumVertices, sizeof(bool));
    if (!indices || !conversion->used) {
        return false;
    }
    for (uint32_t i = 0; i < (is_cloud(from) ? from->mNumVertices : from->mNumFaces); i++) {
        const struct aiFace *face = is_cloud(from) ? &(struct aiFace){1, &i} : &from->mFaces[i];
        if (min_size(face->mNumIndices, 3) == corners && !take_face(conversion, face, &end)) {
            return false;
        }
    }
    for (uint32_t *triangle = indices; mirrored && corners == 3 && triangle < end; triangle += 3) {
        memcpy(triangle, (const uint32_t[]){triangle[1], triangle[0]}, 2 * sizeof *triangle);
    }
    memset(conversion->used, 0, from->mNumVertices * sizeof(bool));
    for (const uint32_t *index = indices; index < end; index++) {
        conversion->used[*index] = true;
    }
    conversion->geometry.indices = indices;
    conversion->geometry.index_count = (size_t)(end - indices);
    conversion->geometry.topology =
        corners == 3 ? RAST_TRIANGLES : (corners == 2 ? RAST_LINES : RAST_POINTS);
    return true;
}

static bool is_drawn(const Conversion *conversion, size_t vertex) {
    const Vector point = conversion->posed[vertex];
    return conversion->used[vertex] && isfinite(point.x + point.y + point.z);
}

static bool take_positions(Conversion *conversion, Vector *origin) {
    const size_t count = conversion->from->mNumVertices;
    ModelMesh *mesh = conversion->mesh;
    Box box = EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        if (is_drawn(conversion, i)) {
            box_add(&box, conversion->posed[i]);
            mesh->point_count++;
        }
    }
    *origin = box_is_far(&box) ? box_center(&box) : (Vector){0};
    mesh->center = minus(box_center(&box), *origin);
    rast_vec3 *positions = allocate(conversion, count, sizeof *positions);
    rast_vec3 *points =
        arena_alloc(&conversion->import->model->arena, (mesh->point_count + 1) * sizeof *points);
    if (!positions || !points) {
        return fail_memory(conversion->import->error);
    }
    mesh->points = points;
    for (size_t i = 0; i < count; i++) {
        positions[i] = vector_narrow(minus(conversion->posed[i], *origin));
        if (is_drawn(conversion, i)) {
            *points++ = positions[i];
        }
    }
    conversion->geometry.positions.data = positions;
    return true;
}

static bool take_uvs(Conversion *conversion, const MaterialSource *source) {
    const struct aiMesh *from = conversion->from;
    conversion->geometry.uvs.data = NULL;
    const struct aiVector3D *given = source->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS
                                         ? from->mTextureCoords[source->uv_set]
                                         : NULL;
    if (!given) {
        return !source->material.texture ||
               import_warn(conversion->import, "a mesh has a texture but no UVs for it");
    }
    rast_vec2 *uvs = allocate(conversion, from->mNumVertices, sizeof *uvs);
    const double *u = source->uv_rows[0], *v = source->uv_rows[1];
    for (size_t i = 0; uvs && i < from->mNumVertices; i++) {
        uvs[i] = (rast_vec2){(float)(u[0] * given[i].x + u[1] * given[i].y + u[2]),
                             (float)(v[0] * given[i].x + v[1] * given[i].y + v[2])};
    }
    conversion->geometry.uvs.data = uvs;
    return uvs != NULL;
}

// glTF's are in linear light. The others' are in sRGB, and sometimes count to 255.
static bool take_colors(Conversion *conversion) {
    const struct aiMesh *from = conversion->from;
    const struct aiColor4D *given = from->mColors[0];
    if (!given) {
        return true;
    }
    const bool gltf = conversion->import->format == FORMAT_GLTF;
    const bool alpha = gltf && conversion->source->material.alpha != ALPHA_OPAQUE &&
                       gltf_colors_have_alpha(conversion->import, from);
    float one = 1;
    for (size_t i = 0; !gltf && i < from->mNumVertices; i++) {
        one = given[i].r > 2 || given[i].g > 2 || given[i].b > 2 ? 255 : one;
    }
    float(*colors)[4] = allocate(conversion, from->mNumVertices, sizeof *colors);
    for (size_t i = 0; colors && i < from->mNumVertices; i++) {
        const float rgb[3] = {given[i].r, given[i].g, given[i].b};
        for (size_t k = 0; k < 3; k++) {
            colors[i][k] = gltf ? (float)srgb_encode(saturate(rgb[k])) : saturate(rgb[k] / one);
        }
        colors[i][3] = alpha ? given[i].a : 1;
    }
    conversion->geometry.colors.data = colors;
    return colors != NULL;
}

// Assimp leaves zeros where only some faces have normals. Then none is used.
static void take_normals(Conversion *conversion) {
    size_t missing = 0;
    for (size_t i = 0; conversion->normals && i < conversion->from->mNumVertices; i++) {
        const Vector normal = vector_widen(conversion->normals[i]);
        const bool usable = magnitude(normal) > 0 && isfinite(magnitude(normal));
        conversion->normals[i] = usable ? vector_narrow(unit(normal)) : (rast_vec3){0, 0, 1};
        missing += !usable && conversion->used[i];
    }
    // A few are the corners of faces with no area.
    const bool trusted = missing <= conversion->mesh->point_count / 100;
    conversion->geometry.normals.data = trusted ? conversion->normals : NULL;
}

// glTF and STL call for flat faces. Other formats leave it open, so edges are kept only if sharp.
static rast_geometry *with_normals(const Import *import, const rast_geometry *geometry) {
    rast_geometry *flat = rast_build_normals(geometry, RAST_NORMALS_FLAT, import->error);
    if (!flat || import->format == FORMAT_GLTF || import->format == FORMAT_STL) {
        return flat;
    }
    rast_geometry *smooth = rast_build_normals(geometry, RAST_NORMALS_SMOOTH, import->error);
    if (!smooth) {
        rast_geometry_free(flat);
        return NULL;
    }
    const uint32_t *indices = geometry->indices;
    const rast_vec3 *blended = smooth->normals.data;
    rast_vec3 *corners = (rast_vec3 *)flat->normals.data;
    size_t sharp = 0;
    for (size_t i = 0; i < flat->vertex_count; i++) {
        const bool gentle =
            dot(vector_widen(corners[i]), vector_widen(blended[indices[i]])) > SMOOTH_COSINE;
        corners[i] = gentle ? blended[indices[i]] : corners[i];
        sharp += !gentle;
    }
    rast_geometry_free(sharp ? smooth : flat);
    return sharp ? flat : smooth;
}

static rast_mesh *create_mesh(Import *import, const rast_geometry *geometry) {
    if (!list_reserve(&import->model->meshes, 1)) {
        (void)fail_memory(import->error);
        return NULL;
    }
    rast_mesh *mesh = rast_mesh_create(import->ctx, geometry, import->error);
    return mesh && list_push(&import->model->meshes, mesh) ? mesh : NULL;
}

static bool make_glow(Conversion *conversion) {
    const MaterialSource *glow = conversion->source->glow;
    if (!glow || !glow->material.texture) {
        return true;
    }
    conversion->geometry.colors.data = conversion->geometry.normals.data = NULL;
    conversion->mesh->glow = glow->material;
    conversion->mesh->glow_mesh =
        take_uvs(conversion, glow) ? create_mesh(conversion->import, &conversion->geometry) : NULL;
    return conversion->mesh->glow_mesh != NULL;
}

static bool make_mesh(Conversion *conversion) {
    Import *import = conversion->import;
    const rast_geometry *geometry = &conversion->geometry;
    ModelMesh *mesh = conversion->mesh;
    const bool triangles = geometry->topology == RAST_TRIANGLES;
    mesh->topology = geometry->topology;
    mesh->material = conversion->source->material;
    mesh->material.unlit |= !triangles && !geometry->normals.data;
    if (!mesh->material.color.set) {
        mesh->material.color = rast_rgba(1, 1, 1, 1);
        mesh->uncolored = !geometry->colors.data && !mesh->material.texture;
    }
    rast_geometry *built = NULL;
    if (triangles && !geometry->normals.data) {
        geometry = built = with_normals(import, geometry);
    }
    mesh->mesh = geometry ? create_mesh(import, geometry) : NULL;
    rast_geometry_free(built);
    return mesh->mesh != NULL;
}

static bool convert(Conversion *conversion, const Matrix *placed, ImportedMesh *imported) {
    Import *import = conversion->import;
    const struct aiMesh *from = conversion->from;
    const bool has_normals = from->mNormals && import->format != FORMAT_STL;
    conversion->posed = allocate(conversion, from->mNumVertices, sizeof(Vector));
    conversion->normals =
        has_normals ? allocate(conversion, from->mNumVertices, sizeof(rast_vec3)) : NULL;
    bool mirrored;
    if (!conversion->posed || (has_normals && !conversion->normals) ||
        !pose_mesh(import, from, placed, conversion->posed, conversion->normals, &mirrored) ||
        !take_indices(conversion, mirrored) || !take_positions(conversion, &imported->origin)) {
        return false;
    }
    if (conversion->mesh->point_count == 0) {
        return true;
    }
    imported->mesh = conversion->mesh;
    take_normals(conversion);
    return take_uvs(conversion, conversion->source) && take_colors(conversion) &&
           make_mesh(conversion) && make_glow(conversion);
}

bool mesh_import(Import *import, const struct aiMesh *mesh, size_t corners, const Matrix *placed,
                 ImportedMesh *imported) {
    imported->done = true;
    const size_t indices = count_indices(mesh, corners);
    if (indices == 0 || mesh->mNumVertices == 0 || !mesh->mVertices) {
        return true;
    }
    Conversion conversion = {
        .import = import,
        .from = mesh,
        .corners = corners,
        .source = material_for(import, mesh),
        .mesh = arena_copy(&import->model->arena, &(ModelMesh){0}, sizeof(ModelMesh)),
        .geometry = {.vertex_count = mesh->mNumVertices, .index_count = indices},
    };
    const bool ok = conversion.source && (conversion.mesh || fail_memory(import->error)) &&
                    convert(&conversion, placed, imported);
    arena_free(&conversion.arena);
    return ok;
}
