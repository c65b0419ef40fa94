// Times a workload on the CPU back end and its peers, and checks the pictures that were timed.
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "bench/load.h"
#include "bench/results.h"

typedef struct Track {
    rast_context *cpu;
    rast_context *gl;     // NULL leaves the peers out
    int32_t frames;       // 0 takes as many as fit in a third of a second
    const char *pictures; // a folder for the CPU's pictures, or NULL
} Track;

// Fills in all of a row but its name.
void race(Row *row, const Track *track, const Workload *workload, const LoadDesc *desc);

// The time of work that has been done once already, so that it has built its mipmaps, compiled its
// shaders, started its threads and touched its memory. If `own_ms` is given, the work sets it.
typedef bool Work(void *data, rast_error *error);
Figure time_work(Work *work, void *data, const double *own_ms, int32_t frames);

// For renderers that follow no exact rule: whether, seen from afar, the two differ on average by
// `levels` at most. SDL2 leaves out a texture's last row and column, which changes small sprites.
enum { LEVELS_FOR_GL = 2, LEVELS_FOR_SDL = 10 };
bool looks_alike(const uint8_t *a, const uint8_t *b, int32_t width, int32_t height, int32_t levels);

#endif
