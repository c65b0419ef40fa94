#include "tests/support/lights.h"

void begin_lit(const Canvas *canvas, rast_lighting_desc desc, const rast_camera *camera) {
    rast_error error;
    rast_lighting *lighting = rast_lighting_create(canvas->ctx, &desc, &error);
    if (!lighting) {
        fail_msg("%s", error.message);
    }
    const rast_pass pass = {.camera = camera, .lighting = lighting};
    assert_true(rast_begin(canvas->ctx, canvas->target, &pass));
    rast_lighting_destroy(lighting);
}

void cover_lit(const Canvas *canvas, rast_lighting_desc desc, rast_sprite sprite) {
    begin_lit(canvas, desc, NULL);
    canvas_cover(canvas, sprite);
    canvas_end(canvas);
}

double light_strength(const rast_light *light, Vector offset) {
    const double left = light->range > 0 ? fmax(1 - magnitude(offset) / light->range, 0) : 1;
    const double faded = left > 0 ? pow(left, light->falloff.set ? light->falloff.value : 2) : 0;
    if (light->type != RAST_LIGHT_SPOT) {
        return faded;
    }
    const double angle = light->angle > 0 ? light->angle : 60;
    const double outer = cos(angle * M_PI / 360);
    const double inner =
        cos((light->inner_angle.set ? light->inner_angle.value : angle * 0.75) * M_PI / 360);
    const double cosine = dot(unit(offset), unit(vector_widen(light->direction)));
    return faded * smooth_step((cosine - outer) / (inner - outer));
}

void check_red(const Canvas *canvas, int32_t x, int32_t y, double value, const char *file,
               int line) {
    const uint32_t red = canvas_pixel(canvas, x, y) >> 24;
    if (!(fabs(red - 255 * fmin(value, 1)) <= 1)) {
        print_error("pixel (%d, %d) has red %u, not %.2f\n", x, y, red, 255 * value);
        stop_test(file, line);
    }
}
