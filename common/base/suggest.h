// Finds the name that a user most likely meant.
#ifndef COMMON_BASE_SUGGEST_H
#define COMMON_BASE_SUGGEST_H

#include <stddef.h>

// Set `typed`, zero the rest, and offer each known name.
typedef struct Suggestion {
    const char *typed;
    const char *nearest; // NULL until a name is offered
    size_t distance;     // in edits, letter case aside
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *name);

#endif
