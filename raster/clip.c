// Sutherland-Hodgman clipping. Each cut is computed from the inside end of its edge, so the two
// triangles that share an edge get the same new vertex, and no crack opens between them.
#include "raster/clip.h"

#include <math.h>

enum { X, Y, Z, W };
enum { PLANE_COUNT = 6, MADE_BY_CLIPPING = 3 };

typedef double Doubles __attribute__((vector_size(32)));

typedef struct Point {
    double position[4];
    double weights[3]; // of the primitive's corners
    size_t corner;     // the one that it is, or MADE_BY_CLIPPING
} Point;

// Inside is where side * (position[axis] - limit * w) is not negative.
typedef struct Plane {
    size_t axis;
    double side, limit;
} Plane;

typedef struct Volume {
    Plane planes[PLANE_COUNT];
} Volume;

// The depth range, and a box that reaches this far from the target's centre.
static Volume volume_around(const rast_target *target, double reach_x, double reach_y) {
    const double x = target->width / 2.0;
    const double y = target->height / 2.0;
    return (Volume){{{Z, -1, 1},
                     {Z, 1, 0},
                     {X, 1, x - reach_x},
                     {X, -1, x + reach_x},
                     {Y, 1, y - reach_y},
                     {Y, -1, y + reach_y}}};
}

static double distance_inside(const Point *point, const Plane *plane) {
    return plane->side * (point->position[plane->axis] - plane->limit * point->position[W]);
}

static bool load_point(const Assembly *assembly, uint32_t number, size_t corner, Point *point) {
    const Quad p = assembly->positions.items[number];
    *point = (Point){.position = {p[X], p[Y], p[Z], p[W]}, .corner = corner};
    point->weights[corner] = 1;
    return isfinite(point->position[X] + point->position[Y] + point->position[Z] +
                    point->position[W]);
}

static Point cut(const Point *inside, const Point *outside, const Plane *plane) {
    const double in = distance_inside(inside, plane);
    const double out = distance_inside(outside, plane);
    const double near_share = out / (out - in);
    const double far_share = in / (in - out);
    Point point = {.corner = MADE_BY_CLIPPING};
    for (size_t i = 0; i < 4; i++) {
        point.position[i] = inside->position[i] * near_share + outside->position[i] * far_share;
    }
    for (size_t i = 0; i < 3; i++) {
        point.weights[i] = inside->weights[i] * near_share + outside->weights[i] * far_share;
    }
    // Between huge coordinates the sum above has lost all its digits, but this one is known.
    point.position[plane->axis] = plane->limit * point.position[W];
    return point;
}

static size_t clip_polygon(Point *points, size_t count, const Plane *plane) {
    Point kept[MAX_NEW_VERTICES + 1];
    size_t kept_count = 0;
    for (size_t i = 0; i < count && kept_count < MAX_NEW_VERTICES; i++) {
        const Point *a = &points[i];
        const Point *b = &points[(i + 1) % count];
        const bool a_inside = distance_inside(a, plane) >= 0;
        if (a_inside) {
            kept[kept_count++] = *a;
        }
        if (a_inside != (distance_inside(b, plane) >= 0)) {
            kept[kept_count++] = a_inside ? cut(a, b, plane) : cut(b, a, plane);
        }
    }
    kept_count = min_size(kept_count, MAX_NEW_VERTICES);
    memcpy(points, kept, kept_count * sizeof *points);
    return kept_count;
}

uint32_t add_mixed_vertex(Chunk *chunk, Quad screen, const uint32_t corners[3],
                          const double weights[3]) {
    const uint32_t number = add_vertex(chunk);
    Quad *vertex = vertex_at(chunk, number);
    vertex[0] = screen;
    const Quad *a = vertex_at(chunk, corners[0]);
    const Quad *b = vertex_at(chunk, corners[1]);
    const Quad *c = vertex_at(chunk, corners[2]);
    for (size_t quad = 1; quad < chunk->stride; quad++) {
        // As differences, so that a constant stays exact.
        const Doubles base = __builtin_convertvector(a[quad], Doubles);
        const Doubles mixed = base +
                              (__builtin_convertvector(b[quad], Doubles) - base) * weights[1] +
                              (__builtin_convertvector(c[quad], Doubles) - base) * weights[2];
        vertex[quad] = __builtin_convertvector(mixed, Quad);
    }
    return number;
}

static bool needs_clipping(const Chunk *chunk, uint32_t number) {
    return ((IntQuad)*vertex_at(chunk, number))[VERTEX_X] == NEEDS_CLIPPING;
}

static int32_t snap(double pixels, const Plane *low, const Plane *high) {
    return (int32_t)rint(fmin(fmax(pixels, low->limit), high->limit) * SUBPIXELS);
}

// False for a point so near the eye that it has no place on the screen.
static bool place_point(Chunk *chunk, const Volume *volume, const Point *point,
                        const uint32_t corners[3], uint32_t *number) {
    if (point->corner != MADE_BY_CLIPPING && !needs_clipping(chunk, corners[point->corner])) {
        *number = corners[point->corner];
        return true;
    }
    const double *p = point->position;
    if (!(p[W] > LEAST_W)) {
        return false;
    }
    const IntQuad place = {snap(p[X] / p[W], &volume->planes[2], &volume->planes[3]),
                           snap(p[Y] / p[W], &volume->planes[4], &volume->planes[5])};
    const Quad depth = {0, 0, saturate((float)(p[Z] / p[W])), (float)(1 / p[W])};
    *number = add_mixed_vertex(chunk, (Quad)(place | (IntQuad)depth), corners, point->weights);
    return true;
}

// Most triangles that need clipping lie wholly behind the eye or beside the picture.
static bool out_of_sight(const Point points[3], const rast_target *target) {
    const Volume seen = volume_around(target, target->width / 2.0 + 1, target->height / 2.0 + 1);
    for (const Plane *plane = seen.planes; plane < seen.planes + PLANE_COUNT; plane++) {
        if (distance_inside(&points[0], plane) < 0 && distance_inside(&points[1], plane) < 0 &&
            distance_inside(&points[2], plane) < 0) {
            return true;
        }
    }
    return false;
}

static void clip_triangle(Assembly *assembly, const Triangle *triangle) {
    Point points[MAX_NEW_VERTICES];
    for (size_t i = 0; i < 3; i++) {
        if (!load_point(assembly, triangle->corners[i], i, &points[i])) {
            return;
        }
    }
    if (out_of_sight(points, assembly->wave->target)) {
        return;
    }
    const Volume volume = volume_around(assembly->wave->target, GUARD_BAND, GUARD_BAND);
    size_t count = 3;
    for (size_t i = 0; i < PLANE_COUNT; i++) {
        count = clip_polygon(points, count, &volume.planes[i]);
    }
    uint32_t numbers[MAX_NEW_VERTICES];
    for (size_t i = 0; i < count; i++) {
        if (!place_point(assembly->chunk, &volume, &points[i], triangle->corners, &numbers[i])) {
            return;
        }
    }
    // Values are interpolated from a triangle's first corner, so the fan starts at the farthest.
    // From a near one, 1/w in the distance would be a small difference of large numbers.
    size_t hub = 0;
    for (size_t i = 1; i < count; i++) {
        hub = points[i].position[W] > points[hub].position[W] ? i : hub;
    }
    for (size_t i = hub + 2; i < hub + count; i++) {
        assembly->clipped.items[assembly->clipped.count++] = (Triangle){
            {numbers[hub], numbers[(i - 1) % count], numbers[i % count]}, triangle->flat};
    }
}

bool clip_line(Assembly *assembly, uint32_t ends[2]) {
    Chunk *chunk = assembly->chunk;
    if (!needs_clipping(chunk, ends[0]) && !needs_clipping(chunk, ends[1])) {
        return true;
    }
    const uint32_t corners[3] = {ends[0], ends[1], ends[1]};
    Point points[2];
    if (!load_point(assembly, ends[0], 0, &points[0]) ||
        !load_point(assembly, ends[1], 1, &points[1])) {
        return false;
    }
    const Volume volume = volume_around(assembly->wave->target, GUARD_BAND, GUARD_BAND);
    for (const Plane *plane = volume.planes; plane < volume.planes + PLANE_COUNT; plane++) {
        const bool outside[2] = {distance_inside(&points[0], plane) < 0,
                                 distance_inside(&points[1], plane) < 0};
        if (outside[0] && outside[1]) {
            return false;
        }
        if (outside[0] || outside[1]) {
            points[outside[1]] = cut(&points[outside[0]], &points[outside[1]], plane);
        }
    }
    return place_point(chunk, &volume, &points[0], corners, &ends[0]) &&
           place_point(chunk, &volume, &points[1], corners, &ends[1]);
}

static const DrawState *state_of(const Assembly *assembly, const Triangle *primitive) {
    const IntQuad flat = (IntQuad)assembly->chunk->flats.items[primitive->flat >> DROP_BITS];
    return assembly->wave->pipelines->all.items[flat[FLAT_PIPELINE]].state;
}

// Bits for the sides on which a vertex lies outside; none if it needs no clipping.
static int32_t outside_bits(const Chunk *chunk, uint32_t number) {
    const IntQuad vertex = (IntQuad)*vertex_at(chunk, number);
    return vertex[VERTEX_X] == NEEDS_CLIPPING ? vertex[VERTEX_Y] | NEEDS_CLIPPING : 0;
}

bool clip_primitives(Assembly *assembly) {
    Chunk *chunk = assembly->chunk;
    chunk->vertex_count = (uint32_t)assembly->positions.count;
    for (size_t i = 0; i < assembly->primitives.count; i++) {
        if (!list_reserve(&assembly->clipped, MAX_NEW_TRIANGLES) ||
            !list_reserve(&chunk->vertices, MAX_NEW_VERTICES * chunk->stride)) {
            return false;
        }
        const Triangle *primitive = &assembly->primitives.items[i];
        const int32_t a = outside_bits(chunk, primitive->corners[0]);
        const int32_t b = outside_bits(chunk, primitive->corners[1]);
        const int32_t c = outside_bits(chunk, primitive->corners[2]);
        if (a & b & c & ~NEEDS_CLIPPING) {
            continue;
        }
        const DrawState *state = assembly->has_strokes ? state_of(assembly, primitive) : NULL;
        if (state && (state->primitive != PRIMITIVE_TRIANGLE || state->wireframe)) {
            add_stroke(assembly, primitive, state);
        } else if (a | b | c) {
            clip_triangle(assembly, primitive);
        } else {
            assembly->clipped.items[assembly->clipped.count++] = *primitive;
        }
    }
    return true;
}
