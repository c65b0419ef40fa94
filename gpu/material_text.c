#include "gpu/material_text.h"

#include "common/draw/texture.h"

#define PREFIX "X"

// The names that GLSL 3.30 gives the functions of older dialects.
static const struct {
    const char *old, *current;
} RENAMED[] = {
    {"texture2D", "texture"},
    {"texture2DProj", "textureProj"},
    {"texture2DLod texture2DLodEXT", "textureLod"},
    {"texture2DProjLod texture2DProjLodEXT", "textureProjLod"},
    {"texture2DGradEXT texture2DGradARB", "textureGrad"},
    {"texture2DProjGradEXT texture2DProjGradARB", "textureProjGrad"},
};

// The picture is upside down in the framebuffer.
static const char UPWARD_DERIVATIVES[] = "#define UP(T) T upwards(T x) { return -dFdy(x); }\n"
                                         "UP(float) UP(vec2) UP(vec3) UP(vec4)\n";

_Static_assert(ROWS_ACROSS == 1024, "the text spells it out");
static const char TABLE_ROWS[] =
    "uniform isampler2D u_table;\n"
    "ivec4 rast_row(int n) { return texelFetch(u_table, ivec2(n & 1023, n >> 10), 0); }\n";

// EACH_UNIT(f) applies f to each unit's number. Derivatives are taken before the choice.
static const char INDEXED_FUNCTIONS[] =
    "#define CHOOSE(T, f) { T r = T(0); switch (s) { EACH_UNIT(f) } return r; }\n"
    "#define LOD(i) case i: r = textureLod(u_textures[i], p, l); break;\n"
    "#define GRAD(i) case i: r = textureGrad(u_textures[i], p, dx, dy); break;\n"
    "#define FETCH(i) case i: r = texelFetch(u_textures[i], p, l); break;\n"
    "#define SIZE(i) case i: r = textureSize(u_textures[i], l); break;\n"
    "vec4 indexed_textureLod(int s, vec2 p, float l) CHOOSE(vec4, LOD)\n"
    "vec4 indexed_textureGrad(int s, vec2 p, vec2 dx, vec2 dy) CHOOSE(vec4, GRAD)\n"
    "vec4 indexed_texelFetch(int s, ivec2 p, int l) CHOOSE(vec4, FETCH)\n"
    "ivec2 indexed_textureSize(int s, int l) CHOOSE(ivec2, SIZE)\n"
    "vec4 indexed_texelFetchOffset(int s, ivec2 p, int l, ivec2 o) {\n"
    "    return indexed_texelFetch(s, p + o, l);\n"
    "}\n"
    "vec4 indexed_texture(int s, vec2 p, float bias) {\n"
    "#if FRAGMENT\n"
    "    return indexed_textureGrad(s, p, dFdx(p) * exp2(bias), dFdy(p) * exp2(bias));\n"
    "#else\n"
    "    return indexed_textureLod(s, p, 0.0);\n"
    "#endif\n"
    "}\n"
    "vec4 indexed_texture(int s, vec2 p) { return indexed_texture(s, p, 0.0); }\n"
    "#define PROJECTIVE(T, q) "
    "vec4 indexed_textureProj(int s, T p) { return indexed_texture(s, p.xy / p.q); } "
    "vec4 indexed_textureProj(int s, T p, float b) { return indexed_texture(s, p.xy / p.q, b); } "
    "vec4 indexed_textureProjLod(int s, T p, float l) { "
    "    return indexed_textureLod(s, p.xy / p.q, l); } "
    "vec4 indexed_textureProjGrad(int s, T p, vec2 dx, vec2 dy) { "
    "    return indexed_textureGrad(s, p.xy / p.q, dx, dy); }\n"
    "PROJECTIVE(vec3, z) PROJECTIVE(vec4, w)\n";

// By Scalar: how a value of that kind is got from an int with the same bits, and back.
static const char *const FROM_BITS[] = {"bool", "int", "uint", "intBitsToFloat"};
static const char *const TO_BITS[] = {"int", "int", "int", "floatBitsToInt"};

size_t stream_offset(const Shader *shader, size_t feed) {
    size_t offset = shader->units[STAGE_VERTEX] ? STREAM_POSITION : STREAM_POSITION_END;
    for (size_t i = 0; i < feed; i++) {
        offset += shader->feeds.items[i].count;
    }
    return offset;
}

void material_uniform_name(const ShaderUniform *uniform, Text *text) {
    text_add(text, PREFIX);
    for (const char *c = uniform->name; *c; c++) {
        text_add(text, *c == '.' ? "%c" PREFIX : "%c", *c);
    }
}

// Flat values follow the ID.
void material_prelude(const Shader *shader, Text *text) {
    const size_t vectors = max_size(divide_up(shader->varyings.count, 4), 1);
    text_add(text,
             "#define VARYINGS Varyings { vec4 values[%zu]; flat ivec4 flats[%zu]; vec3 point; }\n"
             "#define PASS_ON(i, j, t, corner) v.flats = ends[STROKE - 1].flats; "
             "v.point = vec3(corner, 0.0); for (int k = 0; k < %zu; k++) "
             "v.values[k] = mix(ends[i].values[k], ends[j].values[k], t);\n"
             "#define RADIUS %s\n",
             vectors, divide_up(1 + shader->flats.count, 4), vectors,
             shader->point_size
                 ? "(STROKE == 1 ? clamp(ends[0].point.z, 1.0, 1024.0) * 0.5 : u_stroke.x)"
                 : "u_stroke.x");
}

static void add_path(Text *text, const Type *type, uint32_t component) {
    if (type->fields) {
        const Member *member = type_member_at(type, component);
        text_add(text, "." PREFIX "%s", member->token->name->text);
        add_path(text, member->type, component - member->offset);
    } else if (type_indexed(type)) {
        text_add(text, "[%u]", component / type_indexed(type)->size);
        add_path(text, type_indexed(type), component % type_indexed(type)->size);
    }
}

static void add_component(Text *text, const Variable *variable, uint32_t component) {
    text_add(text, PREFIX "%s", variable->token->name->text);
    add_path(text, variable->type, component);
}

static void add_stream_cell(Text *text, Scalar scalar, size_t offset) {
    text_add(text, "%s(a_cells%zu[%zu])", FROM_BITS[scalar], offset / 4, offset % 4);
}

static void load_attribute(const Shader *shader, const Variable *variable, Text *text) {
    for (size_t i = 0; i < shader->feeds.count; i++) {
        const Feed *feed = &shader->feeds.items[i];
        for (uint32_t j = 0; feed->variable == variable && j < feed->count; j++) {
            add_component(text, variable, feed->first + j);
            text_add(text, " = ");
            add_stream_cell(text, feed->scalar, stream_offset(shader, i) + j);
            text_add(text, ";\n");
        }
    }
}

static void load_varyings(ShaderVaryings varyings, bool flat, const Variable *variable,
                          Text *text) {
    for (size_t i = 0; i < varyings.count; i++) {
        const ShaderVarying *varying = &varyings.items[i];
        if (varying->input != variable) {
            continue;
        }
        add_component(text, variable, varying->component);
        if (flat) {
            text_add(text, " = %s(v.flats[%zu][%zu]);\n",
                     FROM_BITS[type_scalar_at(variable->type, varying->component)], (i + 1) / 4,
                     (i + 1) % 4);
        } else {
            text_add(text, " = v.values[%zu][%zu];\n", i / 4, i % 4);
        }
    }
}

// Inputs are loaded by an initialiser, since the user's own global initialisers may read them.
static void load_input(const Shader *shader, Stage stage, const Variable *variable, Text *text) {
    text_add(text, "\nbool load%u() {\n", variable->address);
    if (stage == STAGE_VERTEX) {
        load_attribute(shader, variable, text);
    } else if (token_is(variable->token, "gl_FragCoord")) {
        text_add(text, PREFIX "gl_FragCoord = gl_FragCoord;\n" PREFIX
                              "gl_FragCoord.y = 2.0 * u_viewport.y - gl_FragCoord.y;\n");
    } else if (token_is(variable->token, "gl_FrontFacing")) {
        text_add(text, PREFIX "gl_FrontFacing = FACELESS || gl_FrontFacing;\n");
    } else if (token_is(variable->token, "gl_PointCoord")) {
        text_add(text,
                 PREFIX "gl_PointCoord = STROKE == 1 ? v.point.xy * 0.5 + 0.5 : vec2(0.0);\n");
    } else {
        load_varyings(shader->varyings, false, variable, text);
        load_varyings(shader->flats, true, variable, text);
    }
    text_add(text, "return true;\n}\nbool loaded%u = load%u();\n", variable->address,
             variable->address);
}

static void add_call(const Dialect *dialect, const Token *token, Text *text) {
    const char *name = token->name->text;
    for (size_t i = 0; i < COUNT_OF(RENAMED); i++) {
        name = token_is_one_of(token, RENAMED[i].old) ? RENAMED[i].current : name;
    }
    const bool indexed = dialect->indexed_units && strncmp(name, "tex", 3) == 0;
    text_add(text, indexed ? "indexed_%s" : "%s", strncmp(name, "dFdy", 4) == 0 ? "upwards" : name);
}

static void add_token(const Dialect *dialect, const Token *token, Text *text) {
    const char *name = token->name->text;
    text_add(text, "%s%s", token->starts_line ? "\n" : " ", token->needs_uniform ? "uniform " : "");
    switch ((TokenRole)token->role) {
    case ROLE_QUALIFIER: break;
    case ROLE_USER_NAME: text_add(text, PREFIX "%s", name); break;
    case ROLE_BLOCK_NAME: text_add(text, "struct " PREFIX "%s", name); break;
    case ROLE_REPEATED_NAME: text_add(text, "repeated%zu", text->chars.count); break;
    case ROLE_BUILT_IN_CALL: add_call(dialect, token, text); break;
    case ROLE_PLAIN:
        text_add(text, "%s", dialect->indexed_units && token_is(token, "sampler2D") ? "int" : name);
    }
}

// `next` counts through the interface, which is in the order of the declarations.
static void add_tokens(const Dialect *dialect, const Unit *unit, Tokens tokens, size_t *next,
                       Text *text) {
    for (const Token *token = tokens.items; token->kind != TOKEN_END; token++) {
        add_token(dialect, token, text);
        for (; token_is(token, ";") && *next < unit->interface.count; ++*next) {
            const Variable *variable = unit->interface.items[*next];
            const size_t place =
                ((uintptr_t)variable->token - (uintptr_t)tokens.items) / sizeof *token;
            if (place > (size_t)(token - tokens.items)) {
                break;
            }
            if (variable->storage == STORAGE_IN && variable->used) {
                load_input(dialect->shader, unit->stage, variable, text);
            }
        }
    }
}

static void add_varying_source(const Shader *shader, const ShaderVarying *varying, Text *text) {
    if (varying->output) {
        add_component(text, varying->output, varying->output_component);
        return;
    }
    for (size_t i = 0; i < shader->feeds.count; i++) {
        const Feed *feed = &shader->feeds.items[i];
        if (feed->variable == varying->input) {
            add_stream_cell(text, feed->scalar, stream_offset(shader, i) + varying->component);
        }
    }
}

static void add_vertex_main(const Shader *shader, Text *text) {
    text_add(text, "\nvoid main() {\n");
    if (shader->units[STAGE_VERTEX]) {
        text_add(text,
                 PREFIX "main();\ngl_Position = " PREFIX "gl_Position * vec4(1, -1, 1, 1);\n");
    } else {
        _Static_assert(STREAM_POSITION == 1, "the text spells it out");
        text_add(
            text,
            "gl_Position = u_view_projection * intBitsToFloat(ivec4(a_cells0.yzw, a_cells1.x));\n");
    }
    text_add(text, "v.point = vec3(%s);\nv.flats[0][0] = a_cells0[%d];\n",
             shader->point_size ? PREFIX "gl_PointSize" : "0.0", STREAM_ID);
    for (size_t i = 0; i < shader->varyings.count; i++) {
        text_add(text, "v.values[%zu][%zu] = ", i / 4, i % 4);
        add_varying_source(shader, &shader->varyings.items[i], text);
        text_add(text, ";\n");
    }
    for (size_t i = 0; i < shader->flats.count; i++) {
        const ShaderVarying *flat = &shader->flats.items[i];
        text_add(text, "v.flats[%zu][%zu] = %s(", (i + 1) / 4, (i + 1) % 4,
                 TO_BITS[type_scalar_at(flat->input->type, flat->component)]);
        add_varying_source(shader, flat, text);
        text_add(text, ");\n");
    }
    text_add(text, "}\n");
}

static void add_fragment_main(const Shader *shader, Text *text) {
    text_add(text, "\nvoid main() {\n" PREFIX "main();\nfinish(clamp(vec4(");
    for (uint32_t i = 0; i < 4; i++) {
        if (shader->color && i < shader->color->type->size) {
            add_component(text, shader->color, i);
        } else {
            text_add(text, shader->color && i == 3 ? "1.0" : "0.0");
        }
        text_add(text, i < 3 ? ", " : "), 0.0, 1.0), int(");
    }
    if (shader->id) {
        add_component(text, shader->id, 0);
    } else {
        text_add(text, "v.flats[0][0]");
    }
    text_add(text, "));\n}\n");
}

static void add_declarations(const Dialect *dialect, Stage stage, Text *text) {
    const Shader *shader = dialect->shader;
    if (stage == STAGE_VERTEX) {
        for (size_t i = 0; i < divide_up(stream_offset(shader, shader->feeds.count), 4); i++) {
            text_add(text, "layout(location = %zu) in ivec4 a_cells%zu;\n", i, i);
        }
        text_add(text,
                 "uniform mat4 u_view_projection;\nout VARYINGS v;\ninvariant gl_Position;\n");
    } else {
        text_add(text, "uniform vec2 u_viewport;\n%s%s", UPWARD_DERIVATIVES, TABLE_ROWS);
    }
    if (dialect->indexed_units && shader->units[stage]) {
        text_add(text,
                 "#define FRAGMENT %d\nuniform sampler2D u_textures[%zu];\n#define EACH_UNIT(f)",
                 stage == STAGE_FRAGMENT, dialect->indexed_units);
        for (size_t unit = 0; unit < dialect->indexed_units; unit++) {
            text_add(text, " f(%zu)", unit);
        }
        text_add(text, "\n%s", INDEXED_FUNCTIONS);
    }
}

void material_stage(const Dialect *dialect, Stage stage, Text *text) {
    const Unit *unit = dialect->shader->units[stage];
    add_declarations(dialect, stage, text);
    if (unit) {
        size_t next = 0;
        add_tokens(dialect, unit, unit->predeclared, &next, text);
        add_tokens(dialect, unit, unit->tokens, &next, text);
    }
    (stage == STAGE_VERTEX ? add_vertex_main : add_fragment_main)(dialect->shader, text);
}
