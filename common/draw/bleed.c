// A transparent texel beside visible ones takes their mean colour, which is all that bilinear
// filtering reaches. Mipmaps average ever wider areas, so for them the texels further out get a
// colour too: from a copy of half the size, which is bled in the same way.
#include "common/draw/bleed.h"

#include "common/base/basics.h"
#include "common/base/error.h"

#include <stdlib.h>

typedef enum Mark { EMPTY, VISIBLE, BLED } Mark;

typedef struct Layer {
    size_t width, height;
    uint8_t *texels; // alpha is left alone
    uint8_t *marks;
} Layer;

// A running total of colours, a channel in each 16 bits and their number at the top.
typedef uint64_t Total;

static Total total_of(const uint8_t *texel) {
    return texel[0] | (Total)texel[1] << 16 | (Total)texel[2] << 32 | UINT64_C(1) << 48;
}

static void set_mean(uint8_t *texel, Total total) {
    const uint32_t count = (uint32_t)(total >> 48);
    for (size_t i = 0; i < 3; i++) {
        const uint32_t sum = (total >> 16 * i & 0xffff) + count / 2;
        texel[i] = (uint8_t)(count == 4 ? sum / 4 : sum / count); // the usual case, by a shift
    }
}

// The three columns or rows around a texel. At an edge that does not repeat, the edge stands in.
static void around(size_t at, size_t size, rast_wrap wrap, size_t places[3]) {
    const bool repeats = wrap == RAST_WRAP_REPEAT;
    places[0] = at > 0 ? at - 1 : (repeats ? size - 1 : 0);
    places[1] = at;
    places[2] = at + 1 < size ? at + 1 : (repeats ? 0 : at);
}

static void bleed_texel(const Layer *layer, const size_t xs[3], const size_t ys[3]) {
    Total total = 0;
    for (size_t i = 0; i < 9; i++) {
        const size_t index = ys[i / 3] * layer->width + xs[i % 3];
        total += layer->marks[index] == VISIBLE ? total_of(layer->texels + 4 * index) : 0;
    }
    if (total) {
        const size_t index = ys[1] * layer->width + xs[1];
        set_mean(layer->texels + 4 * index, total);
        layer->marks[index] = BLED;
    }
}

// Whether the marks from x - 1 to x + 6 are all visible in this row, or none is in the three rows.
// Then the six in the middle have nothing to take.
static bool is_far_from_edges(const Layer *layer, size_t x, const size_t ys[3]) {
    const uint64_t visible = UINT64_MAX / 0xff * VISIBLE;
    uint64_t rows[3];
    for (size_t i = 0; i < 3; i++) {
        memcpy(&rows[i], layer->marks + ys[i] * layer->width + x - 1, sizeof *rows);
    }
    return rows[1] == visible || !((rows[0] | rows[1] | rows[2]) & visible);
}

static void bleed_edges(const Layer *layer, const rast_wrap wrap[2]) {
    for (size_t y = 0; y < layer->height; y++) {
        size_t xs[3];
        size_t ys[3];
        around(y, layer->height, wrap[1], ys);
        for (size_t x = 0; x < layer->width; x++) {
            if (x > 0 && x + 7 <= layer->width && is_far_from_edges(layer, x, ys)) {
                x += 5;
            } else if (layer->marks[y * layer->width + x] == EMPTY) {
                around(x, layer->width, wrap[0], xs);
                bleed_texel(layer, xs, ys);
            }
        }
    }
}

// `half` starts with no marks.
static void shrink(const Layer *layer, const Layer *half) {
    for (size_t y = 0; y < half->height; y++) {
        const size_t rows[2] = {2 * y * layer->width,
                                min_size(2 * y + 1, layer->height - 1) * layer->width};
        for (size_t x = 0; x < half->width; x++) {
            const size_t right = min_size(2 * x + 1, layer->width - 1);
            const size_t indices[4] = {rows[0] + 2 * x, rows[0] + right, rows[1] + 2 * x,
                                       rows[1] + right};
            Total total = 0;
            for (size_t i = 0; i < 4; i++) {
                total += layer->marks[indices[i]] ? total_of(layer->texels + 4 * indices[i]) : 0;
            }
            if (total) {
                set_mean(half->texels + 4 * (y * half->width + x), total);
                half->marks[y * half->width + x] = VISIBLE;
            }
        }
    }
}

static void fill_from(const Layer *layer, const Layer *half) {
    for (size_t y = 0; y < layer->height; y++) {
        const uint8_t *marks = layer->marks + y * layer->width;
        const uint8_t *from = half->texels + 4 * (y / 2) * half->width;
        uint8_t *to = layer->texels + 4 * y * layer->width;
        for (size_t x = 0; x < layer->width; x++) {
            if (marks[x] == EMPTY) { // so its alpha is 0, as it is all over the half
                memcpy(to + 4 * x, from + 4 * (x / 2), 4);
            }
        }
    }
}

// The layer has a visible texel, so the halving ends.
static bool bleed_everywhere(const Layer *layer, const rast_wrap wrap[2]) {
    bleed_edges(layer, wrap);
    if (!memchr(layer->marks, EMPTY, layer->width * layer->height)) {
        return true;
    }
    Layer half = {.width = divide_up(layer->width, 2), .height = divide_up(layer->height, 2)};
    half.texels = calloc(half.width * half.height, 4 + 1);
    if (!half.texels) {
        return false;
    }
    half.marks = half.texels + 4 * half.width * half.height;
    shrink(layer, &half);
    const bool ok = bleed_everywhere(&half, wrap);
    fill_from(layer, &half);
    free(half.texels);
    return ok;
}

bool bleed_texels(uint8_t *texels, const TextureImage *image, rast_error *error) {
    const size_t count = (size_t)image->width * (size_t)image->height;
    Layer layer = {.width = (size_t)image->width, .height = (size_t)image->height};
    layer.texels = texels;
    layer.marks = calloc(count, 1);
    if (!layer.marks) {
        return fail_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        layer.marks[i] = texels[4 * i + 3] ? VISIBLE : EMPTY;
    }
    bool ok = true;
    if (image->mipmaps && memchr(layer.marks, VISIBLE, count)) {
        ok = bleed_everywhere(&layer, image->wrap);
    } else {
        bleed_edges(&layer, image->wrap);
    }
    free(layer.marks);
    return ok || fail_memory(error);
}
