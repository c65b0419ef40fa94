// Times one workload on the CPU back end and its peers, and checks the pictures that were timed.
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "bench/load.h"
#include "bench/results.h"

typedef struct Track {
    rast_context *cpu;
    rast_context *gl; // NULL leaves OpenGL out
    int32_t frames;
    const char *pictures; // a folder for the CPU's pictures, or NULL
} Track;

// Fills in the figures and the note of a row that has its name.
void race(Row *row, const Track *track, const Workload *workload, const LoadDesc *desc);

#endif
