// Saying what changed between two pictures, entity by entity.
#ifndef COMMON_COMPARE_CHANGES_H
#define COMMON_COMPARE_CHANGES_H

#include "common/compare/difference.h"

// Adds a line for each entity that changed, such as "player moved 3 px right", the largest change
// first and at most `limit` of them. What an entity merely covers or reveals is not listed. Adds
// nothing unless both pictures have IDs, 8-bit colour and the same size.
void changes_describe(const Picture *expected, const Picture *actual, const Difference *difference,
                      size_t limit, Text *lines);

#endif
