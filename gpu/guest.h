// Working in a context that belongs to the caller: its state is put aside and restored.
#ifndef GPU_GUEST_H
#define GPU_GUEST_H

#include "gpu/device.h"

enum { GUEST_SWITCHES = 32, GUEST_PIXEL_STORES = 10 };

typedef struct SavedUnit {
    GLint texture, multisample_texture, sampler;
} SavedUnit;

typedef struct SavedState {
    GLboolean switches[GUEST_SWITCHES];
    GLint pixel_stores[GUEST_PIXEL_STORES];
    GLboolean blending[OUTPUT_COUNT], color_masks[OUTPUT_COUNT][4], depth_mask;
    SavedUnit units[MATERIAL_UNITS];
    GLint active_texture, program, vertex_array, array_buffer, pack_buffer, unpack_buffer;
    GLint draw_framebuffer, read_framebuffer, viewport[4], scissor[4];
    GLint blend_factors[4], blend_equations[2];
    GLint depth_function, cull_face, front_face, polygon_mode[2], provoking_vertex;
    GLint clip_origin, clip_depth_mode;
    GLfloat blend_color[4], line_width;
    GLdouble depth_range[2];
} SavedState;

void guest_save(const Gl *gl, SavedState *saved);
void guest_restore(const Gl *gl, const SavedState *saved);

// Sets all that affects drawing and that the back end does not set draw by draw.
void guest_set_baseline(const Gl *gl);

#endif
