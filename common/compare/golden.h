// A golden is two files: NAME.png holds the colour, and NAME.ids.png the IDs and their names.
#ifndef COMMON_COMPARE_GOLDEN_H
#define COMMON_COMPARE_GOLDEN_H

#include "common/base/arena.h"
#include "common/compare/difference.h"

typedef enum GoldenPart { GOLDEN_COLOR, GOLDEN_IDS, GOLDEN_PARTS } GoldenPart;

typedef enum GoldenVerdict {
    GOLDEN_MATCHES,
    GOLDEN_DIFFERS,
    GOLDEN_MISSING,
    GOLDEN_DAMAGED, // or unreadable
} GoldenVerdict;

typedef struct GoldenCheck {
    GoldenVerdict verdict;
    const char *paths[GOLDEN_PARTS];
    bool stale[GOLDEN_PARTS]; // the verdict is not a match, and this file's pixels are not right
    Picture expected;         // as much as could be read
    Picture actual;
    Difference difference; // has marks only if there was a colour golden to compare
    Text summary;          // one line
    Text changes;          // a line for each entity
    Arena arena;
    void *decoded[GOLDEN_PARTS];
} GoldenCheck;

// Compares a target with the golden whose colour is at `path`. IDs count if the target has them.
// The names are borrowed. Fails only if the comparison could not be made; either way, call
// golden_check_free.
bool golden_check(GoldenCheck *check, const char *path, const rast_target *target,
                  const rast_named_entity *names, size_t name_count, const Tolerance *tolerance,
                  rast_error *error);
void golden_check_free(GoldenCheck *check);

// Replaces the stale files. Both are written in full before either is put in place.
bool golden_update(const GoldenCheck *check, rast_error *error);

// Writes one part of a picture as it would stand in a golden.
bool golden_save_part(const Picture *picture, GoldenPart part, const char *path, rast_error *error);

#endif
