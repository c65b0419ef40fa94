// The optional libraries are loaded when they are first needed, so that the rest starts quickly and
// runs without them. A user lists the functions it needs once:
//
//     #define SDL_FUNCTIONS(X) X(SDL_, Init) X(SDL_, Quit)
//     struct { SDL_FUNCTIONS(LIBRARY_POINTER) } sdl;
//     library_load("libSDL2-2.0.so.0", LIBRARY_NAMES(SDL_FUNCTIONS), &sdl);
#ifndef COMMON_BASE_LIBRARY_H
#define COMMON_BASE_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

#define LIBRARY_POINTER(prefix, name) __typeof__(prefix##name) *(name);
#define LIBRARY_NAME(prefix, name) #prefix #name,
#define LIBRARY_NAMES(FUNCTIONS) ((const char *const[]){FUNCTIONS(LIBRARY_NAME) NULL})

// Fills `table` with a pointer for each name. The library stays loaded, since SDL and the C++
// runtime leave thread-exit handlers behind. Returns NULL, or the system's reason for a failure.
const char *library_load(const char *file, const char *const *names, void *table);

#endif
