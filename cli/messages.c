#include "cli/messages.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A terminal obeys C0 controls, and C1 controls, which UTF-8 writes as C2 80 to C2 9F.
static void put_harmless(FILE *stream, const char *prefix, const char *text, bool keep_lines) {
    flockfile(stream);
    fputs(prefix, stream);
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        const bool layout = keep_lines && (*at == '\n' || *at == '\t');
        if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] <= 0x9f) {
            fprintf(stream, "\\x%02x", *++at);
        } else if ((*at < ' ' && !layout) || *at == 0x7f) {
            fprintf(stream, "\\x%02x", *at);
        } else {
            fputc(*at, stream);
        }
    }
    fputc('\n', stream);
    funlockfile(stream);
}

// It allocates nothing, so it can still tell of a lack of memory. No path is too long for it.
static void put_formatted(FILE *stream, const char *prefix, const char *format, va_list arguments) {
    char text[4 * PATH_MAX];
    if (vsnprintf(text, sizeof text, format, arguments) >= (int)sizeof text) {
        memcpy(text + sizeof text - sizeof "...", "...", sizeof "...");
    }
    put_harmless(stream, prefix, text, false);
}

void print_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_formatted(stdout, "", format, arguments);
    va_end(arguments);
}

void print_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_formatted(stderr, "rastrum: ", format, arguments);
    va_end(arguments);
}

ExitStatus report_error(const rast_error *error) {
    put_harmless(stderr, "rastrum: ", error->message, true);
    return error->status == RAST_ERROR_UNAVAILABLE ? EXIT_UNAVAILABLE : EXIT_BAD_INPUT;
}

ExitStatus print_json(json_t *object) {
    // Nine digits tell any two floats apart. ASCII keeps C1 controls from reaching a terminal.
    char *text = json_dumps(object, JSON_REAL_PRECISION(9) | JSON_ENSURE_ASCII);
    json_decref(object);
    if (!text) {
        print_message("out of memory");
        return EXIT_BAD_INPUT;
    }
    puts(text);
    free(text);
    return EXIT_OK;
}

json_t *json_text(const char *text) {
    if (!text) {
        return json_null();
    }
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (ascii) {
        for (char *at = ascii; *at; at++) {
            if ((uint8_t)*at >= 0x80) {
                *at = '?';
            }
        }
        string = json_string(ascii);
        free(ascii);
    }
    return string;
}

ExitStatus finish_printing(ExitStatus status) {
    if (fflush(stdout) == 0 && !ferror(stdout)) {
        return status;
    }
    print_message("cannot write to standard output: %s", strerror(errno));
    return EXIT_BAD_INPUT;
}
