#include "common/parity/range.h"

#include "common/glsl/fold.h"

// A driver may fuse and reorder, so each operation gets two roundings. The others are the bounds
// of GLSL 4.50 (section 4.7.1) and, for sine and cosine, of Vulkan.
#define ROUNDING 0x1p-23
#define DIVISION_ERROR (3 * 0x1p-23)
#define SINE_ERROR 0x1p-11
#define LOGARITHM_ERROR 0x1p-21
#define POWER_ERROR 0x1p-16 // 3 + 2|x| units in the last place, for |x| up to 62

static bool is_point(Span span) {
    return span.low == span.high;
}

Range range_of_real(Span span) {
    if (is_point(span) && (double)(float)span.low == span.low) {
        return range_exactly((Cell){.f = (float)span.low});
    }
    return span.low <= span.high ? (Range){span, ANY_RANGE.whole} : ANY_RANGE;
}

static Range range_of_whole(Span span) {
    if (!(span.low >= INT32_MIN && span.high <= INT32_MAX)) {
        return ANY_RANGE;
    }
    return is_point(span) ? range_exactly((Cell){.i = (int32_t)span.low})
                          : (Range){WHOLE_SPAN, span};
}

static Range range_of_answer(Answer answer) {
    return range_of_whole((Span){answer == NO ? 0 : -1, answer == YES ? -1 : 0});
}

// A result that a float holds exactly is taken to come out exactly.
static Range rounded(Span span, double relative, double absolute) {
    if (!is_point(span) || (double)(float)span.low != span.low) {
        span = (Span){span.low - fabs(span.low) * relative - absolute,
                      span.high + fabs(span.high) * relative + absolute};
    }
    return range_of_real(span);
}

static Span span_divide(Span a, Span b) {
    if (b.low <= 0 && b.high >= 0) {
        const bool positive = a.low > 0 && b.low == 0;
        return positive ? (Span){a.low / b.high, INFINITY} : WHOLE_SPAN;
    }
    return span_join(span_join(span_at(a.low / b.low), span_at(a.low / b.high)),
                     span_join(span_at(a.high / b.low), span_at(a.high / b.high)));
}

// Of the sine of x + shift. Drivers reduce a large angle with the precision of a float.
static Range sine_range(Span x, double shift, bool free) {
    const double largest = span_abs(x).high;
    x = (Span){x.low + shift - largest * ROUNDING, x.high + shift + largest * ROUNDING};
    if (!(x.high - x.low < 2 * M_PI)) {
        return range_of_real((Span){-1, 1});
    }
    Span y = span_join(span_at(sin(x.low)), span_at(sin(x.high)));
    const double first = ceil(x.low / M_PI - 0.5);
    for (int i = 0; i < 2 && (first + i + 0.5) * M_PI <= x.high; i++) {
        y = span_join(y, span_at(fmod(first + i, 2) == 0 ? 1 : -1));
    }
    return range_of_real(span_widen(y, free ? SINE_ERROR : ROUNDING));
}

// Of a function that never falls and has whole values.
static Span stepped(double (*function)(double), Span x, bool free) {
    const bool either = free || !isfinite(span_middle(x));
    return either ? (Span){function(x.low), function(x.high)} : span_at(function(span_middle(x)));
}

static Range fraction_range(Span x, bool free) {
    const Span whole = stepped(floor, x, free);
    return rounded(is_point(whole) ? span_saturate(span_minus(x, whole)) : (Span){0, 1}, ROUNDING,
                   0);
}

static Range select_range(Range test, Range yes, Range no) {
    const Answer answer = range_truth(test);
    return answer == YES ? yes : answer == NO ? no : range_join(yes, no);
}

static Answer at_least(Span a, Span b, bool free) {
    return span_reaches(a, b, free || !isfinite(span_middle(a) + span_middle(b)));
}

static Range equal_range(Span a, Span b, bool free) {
    return range_of_answer(answer_both(at_least(a, b, free), at_least(b, a, free)));
}

static bool is_truth(Range range) {
    return range.whole.low >= -1 && range.whole.high <= 0;
}

static Range compute_bits(Op op, Range a, Range b) {
    const Range no = range_of_answer(NO), yes = range_of_answer(YES);
    if (!is_truth(a) && is_truth(b)) {
        return compute_bits(op, b, a);
    }
    if (!is_truth(a)) {
        const bool bounded = op == OP_AND && b.whole.low >= 0;
        return bounded ? range_of_whole((Span){0, b.whole.high}) : ANY_RANGE;
    }
    const Range inverse = range_of_whole((Span){-1 - b.whole.high, -1 - b.whole.low});
    return op == OP_AND  ? select_range(a, b, no)
           : op == OP_OR ? select_range(a, yes, b)
                         : select_range(a, inverse, b);
}

static Range compute_integers(Op op, const Range in[MAX_OPERANDS]) {
    Cell cells[MAX_OPERANDS] = {0};
    bool exact = true;
    for (size_t i = 0; i < op_operand_count(op); i++) {
        exact &= is_point(in[i].whole);
        cells[i].i = (int32_t)in[i].whole.low;
    }
    if (exact) {
        return range_exactly(fold(op, cells));
    }
    const Span a = in[0].whole, b = in[1].whole;
    const bool natural = a.low >= 0 && (op_operand_count(op) == 1 || b.low >= 0);
    switch (op) {
    case OP_IADD: return range_of_whole(span_plus(a, b));
    case OP_ISUB: return range_of_whole(span_minus(a, b));
    case OP_IMUL: return range_of_whole(span_times(a, b));
    case OP_IDIV: return range_of_whole(stepped(trunc, span_divide(a, b), true));
    case OP_IMIN: return range_of_whole((Span){lesser(a.low, b.low), lesser(a.high, b.high)});
    case OP_IMAX: return range_of_whole((Span){greater(a.low, b.low), greater(a.high, b.high)});
    case OP_ULESS: return natural ? compute_integers(OP_ILESS, in) : range_of_answer(MAYBE);
    case OP_ILESS: return range_of_answer(YES - span_reaches(a, b, true));
    case OP_IEQUAL: return equal_range(a, b, true);
    case OP_NOT: return range_of_whole((Span){-1 - a.high, -1 - a.low});
    case OP_AND:
    case OP_OR:
    case OP_XOR: return compute_bits(op, in[0], in[1]);
    case OP_ISHR:
    case OP_USHR:
        return natural && is_point(b) ? range_of_whole((Span){(int32_t)a.low >> (cells[1].i & 31),
                                                              (int32_t)a.high >> (cells[1].i & 31)})
                                      : ANY_RANGE;
    case OP_FROM_UINT: return natural ? rounded(a, ROUNDING, 0) : range_of_real((Span){0, 0x1p32});
    case OP_FROM_INT: return rounded(a, ROUNDING, 0);
    default: return ANY_RANGE;
    }
}

static Range of(Op op, Range a, Range b, bool free) {
    return range_compute(op, (Range[MAX_OPERANDS]){a, b}, free);
}

static Range product(Range a, Range b) {
    return rounded(span_times(a.real, b.real), ROUNDING, 0);
}

static double hermite(double t) {
    return t * t * (3 - 2 * t);
}

static Range compute_fused(Op op, const Range in[MAX_OPERANDS], bool free) {
    const Range a = in[0], b = in[1], c = in[2], d = in[3];
    switch (op) {
    case OP_MUL_ADD: return of(OP_ADD, product(a, b), c, free);
    case OP_MUL_SUB: return of(OP_SUB, product(a, b), c, free);
    case OP_SUB_MUL: return of(OP_SUB, c, product(a, b), free);
    case OP_SUM_MUL: return product(of(OP_ADD, a, b, free), c);
    case OP_GAP_MUL: return product(of(OP_SUB, a, b, free), c);
    case OP_MUL_MUL: return product(product(a, b), c);
    case OP_DOT2: return of(OP_ADD, product(a, b), product(c, d), free);
    case OP_GAP_MUL_ADD: return of(OP_ADD, compute_fused(OP_GAP_MUL, in, free), d, free);
    case OP_CLAMP: return of(OP_MIN, of(OP_MAX, a, b, free), c, free);
    case OP_NOT_AND: return of(OP_AND, of(OP_NOT, a, a, free), b, free);
    case OP_SELECT_LESS: return select_range(of(OP_LESS, a, b, free), c, d);
    case OP_SIN_MUL_ADD: return of(OP_SIN, compute_fused(OP_MUL_ADD, in, free), a, free);
    case OP_COS_MUL_ADD: return of(OP_COS, compute_fused(OP_MUL_ADD, in, free), a, free);
    case OP_LENGTH2: return of(OP_SQRT, compute_fused(OP_DOT2, in, free), a, free);
    case OP_HERMITE: {
        const Span t = span_saturate(span_widen(a.real, DIVISION_ERROR * !is_point(a.real)));
        return rounded((Span){hermite(t.low), hermite(t.high)}, 2 * ROUNDING, 0);
    }
    default: return compute_integers(op, in);
    }
}

Range range_compute(Op op, const Range in[MAX_OPERANDS], bool free) {
    const Span a = in[0].real, b = in[1].real;
    switch (op) {
    case OP_COPY: return in[0];
    case OP_SELECT: return select_range(in[0], in[1], in[2]);
    case OP_ADD: return rounded(span_plus(a, b), ROUNDING, 0);
    case OP_SUB: return rounded(span_minus(a, b), ROUNDING, 0);
    case OP_MUL: return product(in[0], in[1]);
    case OP_DIV: return rounded(span_divide(a, b), DIVISION_ERROR, 0);
    case OP_MIN: return range_of_real((Span){lesser(a.low, b.low), lesser(a.high, b.high)});
    case OP_MAX: return range_of_real((Span){greater(a.low, b.low), greater(a.high, b.high)});
    case OP_NEG: return range_of_real((Span){-a.high, -a.low});
    case OP_ABS: return range_of_real(span_abs(a));
    case OP_FLOOR: return range_of_real(stepped(floor, a, free));
    case OP_ROUND: return range_of_real(stepped(rint, span_widen(a, ROUNDING), free));
    case OP_FRACT: return fraction_range(a, free);
    // GLSL leaves these undefined below 0. Where the operand may also be above, that part counts.
    case OP_SQRT: return rounded((Span){sqrt(greater(0, a.low)), sqrt(a.high)}, DIVISION_ERROR, 0);
    case OP_LOG2:
        return rounded((Span){log2(greater(0, a.low)), log2(a.high)}, DIVISION_ERROR,
                       LOGARITHM_ERROR);
    case OP_EXP2:
        return rounded((Span){exp2(a.low), exp2(a.high)}, free ? POWER_ERROR : ROUNDING, 0);
    case OP_SIN: return sine_range(a, 0, free);
    case OP_COS: return sine_range(a, M_PI / 2, free);
    case OP_LESS: return range_of_answer(YES - at_least(a, b, free));
    case OP_LESS_EQUAL: return range_of_answer(at_least(b, a, free));
    case OP_EQUAL: return equal_range(a, b, free);
    case OP_TO_INT:
    case OP_TO_UINT: return range_of_whole(stepped(trunc, a, free));
    default: return compute_fused(op, in, free);
    }
}
