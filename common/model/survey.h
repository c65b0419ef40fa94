// Assimp reads positions as floats, whose steps are half a metre at a map's coordinates. So a file
// that lies far off is surveyed in doubles, and handed over with its own middle as the origin.
#ifndef COMMON_MODEL_SURVEY_H
#define COMMON_MODEL_SURVEY_H

#include "common/model/box.h"

typedef struct Survey {
    Box box;
    bool near; // some vertex is, so the rest need not be looked at
} Survey;

#define EMPTY_SURVEY ((Survey){EMPTY_BOX, false})

static inline void survey_add(Survey *survey, Vector point) {
    if (isfinite(magnitude(point))) {
        survey->near |= magnitude(point) < 1000;
        box_add(&survey->box, point);
    }
}

// Whether the vertices should count from the middle of `box`. Assimp takes at most 19 digits before
// a decimal point.
static inline bool survey_is_far(const Survey *survey) {
    return !survey->near && box_radius(&survey->box) < 1e18 && box_is_far(&survey->box);
}

#endif
