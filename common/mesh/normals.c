// Smooth normals weigh each face by its angle at the vertex, after Thürmer and Wüthrich, "Computing
// vertex normals from polygonal facets" (1998). So they do not depend on how faces are cut up.
#include "common/base/float_mode.h"
#include "common/draw/geometry.h"
#include "common/draw/indices.h"
#include "common/mesh/built.h"
#include "common/mesh/index_list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Vector {
    double x, y, z;
} Vector;

static Vector between(rast_vec3 from, rast_vec3 to) {
    return (Vector){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

static double dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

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
        edges[i] = between(positions[corners[i]], positions[corners[(i + 1) % 3]]);
    }
    const Vector normal = cross(edges[0], edges[1]);
    const double area = sqrt(dot(normal, normal));
    for (size_t i = 0; i < 3 && area > 0 && isfinite(area); i++) {
        const double weight = angle_of(area, -dot(edges[i], edges[(i + 2) % 3])) / area;
        Vector *sum = &sums[shared[corners[i]]];
        *sum = (Vector){sum->x + weight * normal.x, sum->y + weight * normal.y,
                        sum->z + weight * normal.z};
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
static uint32_t *find_shared(const Built *built, rast_normals kind) {
    const size_t count = built->geometry.vertex_count;
    uint32_t *order = calloc(count + 1, sizeof *order);
    for (uint32_t i = 0; order && i < count; i++) {
        order[i] = i;
    }
    if (!order || kind == RAST_NORMALS_FLAT) {
        return order;
    }
    qsort_r(order, count, sizeof *order, compare_positions, built->positions);
    uint32_t *shared = calloc(count + 1, sizeof *shared);
    for (size_t i = 0; shared && i < count; i++) {
        const bool same =
            i > 0 && compare_positions(&order[i], &order[i - 1], built->positions) == 0;
        shared[order[i]] = same ? shared[order[i - 1]] : order[i];
    }
    free(order);
    return shared;
}

static bool compute_normals(Built *built, rast_normals kind, rast_error *error) {
    const rast_geometry *geometry = &built->geometry;
    IndexList triangles;
    if (!index_list_create(&triangles, geometry, geometry->topology, error)) {
        return false;
    }
    uint32_t *shared = find_shared(built, kind);
    Vector *sums = calloc(geometry->vertex_count + 1, sizeof *sums);
    const bool ok = shared && sums;
    for (size_t i = 0; ok && i < triangles.count; i += 3) {
        add_face(sums, shared, built->positions, triangles.indices + i);
    }
    for (size_t i = 0; ok && i < geometry->vertex_count; i++) {
        // Upright geometry has y pointing down, which mirrors it.
        const Vector sum = sums[shared[i]];
        const double length = sqrt(dot(sum, sum)) * (geometry->upright ? -1 : 1);
        built->normals[i] = length == 0
                                ? (rast_vec3){0, 0, 1}
                                : (rast_vec3){(float)(sum.x / length), (float)(sum.y / length),
                                              (float)(sum.z / length)};
    }
    free(triangles.indices);
    free(shared);
    free(sums);
    return ok || fail_memory(error);
}

static Built *copy_vertices(const rast_geometry *source, const VertexChoice *choice,
                            size_t index_count, rast_error *error) {
    const BuiltArrays arrays =
        (source->ids.data ? BUILT_IDS : 0) | (source->slots.data ? BUILT_SLOTS : 0) |
        (source->colors.data ? BUILT_COLORS : 0) | (source->tilings.data ? BUILT_TILINGS : 0);
    Built *built = built_create(choice->count, index_count, arrays, error);
    void *memory = built ? malloc(geometry_bytes(source, choice->count) + 1) : NULL;
    if (!memory) {
        if (built) {
            (void)fail_memory(error);
        }
        free(built);
        return NULL;
    }
    const Vertices vertices = geometry_copy(source, choice, memory);
    void *const copies[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_POSITION] = built->positions, [ATTRIBUTE_UV] = built->uvs,
        [ATTRIBUTE_COLOR] = built->colors,       [ATTRIBUTE_ID] = built->ids,
        [ATTRIBUTE_SLOT] = built->slots,         [ATTRIBUTE_TILING] = built->tilings};
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (copies[i] && vertices.arrays[i]) {
            memcpy(copies[i], vertices.arrays[i], choice->count * ATTRIBUTE_WORDS[i] * 4);
        }
    }
    free(memory);
    built->geometry.vertex_count = choice->count;
    built->geometry.uvs.data = source->uvs.data ? built->uvs : NULL;
    built->geometry.upright = source->upright;
    return built;
}

IN_DEFAULT_FLOAT_MODE Built *copy_with_normals(const rast_geometry *source, rast_normals kind,
                                               rast_error *error) {
    const bool flat = kind == RAST_NORMALS_FLAT;
    IndexList list;
    if (!index_list_create(&list, source, flat ? source->topology : RAST_POINTS, error)) {
        return NULL;
    }
    const VertexChoice choice = flat ? (VertexChoice){.count = list.count, .picks = list.indices}
                                     : (VertexChoice){.count = source->vertex_count};
    Built *built = copy_vertices(source, &choice, list.count, error);
    if (built) {
        built->geometry.topology = flat ? RAST_TRIANGLES : source->topology;
        built->geometry.index_count = list.count;
        for (uint32_t i = 0; i < list.count; i++) {
            built->indices[i] = flat ? i : list.indices[i];
        }
    }
    free(list.indices);
    if (built && !compute_normals(built, kind, error)) {
        free(built);
        return NULL;
    }
    return built;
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
    Built *built = copy_with_normals(geometry, kind, error);
    float_mode_leave(callers);
    return built ? &built->geometry : NULL;
}
