// Scene files for timing the reader and the commands.
#ifndef BENCH_SCENES_H
#define BENCH_SCENES_H

#include "bench/load.h"
#include "bench/process.h"

typedef struct SceneDesc {
    int32_t width, height, seed;
    int32_t sprites;   // each a named draw
    int32_t triangles; // in one mesh
} SceneDesc;

// The texture that the folder's scenes use.
void write_scene_texture(const Path *folder);

// Turned, tinted sprites over a scrolling floor.
void write_scene(const Path *path, const SceneDesc *desc);

// Whether a PNG is the scene's picture at `time`: exactly, or else from afar.
bool shows_scene(rast_context *ctx, const Path *png, const Path *scene, float time, bool exactly);

// Whether a PNG holds a target's pixels.
bool shows_target(const Path *png, const rast_target *target, bool exactly);

#endif
