// Where OpenGL may put a primitive's fragments, and what it may interpolate there.
//
// This works from the draw itself, in doubles, and shares nothing with either back end. Triangles
// are set up in homogeneous coordinates (Olano and Greer, "Triangle Scan Conversion using 2D
// Homogeneous Coordinates", 1997), so one that crosses the near plane needs no clipping.
#ifndef COMMON_PARITY_SHAPE_H
#define COMMON_PARITY_SHAPE_H

#include "common/draw/backend.h"
#include "common/parity/span.h"

// x and y are in pixels from the top left, and like nearness are still multiplied by w.
typedef struct Corner {
    double x, y, nearness, w;
    double xy_error, nearness_error; // what float arithmetic may add to those
} Corner;

// a*x + b*y + c.
typedef struct Plane {
    double a, b, c;
} Plane;

// Positive inside, and scaled so that moving a point by at most 1 in x and y changes it by at
// most 1.
typedef struct Edge {
    Plane distance;
    double inward, outward; // how far GL lets the edge itself move, before any snapping
} Edge;

// A triangle, or the four-sided outline of a line or point.
typedef struct Shape {
    rast_rect bounds; // the pixels that it may touch
    Edge edges[4];
    size_t edge_count;
    bool doubtful; // may or may not be culled
    bool cut;      // a triangle that the driver may have to clip
    bool front;    // a triangle's facing, if the geometry is taken exactly
    bool culled;   // if the geometry is taken exactly

    // Each corner's perspective-correct weight, divided by w.
    Plane weights[3];
    uint32_t vertices[3];
    double nearness[3]; // times w
    size_t corner_count;
    double layer; // its nearness, if that is the same all over; else NaN

    double snap; // pixels
    double xy_error, nearness_error, largest_inverse_w;
    double stray;      // pixels: how far off a fragment a line's values may be taken
    double distortion; // the share by which snapping may change the area; 1 or more if it may flip
} Shape;

typedef struct Setting {
    const rast_target *target;
    double snap; // how far the driver may move a vertex in x and y, in pixels
} Setting;

// A draw's model and camera as one transform, with the sizes that bound its rounding errors.
typedef struct Placement {
    Matrix to_screen, magnitudes;
} Placement;

Placement placement_of(const Draw *draw);
Corner corner_place(const Placement *placement, const Setting *setting, const float position[3]);

// The pixels that a primitive's shapes may touch; quick, and empty for most that are off screen.
rast_rect primitive_bounds(const Setting *setting, const DrawState *state, const Corner corners[3]);

// A wireframe triangle has three shapes. Sets each one's `vertices` to the numbers of the corners
// that it uses, and returns the count.
size_t primitive_shapes(const Setting *setting, const DrawState *state, const Corner corners[3],
                        Shape shapes[3]);

// How far from (x, y), along each axis, the point may lie that the driver really samples.
double shape_slack(const Shape *shape, double x, double y);

// `free` grants the slack. Without it, the geometry is taken exactly.
Answer shape_covers(const Shape *shape, double x, double y, double slack, bool free);

// Not clamped, so that the caller can test it against the near and far planes.
Span shape_nearness(const Shape *shape, double x, double y, double slack);

// The corners' weights at a point. False beyond the horizon, where they mean nothing.
bool shape_weights(const Shape *shape, double x, double y, double weights[3]);

#endif
