#include "bench/sets.h"

#include "bench/workloads.h"
#include "cli/messages.h"
#include "common/base/basics.h"
#include "common/base/suggest.h"

#include <stdio.h>
#include <stdlib.h>

static const Workload *const LISTS[] = {CORE_WORKLOADS, WIDE_2D_WORKLOADS, WIDE_3D_WORKLOADS,
                                        LIT_WORKLOADS, ASSET_WORKLOADS};

static bool is_asset(const Workload *workload) {
    const Workload *asset = ASSET_WORKLOADS;
    while (asset->name && asset != workload) {
        asset++;
    }
    return asset == workload;
}

// A small load has a quarter of each side, and so a sixteenth of the pixels and of the counts.
static void run_sized(Bench *bench, const Workload *workload, bool ids, bool small) {
    LoadDesc desc = bench->results.desc;
    desc.ids = ids;
    if (small) {
        desc.width = max_i32(desc.width / 4, 1);
        desc.height = max_i32(desc.height / 4, 1);
        desc.amount /= 16;
    }
    Track track = bench->track;
    track.gl = is_asset(workload) ? NULL : track.gl;
    Row row = row_named("%s%s%s", workload->name, small ? " small" : "", ids ? " +ids" : "");
    race(&row, &track, workload, &desc);
    results_add(&bench->results, &row);
}

void run_workload(Bench *bench, const Workload *workload) {
    run_sized(bench, workload, bench->ids == RAST_ON, false);
}

static void run_list(Bench *bench, const Workload *list, bool ids, bool small) {
    for (const Workload *workload = list; workload->name; workload++) {
        run_sized(bench, workload, ids, small);
    }
}

// The memory limit

typedef struct Planes {
    uint8_t *from, *to;
    size_t size;
} Planes;

static bool clear_plane(void *data, rast_error *error) {
    (void)error;
    const Planes *planes = data;
    memset(planes->to, 0x40, planes->size);
    return true;
}

static bool copy_plane(void *data, rast_error *error) {
    (void)error;
    const Planes *planes = data;
    memcpy(planes->to, planes->from, planes->size);
    return true;
}

static void add_limit(Bench *bench, const char *name, Work *work, const char *function) {
    const size_t size = 4 * (size_t)bench->results.desc.width * (size_t)bench->results.desc.height;
    uint8_t *memory = need_made(malloc(2 * size), NULL);
    memset(memory, 1, 2 * size);
    Planes planes = {memory, memory + size, size};
    Row row = row_named("%s", name);
    snprintf(row.note, sizeof row.note, "%s: the memory limit", function);
    row.figures[COLUMN_OURS] = time_work(work, &planes, NULL, bench->track.frames);
    results_add(&bench->results, &row);
    free(memory);
}

// The sets

static void run_core_list(Bench *bench, bool ids) {
    const size_t first = bench->results.rows.count;
    run_list(bench, CORE_WORKLOADS, ids, false);
    results_print_summary(&bench->results, first);
}

static void run_core(Bench *bench) {
    if (bench->ids != RAST_ON) {
        run_core_list(bench, false);
    }
    if (bench->ids != RAST_OFF) {
        run_core_list(bench, true);
    }
    add_limit(bench, "clear", clear_plane, "memset");
    add_limit(bench, "copy", copy_plane, "memcpy");
}

static void run_features(Bench *bench, bool small) {
    const size_t first = bench->results.rows.count;
    for (size_t i = 1; i < COUNT_OF(LISTS); i++) {
        run_list(bench, LISTS[i], bench->ids == RAST_ON, small);
    }
    results_print_summary(&bench->results, first);
}

static void run_wide(Bench *bench) {
    run_features(bench, false);
}

static void run_small(Bench *bench) {
    run_features(bench, true);
}

const Set SETS[] = {
    {"core", run_core, "the core workloads, with and without IDs, and the memory limit"},
    {"wide", run_wide, "all the other workloads"},
    {"small", run_small, "the same, with a sixteenth of the pixels and of the counts"},
    {"threads", run_threads, "the core workloads, against one thread"},
    {"growth", run_growth, "ten times the triangles or draws, against ten frames of a tenth"},
    {"memory", run_memory, "peak memory, against the OpenGL back end"},
    {"files", run_files, "writing and reading PNGs, and loading scenes of 10 MB"},
    {"commands", run_commands, "whole processes: render, sequences, test, diff and parity"},
    {0},
};

// Names

const Set *find_set(const char *name) {
    for (const Set *set = SETS; set->name; set++) {
        if (strcmp(name, set->name) == 0) {
            return set;
        }
    }
    return NULL;
}

const Workload *workload_named(const char *name) {
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        for (const Workload *workload = LISTS[i]; workload->name; workload++) {
            if (strcmp(name, workload->name) == 0) {
                return workload;
            }
            suggestion_offer(&suggestion, workload->name);
        }
    }
    for (const Set *set = SETS; set->name; set++) {
        suggestion_offer(&suggestion, set->name);
    }
    print_message("no workload is named '%s'; did you mean '%s'?", name, suggestion.nearest);
    exit(EXIT_BAD_INPUT);
}

void print_names(void) {
    puts("Sets:");
    for (const Set *set = SETS; set->name; set++) {
        printf("  %-16s%s\n", set->name, set->about);
    }
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        fputs(i == 0 ? "\nCore workloads:\n" : i == 1 ? "\nWide workloads:\n" : "", stdout);
        for (const Workload *workload = LISTS[i]; workload->name; workload++) {
            printf("  %-16s%s\n", workload->name, workload->about);
        }
    }
}
