// What changes in a pass from frame to frame: where an orbiting camera is, and the order of a
// model's see-through parts.
#include "common/base/float_mode.h"
#include "common/scene/scene.h"

#include <stdlib.h>

static bool pass_moves(const ScenePass *pass) {
    for (size_t i = 0; i < pass->draws.count; i++) {
        const SceneDraw *draw = &pass->draws.items[i];
        const rast_vec2 scroll = draw->desc.uv.scroll;
        if (draw->animation || draw->desc.material || scroll.x != 0 || scroll.y != 0) {
            return true;
        }
    }
    return pass->orbit != 0;
}

bool scene_moves(const rast_scene *scene) {
    bool moves = pass_moves(&scene->main);
    for (size_t i = 0; i < scene->pass_count; i++) {
        moves = moves || pass_moves(&scene->passes[i]);
    }
    return moves;
}

rast_camera pass_camera_at(const ScenePass *pass, float time) {
    rast_camera camera = pass->camera;
    if (pass->orbit == 0) {
        return camera;
    }
    const Vector given = vector_widen(camera.up), target = vector_widen(camera.target);
    const Vector axis = magnitude(given) > 0 ? unit(given) : (Vector){0, 1, 0};
    const double degrees = (double)pass->orbit * time * (camera.left_handed ? -1 : 1);
    camera.eye =
        vector_narrow(plus(target, turned(minus(vector_widen(camera.eye), target), axis, degrees)));
    return camera;
}

IN_DEFAULT_FLOAT_MODE void find_camera(rast_camera *camera, const rast_scene *scene, float time) {
    *camera = pass_camera_at(&scene->main, time);
}

rast_camera rast_scene_camera(const rast_scene *scene, float time) {
    rast_camera camera = {0};
    const FloatMode callers = float_mode_enter();
    if (scene) {
        find_camera(&camera, scene, time);
    }
    float_mode_leave(callers);
    return camera;
}

// Ties keep the file's order, so a frame does not depend on the one before it.
static int compare_far_first(const void *left, const void *right) {
    const SortedDraw *a = left, *b = right;
    if (a->depth != b->depth) {
        return a->depth > b->depth ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

static void measure_depths(const SortedDraws *sorted, const rast_camera *camera, Extent size) {
    rast_mat4 view = IDENTITY, projection = IDENTITY;
    rast_camera_matrices(camera, size.width, size.height, &view, &projection, NULL);
    const Matrix inner = matrix_widen(&view), outer = matrix_widen(&projection);
    const Matrix to_clip = matrix_multiply(&outer, &inner);
    for (size_t i = 0; i < sorted->count; i++) {
        const double depth = matrix_apply(&to_clip, sorted->draws[i].center).z;
        sorted->draws[i].depth = isnan(depth) ? 0 : depth;
    }
}

void pass_sort_draws(const ScenePass *pass, const rast_camera *camera) {
    for (const SortedDraws *sorted = pass->sorted; sorted; sorted = sorted->next) {
        const rast_camera *own = sorted->draws[0].draw.desc.state.camera;
        measure_depths(sorted, own ? own : camera, pass->size);
        qsort(sorted->draws, sorted->count, sizeof *sorted->draws, compare_far_first);
        for (size_t i = 0; i < sorted->count; i++) {
            pass->draws.items[sorted->first + i] = sorted->draws[i].draw;
        }
    }
}
