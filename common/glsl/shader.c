// Takes a material's sources through every phase.
#include "common/base/suggest.h"
#include "common/glsl/linker.h"
#include "common/glsl/lower.h"
#include "common/glsl/optimise.h"
#include "common/glsl/parser.h"

#include <stdlib.h>

// Works out what a material written in C is given, in the order of rast_pixels.
static const char FUNCTION_SHADER[] =
    "uniform sampler2D u_texture; uniform vec2 u_resolution; in vec2 v_uv; in vec4 v_color;"
    "layout(location = 2) out mat3x4 given;"
    "void main() {"
    "    vec2 pixel = vec2(gl_FragCoord.x, u_resolution.y - gl_FragCoord.y);"
    "    given = mat3x4(pixel, v_uv, v_color, texture(u_texture, v_uv));"
    "    gl_FragColor = given[1] * given[2];"
    "}";

const char *linker_meaning(Linker *linker, const char *name) {
    for (size_t i = 0; i < linker->desc->bind_count; i++) {
        if (strcmp(linker->desc->bind[i].name, name) == 0) {
            linker->bound[i] = true;
            return linker->desc->bind[i].value;
        }
    }
    return name;
}

static void check_bindings(Linker *linker) {
    for (size_t i = 0; i < linker->desc->bind_count; i++) {
        Suggestion suggestion = {.typed = linker->desc->bind[i].name};
        for (Stage stage = 0; stage < STAGE_COUNT && !linker->bound[i]; stage++) {
            const Unit *unit = linker->shader->units[stage];
            for (size_t j = 0; unit && j < unit->interface.count; j++) {
                const char *name = variable_name(unit->interface.items[j]);
                linker->bound[i] |= strcmp(name, suggestion.typed) == 0;
                suggestion_offer(&suggestion, name);
            }
        }
        if (!linker->bound[i]) {
            compiler_fail(&linker->compiler, NULL,
                          "bind: the shader declares no '%s'; the nearest name is '%s'",
                          suggestion.typed, suggestion.nearest);
        }
    }
}

static const Variable *find_output(const Unit *unit, const char *name) {
    for (size_t i = 0; i < unit->interface.count; i++) {
        const Variable *variable = unit->interface.items[i];
        if (variable->used && token_is(variable->token, name)) {
            return variable;
        }
    }
    return NULL;
}

// Without a location, an output's type says what it is.
static void find_fragment_outputs(Linker *linker) {
    Shader *shader = linker->shader;
    const Unit *unit = shader->units[STAGE_FRAGMENT];
    for (size_t i = 0; i < unit->interface.count; i++) {
        const Variable *variable = unit->interface.items[i];
        const Type *type = variable->type;
        type = type->length == 1 ? type->element : type;
        if (variable->storage != STORAGE_OUT || !variable->used ||
            (linker->desc->shade && variable->location > 1)) {
            continue;
        }
        const bool is_id = type_is_integer(type) && type->size == 1;
        const bool is_color = type->scalar == SCALAR_FLOAT && !type_is_matrix(type);
        const Variable **role = is_id ? &shader->id : &shader->color;
        if (*role || !(is_id || is_color) ||
            (variable->location != NO_LOCATION && variable->location != is_id)) {
            compiler_fail(&linker->compiler, variable->token,
                          "the output '%s' is not supported: there is one colour, at location 0, "
                          "and one int for the ID, at location 1",
                          variable_name(variable));
        }
        *role = variable;
    }
}

static void request(Linker *linker, OutputRequests *requests, const Variable *variable,
                    uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const bool given = variable && i < variable->type->size;
        // A colour with no alpha is opaque.
        const OutputRequest output = {given ? variable : NULL, i, variable && i == 3 ? 1.0F : 0.0F};
        APPEND(&linker->compiler, requests, output);
    }
}

static const ShaderProgram *compile_stage(Linker *linker, const Unit *unit,
                                          OutputRequests outputs) {
    Compiler *compiler = &linker->compiler;
    number_inputs(unit);
    for (bool all_lanes = false;; all_lanes = true) {
        arena_reset(&linker->scratch);
        compiler->arena = &linker->scratch;
        Builder *builder = lower_unit(compiler, unit, outputs, all_lanes);
        const Facts *facts = optimise(builder, all_lanes);
        if (facts) {
            ShaderProgram *program =
                allocate_registers(builder, facts, outputs.count, &linker->shader->arena);
            program->all_lanes = all_lanes;
            return program;
        }
    }
}

static void compile_fragment_stage(Linker *linker) {
    Shader *shader = linker->shader;
    const Unit *unit = shader->units[STAGE_FRAGMENT];
    OutputRequests outputs = {0};
    find_fragment_outputs(linker);
    request(linker, &outputs, shader->color, 4);
    request(linker, &outputs, shader->id, shader->id || linker->desc->shade);
    if (linker->desc->shade) {
        const Variable *given = find_output(unit, "given");
        request(linker, &outputs, given, given ? given->type->size : 0);
    }
    shader->programs[STAGE_FRAGMENT] = compile_stage(linker, unit, outputs);
    link_pixel_inputs(linker);
}

static void request_varyings(Linker *linker, OutputRequests *requests, ShaderVaryings varyings) {
    for (size_t i = 0; i < varyings.count; i++) {
        const ShaderVarying *varying = &varyings.items[i];
        const OutputRequest output = {varying->output, varying->output_component, 0};
        APPEND(&linker->compiler, requests, output);
    }
}

static void compile_vertex_stage(Linker *linker) {
    Shader *shader = linker->shader;
    const Unit *unit = shader->units[STAGE_VERTEX];
    shader->position = find_output(unit, "gl_Position");
    shader->point_size = find_output(unit, "gl_PointSize");
    if (!shader->position) {
        compiler_fail(&linker->compiler, unit->main->token,
                      "the vertex shader never sets gl_Position");
    }
    OutputRequests outputs = {0};
    request(linker, &outputs, shader->position, 4);
    request(linker, &outputs, shader->point_size, 1);
    request_varyings(linker, &outputs, shader->varyings);
    request_varyings(linker, &outputs, shader->flats);
    shader->programs[STAGE_VERTEX] = compile_stage(linker, unit, outputs);
    link_attributes(linker);
}

static bool run_phases(Linker *linker) {
    Compiler *compiler = &linker->compiler;
    if (setjmp(compiler->escape)) {
        return false;
    }
    Shader *shader = linker->shader;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const Preprocessed source = preprocess(compiler, linker->desc, stage);
        shader->units[stage] = parse_unit(compiler, stage, source);
    }
    linker->bound = NEW(compiler, bool, linker->desc->bind_count);
    link_uniforms(linker);
    check_bindings(linker);
    compile_fragment_stage(linker);
    if (shader->units[STAGE_VERTEX]) {
        compile_vertex_stage(linker);
    }
    for (size_t i = 0; i < compiler->files.count; i++) {
        APPEND(compiler, &shader->files, compiler->files.items[i]);
    }
    for (size_t i = 0; i < linker->desc->bind_count; i++) {
        const rast_name_pair *pair = &linker->desc->bind[i];
        APPEND(compiler, &shader->bind,
               (rast_name_pair){compiler_format(compiler, "%s", pair->name),
                                compiler_format(compiler, "%s", pair->value)});
    }
    return true;
}

static bool check_pairs(const rast_name_pair *pairs, size_t count, bool need_values) {
    for (size_t i = 0; i < count; i++) {
        if (!pairs || !pairs[i].name || (need_values && !pairs[i].value)) {
            return false;
        }
    }
    return true;
}

static bool check_desc(const rast_material_desc *desc, rast_error *error) {
    const int ways = source_given(&desc->fragment) + source_given(&desc->shader) + !!desc->shade;
    if (ways != 1 || (source_given(&desc->vertex) && !source_given(&desc->fragment))) {
        return fail(error, "a material needs one of: a `fragment` shader, with or without a "
                           "`vertex` shader; a `shader` that holds both; or a C function");
    }
    bool whole = check_pairs(desc->defines, desc->define_count, false) &&
                 check_pairs(desc->bind, desc->bind_count, true) &&
                 (desc->uniforms || !desc->uniform_count);
    for (size_t i = 0; i < desc->include_path_count; i++) {
        whole &= desc->include_paths && desc->include_paths[i];
    }
    return whole || fail(error, "one of the material's lists is NULL, or holds a NULL");
}

Shader *shader_compile(const rast_material_desc *desc, rast_error *error) {
    if (!check_desc(desc, error)) {
        return NULL;
    }
    const rast_material_desc for_function = {.fragment.text = FUNCTION_SHADER,
                                             .shade = desc->shade};
    Shader *shader = calloc(1, sizeof *shader);
    Linker *linker = calloc(1, sizeof *linker);
    bool ok = (shader && linker) || fail_memory(error);
    if (ok) {
        linker->compiler.arena = &shader->arena;
        linker->compiler.error = error;
        linker->desc = desc->shade ? &for_function : desc;
        linker->shader = shader;
        ok = run_phases(linker);
        arena_free(&linker->scratch);
    }
    free(linker);
    if (!ok) {
        shader_free(shader);
    }
    return ok ? shader : NULL;
}

void shader_free(Shader *shader) {
    if (shader) {
        arena_free(&shader->arena);
        free(shader);
    }
}
