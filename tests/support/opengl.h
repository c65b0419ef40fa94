// For tests that need OpenGL.
#ifndef TESTS_SUPPORT_OPENGL_H
#define TESTS_SUPPORT_OPENGL_H

#include <rastrum/rastrum.h>

// A headless context that the test program shares, since making one takes a while. Skips the test,
// and says why, where there is no OpenGL.
rast_context *shared_gl_context(void);

// A group teardown for cmocka.
int close_gl_context(void **state);

#endif
