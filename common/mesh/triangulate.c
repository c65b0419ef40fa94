// One sweep from top to bottom, after Hertel and Mehlhorn, "Fast triangulation of simple polygons"
// (1983). It adds no points, so triangles meet edge to edge and leave no cracks.
//
// The edges that cross the sweep line pair up into spans of the inside. Above each span hangs a
// chain: the lower boundary of what has been filled, from the left edge's top to the right edge's.
//
//     a . . . b . . . c      The next point, v, joins an end of the chain a b c, and cuts off
//      \               \     triangles for as long as they are convex. A point that starts a
//       v               \    hole splits the span, joining the chain at its lowest link.
#include "common/mesh/triangulate.h"

#include <stdlib.h>
#include <string.h>

enum { LEFT, RIGHT };

typedef struct Link Link;
struct Link {
    uint32_t point;
    Link *beside[2];
};

typedef struct Edge {
    uint32_t top, bottom;
    Link *end;    // of its span's chain
    Link *lowest; // in that chain; kept by the span's left edge
} Edge;

typedef struct Sweep {
    const RingPoint *points;
    Built *built;
    Edge *edges; // from left to right
    size_t edge_count;
    Link *unused_links;
} Sweep;

void rings_close(Rings *rings, size_t first) {
    for (size_t i = first; i < rings->count; i++) {
        rings->items[i].previous = (uint32_t)(i > first ? i - 1 : rings->count - 1);
        rings->items[i].next = (uint32_t)(i + 1 < rings->count ? i + 1 : first);
    }
}

// n points with h holes make n + 2h - 2 triangles, and a hole takes three points.
Built *rings_create_built(size_t points, rast_error *error) {
    return built_create(points, points * 5, 0, error);
}

// Ties go to the left, as if the sweep line were tilted a little.
static int64_t sweep_order(const RingPoint *point) {
    return (int64_t)point->y << 32 | point->x;
}

static bool is_above(const Sweep *sweep, uint32_t a, uint32_t b) {
    return sweep_order(&sweep->points[a]) < sweep_order(&sweep->points[b]);
}

// Positive if the point is to the right of the edge.
static int64_t side_of(const Sweep *sweep, const Edge *edge, uint32_t point) {
    return ring_turn(&sweep->points[edge->top], &sweep->points[edge->bottom],
                     &sweep->points[point]);
}

static Link *new_link(Sweep *sweep, uint32_t point) {
    Link *link = sweep->unused_links++;
    *link = (Link){.point = point};
    return link;
}

// Adds a point beyond `end`, on that side of its chain, and returns the new end.
static Link *extend_chain(Sweep *sweep, Link *end, int side, uint32_t point) {
    for (Link *inner; (inner = end->beside[!side]); end = inner) {
        const uint32_t left = (side == LEFT ? end : inner)->point;
        const uint32_t right = (side == LEFT ? inner : end)->point;
        if (ring_turn(&sweep->points[left], &sweep->points[point], &sweep->points[right]) <= 0) {
            break;
        }
        built_add_triangle(sweep->built, left, point, right);
    }
    Link *link = new_link(sweep, point);
    link->beside[!side] = end;
    end->beside[side] = link;
    return link;
}

// The edge at `index` ends at a point, and its successor goes on to `below`.
static void continue_edge(Sweep *sweep, size_t index, uint32_t below) {
    Edge *edge = &sweep->edges[index];
    const int side = (int)(index % 2);
    edge->top = edge->bottom;
    edge->bottom = below;
    edge->end = extend_chain(sweep, edge->end, side, edge->top);
    edge[-side].lowest = edge->end;
}

// Two edges meet: they close their span, or join the spans on either side.
static void end_edges(Sweep *sweep, size_t index) {
    Edge *pair = &sweep->edges[index];
    if (index % 2 == 0) {
        extend_chain(sweep, pair[0].end, LEFT, pair[0].bottom);
    } else {
        Link *joint = extend_chain(sweep, pair[0].end, RIGHT, pair[0].bottom);
        Link *onward = extend_chain(sweep, pair[1].end, LEFT, pair[0].bottom)->beside[RIGHT];
        joint->beside[RIGHT] = onward;
        onward->beside[LEFT] = joint;
        pair[-1].lowest = joint;
    }
    sweep->edge_count -= 2;
    memmove(pair, pair + 2, (sweep->edge_count - index) * sizeof *pair);
}

// Two edges start at a point: they open a span, or split the one that they are in.
static void start_edges(Sweep *sweep, size_t index, uint32_t point) {
    Edge *pair = &sweep->edges[index];
    memmove(pair + 2, pair, (sweep->edge_count - index) * sizeof *pair);
    sweep->edge_count += 2;
    const uint32_t a = sweep->points[point].previous, b = sweep->points[point].next;
    const bool in_order = side_of(sweep, &(Edge){.top = point, .bottom = a}, b) > 0;
    pair[0] = (Edge){.top = point, .bottom = in_order ? a : b};
    pair[1] = (Edge){.top = point, .bottom = in_order ? b : a};
    if (index % 2 == 0) {
        pair[0].end = pair[1].end = pair[0].lowest = new_link(sweep, point);
        return;
    }
    // Both halves of the chain need the link where it is cut.
    Link *cut = pair[-1].lowest, *twin = new_link(sweep, cut->point);
    twin->beside[RIGHT] = cut->beside[RIGHT];
    if (cut->beside[RIGHT]) {
        cut->beside[RIGHT]->beside[LEFT] = twin;
    } else {
        pair[2].end = twin;
    }
    pair[0].end = pair[-1].lowest = extend_chain(sweep, cut, RIGHT, point);
    pair[1].end = pair[1].lowest = extend_chain(sweep, twin, LEFT, point);
}

// The first crossing is always between neighbours, so only new neighbours need to be checked.
static bool stay_apart(const Sweep *sweep, size_t first, size_t last) {
    for (size_t i = first ? first : 1; i <= last && i < sweep->edge_count; i++) {
        const Edge *left = &sweep->edges[i - 1], *right = &sweep->edges[i];
        if (left->bottom != right->bottom && (is_above(sweep, left->bottom, right->bottom)
                                                  ? side_of(sweep, right, left->bottom) >= 0
                                                  : side_of(sweep, left, right->bottom) <= 0)) {
            return false;
        }
    }
    return true;
}

static size_t count_edges_left_of(const Sweep *sweep, uint32_t point) {
    size_t low = 0, high = sweep->edge_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (side_of(sweep, &sweep->edges[middle], point) > 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// False if rings cross or touch here.
static bool sweep_point(Sweep *sweep, uint32_t point) {
    const uint32_t a = sweep->points[point].previous, b = sweep->points[point].next;
    const size_t ending = (size_t)is_above(sweep, a, point) + is_above(sweep, b, point);
    const size_t index = count_edges_left_of(sweep, point), after = index + ending;
    if (after > sweep->edge_count ||
        (after < sweep->edge_count && side_of(sweep, &sweep->edges[after], point) >= 0)) {
        return false;
    }
    for (size_t i = index; i < after; i++) {
        if (sweep->edges[i].bottom != point) {
            return false;
        }
    }
    if (ending == 0) {
        start_edges(sweep, index, point);
    } else if (ending == 1) {
        continue_edge(sweep, index, is_above(sweep, a, point) ? b : a);
    } else {
        end_edges(sweep, index);
    }
    return stay_apart(sweep, index, index + 2 - ending);
}

static int compare_in_sweep(const void *left, const void *right, void *sweep) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (int)is_above(sweep, b, a) - (int)is_above(sweep, a, b);
}

static bool sweep_all(Sweep *sweep, uint32_t *order, uint32_t count, rast_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
    }
    qsort_r(order, count, sizeof *order, compare_in_sweep, sweep);
    for (uint32_t i = 0; i < count; i++) {
        const bool repeated = i + 1 < count && !is_above(sweep, order[i], order[i + 1]);
        if (repeated || !sweep_point(sweep, order[i])) {
            const rast_vec3 at = sweep->built->positions[order[i]];
            return fail(error, "edges cross or touch at or below the point (%g, %g)", at.x, at.y);
        }
    }
    return true;
}

bool rings_triangulate(const Rings *rings, Built *built, rast_error *error) {
    if (rings->count == 0) {
        return true;
    }
    uint32_t *order = calloc(rings->count, sizeof *order);
    Edge *edges = calloc(rings->count, sizeof *edges);
    Link *links = calloc(rings->count, 3 * sizeof *links); // a split takes three
    Sweep sweep = {.points = rings->items, .built = built, .edges = edges, .unused_links = links};
    const bool ok = order && edges && links
                        ? sweep_all(&sweep, order, (uint32_t)rings->count, error)
                        : fail_memory(error);
    free(order);
    free(edges);
    free(links);
    return ok;
}
