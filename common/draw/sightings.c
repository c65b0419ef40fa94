// The IDs that a rectangle of a target shows, with each one's pixel count and box.
#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/draw/target.h"

#include <stdlib.h>

enum { FIRST_BITS = 6 };

// A hash table, at most half full. An entry with no pixels is free.
typedef struct Table {
    rast_visible *entries;
    int bits;
    size_t count;
} Table;

static size_t table_size(const Table *table) {
    return table->entries ? (size_t)1 << table->bits : 0;
}

static rast_visible *find_entry(const Table *table, int32_t id) {
    size_t at = (size_t)((uint32_t)id * UINT64_C(0x9e3779b97f4a7c15) >> (64 - table->bits));
    while (table->entries[at].pixels && table->entries[at].id != id) {
        at = (at + 1) & (table_size(table) - 1);
    }
    return &table->entries[at];
}

static bool grow(Table *table) {
    Table larger = {.bits = table->entries ? table->bits + 1 : FIRST_BITS, .count = table->count};
    larger.entries = calloc((size_t)1 << larger.bits, sizeof *larger.entries);
    if (!larger.entries) {
        return false;
    }
    for (size_t i = 0; i < table_size(table); i++) {
        if (table->entries[i].pixels) {
            *find_entry(&larger, table->entries[i].id) = table->entries[i];
        }
    }
    free(table->entries);
    *table = larger;
    return true;
}

// Runs come row by row from the top.
static bool add_run(Table *table, int32_t id, rast_rect run) {
    if (2 * table->count >= table_size(table) && !grow(table)) {
        return false;
    }
    rast_visible *entry = find_entry(table, id);
    if (!entry->pixels) {
        *entry = (rast_visible){.id = id, .box = run};
        table->count++;
    }
    rast_rect *box = &entry->box;
    const int32_t right = max_i32(box->x + box->width, run.x + run.width);
    box->x = min_i32(box->x, run.x);
    box->width = right - box->x;
    box->height = run.y + 1 - box->y;
    entry->pixels += run.width;
    return true;
}

static bool add_row(Table *table, const int32_t *ids, int32_t y, int32_t left, int32_t right) {
    for (int32_t x = left, end = left; x < right; x = end) {
        while (end < right && ids[end] == ids[x]) {
            end++;
        }
        if (ids[x] != RAST_NO_ID && !add_run(table, ids[x], (rast_rect){x, y, end - x, 1})) {
            return false;
        }
    }
    return true;
}

static int compare_ids(const void *left, const void *right) {
    const int32_t a = ((const rast_visible *)left)->id, b = ((const rast_visible *)right)->id;
    return (a > b) - (a < b);
}

static rast_id_list sorted_list(const Table *table) {
    rast_id_list list = {table->entries, 0};
    for (size_t i = 0; i < table_size(table); i++) {
        if (table->entries[i].pixels) {
            list.items[list.count++] = table->entries[i];
        }
    }
    if (list.count > 0) {
        qsort(list.items, list.count, sizeof *list.items, compare_ids);
    }
    return list;
}

static int32_t clip_edge(int64_t edge, int32_t size) {
    return (int32_t)(edge < 0 ? 0 : (edge > size ? size : edge));
}

bool rast_target_list_ids(const rast_target *target, const rast_rect *rect, rast_id_list *list,
                          rast_error *error) {
    if (!target || !target->ids || !list) {
        return fail(error, "rast_target_list_ids needs a target made with `ids`, and a list");
    }
    *list = (rast_id_list){0};
    target_initialise(target);
    const rast_rect area = rect ? *rect : (rast_rect){0, 0, target->width, target->height};
    const int32_t left = clip_edge(area.x, target->width);
    const int32_t right = clip_edge((int64_t)area.x + area.width, target->width);
    const int32_t bottom = clip_edge((int64_t)area.y + area.height, target->height);
    Table table = {0};
    for (int32_t y = clip_edge(area.y, target->height); y < bottom; y++) {
        if (!add_row(&table, target_id_row(target, y), y, left, right)) {
            free(table.entries);
            return fail_memory(error);
        }
    }
    *list = sorted_list(&table);
    return true;
}

void rast_id_list_free(rast_id_list *list) {
    if (list) {
        free(list->items);
        *list = (rast_id_list){0};
    }
}
