// Stands in for the OpenGL back end in a build without it.
#include "common/base/error.h"
#include "common/draw/backend.h"

Backend *gl_backend_create(const rast_context_desc *desc, rast_error *error) {
    (void)desc;
    error_set(error, RAST_ERROR_UNAVAILABLE,
              "this build has no OpenGL back end: install libsdl2-dev and python3-glad (or run "
              "'make deps'), then run 'make' without GL=0");
    return NULL;
}
