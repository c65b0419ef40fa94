// cmocka, with the headers that it needs before it.
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// The library has a macro of this name; tests use fail_msg.
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), stop_test(__FILE__, __LINE__))

// cmocka's own failure jumps out of the test, but does not tell the compiler or the analyser so.
static inline _Noreturn void stop_test(const char *file, int line) {
    _fail(file, line);
    __builtin_unreachable();
}

#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
