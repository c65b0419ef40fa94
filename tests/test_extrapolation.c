// Values at pixels that lie outside their primitive, or very far from its corners.
#include "tests/support/canvas.h"
#include "tests/support/random.h"

#include <rastrum/explain.h>

#include <math.h>

TEST(a_vertex_colour_beyond_its_triangle_is_clamped_after_the_texel) {
    const Canvas canvas = canvas_open_with(NULL, (rast_target_desc){1, 1, .samples = 4});
    const rast_probe *probe = rast_probe_create(canvas.target, 0, 0, NULL);
    // It covers the first sample. At the pixel's centre, red has run on to 1.25.
    const float positions[] = {0, 0, 0, 0, 4, 0, 0.4F, 0, 0},
                colors[] = {0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1};
    const rast_geometry sliver = {3, {.data = positions}, .colors = {.data = colors}};
    const rast_texture *texture = canvas_texture(&canvas, (uint32_t[]){grey(102)},
                                                 (rast_texture_desc){.width = 1, .height = 1});
    canvas_begin(&canvas, rast_rgb(0));
    rast_draw(canvas.ctx, &(rast_draw_desc){.geometry = &sliver, .texture = texture});
    canvas_end(&canvas);
    assert_true(fabsf(rast_probe_explain(probe).fragments[0].color[0] - 0.5F) < 0.01F);
    canvas_close(&canvas);
}

TEST(a_line_that_starts_on_the_near_plane_stays_behind_it) {
    const Canvas canvas = canvas_open(8, 1);
    const rast_probe *probe = rast_probe_create(canvas.target, 0, 0, NULL);
    const rast_geometry line = {
        2, {.data = (float[]){0.9F, 0.5F, 4096, 7, 0.5F, 0}}, .topology = RAST_LINES};
    canvas_begin(&canvas, rast_rgb(0));
    rast_draw(canvas.ctx,
              &(rast_draw_desc){.geometry = &line, .state = {.depth = RAST_DEPTH_LESS}});
    canvas_end(&canvas);
    assert_true(rast_probe_explain(probe).fragments[0].depth == 0);
    canvas_close(&canvas);
}

// Clipping cuts such a triangle into slivers that reach far off the picture.
TEST(uvs_stay_precise_on_a_triangle_that_passes_the_eye) {
    const Canvas canvas = canvas_open(64, 64);
    const rast_texture *texture = canvas_texture(&canvas, (uint32_t[]){grey(0)},
                                                 (rast_texture_desc){.width = 1, .height = 1});
    const rast_camera camera = {RAST_CAMERA_PERSPECTIVE, .eye = {0, 0, 3},
                                .z_near = rast_value(0.02F)};
    const rast_geometry triangle = {3,
                                    {.data = (float[]){-20, -20, 0, 40, -20, 0, -20, 40, 0}},
                                    .uvs = {.data = (float[]){0, 0, 1, 0, 0, 1}}};
    Random random = {1};
    size_t seen = 0;
    float worst = 0;
    for (int round = 0; round < 1000; round++) {
        rast_vec3 turn = {0};
        turn.x = random_float(&random, -60, 60);
        turn.y = random_float(&random, -60, 60);
        const rast_mat4 model = rast_mat4_place((rast_vec3){0}, turn, (rast_vec3){1, 1, 1});
        rast_probe *probe = rast_probe_create(canvas.target, round % 64, round / 16, NULL);
        canvas_begin(&canvas, rast_rgb(0));
        rast_draw(canvas.ctx, &(rast_draw_desc){.geometry = &triangle,
                                                .model = &model,
                                                .texture = texture,
                                                .state = {.camera = &camera}});
        canvas_end(&canvas);
        const rast_explanation found = rast_probe_explain(probe);
        for (size_t i = 0; i < found.fragment_count; i++, seen++) {
            const rast_fragment *fragment = &found.fragments[i];
            worst = fmaxf(worst, fabsf(fragment->uv[0] - fragment->barycentrics[1]));
        }
        rast_probe_destroy(probe);
    }
    assert_true(seen > 900);
    if (worst > 1e-4F) { // about twice what snapping moves it on the steepest of these
        fail_msg("a UV is off by %g", worst);
    }
    canvas_close(&canvas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertex_colour_beyond_its_triangle_is_clamped_after_the_texel),
        cmocka_unit_test(a_line_that_starts_on_the_near_plane_stays_behind_it),
        cmocka_unit_test(uvs_stay_precise_on_a_triangle_that_passes_the_eye),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
