#include "common/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Room for `size` more characters, which the caller fills. NULL after a failure.
static char *extend(Text *text, size_t size) {
    if (text->failed || !list_reserve(&text->chars, size + 1)) {
        text->failed = true;
        return NULL;
    }
    char *room = text->chars.items + text->chars.count;
    text->chars.count += size;
    room[size] = '\0';
    return room;
}

void text_add(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *piece;
    const int size = vasprintf(&piece, format, arguments);
    va_end(arguments);
    if (size < 0) {
        text->failed = true;
        return;
    }
    text_add_bytes(text, piece, (size_t)size);
    free(piece);
}

void text_add_bytes(Text *text, const void *bytes, size_t size) {
    char *room = extend(text, size);
    if (room) {
        memcpy(room, bytes, size);
    }
}

void text_add_in_line(Text *text, const char *string) {
    for (; *string; string++) {
        text_add_bytes(text, *string == '\n' ? " " : string, 1);
    }
}

void text_add_shell_word(Text *text, const char *word) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+./:,@";
    const char *space = text->chars.count ? " " : "";
    if (*word && !word[strspn(word, PLAIN)]) {
        text_add(text, "%s%s", space, word);
        return;
    }
    text_add(text, "%s'", space);
    for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1) {
        text_add(text, "%.*s'\\''", (int)(quote - word), word);
    }
    text_add(text, "%s'", word);
}

const char *text_string(const Text *text) {
    return text->chars.items ? text->chars.items : "";
}

void text_free(Text *text) {
    free(text->chars.items);
    *text = (Text){0};
}
