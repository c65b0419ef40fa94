#include "gpu/headless.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/library.h"

#define SDL_DISABLE_IMMINTRIN_H
#include <SDL2/SDL.h>
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define SDL_FUNCTIONS(X)                                                                           \
    X(SDL_, InitSubSystem)                                                                         \
    X(SDL_, QuitSubSystem)                                                                         \
    X(SDL_, WasInit)                                                                               \
    X(SDL_, GetError)                                                                              \
    X(SDL_, GetHint)                                                                               \
    X(SDL_, SetHint)                                                                               \
    X(SDL_, SetHintWithPriority)                                                                   \
    X(SDL_, ResetHint)                                                                             \
    X(SDL_, CreateWindow)                                                                          \
    X(SDL_, DestroyWindow)                                                                         \
    X(SDL_, GL_GetAttribute)                                                                       \
    X(SDL_, GL_SetAttribute)                                                                       \
    X(SDL_, GL_CreateContext)                                                                      \
    X(SDL_, GL_DeleteContext)                                                                      \
    X(SDL_, GL_MakeCurrent)                                                                        \
    X(SDL_, GL_GetCurrentWindow)                                                                   \
    X(SDL_, GL_GetCurrentContext)                                                                  \
    X(SDL_, GL_GetProcAddress)

typedef struct Sdl {
    SDL_FUNCTIONS(LIBRARY_POINTER)
} Sdl;

typedef struct Current {
    SDL_Window *window;
    SDL_GLContext context;
} Current;

struct Headless {
    Sdl sdl;
    bool video_started;
    Current own, previous;
};

// SDL's video system is one per process and has no lock of its own, while two Rastrum contexts may
// be made on two threads.
static pthread_mutex_t sdl_lock = PTHREAD_MUTEX_INITIALIZER;

static bool load_sdl(Headless *headless, rast_error *error) {
    const char *fault =
        library_load("libSDL2-2.0.so.0", LIBRARY_NAMES(SDL_FUNCTIONS), &headless->sdl);
    return !fault || fail_as(error, RAST_ERROR_UNAVAILABLE,
                             "OpenGL needs SDL 2.24 or later: install libsdl2-2.0-0 (%s)", fault);
}

// A hint that is forced for the length of one call.
typedef struct Hint {
    const char *name, *value;
    char callers[128];
} Hint;

static void hint_force(const Sdl *sdl, Hint *hint) {
    const char *callers = sdl->GetHint(hint->name);
    snprintf(hint->callers, sizeof hint->callers, "%s", callers ? callers : "");
    sdl->SetHintWithPriority(hint->name, hint->value, SDL_HINT_OVERRIDE);
}

static void hint_restore(const Sdl *sdl, const Hint *hint) {
    sdl->ResetHint(hint->name);
    if (hint->callers[0]) {
        sdl->SetHint(hint->name, hint->callers);
    }
}

// If the caller has started video, this only counts a user.
static bool start_video(Headless *headless, const char *driver) {
    const Sdl *sdl = &headless->sdl;
    Hint hints[] = {
        {.name = SDL_HINT_VIDEODRIVER, .value = driver},
        // SDL would turn Ctrl-C into an event that nobody reads.
        {.name = SDL_HINT_NO_SIGNAL_HANDLERS, .value = "1"},
        {.name = SDL_HINT_VIDEO_ALLOW_SCREENSAVER, .value = "1"},
    };
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        hint_force(sdl, &hints[i]);
    }
    headless->video_started = sdl->InitSubSystem(SDL_INIT_VIDEO) == 0;
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        hint_restore(sdl, &hints[i]);
    }
    return headless->video_started;
}

static bool create_context(Headless *headless) {
    static const struct {
        SDL_GLattr name;
        int value;
    } wanted[] = {
        {SDL_GL_CONTEXT_MAJOR_VERSION, 3},
        {SDL_GL_CONTEXT_MINOR_VERSION, 3},
        {SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE},
        {SDL_GL_CONTEXT_FLAGS, 0},
        {SDL_GL_SHARE_WITH_CURRENT_CONTEXT, 0},
    };
    const Sdl *sdl = &headless->sdl;
    const Current before = {sdl->GL_GetCurrentWindow(), sdl->GL_GetCurrentContext()};
    int callers[COUNT_OF(wanted)] = {0};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        sdl->GL_GetAttribute(wanted[i].name, &callers[i]);
        sdl->GL_SetAttribute(wanted[i].name, wanted[i].value);
    }
    Current *own = &headless->own;
    own->window = sdl->CreateWindow("Rastrum", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    own->context = own->window ? sdl->GL_CreateContext(own->window) : NULL;
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        sdl->GL_SetAttribute(wanted[i].name, callers[i]);
    }
    if (own->context) {
        sdl->GL_MakeCurrent(before.window, before.context);
    }
    return own->context != NULL;
}

static void close_video(Headless *headless) {
    if (headless->own.context) {
        headless->sdl.GL_DeleteContext(headless->own.context);
    }
    if (headless->own.window) {
        headless->sdl.DestroyWindow(headless->own.window);
    }
    if (headless->video_started) {
        headless->sdl.QuitSubSystem(SDL_INIT_VIDEO);
    }
    headless->own = (Current){0};
    headless->video_started = false;
}

// The libraries of the process, in the order loaded.
typedef struct Census {
    size_t count, wanted;
    char path[PATH_MAX]; // of number `wanted`
} Census;

static int count_library(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    Census *census = data;
    if (census->count++ == census->wanted) {
        snprintf(census->path, sizeof census->path, "%s", info->dlpi_name);
    }
    return 0;
}

static size_t take_census(Census *census, size_t wanted) {
    *census = (Census){.wanted = wanted};
    dl_iterate_phdr(count_library, census);
    return census->count;
}

// The last context to close would unload the driver, and Mesa leaks what its globals hold each
// time.
static void keep_libraries_from(size_t first) {
    Census census;
    for (size_t i = first; i < take_census(&census, i); i++) {
        dlopen(census.path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

static bool open_video(Headless *headless, const char *driver, rast_error *error) {
    const size_t libraries = take_census(&(Census){0}, 0);
    if (start_video(headless, driver) && create_context(headless)) {
        keep_libraries_from(libraries);
        return true;
    }
    error_set(error, RAST_ERROR_UNAVAILABLE,
              "no OpenGL 3.3 context could be made: install libegl1, libgl1 and libgl1-mesa-dri, "
              "or your GPU's driver (%s)",
              headless->sdl.GetError());
    close_video(headless);
    return false;
}

Headless *headless_create(rast_error *error) {
    Headless *headless = calloc(1, sizeof *headless);
    if (!headless) {
        (void)fail_memory(error);
        return NULL;
    }
    // The offscreen driver needs EGL and no display. Without EGL, a display may still offer GLX.
    rast_error reason = {0};
    pthread_mutex_lock(&sdl_lock);
    const bool ok = load_sdl(headless, &reason) && (open_video(headless, "offscreen", &reason) ||
                                                    open_video(headless, "x11", NULL));
    pthread_mutex_unlock(&sdl_lock);
    if (!ok) {
        error_set(error, reason.status, "%s", reason.message);
        headless_destroy(headless);
        return NULL;
    }
    return headless;
}

void headless_destroy(Headless *headless) {
    if (!headless) {
        return;
    }
    pthread_mutex_lock(&sdl_lock);
    // After the caller's SDL_Quit there is nothing left to close.
    if (headless->video_started && headless->sdl.WasInit(SDL_INIT_VIDEO)) {
        close_video(headless);
    }
    pthread_mutex_unlock(&sdl_lock);
    free(headless);
}

bool headless_enter(Headless *headless, rast_error *error) {
    const Sdl *sdl = &headless->sdl;
    pthread_mutex_lock(&sdl_lock);
    headless->previous = (Current){sdl->GL_GetCurrentWindow(), sdl->GL_GetCurrentContext()};
    const bool ok = sdl->GL_MakeCurrent(headless->own.window, headless->own.context) == 0;
    pthread_mutex_unlock(&sdl_lock);
    return ok || fail_as(error, RAST_ERROR_UNAVAILABLE, "the OpenGL context is gone (%s)",
                         sdl->GetError());
}

void headless_leave(Headless *headless) {
    pthread_mutex_lock(&sdl_lock);
    headless->sdl.GL_MakeCurrent(headless->previous.window, headless->previous.context);
    pthread_mutex_unlock(&sdl_lock);
}

void *headless_find(const Headless *headless, const char *function) {
    return headless->sdl.GL_GetProcAddress(function);
}
