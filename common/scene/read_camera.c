#include "common/scene/reader.h"
#include "common/scene/words.h"

KEYWORD_READER(read_type, CAMERA_WORDS)
KEYWORD_READER(read_hand, "right", "left")

static bool read_handedness(const Field *field, void *value) {
    int hand = 0;
    const bool ok = read_hand(field, &hand);
    *(bool *)value = hand == 1;
    return ok;
}

// The C API takes zeros for its default, so a scene's own zeros are refused here.
static bool read_up(const Field *field, void *value) {
    const rast_vec3 *up = value;
    return read_vec3(field, value) &&
           (up->x != 0 || up->y != 0 || up->z != 0 || field_fail(field, "it has no direction"));
}

static bool read_view_size(const Field *field, void *value) {
    return read_tuple(field, "[width, height]", 2, 2, read_positive, value);
}

static bool read_pixel_camera(const Field *field, rast_camera *camera) {
    const Key keys[] = {
        {"type", read_nothing, NULL},
        {"position", read_vec2, &camera->position},
        {"zoom", read_positive, &camera->zoom},
        {"size", read_view_size, &camera->size},
        {0},
    };
    if (!field_member(field, "type").json && field_member(field, "eye").json) {
        return field_fail(field, "\"type\" is missing: \"perspective\" or \"orthographic\"");
    }
    return read_object(field, keys);
}

static bool read_3d_camera(const Field *field, rast_camera *camera) {
    const bool perspective = camera->type == RAST_CAMERA_PERSPECTIVE;
    const Key keys[] = {
        {"type", read_nothing, NULL},
        {"eye", read_vec3, &camera->eye},
        {"target", read_vec3, &camera->target},
        {"up", read_up, &camera->up},
        perspective ? (Key){"fov", read_positive, &camera->fov}
                    : (Key){"height", read_positive, &camera->height},
        {"near", read_number, &camera->z_near},
        {"far", read_number, &camera->z_far},
        {"orbit", read_nothing, NULL},
        {"handedness", read_handedness, &camera->left_handed},
        {0},
    };
    return read_object(field, keys) && field_require(field, "eye") &&
           (perspective || field_require(field, "height"));
}

static bool read_matrix_camera(const Field *field, rast_camera *camera) {
    const Key keys[] = {
        {"type", read_nothing, NULL},
        {"matrix", read_matrix, &camera->matrix},
        {0},
    };
    return read_object(field, keys) && field_require(field, "matrix");
}

static bool read_keys_of_type(const Field *field, rast_camera *camera) {
    switch (camera->type) {
    case RAST_CAMERA_PIXELS: return read_pixel_camera(field, camera);
    case RAST_CAMERA_MATRIX: return read_matrix_camera(field, camera);
    default: return read_3d_camera(field, camera);
    }
}

static bool read_placed(const Field *field, rast_camera *camera) {
    const Field type = field_member(field, "type");
    *camera = (rast_camera){0};
    if ((type.json && !read_type(&type, &camera->type)) || !read_keys_of_type(field, camera)) {
        return false;
    }
    const Extent size = field->reader->pass->size;
    *camera = camera_for_size(*camera, size);
    rast_mat4 view, projection;
    return rast_camera_matrices(camera, size.width, size.height, &view, &projection,
                                field->reader->error) ||
           field_blame(field);
}

bool read_camera(const Field *field, void *value) {
    const Field orbit = field_member(field, "orbit");
    return read_placed(field, value) &&
           (!orbit.json || field_fail(&orbit, "only the camera of a scene or a pass can orbit"));
}

bool read_pass_camera(const Field *field, void *value) {
    ScenePass *pass = value;
    const Field orbit = field_member(field, "orbit");
    return read_placed(field, &pass->camera) && (!orbit.json || read_float(&orbit, &pass->orbit));
}
