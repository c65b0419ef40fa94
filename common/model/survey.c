#include "common/model/survey.h"

#include "common/model/words.h"

#include <string.h>

// Within this distance, floats step by less than a ten-thousandth.
enum { NEAR = 1000 };

void survey_add(Survey *survey, Vector point) {
    if (isfinite(magnitude(point))) {
        survey->near |= magnitude(point) < NEAR;
        box_add(&survey->box, point);
    }
}

void survey_add_words(Survey *survey, const char *const numbers[3]) {
    if (!survey->near) {
        survey_add(survey, (Vector){number_value(numbers[0]), number_value(numbers[1]),
                                    number_value(numbers[2])});
    }
}

// Assimp takes at most 19 digits before a decimal point.
bool survey_is_far(const Survey *survey) {
    return !survey->near && box_radius(&survey->box) < 1e18 && box_is_far(&survey->box);
}

Vector survey_move_text(const Survey *survey, Text *text, const char *keyword) {
    if (!survey_is_far(survey)) {
        return (Vector){0};
    }
    const Vector origin = box_center(&survey->box);
    const double from[3] = {origin.x, origin.y, origin.z};
    Text moved = {.failed = text->failed};
    Lines lines = {text->chars.items, 0};
    for (char *line; !moved.failed && (line = next_line(&lines));) {
        const char *first = next_word(&line);
        text_add(&moved, "%s", first);
        for (size_t i = 0; i < 3 && strcmp(first, keyword) == 0; i++) {
            char word[NUMBER_BYTES];
            text_add_number(&moved, spell_number(word, number_value(next_word(&line)) - from[i]));
        }
        text_add(&moved, "%s%s\n", *line ? " " : "", line);
    }
    text_free(text);
    *text = moved;
    return origin;
}
