// A string that grows. A zeroed Text is empty. Running out of memory sets `failed` and stops it
// growing, so a caller checks once, at the end.
#ifndef COMMON_BASE_TEXT_H
#define COMMON_BASE_TEXT_H

#include "common/base/error.h"
#include "common/base/list.h"

typedef struct Text {
    LIST(char) chars; // a terminator follows them
    bool failed;
} Text;

void text_add(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_add_bytes(Text *text, const void *bytes, size_t size);

// Adds `string` with a space for each line break, so that it cannot start a line of its own.
void text_add_in_line(Text *text, const char *string);

// Adds `word`, after a space unless it is the first, and quoted if a POSIX shell would take it as
// anything but one word.
void text_add_shell_word(Text *text, const char *word);

// Never NULL. Valid until the text changes.
const char *text_string(const Text *text);

void text_free(Text *text);

#endif
