// Lays out the uniforms of both stages in one run of cells.
#include "common/glsl/linker.h"

static const struct {
    const char *name, *types;
    uint32_t draw_cell;
} BUILT_INS[] = {
    [UNIFORM_IS_VIEW_PROJECTION] = {"u_view_projection", "mat4", 0},
    [UNIFORM_IS_TIME] = {"u_time", "float", 0},
    [UNIFORM_IS_RESOLUTION] = {"u_resolution", "vec2, vec3 or ivec2", 0},
    [UNIFORM_IS_MODEL] = {"u_model", "mat4", DRAW_MODEL},
    [UNIFORM_IS_TINT] = {"u_tint", "vec4 or vec3", DRAW_TINT},
    [UNIFORM_IS_ID] = {"u_id", "int, uint or float", DRAW_ID},
};

static bool spells(const char *text, const char *name, size_t length) {
    return text && strncmp(text, name, length) == 0 && text[length] == 0;
}

bool uniform_is_called(const ShaderUniform *uniform, const char *name, size_t length) {
    return spells(uniform->name, name, length) ||
           (uniform->alias && (spells(uniform->alias, name, length) ||
                               spells(strchr(uniform->alias, '.') + 1, name, length)));
}

// Whether `name` reaches the member through an instance of its block in either stage.
static bool is_reached(const Shader *shader, const char *alias, const char *name) {
    const size_t block = strcspn(alias, "."), instance = strcspn(name, ".");
    for (Stage stage = 0; stage < STAGE_COUNT && !strcmp(alias + block, name + instance); stage++) {
        const Unit *unit = shader->units[stage];
        for (size_t i = 0; unit && i < unit->interface.count; i++) {
            const Variable *variable = unit->interface.items[i];
            if (variable->type == variable->block && spells(variable->block->name, alias, block) &&
                spells(variable_name(variable), name, instance)) {
                return true;
            }
        }
    }
    return false;
}

static bool is_called(const Linker *linker, const ShaderUniform *uniform, const char *name) {
    return name && (uniform_is_called(uniform, name, strlen(name)) ||
                    (uniform->alias && is_reached(linker->shader, uniform->alias, name)));
}

static bool takes_type(const char *types, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = types; (at = strstr(at, name)); at++) {
        if ((at == types || at[-1] == ' ') && strchr(", ", at[length])) {
            return true;
        }
    }
    return false;
}

// A uniform that the material gives a value is the shader's own, whatever its name.
static BuiltInUniform find_meaning(Linker *linker, const ShaderUniform *uniform, const Token *at) {
    const rast_material_desc *desc = linker->desc;
    const char *meant = NULL;
    for (size_t i = 0; i < desc->bind_count; i++) {
        meant = is_called(linker, uniform, desc->bind[i].name)
                    ? linker_meaning(linker, desc->bind[i].name)
                    : meant;
    }
    for (size_t i = 0; i < desc->uniform_count; i++) {
        if (is_called(linker, uniform, desc->uniforms[i].name)) {
            return UNIFORM_OWN;
        }
    }
    for (BuiltInUniform meaning = 1; meaning < COUNT_OF(BUILT_INS); meaning++) {
        const char *name = BUILT_INS[meaning].name;
        if (meant ? strcmp(meant, name) != 0 : !is_called(linker, uniform, name)) {
            continue;
        }
        if (uniform->length > 1 || !takes_type(BUILT_INS[meaning].types, uniform->type->name)) {
            compiler_fail(&linker->compiler, at, "the built-in %s must be %s", name,
                          BUILT_INS[meaning].types);
        }
        return meaning;
    }
    const bool is_texture = meant && (!strcmp(meant, "u_texture") || !strcmp(meant, "u_textures"));
    if (meant && !(is_texture && uniform->type == &TYPE_SAMPLER)) {
        compiler_fail(&linker->compiler, at,
                      "bind: the %s '%s' cannot be '%s'. The built-in uniforms are u_model, "
                      "u_view_projection, u_tint, u_id, u_time, u_resolution, u_texture and "
                      "u_textures",
                      uniform->type->name, uniform->name, meant);
    }
    return UNIFORM_OWN;
}

// NULL outside a block, and in an array of them.
static const char *name_in_block(Compiler *compiler, const Variable *variable, const char *path) {
    const Type *block = variable->block;
    if (!block || variable->type->element == block) {
        return NULL;
    }
    return variable->type == block
               ? compiler_format(compiler, "%s%s", block->name, path)
               : compiler_format(compiler, "%s.%s%s", block->name, variable_name(variable), path);
}

static void add_leaf(Linker *linker, Variable *variable, const char *path, const Type *type,
                     uint32_t offset) {
    Compiler *compiler = &linker->compiler;
    Shader *shader = linker->shader;
    if (shader->uniforms.count == SHADER_MAX_UNIFORMS) {
        compiler_fail(compiler, variable->token, "more uniforms than the limit of %d",
                      SHADER_MAX_UNIFORMS);
    }
    ShaderUniform uniform = {
        .name = compiler_format(compiler, "%s%s", variable_name(variable), path),
        .alias = name_in_block(compiler, variable, path),
        .type = type->element ? type->element : type,
        .length = type->element ? type->length : 1,
        .address = variable->address + offset,
        .first_unit = shader->sampler_count,
    };
    uniform.meaning = find_meaning(linker, &uniform, variable->token);
    shader->sampler_count += uniform.type == &TYPE_SAMPLER ? uniform.length : 0;
    if (shader->sampler_count > SHADER_MAX_SAMPLERS) {
        compiler_fail(compiler, variable->token, "more samplers than the limit of %d",
                      SHADER_MAX_SAMPLERS);
    }
    if (is_per_draw(&uniform)) {
        if (!variable->draw_cells) {
            variable->draw_cells = NEW(compiler, uint8_t, variable->type->size);
        }
        const bool float_id = uniform.meaning == UNIFORM_IS_ID && type->scalar == SCALAR_FLOAT;
        uniform.draw_cell = float_id ? DRAW_FLOAT_ID : BUILT_INS[uniform.meaning].draw_cell;
        for (uint32_t i = 0; i < type->size; i++) {
            variable->draw_cells[offset + i] = (uint8_t)(1 + uniform.draw_cell + i);
        }
    }
    APPEND(compiler, &shader->uniforms, uniform);
}

static void add_leaves(Linker *linker, Variable *variable, const char *path, const Type *type,
                       uint32_t offset) {
    Compiler *compiler = &linker->compiler;
    if ((type->element ? type->element : type)->scalar != SCALAR_NONE) {
        add_leaf(linker, variable, path, type, offset);
        return;
    }
    for (uint32_t i = 0; type->element && i < type->length; i++) {
        add_leaves(linker, variable, compiler_format(compiler, "%s[%u]", path, i), type->element,
                   offset + i * type->element->size);
    }
    for (size_t i = 0; i < type->field_count; i++) {
        const Member *field = &type->fields[i];
        add_leaves(linker, variable,
                   compiler_format(compiler, "%s.%s", path, field->token->name->text), field->type,
                   offset + field->offset);
    }
}

// True if the vertex stage has the same uniform.
static bool share_with_vertex_stage(Linker *linker, Variable *variable) {
    const Unit *vertex = linker->shader->units[STAGE_VERTEX];
    for (size_t i = 0; vertex && i < vertex->interface.count; i++) {
        const Variable *other = vertex->interface.items[i];
        if (other->storage != STORAGE_UNIFORM || other->token->name != variable->token->name) {
            continue;
        }
        if (!type_equal(other->type, variable->type)) {
            compiler_fail(&linker->compiler, variable->token,
                          "'%s' has another type, %s, in the vertex shader",
                          variable_name(variable), other->type->name);
        }
        variable->address = other->address;
        variable->draw_cells = other->draw_cells;
        return true;
    }
    return false;
}

static void set_defaults(Linker *linker) {
    Shader *shader = linker->shader;
    Cell *cells = NEW(&linker->compiler, Cell, shader->cell_count);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const Unit *unit = shader->units[stage];
        for (size_t i = 0; unit && i < unit->interface.count; i++) {
            const Variable *variable = unit->interface.items[i];
            if (variable->constant) {
                memcpy(cells + variable->address, variable->constant,
                       variable->type->size * sizeof(Cell));
            }
        }
    }
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        const ShaderUniform *uniform = &shader->uniforms.items[i];
        for (uint32_t j = 0; uniform->type == &TYPE_SAMPLER && j < uniform->length; j++) {
            cells[uniform->address + j].u = uniform->first_unit + j;
        }
    }
    shader->defaults = cells;
}

void link_uniforms(Linker *linker) {
    Shader *shader = linker->shader;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const Unit *unit = shader->units[stage];
        for (size_t i = 0; unit && i < unit->interface.count; i++) {
            Variable *variable = unit->interface.items[i];
            if (variable->storage != STORAGE_UNIFORM ||
                (stage == STAGE_FRAGMENT && share_with_vertex_stage(linker, variable))) {
                continue;
            }
            variable->address = shader->cell_count;
            shader->cell_count += variable->type->size;
            if (shader->cell_count > GLSL_MAX_COMPONENTS) {
                compiler_fail(&linker->compiler, variable->token,
                              "the uniforms pass the limit of %d components", GLSL_MAX_COMPONENTS);
            }
            add_leaves(linker, variable, "", variable->type, 0);
        }
    }
    set_defaults(linker);
}
