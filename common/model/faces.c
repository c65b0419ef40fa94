#include "common/model/faces.h"

#include <rastrum/shapes.h>

#include <stdlib.h>

// A face as seen along its normal, or some loops of one, end to end.
typedef struct Flat {
    rast_vec2 *points;
    uint32_t *corners;
    size_t count;
} Flat;

// From the first corner, which keeps the numbers small.
static Vector corner_at(const Face *face, size_t index) {
    return minus(face->positions[face->corners[index % face->count]],
                 face->positions[face->corners[0]]);
}

static Vector face_normal(const Face *face) {
    Vector sum = {0};
    for (size_t i = 1; i + 1 < face->count; i++) {
        sum = plus(sum, cross(corner_at(face, i), corner_at(face, i + 1)));
    }
    return sum;
}

// True of all convex faces, and of others whose first corner sees all the rest.
static bool is_fan(const Face *face, Vector normal) {
    for (size_t i = 1; i + 1 < face->count; i++) {
        if (dot(cross(corner_at(face, i), corner_at(face, i + 1)), normal) < 0) {
            return false;
        }
    }
    return true;
}

static void add_fan(const uint32_t *corners, size_t count, uint32_t **indices) {
    for (size_t i = 1; i + 1 < count; i++) {
        *(*indices)++ = corners[0];
        *(*indices)++ = corners[i];
        *(*indices)++ = corners[i + 1];
    }
}

// Dropping an axis keeps points that lie on a line on it. With y down, as the polygon builder has
// it, the face comes out counter-clockwise.
static rast_vec2 flatten(Vector point, Vector normal) {
    if (fabs(normal.z) >= fabs(normal.x) && fabs(normal.z) >= fabs(normal.y)) {
        return (rast_vec2){(float)point.x, (float)(normal.z > 0 ? -point.y : point.y)};
    }
    return flatten((Vector){point.y, point.z, point.x}, (Vector){normal.y, normal.z, normal.x});
}

static bool same_point(rast_vec2 a, rast_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

// False if the contours cross or touch, or if they take more triangles than `room`.
static bool add_filled(const Flat *flat, const rast_contour *contours, size_t count, size_t room,
                       uint32_t **indices) {
    rast_geometry *filled = rast_build_polygon(contours, count, NULL);
    const uint32_t *corners = flat->corners + (contours->points - flat->points);
    const size_t points =
        (size_t)(contours[count - 1].points + contours[count - 1].count - contours->points);
    // If it has dropped no point, its vertices are these.
    const bool ok = filled && filled->vertex_count == points && filled->index_count <= 3 * room;
    for (size_t i = 0; ok && i < filled->index_count; i++) {
        *(*indices)++ = corners[((const uint32_t *)filled->indices)[i]];
    }
    rast_geometry_free(filled);
    return ok;
}

// A face with a hole runs to it and back along one line. Cutting out each stretch that returns to
// where it began leaves the outline and its holes. Uses up `path`, and returns the number of loops.
static size_t split_loops(Flat *path, Flat *loops, rast_contour *contours) {
    size_t count = 0, open = 0; // the start of `path` holds the corners that are in no loop yet
    for (size_t i = 0; i <= path->count; i++) {
        size_t start = 0;
        while (i < path->count && start < open &&
               !same_point(path->points[start], path->points[i])) {
            start++;
        }
        if (start == open && i < path->count) {
            path->points[open] = path->points[i];
            path->corners[open++] = path->corners[i];
            continue;
        }
        if (open - start >= 3) {
            contours[count++] = (rast_contour){loops->points + loops->count, open - start};
            for (size_t k = start; k < open; k++) {
                loops->points[loops->count] = path->points[k];
                loops->corners[loops->count++] = path->corners[k];
            }
        }
        open = start + 1;
    }
    return count;
}

// Loops that touch are filled one by one. One that crosses itself has no right answer.
static void add_concave(Flat *path, Flat *loops, rast_contour *contours, uint32_t **indices) {
    const size_t room = path->count - 2;
    if (add_filled(path, &(rast_contour){path->points, path->count}, 1, room, indices)) {
        return;
    }
    const size_t count = split_loops(path, loops, contours);
    if (count == 0 || add_filled(loops, contours, count, room, indices)) {
        return;
    }
    for (const rast_contour *loop = contours; loop < contours + count; loop++) {
        if (!add_filled(loops, loop, 1, loop->count - 2, indices)) {
            add_fan(loops->corners + (loop->points - loops->points), loop->count, indices);
        }
    }
}

bool face_triangulate(const Face *face, uint32_t **indices) {
    const size_t count = face->count;
    const Vector normal = count > 3 ? face_normal(face) : (Vector){0};
    if (count <= 3 || !isfinite(dot(normal, normal)) || is_fan(face, normal)) {
        add_fan(face->corners, count, indices);
        return true;
    }
    rast_vec2 *points = calloc(2 * count, sizeof *points);
    uint32_t *corners = calloc(2 * count, sizeof *corners);
    rast_contour *contours = calloc(count / 2, sizeof *contours);
    const bool ok = points && corners && contours;
    for (size_t i = 0; ok && i < count; i++) {
        points[i] = flatten(corner_at(face, i), normal);
        corners[i] = face->corners[i];
    }
    if (ok) {
        add_concave(&(Flat){points, corners, count}, &(Flat){points + count, corners + count, 0},
                    contours, indices);
    }
    free(points);
    free(corners);
    free(contours);
    return ok;
}
