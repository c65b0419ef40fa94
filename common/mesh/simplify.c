// Drops one point at a time. Replacing a b c by a c cannot make rings cross as long as no other
// point lies in that triangle, which a grid of the points makes quick to check.
#include "common/mesh/simplify.h"

#include "common/base/basics.h"

#include <math.h>
#include <stdlib.h>

enum { NO_POINT = 0 }; // in the grid's lists, which hold a point's index plus one

typedef struct Thinning {
    RingPoint *points;
    const RingPoint *original;
    bool *dropped;
    double tolerance;
    int32_t side; // of the grid, in cells
    double cell_size;
    uint32_t *first_in_cell, *next_in_cell;
} Thinning;

static int32_t cell_of(const Thinning *thinning, double coordinate) {
    return (int32_t)fmin(fmax(coordinate / thinning->cell_size, 0), thinning->side - 1);
}

static void fill_grid(Thinning *thinning, uint32_t count) {
    int32_t extent = 1;
    for (uint32_t i = 0; i < count; i++) {
        extent = max_i32(extent, max_i32(thinning->points[i].x, thinning->points[i].y));
    }
    thinning->cell_size = (double)extent / thinning->side;
    for (uint32_t i = 0; i < count; i++) {
        const int32_t cell = cell_of(thinning, thinning->points[i].y) * thinning->side +
                             cell_of(thinning, thinning->points[i].x);
        thinning->next_in_cell[i] = thinning->first_in_cell[cell];
        thinning->first_in_cell[cell] = i + 1;
    }
}

static double distance_to_segment(const RingPoint *point, const RingPoint *a, const RingPoint *b) {
    const double dx = b->x - a->x, dy = b->y - a->y, x = point->x - a->x, y = point->y - a->y;
    const double along = fmin(fmax((x * dx + y * dy) / (dx * dx + dy * dy), 0), 1);
    return sqrt((x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy));
}

static bool stays_close(const Thinning *thinning, uint32_t from, uint32_t to) {
    const RingPoint *points = thinning->original;
    for (uint32_t i = points[from].next; i != to; i = points[i].next) {
        if (distance_to_segment(&points[i], &points[from], &points[to]) > thinning->tolerance) {
            return false;
        }
    }
    return true;
}

// The edges count as inside.
static bool cell_blocks(const Thinning *thinning, int32_t cell, uint32_t middle) {
    const RingPoint *b = &thinning->points[middle];
    const RingPoint *a = &thinning->points[b->previous], *c = &thinning->points[b->next];
    const int64_t sign = ring_turn(a, b, c) > 0 ? 1 : -1;
    for (uint32_t i = thinning->first_in_cell[cell]; i != NO_POINT;
         i = thinning->next_in_cell[i - 1]) {
        const RingPoint *point = &thinning->points[i - 1];
        if (!thinning->dropped[i - 1] && point != a && point != b && point != c &&
            sign * ring_turn(a, b, point) >= 0 && sign * ring_turn(b, c, point) >= 0 &&
            sign * ring_turn(c, a, point) >= 0) {
            return true;
        }
    }
    return false;
}

// Where the segment is at height y, or the nearer end of it.
static double x_at(const RingPoint *top, const RingPoint *bottom, double y) {
    const double along =
        y <= top->y ? 0 : (y >= bottom->y ? 1 : (y - top->y) / (bottom->y - top->y));
    return top->x + along * (bottom->x - top->x);
}

// Looks in the cells along the new edge, which the whole triangle is within `reach` of.
static bool triangle_is_empty(const Thinning *thinning, uint32_t middle) {
    const RingPoint *b = &thinning->points[middle];
    const RingPoint *a = &thinning->points[b->previous], *c = &thinning->points[b->next];
    const RingPoint *top = a->y < c->y ? a : c, *bottom = a->y < c->y ? c : a;
    const double reach = distance_to_segment(b, a, c) + 1;
    if (ring_turn(a, b, c) == 0) {
        return true;
    }
    const int32_t last_row = cell_of(thinning, bottom->y + reach);
    for (int32_t row = cell_of(thinning, top->y - reach); row <= last_row; row++) {
        const double x0 = x_at(top, bottom, row * thinning->cell_size - reach - 1);
        const double x1 = x_at(top, bottom, (row + 1) * thinning->cell_size + reach + 1);
        const int32_t last = cell_of(thinning, fmax(x0, x1) + reach);
        for (int32_t column = cell_of(thinning, fmin(x0, x1) - reach); column <= last; column++) {
            if (cell_blocks(thinning, row * thinning->side + column, middle)) {
                return false;
            }
        }
    }
    return true;
}

static bool try_to_drop(Thinning *thinning, uint32_t index) {
    RingPoint *points = thinning->points;
    const uint32_t previous = points[index].previous, next = points[index].next;
    const bool is_triangle = points[next].next == previous;
    if (is_triangle || !stays_close(thinning, previous, next) ||
        !triangle_is_empty(thinning, index)) {
        return false;
    }
    points[previous].next = next;
    points[next].previous = previous;
    thinning->dropped[index] = true;
    return true;
}

// A round spares the point after each one that it drops, so edges grow evenly.
static bool drop_round(Thinning *thinning, uint32_t count) {
    uint32_t spared = count;
    for (uint32_t i = 0; i < count; i++) {
        if (!thinning->dropped[i] && i != spared && try_to_drop(thinning, i)) {
            spared = thinning->points[i].next;
        }
    }
    return spared != count;
}

static void keep_the_rest(Rings *rings, const Thinning *thinning) {
    const size_t count = rings->count;
    rings->count = 0;
    for (size_t i = 0, first = 0; i < count; i++) {
        const bool ends_ring = thinning->original[i].next < i;
        if (!thinning->dropped[i]) {
            rings->items[rings->count++] = thinning->original[i];
        }
        if (ends_ring) {
            rings_close(rings, first);
            first = rings->count;
        }
    }
}

bool rings_simplify(Rings *rings, double tolerance, rast_error *error) {
    const uint32_t count = (uint32_t)rings->count;
    if (count == 0) {
        return true;
    }
    const int32_t side = (int32_t)sqrt(count);
    Thinning thinning = {
        .points = calloc(count, sizeof(RingPoint)),
        .original = rings->items,
        .dropped = calloc(count, sizeof(bool)),
        .tolerance = tolerance,
        .side = side,
        .first_in_cell = calloc(count, sizeof(uint32_t)),
        .next_in_cell = calloc(count, sizeof(uint32_t)),
    };
    const bool ok =
        thinning.points && thinning.dropped && thinning.first_in_cell && thinning.next_in_cell;
    if (ok) {
        memcpy(thinning.points, rings->items, count * sizeof(RingPoint));
        fill_grid(&thinning, count);
        while (drop_round(&thinning, count)) {
        }
        keep_the_rest(rings, &thinning);
    }
    free(thinning.points);
    free(thinning.dropped);
    free(thinning.first_in_cell);
    free(thinning.next_in_cell);
    return ok || fail_memory(error);
}
