// Scene files: see docs/scenes.md. These calls also need jansson and libdeflate.
//
// A scene is a list of calls to the drawing API. Loading makes its textures and meshes in one
// context, and drawing a frame only submits its draws.
#ifndef RASTRUM_SCENE_H
#define RASTRUM_SCENE_H

#include "camera.h"
#include "target.h"

typedef struct rast_scene rast_scene;

typedef struct rast_named_entity {
    int32_t id;
    const char *name; // UTF-8
} rast_named_entity;

// Valid until the scene is destroyed.
typedef struct rast_scene_info {
    // The size, samples and colour space that the scene asks for. Add `ids` or `depth`, or change
    // the size, and make the target from it.
    rast_target_desc target;
    float time;
    rast_camera camera;
    const rast_named_entity *entities; // in order of ID
    size_t entity_count;
    const char *const *files; // all that was read, the scene file first
    size_t file_count;
} rast_scene_info;

typedef struct rast_frame {
    rast_number time;          // seconds; default: the scene's
    const rast_camera *camera; // default: the scene's. Draws with a camera of their own keep it.
} rast_frame;

// Returns NULL on failure, with a message that names the file, the place in it and the cause.
RAST_API rast_scene *rast_scene_load(rast_context *ctx, const char *path, rast_error *error);

// Call it before destroying the context. Accepts NULL.
RAST_API void rast_scene_destroy(rast_scene *scene);

RAST_API const rast_scene_info *rast_scene_describe(const rast_scene *scene);

// NULL if no draw gives that ID a name.
RAST_API const char *rast_scene_entity_name(const rast_scene *scene, int32_t id);

// Draws one whole frame; the last pass is the one on `target`. On a target of another size than the
// scene's, what a pixel camera shows and the scissors are scaled to match. `frame` may be NULL.
RAST_API bool rast_scene_draw(rast_scene *scene, rast_target *target, const rast_frame *frame,
                              rast_error *error);

#endif
