#include "gpu/material.h"

#include "common/draw/feeds.h"
#include "common/draw/indices.h"
#include "common/draw/material.h"
#include "gpu/material_text.h"
#include "gpu/pipeline.h"
#include "gpu/upload.h"

#include <stdlib.h>

enum { PIECE_INDICES = 3 << 14 }; // whole points, lines and triangles

typedef struct Variant {
    Program program;
    GLint table;       // the location of what rast_row reads, or -1
    GLint locations[]; // by the shader's uniforms
} Variant;

typedef struct DeviceMaterial {
    LIST(Variant *) variants;
    GLuint array, buffers[2];
    LIST(Cell) vertices;
    LIST(uint32_t) indices;
} DeviceMaterial;

void material_release(const Gl *gl, void *prepared) {
    DeviceMaterial *material = prepared;
    for (size_t i = 0; i < material->variants.count; i++) {
        if (gl) {
            gl->DeleteProgram(material->variants.items[i]->program.name);
        }
        free(material->variants.items[i]);
    }
    if (gl) {
        gl->DeleteVertexArrays(1, &material->array);
        gl->DeleteBuffers(2, material->buffers);
    }
    free((void *)material->variants.items);
    free(material->vertices.items);
    free(material->indices.items);
    free(material);
}

static size_t vertex_cells(const Shader *shader) {
    return divide_up(stream_offset(shader, shader->feeds.count), 4) * 4;
}

static DeviceMaterial *prepare(const Gl *gl, MaterialData *data) {
    DeviceMaterial *material = data->prepared ? data->prepared : calloc(1, sizeof *material);
    if (material && !data->prepared) {
        data->prepared = material;
        gl->GenVertexArrays(1, &material->array);
        gl->GenBuffers(2, material->buffers);
        gl->BindVertexArray(material->array);
        gl->BindBuffer(GL_ARRAY_BUFFER, material->buffers[0]);
        const size_t cells = vertex_cells(data->shader);
        for (GLuint i = 0; i < cells / 4; i++) {
            gl->EnableVertexAttribArray(i);
            gl->VertexAttribIPointer(i, 4, GL_INT, (GLsizei)(cells * sizeof(Cell)),
                                     gl_offset(4 * sizeof(Cell) * i));
        }
    }
    return material;
}

static bool build_variant(const Gl *gl, const Shader *shader, Variant *variant, rast_error *error) {
    const Dialect dialect = {shader, variant->program.key.textures};
    Text texts[4] = {0};
    material_prelude(shader, &texts[0]);
    material_stage(&dialect, STAGE_VERTEX, &texts[1]);
    material_stage(&dialect, STAGE_FRAGMENT, &texts[2]);
    const ProgramText text = {.prelude = text_string(&texts[0]),
                              .vertex = text_string(&texts[1]),
                              .fragment = text_string(&texts[2])};
    bool ok = texts[0].failed || texts[1].failed || texts[2].failed
                  ? fail_memory(error)
                  : program_build(gl, &variant->program, &text, error);
    for (size_t i = 0; ok && i < shader->uniforms.count; i++) {
        texts[3].chars.count = 0;
        material_uniform_name(&shader->uniforms.items[i], &texts[3]);
        variant->locations[i] =
            gl->GetUniformLocation(variant->program.name, text_string(&texts[3]));
    }
    variant->table = ok ? gl->GetUniformLocation(variant->program.name, "u_table") : -1;
    if (ok && texts[3].failed) {
        gl->DeleteProgram(variant->program.name);
        ok = fail_memory(error);
    }
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        text_free(&texts[i]);
    }
    return ok;
}

static const Variant *variant_for(const Gl *gl, const MaterialData *data, const ProgramKey *key,
                                  rast_error *error) {
    DeviceMaterial *material = data->prepared;
    for (size_t i = 0; i < material->variants.count; i++) {
        if (same_bytes(&material->variants.items[i]->program.key, key, sizeof *key)) {
            return material->variants.items[i];
        }
    }
    Variant *variant = list_reserve(&material->variants, 1)
                           ? malloc(sizeof *variant + data->shader->uniforms.count * sizeof(GLint))
                           : NULL;
    if (!variant) {
        (void)fail_memory(error);
        return NULL;
    }
    variant->program.key = *key;
    if (!build_variant(gl, data->shader, variant, error)) {
        free(variant);
        return NULL;
    }
    material->variants.items[material->variants.count++] = variant;
    return variant;
}

// Samplers with the same image share a unit.
typedef struct Units {
    GLint of_sampler[SHADER_MAX_SAMPLERS];
    size_t count;
} Units;

static bool bind_unit(Device *device, GLint unit, TextureImage *image, TextureUse use,
                      rast_error *error) {
    if (unit >= device->limits.units) {
        return fail_as(error, RAST_ERROR_UNSUPPORTED,
                       "the draw samples more textures than the OpenGL driver's %d; lighting "
                       "counts as one",
                       device->limits.units);
    }
    device->gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    return texture_bind(device, image, use, error);
}

static bool bind_textures(Device *device, const DrawState *state, const rast_target *target,
                          Units *units, rast_error *error) {
    for (size_t i = 0; i < state_shader(state)->sampler_count; i++) {
        size_t same = 0;
        while (state->textures[same] != state->textures[i]) {
            same++;
        }
        units->of_sampler[i] = same < i ? units->of_sampler[same] : (GLint)units->count++;
        if (!bind_unit(device, units->of_sampler[i], state->textures[i],
                       state_texture_use(state, target), error)) {
            return false;
        }
    }
    return true;
}

static void set_uniform(const Gl *gl, const ShaderUniform *uniform, GLint location,
                        const void *values) {
    const Type *type = uniform->type;
    const GLsizei length = (GLsizei)uniform->length;
    if (type_is_matrix(type)) {
        const PFNGLUNIFORMMATRIX2FVPROC setters[3][3] = {
            {gl->UniformMatrix2fv, gl->UniformMatrix2x3fv, gl->UniformMatrix2x4fv},
            {gl->UniformMatrix3x2fv, gl->UniformMatrix3fv, gl->UniformMatrix3x4fv},
            {gl->UniformMatrix4x2fv, gl->UniformMatrix4x3fv, gl->UniformMatrix4fv}};
        setters[type->columns - 2][type->rows - 2](location, length, GL_FALSE, values);
    } else if (type->scalar == SCALAR_FLOAT) {
        const PFNGLUNIFORM1FVPROC setters[] = {gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv,
                                               gl->Uniform4fv};
        setters[type->size - 1](location, length, values);
    } else if (type->scalar == SCALAR_UINT) {
        const PFNGLUNIFORM1UIVPROC setters[] = {gl->Uniform1uiv, gl->Uniform2uiv, gl->Uniform3uiv,
                                                gl->Uniform4uiv};
        setters[type->size - 1](location, length, values);
    } else {
        const PFNGLUNIFORM1IVPROC setters[] = {gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv,
                                               gl->Uniform4iv};
        setters[type->size - 1](location, length, values);
    }
}

static void set_state_uniforms(const Gl *gl, const Variant *variant, const DrawState *state,
                               const Units *units) {
    const Shader *shader = state_shader(state);
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        const ShaderUniform *uniform = &shader->uniforms.items[i];
        const void *values = state->uniforms + uniform->address;
        set_uniform(gl, uniform, variant->locations[i],
                    uniform->type == &TYPE_SAMPLER ? &units->of_sampler[uniform->first_unit]
                                                   : values);
    }
}

// False if the program has none, so that draws can be merged.
static bool set_draw_uniforms(const Gl *gl, const Variant *variant, const Draw *draw) {
    const Shader *shader = state_shader(draw->state);
    Cell cells[DRAW_CELLS];
    draw_cells(draw, cells);
    bool any = false;
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        const ShaderUniform *uniform = &shader->uniforms.items[i];
        if (is_per_draw(uniform) && variant->locations[i] >= 0) {
            set_uniform(gl, uniform, variant->locations[i], cells + uniform->draw_cell);
            any = true;
        }
    }
    return any;
}

static void stream_feed(const Feed *feed, const Draw *draw, const VertexChoice *choice,
                        Column first) {
    Column columns[4] = {0};
    for (size_t i = 0; i < feed->count; i++) {
        columns[i] = (Column){first.at + i, first.stride};
    }
    feed_fetch(feed, draw, choice, columns);
}

static bool stream_piece(DeviceMaterial *material, const Draw *draw, size_t first, size_t count) {
    const Shader *shader = state_shader(draw->state);
    const size_t stride = vertex_cells(shader);
    if (!list_reserve(&material->indices, count) ||
        !list_reserve(&material->vertices, count * stride)) {
        return false;
    }
    uint32_t *list = memcpy(material->indices.items + material->indices.count,
                            draw->indices + first, count * sizeof *list);
    const VertexChoice choice =
        choose_vertices(list, count, index_bounds(list, count), draw->base_vertex);
    Cell *cells = material->vertices.items + material->vertices.count;
    memset(cells, 0, choice.count * stride * sizeof *cells);
    stream_feed(&(Feed){FEED_ID, SCALAR_INT, .count = 1}, draw, &choice,
                (Column){cells + STREAM_ID, stride});
    if (!shader->units[STAGE_VERTEX]) {
        stream_feed(&(Feed){FEED_WORLD_POSITION, SCALAR_FLOAT, .count = 4}, draw, &choice,
                    (Column){cells + STREAM_POSITION, stride});
    }
    for (size_t i = 0; i < shader->feeds.count; i++) {
        stream_feed(&shader->feeds.items[i], draw, &choice,
                    (Column){cells + stream_offset(shader, i), stride});
    }
    for (uint32_t i = 0; i < count; i++) {
        list[i] = (choice.picks ? i : list[i]) + (uint32_t)(material->vertices.count / stride);
    }
    material->indices.count += count;
    material->vertices.count += choice.count * stride;
    return true;
}

static void send(const Gl *gl, DeviceMaterial *material, Primitive primitive) {
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(material->vertices.count * sizeof(Cell)),
                   material->vertices.items, GL_STREAM_DRAW);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER,
                   (GLsizeiptr)(material->indices.count * sizeof(uint32_t)),
                   material->indices.items, GL_STREAM_DRAW);
    gl->DrawElements(gl_primitive(primitive), (GLsizei)material->indices.count, GL_UNSIGNED_INT,
                     NULL);
    material->vertices.count = material->indices.count = 0;
}

static const Variant *set_pipeline(Device *device, const DrawState *state,
                                   const rast_target *target, rast_error *error) {
    const Gl *gl = &device->gl;
    const Shader *shader = state_shader(state);
    Units units = {0};
    if (!bind_textures(device, state, target, &units, error)) {
        return NULL;
    }
    const Unit *vertex = shader->units[STAGE_VERTEX];
    const bool indexed = shader->units[STAGE_FRAGMENT]->indexes_samplers ||
                         (vertex && vertex->indexes_samplers) ||
                         shader->sampler_count > (uint32_t)device->limits.units;
    ProgramKey key = pipeline_key(device, state, target);
    key.textures = indexed ? (uint8_t)units.count : 0;
    key.premultiplied = false;
    // Softpipe gives a line the facing of the last triangle that it drew.
    key.faceless = state->primitive != PRIMITIVE_TRIANGLE || state->wireframe;
    const Variant *variant = variant_for(gl, state->material, &key, error);
    if (variant && variant->table >= 0 &&
        !bind_unit(device, (GLint)units.count, state->table, 0, error)) {
        return NULL;
    }
    if (variant) {
        gl->UseProgram(variant->program.name);
        gl->Uniform1i(variant->table, (GLint)units.count);
        pipeline_set_fixed(device, state, target);
        pipeline_set_state_uniforms(gl, &variant->program, state, target);
        set_state_uniforms(gl, variant, state, &units);
    }
    return variant;
}

bool material_draw(Device *device, const rast_target *target, const Draw *draws, size_t count,
                   rast_error *error) {
    const Gl *gl = &device->gl;
    const DrawState *state = draws->state;
    if (state->material->shade) {
        return fail_as(
            error, RAST_ERROR_UNSUPPORTED,
            "a material written as a C function runs only on the CPU back end, not on OpenGL");
    }
    DeviceMaterial *material = prepare(gl, state->material);
    const Variant *variant = material ? set_pipeline(device, state, target, error) : NULL;
    if (!variant) {
        return !material && fail_memory(error);
    }
    gl->BindVertexArray(material->array);
    gl->BindBuffer(GL_ARRAY_BUFFER, material->buffers[0]);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, material->buffers[1]);
    material->vertices.count = material->indices.count = 0;
    for (const Draw *draw = draws; draw < draws + count; draw++) {
        const bool alone = set_draw_uniforms(gl, variant, draw) || draw == draws + count - 1;
        for (size_t first = 0; first < draw->index_count; first += PIECE_INDICES) {
            if (!stream_piece(material, draw, first,
                              min_size(PIECE_INDICES, draw->index_count - first))) {
                return fail_memory(error);
            }
            if (alone || material->indices.count >= PIECE_INDICES) {
                send(gl, material, state->primitive);
            }
        }
    }
    return true;
}
