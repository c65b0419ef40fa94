// A window that shows pixels and reports the mouse and keys. This is all that the viewer asks of
// SDL.
#ifndef CLI_VIEW_WINDOW_H
#define CLI_VIEW_WINDOW_H

#include "cli/view/layout.h"

typedef struct Window Window;

typedef enum EventType {
    EVENT_CLOSE,
    EVENT_REPAINT, // it was uncovered or resized
    EVENT_MOVE,
    EVENT_LEAVE,
    EVENT_PRESS,
    EVENT_RELEASE,
    EVENT_WHEEL,
    EVENT_KEY,
} EventType;

enum { KEY_ESCAPE = 27, KEY_LEFT = 256, KEY_RIGHT };

typedef struct Event {
    EventType type;
    Spot spot;     // of a move, press or release
    bool primary;  // the left button, without Shift
    int32_t value; // a key, as ASCII or one of the above; or the wheel's steps away from the user
} Event;

// `size` is a wish, in points. Fails with RAST_ERROR_UNAVAILABLE if there is no SDL or no display.
Window *window_open(Size size, rast_error *error);
void window_close(Window *window);

// False if none comes in that time.
bool window_next_event(Window *window, int32_t milliseconds, Event *event);

// In pixels.
Size window_size(Window *window);

// `pixels` are 0xRRGGBB, and `title` is UTF-8.
void window_show(Window *window, const uint32_t *pixels, Size size, const char *title);

#endif
