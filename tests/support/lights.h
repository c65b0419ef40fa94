// For tests of lighting: lit passes, and the arithmetic of docs/lighting.md in doubles.
#ifndef TESTS_SUPPORT_LIGHTS_H
#define TESTS_SUPPORT_LIGHTS_H

#include "common/draw/vector.h"
#include "tests/support/canvas.h"

// Begins a pass with a lighting made from `desc`, which it destroys at once. `camera` may be NULL.
void begin_lit(const Canvas *canvas, rast_lighting_desc desc, const rast_camera *camera);

// A whole pass with one sprite over the target.
void cover_lit(const Canvas *canvas, rast_lighting_desc desc, rast_sprite sprite);

// The share of a point or spot light's colour that is left after its falloff and cone. `offset` is
// from the light.
double light_strength(const rast_light *light, Vector offset);

static inline double smooth_step(double x) {
    x = fmin(fmax(x, 0), 1);
    return x * x * (3 - 2 * x);
}

// Fails unless the pixel's red is within a level of `value`, which is clamped to 1.
void check_red(const Canvas *canvas, int32_t x, int32_t y, double value, const char *file,
               int line);
#define assert_red(canvas, x, y, value) check_red(canvas, x, y, value, __FILE__, __LINE__)

#endif
