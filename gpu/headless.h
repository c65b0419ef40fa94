// An OpenGL context with no visible window, made through SDL2. SDL2 is loaded when the first one
// is asked for, so a program that never does so does not need it.
#ifndef GPU_HEADLESS_H
#define GPU_HEADLESS_H

#include <rastrum/types.h>

typedef struct Headless Headless;

Headless *headless_create(rast_error *error);
void headless_destroy(Headless *headless);

// Makes the context current on this thread. Leaving puts back the one that SDL had before.
bool headless_enter(Headless *headless, rast_error *error);
void headless_leave(Headless *headless);

void *headless_find(const Headless *headless, const char *function);

#endif
