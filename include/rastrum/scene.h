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
    rast_camera camera; // at time 0
    // Zero, but for a model by itself that lies too far out for floats. That is drawn with this
    // point of it at the world's origin.
    double origin[3];
    const rast_named_entity *entities; // in order of ID
    size_t entity_count;
    const char *const *files; // all that was read, the scene file first
    size_t file_count;
    const char *const *warnings; // for the user, such as of a model's missing texture
    size_t warning_count;
} rast_scene_info;

typedef struct rast_frame {
    rast_number time;          // seconds; default: the scene's
    const rast_camera *camera; // default: the scene's. Draws with a camera of their own keep it.
} rast_frame;

// How a model is shown by itself. The camera is placed so that all of it is in view.
typedef struct rast_model_view {
    int32_t width, height; // default 512
    int32_t samples;       // 1 or 4 (default)
    rast_vec3 up;          // default +y, or +z for STL, 3MF, AMF and Blender files
    rast_number yaw;       // degrees round from the model's front, towards its +x; default 30
    rast_number pitch;     // degrees above level; default 20
    float orbit;           // degrees a second; the model then stays in view for the whole turn
    rast_color background; // default: transparent
} rast_model_view;

// Returns NULL on failure, with a message that names the file, the place in it and the cause. A
// path that ends as a model's does is loaded as by the next call, with the defaults.
RAST_API rast_scene *rast_scene_load(rast_context *ctx, const char *path, rast_error *error);

// A scene of one model: see docs/models.md. `view` may be NULL. Fails with RAST_ERROR_UNAVAILABLE
// on a machine without Assimp.
RAST_API rast_scene *rast_scene_load_model(rast_context *ctx, const char *path,
                                           const rast_model_view *view, rast_error *error);

// Call it before destroying the context. Accepts NULL.
RAST_API void rast_scene_destroy(rast_scene *scene);

RAST_API const rast_scene_info *rast_scene_describe(const rast_scene *scene);

// Where the scene's camera is at that time, which matters if it orbits.
RAST_API rast_camera rast_scene_camera(const rast_scene *scene, float time);

// NULL if no draw gives that ID a name.
RAST_API const char *rast_scene_entity_name(const rast_scene *scene, int32_t id);

// Draws one whole frame; the last pass is the one on `target`. On a target of another size than the
// scene's, what a pixel camera shows and the scissors are scaled to match. `frame` may be NULL.
RAST_API bool rast_scene_draw(rast_scene *scene, rast_target *target, const rast_frame *frame,
                              rast_error *error);

#endif
