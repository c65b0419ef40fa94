// A loaded scene: passes of draws that are ready to submit.
#ifndef COMMON_SCENE_SCENE_H
#define COMMON_SCENE_SCENE_H

#include "common/base/arena.h"
#include "common/base/list.h"
#include "common/draw/vector.h"
#include "common/scene/values.h"

#include <rastrum/rastrum.h>
#include <rastrum/scene.h>
#include <rastrum/sheet.h>

typedef struct SceneAnimation {
    const rast_sheet *sheet;
    rast_animation frames;
} SceneAnimation;

typedef struct SceneDraw {
    rast_draw_desc desc; // what it points to is in the scene's arena
    size_t item;         // its place in the pass's "draws", or that of its outermost parent
    const rast_sheet_mesh *sheet_mesh; // or NULL; in place of the mesh and texture
    const SceneAnimation *animation;   // or NULL; chooses the texture
} SceneDraw;

typedef struct SortedDraw {
    SceneDraw draw;
    Vector center; // in the world
    double depth;  // of that, in the last frame
    size_t order;  // in the file
} SortedDraw;

// A run of a pass's draws that is put in order for each frame, the farthest first.
typedef struct SortedDraws {
    SortedDraw *draws;
    size_t first, count;
    const struct SortedDraws *next;
} SortedDraws;

typedef struct ScenePass {
    Extent size; // that its pixel cameras and scissors were written for
    int32_t samples;
    rast_color background;
    rast_camera camera;
    float orbit;                   // of the camera, in degrees a second
    const rast_lighting *lighting; // or NULL
    LIST(SceneDraw) draws;
    const SortedDraws *sorted; // or NULL

    // For the passes before the last, which draw into a texture.
    bool follows_target; // is drawn at the size of the frame's target
    rast_target *target; // made when first drawn
    rast_texture *texture;
    rast_texture_desc sampling;
} ScenePass;

// Something that the scene made, and destroys at its end.
typedef struct Owned {
    void *object;
    void (*destroy)(void *object);
} Owned;

struct rast_scene {
    rast_context *ctx;
    rast_scene_info info;
    ScenePass *passes; // drawn first, in order
    size_t pass_count;
    ScenePass main;
    rast_lighting *studio; // the lights of a model by itself, or NULL
    LIST(rast_named_entity) entities;
    LIST(const char *) files, warnings;
    LIST(Owned) owned;
    Arena arena;
};

// The `item` of the draw that makes the pass's draw call number `call`. A sheet's mesh makes
// several.
size_t pass_item_of_call(const ScenePass *pass, size_t call);

// In moment.c.
bool scene_moves(const rast_scene *scene); // whether its picture can change with time
rast_camera pass_camera_at(const ScenePass *pass, float time);
void pass_sort_draws(const ScenePass *pass, const rast_camera *camera);

// A pixel camera that gives no size of its own shows what it would on a target of `size`.
static inline rast_camera camera_for_size(rast_camera camera, Extent size) {
    if (camera.type == RAST_CAMERA_PIXELS && camera.size.x == 0 && camera.size.y == 0) {
        camera.size = (rast_vec2){(float)size.width, (float)size.height};
    }
    return camera;
}

// What a pass's texture holds until the pass has been drawn.
static const rast_texture_desc UNDRAWN_TEXTURE = {.width = 1, .height = 1, .pixels = "\0\0\0"};

#endif
