#include "common/base/suggest.h"

#include "common/base/basics.h"

// Names are compared by their beginnings, so that a huge one costs no more than a long one.
enum { LONGEST = 64 };

static bool same_letter(char a, char b) {
    return ascii_lower(a) == ascii_lower(b);
}

// Levenshtein's distance, with a swap of neighbours as one edit.
static size_t edit_distance(const char *a, const char *b) {
    const size_t a_length = strnlen(a, LONGEST), b_length = strnlen(b, LONGEST);
    size_t rows[3][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = row[j - 1] + 1;
            if (i > 0) {
                row[j] = min_size(row[j], above[j] + 1);
                row[j] = min_size(row[j], above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                row[j] = min_size(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *name) {
    const size_t distance = edit_distance(suggestion->typed, name);
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
}
