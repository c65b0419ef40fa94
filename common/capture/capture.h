// A frame's draws, copied so that they borrow nothing from the caller.
#ifndef COMMON_CAPTURE_CAPTURE_H
#define COMMON_CAPTURE_CAPTURE_H

#include "common/base/arena.h"
#include "common/base/list.h"
#include "common/draw/listener.h"
#include "common/draw/recorder.h"

// Just the primitives that one draw reached, as a list. Equal ones are kept once.
typedef struct CapturedMesh {
    size_t number;
    size_t size; // of `words`, in bytes
    struct {
        uint32_t primitive, upright, vertex_count, index_count;
        uint32_t custom_count;
        uint32_t attributes; // a bit for each Attribute that is there
    } shape;
    uint32_t words[]; // the indices, the named attributes, then each other attribute's array
} CapturedMesh;

typedef struct CapturedTexture {
    TextureImage *image;
    bool straightened; // a copy of a target, as a draw that takes straight alpha sees it
    size_t number;
} CapturedTexture;

typedef struct CapturedSurface {
    rast_surface values; // its pointers are not to be followed
    size_t lighting;     // its number
    const CapturedTexture *normal_map;
} CapturedSurface;
typedef struct CapturedMaterial CapturedMaterial;
typedef struct CapturedUniforms CapturedUniforms;

typedef struct CapturedDraw {
    // Its mesh, geometry, range and textures are gone, and the rest points into the capture.
    rast_draw_desc desc;
    const CapturedMesh *mesh;
    const CapturedTexture **textures; // one a slot; NULL is white
    size_t texture_count;
    const CapturedSurface *surface;   // NULL if it is not lit
    const CapturedMaterial *material; // or NULL
    const CapturedUniforms *uniforms;
} CapturedDraw;

typedef struct Capture {
    Listener listener;
    rast_target *target;
    bool begun;         // a pass has been heard
    bool out_of_memory; // so something is missing
    bool wrote_depth;   // since depth was last cleared
    rast_color background;
    float time;
    const rast_camera *camera; // the first pass's
    const rast_camera *pass_camera;
    float pass_time;
    LIST(CapturedDraw) draws;
    LIST(CapturedMesh *) meshes;
    LIST(CapturedTexture *) textures;
    LIST(LightingData *) lightings;
    LIST(CapturedMaterial *) materials;
    void *mesh_tree, *texture_tree; // the same again, for searching
    Arena arena;
} Capture;

// As a draw with this blend sees it. NULL when memory runs out.
const CapturedTexture *keep_texture(Capture *capture, TextureImage *image, rast_blend blend);

// In backdrop.c. A scene is one pass, so this adds the draws that leave a target as a `keep` pass
// finds it; `first` if no earlier pass was heard. False when memory runs out.
bool capture_resume(Capture *capture, bool first);

// In write.c. Writes the scene and its textures.
bool capture_write(const Capture *capture, const char *path, rast_error *error);

#endif
