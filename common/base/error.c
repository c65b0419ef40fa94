#include "common/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(rast_error *error, rast_status status, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_prefix(rast_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    // Half the room at most, so that a long path cannot push the cause out.
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    const rast_error cause = *error;
    error_set(error, cause.status, "%s: %s", place, cause.message);
}
