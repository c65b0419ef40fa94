#include "common/draw/view.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/float_mode.h"
#include "common/draw/vector.h"

#include <math.h>

enum { PIXEL_CAMERA_REACH = 4096 };

// A camera as two steps, before they are multiplied and rounded.
typedef struct Lens {
    Matrix view, projection;
    DepthRange range;
} Lens;

static bool look_at(const rast_camera *camera, Matrix *view, rast_error *error) {
    const Vector eye = vector_widen(camera->eye);
    const Vector line = minus(vector_widen(camera->target), eye);
    if (dot(line, line) == 0) {
        return fail(error, "the camera's eye and target are the same point");
    }
    const Vector ahead = unit(line);
    const double parallel = 1e-14; // a squared sine that is only rounding
    Vector up = vector_widen(camera->up);
    if (dot(up, up) == 0) {
        const bool vertical = ahead.x * ahead.x + ahead.z * ahead.z < parallel;
        up = vertical ? (Vector){0, 0, -1} : (Vector){0, 1, 0};
    }
    const Vector across = cross(ahead, unit(up));
    if (dot(across, across) < parallel) {
        return fail(error, "the camera's up lies along its line of sight");
    }
    const Vector y = cross(unit(across), ahead);
    const Vector x = scaled(unit(across), camera->left_handed ? -1 : 1);
    const Vector z = scaled(ahead, -1);
    *view = (Matrix){{x.x, y.x, z.x, 0, x.y, y.y, z.y, 0, x.z, y.z, z.z, 0, -dot(x, eye),
                      -dot(y, eye), -dot(z, eye), 1}};
    return true;
}

static bool perspective(const rast_camera *camera, double aspect, Lens *lens, rast_error *error) {
    const double fov = camera->fov == 0 ? 45 : camera->fov;
    const double n = lens->range.z_near;
    const double f = lens->range.z_far;
    if (!(fov > 0 && fov < 180)) {
        return fail(error, "the camera's fov is %g; it must lie between 0 and 180 degrees", fov);
    }
    if (n <= 0) {
        return fail(error, "the camera's near is %g; under perspective it must be above 0", n);
    }
    const SinCos half = sin_cos_degrees(fov / 2);
    const double k = half.cos / half.sin;
    lens->projection = (Matrix){{k / aspect, 0, 0, 0, 0, k, 0, 0, 0, 0, (f + n) / (n - f), -1, 0, 0,
                                 2 * f * n / (n - f), 0}};
    return true;
}

static bool orthographic(const rast_camera *camera, double aspect, Lens *lens, rast_error *error) {
    if (!(camera->height > 0)) {
        return fail(error, "an orthographic camera needs a height above 0");
    }
    const double k = 2.0 / camera->height;
    const double n = lens->range.z_near;
    const double f = lens->range.z_far;
    lens->projection = (Matrix){
        {k / aspect, 0, 0, 0, 0, k, 0, 0, 0, 0, 2 / (n - f), 0, 0, 0, (f + n) / (n - f), 1}};
    return true;
}

static bool world_lens(const rast_camera *camera, double aspect, Lens *lens, rast_error *error) {
    lens->range = (DepthRange){camera->z_near.set ? camera->z_near.value : 0.1F,
                               camera->z_far.set ? camera->z_far.value : 1000,
                               camera->type == RAST_CAMERA_PERSPECTIVE};
    if (!(lens->range.z_near < lens->range.z_far)) {
        return fail(error, "the camera's near (%g) must be less than its far (%g)",
                    lens->range.z_near, lens->range.z_far);
    }
    return look_at(camera, &lens->view, error) &&
           (lens->range.perspective ? perspective : orthographic)(camera, aspect, lens, error);
}

// Its view space is the target's pixels.
static bool pixel_lens(const rast_camera *camera, double width, double height, Lens *lens,
                       rast_error *error) {
    if (camera->zoom < 0 || camera->size.x < 0 || camera->size.y < 0) {
        return fail(error, "the camera's zoom and size cannot be negative");
    }
    const double zoom = camera->zoom == 0 ? 1 : camera->zoom;
    const double x = camera->size.x == 0 ? zoom : zoom * width / camera->size.x;
    const double y = camera->size.y == 0 ? zoom : zoom * height / camera->size.y;
    lens->view = (Matrix){{x, 0, 0, 0, 0, y, 0, 0, 0, 0, 1, 0, -x * camera->position.x,
                           -y * camera->position.y, 0, 1}};
    lens->projection = (Matrix){{2 / width, 0, 0, 0, 0, -2 / height, 0, 0, 0, 0,
                                 -1.0 / PIXEL_CAMERA_REACH, 0, -1, 1, 0, 1}};
    lens->range = (DepthRange){0, 2 * PIXEL_CAMERA_REACH, false};
    return true;
}

static bool make_lens(const rast_camera *camera, double width, double height, Lens *lens,
                      rast_error *error) {
    switch (camera->type) {
    case RAST_CAMERA_PIXELS: return pixel_lens(camera, width, height, lens, error);
    case RAST_CAMERA_PERSPECTIVE:
    case RAST_CAMERA_ORTHOGRAPHIC: return world_lens(camera, width / height, lens, error);
    case RAST_CAMERA_MATRIX:
        *lens = (Lens){matrix_widen(&IDENTITY), matrix_widen(&camera->matrix), {0, 1, false}};
        return true;
    }
    return fail(error, "the camera's type is not a rast_camera_type");
}

static bool narrow_finite(const Matrix *matrix, rast_mat4 *narrow, rast_error *error) {
    *narrow = matrix_narrow(matrix);
    for (size_t i = 0; i < 16; i++) {
        if (!isfinite(narrow->m[i])) {
            return fail(error, "the camera has a number that is not finite, or is too large");
        }
    }
    return true;
}

bool view_from_camera(View *view, const rast_camera *camera, int32_t width, int32_t height,
                      rast_error *error) {
    Lens lens;
    if (!make_lens(camera, width, height, &lens, error)) {
        return false;
    }
    const double x = width / 2.0;
    const double y = height / 2.0;
    const Matrix viewport = {{x, 0, 0, 0, 0, -y, 0, 0, 0, 0, -0.5, 0, x, y, 0.5, 1}};
    const Matrix to_clip = matrix_multiply(&lens.projection, &lens.view);
    Matrix to_screen = matrix_multiply(&viewport, &to_clip);
    if (camera->type == RAST_CAMERA_PIXELS) { // x and y need no trip through clip space
        for (size_t column = 0; column < 16; column += 4) {
            memcpy(&to_screen.m[column], &lens.view.m[column], 2 * sizeof(double));
        }
    }
    view->camera = *camera;
    view->range = lens.range;
    return narrow_finite(&to_clip, &view->to_clip, error) &&
           narrow_finite(&to_screen, &view->to_screen, error);
}

float range_distance(const DepthRange *range, float nearness) {
    const double n = range->z_near;
    const double f = range->z_far;
    const double inside = (f - n) * saturate(nearness);
    return (float)(range->perspective ? n * f / (n + inside) : f - inside);
}

bool rast_camera_matrices(const rast_camera *camera, int32_t width, int32_t height, rast_mat4 *view,
                          rast_mat4 *projection, rast_error *error) {
    if (!camera || !view || !projection || width < 1 || height < 1) {
        return fail(error, "rast_camera_matrices needs a camera, a size and two matrices");
    }
    Lens lens;
    const FloatMode mode = float_mode_enter();
    const bool ok = make_lens(camera, width, height, &lens, error) &&
                    narrow_finite(&lens.view, view, error) &&
                    narrow_finite(&lens.projection, projection, error);
    float_mode_leave(mode);
    return ok;
}
