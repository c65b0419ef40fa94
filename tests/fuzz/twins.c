#include "tests/fuzz/twins.h"

#include <stdio.h>
#include <stdlib.h>

// A large job is valid, but slow. Refusing its memory also tries the paths that handle that.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
__attribute__((visibility("default"))) const char *__asan_default_options(void) {
    return "allocator_may_return_null=1:max_allocation_size_mb=24:quarantine_size_mb=32";
}

void require(bool condition, const char *fault, const char *detail) {
    if (!condition) {
        fprintf(stderr, "FAULT: %s %s\n", fault, detail);
        abort();
    }
}

static void compare_rows(const char *what, const void *const planes[2], const size_t strides[2],
                         const rast_buffers *size) {
    for (int32_t y = 0; y < size->height; y++) {
        const uint32_t *a = (const void *)((const uint8_t *)planes[0] + (size_t)y * strides[0]);
        const uint32_t *b = (const void *)((const uint8_t *)planes[1] + (size_t)y * strides[1]);
        if (same_bytes(a, b, (size_t)size->width * sizeof *a)) {
            continue;
        }
        int32_t x = 0;
        while (a[x] == b[x]) {
            x++;
        }
        char detail[96];
        snprintf(detail, sizeof detail, "at (%d, %d): %08x fast, %08x plain", x, y, a[x], b[x]);
        require(false, what, detail);
    }
}

static void compare_targets(const rast_target *fast, const rast_target *plain) {
    const rast_buffers a = rast_target_buffers(fast), b = rast_target_buffers(plain);
    compare_rows("the colours differ", (const void *[]){a.pixels, b.pixels},
                 (size_t[]){a.pixel_stride, b.pixel_stride}, &a);
    if (a.ids) {
        compare_rows("the IDs differ", (const void *[]){a.ids, b.ids},
                     (size_t[]){a.id_stride, b.id_stride}, &a);
    }
    const size_t count = (size_t)a.width * (size_t)a.height, row = (size_t)a.width * sizeof(float);
    float *depths = malloc(2 * count * sizeof *depths);
    if (depths && rast_target_read_depth(fast, depths, NULL) &&
        rast_target_read_depth(plain, depths + count, NULL)) {
        compare_rows("the depths differ", (const void *[]){depths, depths + count},
                     (size_t[]){row, row}, &a);
    }
    free(depths);
}

void draw_twins(DrawInput *draw, const uint8_t *data, size_t size) {
    // They last, so that what one input leaves behind in a context shows in a later one.
    static rast_context *fast, *plain;
    rast_error error = {0};
    if (!fast) {
        fast = rast_context_create(&(rast_context_desc){.threads = 1}, &error);
        plain = rast_context_create(
            &(rast_context_desc){.threads = 1, .isa = "portable", .no_fast_paths = true}, &error);
        require(fast && plain, "no context:", error.message);
    }
    rast_target *first = draw(fast, data, size, &error);
    if (!first) {
        require(error.status != RAST_OK && error.message[0], "a refusal has no message", "");
        return;
    }
    rast_target *second = draw(plain, data, size, &error);
    require(second || error.status == RAST_ERROR_MEMORY, "only one is refused:", error.message);
    if (second) {
        compare_targets(first, second);
    }
    rast_target_destroy(first);
    rast_target_destroy(second);
}
