// Closed intervals, and the freedoms of OpenGL that widen them.
#ifndef COMMON_PARITY_SPAN_H
#define COMMON_PARITY_SPAN_H

#include <math.h>
#include <stdbool.h>

// Why a pixel differs. A replay under one cause grants that freedom and all those before it, so a
// pixel's cause is the first under which both pictures are allowed.
typedef enum Cause {
    CAUSE_NONE,
    CAUSE_ROUNDING,
    CAUSE_TEXEL,
    CAUSE_MIP,
    CAUSE_SHADER,
    CAUSE_CUTOFF,
    CAUSE_DEPTH,
    CAUSE_EDGE,
    CAUSE_UNEXPLAINED,
    CAUSE_COUNT,
} Cause;

// Whether a fragment exists, or passes a test. Of several tests, the least answer holds.
typedef enum Answer { NO, MAYBE, YES } Answer;

static inline Answer answer_both(Answer a, Answer b) {
    return a < b ? a : b;
}

// The relative error of a short sum of float products: four roundings. GL asks only for 1e-5.
#define FLOAT_ERROR 0x1p-22

typedef struct Span {
    double low, high;
} Span;

#define EMPTY_SPAN ((Span){INFINITY, -INFINITY})
#define WHOLE_SPAN ((Span){-INFINITY, INFINITY})

// Unlike fmin and fmax, these compile to one instruction. A NaN in `b` is passed over.
static inline double lesser(double a, double b) {
    return b < a ? b : a;
}

static inline double greater(double a, double b) {
    return b > a ? b : a;
}

static inline Span span_at(double value) {
    return (Span){value, value};
}

static inline Span span_join(Span a, Span b) {
    return (Span){lesser(a.low, b.low), greater(a.high, b.high)};
}

static inline Span span_widen(Span span, double by) {
    return (Span){span.low - by, span.high + by};
}

// NaN could come out as anything.
static inline Span span_clamp(Span span, Span limits) {
    return (Span){lesser(limits.high, greater(limits.low, span.low)),
                  greater(limits.low, lesser(limits.high, span.high))};
}

static inline Span span_saturate(Span span) {
    return span_clamp(span, (Span){0, 1});
}

static inline Span span_plus(Span a, Span b) {
    return (Span){a.low + b.low, a.high + b.high};
}

static inline Span span_minus(Span a, Span b) {
    return (Span){a.low - b.high, a.high - b.low};
}

static inline Span span_abs(Span a) {
    return (Span){greater(0, greater(a.low, -a.high)), greater(-a.low, a.high)};
}

static inline Span span_times(Span a, Span b) {
    const double p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;
    return (Span){lesser(lesser(p, q), lesser(r, s)), greater(greater(p, q), greater(r, s))};
}

static inline Span span_mix(Span a, Span b, double share) {
    return (Span){a.low + (b.low - a.low) * share, a.high + (b.high - a.high) * share};
}

static inline double span_middle(Span span) {
    return (span.low + span.high) / 2;
}

// Whether a value in `a` is at least one in `b`. Without the freedom, the middles decide.
static inline Answer span_reaches(Span a, Span b, bool free) {
    if (!free) {
        return span_middle(a) >= span_middle(b) ? YES : NO;
    }
    return a.low >= b.high ? YES : a.high < b.low ? NO : MAYBE;
}

#endif
