#include "common/parity/shape.h"

#include "common/base/basics.h"

static double plane_at(const Plane *plane, double x, double y) {
    return plane->a * x + plane->b * y + plane->c;
}

static Plane plane_scaled(Plane plane, double by) {
    return (Plane){plane.a * by, plane.b * by, plane.c * by};
}

static double plane_steepness(const Plane *plane) {
    return fabs(plane->a) + fabs(plane->b);
}

// Corners

Placement placement_of(const Draw *draw) {
    Matrix view = matrix_widen(&draw->state->view->to_screen), model = matrix_widen(&draw->model);
    Placement placement = {.to_screen = matrix_multiply(&view, &model)};
    for (size_t i = 0; i < 16; i++) {
        view.m[i] = fabs(view.m[i]);
        model.m[i] = fabs(model.m[i]);
    }
    placement.magnitudes = matrix_multiply(&view, &model);
    return placement;
}

Corner corner_place(const Placement *placement, const Setting *setting, const float position[3]) {
    const double x = position[0], y = position[1], z = position[2];
    const double *m = placement->to_screen.m, *n = placement->magnitudes.m;
    double at[4], size[4];
    for (size_t i = 0; i < 4; i++) {
        at[i] = m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i];
        size[i] = n[i] * fabs(x) + n[4 + i] * fabs(y) + n[8 + i] * fabs(z) + n[12 + i];
    }
    // Clip space is centred on the picture, so even a corner at (0, 0) has errors of its size.
    const double side = max_i32(setting->target->width, setting->target->height);
    return (Corner){at[0],
                    at[1],
                    at[2],
                    at[3],
                    .xy_error = FLOAT_ERROR * (greater(size[0], size[1]) + side * size[3]),
                    .nearness_error = FLOAT_ERROR * (size[2] + size[3])};
}

// Narrows `part` of a segment to where a value that runs from `from` to `to` is not negative.
static void keep_positive(Span *part, double from, double to) {
    if (from < 0 && to < 0) {
        *part = EMPTY_SPAN;
    } else if (from < 0) {
        part->low = greater(part->low, from / (from - to));
    } else if (to < 0) {
        part->high = lesser(part->high, from / (from - to));
    }
}

// A corner after the divide by w.
typedef struct Point {
    double x, y, inverse_w;
    double share; // of the way along its segment, before the divide
} Point;

// The ends of the part of a segment that may lie between the near and far planes.
static bool clip_segment(const Corner *a, const Corner *b, Point ends[2]) {
    Span part = {0, 1};
    keep_positive(&part, a->nearness + a->nearness_error, b->nearness + b->nearness_error);
    keep_positive(&part, a->w - a->nearness + a->nearness_error,
                  b->w - b->nearness + b->nearness_error);
    if (part.low > part.high) {
        return false;
    }
    for (size_t i = 0; i < 2; i++) {
        const double t = i ? part.high : part.low;
        const double inverse_w = 1 / greater(1e-30, a->w * (1 - t) + b->w * t);
        ends[i] = (Point){(a->x * (1 - t) + b->x * t) * inverse_w,
                          (a->y * (1 - t) + b->y * t) * inverse_w, inverse_w, t};
    }
    return true;
}

// What the visible part of a primitive spans.
typedef struct Extent {
    Span x, y;
    double largest_inverse_w, xy_error, nearness_error;
} Extent;

// False if nothing is visible. GL does not define what a NaN or infinite corner draws, and the
// CPU draws nothing.
static bool extent_of(Extent *extent, const Corner *corners, size_t count) {
    *extent = (Extent){.x = EMPTY_SPAN, .y = EMPTY_SPAN};
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(corners[i].xy_error + corners[i].nearness_error)) {
            return false;
        }
        extent->xy_error = greater(extent->xy_error, corners[i].xy_error);
        extent->nearness_error = greater(extent->nearness_error, corners[i].nearness_error);
    }
    for (size_t i = 0; i < count; i++) {
        Point ends[2];
        const bool seen = clip_segment(&corners[i], &corners[i + 1 < count ? i + 1 : 0], ends);
        for (size_t k = 0; seen && k < 2; k++) {
            extent->x = span_join(extent->x, span_at(ends[k].x));
            extent->y = span_join(extent->y, span_at(ends[k].y));
            extent->largest_inverse_w = greater(extent->largest_inverse_w, ends[k].inverse_w);
        }
    }
    return extent->x.low <= extent->x.high;
}

// Bounds

// GL rounds the width of a line that is not multisampled.
static double line_width(const Setting *setting, const DrawState *state) {
    const double width = state->line_width;
    return setting->target->samples > 1 ? width : greater(1, round(width));
}

// GL lets a line's fragments lie a pixel away from those of its diamond-exit rule. Granted always,
// that would excuse a missing line. So it is kept for the ends, and for drivers too coarse to
// follow the rule.
static double line_stray(const Setting *setting) {
    return setting->snap > 1.0 / 256 ? 1 : 0;
}

static double stroke_reach(const Setting *setting, const DrawState *state) {
    if (state->primitive == PRIMITIVE_POINT) {
        return greater(1, state->point_size) / 2;
    }
    const bool filled = state->primitive == PRIMITIVE_TRIANGLE && !state->wireframe;
    return filled ? 0 : line_width(setting, state) + 1 + 2 * line_stray(setting);
}

static rast_rect extent_bounds(const Extent *extent, const Setting *setting,
                               const DrawState *state) {
    const double sample_reach = setting->target->samples > 1 ? 0.375 : 0;
    const double reach = stroke_reach(setting, state) + sample_reach + setting->snap +
                         extent->xy_error * extent->largest_inverse_w;
    const rast_rect *box = &state->scissor;
    const Span x = span_widen(extent->x, reach), y = span_widen(extent->y, reach);
    const double left = greater(box->x, ceil(x.low - 0.5)),
                 top = greater(box->y, ceil(y.low - 0.5));
    const double right = lesser(box->x + box->width, floor(x.high + 0.5));
    const double bottom = lesser(box->y + box->height, floor(y.high + 0.5));
    if (left >= right || top >= bottom) {
        return (rast_rect){0};
    }
    return (rast_rect){(int32_t)left, (int32_t)top, (int32_t)(right - left),
                       (int32_t)(bottom - top)};
}

rast_rect primitive_bounds(const Setting *setting, const DrawState *state,
                           const Corner corners[3]) {
    Extent extent;
    return extent_of(&extent, corners, state->primitive) ? extent_bounds(&extent, setting, state)
                                                         : (rast_rect){0};
}

// Shapes

static bool shape_start(Shape *shape, const Setting *setting, const DrawState *state,
                        const Corner *corners, size_t count) {
    Extent extent;
    if (!extent_of(&extent, corners, count)) {
        return false;
    }
    *shape = (Shape){
        .bounds = extent_bounds(&extent, setting, state),
        .vertices = {0, 1, 2},
        .corner_count = count,
        .layer = corners->nearness / corners->w,
        .snap = setting->snap,
        .xy_error = extent.xy_error,
        .nearness_error = extent.nearness_error,
        .largest_inverse_w = extent.largest_inverse_w,
    };
    for (size_t i = 0; i < count; i++) {
        shape->nearness[i] = corners[i].nearness;
        if (corners[i].nearness != corners->nearness || corners[i].w != corners->w) {
            shape->layer = NAN;
        }
    }
    return true;
}

// `inward` and `outward` are in the plane's own units.
static void add_edge(Shape *shape, Plane plane, double inward, double outward) {
    const double scale = 1 / greater(1e-100, plane_steepness(&plane));
    shape->edges[shape->edge_count++] =
        (Edge){plane_scaled(plane, scale), inward * scale, outward * scale};
}

// The strip in which `plane` lies within `span`.
static void add_strip(Shape *shape, Plane plane, Span span, Span inward, double outward) {
    add_edge(shape, (Plane){plane.a, plane.b, plane.c - span.low}, inward.low, outward);
    add_edge(shape, (Plane){-plane.a, -plane.b, span.high - plane.c}, inward.high, outward);
}

static bool same_place(const Corner *a, const Corner *b) {
    return a->x == b->x && a->y == b->y && a->w == b->w;
}

static bool is_well_inside(const Corner *corner, const rast_target *target) {
    const double x_room = lesser(corner->x, target->width * corner->w - corner->x);
    const double y_room = lesser(corner->y, target->height * corner->w - corner->y);
    return lesser(x_room, y_room) > corner->xy_error &&
           lesser(corner->nearness, corner->w - corner->nearness) > corner->nearness_error;
}

// False if it is certainly culled.
static bool triangle_shape(Shape *shape, const Setting *setting, const DrawState *state,
                           const Corner corners[3]) {
    if (!shape_start(shape, setting, state, corners, 3)) {
        return false;
    }
    Plane sides[3];
    double change = 0;
    for (size_t i = 0; i < 3; i++) {
        const Corner *p = &corners[(i + 1) % 3], *q = &corners[(i + 2) % 3];
        if (same_place(p, q) && !state->wireframe) {
            return false;
        }
        sides[i] = (Plane){p->y * q->w - p->w * q->y, p->w * q->x - p->x * q->w,
                           p->x * q->y - p->y * q->x};
        change +=
            (setting->snap * fabs(corners[i].w) + corners[i].xy_error) * plane_steepness(&sides[i]);
    }
    // With y down, it is positive for a triangle that is clockwise in the picture.
    const double determinant =
        sides[0].a * corners[0].x + sides[0].b * corners[0].y + sides[0].c * corners[0].w;
    const double sign = determinant < 0 ? -1 : 1;
    const double size = greater(fabs(determinant), greater(1e-100, 1e-6 * change));
    shape->distortion = change > 0 ? change / size : 1;
    shape->doubtful = shape->distortion >= 1 && state->cull != RAST_CULL_NONE;
    shape->front = (determinant > 0) == (state->front == RAST_CW);
    shape->culled = state->cull == (shape->front ? RAST_CULL_FRONT : RAST_CULL_BACK);
    for (size_t i = 0; i < 3; i++) {
        add_edge(shape, plane_scaled(sides[i], sign), 0, 0);
        shape->weights[i] = plane_scaled(sides[i], sign / size);
        shape->cut |= !is_well_inside(&corners[i], setting->target);
    }
    return !shape->culled || shape->doubtful;
}

// The part of a segment that is inside the picture. A driver may cut a wide line off there.
static Span part_in_picture(const Point ends[2], const rast_target *target) {
    Span part = {0, 1};
    keep_positive(&part, ends[0].x, ends[1].x);
    keep_positive(&part, ends[0].y, ends[1].y);
    keep_positive(&part, target->width - ends[0].x, target->width - ends[1].x);
    keep_positive(&part, target->height - ends[0].y, target->height - ends[1].y);
    return part;
}

static void outline_line(Shape *shape, const Setting *setting, const Point ends[2], Plane along,
                         double width) {
    const double dx = ends[1].x - ends[0].x, dy = ends[1].y - ends[0].y;
    const double major = greater(1e-9, greater(fabs(dx), fabs(dy)));
    const bool rectangle = setting->target->samples > 1;
    // Snapping turns a short line, and may swap the major axis of a diagonal one.
    const double turn = lesser(1, 4 * setting->snap / major);
    const bool either_axis = fabs(fabs(dx) - fabs(dy)) <= turn * major;
    const double length = rectangle ? greater(1e-9, hypot(dx, dy)) : major;
    const Plane across = {-dy / length, dx / length, (dy * ends[0].x - dx * ends[0].y) / length};
    if (!rectangle) {
        along =
            fabs(dx) >= fabs(dy) ? (Plane){dx < 0 ? -1 : 1, 0, 0} : (Plane){0, dy < 0 ? -1 : 1, 0};
        along.c = -plane_at(&along, ends[0].x, ends[0].y);
    } else {
        along = plane_scaled(along, length);
    }
    const double stray = rectangle ? 0 : line_stray(setting);
    const double side = stray * plane_steepness(&across) + turn * (1 + width / 2);
    const double end = rectangle ? turn * width / 2 : 1 + stray + (either_axis ? width / 2 : 0);
    const Span seen = rectangle ? (Span){0, 1} : part_in_picture(ends, setting->target);
    add_strip(shape, across, (Span){-width / 2, width / 2}, span_at(side), side);
    add_strip(shape, along, (Span){0, length},
              (Span){end + seen.low * length, end + (1 - seen.high) * length}, end);
    // Stepping along the major axis finds a place on the line that a projection does not.
    const double slant = rectangle ? 0 : lesser(fabs(dx), fabs(dy)) / major;
    shape->stray = turn * width + 2 * stray + slant * width / 2;
}

static bool line_shape(Shape *shape, const Setting *setting, const DrawState *state,
                       const Corner corners[3], uint32_t from, uint32_t to) {
    const Corner pair[2] = {corners[from], corners[to]};
    Point ends[2];
    if (!shape_start(shape, setting, state, pair, 2) || !clip_segment(&pair[0], &pair[1], ends)) {
        return false;
    }
    shape->vertices[0] = from;
    shape->vertices[1] = to;
    // GL projects a fragment onto the line to find how far along it is.
    const double dx = ends[1].x - ends[0].x, dy = ends[1].y - ends[0].y;
    const Plane along = plane_scaled((Plane){dx, dy, -dx * ends[0].x - dy * ends[0].y},
                                     1 / greater(1e-18, dx * dx + dy * dy));
    for (size_t i = 0; i < 2; i++) {
        const double start = (i ? ends[0].share : 1 - ends[0].share) * ends[0].inverse_w;
        const double finish = (i ? ends[1].share : 1 - ends[1].share) * ends[1].inverse_w;
        shape->weights[i] = plane_scaled(along, finish - start);
        shape->weights[i].c += start;
    }
    outline_line(shape, setting, ends, along, line_width(setting, state));
    // A driver may step along the major axis instead, which changes derivatives by up to half.
    shape->distortion = 0.25;
    return true;
}

static bool point_shape(Shape *shape, const Setting *setting, const DrawState *state,
                        const Corner *corner) {
    if (!shape_start(shape, setting, state, corner, 1)) {
        return false;
    }
    const double x = corner->x / corner->w, y = corner->y / corner->w;
    const double half = stroke_reach(setting, state);
    add_strip(shape, (Plane){1, 0, -x}, (Span){-half, half}, span_at(0), 0);
    add_strip(shape, (Plane){0, 1, -y}, (Span){-half, half}, span_at(0), 0);
    shape->weights[0].c = 1 / corner->w;
    return true;
}

size_t primitive_shapes(const Setting *setting, const DrawState *state, const Corner corners[3],
                        Shape shapes[3]) {
    if (state->primitive == PRIMITIVE_POINT) {
        return point_shape(shapes, setting, state, corners);
    }
    if (state->primitive == PRIMITIVE_LINE) {
        return line_shape(shapes, setting, state, corners, 0, 1);
    }
    if (!triangle_shape(shapes, setting, state, corners)) {
        return 0;
    }
    if (!state->wireframe) {
        return 1;
    }
    const bool doubtful = shapes->doubtful, culled = shapes->culled;
    size_t count = 0;
    for (uint32_t i = 0; i < 3; i++) {
        if (line_shape(&shapes[count], setting, state, corners, i, (i + 1) % 3)) {
            shapes[count].doubtful = doubtful;
            shapes[count++].culled = culled;
        }
    }
    return count;
}

// Samples

static double inverse_w_at(const Shape *shape, double x, double y) {
    double sum = 0;
    for (size_t i = 0; i < shape->corner_count; i++) {
        sum += plane_at(&shape->weights[i], x, y);
    }
    return sum;
}

static double error_scale(const Shape *shape, double x, double y) {
    return shape->distortion >= 1
               ? shape->largest_inverse_w
               : lesser(shape->largest_inverse_w, fabs(inverse_w_at(shape, x, y)));
}

double shape_slack(const Shape *shape, double x, double y) {
    return shape->snap + shape->xy_error * error_scale(shape, x, y);
}

Answer shape_covers(const Shape *shape, double x, double y, double slack, bool free) {
    Answer answer = free ? (shape->doubtful ? MAYBE : YES) : (shape->culled ? NO : YES);
    for (size_t i = 0; answer != NO && i < shape->edge_count; i++) {
        const Edge *edge = &shape->edges[i];
        const Plane *plane = &edge->distance;
        const double distance = plane_at(plane, x, y);
        if (free) {
            const Span doubt = {-slack - edge->outward, slack + edge->inward};
            answer = answer_both(answer, span_reaches(span_at(distance), doubt, true));
        } else if (distance <= 0) {
            const bool top_left = plane->a > 0 || (plane->a == 0 && plane->b > 0);
            answer = distance == 0 && top_left ? answer : NO;
        }
    }
    return answer;
}

Span shape_nearness(const Shape *shape, double x, double y, double slack) {
    Plane plane = {0};
    for (size_t i = 0; i < shape->corner_count; i++) {
        const Plane part = plane_scaled(shape->weights[i], shape->nearness[i]);
        plane = (Plane){plane.a + part.a, plane.b + part.b, plane.c + part.c};
    }
    const double error = plane_steepness(&plane) * (slack + shape->stray) +
                         shape->nearness_error * error_scale(shape, x, y);
    return span_widen(span_at(plane_at(&plane, x, y)), error);
}

bool shape_weights(const Shape *shape, double x, double y, double weights[3]) {
    const double inverse_w = inverse_w_at(shape, x, y);
    for (size_t i = 0; i < 3; i++) {
        weights[i] = plane_at(&shape->weights[i], x, y) / inverse_w;
    }
    return inverse_w > 0;
}
