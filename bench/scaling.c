// How time and memory change with threads and with the size of the load.
#include "bench/process.h"
#include "bench/sets.h"
#include "bench/workloads.h"
#include "common/base/basics.h"
#include "common/file/file.h"

#include <stdio.h>
#include <stdlib.h>

static Figure time_alone(const Bench *bench, rast_context *ctx, const Workload *workload,
                         float amount) {
    const Track track = {.cpu = ctx, .frames = bench->track.frames};
    LoadDesc desc = bench->results.desc;
    desc.amount *= amount;
    Row row = {0};
    race(&row, &track, workload, &desc);
    return row.figures[COLUMN_OURS];
}

void run_threads(Bench *bench) {
    rast_error error;
    rast_context *single =
        need_made(rast_context_create(&(rast_context_desc){.threads = 1}, &error), &error);
    const size_t first = bench->results.rows.count;
    for (const Workload *workload = CORE_WORKLOADS; workload->name; workload++) {
        Row row = row_named("threads: %s", workload->name);
        row.rival = "one thread";
        row.figures[COLUMN_OURS] = time_alone(bench, bench->track.cpu, workload, 1);
        row.figures[COLUMN_RIVAL] = time_alone(bench, single, workload, 1);
        results_add(&bench->results, &row);
    }
    results_print_summary(&bench->results, first);
    rast_context_destroy(single);
}

void run_growth(Bench *bench) {
    static const struct {
        const char *name;
        float amount; // of the larger load
    } loads[] = {{"dense", 10},     {"subpixel", 4}, {"voxels", 5},
                 {"particles", 10}, {"churn", 3},    {"many-meshes", 10}};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        const Workload *workload = workload_named(loads[i].name);
        Row row = row_named("growth: %s x%g", workload->name, (double)loads[i].amount);
        row.rival = "ten frames of a tenth";
        row.figures[COLUMN_OURS] = time_alone(bench, bench->track.cpu, workload, loads[i].amount);
        Figure *tenth = &row.figures[COLUMN_RIVAL];
        *tenth = time_alone(bench, bench->track.cpu, workload, loads[i].amount / 10);
        const Spread one = tenth->spread;
        tenth->spread =
            (Spread){10 * one.median, 10 * one.least, 10 * one.most, 10 * one.low, 10 * one.high};
        results_add(&bench->results, &row);
    }
}

// Memory

// The number after `label` in a text file.
static double read_number(const char *path, const char *label) {
    Bytes text;
    rast_error error;
    need(file_read(&text, path, 1 << 20, &error), &error);
    const char *at = strstr((const char *)text.data, label);
    need(at || fail(&error, "%s: there is no '%s'", path, label), &error);
    const double number = strtod(at + strlen(label), NULL);
    free(text.data);
    return number;
}

static const char PEAK_LABEL[] = "peak memory in MB:";

// getrusage would not do: a process inherits the peak of the one that started it.
void run_plainly(rast_context *ctx, const Workload *workload, const LoadDesc *desc,
                 int32_t frames) {
    Load load;
    load_open(&load, ctx, workload, desc);
    time_work(load_draw, &load, NULL, frames);
    printf("%s %.1f\n", PEAK_LABEL, read_number("/proc/self/status", "VmHWM:") * 1024 / 1e6);
    load_close(&load);
}

static Figure measure_peak(const Bench *bench, const Path *output, const char *name, float amount,
                           const char *backend) {
    const LoadDesc *desc = &bench->results.desc;
    char size[32], seed[32], share[32], threads[32];
    snprintf(size, sizeof size, "--size=%dx%d", desc->width, desc->height);
    snprintf(seed, sizeof seed, "--seed=%d", desc->seed);
    snprintf(share, sizeof share, "--amount=%g", (double)(desc->amount * amount));
    snprintf(threads, sizeof threads, "--threads=%d", bench->results.threads);
    const Path program = own_program();
    Process process = {{program.text, name, "--plain", backend, "--frames=3", size, seed, share,
                        threads, desc->ids ? "--ids" : NULL},
                       .output = output->text};
    rast_error error;
    need(process_run(&process, &error), &error);
    return single_figure(read_number(output->text, PEAK_LABEL));
}

void run_memory(Bench *bench) {
    static const struct {
        const char *name;
        float amount;
    } loads[] = {{"layers", 1}, {"floor", 1}, {"dense", 1}, {"dense", 10}};
    const Path folder = scratch_create(), output = path_in(&folder, "peak");
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        const char *name = loads[i].name;
        Row row = row_named("memory: %s x%g", name, (double)loads[i].amount);
        row.unit = "MB";
        row.figures[COLUMN_OURS] = measure_peak(bench, &output, name, loads[i].amount, "cpu");
        if (bench->track.gl) {
            row.rival = "the GL back end";
            row.figures[COLUMN_RIVAL] = measure_peak(bench, &output, name, loads[i].amount, "gl");
        }
        results_add(&bench->results, &row);
    }
}
