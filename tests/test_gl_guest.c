// The OpenGL back end inside a program that has SDL and OpenGL of its own.
#include "tests/support/check.h"
#include "tests/support/opengl.h"

#include <string.h>

#ifdef HAVE_GL

#include "common/draw/context.h"
#include "gpu/guest.h"

#include <SDL2/SDL.h>
#include <signal.h>

typedef struct Host {
    SDL_Window *window;
    SDL_GLContext context;
    Gl gl;
} Host;

// Forward-compatible, as on macOS, so it refuses wide lines.
static void host_open(Host *host) {
    shared_gl_context();
    SDL_InitSubSystem(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
    host->window = SDL_CreateWindow("host", 0, 0, 8, 8, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    host->context = SDL_GL_CreateContext(host->window);
    assert_non_null(host->context);
    assert_true(gladLoadGLContext(&host->gl, (GLADloadfunc)SDL_GL_GetProcAddress));
}

static void host_close(const Host *host) {
    SDL_GL_DeleteContext(host->context);
    SDL_DestroyWindow(host->window);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

static rast_context *borrow(rast_error *error) {
    const rast_context_desc desc = {RAST_BACKEND_GL, .gl_get_proc_address = SDL_GL_GetProcAddress};
    return rast_context_create(&desc, error);
}

// How many pixels of a 32x32 target one draw gives its ID.
static int count_drawn(rast_context *ctx, const float *positions, size_t count,
                       rast_topology topology, rast_state state) {
    const rast_geometry geometry = {
        count, {positions, .format = RAST_FORMAT_FLOAT2}, .topology = topology};
    rast_target *target = rast_target_create(ctx, &(rast_target_desc){32, 32, .ids = true}, NULL);
    rast_error error = {0};
    rast_begin(ctx, target, NULL);
    rast_draw(ctx, &(rast_draw_desc){.geometry = &geometry, .id = rast_id(1), .state = state});
    if (!rast_end(ctx, &error)) {
        fail_msg("%s", error.message);
    }
    int drawn = 0;
    for (int32_t i = 0; i < 32 * 32; i++) {
        drawn += rast_target_id_at(target, i % 32, i / 32) == 1;
    }
    rast_target_destroy(target);
    return drawn;
}

static const float SQUARE[] = {2, 2, 2, 12, 12, 2, 12, 12};

TEST(a_headless_context_leaves_signals_and_hints_alone) {
    shared_gl_context();
    struct sigaction action;
    sigaction(SIGINT, NULL, &action);
    assert_true(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
    assert_true(SDL_GetHint(SDL_HINT_VIDEODRIVER) == SDL_getenv("SDL_VIDEODRIVER"));
}

TEST(a_headless_context_gives_the_hosts_back) {
    Host host;
    host_open(&host);
    rast_context *ctx = rast_context_create(&(rast_context_desc){.backend = RAST_BACKEND_GL}, NULL);
    assert_ptr_equal(SDL_GL_GetCurrentContext(), host.context);
    assert_int_equal(count_drawn(ctx, SQUARE, 4, RAST_TRIANGLE_STRIP, (rast_state){0}), 100);
    rast_context_destroy(ctx);
    assert_ptr_equal(SDL_GL_GetCurrentContext(), host.context);
    int flags = 0;
    SDL_GL_GetAttribute(SDL_GL_CONTEXT_FLAGS, &flags);
    assert_int_equal(flags, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
    host_close(&host);
}

TEST(the_hosts_state_neither_matters_nor_changes) {
    Host host;
    host_open(&host);
    const Gl *gl = &host.gl;
    GLuint buffer = 0;
    gl->GenBuffers(1, &buffer);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    gl->PixelStorei(GL_PACK_SKIP_ROWS, 3);
    gl->Enable(GL_RASTERIZER_DISCARD);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_DST_COLOR, GL_ZERO);
    gl->ColorMask(0, 1, 0, 1);
    gl->Viewport(1, 2, 3, 4);
    gl->ActiveTexture(GL_TEXTURE3);
    SavedState before, after;
    memset(&before, 0, sizeof before);
    memset(&after, 0, sizeof after);
    guest_save(gl, &before);

    rast_context *ctx = borrow(NULL);
    assert_int_equal(count_drawn(ctx, SQUARE, 4, RAST_TRIANGLE_STRIP, (rast_state){0}), 100);
    rast_context_destroy(ctx);

    guest_save(gl, &after);
    assert_memory_equal(&before, &after, sizeof before);
    assert_true(gl->IsEnabled(GL_RASTERIZER_DISCARD));
    assert_int_equal(gl->GetError(), GL_NO_ERROR);
    host_close(&host);
}

TEST(widths_that_the_driver_refuses_are_still_drawn) {
    Host host;
    host_open(&host);
    rast_context *ctx = borrow(NULL);
    static const float line[] = {4, 10.2F, 24, 15.2F}, triangle[] = {4, 4, 4, 24, 24, 4};
    assert_int_equal(count_drawn(ctx, line, 2, RAST_LINES, (rast_state){.line_width = 3}), 60);
    const rast_state wire = {.wireframe = true, .line_width = 2, .cull = RAST_CULL_BACK};
    assert_in_range(count_drawn(ctx, triangle, 3, RAST_TRIANGLES, wire), 110, 120);
    rast_state culled = wire;
    culled.front = RAST_CW;
    assert_int_equal(count_drawn(ctx, triangle, 3, RAST_TRIANGLES, culled), 0);
    assert_int_equal(count_drawn(ctx, line, 1, RAST_POINTS, (rast_state){.point_size = 1000}),
                     32 * 32);
    rast_context_destroy(ctx);
    host_close(&host);
}

TEST(what_is_too_large_for_the_driver_is_unsupported) {
    rast_context *ctx = shared_gl_context();
    Limits *limits = &((Device *)ctx->backend)->limits;
    const Limits real = *limits;
    limits->texture_size = limits->target_size = 4;
    static const uint8_t texels[5 * 4];
    const rast_texture *texture =
        rast_texture_create(ctx, &(rast_texture_desc){5, 1, .pixels = texels}, NULL);
    for (int32_t width = 4; width <= 5; width++) {
        rast_error error = {0};
        rast_begin(ctx,
                   rast_target_create(ctx, &(rast_target_desc){.width = width, .height = 1}, NULL),
                   NULL);
        rast_draw_sprite(ctx, &(rast_sprite){.texture = texture});
        assert_false(rast_end(ctx, &error));
        assert_int_equal(error.status, RAST_ERROR_UNSUPPORTED);
        assert_non_null(strstr(error.message, width == 4 ? "texture is 5x1" : "target is 5x1"));
    }
    *limits = real;
}

TEST(borrowing_needs_a_current_context) {
    shared_gl_context();
    rast_error error = {0};
    assert_null(borrow(&error));
    assert_int_equal(error.status, RAST_ERROR_UNAVAILABLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_headless_context_leaves_signals_and_hints_alone),
        cmocka_unit_test(a_headless_context_gives_the_hosts_back),
        cmocka_unit_test(the_hosts_state_neither_matters_nor_changes),
        cmocka_unit_test(widths_that_the_driver_refuses_are_still_drawn),
        cmocka_unit_test(what_is_too_large_for_the_driver_is_unsupported),
        cmocka_unit_test(borrowing_needs_a_current_context),
    };
    return cmocka_run_group_tests(tests, NULL, close_gl_context);
}

#else

TEST(a_build_without_opengl_says_what_to_install) {
    rast_error error = {0};
    assert_null(rast_context_create(&(rast_context_desc){.backend = RAST_BACKEND_GL}, &error));
    assert_int_equal(error.status, RAST_ERROR_UNAVAILABLE);
    assert_non_null(strstr(error.message, "libsdl2-dev"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_build_without_opengl_says_what_to_install)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
