// What can be done with a scene once it is loaded.
#include "common/scene/scene.h"

#include "common/base/basics.h"
#include "common/base/float_mode.h"
#include "common/mesh/sheet.h"
#include "common/scene/studio.h"

#include <math.h>
#include <stdlib.h>

// One pass of one frame.
typedef struct Shot {
    const ScenePass *pass;
    const rast_camera *camera;
    float time;
    Extent size; // of the target
} Shot;

void rast_scene_destroy(rast_scene *scene) {
    if (!scene) {
        return;
    }
    for (size_t i = scene->owned.count; i-- > 0;) {
        scene->owned.items[i].destroy(scene->owned.items[i].object);
    }
    for (size_t i = 0; i < scene->pass_count; i++) {
        rast_target_destroy(scene->passes[i].target);
        free(scene->passes[i].draws.items);
    }
    free(scene->passes);
    free(scene->main.draws.items);
    free(scene->entities.items);
    free((void *)scene->files.items);
    free((void *)scene->warnings.items);
    free(scene->owned.items);
    arena_free(&scene->arena);
    free(scene);
}

const rast_scene_info *rast_scene_describe(const rast_scene *scene) {
    return scene ? &scene->info : NULL;
}

static int compare_id_with_entity(const void *id, const void *entity) {
    const int32_t a = *(const int32_t *)id, b = ((const rast_named_entity *)entity)->id;
    return (a > b) - (a < b);
}

const char *rast_scene_entity_name(const rast_scene *scene, int32_t id) {
    if (!scene || scene->entities.count == 0) {
        return NULL;
    }
    const rast_named_entity *entity = bsearch(&id, scene->entities.items, scene->entities.count,
                                              sizeof *entity, compare_id_with_entity);
    return entity ? entity->name : NULL;
}

size_t pass_item_of_call(const ScenePass *pass, size_t call) {
    for (size_t i = 0, calls = 0; i < pass->draws.count; i++) {
        const SceneDraw *draw = &pass->draws.items[i];
        calls += draw->sheet_mesh ? draw->sheet_mesh->part_count : 1;
        if (call < calls) {
            return draw->item;
        }
    }
    return 0;
}

// Edges are scaled one by one, so scissors that touch still touch.
static int32_t scale_edge(int64_t edge, int32_t from, int32_t to) {
    const int64_t inside = edge < 0 ? 0 : (edge > from ? from : edge);
    return (int32_t)((inside * to + from / 2) / from);
}

static rast_rect scale_scissor(const rast_rect *rect, Extent from, Extent to) {
    const int32_t x = scale_edge(rect->x, from.width, to.width);
    const int32_t y = scale_edge(rect->y, from.height, to.height);
    return (rast_rect){x, y, scale_edge((int64_t)rect->x + rect->width, from.width, to.width) - x,
                       scale_edge((int64_t)rect->y + rect->height, from.height, to.height) - y};
}

// A stroke never thins to less than a pixel, where it would break up.
static float scale_stroke(float pixels, Extent from, Extent to) {
    const float scale =
        fminf((float)to.width / (float)from.width, (float)to.height / (float)from.height);
    return fmaxf((pixels > 0 ? pixels : 1) * scale, 1);
}

static bool submit(rast_context *ctx, const SceneDraw *draw, const Shot *shot) {
    if (draw->sheet_mesh) {
        return rast_draw_sheet_mesh(ctx, draw->sheet_mesh, &draw->desc);
    }
    if (!draw->animation) {
        return rast_draw(ctx, &draw->desc);
    }
    rast_draw_desc desc = draw->desc;
    desc.texture = rast_sheet_cell(draw->animation->sheet,
                                   rast_animation_cell(&draw->animation->frames, shot->time));
    return rast_draw(ctx, &desc);
}

static bool submit_resized(rast_context *ctx, const SceneDraw *draw, const Shot *shot) {
    SceneDraw resized = *draw;
    rast_state *state = &resized.desc.state;
    rast_rect scissor;
    if (state->scissor) {
        scissor = scale_scissor(state->scissor, shot->pass->size, shot->size);
        state->scissor = &scissor;
    }
    if ((state->camera ? state->camera : shot->camera)->type == RAST_CAMERA_PIXELS) {
        state->line_width = scale_stroke(state->line_width, shot->pass->size, shot->size);
        state->point_size = scale_stroke(state->point_size, shot->pass->size, shot->size);
    }
    return submit(ctx, &resized, shot);
}

static bool draw_pass(rast_context *ctx, rast_target *target, const Shot *shot, rast_error *error) {
    const ScenePass *pass = shot->pass;
    const bool resized = !same_bytes(&shot->size, &pass->size, sizeof shot->size);
    const rast_pass desc = {.background = pass->background,
                            .camera = shot->camera,
                            .time = shot->time,
                            .lighting = pass->lighting};
    pass_sort_draws(pass, shot->camera);
    const SceneDraw *refused = NULL;
    const bool begun = rast_begin(ctx, target, &desc);
    for (size_t i = 0; begun && !refused && i < pass->draws.count; i++) {
        const SceneDraw *draw = &pass->draws.items[i];
        if (!(resized ? submit_resized(ctx, draw, shot) : submit(ctx, draw, shot))) {
            refused = draw;
        }
    }
    return rast_end(ctx, error) || (refused && fail_in(error, "draws[%zu]", refused->item));
}

static Extent target_size(const rast_target *target) {
    const rast_buffers buffers = rast_target_buffers(target);
    return (Extent){buffers.width, buffers.height};
}

static bool draw_to_texture(rast_scene *scene, ScenePass *pass, const Shot *main,
                            rast_error *error) {
    const rast_camera camera = pass_camera_at(pass, main->time);
    const Shot shot = {pass, &camera, main->time, pass->follows_target ? main->size : pass->size};
    const Extent old = pass->target ? target_size(pass->target) : (Extent){0};
    if (!same_bytes(&old, &shot.size, sizeof old)) {
        const rast_target_desc desc = {.width = shot.size.width,
                                       .height = shot.size.height,
                                       .samples = pass->samples,
                                       .linear = scene->info.target.linear};
        rast_target_destroy(pass->target);
        pass->target = rast_target_create(scene->ctx, &desc, error);
    }
    pass->sampling.target = pass->target;
    return pass->target && draw_pass(scene->ctx, pass->target, &shot, error) &&
           rast_texture_update(pass->texture, &pass->sampling, error);
}

IN_DEFAULT_FLOAT_MODE bool draw_frame(rast_scene *scene, rast_target *target,
                                      const rast_frame *frame, rast_error *error) {
    const float time = frame->time.set ? frame->time.value : scene->info.time;
    const rast_camera camera = frame->camera ? camera_for_size(*frame->camera, scene->main.size)
                                             : pass_camera_at(&scene->main, time);
    const Shot main = {&scene->main, &camera, time, target_size(target)};
    // A frame must not depend on the one before it.
    for (size_t i = 0; i < scene->pass_count; i++) {
        if (!rast_texture_update(scene->passes[i].texture, &UNDRAWN_TEXTURE, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < scene->pass_count; i++) {
        if (!draw_to_texture(scene, &scene->passes[i], &main, error)) {
            return fail_in(error, "passes[%zu]", i);
        }
    }
    return (!scene->studio || studio_aim(scene->studio, &camera, error)) &&
           draw_pass(scene->ctx, target, &main, error);
}

bool rast_scene_draw(rast_scene *scene, rast_target *target, const rast_frame *frame,
                     rast_error *error) {
    if (!scene || !target) {
        return fail(error, "the scene or the target is NULL");
    }
    const FloatMode callers = float_mode_enter();
    const bool ok = draw_frame(scene, target, frame ? frame : &(rast_frame){0}, error);
    float_mode_leave(callers);
    return ok || fail_in(error, "%s", scene->files.items[0]);
}
