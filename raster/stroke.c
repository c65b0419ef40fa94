// Points and lines, as pairs of triangles that cover the pixels that OpenGL's rules give them.
#include "raster/clip.h"

#include <math.h>
#include <stdlib.h>

enum { HALF_PIXEL = SUBPIXELS / 2 };

// In subpixels.
typedef struct Spot {
    int32_t at[2];
} Spot;

static Spot spot_of(const Chunk *chunk, uint32_t number) {
    const IntQuad vertex = (IntQuad)*vertex_at(chunk, number);
    return (Spot){{vertex[VERTEX_X], vertex[VERTEX_Y]}};
}

// Without a call into the C library. Only for values that fit.
static int32_t round_to_even(double value) {
    const double shifter = 0x1.8p52;
    return (int32_t)((value + shifter) - shifter);
}

// Adds a vertex at `spot` with the values that the line has a share `t` of the way across the
// screen. `t` may lie a little beyond an end.
static uint32_t add_line_vertex(Chunk *chunk, const uint32_t ends[2], double t, Spot spot) {
    const Quad a = *vertex_at(chunk, ends[0]);
    const Quad b = *vertex_at(chunk, ends[1]);
    const double from = a[VERTEX_INVERSE_W];
    const double to = b[VERTEX_INVERSE_W];
    if (from + (to - from) * t < 0.5 * (from < to ? from : to)) { // too near the vanishing point
        t = t < 0 ? 0 : 1;
    }
    const double inverse_w = from + (to - from) * t;
    const double nearness = a[VERTEX_NEARNESS] + (b[VERTEX_NEARNESS] - a[VERTEX_NEARNESS]) * t;
    const IntQuad place = {spot.at[0], spot.at[1]};
    const Quad depth = {0, 0, (float)nearness, (float)inverse_w};
    return add_mixed_vertex(chunk, (Quad)(place | (IntQuad)depth),
                            (uint32_t[]){ends[0], ends[1], ends[1]},
                            (double[]){0, t * to / inverse_w, 0});
}

// Adds a copy of a vertex, moved across the screen.
static uint32_t add_moved_vertex(Chunk *chunk, uint32_t number, int32_t x, int32_t y) {
    const Quad *from = vertex_at(chunk, number);
    const uint32_t copy = add_vertex(chunk);
    Quad *to = vertex_at(chunk, copy);
    to[0] = (Quad)((IntQuad)from[0] + (IntQuad){x, y});
    for (size_t quad = 1; quad < chunk->stride; quad++) {
        to[quad] = from[quad];
    }
    return copy;
}

// The parallelogram that one side sweeps out when it moves by `across`.
static void add_band(Assembly *assembly, uint32_t start, uint32_t end, Spot across, uint32_t flat) {
    const uint32_t far_start = add_moved_vertex(assembly->chunk, start, across.at[0], across.at[1]);
    const uint32_t far_end = add_moved_vertex(assembly->chunk, end, across.at[0], across.at[1]);
    Triangles *triangles = &assembly->clipped;
    triangles->items[triangles->count++] = (Triangle){{start, far_start, far_end}, flat};
    triangles->items[triangles->count++] = (Triangle){{start, far_end, end}, flat};
}

static void add_point(Assembly *assembly, uint32_t number, uint32_t flat, float size) {
    Chunk *chunk = assembly->chunk;
    if (spot_of(chunk, number).at[0] == NEEDS_CLIPPING) {
        return;
    }
    const int32_t half = max_i32(round_to_even((double)size * HALF_PIXEL), HALF_PIXEL);
    const uint32_t left = add_moved_vertex(chunk, number, -half, -half);
    const uint32_t right = add_moved_vertex(chunk, number, half, -half);
    add_band(assembly, left, right, (Spot){{0, 2 * half}}, flat);
}

// GL breaks a tie by moving the line a little to the left.
static bool in_diamond(Spot spot) {
    const int32_t x = (spot.at[0] & (SUBPIXELS - 1)) - HALF_PIXEL;
    const int32_t y = (spot.at[1] & (SUBPIXELS - 1)) - HALF_PIXEL;
    return abs(x) + abs(y) - (x > 0) < HALF_PIXEL;
}

// A line draws the pixels whose diamond it leaves. Along its major axis those are the ones whose
// centre it passes, except that a diamond which holds an end counts as not yet passed.
static int32_t pixel_edge_at_end(Spot end, size_t major, bool forwards) {
    const int32_t at = end.at[major];
    const int32_t pixel = in_diamond(end) ? (at >> SUBPIXEL_BITS) + !forwards
                                          : (at + HALF_PIXEL - 1) >> SUBPIXEL_BITS;
    return pixel * SUBPIXELS;
}

// A parallelogram with a whole number of pixels in each column or row.
static void add_aliased_line(Assembly *assembly, const uint32_t ends[2], uint32_t flat,
                             const Spot spots[2], float width) {
    const int32_t delta[2] = {spots[1].at[0] - spots[0].at[0], spots[1].at[1] - spots[0].at[1]};
    const size_t major = abs(delta[1]) > abs(delta[0]);
    const size_t minor = 1 - major;
    Spot across = {{0, 0}};
    across.at[minor] = max_i32((int32_t)(width + 0.5F), 1) * SUBPIXELS;
    const int32_t half = across.at[minor] / 2;
    uint32_t side[2];
    for (size_t i = 0; i < 2; i++) {
        Spot spot = spots[i]; // a wide line is its first row of pixels, repeated
        spot.at[minor] -= half - HALF_PIXEL;
        spot.at[major] = pixel_edge_at_end(spot, major, delta[major] > 0);
        const double share = (double)(spot.at[major] - spots[0].at[major]) / delta[major];
        spot.at[minor] = spots[0].at[minor] + round_to_even(share * delta[minor]) - half;
        side[i] = add_line_vertex(assembly->chunk, ends, share, spot);
    }
    add_band(assembly, side[0], side[1], across, flat);
}

static void add_line(Assembly *assembly, uint32_t from, uint32_t to, uint32_t flat, float width) {
    uint32_t ends[2] = {from, to};
    if (!clip_line(assembly, ends)) {
        return;
    }
    const Spot spots[2] = {spot_of(assembly->chunk, ends[0]), spot_of(assembly->chunk, ends[1])};
    const double dx = spots[1].at[0] - spots[0].at[0];
    const double dy = spots[1].at[1] - spots[0].at[1];
    if (dx == 0 && dy == 0) {
        return;
    }
    if (assembly->wave->target->samples == 1) {
        add_aliased_line(assembly, ends, flat, spots, width);
        return;
    }
    const double scale = (double)width * HALF_PIXEL / sqrt(dx * dx + dy * dy);
    const int32_t x = round_to_even(-dy * scale);
    const int32_t y = round_to_even(dx * scale);
    const uint32_t start = add_moved_vertex(assembly->chunk, ends[0], -x, -y);
    const uint32_t end = add_moved_vertex(assembly->chunk, ends[1], -x, -y);
    add_band(assembly, start, end, (Spot){{2 * x, 2 * y}}, flat);
}

// By the determinant of x, y and w, which holds for triangles that reach behind the eye too.
static bool is_culled(const Assembly *assembly, const Triangle *triangle) {
    double determinant = 0;
    for (size_t i = 0; i < 3; i++) {
        const Quad a = assembly->positions.items[triangle->corners[i]];
        const Quad b = assembly->positions.items[triangle->corners[(i + 1) % 3]];
        const Quad c = assembly->positions.items[triangle->corners[(i + 2) % 3]];
        determinant += a[3] * ((double)b[0] * c[1] - (double)b[1] * c[0]);
    }
    return !isfinite(determinant) || triangle->flat & (determinant < 0 ? DROP_CCW : DROP_CW);
}

void add_stroke(Assembly *assembly, const Triangle *primitive, const DrawState *state) {
    const uint32_t *corners = primitive->corners;
    const uint32_t flat = primitive->flat >> DROP_BITS << DROP_BITS;
    if (state->primitive == PRIMITIVE_POINT) {
        const Quad *values = &assembly->chunk->flats.items[flat >> DROP_BITS];
        add_point(assembly, corners[0], flat,
                  state->material ? constants_at(values)[CONSTANT_POINT_SIZE].f
                                  : state->point_size);
    } else if (state->primitive == PRIMITIVE_LINE) {
        add_line(assembly, corners[0], corners[1], flat, state->line_width);
    } else if (!is_culled(assembly, primitive)) {
        for (size_t i = 0; i < 3; i++) {
            add_line(assembly, corners[i], corners[(i + 1) % 3], flat, state->line_width);
        }
    }
}
