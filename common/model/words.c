#include "common/model/words.h"

#include "common/base/suggest.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_space(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

static char *skip_spaces(char *at) {
    while (is_space(*at)) {
        at++;
    }
    return at;
}

static char *skip_digits(char *at) {
    while (*at >= '0' && *at <= '9') {
        at++;
    }
    return at;
}

char *next_line(Lines *lines) {
    char *line = lines->at;
    if (!*line) {
        return NULL;
    }
    char *end = strchrnul(line, '\n');
    lines->number++;
    while (*end && end > line && end[-1] == '\\' && line[strspn(line, " \t")] != '#') {
        end[-1] = *end = ' ';
        end = strchrnul(end, '\n');
        lines->number++;
    }
    lines->at = *end ? end + 1 : end;
    *end = '\0';
    return line;
}

char *next_word(char **line) {
    char *word = skip_spaces(*line), *end = word;
    if (!*word || *word == '#') {
        return NULL;
    }
    while (*end && !is_space(*end)) {
        end++;
    }
    *line = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

char *rest_of_line(char *line) {
    line = skip_spaces(line);
    // 3ds Max has names such as "Material #25".
    char *comment = strstr(line, " # ");
    char *end = comment ? comment : strchr(line, '\0');
    while (end > line && is_space(end[-1])) {
        end--;
    }
    const bool quoted = end - line >= 2 && *line == '"' && end[-1] == '"';
    end[quoted ? -1 : 0] = '\0';
    return line + quoted;
}

const char *plain_number(char *word) {
    char *start = word + (*word == '-' || *word == '+'), *at = skip_digits(start);
    bool digits = at > start;
    if (*at == '.' || (*at == ',' && skip_digits(at + 1) > at + 1)) {
        *at = '.';
        digits = digits || skip_digits(at + 1) > at + 1;
        at = skip_digits(at + 1);
    }
    if (*at == 'e' || *at == 'E') {
        char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');
        at = skip_digits(exponent) > exponent ? skip_digits(exponent) : at;
    }
    if (digits && !*at) {
        return word;
    }
    const bool other = same_word(start, "nan") || same_word(start, "inf") ||
                       same_word(start, "nan(ind)") || strncmp(start, "1.#", 3) == 0;
    return other ? "nan" : NULL;
}

double number_value(const char *number) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return NAN;
    }
    const double value = strtod_l(number, NULL, plain);
    freelocale(plain);
    return value;
}

bool parse_float(char *word, float *value) {
    const char *number = word ? plain_number(word) : NULL;
    if (number) {
        *value = (float)number_value(number);
    }
    return number && isfinite(*value);
}

// In two parts, since printf's own decimal point follows the locale.
const char *spell_number(char word[NUMBER_BYTES], double value) {
    const double whole = trunc(value);
    snprintf(word, NUMBER_BYTES, "%.0f.%015.0f", whole, floor(fabs(value - whole) * 1e15));
    return isfinite(value) ? word : "nan";
}

// Assimp does not count ".5" as a number.
void text_add_number(Text *text, const char *number) {
    text_add_bytes(text, " 0", *number == '.' ? 2 : 1);
    text_add_bytes(text, number, strlen(number));
}

void text_add_whole(Text *text, size_t whole) {
    char digits[24], *end = digits + sizeof digits, *at = end;
    do {
        *--at = (char)('0' + whole % 10);
        whole /= 10;
    } while (whole > 0);
    text_add_bytes(text, at, (size_t)(end - at));
}

void text_append(Text *text, Text *rest) {
    text_add_bytes(text, text_string(rest), rest->chars.count);
    text->failed |= rest->failed;
    text_free(rest);
}
