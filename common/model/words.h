// Splitting the text formats into lines and words, in place.
#ifndef COMMON_MODEL_WORDS_H
#define COMMON_MODEL_WORDS_H

#include "common/base/text.h"

typedef struct Lines {
    char *at;      // in text whose lines end with "\n"
    size_t number; // of the line last given, from 1
} Lines;

// NULL at the end. A backslash at the end of a line joins the next one to it, except in a comment.
char *next_line(Lines *lines);

// NULL at the end of the line, or at a word that starts with #.
char *next_word(char **line);

// All that is left, as one name: without the spaces or quotes around it, or a comment after it.
char *rest_of_line(char *line);

// The word as a number that both Assimp and strtod read, or NULL if it is not one. Allows for a
// decimal comma, and for the way that Windows prints NaN.
const char *plain_number(char *word);

// Of a number from plain_number. The same in any locale.
double number_value(const char *number);

// False if the word is not a finite number.
bool parse_float(char *word, float *value);

// Writes a value below 1e19, or one that is not finite, as plain_number would give it.
enum { NUMBER_BYTES = 40 };
const char *spell_number(char word[NUMBER_BYTES], double value);

// Adds a space and a number from plain_number.
void text_add_number(Text *text, const char *number);

// Several times as fast as printf, which matters for a million faces.
void text_add_whole(Text *text, size_t whole);

// Moves `rest` to the end of `text`.
void text_append(Text *text, Text *rest);

#endif
