// Assimp reads positions as floats, whose steps are half a metre at a map's coordinates. So a file
// that lies far off is surveyed in doubles, and handed over with its own middle as the origin.
#ifndef COMMON_MODEL_SURVEY_H
#define COMMON_MODEL_SURVEY_H

#include "common/base/text.h"
#include "common/model/box.h"

typedef struct Survey {
    Box box;
    bool near; // some vertex is, so the rest need not be looked at
} Survey;

#define EMPTY_SURVEY ((Survey){EMPTY_BOX, false})

void survey_add(Survey *survey, Vector point);

// The same for three numbers from plain_number.
void survey_add_words(Survey *survey, const char *const numbers[3]);

// Whether the vertices should count from the middle of `box`.
bool survey_is_far(const Survey *survey);

// If so, rewrites the three numbers after `keyword` in each line that starts with it. Returns the
// origin from which they count.
Vector survey_move_text(const Survey *survey, Text *text, const char *keyword);

#endif
