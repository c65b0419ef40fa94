#include "raster/kernel_sets.h"

#include "common/base/error.h"

#include <strings.h>

extern const Kernels kernels_portable, kernels_sse2, kernels_avx2, kernels_avx512, kernels_neon;

enum { PORTABLE, SSE2, AVX2, AVX512, NEON, SET_COUNT }; // the slowest first

static void find_runnable(KernelSet sets[SET_COUNT]) {
    sets[PORTABLE].kernels = &kernels_portable;
#if defined(__x86_64__)
    sets[SSE2].kernels = &kernels_sse2;
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt")) {
        sets[AVX2].kernels = &kernels_avx2;
    }
    if (sets[AVX2].kernels && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl")) {
        sets[AVX512].kernels = &kernels_avx512;
    }
#elif defined(__aarch64__)
    sets[NEON].kernels = &kernels_neon;
#endif
}

bool choose_kernel_set(const char *name, KernelSet *set, rast_error *error) {
    KernelSet sets[SET_COUNT] = {
        {"portable", NULL}, {"sse2", NULL}, {"avx2", NULL}, {"avx512", NULL}, {"neon", NULL}};
    find_runnable(sets);
    for (size_t i = SET_COUNT; i-- > 0;) {
        if (name && *name ? strcasecmp(name, sets[i].name) == 0 : sets[i].kernels != NULL) {
            *set = sets[i];
            return set->kernels || fail_as(error, RAST_ERROR_UNAVAILABLE,
                                           "this processor cannot run the %s kernels", set->name);
        }
    }
    return fail(error,
                "there is no kernel set \"%s\" (RASTRUM_ISA); the choices are portable, "
                "sse2, avx2, avx512 and neon",
                name);
}
