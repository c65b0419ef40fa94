// Stands in for the window in a build without SDL.
#include "cli/view/window.h"

Window *window_open(Size size, rast_error *error) {
    (void)size;
    error_set(error, RAST_ERROR_UNAVAILABLE,
              "this build has no viewer: install libsdl2-dev (or run 'make deps'), then run 'make' "
              "without VIEWER=0");
    return NULL;
}

void window_close(Window *window) {
    (void)window;
}

bool window_next_event(Window *window, int32_t milliseconds, Event *event) {
    (void)window, (void)milliseconds, (void)event;
    return false;
}

Size window_size(Window *window) {
    (void)window;
    return (Size){0};
}

void window_show(Window *window, const uint32_t *pixels, Size size, const char *title) {
    (void)window, (void)pixels, (void)size, (void)title;
}
