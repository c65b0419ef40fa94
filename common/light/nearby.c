// The lamps are halved again and again, and each half keeps the edges that lie near any of its own.
#include "common/light/nearby.h"

#include "common/base/basics.h"
#include "common/base/error.h"

#include <stdlib.h>

typedef struct Seeker {
    Lamp *lamp;
    Box box; // holds its rays
} Seeker;

typedef struct Search {
    const Edge *edges;
    const Box *bounds;
    Numbers stack; // the edges of each group, from all lamps down to the one in hand
    LIST(uint64_t) keys;
    Numbers *found;
    rast_error *error;
} Search;

static Box box_of_rays(const Lamp *lamp, const Box *bounds) {
    if (lamp->directional) {
        const double reach = lamp->shadow_length * (1 + lamp->radius);
        return box_around(box_centre(bounds), magnitude(box_half_size(bounds)) + reach);
    }
    const Box lit = box_within(box_around(lamp->place, lamp->range), *bounds);
    return box_union(lit, box_around(lamp->place, lamp->radius));
}

static bool may_touch(const Box *box, const Edge *edge) {
    return greater(edge->a.x, edge->b.x) >= box->low[0] &&
           lesser(edge->a.x, edge->b.x) <= box->high[0] &&
           greater(edge->a.y, edge->b.y) >= box->low[1] &&
           lesser(edge->a.y, edge->b.y) <= box->high[1];
}

static Box box_of_all(const Seeker *seekers, size_t count) {
    Box box = NOWHERE;
    for (size_t i = 0; i < count; i++) {
        box = box_union(box, seekers[i].box);
    }
    return box;
}

static int compare_keys(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static int compare_x(const void *left, const void *right) {
    const double a = ((const Seeker *)left)->lamp->place.x;
    const double b = ((const Seeker *)right)->lamp->place.x;
    return (a > b) - (a < b);
}

static int compare_y(const void *left, const void *right) {
    const double a = ((const Seeker *)left)->lamp->place.y;
    const double b = ((const Seeker *)right)->lamp->place.y;
    return (a > b) - (a < b);
}

// Floats that are not negative sort as their bits do.
static uint64_t distance_key(Vector from, const Edge *edge, uint32_t number) {
    const double x = (edge->a.x + edge->b.x) / 2 - from.x, y = (edge->a.y + edge->b.y) / 2 - from.y;
    const float squared = (float)lesser(x * x + y * y, ENDLESS);
    uint32_t bits;
    memcpy(&bits, &squared, sizeof bits);
    return (uint64_t)bits << 32 | number;
}

static bool give_edges(Search *search, Lamp *lamp, size_t first) {
    if (!list_reserve(&search->keys, search->stack.count - first)) {
        return fail_memory(search->error);
    }
    const Box lit = box_within(box_around(lamp->place, lamp->range), *search->bounds);
    const Beam beam = beam_to_lamp(lamp, &lit);
    const Vector from = lamp->directional ? beam.centre : lamp->place;
    size_t count = 0;
    for (size_t i = first; i < search->stack.count; i++) {
        const uint32_t number = search->stack.items[i];
        search->keys.items[count] = distance_key(from, &search->edges[number], number);
        count += beam_stopped(&beam, &search->edges[number]) != SHARE_NONE;
    }
    Numbers *found = search->found;
    if (count > MAX_NEAR_EDGES - found->count) {
        return fail(search->error,
                    "the lights in view together reach more occluders' edges than the limit of %d",
                    MAX_NEAR_EDGES);
    }
    if (!list_reserve(found, count)) {
        return fail_memory(search->error);
    }
    qsort(search->keys.items, count, sizeof *search->keys.items, compare_keys);
    lamp->first_edge = found->count;
    for (size_t i = 0; i < count; i++) {
        found->items[found->count++] = (uint32_t)search->keys.items[i];
    }
    lamp->edge_end = found->count;
    return true;
}

// The group's edges are on the stack, from `first` to its top.
static bool share_out(Search *search, Seeker *seekers, size_t count, size_t first) {
    Numbers *stack = &search->stack;
    const size_t end = stack->count;
    if (first == end || count == 1) {
        return first == end || give_edges(search, seekers->lamp, first);
    }
    if (!list_reserve(stack, end - first)) {
        return fail_memory(search->error);
    }
    Box places = NOWHERE;
    for (size_t i = 0; i < count; i++) {
        places = box_union(places, box_around(seekers[i].lamp->place, 0));
    }
    const Vector size = box_half_size(&places);
    qsort(seekers, count, sizeof *seekers, size.x > size.y ? compare_x : compare_y);
    const size_t cuts[] = {0, count / 2, count};
    for (size_t half = 0; half < 2; half++) {
        const size_t members = cuts[half + 1] - cuts[half];
        const Box box = box_of_all(seekers + cuts[half], members);
        for (size_t i = first; i < end; i++) {
            stack->items[stack->count] = stack->items[i];
            stack->count += may_touch(&box, &search->edges[stack->items[i]]);
        }
        if (!share_out(search, seekers + cuts[half], members, end)) {
            return false;
        }
        stack->count = end;
    }
    return true;
}

bool lamps_find_edges(Lamps *lamps, const LightingData *lighting, int32_t layer, const Box *bounds,
                      Numbers *found, rast_error *error) {
    if (!lamps->count || !lighting->edge_count) {
        return true;
    }
    Search search = {.edges = lighting->edges, .bounds = bounds, .found = found, .error = error};
    Seeker *seekers = malloc(lamps->count * sizeof *seekers);
    bool ok = (seekers && list_reserve(&search.stack, lighting->edge_count)) || fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; ok && i < lamps->count; i++) {
        seekers[count] = (Seeker){&lamps->items[i], box_of_rays(&lamps->items[i], bounds)};
        count += lamps->items[i].shadows;
    }
    const Box box = box_of_all(seekers, count);
    for (uint32_t i = 0; count && i < lighting->edge_count; i++) {
        const Edge *edge = &lighting->edges[i];
        search.stack.items[search.stack.count] = i;
        search.stack.count += (edge->layers >> layer & 1) && may_touch(&box, edge);
    }
    ok = ok && share_out(&search, seekers, count, 0);
    free(seekers);
    free(search.stack.items);
    free(search.keys.items);
    return ok;
}
