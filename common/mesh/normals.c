// Smooth normals weigh each face by its angle at the vertex, after Thürmer and Wüthrich, "Computing
// vertex normals from polygonal facets" (1998). So they do not depend on how faces are cut up.
#include "common/base/float_mode.h"
#include "common/draw/geometry.h"
#include "common/draw/indices.h"
#include "common/draw/vector.h"
#include "common/mesh/built.h"
#include "common/mesh/index_list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// atan2(y, x) for y above 0, with the same bits on every machine: halves the angle five times, and
// then needs only three terms of the series.
static double angle_of(double y, double x) {
    for (int i = 0; i < 5; i++) {
        x += sqrt(x * x + y * y);
    }
    const double t = y / x;
    return 32 * t * (1 - t * t * (1.0 / 3 - t * t / 5));
}

// A face with no area, or with a corner that is not finite, adds nothing.
static void add_face(Vector *sums, const uint32_t *shared, const rast_vec3 *positions,
                     const uint32_t corners[3]) {
    Vector edges[3];
    for (size_t i = 0; i < 3; i++) {
        edges[i] = minus(vector_widen(positions[corners[(i + 1) % 3]]),
                         vector_widen(positions[corners[i]]));
    }
    const Vector normal = cross(edges[0], edges[1]);
    const double area = magnitude(normal);
    for (size_t i = 0; i < 3 && area > 0 && isfinite(area); i++) {
        const double weight = angle_of(area, -dot(edges[i], edges[(i + 2) % 3])) / area;
        Vector *sum = &sums[shared[corners[i]]];
        *sum = plus(*sum, scaled(normal, weight));
    }
}

// Adding 0 turns -0 into 0, so that equal positions have equal bytes.
static int compare_positions(const void *left, const void *right, void *positions) {
    const rast_vec3 a = ((const rast_vec3 *)positions)[*(const uint32_t *)left];
    const rast_vec3 b = ((const rast_vec3 *)positions)[*(const uint32_t *)right];
    const float coordinates[] = {a.x + 0, a.y + 0, a.z + 0, b.x + 0, b.y + 0, b.z + 0};
    uint32_t bits[6];
    memcpy(bits, coordinates, sizeof bits);
    return memcmp(bits, bits + 3, sizeof bits / 2);
}

// For each vertex, the one whose normal it shares. NULL when memory runs out.
static uint32_t *find_shared(const rast_geometry *geometry, rast_normals kind) {
    const size_t count = geometry->vertex_count;
    void *positions = (void *)geometry->positions.data;
    uint32_t *order = calloc(count + 1, sizeof *order);
    for (uint32_t i = 0; order && i < count; i++) {
        order[i] = i;
    }
    if (!order || kind == RAST_NORMALS_FLAT) {
        return order;
    }
    qsort_r(order, count, sizeof *order, compare_positions, positions);
    uint32_t *shared = calloc(count + 1, sizeof *shared);
    for (size_t i = 0; shared && i < count; i++) {
        const bool same = i > 0 && compare_positions(&order[i], &order[i - 1], positions) == 0;
        shared[order[i]] = same ? shared[order[i - 1]] : order[i];
    }
    free(order);
    return shared;
}

static bool compute_normals(const rast_geometry *geometry, rast_normals kind, rast_vec3 *normals,
                            rast_error *error) {
    IndexList triangles;
    if (!index_list_create(&triangles, geometry, geometry->topology, error)) {
        return false;
    }
    uint32_t *shared = find_shared(geometry, kind);
    Vector *sums = calloc(geometry->vertex_count + 1, sizeof *sums);
    const bool ok = shared && sums;
    for (size_t i = 0; ok && i < triangles.count; i += 3) {
        add_face(sums, shared, geometry->positions.data, triangles.indices + i);
    }
    for (size_t i = 0; ok && i < geometry->vertex_count; i++) {
        // Upright geometry has y pointing down, which mirrors it.
        const Vector sum = scaled(sums[shared[i]], geometry->upright ? -1 : 1);
        normals[i] = magnitude(sum) > 0 ? vector_narrow(unit(sum)) : (rast_vec3){0, 0, 1};
    }
    free(triangles.indices);
    free(shared);
    free(sums);
    return ok || fail_memory(error);
}

// One allocation, like a Built: the copied arrays follow it, then the normals and the indices.
typedef struct Copy {
    rast_geometry geometry;
    rast_attribute attributes[RAST_MAX_ATTRIBUTES];
    rast_vec3 *normals;
    uint32_t *indices;
} Copy;

static Copy *copy_vertices(const rast_geometry *source, const VertexChoice *choice,
                           size_t index_count) {
    const size_t bytes = geometry_bytes(source, choice->count);
    Copy *copy = malloc(sizeof *copy + bytes + choice->count * sizeof(rast_vec3) +
                        index_count * sizeof(uint32_t));
    if (copy) {
        const Vertices vertices = geometry_copy(source, choice, copy + 1);
        copy->normals = (rast_vec3 *)((uint8_t *)(copy + 1) + bytes);
        copy->indices = (uint32_t *)(copy->normals + choice->count);
        copy->geometry = vertices_as_geometry(&vertices, copy->attributes);
        copy->geometry.normals.data = copy->normals;
        copy->geometry.indices = copy->indices;
        copy->geometry.index_count = index_count;
        copy->geometry.upright = source->upright;
    }
    return copy;
}

IN_DEFAULT_FLOAT_MODE Copy *copy_with_normals(const rast_geometry *source, rast_normals kind,
                                              rast_error *error) {
    const bool flat = kind == RAST_NORMALS_FLAT;
    IndexList list;
    if (!index_list_create(&list, source, flat ? source->topology : RAST_POINTS, error)) {
        return NULL;
    }
    const VertexChoice choice = flat ? (VertexChoice){.count = list.count, .picks = list.indices}
                                     : (VertexChoice){.count = source->vertex_count};
    Copy *copy = copy_vertices(source, &choice, list.count);
    if (copy) {
        copy->geometry.topology = flat ? RAST_TRIANGLES : source->topology;
        for (uint32_t i = 0; i < list.count; i++) {
            copy->indices[i] = flat ? i : list.indices[i];
        }
    }
    free(list.indices);
    if (!(copy ? compute_normals(&copy->geometry, kind, copy->normals, error)
               : fail_memory(error))) {
        free(copy);
        return NULL;
    }
    return copy;
}

rast_geometry *rast_build_normals(const rast_geometry *geometry, rast_normals kind,
                                  rast_error *error) {
    if (!geometry || topology_primitive(geometry->topology) != PRIMITIVE_TRIANGLE) {
        return no_geometry(error, "only triangles have normals");
    }
    if (kind != RAST_NORMALS_SMOOTH && kind != RAST_NORMALS_FLAT) {
        return no_geometry(error, "normals are smooth or flat");
    }
    const FloatMode callers = float_mode_enter();
    Copy *copy = copy_with_normals(geometry, kind, error);
    float_mode_leave(callers);
    return copy ? &copy->geometry : NULL;
}
