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

// Mesa and SDL keep some memory until the process ends, and are unloaded before the leak checker
// can see that it is still in use. Suppressions match only libraries that are still loaded.
const char *__lsan_default_suppressions(void); // NOLINT(bugprone-reserved-identifier): its hook
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) { // NOLINT
    return "leak:<unknown module>\n";
}
