// Finds the name that a user most likely meant.
#ifndef COMMON_BASE_SUGGEST_H
#define COMMON_BASE_SUGGEST_H

#include <stdbool.h>
#include <stddef.h>

// Unlike tolower, the same in every locale.
static inline int ascii_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter;
}

// Equal but for letter case.
static inline bool same_word(const char *a, const char *b) {
    while (*a && ascii_lower(*a) == ascii_lower(*b)) {
        a++, b++;
    }
    return *a == *b;
}

// Set `typed`, zero the rest, and offer each known name.
typedef struct Suggestion {
    const char *typed;
    const char *nearest; // NULL until a name is offered
    size_t distance;     // in edits, letter case aside
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *name);

#endif
