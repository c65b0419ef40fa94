// A cmocka assertion for golden images. It includes cmocka.h and the headers that cmocka needs.
//
//     rast_assert_golden(target, "golden/menu.golden.png");
//
// RASTRUM_UPDATE=1 in the environment makes or replaces the goldens. See rast_golden_check.
#ifndef RASTRUM_ASSERT_H
#define RASTRUM_ASSERT_H

#include "golden.h"

#include <setjmp.h>
#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif
#include <cmocka.h>
#ifdef __cplusplus
}
#endif

#define rast_assert_golden(target, path) rast_assert_golden_with(target, path, NULL)

// The last argument is a pointer to a rast_golden_desc.
#define rast_assert_golden_with(target, path, ...)                                                 \
    do {                                                                                           \
        rast_error rast_golden_error;                                                              \
        if (!rast_golden_check(target, path, __VA_ARGS__, &rast_golden_error)) {                   \
            fail_msg("%s", rast_golden_error.message);                                             \
        }                                                                                          \
    } while (0)

#endif
