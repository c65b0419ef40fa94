// Filling in a rast_error. All of these accept a NULL error. The macros give false, so that a
// failing function can end with `return fail(...)`.
#ifndef COMMON_BASE_ERROR_H
#define COMMON_BASE_ERROR_H

#include <rastrum/types.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

void error_set(rast_error *error, rast_status status, const char *format, ...) PRINTF_LIKE(3);

// Puts a place, such as a file name, and ": " in front of the message.
void error_prefix(rast_error *error, const char *format, ...) PRINTF_LIKE(2);

static inline bool failed(void) {
    return false;
}

// Macros, so that the compiler and the analyser see that the result is always false.
#define fail_as(error, status, ...) (error_set(error, status, __VA_ARGS__), failed())
#define fail(error, ...) fail_as(error, RAST_ERROR_INPUT, __VA_ARGS__)
#define fail_memory(error) fail_as(error, RAST_ERROR_MEMORY, "out of memory")
#define fail_in(error, ...) (error_prefix(error, __VA_ARGS__), failed())

#endif
