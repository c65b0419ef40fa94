// Runs the rastrum command as a user would: through the shell, in the test's scratch folder.
#ifndef TESTS_SUPPORT_COMMAND_H
#define TESTS_SUPPORT_COMMAND_H

#include "tests/support/scratch.h"

#include <jansson.h>

// The text lasts until the program ends.
typedef struct Run {
    int status;
    const char *out, *err;
} Run;

// A whole shell command line, in which `rastrum` is the command under test:
//     run("RASTRUM_ISA=portable rastrum render %s -o - | wc -c", scene)
Run run(const char *format, ...) PRINTF_LIKE(1);

// Fails the test, showing what the command printed, unless it exits with `status`. Gives the Run.
#define assert_exits(status, ...) check_exit(run(__VA_ARGS__), status, __FILE__, __LINE__)
Run check_exit(Run result, int status, const char *file, int line);

// Standard output, which must be one JSON object. Release it with json_decref.
json_t *run_json(Run result);

#endif
