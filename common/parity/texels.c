#include "common/parity/texels.h"

#include "common/base/basics.h"

// GL does not say how precisely a driver filters. These are the sizes of an 8-bit filter, such as
// Direct3D 10 requires: weights in steps of 1/256, either of which may be cut short, and a level of
// rounding in each of the mixes that follow one another.
#define TEXEL_STEP (1.0 / 128)
#define MIX_ERROR (1.0 / 255)

enum { WIDEST_SEARCH = 16 }; // texels; over a wider range of UV, anything is allowed

typedef struct Reader {
    const Sampler *sampler;
    const Encoding *encoding;
    const MipLevel *level;
    Span seen[4]; // of all texels read: no rounding takes a mix outside its inputs
} Reader;

static size_t wrap_texel(int64_t at, int64_t size, rast_wrap wrap) {
    if (at >= 0 && at < size) {
        return (size_t)at;
    }
    if (wrap == RAST_WRAP_CLAMP) {
        return (size_t)(at < 0 ? 0 : size - 1);
    }
    const int64_t period = wrap == RAST_WRAP_MIRROR ? 2 * size : size;
    const int64_t phase = (at % period + period) % period;
    return (size_t)(phase < size ? phase : period - 1 - phase);
}

static void add_texel(Reader *reader, int64_t x, int64_t y, double weight, double sum[4]) {
    const MipLevel *level = reader->level;
    const rast_wrap *wrap = reader->sampler->image->wrap;
    const size_t row = wrap_texel(y, level->height, wrap[1]) * (size_t)level->width;
    const uint8_t *texel = level->texels + 4 * (row + wrap_texel(x, level->width, wrap[0]));
    const bool srgb = reader->sampler->use & TEXTURE_LINEAR;
    for (size_t c = 0; c < 4; c++) {
        const double value =
            (srgb && c < 3 ? reader->encoding->srgb : reader->encoding->plain)[texel[c]];
        reader->seen[c] = span_join(reader->seen[c], span_at(value));
        sum[c] += weight * value;
    }
}

// Whole numbers are texel centres.
static void include_point(Reader *reader, double x, double y, Span color[4]) {
    const double left = floor(x), top = floor(y), right_share = x - left, lower_share = y - top;
    double sum[4] = {0};
    for (int64_t i = 0; i < 4; i++) {
        const double weight =
            (i & 1 ? right_share : 1 - right_share) * (i & 2 ? lower_share : 1 - lower_share);
        if (weight > 0) {
            add_texel(reader, (int64_t)left + (i & 1), (int64_t)top + i / 2, weight, sum);
        }
    }
    for (size_t c = 0; c < 4; c++) {
        color[c] = span_join(color[c], span_at(sum[c]));
    }
}

// The range of one coordinate in texels, with whole numbers at their centres.
static Span texel_span(const Reader *reader, Span uv, size_t axis, bool free) {
    const TextureImage *image = reader->sampler->image;
    const double size = axis ? reader->level->height : reader->level->width;
    Span span = span_widen((Span){uv.low * size, uv.high * size}, free ? TEXEL_STEP : 0);
    span = image->filter == RAST_FILTER_NEAREST ? (Span){floor(span.low), floor(span.high)}
                                                : (Span){span.low - 0.5, span.high - 0.5};
    if (image->wrap[axis] == RAST_WRAP_CLAMP) {
        return span_clamp(span, (Span){0, size - 1});
    }
    const bool within_a_period = span.high - span.low < 2 * size && fabs(span.low) < 0x1p40;
    return within_a_period ? span : (Span){0, size};
}

// The next place at which a bilinear mix can turn: a texel centre, or the end.
static double next_stop(double at, Span span) {
    return at < span.high ? lesser(span.high, floor(at) + 1) : INFINITY;
}

static void level_span(Reader *reader, size_t level, const Span uv[2], bool free, Span color[4]) {
    reader->level = &reader->sampler->chain.levels[level];
    const Span xs = texel_span(reader, uv[0], 0, free), ys = texel_span(reader, uv[1], 1, free);
    const bool too_wide =
        (xs.high - xs.low + 1) * (ys.high - ys.low + 1) > WIDEST_SEARCH * WIDEST_SEARCH;
    for (size_t c = 0; c < 4; c++) {
        const bool opaque = c == 3 && !reader->sampler->image->translucent;
        color[c] = too_wide ? (Span){opaque, 1} : EMPTY_SPAN;
        reader->seen[c] = span_join(reader->seen[c], color[c]);
    }
    if (too_wide) {
        return;
    }
    double y = ys.low;
    while (y <= ys.high) {
        double x = xs.low;
        while (x <= xs.high) {
            include_point(reader, x, y, color);
            x = next_stop(x, xs);
        }
        y = next_stop(y, ys);
    }
}

// Drivers approximate the sRGB curve, to within about half a level of the encoded value. This is
// that half level in linear light, from the curve's slope.
static Span allow_decoding(Span span) {
    return (Span){span.low - (0.04 + 1.15 * sqrt(span.low)) / 255,
                  span.high + (0.04 + 1.15 * sqrt(span.high)) / 255};
}

void sampler_span(const Sampler *sampler, const Encoding *encoding, const Span uv[2], Span level,
                  bool free, Span color[4]) {
    Reader reader = {sampler, encoding, .seen = {EMPTY_SPAN, EMPTY_SPAN, EMPTY_SPAN, EMPTY_SPAN}};
    level = span_clamp(level, (Span){0, (double)sampler->chain.count - 1});
    const size_t first = (size_t)level.low, last = (size_t)ceil(level.high);
    Span finer[4], coarser[4];
    level_span(&reader, first, uv, free, finer);
    for (size_t c = 0; c < 4; c++) {
        color[c] = first == last ? finer[c] : EMPTY_SPAN;
    }
    for (size_t i = first; i < last; i++) {
        level_span(&reader, i + 1, uv, free, coarser);
        const Span share = span_saturate((Span){level.low - (double)i, level.high - (double)i});
        for (size_t c = 0; c < 4; c++) {
            color[c] = span_join(color[c], span_join(span_mix(finer[c], coarser[c], share.low),
                                                     span_mix(finer[c], coarser[c], share.high)));
            finer[c] = coarser[c];
        }
    }
    const int mixes = (sampler->image->filter == RAST_FILTER_LINEAR ? 2 : 0) + (first < last);
    for (size_t c = 0; c < 4; c++) {
        const bool srgb = c < 3 && sampler->use & TEXTURE_LINEAR;
        color[c] = span_clamp(span_widen(color[c], srgb ? 0 : mixes * MIX_ERROR), reader.seen[c]);
        color[c] = srgb ? span_saturate(allow_decoding(color[c])) : color[c];
    }
}
