// A context and a target with IDs and depth, for tests that draw through the C API.
#ifndef TESTS_SUPPORT_CANVAS_H
#define TESTS_SUPPORT_CANVAS_H

#include "common/base/basics.h"
#include "tests/support/check.h"

#include <rastrum/rastrum.h>

typedef struct Canvas {
    rast_context *ctx;
    rast_target *target;
    int32_t width, height;
} Canvas;

// Both descriptors are taken as given, except that the target always keeps IDs and depth.
Canvas canvas_open_with(const rast_context_desc *context, rast_target_desc target);
Canvas canvas_open(int32_t width, int32_t height);
void canvas_close(const Canvas *canvas);

// These fail the test on an error.
void canvas_begin(const Canvas *canvas, rast_color background);
void canvas_end(const Canvas *canvas);
// `texels` are 0xRRGGBBAA; `desc` gives the size and the sampling.
rast_texture *canvas_texture(const Canvas *canvas, const uint32_t *texels, rast_texture_desc desc);

// Draws `count` vertices, x then y, with the rest of the draw from `draw`.
void canvas_draw_xy(const Canvas *canvas, rast_topology topology, const float *xy, size_t count,
                    rast_draw_desc draw);
// Draws a sprite over the whole target, moved to `sprite.position.z`.
void canvas_cover(const Canvas *canvas, rast_sprite sprite);

// Premultiplied, as 0xRRGGBBAA.
uint32_t canvas_pixel(const Canvas *canvas, int32_t x, int32_t y);
float canvas_depth(const Canvas *canvas, int32_t x, int32_t y);
size_t canvas_count_color(const Canvas *canvas, uint32_t rgba);
size_t canvas_count_id(const Canvas *canvas, int32_t id);
// Of colour, IDs and depth.
uint64_t canvas_hash(const Canvas *canvas);

void check_near(uint32_t actual, uint32_t expected, int32_t levels, const char *file, int line);
#define assert_near(actual, expected, levels)                                                      \
    check_near(actual, expected, levels, __FILE__, __LINE__)
#define assert_pixel(canvas, x, y, expected) assert_near(canvas_pixel(canvas, x, y), expected, 0)

static inline uint32_t grey(int32_t level) {
    return (uint32_t)level * 0x01010100 | 0xff;
}

// Calls `check` with a descriptor for each kernel set that this processor runs.
void for_each_kernel_set(void (*check)(const rast_context_desc *desc));

#endif
