#include "cli/view/window.h"

#include "common/base/basics.h"
#include "common/base/library.h"

#define SDL_DISABLE_IMMINTRIN_H
#include <SDL2/SDL.h>

#define SDL_FUNCTIONS(X)                                                                           \
    X(SDL_, Init)                                                                                  \
    X(SDL_, Quit)                                                                                  \
    X(SDL_, GetError)                                                                              \
    X(SDL_, SetHint)                                                                               \
    X(SDL_, GetCurrentVideoDriver)                                                                 \
    X(SDL_, GetDisplayUsableBounds)                                                                \
    X(SDL_, CreateWindow)                                                                          \
    X(SDL_, GetWindowSize)                                                                         \
    X(SDL_, GetWindowSurface)                                                                      \
    X(SDL_, UpdateWindowSurface)                                                                   \
    X(SDL_, SetWindowTitle)                                                                        \
    X(SDL_, ConvertPixels)                                                                         \
    X(SDL_, Delay)                                                                                 \
    X(SDL_, PollEvent)                                                                             \
    X(SDL_, GetModState)

struct Window {
    struct {
        SDL_FUNCTIONS(LIBRARY_POINTER)
    } sdl;
    SDL_Window *handle;
};

static bool start_video(const Window *window, rast_error *error) {
    window->sdl.SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    window->sdl.SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    window->sdl.SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    const char *driver =
        window->sdl.Init(SDL_INIT_VIDEO) == 0 ? window->sdl.GetCurrentVideoDriver() : NULL;
    // With no display, SDL falls back to a driver that shows nothing.
    if (!driver || strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0) {
        return fail_as(
            error, RAST_ERROR_UNAVAILABLE,
            "there is no display: set DISPLAY or WAYLAND_DISPLAY, or use 'rastrum render'");
    }
    // X11 takes pixels as they are, so the viewer needs no OpenGL driver there.
    if (strcmp(driver, "x11") == 0) {
        window->sdl.SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    return true;
}

static bool create_window(Window *window, Size size, rast_error *error) {
    SDL_Rect screen = {0, 0, size.width, size.height};
    window->sdl.GetDisplayUsableBounds(0, &screen);
    const double fit = fmin(1, fmin((double)screen.w / size.width, (double)screen.h / size.height));
    window->handle = window->sdl.CreateWindow(
        "Rastrum", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, (int)ceil(size.width * fit),
        (int)ceil(size.height * fit), SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    return (window->handle && window->sdl.GetWindowSurface(window->handle)) ||
           fail_as(error, RAST_ERROR_UNAVAILABLE, "cannot open a window: %s",
                   window->sdl.GetError());
}

Window *window_open(Size size, rast_error *error) {
    Window *window = calloc(1, sizeof *window);
    if (!window) {
        (void)fail_memory(error);
        return NULL;
    }
    const char *fault =
        library_load("libSDL2-2.0.so.0", LIBRARY_NAMES(SDL_FUNCTIONS), &window->sdl);
    if (fault) {
        error_set(error, RAST_ERROR_UNAVAILABLE,
                  "the viewer needs SDL2: install libsdl2-2.0-0 (%s)", fault);
        free(window);
        return NULL;
    }
    if (!start_video(window, error) || !create_window(window, size, error)) {
        window_close(window);
        return NULL;
    }
    return window;
}

void window_close(Window *window) {
    window->sdl.Quit();
    free(window);
}

Size window_size(Window *window) {
    const SDL_Surface *surface = window->sdl.GetWindowSurface(window->handle);
    return surface ? (Size){max_i32(surface->w, 1), max_i32(surface->h, 1)} : (Size){1, 1};
}

static Event mouse_event(Window *window, EventType type, int32_t x, int32_t y) {
    Size points;
    window->sdl.GetWindowSize(window->handle, &points.width, &points.height);
    return (Event){.type = type, .spot = spot_from_points(x, y, points, window_size(window))};
}

static int32_t key_value(const SDL_Keysym *key) {
    // By their place, since some layouts need Shift for the digits.
    if (key->scancode >= SDL_SCANCODE_1 && key->scancode <= SDL_SCANCODE_9) {
        return '1' + (int32_t)(key->scancode - SDL_SCANCODE_1);
    }
    return key->sym == SDLK_LEFT
               ? KEY_LEFT
               : (key->sym == SDLK_RIGHT ? KEY_RIGHT : (key->sym < 128 ? key->sym : 0));
}

static bool translate(Window *window, const SDL_Event *from, Event *event) {
    switch (from->type) {
    case SDL_QUIT: *event = (Event){.type = EVENT_CLOSE}; return true;
    case SDL_KEYDOWN:
        *event = (Event){.type = EVENT_KEY, .value = key_value(&from->key.keysym)};
        return true;
    case SDL_MOUSEWHEEL: *event = (Event){.type = EVENT_WHEEL, .value = from->wheel.y}; return true;
    case SDL_MOUSEMOTION:
        *event = mouse_event(window, EVENT_MOVE, from->motion.x, from->motion.y);
        return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        *event =
            mouse_event(window, from->button.state == SDL_PRESSED ? EVENT_PRESS : EVENT_RELEASE,
                        from->button.x, from->button.y);
        event->primary =
            from->button.button == SDL_BUTTON_LEFT && !(window->sdl.GetModState() & KMOD_SHIFT);
        return true;
    case SDL_WINDOWEVENT:
        *event =
            (Event){.type = from->window.event == SDL_WINDOWEVENT_CLOSE
                                ? EVENT_CLOSE
                                : (from->window.event == SDL_WINDOWEVENT_LEAVE ? EVENT_LEAVE
                                                                               : EVENT_REPAINT)};
        return true;
    default: return false;
    }
}

// Not SDL_WaitEventTimeout: on X11 it sends the window a wake-up over a second connection. If that
// arrives after the window has closed, Xlib ends the program with an error.
bool window_next_event(Window *window, int32_t milliseconds, Event *event) {
    enum { NAP_MS = 4 };
    for (;; milliseconds -= NAP_MS) {
        for (SDL_Event from; window->sdl.PollEvent(&from);) {
            if (translate(window, &from, event)) {
                return true;
            }
        }
        if (milliseconds <= 0) {
            return false;
        }
        window->sdl.Delay((uint32_t)(milliseconds < NAP_MS ? milliseconds : NAP_MS));
    }
}

// A picture of the wrong size is dropped: the window has changed, and an event will say so.
void window_show(Window *window, const uint32_t *pixels, Size size, const char *title) {
    SDL_Surface *surface = window->sdl.GetWindowSurface(window->handle);
    if (surface && surface->w == size.width && surface->h == size.height) {
        window->sdl.ConvertPixels(size.width, size.height, SDL_PIXELFORMAT_RGB888, pixels,
                                  4 * size.width, surface->format->format, surface->pixels,
                                  surface->pitch);
        window->sdl.UpdateWindowSurface(window->handle);
    }
    window->sdl.SetWindowTitle(window->handle, title);
}
