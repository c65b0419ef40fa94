#include "tests/support/opengl.h"

#include "tests/support/check.h"

static rast_context *shared;

rast_context *shared_gl_context(void) {
    rast_error error = {0};
    if (!shared) {
        shared = rast_context_create(&(rast_context_desc){.backend = RAST_BACKEND_GL}, &error);
    }
    if (!shared) {
        assert_int_equal(error.status, RAST_ERROR_UNAVAILABLE);
        print_message("skipped: %s\n", error.message);
        skip();
    }
    return shared;
}

int close_gl_context(void **state) {
    (void)state;
    rast_context_destroy(shared);
    shared = NULL;
    return 0;
}

// Hooks for a sanitizer build. SDL never frees its record of a thread that it did not start, and
// clang 14's leak checker can crash on the thread-local storage of a library loaded at run time.
// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers choose these names
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
    return "leak:libSDL2\n";
}

__attribute__((visibility("default"))) const char *__asan_default_options(void) {
    return "intercept_tls_get_addr=0";
}
// NOLINTEND(bugprone-reserved-identifier)
