// A pixel whose ID changed involves two entities, and usually only one of them did anything: a
// player that moves takes pixels from the floor and gives it others. So each such pixel is blamed
// on one of the two, and an entity without blame is not mentioned.
#include "common/compare/changes.h"

#include "common/compare/census.h"

#include <stdlib.h>

enum { MAX_PARTNERS = 8, SHIFTS = 4 };

// A guess at how far an entity moved, and the evidence from both pictures.
typedef struct Shift {
    int32_t dx, dy;
    size_t hits, misses;
    size_t recolored; // hits with a clearly different colour
} Shift;

typedef struct Change {
    const Entity *entity;
    size_t traded;                   // pixels that it gave to other entities or took from them
    size_t traded_alike;             // those of them that kept their colour
    uint32_t partners[MAX_PARTNERS]; // the first entities that it traded with
    size_t partner_count;
    Shift shifts[SHIFTS];
    const Shift *move; // the one that the evidence bears out, or NULL
    size_t blamed;     // traded pixels that are its doing
    size_t recolored;  // pixels that it kept, in another colour
} Change;

typedef struct Inquiry {
    const Picture *pictures[2];
    const uint8_t *marks;
    Census census;
    Change *changes; // one for each entity
} Inquiry;

static bool is_partner(const Change *change, uint32_t other) {
    for (size_t i = 0; i < change->partner_count; i++) {
        if (change->partners[i] == other) {
            return true;
        }
    }
    return change->partner_count == MAX_PARTNERS; // the list is full, so it may be
}

static bool changed_hands(const Inquiry *inquiry, size_t pixel) {
    return inquiry->census.owners[BEFORE][pixel] != inquiry->census.owners[AFTER][pixel];
}

static void count_trades(Inquiry *inquiry) {
    uint32_t *const *owners = inquiry->census.owners;
    for (size_t i = 0; i < picture_area(inquiry->pictures[BEFORE]); i++) {
        for (size_t side = BEFORE; side <= AFTER && changed_hands(inquiry, i); side++) {
            Change *change = &inquiry->changes[owners[side][i]];
            change->traded++;
            change->traded_alike += !(inquiry->marks[i] & MARK_COLOR);
            if (!is_partner(change, owners[!side][i])) {
                change->partners[change->partner_count++] = owners[!side][i];
            }
        }
    }
}

static bool may_have_moved(const Change *change) {
    return change->traded && change->entity->seen[BEFORE].pixels &&
           change->entity->seen[AFTER].pixels && change->entity->seen[BEFORE].id != RAST_NO_ID;
}

// One end of an entity may be cut off, by the picture's border or by something in front of it. The
// other end then tells how far it moved.
static void guess_shifts(Change *change) {
    const PixelBounds *from = &change->entity->seen[BEFORE].bounds;
    const PixelBounds *to = &change->entity->seen[AFTER].bounds;
    for (size_t i = 0; i < SHIFTS; i++) {
        change->shifts[i].dx = i & 1 ? to->right - from->right : to->left - from->left;
        change->shifts[i].dy = i & 2 ? to->bottom - from->bottom : to->top - from->top;
    }
}

static bool clearly_differ(const Picture *a, size_t i, const Picture *b, size_t j) {
    enum { NOTICEABLE = 8 };
    const uint8_t *first = (const uint8_t *)a->pixels + i * 4;
    const uint8_t *second = (const uint8_t *)b->pixels + j * 4;
    return abs(first[0] - second[0]) + abs(first[1] - second[1]) + abs(first[2] - second[2]) +
               abs(first[3] - second[3]) >
           NOTICEABLE;
}

// Looks for a pixel of one picture where each shift would put it in the other.
static void test_shifts(Inquiry *inquiry, size_t side, int32_t x, int32_t y) {
    const Picture *here = inquiry->pictures[side], *there = inquiry->pictures[!side];
    const size_t pixel = pixel_index(here, x, y);
    const uint32_t owner = inquiry->census.owners[side][pixel];
    Change *change = &inquiry->changes[owner];
    const int32_t sign = side == BEFORE ? 1 : -1;
    for (size_t i = 0; i < SHIFTS && may_have_moved(change); i++) {
        Shift *shift = &change->shifts[i];
        const int32_t to_x = x + sign * shift->dx, to_y = y + sign * shift->dy;
        if ((!shift->dx && !shift->dy) || !picture_contains(there, to_x, to_y)) {
            continue;
        }
        const size_t to = pixel_index(there, to_x, to_y);
        const uint32_t found = inquiry->census.owners[!side][to];
        if (found == owner) {
            shift->hits++;
            shift->recolored += clearly_differ(here, pixel, there, to);
        } else {
            // An entity that it trades no pixels with may be in front, hiding it.
            shift->misses += found == NO_ENTITY || is_partner(change, found);
        }
    }
}

// A move has to explain most of the trades. Growing at one end does not pass for one.
static const Shift *best_shift(const Change *change) {
    const Shift *best = NULL;
    for (size_t i = 0; i < SHIFTS; i++) {
        const Shift *shift = &change->shifts[i];
        if (shift->hits > shift->misses * 4 && shift->misses * 2 < change->traded &&
            (!best || shift->misses + shift->recolored < best->misses + best->recolored)) {
            best = shift;
        }
    }
    return best;
}

static void find_moves(Inquiry *inquiry) {
    const Picture *picture = inquiry->pictures[BEFORE];
    for (size_t i = 0; i < inquiry->census.entities.count; i++) {
        guess_shifts(&inquiry->changes[i]);
    }
    for (int32_t y = 0; y < picture->height; y++) {
        for (int32_t x = 0; x < picture->width; x++) {
            test_shifts(inquiry, BEFORE, x, y);
            test_shifts(inquiry, AFTER, x, y);
        }
    }
    for (size_t i = 0; i < inquiry->census.entities.count; i++) {
        inquiry->changes[i].move = best_shift(&inquiry->changes[i]);
    }
}

// The share of its pixels that an entity traded: 1 if it came or went. A move of which nothing is
// cut off is the surest sign of all. One that is cut off may be an illusion, as when a wall that
// runs off the picture loses a strip to something new.
static double suspicion(const Change *change) {
    const Sighting *seen = change->entity->seen;
    const size_t pixels = seen[BEFORE].pixels + seen[AFTER].pixels;
    if (seen[BEFORE].id == RAST_NO_ID) {
        return 0;
    }
    if (change->move && change->move->hits == pixels) {
        return 1;
    }
    return (double)change->traded / (double)pixels;
}

// An anti-aliased edge tints the pixels beside it, which belong to whatever is behind.
static bool is_beside_trade(const Inquiry *inquiry, int32_t x, int32_t y) {
    const Picture *picture = inquiry->pictures[BEFORE];
    for (int32_t i = 0; i < 9; i++) {
        const int32_t nx = x + i % 3 - 1, ny = y + i / 3 - 1;
        if (picture_contains(picture, nx, ny) &&
            changed_hands(inquiry, pixel_index(picture, nx, ny))) {
            return true;
        }
    }
    return false;
}

static void assign_blame(Inquiry *inquiry, const rast_rect *box) {
    for (int32_t y = box->y; y < box->y + box->height; y++) {
        for (int32_t x = box->x; x < box->x + box->width; x++) {
            const size_t i = pixel_index(inquiry->pictures[BEFORE], x, y);
            Change *before = &inquiry->changes[inquiry->census.owners[BEFORE][i]];
            Change *after = &inquiry->changes[inquiry->census.owners[AFTER][i]];
            if (before != after && inquiry->marks[i] & MARK_DIFFERS) {
                before->blamed += suspicion(before) >= suspicion(after);
                after->blamed += suspicion(after) >= suspicion(before);
            } else if (inquiry->marks[i] & MARK_COLOR) {
                before->recolored += !is_beside_trade(inquiry, x, y);
            }
        }
    }
}

static bool has_new_id(const Entity *entity) {
    const Sighting *seen = entity->seen;
    return seen[BEFORE].pixels && seen[AFTER].pixels && seen[BEFORE].id != seen[AFTER].id;
}

// In pixels. 0 if there is nothing to say.
static size_t size_of_change(const Change *change) {
    return change->blamed + change->recolored +
           (has_new_id(change->entity) ? change->entity->seen[AFTER].pixels : 0);
}

static int largest_first(const void *a, const void *b) {
    const Change *first = *(Change *const *)a, *second = *(Change *const *)b;
    const size_t x = size_of_change(first), y = size_of_change(second);
    return x != y ? (x < y) - (x > y) : (first > second) - (first < second);
}

static void add_name(const Entity *entity, Text *text) {
    const Sighting *seen = entity->seen;
    const char *name = seen[AFTER].name ? seen[AFTER].name : seen[BEFORE].name;
    if (name) {
        text_add_in_line(text, name);
    } else {
        text_add(text, "entity %d", seen[seen[BEFORE].pixels ? BEFORE : AFTER].id);
    }
}

static void add_move(const Shift *move, Text *text) {
    text_add(text, " moved%s", move->misses ? " about" : "");
    if (move->dx) {
        text_add(text, " %d px %s", abs(move->dx), move->dx > 0 ? "right" : "left");
    }
    if (move->dy) {
        text_add(text, "%s %d px %s", move->dx ? " and" : "", abs(move->dy),
                 move->dy > 0 ? "down" : "up");
    }
    if (move->recolored * 10 > move->hits * 9) {
        text_add(text, " and changed colour");
    }
}

static void add_place(const Sighting *seen, Text *text) {
    const rast_rect box = pixel_bounds_rect(&seen->bounds);
    text_add(text, "%dx%d at (%d, %d)", box.width, box.height, box.x, box.y);
}

static void add_reshape(const Change *change, Text *text) {
    const Sighting *seen = change->entity->seen;
    const size_t before = seen[BEFORE].pixels, after = seen[AFTER].pixels;
    // It grew if three in four of its trades were gains.
    const char *verb = after * 2 > before * 2 + change->traded   ? "grew"
                       : before * 2 > after * 2 + change->traded ? "shrank"
                                                                 : "changed shape";
    text_add(text, " %s: %zu px in ", verb, before);
    add_place(&seen[BEFORE], text);
    text_add(text, " became %zu px in ", after);
    add_place(&seen[AFTER], text);
}

static void add_deed(const Change *change, Text *text) {
    const Sighting *seen = change->entity->seen;
    const bool only_ids = change->traded_alike == change->traded;
    if (!seen[AFTER].pixels) {
        text_add(text, only_ids ? " is missing from the IDs, though the colours are the same"
                                : " is missing");
    } else if (!seen[BEFORE].pixels) {
        text_add(text,
                 only_ids ? " is new in the IDs, though the colours are the same: " : " is new: ");
        add_place(&seen[AFTER], text);
    } else if (change->blamed && change->move) {
        add_move(change->move, text);
    } else if (change->blamed > change->recolored / 4) {
        add_reshape(change, text);
    } else {
        text_add(text, " changed colour (%zu of %zu px)", change->recolored, seen[AFTER].pixels);
    }
}

static void add_line(const Change *change, Text *text) {
    const Sighting *seen = change->entity->seen;
    if (seen[BEFORE].id == RAST_NO_ID) {
        text_add(text, "the background, or a draw with no ID, changed colour (%zu px)\n",
                 change->recolored);
        return;
    }
    const bool did_more = change->blamed || change->recolored;
    add_name(change->entity, text);
    if (has_new_id(change->entity)) {
        if (seen[BEFORE].name && seen[AFTER].name &&
            strcmp(seen[BEFORE].name, seen[AFTER].name) != 0) {
            text_add(text, ", which was ");
            text_add_in_line(text, seen[BEFORE].name);
            text_add(text, ",");
        }
        text_add(text, " has a new ID (%d, was %d)%s", seen[AFTER].id, seen[BEFORE].id,
                 did_more ? " and" : "");
    }
    if (did_more) {
        add_deed(change, text);
    }
    text_add(text, "\n");
}

static bool add_lines(const Inquiry *inquiry, size_t limit, Text *lines) {
    LIST(const Change *) listed = {0};
    for (size_t i = 0; i < inquiry->census.entities.count; i++) {
        if (size_of_change(&inquiry->changes[i]) && !list_push(&listed, &inquiry->changes[i])) {
            free(listed.items);
            return false;
        }
    }
    if (listed.count) {
        qsort(listed.items, listed.count, sizeof *listed.items, largest_first);
    }
    for (size_t i = 0; i < min_size(listed.count, limit); i++) {
        add_line(listed.items[i], lines);
    }
    if (listed.count > limit) {
        text_add(lines, "and %zu more\n", listed.count - limit);
    }
    free(listed.items);
    return true;
}

void changes_describe(const Picture *expected, const Picture *actual, const Difference *difference,
                      size_t limit, Text *lines) {
    if (!expected->ids || !actual->ids || !difference->same_size || difference->bits != 8 ||
        !difference->differing) {
        return;
    }
    Inquiry inquiry = {.pictures = {expected, actual}, .marks = difference->marks};
    if (census_take(&inquiry.census, expected, actual, difference)) {
        inquiry.changes = calloc(inquiry.census.entities.count, sizeof(Change));
    }
    if (inquiry.changes) {
        for (size_t i = 0; i < inquiry.census.entities.count; i++) {
            inquiry.changes[i].entity = &inquiry.census.entities.items[i];
        }
        count_trades(&inquiry);
        find_moves(&inquiry);
        assign_blame(&inquiry, &difference->box);
    }
    if (!inquiry.changes || !add_lines(&inquiry, limit, lines)) {
        lines->failed = true;
    }
    free(inquiry.changes);
    census_free(&inquiry.census);
}
