// A game may run with another rounding mode, with denormals flushed or with traps on. Every public
// call that computes in floating point switches to the IEEE default for its duration.
#ifndef COMMON_BASE_FLOAT_MODE_H
#define COMMON_BASE_FLOAT_MODE_H

#include <stdint.h>

#if defined(__x86_64__) || defined(__aarch64__)

// fegetenv and fesetenv cost more than queueing a sprite, so read the one register that matters
// and write it only when it is not the default.
typedef uint64_t FloatMode;

#if defined(__x86_64__)
enum { DEFAULT_FLOAT_MODE = 0x1f80, FLOAT_STATUS_BITS = 0x3f };

static inline FloatMode float_mode_read(void) {
    uint32_t mxcsr;
    __asm__ volatile("stmxcsr %0" : "=m"(mxcsr) : : "memory");
    return mxcsr & ~(uint32_t)FLOAT_STATUS_BITS;
}

static inline void float_mode_write(FloatMode mode) {
    const uint32_t mxcsr = (uint32_t)mode;
    __asm__ volatile("ldmxcsr %0" : : "m"(mxcsr) : "memory");
}
#else
enum { DEFAULT_FLOAT_MODE = 0 };

static inline FloatMode float_mode_read(void) {
    uint64_t fpcr;
    __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr) : : "memory");
    return fpcr;
}

static inline void float_mode_write(FloatMode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#endif

static inline FloatMode float_mode_enter(void) {
    const FloatMode callers = float_mode_read();
    if (callers != DEFAULT_FLOAT_MODE) {
        float_mode_write(DEFAULT_FLOAT_MODE);
    }
    return callers;
}

static inline void float_mode_leave(FloatMode callers) {
    if (callers != DEFAULT_FLOAT_MODE) {
        float_mode_write(callers);
    }
}

#else

#include <fenv.h>

typedef fenv_t FloatMode;

static inline FloatMode float_mode_enter(void) {
    FloatMode callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    return callers;
}

static inline void float_mode_leave(FloatMode callers) {
    fesetenv(&callers);
}

#endif

// Compilers move arithmetic on values in registers across a mode switch. Keeping the arithmetic in
// a function of its own, marked with this, stops that.
#define IN_DEFAULT_FLOAT_MODE static __attribute__((noinline))

#endif
