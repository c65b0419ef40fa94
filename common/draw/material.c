#include "common/draw/material.h"

#include "common/base/float_mode.h"
#include "common/draw/context.h"

#include <stdlib.h>

static size_t cell_bytes(const rast_material *material) {
    return max_size(material->data->shader->cell_count, 1) * sizeof(Cell);
}

static void destroy_data(Shared *shared) {
    MaterialData *data = (MaterialData *)shared;
    Backend *backend = shared->ctx->backend;
    if (data->prepared) {
        backend->release_material(backend, data->prepared);
    }
    shader_free(data->shader);
    free(data);
}

static void destroy_handle(Handle *handle) {
    rast_material_destroy((rast_material *)handle);
}

rast_material *material_compile(rast_context *ctx, const rast_material_desc *desc,
                                rast_error *error) {
    Shader *shader = shader_compile(desc, error);
    if (!shader) {
        return NULL;
    }
    const size_t cells = max_size(shader->cell_count, 1);
    MaterialData *data = malloc(sizeof *data);
    rast_material *material = calloc(1, sizeof *material + 2 * cells * sizeof(Cell));
    if (!data || !material) {
        shader_free(shader);
        free(data);
        free(material);
        (void)fail_memory(error);
        return NULL;
    }
    *data = (MaterialData){.shared = {ctx, 1, shader->arena.used, 0, destroy_data},
                           .shader = shader,
                           .shade = desc->shade,
                           .user = desc->user};
    handle_open(&material->handle, ctx, destroy_handle);
    material->data = data;
    material->values.cells = (Cell *)(material + 1);
    material->scratch = material->values.cells + cells;
    memcpy(material->values.cells, shader->defaults, shader->cell_count * sizeof(Cell));
    return material;
}

rast_material *rast_material_create(rast_context *ctx, const rast_material_desc *desc,
                                    rast_error *error) {
    if (!ctx || !desc) {
        (void)fail(error, "rast_material_create needs a context and a description");
        return NULL;
    }
    const FloatMode mode = float_mode_enter();
    rast_material *material = material_compile(ctx, desc, error);
    float_mode_leave(mode);
    if (material && !rast_material_set(material, desc->uniforms, desc->uniform_count, error)) {
        rast_material_destroy(material);
        return NULL;
    }
    return material;
}

UniformValues material_working_copy(rast_material *material) {
    UniformValues values = material->values;
    values.cells = memcpy(material->scratch, values.cells, cell_bytes(material));
    return values;
}

static void release_textures(const UniformValues *values) {
    for (size_t unit = 0; unit < SHADER_MAX_SAMPLERS; unit++) {
        texture_release(values->bindings[unit].texture);
    }
}

bool rast_material_set(rast_material *material, const rast_uniform *uniforms, size_t count,
                       rast_error *error) {
    if (!material) {
        return fail(error, "rast_material_set needs a material");
    }
    UniformValues values = material_working_copy(material);
    const FloatMode mode = float_mode_enter();
    const bool ok = uniforms_apply(material, uniforms, count, &values, error);
    float_mode_leave(mode);
    if (!ok) {
        return false;
    }
    for (size_t unit = 0; unit < SHADER_MAX_SAMPLERS; unit++) {
        if (values.bindings[unit].texture) {
            values.bindings[unit].texture->holders++;
        }
    }
    release_textures(&material->values);
    material->scratch = material->values.cells;
    material->values = values;
    material->queued_view = NULL;
    return true;
}

void material_overwrite(rast_material *material, uint32_t address, const void *cells, size_t size) {
    if (!same_bytes(material->values.cells + address, cells, size)) {
        memcpy(material->values.cells + address, cells, size);
        material->queued_view = NULL;
    }
}

void rast_material_destroy(rast_material *material) {
    if (material) {
        release_textures(&material->values);
        shared_retire(&material->data->shared);
        handle_close(&material->handle);
        free(material);
    }
}

static void fill_built_ins(const Shader *shader, const Queue *queue, const View *view,
                           UniformValues *values) {
    const int32_t size[3] = {queue->target->width, queue->target->height, 1};
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        const ShaderUniform *uniform = &shader->uniforms.items[i];
        Cell *cells = values->cells + uniform->address;
        switch (values->replaced >> uniform->meaning & 1 ? UNIFORM_OWN : uniform->meaning) {
        case UNIFORM_IS_VIEW_PROJECTION: memcpy(cells, &view->to_clip, sizeof view->to_clip); break;
        case UNIFORM_IS_TIME: cells->f = queue->time; break;
        case UNIFORM_IS_RESOLUTION:
            for (size_t j = 0; j < min_size(uniform->type->size, COUNT_OF(size)); j++) {
                cells[j] = uniform->type->scalar == SCALAR_INT ? (Cell){.i = size[j]}
                                                               : (Cell){.f = (float)size[j]};
            }
            break;
        default: break;
        }
    }
}

// A sampler with no texture of its own takes the draw's, as one left at unit 0 would in GL.
static void bind_textures(const Shader *shader, const Binding *bindings, TextureImage **images,
                          DrawState *state) {
    TextureImage *slots[RAST_MAX_SLOTS];
    memcpy(slots, images, state->texture_count * sizeof *images);
    for (size_t i = 0, unit = 0; unit < shader->sampler_count; i++) {
        const ShaderUniform *uniform = &shader->uniforms.items[i];
        for (size_t j = 0; uniform->type == &TYPE_SAMPLER && j < uniform->length; j++, unit++) {
            const Binding *binding = &bindings[unit];
            images[unit] = !binding->set      ? slots[min_size(j, state->texture_count - 1)]
                           : binding->texture ? binding->texture->image
                                              : NULL;
        }
    }
    images[0] = shader->sampler_count ? images[0] : NULL;
    state->texture_count = (uint32_t)max_size(shader->sampler_count, 1);
}

bool material_resolve(Recorder *recorder, rast_material *material, const rast_draw_desc *desc,
                      TextureImage **images, DrawState *state) {
    if (material->handle.ctx != recorder->queue.target->handle.ctx) {
        return fail(&recorder->error, "the material belongs to another context");
    }
    const Shader *shader = material->data->shader;
    const bool still_queued = material->queued && material->queued_serial == recorder->serial;
    state->material = material->data;
    if (still_queued && material->queued_view == state->view && !desc->uniform_count) {
        state->uniforms = material->queued;
        bind_textures(shader, material->values.bindings, images, state);
        return true;
    }
    UniformValues values = material_working_copy(material);
    if (!uniforms_apply(material, desc->uniforms, desc->uniform_count, &values, &recorder->error) ||
        !recorder_hold(recorder, &material->data->shared)) {
        return false;
    }
    fill_built_ins(shader, &recorder->queue, state->view, &values);
    if (!still_queued || !same_bytes(material->queued, values.cells, cell_bytes(material))) {
        material->queued = recorder_copy(recorder, values.cells, cell_bytes(material));
    }
    material->queued_serial = recorder->serial;
    material->queued_view = desc->uniform_count ? NULL : state->view;
    state->uniforms = material->queued;
    bind_textures(shader, values.bindings, images, state);
    return state->uniforms != NULL;
}
