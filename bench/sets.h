// The sets of rows that a run can ask for by name.
#ifndef BENCH_SETS_H
#define BENCH_SETS_H

#include "bench/race.h"

typedef struct Bench {
    Track track;
    Results results; // with the size, seed and amount
    rast_switch ids; // by default the core set runs both ways, and the rest without
} Bench;

typedef struct Set {
    const char *name; // NULL ends the list
    void (*run)(Bench *bench);
    const char *about;
} Set;

extern const Set SETS[];

// Ends the program, with the nearest name, if there is none.
const Workload *workload_named(const char *name);
// NULL if there is none.
const Set *find_set(const char *name);

void run_workload(Bench *bench, const Workload *workload);
void print_names(void);

// In scaling.c.
void run_threads(Bench *bench);
void run_growth(Bench *bench);
void run_memory(Bench *bench);
// Draws frames on one back end, as a program would, and prints the process's peak memory.
void run_plainly(rast_context *ctx, const Workload *workload, const LoadDesc *desc, int32_t frames);

// In files.c.
void run_files(Bench *bench);

// In commands.c.
void run_commands(Bench *bench);

#endif
