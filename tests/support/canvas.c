#include "tests/support/canvas.h"

#include <stdlib.h>

Canvas canvas_open_with(const rast_context_desc *context, rast_target_desc target) {
    rast_error error;
    Canvas canvas = {rast_context_create(context, &error), NULL, target.width, target.height};
    target.ids = target.depth = true;
    if (!canvas.ctx || !(canvas.target = rast_target_create(canvas.ctx, &target, &error))) {
        fail_msg("%s", error.message);
    }
    return canvas;
}

Canvas canvas_open(int32_t width, int32_t height) {
    return canvas_open_with(NULL, (rast_target_desc){.width = width, .height = height});
}

void canvas_close(const Canvas *canvas) {
    rast_context_destroy(canvas->ctx);
}

void canvas_begin(const Canvas *canvas, rast_color background) {
    assert_true(rast_begin(canvas->ctx, canvas->target, &(rast_pass){.background = background}));
}

void canvas_end(const Canvas *canvas) {
    rast_error error;
    if (!rast_end(canvas->ctx, &error)) {
        fail_msg("%s", error.message);
    }
}

rast_texture *canvas_texture(const Canvas *canvas, const uint32_t *texels, rast_texture_desc desc) {
    const size_t bytes = 4 * (size_t)desc.width * (size_t)desc.height;
    uint8_t *pixels = test_malloc(bytes);
    for (size_t i = 0; i < bytes; i++) {
        pixels[i] = (uint8_t)(texels[i / 4] >> (24 - i % 4 * 8));
    }
    desc.pixels = pixels;
    rast_error error;
    rast_texture *texture = rast_texture_create(canvas->ctx, &desc, &error);
    test_free(pixels);
    if (!texture) {
        fail_msg("%s", error.message);
    }
    return texture;
}

void canvas_draw_xy(const Canvas *canvas, rast_topology topology, const float *xy, size_t count,
                    rast_draw_desc draw) {
    const rast_geometry geometry = {
        .vertex_count = count,
        .positions = {xy, .format = RAST_FORMAT_FLOAT2},
        .topology = topology,
    };
    draw.geometry = &geometry;
    rast_draw(canvas->ctx, &draw);
}

void canvas_cover(const Canvas *canvas, rast_sprite sprite) {
    sprite.size = (rast_vec2){(float)canvas->width, (float)canvas->height};
    sprite.pivot = (rast_vec2){-0.5F, -0.5F};
    rast_draw_sprite(canvas->ctx, &sprite);
}

uint32_t canvas_pixel(const Canvas *canvas, int32_t x, int32_t y) {
    const rast_buffers buffers = rast_target_buffers(canvas->target);
    const uint8_t *p = buffers.pixels + (size_t)y * buffers.pixel_stride + 4 * (size_t)x;
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}

static size_t pixel_count(const Canvas *canvas) {
    return (size_t)canvas->width * (size_t)canvas->height;
}

static float *read_depth(const Canvas *canvas) {
    float *distances = malloc(pixel_count(canvas) * sizeof *distances);
    if (!distances || !rast_target_read_depth(canvas->target, distances, NULL)) {
        fail_msg("cannot read the depth");
    }
    return distances;
}

float canvas_depth(const Canvas *canvas, int32_t x, int32_t y) {
    float *distances = read_depth(canvas);
    const float distance = distances[y * canvas->width + x];
    free(distances);
    return distance;
}

size_t canvas_count_color(const Canvas *canvas, uint32_t rgba) {
    size_t count = 0;
    for (int32_t i = 0; i < canvas->width * canvas->height; i++) {
        count += canvas_pixel(canvas, i % canvas->width, i / canvas->width) == rgba;
    }
    return count;
}

size_t canvas_count_id(const Canvas *canvas, int32_t id) {
    size_t count = 0;
    for (int32_t i = 0; i < canvas->width * canvas->height; i++) {
        count += rast_target_id_at(canvas->target, i % canvas->width, i / canvas->width) == id;
    }
    return count;
}

uint64_t canvas_hash(const Canvas *canvas) {
    float *distances = read_depth(canvas);
    uint64_t hash = 0;
    for (int32_t i = 0; i < canvas->width * canvas->height; i++) {
        const int32_t x = i % canvas->width;
        const int32_t y = i / canvas->width;
        uint32_t words[3] = {canvas_pixel(canvas, x, y),
                             (uint32_t)rast_target_id_at(canvas->target, x, y)};
        memcpy(&words[2], &distances[i], sizeof(float));
        for (size_t k = 0; k < COUNT_OF(words); k++) {
            hash = (hash ^ hash >> 29 ^ words[k]) * UINT64_C(0x9e3779b97f4a7c15);
        }
    }
    free(distances);
    return hash;
}

void check_near(uint32_t actual, uint32_t expected, int32_t levels, const char *file, int line) {
    for (int shift = 0; shift < 32; shift += 8) {
        if (abs((int)(actual >> shift & 0xff) - (int)(expected >> shift & 0xff)) > levels) {
            print_error("#%08x is not within %d of #%08x\n", actual, levels, expected);
            stop_test(file, line);
        }
    }
}

void for_each_kernel_set(void (*check)(const rast_context_desc *desc)) {
    static const char *const names[] = {"portable", "sse2", "avx2", "avx512", "neon"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const rast_context_desc desc = {.isa = names[i]};
        rast_error error;
        rast_context *ctx = rast_context_create(&desc, &error);
        if (ctx) {
            rast_context_destroy(ctx);
            check(&desc);
        } else {
            assert_int_equal(error.status, RAST_ERROR_UNAVAILABLE);
        }
    }
}
