#include "tests/support/command.h"

#include "tests/support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

static const char *read_and_close(FILE *capture) {
    const char *text = read_text(text_of("/dev/fd/%d", fileno(capture)));
    fclose(capture);
    return text;
}

Run run(const char *format, ...) {
    char line[8192];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, sizeof line - 1);
    if (!getenv("RASTRUM")) {
        fail_msg("Set RASTRUM to the command's absolute path, as `make test` does.");
    }

    FILE *out = tmpfile(), *err = tmpfile();
    assert_true(out && err);
    const int status = system(
        text_of("PATH=\"${RASTRUM%%/*}:$PATH\"; exec </dev/null >/dev/fd/%d 2>/dev/fd/%d\n%s",
                fileno(out), fileno(err), line));
    return (Run){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                 read_and_close(out), read_and_close(err)};
}

Run check_exit(Run result, int status, const char *file, int line) {
    if (result.status != status) {
        print_error("Exit status %d, expected %d.\n%s%s", result.status, status, result.out,
                    result.err);
        stop_test(file, line);
    }
    return result;
}

json_t *run_json(Run result) {
    json_t *object = json_loads(result.out, 0, NULL);
    if (!json_is_object(object)) {
        fail_msg("Not one JSON object:\n%s%s", result.out, result.err);
    }
    return object;
}
