// A growable array. A zeroed list is empty; free(list.items) releases it.
#ifndef COMMON_BASE_LIST_H
#define COMMON_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count, capacity;                                                                    \
    }

// Makes room for `extra` more items. False when memory runs out; the list is then unchanged.
#define list_reserve(list, extra)                                                                  \
    ((list)->capacity - (list)->count >= (size_t)(extra) ||                                        \
     list_grow(&(list)->items, &(list)->capacity, (list)->count + (size_t)(extra),                 \
               sizeof *(list)->items))

// Appends one item. False when memory runs out.
#define list_push(list, ...)                                                                       \
    (list_reserve(list, 1) && ((list)->items[(list)->count++] = (__VA_ARGS__), true))

bool list_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size);

#endif
