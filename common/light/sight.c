#include "common/light/sight.h"

// A multisampled pixel or a wide line can be shaded for a point just outside the picture. This is
// a whole cell of the table, so that cells still start where blocks of pixels do.
enum { MARGIN = 16 };

// A plane, or a point, in homogeneous coordinates.
typedef struct Quadruple {
    Vector xyz;
    double w;
} Quadruple;

// Where the coordinate of that number is `value` on the screen.
static Quadruple plane_where(const View *view, size_t coordinate, double value) {
    const float *row = view->to_screen.m + coordinate, *w = view->to_screen.m + 3;
    return (Quadruple){{row[0] - value * w[0], row[4] - value * w[4], row[8] - value * w[8]},
                       row[12] - value * w[12]};
}

static Quadruple meet(Quadruple a, Quadruple b, Quadruple c) {
    const Vector bc = cross(b.xyz, c.xyz), ca = cross(c.xyz, a.xyz), ab = cross(a.xyz, b.xyz);
    return (Quadruple){plus(plus(scaled(bc, -a.w), scaled(ca, -b.w)), scaled(ab, -c.w)),
                       dot(a.xyz, bc)};
}

static double side_of(Quadruple plane, Quadruple point) {
    return dot(plane.xyz, point.xyz) + plane.w * point.w;
}

static Box visible_bounds(const View *view, int32_t width, int32_t height) {
    Box bounds = NOWHERE;
    for (unsigned i = 0; i < 8; i++) {
        const Quadruple corner = meet(plane_where(view, 0, i & 1 ? width + MARGIN : -MARGIN),
                                      plane_where(view, 1, i & 2 ? height + MARGIN : -MARGIN),
                                      plane_where(view, 2, i & 4 ? 1 : 0));
        if (!(side_of(plane_where(view, 3, 0), corner) * corner.w > 0)) {
            return EVERYWHERE; // there is no far plane
        }
        bounds = box_union(bounds, box_around(scaled(corner.xyz, 1 / corner.w), 0));
    }
    return box_within(bounds, EVERYWHERE);
}

Sight sight_of_view(const View *view, int32_t width, int32_t height) {
    const Quadruple x = plane_where(view, 0, 0), y = plane_where(view, 1, 0);
    const Quadruple eye = meet(x, y, plane_where(view, 3, 0));
    // An eye that is infinitely far lies on the side where nearness grows.
    const double side = eye.w != 0 ? eye.w : side_of(plane_where(view, 2, 0), eye);
    const double length = eye.w != 0 ? eye.w : copysign(magnitude(eye.xyz), side);
    const rast_vec3 place = vector_narrow(scaled(eye.xyz, length != 0 ? 1 / length : 0));
    const double area = magnitude(cross(x.xyz, y.xyz));
    return (Sight){
        .bounds = visible_bounds(view, width, height),
        .pixel = eye.w == 0 && area > 0 ? fabs((double)view->to_screen.m[15]) / sqrt(area) : 0,
        .eye = {place.x, place.y, place.z, eye.w != 0 ? 1.0F : 0},
        .mirrored = side < 0,
    };
}
