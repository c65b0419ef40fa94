#include "common/base/list.h"

#include "common/base/basics.h"

#include <stdlib.h>

bool list_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size) {
    const size_t larger = max_size(max_size(needed, 8), *capacity + *capacity / 2);
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, larger, item_size);
    if (!items) {
        return false;
    }
    memcpy(items_address, &items, sizeof items);
    *capacity = larger;
    return true;
}
