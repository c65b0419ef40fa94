// The rect, ring, sphere and box. Like all upright geometry, they are built with y pointing down.
#include "common/base/float_mode.h"
#include "common/draw/maths.h"
#include "common/mesh/built.h"

enum { DEFAULT_SEGMENTS = 64 };

IN_DEFAULT_FLOAT_MODE void add_rect(Built *built, rast_vec2 size, rast_vec2 pivot) {
    for (size_t i = 0; i < 4; i++) {
        const rast_vec2 uv = QUAD_CORNERS[i];
        built_add_point(built, (rast_vec2){(uv.x - pivot.x) * size.x, (uv.y - pivot.y) * size.y},
                        uv);
    }
    built_add_quad(built, 0, 1, 2, 3);
}

rast_geometry *rast_build_rect(rast_vec2 size, rast_vec2 pivot, rast_error *error) {
    Built *built = built_create(4, 6, 0, error);
    if (!built) {
        return NULL;
    }
    const FloatMode callers = float_mode_enter();
    add_rect(built, size, pivot);
    float_mode_leave(callers);
    return &built->geometry;
}

// 0 if the count is out of range.
static uint32_t segment_count(int32_t segments, rast_error *error) {
    if (segments != 0 && (segments < 3 || segments > RAST_MAX_SEGMENTS)) {
        return fail(error, "segments must be from 3 to %d, not %d", RAST_MAX_SEGMENTS, segments);
    }
    return segments ? (uint32_t)segments : DEFAULT_SEGMENTS;
}

// Counter-clockwise from +x. `outer_radius` is what the UVs span.
static void add_rim(Built *built, double radius, double outer_radius, uint32_t segments) {
    const double uv_radius = outer_radius > 0 ? 0.5 * radius / outer_radius : 0;
    for (uint32_t i = 0; i < segments; i++) {
        const SinCos turn = sin_cos_degrees(360.0 * i / segments);
        built_add_point(
            built, (rast_vec2){(float)(radius * turn.cos), (float)(-radius * turn.sin)},
            (rast_vec2){(float)(0.5 + uv_radius * turn.cos), (float)(0.5 - uv_radius * turn.sin)});
    }
}

IN_DEFAULT_FLOAT_MODE void add_ring(Built *built, float radius, float inner, uint32_t segments) {
    add_rim(built, radius, radius, segments);
    add_rim(built, inner, radius, inner > 0 ? segments : 1);
    for (uint32_t i = 0; i < segments; i++) {
        const uint32_t next = (i + 1) % segments;
        if (inner > 0) {
            built_add_quad(built, segments + i, i, next, segments + next);
        } else {
            built_add_triangle(built, segments, i, next);
        }
    }
}

rast_geometry *rast_build_ring(float radius, float inner_radius, int32_t segments,
                               rast_error *error) {
    if (!(inner_radius >= 0 && inner_radius <= radius)) {
        return no_geometry(error, radius >= 0 ? "inner_radius must be from 0 to the radius"
                                              : "the radius must be 0 or more");
    }
    const uint32_t count = segment_count(segments, error);
    Built *built = count ? built_create((size_t)count * 2, (size_t)count * 6, 0, error) : NULL;
    if (!built) {
        return NULL;
    }
    const FloatMode callers = float_mode_enter();
    add_ring(built, radius, inner_radius, count);
    float_mode_leave(callers);
    return &built->geometry;
}

rast_geometry *rast_build_circle(float radius, int32_t segments, rast_error *error) {
    return rast_build_ring(radius, 0, segments, error);
}

// A grid of rings + 1 rows, each with its first vertex twice, since its UV differs at the seam.
IN_DEFAULT_FLOAT_MODE void add_sphere(Built *built, float radius, uint32_t segments,
                                      uint32_t rings) {
    for (uint32_t row = 0; row <= rings; row++) {
        const SinCos down = sin_cos_degrees(180.0 * row / rings);
        for (uint32_t column = 0; column <= segments; column++) {
            const SinCos around = sin_cos_degrees(360.0 * (column % segments) / segments);
            const rast_vec3 normal = {(float)(-down.sin * around.sin), (float)-down.cos,
                                      (float)(-down.sin * around.cos)};
            built_add_vertex(
                built, (rast_vec3){radius * normal.x, radius * normal.y, radius * normal.z},
                (rast_vec2){(float)column / (float)segments, (float)row / (float)rings}, normal);
        }
    }
    for (uint32_t row = 0; row < rings; row++) {
        for (uint32_t column = 0; column < segments; column++) {
            const uint32_t top = row * (segments + 1) + column, bottom = top + segments + 1;
            if (row < rings - 1) {
                built_add_triangle(built, top, bottom, bottom + 1);
            }
            if (row > 0) {
                built_add_triangle(built, top, bottom + 1, top + 1);
            }
        }
    }
}

rast_geometry *rast_build_sphere(float radius, int32_t segments, rast_error *error) {
    if (!(radius >= 0)) {
        return no_geometry(error, "the radius must be 0 or more");
    }
    const uint32_t count = segment_count(segments, error), rings = (count + 1) / 2;
    const size_t vertices = (size_t)(count + 1) * (rings + 1);
    Built *built = count ? built_create(vertices, vertices * 6, 0, error) : NULL;
    if (!built) {
        return NULL;
    }
    const FloatMode callers = float_mode_enter();
    add_sphere(built, radius, count, rings);
    float_mode_leave(callers);
    return &built->geometry;
}

// Halving is exact, so the float mode does not matter.
rast_geometry *rast_build_box(rast_vec3 size, const int32_t *cells, rast_error *error) {
    Built *built = built_create(24, 36, cells ? BUILT_SLOTS : 0, error);
    if (!built) {
        return NULL;
    }
    for (uint32_t face = 0; face < RAST_FACE_COUNT; face++) {
        const rast_vec3 normal = CUBE_FACES[face].normal;
        for (size_t i = 0; i < 4; i++) {
            const rast_vec3 corner = CUBE_FACES[face].corners[i];
            const rast_vec3 position = {(corner.x - 0.5F) * size.x, (0.5F - corner.y) * size.y,
                                        (corner.z - 0.5F) * size.z};
            const uint32_t vertex = built_add_vertex(built, position, QUAD_CORNERS[i],
                                                     (rast_vec3){normal.x, -normal.y, normal.z});
            if (cells) {
                built->slots[vertex] = cells[face];
            }
        }
        built_add_quad(built, 4 * face, 4 * face + 1, 4 * face + 2, 4 * face + 3);
    }
    return &built->geometry;
}
