// The same bytes from every kernel set, thread count, path and floating-point mode.
#include "common/base/float_mode.h"
#include "tests/support/canvas.h"
#include "tests/support/random.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>

enum { FRAMES = 24, DRAWS = 40, VERTICES = 24, TEXTURES = 6, WIDTH = 150, HEIGHT = 77 };

typedef struct Vertex {
    float position[3], uv[2], color[4];
    int32_t id, slot;
} Vertex;

// Made ahead of drawing, so that the test's own arithmetic is the same in every mode.
typedef struct RandomDraw {
    Vertex vertices[VERTICES];
    rast_geometry geometry;
    rast_draw_desc desc;
    rast_rect scissor;
    int32_t texture; // -1 for none, TEXTURES for all
} RandomDraw;

typedef struct Frame {
    RandomDraw draws[DRAWS];
} Frame;

static Frame frames[FRAMES];
static uint64_t hashes[FRAMES];

static const rast_camera LOOKING = {.type = RAST_CAMERA_PERSPECTIVE,
                                    .eye = {75, 30, 90},
                                    .target = {70, 40, 0},
                                    .z_near = {30, true},
                                    .z_far = {150, true}};
static const rast_custom_blend CUSTOM = {
    {RAST_FACTOR_DST_COLOR, RAST_FACTOR_CONSTANT_ALPHA, RAST_EQUATION_ADD},
    {RAST_FACTOR_SRC_ALPHA, RAST_FACTOR_ONE, RAST_EQUATION_MAX},
    {0, 0, 0, 0.4F}};

static void random_vertices(Random *random, Vertex *vertices) {
    static const float odd[] = {NAN, INFINITY, -INFINITY, 1e30F, -1e9F, 1e-42F, 3};
    const float reach = one_in(random, 2) ? 6 : 90;
    const float centre[3] = {random_float(random, 0, WIDTH), random_float(random, 0, HEIGHT), 0};
    const float tiling = random_float(random, 0, 4);
    const bool opaque = one_in(random, 2);
    for (Vertex *v = vertices; v < vertices + VERTICES; v++) {
        float words[9];
        for (size_t i = 0; i < 9; i++) {
            words[i] = i < 3 ? centre[i] + random_float(random, -reach, reach)
                             : random_float(random, i < 5 ? -tiling : 0, i < 5 ? tiling : 1);
        }
        words[8] = opaque ? 1 : words[8];
        if (one_in(random, 60)) {
            const int32_t place = random_int(random, 0, 8);
            words[place] = odd[random_int(random, 0, COUNT_OF(odd) - 1)];
        }
        memcpy(v, words, sizeof words);
        v->id = random_int(random, 0, 999);
        v->slot = random_int(random, -1, TEXTURES);
    }
}

// Turns each four vertices into an upright rectangle, mostly of one colour.
static void make_rectangles(Random *random, RandomDraw *draw) {
    static const uint8_t fans[VERTICES / 4 * 6] = {0,  1,  2,  0,  2,  3,  4,  7,  6,  4,  6,  5,
                                                   8,  9,  10, 8,  10, 11, 12, 13, 14, 12, 14, 15,
                                                   16, 17, 18, 18, 19, 16, 20, 21, 22, 20, 22, 23};
    for (Vertex *v = draw->vertices; v < draw->vertices + VERTICES; v += 4) {
        for (size_t axis = 0; axis < 2 && one_in(random, 2); axis++) { // on samples and their ties
            v[0].position[axis] = roundf(v[0].position[axis] * 2) / 2;
            v[2].position[axis] = roundf(v[2].position[axis] * 2) / 2;
        }
        const Vertex far = v[2];
        v[1] = v[2] = v[3] = v[0];
        for (size_t axis = 0; axis < 2; axis++) {
            v[2].position[axis] = v[3 - 2 * axis].position[axis] = far.position[axis];
            v[2].uv[axis] = v[3 - 2 * axis].uv[axis] = far.uv[axis];
        }
        v[3].color[0] = one_in(random, 6) ? 0 : v[3].color[0];
    }
    draw->geometry.topology = RAST_TRIANGLES;
    draw->geometry.indices = fans;
    draw->geometry.index_count = sizeof fans;
    draw->geometry.index_type = RAST_INDEX_8;
    draw->desc.state.camera = NULL;
    draw->desc.state.depth = RAST_DEPTH_OFF;
}

static void random_state(Random *random, RandomDraw *draw) {
    rast_state *state = &draw->desc.state;
    draw->scissor.x = random_int(random, -5, 90);
    draw->scissor.y = random_int(random, -5, 50);
    draw->scissor.width = draw->scissor.height = random_int(random, 0, 99);
    state->camera = one_in(random, 2) ? &LOOKING : NULL;
    state->scissor = one_in(random, 5) ? &draw->scissor : NULL;
    state->blend = one_in(random, 3) ? RAST_BLEND_OPAQUE : random_bits(random) % 7;
    state->custom_blend = &CUSTOM;
    state->alpha_cutoff = (rast_number){0.3F, one_in(random, 4)};
    state->cull = random_bits(random) % 3;
    state->depth = one_in(random, 2) ? RAST_DEPTH_AUTO : random_bits(random) % 10;
    state->depth_write = random_bits(random) % 3;
    state->wireframe = one_in(random, 12);
    state->line_width = state->point_size = random_float(random, 0, 4);
}

static void random_draw(Random *random, RandomDraw *draw) {
    random_vertices(random, draw->vertices);
    const Vertex *v = draw->vertices;
    rast_geometry *geometry = &draw->geometry;
    *geometry = (rast_geometry){.vertex_count = VERTICES,
                                .positions = {.data = v->position, sizeof *v},
                                .uvs = {.data = v->uv, sizeof *v},
                                .slots = {.data = &v->slot, sizeof *v}};
    geometry->colors = (rast_array){.data = one_in(random, 2) ? v->color : NULL, sizeof *v};
    geometry->ids = (rast_array){.data = one_in(random, 2) ? &v->id : NULL, sizeof *v};
    geometry->topology = one_in(random, 2) ? RAST_TRIANGLES : random_bits(random) % 7;
    draw->desc =
        (rast_draw_desc){.geometry = geometry, .id = rast_id(v->id), .uv.scroll = {0.1F, 0.7F}};
    if (one_in(random, 2)) {
        const float red = random_float(random, 0, 1.1F);
        draw->desc.tint = rast_rgba(red, 0.7F, 1, one_in(random, 2) ? 1 : 0.6F);
    }
    draw->texture = random_int(random, -1, TEXTURES);
    random_state(random, draw);
    if (one_in(random, 3)) {
        make_rectangles(random, draw);
    }
}

static void make_textures(const Canvas *canvas, Random *random,
                          const rast_texture *textures[TEXTURES]) {
    uint32_t texels[40 * 40];
    for (uint32_t i = 0; i < TEXTURES; i++) {
        for (size_t k = 0; k < COUNT_OF(texels); k++) {
            texels[k] = random_bits(random);
            texels[k] = i % 2 ? texels[k] | 0xff : texels[k] & (k % 7 < 3 ? ~0xffU : ~0U);
        }
        rast_texture_desc desc = {.filter = i / 2 % 2, .wrap_u = i % 3, .wrap_v = i / 2};
        desc.width = random_int(random, 1, 40);
        desc.height = random_int(random, 1, 40);
        desc.mipmaps = random_bits(random) % 3;
        textures[i] = canvas_texture(canvas, texels, desc);
    }
}

static Canvas draw_frame(const rast_context_desc *context, size_t index) {
    const Canvas canvas = canvas_open_with(context, (rast_target_desc){.width = WIDTH,
                                                                       .height = HEIGHT,
                                                                       .samples = index % 3 ? 1 : 4,
                                                                       .linear = index % 4 == 0});
    Random random = {index};
    const rast_texture *textures[TEXTURES];
    make_textures(&canvas, &random, textures);
    rast_begin(canvas.ctx, canvas.target,
               &(rast_pass){.background = rast_rgb(0x31507b), .time = 1.3F});
    for (const RandomDraw *draw = frames[index].draws; draw < frames[index].draws + DRAWS; draw++) {
        rast_draw_desc desc = draw->desc;
        desc.texture =
            draw->texture >= 0 && draw->texture < TEXTURES ? textures[draw->texture] : NULL;
        desc.textures = textures;
        desc.texture_count = draw->texture == TEXTURES ? TEXTURES : 0;
        rast_draw(canvas.ctx, &desc);
    }
    rast_draw_sprite(canvas.ctx, &(rast_sprite){.texture = textures[0],
                                                .position = {70.3F, 30.1F, 0},
                                                .angle = 33.3F,
                                                .pivot = {0.1F, 0.3F}});
    canvas_end(&canvas);
    return canvas;
}

static uint64_t frame_hash(const rast_context_desc *context, size_t index) {
    const Canvas canvas = draw_frame(context, index);
    const uint64_t hash = canvas_hash(&canvas);
    canvas_close(&canvas);
    return hash;
}

static int make_frames(void **state) {
    (void)state;
    Random random = {2027};
    for (size_t i = 0; i < FRAMES; i++) {
        for (size_t k = 0; k < DRAWS; k++) {
            random_draw(&random, &frames[i].draws[k]);
        }
        hashes[i] = frame_hash(
            &(rast_context_desc){.isa = "portable", .threads = 1, .no_fast_paths = true}, i);
    }
    return 0;
}

static void check_frames(const rast_context_desc *context) {
    for (size_t i = 0; i < FRAMES; i++) {
        if (frame_hash(context, i) != hashes[i]) {
            fail_msg("frame %zu differs on %s with %d threads, fast paths %s", i,
                     context->isa ? context->isa : "the default set", context->threads,
                     context->no_fast_paths ? "off" : "on");
        }
    }
}

static void check_both_paths(const rast_context_desc *context) {
    check_frames(context);
    check_frames(&(rast_context_desc){.isa = context->isa, .no_fast_paths = true});
}

TEST(the_frames_are_busy_and_unlike) {
    for (size_t i = 1; i < FRAMES; i++) {
        const Canvas canvas = draw_frame(NULL, i);
        assert_true(canvas_count_color(&canvas, 0x31507bff) < WIDTH * HEIGHT / 2);
        assert_true(hashes[i] != hashes[i - 1]);
        canvas_close(&canvas);
    }
}

TEST(every_kernel_set_and_path_agrees) {
    for_each_kernel_set(check_both_paths);
}

TEST(every_thread_count_agrees) {
    for (int32_t threads = 1; threads <= 7; threads += 3) {
        check_frames(&(rast_context_desc){.threads = threads});
    }
}

TEST(the_callers_rounding_mode_is_ignored_and_kept) {
    static const int modes[] = {FE_UPWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        fesetround(modes[i]);
        check_frames(&(rast_context_desc){.threads = 2});
        assert_int_equal(fegetround(), modes[i]);
    }
    fesetround(FE_TONEAREST);
}

#if defined(__x86_64__)
TEST(the_callers_denormal_mode_and_traps_are_ignored) {
    const FloatMode flush_and_trap_invalid = (DEFAULT_FLOAT_MODE | 0x8040) & ~0x80;
    float_mode_write(flush_and_trap_invalid);
    check_frames(&(rast_context_desc){.threads = 2});
    assert_int_equal(float_mode_read(), flush_and_trap_invalid);
    float_mode_write(DEFAULT_FLOAT_MODE);
}
#endif

static void *count_differences(void *count) {
    for (size_t i = 0; i < FRAMES; i++) {
        *(size_t *)count += frame_hash(&(rast_context_desc){.threads = 2}, i) != hashes[i];
    }
    return NULL;
}

TEST(two_contexts_work_on_two_threads) {
    size_t differences[2] = {0, 0};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, count_differences, &differences[0]), 0);
    count_differences(&differences[1]);
    pthread_join(thread, NULL);
    assert_int_equal(differences[0] + differences[1], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_frames_are_busy_and_unlike),
        cmocka_unit_test(every_kernel_set_and_path_agrees),
        cmocka_unit_test(every_thread_count_agrees),
        cmocka_unit_test(the_callers_rounding_mode_is_ignored_and_kept),
#if defined(__x86_64__)
        cmocka_unit_test(the_callers_denormal_mode_and_traps_are_ignored),
#endif
        cmocka_unit_test(two_contexts_work_on_two_threads),
    };
    return cmocka_run_group_tests(tests, make_frames, NULL);
}
