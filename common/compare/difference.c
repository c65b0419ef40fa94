#include "common/compare/difference.h"

#include "common/base/basics.h"

#include <math.h>
#include <stdlib.h>

// 257 times an 8-bit level is the same value in 16 bits.
enum { WIDEN = 257 };

typedef struct Color {
    int32_t channels[4];
} Color;

typedef struct Comparison {
    const Picture *expected, *actual;
    const Tolerance *tolerance;
    Difference *result;
    bool deep, ids;
    size_t ignored;
    double squares; // of the differences in each channel
    PixelBounds bounds;
} Comparison;

ALWAYS_INLINE Color color_at(const Picture *picture, int32_t x, int32_t y, bool deep) {
    const size_t first = pixel_index(picture, x, y) * 4;
    Color color;
    for (size_t c = 0; c < 4; c++) {
        color.channels[c] =
            picture->deep ? ((const uint16_t *)picture->pixels)[first + c]
                          : ((const uint8_t *)picture->pixels)[first + c] * (deep ? WIDEN : 1);
    }
    return color;
}

// Coverage mixes premultiplied colours.
static void premultiplied_at(const Comparison *comparison, const Picture *picture, int32_t x,
                             int32_t y, double out[4]) {
    const Color color = color_at(picture, x, y, comparison->deep);
    out[3] = color.channels[3];
    for (size_t c = 0; c < 3; c++) {
        out[c] = color.channels[c] * out[3] / (comparison->deep ? UINT16_MAX : UINT8_MAX);
    }
}

// Whether `color` lies within `slack` of the nearest point on the line from `from` to `to`.
static bool is_mix(const double color[4], const double from[4], const double to[4], double slack) {
    double along = 0, length = 0;
    for (size_t c = 0; c < 4; c++) {
        along += (color[c] - from[c]) * (to[c] - from[c]);
        length += (to[c] - from[c]) * (to[c] - from[c]);
    }
    if (length == 0) {
        return false; // no edge here
    }
    const double share = fmin(fmax(along / length, 0), 1);
    for (size_t c = 0; c < 4; c++) {
        if (fabs(from[c] + share * (to[c] - from[c]) - color[c]) > slack) {
            return false;
        }
    }
    return true;
}

// When an edge moves by up to a pixel, each pixel turns into a mix of itself and a neighbour.
static bool color_could_shift(const Comparison *comparison, const Picture *before,
                              const Picture *after, int32_t x, int32_t y) {
    const double rounding = comparison->deep ? WIDEN : 1;
    double color[4], centre[4], neighbour[4];
    premultiplied_at(comparison, after, x, y, color);
    premultiplied_at(comparison, before, x, y, centre);
    for (int32_t i = 0; i < 9; i++) {
        const int32_t nx = x + i % 3 - 1, ny = y + i / 3 - 1;
        if (picture_contains(before, nx, ny)) {
            premultiplied_at(comparison, before, nx, ny, neighbour);
            if (is_mix(color, centre, neighbour, comparison->tolerance->levels + rounding)) {
                return true;
            }
        }
    }
    return false;
}

static bool id_could_shift(const Picture *before, const Picture *after, int32_t x, int32_t y) {
    const int32_t id = after->ids[pixel_index(after, x, y)];
    for (int32_t i = 0; i < 9; i++) {
        const int32_t nx = x + i % 3 - 1, ny = y + i / 3 - 1;
        if (picture_contains(before, nx, ny) && before->ids[pixel_index(before, nx, ny)] == id) {
            return true;
        }
    }
    return false;
}

// The shift is tried both ways, or a speck that vanished would be forgiven.
static uint8_t mark_color(Comparison *comparison, int32_t x, int32_t y) {
    const Picture *expected = comparison->expected, *actual = comparison->actual;
    const Color a = color_at(expected, x, y, comparison->deep);
    const Color b = color_at(actual, x, y, comparison->deep);
    if (a.channels[3] == 0 && b.channels[3] == 0) {
        return 0;
    }
    uint32_t delta = 0;
    uint64_t squares = 0;
    for (size_t c = 0; c < 4; c++) {
        const uint32_t step = (uint32_t)abs(a.channels[c] - b.channels[c]);
        delta = step > delta ? step : delta;
        squares += (uint64_t)step * step;
    }
    if (delta == 0) {
        return 0;
    }
    comparison->squares += (double)squares;
    if (delta > comparison->result->max_delta) {
        comparison->result->max_delta = delta;
    }
    const bool allowed =
        delta <= comparison->tolerance->levels ||
        (comparison->tolerance->shift && color_could_shift(comparison, expected, actual, x, y) &&
         color_could_shift(comparison, actual, expected, x, y));
    return allowed ? MARK_TOLERATED : MARK_COLOR;
}

static uint8_t mark_id(const Comparison *comparison, int32_t x, int32_t y) {
    const Picture *expected = comparison->expected, *actual = comparison->actual;
    if (!comparison->ids ||
        expected->ids[pixel_index(expected, x, y)] == actual->ids[pixel_index(actual, x, y)]) {
        return 0;
    }
    const bool allowed = comparison->tolerance->shift && id_could_shift(expected, actual, x, y) &&
                         id_could_shift(actual, expected, x, y);
    return allowed ? MARK_TOLERATED : MARK_ID;
}

static bool is_ignored(const Picture *mask, int32_t x, int32_t y) {
    if (!mask) {
        return false;
    }
    const Color color = color_at(mask, x, y, false);
    return color.channels[3] && (color.channels[0] | color.channels[1] | color.channels[2]);
}

// Nearly all of two pictures is usually the same bytes.
static bool span_is_identical(const Comparison *comparison, int32_t x, int32_t y, size_t count) {
    const Picture *a = comparison->expected, *b = comparison->actual;
    const size_t i = pixel_index(a, x, y), j = pixel_index(b, x, y), size = a->deep ? 8 : 4;
    return a->deep == b->deep && !comparison->tolerance->ignore &&
           same_bytes((const uint8_t *)a->pixels + i * size, (const uint8_t *)b->pixels + j * size,
                      count * size) &&
           (!comparison->ids || same_bytes(a->ids + i, b->ids + j, count * sizeof(int32_t)));
}

static void compare_span(Comparison *comparison, int32_t first, int32_t end, int32_t y) {
    Difference *result = comparison->result;
    uint8_t *marks = result->marks + (size_t)y * (size_t)result->width;
    for (int32_t x = first; x < end; x++) {
        if (is_ignored(comparison->tolerance->ignore, x, y)) {
            marks[x] = MARK_IGNORED;
            comparison->ignored++;
            continue;
        }
        const uint8_t mark = mark_color(comparison, x, y) | mark_id(comparison, x, y);
        marks[x] = mark;
        result->tolerated += mark == MARK_TOLERATED;
        if (mark & MARK_DIFFERS) {
            result->differing++;
            result->colors += (mark & MARK_COLOR) != 0;
            result->ids += (mark & MARK_ID) != 0;
            pixel_bounds_add(&comparison->bounds, x, y);
        }
    }
}

static void count_overhang(Comparison *comparison, const Picture *picture) {
    Difference *result = comparison->result;
    result->differing += picture_area(picture) - (size_t)result->width * (size_t)result->height;
    if (picture->width > result->width) {
        pixel_bounds_add(&comparison->bounds, result->width, 0);
    }
    if (picture->height > result->height) {
        pixel_bounds_add(&comparison->bounds, 0, result->height);
    }
    if (picture->width > result->width || picture->height > result->height) {
        pixel_bounds_add(&comparison->bounds, picture->width - 1, picture->height - 1);
    }
}

static bool is_opaque(const Picture *picture) {
    const size_t size = picture->deep ? 8 : 4, end = picture_area(picture) * size;
    const uint8_t *bytes = picture->pixels;
    uint8_t all = UINT8_MAX;
    for (size_t i = size; i <= end && all == UINT8_MAX; i += size) {
        all = bytes[i - 1] & bytes[i - size / 4]; // alpha's one or two bytes
    }
    return all == UINT8_MAX;
}

static double peak_signal_to_noise(const Comparison *comparison) {
    if (comparison->squares == 0) {
        return INFINITY;
    }
    const Difference *result = comparison->result;
    const size_t pixels = (size_t)result->width * (size_t)result->height - comparison->ignored;
    const size_t channels =
        is_opaque(comparison->expected) && is_opaque(comparison->actual) ? 3 : 4;
    const double peak = comparison->deep ? UINT16_MAX : UINT8_MAX;
    return 10 * log10(peak * peak * (double)(pixels * channels) / comparison->squares);
}

bool difference_find(Difference *difference, const Picture *expected, const Picture *actual,
                     const Tolerance *tolerance, rast_error *error) {
    enum { SPAN = 64 };
    Comparison comparison = {.expected = expected,
                             .actual = actual,
                             .tolerance = tolerance,
                             .result = difference,
                             .deep = expected->deep || actual->deep,
                             .ids = expected->ids && actual->ids,
                             .bounds = NO_PIXELS};
    *difference = (Difference){.same_size = same_size(expected, actual),
                               .bits = comparison.deep ? 16 : 8,
                               .width = min_i32(expected->width, actual->width),
                               .height = min_i32(expected->height, actual->height)};
    const Picture *mask = tolerance->ignore;
    if (mask && !same_size(mask, expected) && !same_size(mask, actual)) {
        return fail(error, "the ignore mask is %dx%d, but the picture is %dx%d", mask->width,
                    mask->height, expected->width, expected->height);
    }
    difference->marks = calloc((size_t)difference->width, (size_t)difference->height);
    if (!difference->marks) {
        return fail_memory(error);
    }
    for (int32_t y = 0; y < difference->height; y++) {
        for (int32_t x = 0; x < difference->width; x += SPAN) {
            const int32_t end = min_i32(x + SPAN, difference->width);
            if (!span_is_identical(&comparison, x, y, (size_t)(end - x))) {
                compare_span(&comparison, x, end, y);
            }
        }
    }
    if (comparison.ignored == (size_t)difference->width * (size_t)difference->height) {
        difference_free(difference);
        return fail(error, "the ignore mask leaves nothing to compare: only its black or "
                           "transparent pixels are compared");
    }
    count_overhang(&comparison, expected);
    count_overhang(&comparison, actual);
    difference->box = pixel_bounds_rect(&comparison.bounds);
    difference->psnr = peak_signal_to_noise(&comparison);
    difference->passed = difference->same_size && difference->differing <= tolerance->max_pixels;
    return true;
}

void difference_free(Difference *difference) {
    free(difference->marks);
    difference->marks = NULL;
}

void difference_describe(const Difference *difference, const Picture *expected,
                         const Picture *actual, Text *text) {
    const size_t count = difference->differing;
    if (!difference->same_size) {
        text_add(text, "the sizes differ: %dx%d against %dx%d", expected->width, expected->height,
                 actual->width, actual->height);
        return;
    }
    if (count == 0 && difference->tolerated == 0) {
        text_add(text, "no pixel differs");
        return;
    }
    if (count) {
        const rast_rect *box = &difference->box;
        text_add(text, "%zu %s in %dx%d at (%d, %d)", count,
                 count == 1 ? "pixel differs" : "pixels differ", box->width, box->height, box->x,
                 box->y);
    }
    if (difference->ids) {
        text_add(text, " (%zu in colour, %zu in ID)", difference->colors, difference->ids);
    }
    if (difference->tolerated) {
        text_add(text, "%s%zu %s within the tolerance", count ? "; " : "", difference->tolerated,
                 difference->tolerated == 1 ? "pixel is" : "pixels are");
    }
    if (difference->max_delta) {
        text_add(text, "; largest difference %u of %d; PSNR %.2f dB", difference->max_delta,
                 (1 << difference->bits) - 1, difference->psnr);
    }
}
