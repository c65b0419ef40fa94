// The benchmark: docs/benchmarks.md says how to run it.
#include "bench/race.h"
#include "bench/workloads.h"
#include "cli/options.h"
#include "common/base/basics.h"
#include "common/base/cores.h"

#include <stdio.h>

int main(int argc, char **argv) {
    Size size = {1920, 1080};
    int32_t seed = 1, threads = (int32_t)usable_cores();
    rast_number amount = rast_value(1);
    bool ids = false, alone = false;
    Track track = {.frames = 5};
    const Option options[] = {
        {"size", 0, "WxH", "the picture's size (default: 1920x1080)", parse_size, &size},
        {"seed", 0, "N", "places and sizes (default: 1)", parse_natural, &seed},
        {"amount", 0, "X", "multiplies the counts (default: 1)", parse_number, &amount},
        {"frames", 0, "N", "frames to time (default: 5)", parse_count, &track.frames},
        {"ids", 0, NULL, "draw IDs too", parse_flag, &ids},
        {"alone", 0, NULL, "run the CPU back end alone", parse_flag, &alone},
        {"pictures", 0, "FOLDER", "save the pictures", parse_text, (void *)&track.pictures},
        THREADS_OPTION(&threads),
        {0},
    };
    const Usage usage = {"NAME...", 1, SIZE_MAX, "Times workloads.", "core", options};
    Arguments arguments;
    if (!parse_arguments(&arguments, &usage, argc, argv)) {
        return (int)arguments.status;
    }
    rast_error error;
    track.cpu =
        need_made(rast_context_create(&(rast_context_desc){.threads = threads}, &error), &error);
    if (!alone) {
        char count[16];
        snprintf(count, sizeof count, "%d", threads > 1 ? threads : 0);
        setenv("LP_NUM_THREADS", count, true);
        track.gl = need_made(
            rast_context_create(&(rast_context_desc){.backend = RAST_BACKEND_GL}, &error), &error);
    }
    const Workload *const sets[] = {CORE_WORKLOADS, WIDE_2D_WORKLOADS, WIDE_3D_WORKLOADS};
    const LoadDesc desc = {size.width, size.height, seed, amount.value, ids};
    Results results = {0};
    results_print_head();
    for (size_t i = 0; i < arguments.count; i++) {
        const char *name = arguments.operands[i];
        for (size_t set = 0; set < COUNT_OF(sets); set++) {
            for (const Workload *workload = sets[set]; workload->name; workload++) {
                if (strcmp(name, workload->name) == 0 || strcmp(name, set ? "wide" : "core") == 0) {
                    Row row = {.unit = "ms"};
                    snprintf(row.name, sizeof row.name, "%s", workload->name);
                    race(&row, &track, workload, &desc);
                    results_add(&results, &row);
                }
            }
        }
    }
    free(results.rows.items);
    rast_context_destroy(track.gl);
    rast_context_destroy(track.cpu);
    return 0;
}
