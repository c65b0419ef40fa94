#include "common/base/float_mode.h"
#include "common/mesh/triangulate.h"

#include <math.h>
#include <stdlib.h>

typedef struct Bounds {
    double left, top, right, bottom;
} Bounds;

static bool measure(Bounds *bounds, size_t *total, const rast_contour *contours, size_t count,
                    rast_error *error) {
    *bounds = (Bounds){INFINITY, INFINITY, -INFINITY, -INFINITY};
    *total = 0;
    for (const rast_contour *contour = contours; contour < contours + count; contour++) {
        if (!contour->points || contour->count > RAST_MAX_POLYGON_POINTS - *total) {
            return fail(error, "a polygon has from 3 to %d points", RAST_MAX_POLYGON_POINTS);
        }
        *total += contour->count;
        for (size_t i = 0; i < contour->count; i++) {
            const rast_vec2 point = contour->points[i];
            if (!isfinite(point.x) || !isfinite(point.y)) {
                return fail(error, "a polygon's points must be finite");
            }
            *bounds = (Bounds){fmin(bounds->left, point.x), fmin(bounds->top, point.y),
                               fmax(bounds->right, point.x), fmax(bounds->bottom, point.y)};
        }
    }
    return true;
}

// Scaling by a power of two keeps points that lie on a line on it.
static RingPoint snap(rast_vec2 point, const Bounds *bounds) {
    int exponent;
    frexp(fmax(bounds->right - bounds->left, bounds->bottom - bounds->top), &exponent);
    const double scale = ldexp(RING_RANGE, -exponent);
    return (RingPoint){.x = (int32_t)((point.x - bounds->left) * scale),
                       .y = (int32_t)((point.y - bounds->top) * scale)};
}

// Drops a point that the next one repeats, as when a contour ends with its first point.
static bool add_contour(Rings *rings, Built *built, const rast_contour *contour,
                        const Bounds *bounds, rast_error *error) {
    const size_t first = rings->count;
    for (size_t i = 0; i < contour->count; i++) {
        const rast_vec2 point = contour->points[i];
        const RingPoint here = snap(point, bounds);
        const RingPoint next = snap(contour->points[(i + 1) % contour->count], bounds);
        if (here.x != next.x || here.y != next.y) {
            rings->items[rings->count++] = here;
            built_add_point(
                built, point,
                (rast_vec2){(float)((point.x - bounds->left) / (bounds->right - bounds->left)),
                            (float)((point.y - bounds->top) / (bounds->bottom - bounds->top))});
        }
    }
    rings_close(rings, first);
    return rings->count - first >= 3 || fail(error, "a contour needs 3 different points or more");
}

IN_DEFAULT_FLOAT_MODE Built *fill_contours(const rast_contour *contours, size_t count,
                                           rast_error *error) {
    Bounds bounds;
    size_t total;
    if (!measure(&bounds, &total, contours, count, error)) {
        return NULL;
    }
    Rings rings = {0};
    Built *built = rings_create_built(total, error);
    bool ok = built && (list_reserve(&rings, total + 1) || fail_memory(error));
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_contour(&rings, built, &contours[i], &bounds, error);
    }
    if (!ok || !rings_triangulate(&rings, built, error)) {
        free(built);
        built = NULL;
    }
    free(rings.items);
    return built;
}

rast_geometry *rast_build_polygon(const rast_contour *contours, size_t count, rast_error *error) {
    if (!contours || count == 0) {
        return no_geometry(error, "a polygon needs a contour");
    }
    const FloatMode callers = float_mode_enter();
    Built *built = fill_contours(contours, count, error);
    float_mode_leave(callers);
    return built ? &built->geometry : NULL;
}
