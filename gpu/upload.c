#include "gpu/upload.h"

#include "common/base/error.h"

#include <stdlib.h>

GLuint plain_texture_create(const Gl *gl) {
    GLuint name = 0;
    gl->GenTextures(1, &name);
    gl->BindTexture(GL_TEXTURE_2D, name);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return name;
}

static void set_sampling(const Gl *gl, const TextureImage *image, size_t levels) {
    static const GLint wraps[] = {
        [RAST_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
        [RAST_WRAP_REPEAT] = GL_REPEAT,
        [RAST_WRAP_MIRROR] = GL_MIRRORED_REPEAT,
    };
    const bool nearest = image->filter == RAST_FILTER_NEAREST;
    const GLint filter = nearest ? GL_NEAREST : GL_LINEAR;
    const GLint mipmapped = nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR;
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, levels > 1 ? mipmapped : filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, (GLint)levels - 1);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[image->wrap[0]]);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[image->wrap[1]]);
}

// The driver gets our mip chain, since GL leaves the filter of glGenerateMipmap open.
static bool texture_upload(const Device *device, TextureImage *image, TextureUse use,
                           rast_error *error) {
    const Gl *gl = &device->gl;
    const GLint limit = device->limits.texture_size;
    if (image->width > limit || image->height > limit) {
        return fail_as(error, RAST_ERROR_UNSUPPORTED,
                       "a texture is %dx%d, and this OpenGL driver takes at most %d a side",
                       image->width, image->height, limit);
    }
    MipChain chain;
    if (!mip_chain_build(&chain, image, use, error)) {
        return false;
    }
    DeviceTexture *texture = malloc(sizeof *texture);
    if (texture) {
        texture->name = plain_texture_create(gl);
        set_sampling(gl, image, chain.count);
        for (size_t i = 0; i < chain.count; i++) {
            const MipLevel *level = &chain.levels[i];
            const GLint bytes = use & TEXTURE_LINEAR ? GL_SRGB8_ALPHA8 : GL_RGBA8;
            gl->TexImage2D(GL_TEXTURE_2D, (GLint)i, image->of_rows ? GL_RGBA32I : bytes,
                           level->width, level->height, 0,
                           image->of_rows ? GL_RGBA_INTEGER : GL_RGBA,
                           image->of_rows ? GL_INT : GL_UNSIGNED_BYTE, level->texels);
        }
    }
    mip_chain_free(&chain);
    image->prepared[use] = texture;
    return texture || fail_memory(error);
}

static void bind_white(Device *device) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    const Gl *gl = &device->gl;
    if (!device->white) {
        device->white = plain_texture_create(gl);
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, white);
    }
    gl->BindTexture(GL_TEXTURE_2D, device->white);
}

bool texture_bind(Device *device, TextureImage *image, TextureUse use, rast_error *error) {
    if (!image) {
        bind_white(device);
        return true;
    }
    use = texture_use(image, use);
    const DeviceTexture *texture = image->prepared[use];
    if (!texture) {
        return texture_upload(device, image, use, error);
    }
    device->gl.BindTexture(GL_TEXTURE_2D, texture->name);
    return true;
}

void attribute_point(const Gl *gl, Attribute attribute, size_t words, size_t stride,
                     size_t offset) {
    gl->EnableVertexAttribArray(attribute);
    if (attribute == ATTRIBUTE_ID || attribute == ATTRIBUTE_SLOT) {
        gl->VertexAttribIPointer(attribute, (GLint)words, GL_INT, (GLsizei)stride,
                                 gl_offset(offset));
    } else {
        gl->VertexAttribPointer(attribute, (GLint)words, GL_FLOAT, GL_FALSE, (GLsizei)stride,
                                gl_offset(offset));
    }
}

static size_t array_bytes(const Vertices *vertices, Attribute attribute) {
    return vertices->arrays[attribute] ? ATTRIBUTE_WORDS[attribute] * 4 * vertices->count : 0;
}

static void mesh_upload(const Gl *gl, DeviceMesh *mesh, const Vertices *vertices) {
    gl->GenVertexArrays(1, &mesh->array);
    gl->GenBuffers(1, &mesh->vertex_buffer);
    gl->GenBuffers(1, &mesh->index_buffer);
    gl->BindVertexArray(mesh->array);

    size_t total = 0;
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        total += array_bytes(vertices, attribute);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, mesh->vertex_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)total, NULL, GL_STATIC_DRAW);
    size_t offset = 0;
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        const size_t bytes = array_bytes(vertices, attribute);
        if (bytes) {
            gl->BufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)bytes,
                              vertices->arrays[attribute]);
            attribute_point(gl, attribute, ATTRIBUTE_WORDS[attribute], 0, offset);
            offset += bytes;
        }
    }
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->index_buffer);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER,
                   (GLsizeiptr)(vertices->mesh_index_count * sizeof(uint32_t)),
                   vertices->mesh_indices, GL_STATIC_DRAW);
}

const DeviceMesh *mesh_bind(const Gl *gl, Vertices *vertices, rast_error *error) {
    DeviceMesh *mesh = vertices->prepared;
    if (mesh) {
        gl->BindVertexArray(mesh->array);
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->index_buffer);
        return mesh;
    }
    mesh = malloc(sizeof *mesh);
    if (!mesh) {
        (void)fail_memory(error);
        return NULL;
    }
    mesh_upload(gl, mesh, vertices);
    vertices->prepared = mesh;
    return mesh;
}

void mesh_delete(const Gl *gl, const DeviceMesh *mesh) {
    gl->DeleteVertexArrays(1, &mesh->array);
    gl->DeleteBuffers(1, &mesh->vertex_buffer);
    gl->DeleteBuffers(1, &mesh->index_buffer);
}
