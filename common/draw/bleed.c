// Colour spreads from the visible texels a ring at a time, each new texel taking the mean of its
// coloured neighbours. One ring is all that bilinear filtering reaches. Mipmaps average ever wider
// areas, so for them the rings go on until no texel is left.
#include "common/draw/bleed.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/list.h"

#include <stdlib.h>

typedef enum Mark { EMPTY, IN_RING, COLORED } Mark;

typedef struct Spread {
    const TextureImage *image;
    uint8_t *texels;
    uint8_t *marks;
} Spread;

typedef struct Place {
    uint16_t x, y;
} Place;

typedef LIST(Place) Ring;

// The three columns or rows around a texel. At an edge that does not repeat, the edge stands in.
static void around(uint16_t at, int32_t size, rast_wrap wrap, uint16_t places[3]) {
    const uint16_t last = (uint16_t)(size - 1);
    const bool repeats = wrap == RAST_WRAP_REPEAT;
    places[0] = at > 0 ? (uint16_t)(at - 1) : (repeats ? last : 0);
    places[1] = at;
    places[2] = at < last ? (uint16_t)(at + 1) : (repeats ? 0 : last);
}

static size_t index_of(const Spread *spread, Place place) {
    return (size_t)place.y * (size_t)spread->image->width + place.x;
}

// Colours one texel of the ring, and adds its empty neighbours to `next`, if there is one.
static void visit(const Spread *spread, Place place, Ring *next) {
    uint16_t xs[3];
    uint16_t ys[3];
    around(place.x, spread->image->width, spread->image->wrap[0], xs);
    around(place.y, spread->image->height, spread->image->wrap[1], ys);
    uint32_t sum[3] = {0};
    uint32_t count = 0;
    for (size_t i = 0; i < 9; i++) {
        const Place neighbour = {xs[i % 3], ys[i / 3]};
        const size_t index = index_of(spread, neighbour);
        if (spread->marks[index] == COLORED) {
            for (size_t channel = 0; channel < 3; channel++) {
                sum[channel] += spread->texels[4 * index + channel];
            }
            count++;
        } else if (spread->marks[index] == EMPTY && next) {
            spread->marks[index] = IN_RING;
            next->items[next->count++] = neighbour;
        }
    }
    for (size_t channel = 0; channel < 3 && count; channel++) {
        spread->texels[4 * index_of(spread, place) + channel] =
            (uint8_t)((sum[channel] + count / 2) / count);
    }
}

static bool add_first_ring_row(const Spread *spread, uint16_t y, Ring *ring) {
    const TextureImage *image = spread->image;
    uint16_t ys[3];
    around(y, image->height, image->wrap[1], ys);
    const uint8_t *rows[3];
    for (size_t i = 0; i < 3; i++) {
        rows[i] = spread->marks + index_of(spread, (Place){0, ys[i]});
    }
    for (int32_t x = 0; x < image->width; x++) {
        if (rows[1][x] != EMPTY) {
            continue;
        }
        uint16_t xs[3];
        around((uint16_t)x, image->width, image->wrap[0], xs);
        uint32_t marks = 0;
        for (size_t i = 0; i < 3; i++) {
            marks |= rows[i][xs[0]] | rows[i][xs[1]] | rows[i][xs[2]];
        }
        if (marks & COLORED) {
            const Place place = {(uint16_t)x, y};
            spread->marks[index_of(spread, place)] = IN_RING;
            if (!list_push(ring, place)) {
                return false;
            }
        }
    }
    return true;
}

static bool spread_rings(const Spread *spread, Ring *ring, Ring *next) {
    for (int32_t y = 0; y < spread->image->height; y++) {
        if (!add_first_ring_row(spread, (uint16_t)y, ring)) {
            return false;
        }
    }
    while (ring->count) {
        next->count = 0;
        for (size_t i = 0; i < ring->count; i++) {
            if (!list_reserve(next, 8)) {
                return false;
            }
            visit(spread, ring->items[i], spread->image->mipmaps ? next : NULL);
        }
        for (size_t i = 0; i < ring->count; i++) {
            spread->marks[index_of(spread, ring->items[i])] = COLORED;
        }
        Ring *done = ring;
        ring = next;
        next = done;
    }
    return true;
}

bool bleed_texels(uint8_t *texels, const TextureImage *image, rast_error *error) {
    const size_t count = (size_t)image->width * (size_t)image->height;
    uint8_t *marks = calloc(count, 1);
    if (!marks) {
        return fail_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        marks[i] = texels[4 * i + 3] ? COLORED : EMPTY;
    }
    Ring rings[2] = {{0}};
    const bool ok = spread_rings(&(Spread){image, texels, marks}, &rings[0], &rings[1]);
    free(rings[0].items);
    free(rings[1].items);
    free(marks);
    return ok || fail_memory(error);
}
