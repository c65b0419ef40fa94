// A shader's arithmetic on intervals: all that a driver may compute from all that it may be given.
#ifndef COMMON_PARITY_RANGE_H
#define COMMON_PARITY_RANGE_H

#include "common/glsl/ir.h"
#include "common/parity/span.h"

// The IR has no types, so a value is bounded both as a float and as an int. A truth value is the
// int -1 or 0. If `whole` is a single number, those are the value's exact bits.
typedef struct Range {
    Span real, whole;
} Range;

#define ANY_RANGE ((Range){WHOLE_SPAN, {INT32_MIN, INT32_MAX}})

static inline Range range_exactly(Cell cell) {
    return (Range){isnan(cell.f) ? WHOLE_SPAN : span_at(cell.f), span_at(cell.i)};
}

static inline Range range_join(Range a, Range b) {
    return (Range){span_join(a.real, b.real), span_join(a.whole, b.whole)};
}

static inline Answer range_truth(Range range) {
    return range.whole.high < 0 ? YES : range.whole.low >= 0 ? NO : MAYBE;
}

Range range_of_real(Span span);

// Without `free`, comparisons and whole parts go by the middles of their operands, and functions
// are as precise as a product.
Range range_compute(Op op, const Range in[MAX_OPERANDS], bool free);

#endif
