#include "common/draw/indices.h"

#include "common/base/basics.h"

// Writes each vertex's place in the run.
static void list_places(const IndexRun *run, size_t first, size_t count, uint32_t *list) {
    if (topology_is_list(run->topology)) {
        const size_t size = topology_primitive(run->topology);
        for (size_t i = 0; i < count * size; i++) {
            list[i] = (uint32_t)(first * size + i);
        }
        return;
    }
    for (uint32_t k = (uint32_t)first; k < first + count; k++) {
        if (run->topology == RAST_TRIANGLE_STRIP) { // odd triangles keep the strip's winding
            *list++ = k + k % 2;
            *list++ = k + 1 - k % 2;
            *list++ = k + 2;
        } else if (run->topology == RAST_TRIANGLE_FAN) {
            *list++ = 0;
            *list++ = k + 1;
            *list++ = k + 2;
        } else {
            *list++ = k;
            *list++ = k + 1 == run->count ? 0 : k + 1;
        }
    }
}

static uint32_t index_at(const IndexRun *run, size_t place) {
    const uint8_t *bytes = run->indices;
    if (!bytes) {
        return (uint32_t)place;
    }
    if (run->type == RAST_INDEX_8) {
        return bytes[place];
    }
    if (run->type == RAST_INDEX_16) {
        uint16_t index;
        memcpy(&index, bytes + place * sizeof index, sizeof index);
        return index;
    }
    uint32_t index;
    memcpy(&index, bytes + place * sizeof index, sizeof index);
    return index;
}

void run_expand(const IndexRun *run, size_t first, size_t count, uint32_t *list) {
    list_places(run, first, count, list);
    const size_t length = count * topology_primitive(run->topology);
    for (size_t i = 0; i < length; i++) {
        list[i] = index_at(run, run->first + list[i]);
    }
}

IndexBounds index_bounds(const uint32_t *list, size_t count) {
    IndexBounds bounds = {list[0], list[0]};
    for (size_t i = 1; i < count; i++) {
        bounds.lowest = list[i] < bounds.lowest ? list[i] : bounds.lowest;
        bounds.highest = list[i] > bounds.highest ? list[i] : bounds.highest;
    }
    return bounds;
}
