#include "common/scene/values.h"

#include "common/base/basics.h"
#include "common/base/suggest.h"
#include "common/base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool read_bool(const Field *field, void *value) {
    *(bool *)value = json_is_true(field->json);
    return json_is_boolean(field->json) || field_expected(field, "true or false");
}

bool read_switch(const Field *field, void *value) {
    bool on;
    const bool ok = read_bool(field, &on);
    *(rast_switch *)value = on ? RAST_ON : RAST_OFF;
    return ok;
}

bool read_string(const Field *field, void *value) {
    const char *string = json_string_value(field->json);
    *(const char **)value = string;
    return string || field_expected(field, "text in quotes");
}

bool read_float(const Field *field, void *value) {
    const float number = (float)json_number_value(field->json);
    *(float *)value = number;
    if (!json_is_number(field->json)) {
        return field_expected(field, "a number");
    }
    return isfinite(number) || field_expected(field, "a number that fits a 32-bit float");
}

bool read_any_float(const Field *field, void *value) {
    static const char *const words[] = {"nan", "inf", "-inf"};
    static const float numbers[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; json_is_string(field->json) && i < COUNT_OF(words); i++) {
        if (same_word(words[i], json_string_value(field->json))) {
            *(float *)value = numbers[i];
            return true;
        }
    }
    return read_float(field, value);
}

bool read_positive(const Field *field, void *value) {
    return read_float(field, value) &&
           (*(float *)value > 0 || field_expected(field, "a number above 0"));
}

bool read_number(const Field *field, void *value) {
    rast_number *number = value;
    number->set = true;
    return read_float(field, &number->value);
}

bool read_share(const Field *field, void *value) {
    const rast_number *share = value;
    return read_number(field, value) && ((share->value >= 0 && share->value <= 1) ||
                                         field_expected(field, "a number from 0 to 1"));
}

bool read_int_between(const Field *field, int32_t low, int32_t high, int32_t *value) {
    const double number = json_number_value(field->json);
    if (!json_is_number(field->json) || number < low || number > high ||
        number != (int32_t)number) {
        char what[64];
        snprintf(what, sizeof what, "a whole number from %d to %d", low, high);
        return field_expected(field, what);
    }
    *value = (int32_t)number;
    return true;
}

bool read_int(const Field *field, void *value) {
    return read_int_between(field, INT32_MIN, INT32_MAX, value);
}

bool read_natural(const Field *field, void *value) {
    return read_int_between(field, 0, INT32_MAX, value);
}

bool read_id(const Field *field, void *value) {
    rast_entity *id = value;
    id->set = true;
    return read_int(field, &id->value);
}

bool read_tuple(const Field *field, const char *shape, size_t fewest, size_t most,
                FieldReader *read, void *values) {
    const size_t count = json_array_size(field->json);
    if (count < fewest || count > most) {
        return field_expected(field, shape);
    }
    for (size_t i = 0; i < count; i++) {
        const Field item = field_item(field, i);
        if (!read(&item, (uint8_t *)values + 4 * i)) {
            return false;
        }
    }
    return true;
}

bool read_vec2(const Field *field, void *value) {
    return read_tuple(field, "[x, y]", 2, 2, read_any_float, value);
}

bool read_pair(const Field *field, void *value) {
    rast_vec2 *pair = value;
    if (json_is_number(field->json)) {
        return read_float(field, &pair->x) && read_float(field, &pair->y);
    }
    return read_tuple(field, "a number or [x, y]", 2, 2, read_any_float, value);
}

bool read_vec3(const Field *field, void *value) {
    return read_tuple(field, "[x, y, z]", 3, 3, read_any_float, value);
}

bool read_point(const Field *field, void *value) {
    ((rast_vec3 *)value)->z = 0;
    return read_tuple(field, "[x, y] or [x, y, z]", 2, 3, read_any_float, value);
}

bool read_scale(const Field *field, void *value) {
    rast_vec3 *scale = value;
    if (!json_is_number(field->json)) {
        return read_tuple(field, "a number, [x, y] or [x, y, z]", 2, 3, read_any_float, scale);
    }
    const bool ok = read_float(field, &scale->x);
    scale->y = scale->z = scale->x;
    return ok;
}

bool read_matrix(const Field *field, void *value) {
    return read_tuple(field, "16 numbers, column by column", 16, 16, read_any_float, value);
}

bool read_rect(const Field *field, void *value) {
    const rast_rect *rect = value;
    return read_tuple(field, "[x, y, width, height]", 4, 4, read_int, value) &&
           ((rect->width >= 0 && rect->height >= 0) ||
            field_fail(field, "the width and height cannot be negative"));
}

bool read_side(const Field *field, void *value) {
    return read_int_between(field, 1, RAST_MAX_SIZE, value);
}

bool read_extent(const Field *field, void *value) {
    return read_tuple(field, "[width, height]", 2, 2, read_side, value);
}

static bool read_channel(const Field *field, void *value) {
    const float *channel = value;
    if (!read_float(field, value)) {
        return false;
    }
    if (*channel > 1) {
        return field_fail(field,
                          "a colour's numbers go from 0 to 1, not 0 to 255, and this one is %g; "
                          "divide by 255, or write \"#rrggbb\"",
                          *channel);
    }
    return *channel >= 0 || field_expected(field, "a number from 0 to 1");
}

static bool read_unclamped(const Field *field, void *value) {
    return read_tuple(field, "3 or 4 numbers", 3, 4, read_any_float, value);
}

bool parse_hex_color(const char *text, float channels[4]) {
    const size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 4 && digits != 6 && digits != 8) || text[1 + digits]) {
        return false;
    }
    const size_t width = digits <= 4 ? 1 : 2;
    for (size_t i = 0; i < digits / width; i++) {
        const char pair[3] = {text[1 + i * width], text[(i + 1) * width], 0};
        channels[i] = (float)strtol(pair, NULL, 16) / 255;
    }
    return true;
}

bool read_color(const Field *field, void *value) {
    static const char FORMS[] =
        "a colour: \"#rgb\", \"#rrggbb\", \"#rrggbbaa\", or 3 or 4 numbers from 0 to 1";
    float channels[4] = {0, 0, 0, 1};
    bool ok;
    if (json_is_string(field->json)) {
        ok = parse_hex_color(json_string_value(field->json), channels) ||
             field_expected(field, FORMS);
    } else if (field_member(field, "unclamped").json) {
        ok = read_object(field, (const Key[]){{"unclamped", read_unclamped, channels}, {0}});
    } else {
        ok = read_tuple(field, FORMS, 3, 4, read_channel, channels);
    }
    *(rast_color *)value = rast_rgba(channels[0], channels[1], channels[2], channels[3]);
    return ok;
}

static bool fail_unknown_word(const Field *field, const char *const *words) {
    Suggestion suggestion = {.typed = json_string_value(field->json)};
    Text choices = {0};
    for (size_t i = 0; words[i]; i++) {
        text_add(&choices, "%s\"%s\"", i == 0 ? "" : (words[i + 1] ? ", " : " or "), words[i]);
        if (suggestion.typed) {
            suggestion_offer(&suggestion, words[i]);
        }
    }
    if (suggestion.nearest) {
        field_error(field, "unknown value \"%.60s\"; did you mean \"%s\"? It takes %s",
                    suggestion.typed, suggestion.nearest, text_string(&choices));
    } else {
        field_error_expected(field, text_string(&choices));
    }
    text_free(&choices);
    return false;
}

bool read_keyword(const Field *field, const char *const *words, void *value) {
    _Static_assert(sizeof(rast_switch) == sizeof(int), "an enum is stored as an int");
    const char *typed = json_string_value(field->json);
    for (int i = 0; typed && words[i]; i++) {
        if (same_word(words[i], typed)) {
            memcpy(value, &i, sizeof i);
            return true;
        }
    }
    return fail_unknown_word(field, words);
}
