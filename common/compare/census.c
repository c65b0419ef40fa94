#include "common/compare/census.h"

#include <stdlib.h>

typedef struct Region Region;
struct Region {
    Sighting seen;
    Region *twin;      // in the other picture
    Region *successor; // the region of the other picture that most likely has its pixels
    size_t lead;       // of the successor, in the vote
    uint32_t entity;
};

// One picture's regions: the pixels without an ID first, then the others by ID.
typedef struct Side {
    const Picture *picture;
    Region *regions;
    size_t count;
    uint32_t *owners; // indices into `regions`
} Side;

static int by_id(const void *a, const void *b) {
    // Adding 1 puts RAST_NO_ID first.
    const uint32_t x = (uint32_t) * (const int32_t *)a + 1, y = (uint32_t) * (const int32_t *)b + 1;
    return (x > y) - (x < y);
}

static Region *find_region(const Side *side, int32_t id) {
    _Static_assert(offsetof(Region, seen.id) == 0, "by_id reads a region as its ID");
    return bsearch(&id, side->regions, side->count, sizeof(Region), by_id);
}

static bool list_regions(Side *side) {
    const int32_t *ids = side->picture->ids;
    const size_t width = (size_t)side->picture->width, area = picture_area(side->picture);
    LIST(int32_t) found = {0};
    bool ok = list_push(&found, RAST_NO_ID);
    for (size_t i = 0; ok && i < area; i++) {
        const bool known =
            (i > 0 && ids[i] == ids[i - 1]) || (i >= width && ids[i] == ids[i - width]);
        ok = known || list_push(&found, ids[i]);
    }
    if (ok) {
        qsort(found.items, found.count, sizeof(int32_t), by_id);
        side->count = 1;
        for (size_t i = 1; i < found.count; i++) {
            if (found.items[i] != found.items[side->count - 1]) {
                found.items[side->count++] = found.items[i];
            }
        }
        side->regions = calloc(side->count, sizeof(Region));
    }
    for (size_t i = 0; side->regions && i < side->count; i++) {
        side->regions[i].seen = (Sighting){.id = found.items[i], .bounds = NO_PIXELS};
    }
    free(found.items);
    return side->regions != NULL;
}

static void measure_regions(Side *side) {
    const Picture *picture = side->picture;
    Region *region = side->regions;
    for (int32_t y = 0; y < picture->height; y++) {
        for (int32_t x = 0; x < picture->width; x++) {
            const size_t i = pixel_index(picture, x, y);
            if (region->seen.id != picture->ids[i]) {
                region = find_region(side, picture->ids[i]);
            }
            side->owners[i] = (uint32_t)(region - side->regions);
            region->seen.pixels++;
            pixel_bounds_add(&region->seen.bounds, x, y);
        }
    }
    for (size_t i = 0; i < picture->name_count; i++) {
        Region *named = find_region(side, picture->names[i].id);
        if (named && named != side->regions && !named->seen.name) {
            named->seen.name = picture->names[i].name;
        }
    }
}

static void pair(Region *before, Region *after) {
    if (before && after && !before->twin && !after->twin) {
        before->twin = after;
        after->twin = before;
    }
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(Region *const *)a)->seen.name, (*(Region *const *)b)->seen.name);
}

static bool is_on(const Side *side, const Region *region) {
    return find_region(side, region->seen.id) == region;
}

// A name that several entities share, such as "coin", says nothing about which is which.
static bool pair_by_name(Side sides[2]) {
    Region **named = calloc(sides[BEFORE].count + sides[AFTER].count, sizeof *named);
    if (!named) {
        return false;
    }
    size_t count = 0;
    for (size_t s = BEFORE; s <= AFTER; s++) {
        for (size_t i = 0; i < sides[s].count; i++) {
            if (sides[s].regions[i].seen.name) {
                named[count++] = &sides[s].regions[i];
            }
        }
    }
    qsort(named, count, sizeof *named, by_name);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !by_name(&named[first], &named[end])) {
            end++;
        }
        if (end - first == 2 &&
            is_on(&sides[BEFORE], named[first]) != is_on(&sides[BEFORE], named[first + 1])) {
            pair(named[first], named[first + 1]);
        }
    }
    free(named);
    return true;
}

// Boyer and Moore's majority vote finds, in one pass, the region that took over most of another's
// pixels. A pixel whose colour changed votes for none.
static void pair_by_pixels(Side sides[2], const uint8_t *marks) {
    for (size_t i = 0; i < picture_area(sides[BEFORE].picture); i++) {
        Region *region = &sides[BEFORE].regions[sides[BEFORE].owners[i]];
        Region *vote = marks[i] & MARK_COLOR ? NULL : &sides[AFTER].regions[sides[AFTER].owners[i]];
        if (region->lead == 0) {
            region->successor = vote;
        }
        region->lead = region->successor == vote ? region->lead + 1 : region->lead - 1;
    }
    for (size_t i = 0; i < sides[BEFORE].count; i++) {
        Region *region = &sides[BEFORE].regions[i];
        if (region->successor &&
            region->lead * 2 > max_size(region->seen.pixels, region->successor->seen.pixels)) {
            pair(region, region->successor);
        }
    }
}

static bool list_entities(Census *census, Side sides[2]) {
    for (size_t s = BEFORE; s <= AFTER; s++) {
        for (size_t i = 0; i < sides[s].count; i++) {
            Region *region = &sides[s].regions[i];
            if (s == AFTER && region->twin) {
                region->entity = region->twin->entity;
            } else if (list_push(&census->entities, (Entity){0})) {
                region->entity = (uint32_t)census->entities.count - 1;
            } else {
                return false;
            }
            census->entities.items[region->entity].seen[s] = region->seen;
        }
        for (size_t i = 0; i < picture_area(sides[s].picture); i++) {
            census->owners[s][i] = sides[s].regions[sides[s].owners[i]].entity;
        }
    }
    return true;
}

bool census_take(Census *census, const Picture *expected, const Picture *actual,
                 const Difference *difference) {
    *census = (Census){0};
    Side sides[2] = {{.picture = expected}, {.picture = actual}};
    bool ok = true;
    for (size_t s = BEFORE; ok && s <= AFTER; s++) {
        sides[s].owners = census->owners[s] = calloc(picture_area(expected), sizeof(uint32_t));
        ok = sides[s].owners && list_regions(&sides[s]);
        if (ok) {
            measure_regions(&sides[s]);
        }
    }
    ok = ok && pair_by_name(sides);
    if (ok) {
        pair(&sides[BEFORE].regions[NO_ENTITY], &sides[AFTER].regions[NO_ENTITY]);
        pair_by_pixels(sides, difference->marks);
        for (size_t i = 0; i < sides[BEFORE].count; i++) {
            Region *region = &sides[BEFORE].regions[i];
            pair(region, find_region(&sides[AFTER], region->seen.id));
        }
        ok = list_entities(census, sides);
    }
    free(sides[BEFORE].regions);
    free(sides[AFTER].regions);
    return ok;
}

void census_free(Census *census) {
    free(census->entities.items);
    free(census->owners[BEFORE]);
    free(census->owners[AFTER]);
}
