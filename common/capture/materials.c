#include "common/capture/materials.h"

#include "common/capture/json.h"
#include "common/draw/material.h"

// Its size depends on the shader, and is compared as bytes.
struct CapturedUniforms {
    uint64_t bound;    // a bit for each sampler that was set
    uint64_t replaced; // as in UniformValues
    const CapturedTexture *textures[SHADER_MAX_SAMPLERS];
    Cell cells[];
};

static CapturedMaterial *material_for(Capture *capture, MaterialData *data) {
    for (size_t i = capture->materials.count; i-- > 0;) {
        if (capture->materials.items[i]->data == data) {
            return capture->materials.items[i];
        }
    }
    const CapturedMaterial fresh = {.data = data, .number = capture->materials.count};
    CapturedMaterial *material = arena_copy(&capture->arena, &fresh, sizeof fresh);
    if (!material || !list_push(&capture->materials, material)) {
        return NULL;
    }
    data->shared.references++;
    return material;
}

// Passes may differ in their time, and a scene has only one.
static void pin_time(const Capture *capture, const Shader *shader, UniformValues *values) {
    if (capture->pass_time == capture->time || values->replaced >> UNIFORM_IS_TIME & 1) {
        return;
    }
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        if (shader->uniforms.items[i].meaning == UNIFORM_IS_TIME) {
            values->cells[shader->uniforms.items[i].address].f = capture->pass_time;
        }
    }
    values->replaced |= 1U << UNIFORM_IS_TIME;
}

bool keep_material(Capture *capture, const rast_draw_desc *desc, CapturedDraw *draw) {
    rast_material *given = (rast_material *)desc->material; // only its scratch memory changes
    if (!given || given->data->shade) {
        return true;
    }
    const Shader *shader = given->data->shader;
    UniformValues values = material_working_copy(given);
    uniforms_apply(given, desc->uniforms, desc->uniform_count, &values, NULL);
    pin_time(capture, shader, &values);
    CapturedUniforms head = {.replaced = values.replaced};
    for (size_t unit = 0; unit < shader->sampler_count; unit++) {
        const rast_texture *texture = values.bindings[unit].texture;
        head.bound |= (uint64_t)values.bindings[unit].set << unit;
        head.textures[unit] =
            texture ? keep_texture(capture, texture->image, desc->state.blend) : NULL;
        if (texture && !head.textures[unit]) {
            return false;
        }
    }
    CapturedMaterial *material = material_for(capture, given->data);
    if (!material) {
        return false;
    }
    const size_t bytes = shader->cell_count * sizeof(Cell);
    if (!material->latest || !same_bytes(material->latest, &head, sizeof head) ||
        !same_bytes(material->latest->cells, values.cells, bytes)) {
        CapturedUniforms *uniforms = arena_alloc(&capture->arena, sizeof head + bytes);
        if (!uniforms) {
            return false;
        }
        *uniforms = head;
        memcpy(uniforms->cells, values.cells, bytes);
        material->latest = uniforms;
        material->first = material->first ? material->first : uniforms;
    }
    draw->material = material;
    draw->uniforms = material->latest;
    return true;
}

void material_to_text(const CapturedMaterial *material, Text *text) {
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const Unit *unit = material->data->shader->units[stage];
        if (!unit) {
            continue;
        }
        text_add(text, "#type %s\n", stage == STAGE_VERTEX ? "vertex" : "fragment");
        for (const Token *token = unit->tokens.items; token->kind != TOKEN_END; token++) {
            text_add(text, "%s%s", token->starts_line ? "\n" : " ", token->name->text);
            if (token->role == ROLE_REPEATED_NAME) { // which only two different files may do
                text_add(text, "_again%zu", text->chars.count);
            }
        }
        text_add(text, "\n");
    }
}

static json_t *cells_to_json(const ShaderUniform *uniform, const CapturedUniforms *uniforms) {
    json_t *list = json_array();
    for (size_t i = 0; i < (size_t)uniform->length * uniform->type->size; i++) {
        const Cell cell = uniforms->cells[uniform->address + i];
        list = with_item(list, uniform->type->scalar == SCALAR_FLOAT ? float_to_json(cell.f)
                                                                     : json_integer(cell.i));
    }
    return list;
}

static json_t *with_samplers(json_t *json, const ShaderUniform *uniform,
                             const CapturedUniforms *uniforms) {
    for (uint32_t i = 0; json && i < uniform->length; i++) {
        const size_t unit = uniform->first_unit + i;
        if (uniforms->bound >> unit & 1) {
            Text name = {0};
            text_add(&name, uniform->length > 1 ? "%s[%u]" : "%s", uniform->name, i);
            json = with_member(json, text_string(&name),
                               name.failed ? NULL : texture_name(uniforms->textures[unit]));
            text_free(&name);
        }
    }
    return json;
}

json_t *material_to_json(const CapturedMaterial *material, const char *file) {
    const Shader *shader = material->data->shader;
    json_t *bind = json_object(), *uniforms = json_object();
    for (size_t i = 0; i < shader->bind.count; i++) {
        bind =
            with_member(bind, shader->bind.items[i].name, json_string(shader->bind.items[i].value));
    }
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        const ShaderUniform *uniform = &shader->uniforms.items[i];
        if (uniform->meaning == UNIFORM_OWN && uniform->type != &TYPE_SAMPLER) {
            uniforms =
                with_member(uniforms, uniform->name, cells_to_json(uniform, material->first));
        }
    }
    return json_pack("{ss so so}", "shader", file, "bind", bind, "uniforms", uniforms);
}

json_t *with_material(json_t *json, const CapturedDraw *draw) {
    if (!draw->material) {
        return json;
    }
    const Shader *shader = draw->material->data->shader;
    const CapturedUniforms *own = draw->uniforms, *first = draw->material->first;
    json_t *uniforms = json_object();
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        const ShaderUniform *uniform = &shader->uniforms.items[i];
        const size_t bytes = (size_t)uniform->length * uniform->type->size * sizeof(Cell);
        if (uniform->type == &TYPE_SAMPLER) {
            uniforms = with_samplers(uniforms, uniform, own);
        } else if (uniform->meaning == UNIFORM_OWN
                       ? !same_bytes(own->cells + uniform->address, first->cells + uniform->address,
                                     bytes)
                       : own->replaced >> uniform->meaning & 1) {
            uniforms = with_member(uniforms, uniform->name, cells_to_json(uniform, own));
        }
    }
    json = with_member(json, "material", json_sprintf("material%zu", draw->material->number));
    return with_member(json, "uniforms", uniforms);
}
