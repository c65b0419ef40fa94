// Textures and meshes in the driver's memory. Each is sent when a draw first needs it.
#ifndef GPU_UPLOAD_H
#define GPU_UPLOAD_H

#include "gpu/device.h"

typedef struct DeviceTexture {
    GLuint name;
} DeviceTexture;

typedef struct DeviceMesh {
    GLuint array, vertex_buffer, index_buffer;
} DeviceMesh;

// Binds to the active unit. A NULL image is white.
bool texture_bind(Device *device, TextureImage *image, TextureUse use, rast_error *error);

// Binds the vertex array of lasting vertices, with the mesh's own indices. NULL on failure.
const DeviceMesh *mesh_bind(const Gl *gl, Vertices *vertices, rast_error *error);
void mesh_delete(const Gl *gl, const DeviceMesh *mesh);

// A new texture of one level, with no filtering, bound to the active unit.
GLuint plain_texture_create(const Gl *gl);

// Points an attribute of the bound vertex array into the bound buffer.
void attribute_point(const Gl *gl, Attribute attribute, size_t words, size_t stride, size_t offset);

#endif
