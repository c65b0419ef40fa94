// Each side of the view is a plane that slides in until it touches the model. Where two opposite
// ones cross is the nearest place from which all of it shows:
//
//          \  model  /
//           \  (__) /
//            \     /
//              eye
#include "common/scene/framing.h"

#include "common/base/error.h"
#include "common/model/box.h"

// A long lens, which distorts little. Seen from the front, a little to the right and above.
enum { FOV = 30, DEFAULT_YAW = 30, DEFAULT_PITCH = 20 };
static const double FILL = 0.92; // of the picture, across its tighter axis

enum { RIGHT, LEFT, TOP, BOTTOM, FRONT, PLANE_COUNT };

typedef struct Basis {
    Vector right, up, back;
} Basis;

static Vector point_of(const ModelPart *part, size_t index) {
    return matrix_apply(&part->matrix, vector_widen(part->mesh->points[index]));
}

static Box measure(const Model *model) {
    Box box = EMPTY_BOX;
    for (const ModelPart *part = model->parts.items; part < model->parts.items + model->parts.count;
         part++) {
        for (size_t i = 0; i < part->mesh->point_count; i++) {
            box_add(&box, point_of(part, i));
        }
    }
    return box;
}

// A model's front faces +z, or -y if z is up.
static Basis view_basis(Vector axis, double yaw, double pitch) {
    const Vector front = fabs(axis.z) > 0.9 ? (Vector){0, -axis.z, 0} : (Vector){0, 0, 1};
    const Vector right = turned(unit(cross(axis, front)), axis, yaw);
    const Vector back = turned(cross(right, axis), right, -pitch);
    return (Basis){right, cross(back, right), back};
}

// How far the model reaches from `center` along each normal. If `axis` is given, that is the most
// in a whole turn about it.
static void find_reaches(const Model *model, Vector center, const Vector *axis,
                         const Vector normals[PLANE_COUNT], double reaches[PLANE_COUNT]) {
    double along[PLANE_COUNT] = {0}, across[PLANE_COUNT] = {0};
    for (size_t k = 0; k < PLANE_COUNT; k++) {
        reaches[k] = -INFINITY;
        if (axis) {
            along[k] = dot(normals[k], *axis);
            across[k] = magnitude(cross(normals[k], *axis));
        }
    }
    for (const ModelPart *part = model->parts.items; part < model->parts.items + model->parts.count;
         part++) {
        for (size_t i = 0; i < part->mesh->point_count; i++) {
            const Vector point = minus(point_of(part, i), center);
            const double height = axis ? dot(point, *axis) : 0;
            const double radius = axis ? magnitude(cross(point, *axis)) : 0;
            for (size_t k = 0; k < PLANE_COUNT; k++) {
                reaches[k] = greater(reaches[k], axis ? along[k] * height + across[k] * radius
                                                      : dot(normals[k], point));
            }
        }
    }
}

bool frame_model(Framing *framing, const Model *model, const rast_model_view *view,
                 rast_error *error) {
    const Box box = measure(model);
    const double radius = box_radius(&box) == 0 ? 1 : box_radius(&box);
    if (!(radius > 1e-30 && radius < 1e30)) {
        return fail(error, "the model's size is %g; it must be from 1e-30 to 1e30", 2 * radius);
    }
    const bool turning = view->orbit != 0;
    const double steepest = turning ? 89 : 90;
    const double pitch =
        view->pitch.set ? greater(lesser(view->pitch.value, steepest), -steepest) : DEFAULT_PITCH;
    const Vector axis = unit(vector_widen(view->up)), center = box_center(&box);
    const Basis basis = view_basis(axis, view->yaw.set ? view->yaw.value : DEFAULT_YAW, pitch);

    const SinCos half = sin_cos_degrees(FOV / 2.0);
    const double slope_y = FILL * half.sin / half.cos,
                 slope_x = slope_y * view->width / view->height;
    const Vector normals[PLANE_COUNT] = {plus(scaled(basis.back, slope_x), basis.right),
                                         minus(scaled(basis.back, slope_x), basis.right),
                                         plus(scaled(basis.back, slope_y), basis.up),
                                         minus(scaled(basis.back, slope_y), basis.up), basis.back};
    double reach[PLANE_COUNT];
    find_reaches(model, center, turning ? &axis : NULL, normals, reach);
    const double distance = greater(greater((reach[RIGHT] + reach[LEFT]) / (2 * slope_x),
                                            (reach[TOP] + reach[BOTTOM]) / (2 * slope_y)),
                                    reach[FRONT] + radius / 2);
    const double x = (reach[RIGHT] - reach[LEFT]) / 2, y = (reach[TOP] - reach[BOTTOM]) / 2;
    const Vector aside = plus(scaled(basis.right, x), scaled(basis.up, y));

    framing->origin = box_is_far(&box) ? center : (Vector){0};
    const Vector middle = minus(center, framing->origin);
    // A camera orbits its target, which must then lie on the axis.
    const Vector target = turning ? scaled(axis, y / dot(axis, basis.up)) : aside;
    framing->camera = (rast_camera){
        .type = RAST_CAMERA_PERSPECTIVE,
        .eye = vector_narrow(plus(middle, plus(aside, scaled(basis.back, distance)))),
        .target = vector_narrow(plus(middle, target)),
        .up = vector_narrow(fabs(pitch) > 89 ? basis.up : axis),
        .fov = FOV,
        .z_near = rast_value((float)((distance - reach[FRONT]) / 2)),
        .z_far = rast_value((float)(distance + 2 * radius)),
    };
    return true;
}

bool camera_axes(Matrix *axes, const rast_camera *camera, rast_error *error) {
    rast_mat4 view = IDENTITY, projection;
    const bool ok = rast_camera_matrices(camera, 1, 1, &view, &projection, error);
    const float *m = view.m;
    *axes = (Matrix){{m[0], m[4], m[8], 0, m[1], m[5], m[9], 0, m[2], m[6], m[10], 0, 0, 0, 0, 1}};
    return ok;
}
