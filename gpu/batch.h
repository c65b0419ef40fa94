// Turns a queue into few GL draw calls, as a game's batcher does. Small draws are placed in world
// space on the CPU and merged while their state stays the same. Large meshes stay in buffers of
// their own and are placed by uniforms.
#ifndef GPU_BATCH_H
#define GPU_BATCH_H

#include "gpu/device.h"

// Draws into the bound framebuffer.
bool batcher_draw(Device *device, const Queue *queue, rast_error *error);
void batcher_free(Device *device, bool context_alive);

#endif
