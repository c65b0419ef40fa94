// What a command tells the user: results on standard output, messages on standard error, and its
// exit status. Names from users' files pass through here, so control characters are made visible.
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include "common/base/error.h"

#include <jansson.h>

typedef enum ExitStatus {
    EXIT_OK,
    EXIT_DIFFERENT,   // images differ, or a golden is missing
    EXIT_BAD_INPUT,   // also bad usage and failed output
    EXIT_UNAVAILABLE, // an optional part is not on this machine
} ExitStatus;

// One line on standard output. The format has no "\n".
void print_line(const char *format, ...) PRINTF_LIKE(1);

// One line on standard error, after "rastrum: ".
void print_message(const char *format, ...) PRINTF_LIKE(1);

// Prints the message, which may have several lines, and returns the status for its kind.
ExitStatus report_error(const rast_error *error);

// Prints the one object of --json and releases it. NULL, which is what json_pack returns when
// memory runs out, is reported. Returns EXIT_OK or the error's status.
ExitStatus print_json(json_t *object);

// A JSON string for a path or a message, which need not be valid UTF-8; null for NULL.
json_t *json_text(const char *text);

// Flushes standard output. Returns `status`, unless what was printed could not be written.
ExitStatus finish_printing(ExitStatus status);

#endif
