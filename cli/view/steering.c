#include "cli/view/steering.h"

#include "common/scene/framing.h"

enum { DEGREES_A_HEIGHT = 180, STEEPEST = 89 };

static Vector line_to_eye(const rast_camera *camera) {
    return minus(vector_widen(camera->eye), vector_widen(camera->target));
}

// What the camera turns about. One that looks straight down +y has -z for its up.
static Vector pole_of(const rast_camera *camera) {
    const Vector up = vector_widen(camera->up), back = unit(line_to_eye(camera));
    return magnitude(up) > 0 ? unit(up)
                             : (fabs(back.y) < 1 - 1e-9 ? (Vector){0, 1, 0} : (Vector){0, 0, -1});
}

rast_camera steered(const rast_camera *camera, const Steering *steering) {
    rast_camera moved = *camera;
    if (!can_steer(camera) || (steering->yaw == 0 && steering->pitch == 0 &&
                               steering->closer == 0 && magnitude(steering->shift) == 0)) {
        return moved;
    }
    const Vector pole = pole_of(camera),
                 target = plus(vector_widen(camera->target), steering->shift);
    const double zoom = exp2(-steering->closer);
    Vector line =
        turned(line_to_eye(camera), unit(cross(line_to_eye(camera), pole)), steering->pitch);
    line = scaled(turned(line, pole, steering->yaw),
                  camera->type == RAST_CAMERA_PERSPECTIVE ? zoom : 1);
    moved.eye = vector_narrow(plus(target, line));
    moved.target = vector_narrow(target);
    moved.up = vector_narrow(pole);
    moved.height = (float)(camera->height * zoom);
    // The planes were set for one view, and would cut the others short.
    const double z_near = camera->z_near.set ? camera->z_near.value : 0.1;
    const double z_far = camera->z_far.set ? camera->z_far.value : 1000;
    moved.z_near = rast_value((float)fmin(z_near, magnitude(line) / 100));
    moved.z_far = rast_value((float)(z_far + magnitude(line) + magnitude(steering->shift)));
    return moved;
}

void steer_round(Steering *steering, const rast_camera *camera, double right, double down) {
    const double height = dot(unit(line_to_eye(camera)), pole_of(camera));
    const double level = asin(fmax(-1, fmin(height, 1))) * (180 / M_PI);
    steering->yaw -= right * DEGREES_A_HEIGHT * (camera->left_handed ? -1 : 1);
    steering->pitch =
        fmax(-STEEPEST - level, fmin(steering->pitch + down * DEGREES_A_HEIGHT, STEEPEST - level));
}

void steer_across(Steering *steering, const rast_camera *camera, double right, double down) {
    const rast_camera now = steered(camera, steering);
    Matrix axes;
    camera_axes(&axes, &now, NULL);
    const SinCos half = sin_cos_degrees((now.fov == 0 ? 45 : now.fov) / 2);
    const double in_view = now.type == RAST_CAMERA_PERSPECTIVE
                               ? 2 * magnitude(line_to_eye(&now)) * half.sin / half.cos
                               : now.height;
    steering->shift =
        plus(steering->shift, matrix_apply(&axes, (Vector){-right * in_view, down * in_view, 0}));
}
