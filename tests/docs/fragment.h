// What the manual's fragments of C take for granted. examples.py includes this, and puts the
// fragment in run_fragment.
#ifndef TESTS_DOCS_FRAGMENT_H
#define TESTS_DOCS_FRAGMENT_H

#include <rastrum/image.h>
#include <rastrum/rastrum.h>
#include <rastrum/scene.h>
#include <rastrum/shapes.h>
#include <rastrum/sheet.h>

#include <stdio.h>

typedef struct ExampleVertex {
    float x, y, u, v;
    uint8_t rgba[4];
} ExampleVertex;

// An example that fails leaves this set, which fails the test.
static rast_error error;
static rast_context *ctx;
static rast_target *target;
static rast_texture *font;

static const int32_t x = 160, y = 100;
static const float time = 1;

static const ExampleVertex vertices[3] = {{.x = 0}, {.x = 9}, {.y = 9}};
static const uint16_t indices[] = {0, 1, 2};
static const size_t vertex_count = 3, index_count = 3, first = 0, count = 3;
static const int32_t base = 0;

static const uint32_t texels[16 * 32];
static const rast_texture_desc texture_desc = {.width = 32, .height = 16, .pixels = texels};
static const int32_t cells[] = {0, 1}, columns = 2, rows = 1;
static const rast_animation walk = {.cells = cells, .count = 2, .fps = 10};

static void draw_frame(rast_context *into, rast_target *on) {
    rast_begin(into, on, NULL);
    rast_draw_sprite(into, &(rast_sprite){.position = {160, 100}, .size = {64, 48}});
    rast_end(into, &error);
}

static rast_target *draw_menu(rast_context *into) {
    draw_frame(into, target);
    return target;
}

// A program's own GL loader. This one has no context to lend.
static void *SDL_GL_GetProcAddress(const char *name) {
    (void)name;
    return NULL;
}

static void run_fragment(void);

int main(void) {
    ctx = rast_context_create(NULL, &error);
    target = rast_target_create(ctx, &(rast_target_desc){.width = 320, .height = 200, .ids = true},
                                &error);
    font = rast_texture_create(ctx, &texture_desc, &error);
    run_fragment();
    rast_context_destroy(ctx);
    return error.status != RAST_OK && fprintf(stderr, "%s\n", error.message);
}

#endif
