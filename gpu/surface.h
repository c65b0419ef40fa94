// A target in the driver's memory, and the copies between it and the target's own.
#ifndef GPU_SURFACE_H
#define GPU_SURFACE_H

#include "gpu/device.h"

// The colour attachments, then depth.
enum { PLANE_DEPTH = OUTPUT_COUNT, PLANE_COUNT };

typedef struct Framebuffer {
    GLuint name;
    GLuint planes[PLANE_COUNT]; // textures; 0 for those that the target lacks
} Framebuffer;

typedef struct Surface {
    Framebuffer drawn;
    Framebuffer flat;   // under multisampling: one sample a pixel, on its way in or out
    GLint first_sample; // the driver's number for the sample that gives ID and depth
    bool depth_ready;   // the depth plane holds what the pass should test against
} Surface;

// Binds the queue's target, cleared or loaded if the pass starts here.
bool surface_begin(Device *device, const Queue *queue, rast_error *error);

// Copies the picture to the target's memory.
bool surface_publish(Device *device, rast_target *target, rast_error *error);

void surface_delete(const Gl *gl, const Surface *surface);

#endif
