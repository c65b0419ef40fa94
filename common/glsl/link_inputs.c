// Connects the inputs that each program reads to vertex data and to the other stage.
#include "common/glsl/linker.h"

typedef struct NamedFeed {
    const char *name;
    FeedKind kind;
} NamedFeed;

static const NamedFeed ATTRIBUTES[] = {
    {"a_position", FEED_POSITION}, {"a_uv", FEED_UV},   {"a_color", FEED_COLOR},
    {"a_normal", FEED_NORMAL},     {"a_id", FEED_ID},   {"a_slot", FEED_SLOT},
    {"a_tiling", FEED_TILING},     {NULL, FEED_CUSTOM},
};

// Where there is no vertex shader.
static const NamedFeed VARYINGS[] = {
    {"v_position", FEED_WORLD_POSITION},
    {"v_uv", FEED_TILED_UV},
    {"v_color", FEED_TINTED_COLOR},
    {"v_normal", FEED_WORLD_NORMAL},
    {"v_slot", FEED_SLOT},
    {"v_offset", FEED_OFFSET},
    {NULL, FEED_CUSTOM},
};

static FeedKind feed_named(const NamedFeed *feeds, const char *name) {
    while (feeds->name && strcmp(feeds->name, name) != 0) {
        feeds++;
    }
    return feeds->kind;
}

void number_inputs(const Unit *unit) {
    uint32_t next = DRAW_CELLS;
    for (size_t i = 0; i < unit->interface.count; i++) {
        Variable *variable = unit->interface.items[i];
        if (variable->storage == STORAGE_IN) {
            variable->address = next;
            next += variable->type->size;
        }
    }
}

static const Variable *input_numbered(const Unit *unit, uint32_t number) {
    for (Variable *const *variable = unit->interface.items;; variable++) {
        if ((*variable)->storage == STORAGE_IN &&
            number - (*variable)->address < (*variable)->type->size) {
            return *variable;
        }
    }
}

// Makes sure that a feed gives this component. A matrix has one for each column.
static void add_feed(Linker *linker, const Variable *variable, uint32_t component, FeedKind kind,
                     const char *name) {
    Shader *shader = linker->shader;
    const Type *type = variable->type;
    if (!type_is_numeric(type) || (type_is_matrix(type) && kind != FEED_CUSTOM)) {
        compiler_fail(&linker->compiler, variable->token, "'%s' cannot be %s",
                      variable_name(variable), type->name);
    }
    const uint32_t column = component / type->rows;
    for (size_t i = 0; i < shader->feeds.count; i++) {
        const Feed *feed = &shader->feeds.items[i];
        if (feed->variable == variable && feed->first == column * type->rows) {
            return;
        }
    }
    if (shader->feeds.count == SHADER_MAX_FEEDS) {
        compiler_fail(&linker->compiler, variable->token, "more attributes than the limit of %d",
                      SHADER_MAX_FEEDS);
    }
    name = compiler_format(&linker->compiler, type_is_matrix(type) ? "%s[%u]" : "%s", name, column);
    const Feed feed = {kind, type->scalar, name, variable, column * type->rows, type->rows};
    APPEND(&linker->compiler, &shader->feeds, feed);
}

// What the stages match: a variable, or one member of a block's instance.
typedef struct Port {
    const Token *token;
    const Type *type;
    const Type *block; // or NULL
    int32_t location;
    uint32_t offset; // in its variable
} Port;

static Port port_at(const Variable *variable, uint32_t component) {
    const Type *block = variable->block;
    if (variable->type == block) {
        const Member *member = type_member_at(block, component);
        return (Port){member->token, member->type, block, member->location, member->offset};
    }
    return (Port){variable->token, variable->type, block, variable->location, 0};
}

static bool ports_match(const Port *output, const Port *input) {
    if (output->location != NO_LOCATION && input->location != NO_LOCATION) {
        return output->location == input->location;
    }
    if (output->block && input->block && strcmp(output->block->name, input->block->name) != 0) {
        return false;
    }
    const bool arrays_of_blocks = input->block && input->type->element == input->block;
    return arrays_of_blocks ? output->block != NULL : output->token->name == input->token->name;
}

static void find_source(Linker *linker, ShaderVarying *varying) {
    const Unit *vertex = linker->shader->units[STAGE_VERTEX];
    const Port input = port_at(varying->input, varying->component);
    const char *name = input.token->name->text;
    for (size_t i = 0; i < vertex->interface.count; i++) {
        const Variable *variable = vertex->interface.items[i];
        for (uint32_t next = 0; variable->storage == STORAGE_OUT && next < variable->type->size;) {
            const Port output = port_at(variable, next);
            next += output.type->size;
            if (!ports_match(&output, &input)) {
                continue;
            }
            if (!type_equal(output.type, input.type)) {
                compiler_fail(&linker->compiler, input.token,
                              "'%s' has another type, %s, in the vertex shader", name,
                              output.type->name);
            }
            varying->output = variable;
            varying->output_component = output.offset + varying->component - input.offset;
            return;
        }
    }
    compiler_fail(&linker->compiler, input.token, "the vertex shader has no output for '%s'", name);
}

static bool is_flat(const Variable *variable, uint32_t component) {
    return variable->flat || type_scalar_at(variable->type, component) != SCALAR_FLOAT ||
           (variable->type->fields && type_member_at(variable->type, component)->flat);
}

static PixelInput add_varying(Linker *linker, const Variable *input, uint32_t component) {
    Shader *shader = linker->shader;
    ShaderVarying varying = {.input = input, .component = component};
    bool flat = is_flat(input, component);
    if (shader->units[STAGE_VERTEX]) {
        find_source(linker, &varying);
    } else {
        const char *name = linker_meaning(linker, variable_name(input));
        const FeedKind kind = feed_named(VARYINGS, name);
        if (kind == FEED_CUSTOM) {
            compiler_fail(&linker->compiler, input->token,
                          "nothing gives '%s'. With no vertex shader there are v_uv, v_color, "
                          "v_position, v_offset, v_normal and v_slot; `bind` can rename them",
                          name);
        }
        add_feed(linker, input, component, kind, name);
        flat |= kind == FEED_SLOT;
    }
    ShaderVaryings *list = flat ? &shader->flats : &shader->varyings;
    if (list->count == SHADER_MAX_VARYINGS) {
        compiler_fail(&linker->compiler, input->token, "the inputs pass the limit of %d components",
                      SHADER_MAX_VARYINGS);
    }
    APPEND(&linker->compiler, list, varying);
    return (PixelInput){flat ? PIXEL_FLAT : PIXEL_VARYING, (uint32_t)list->count - 1};
}

static PixelInput pixel_input(Linker *linker, uint32_t number) {
    if (number < DRAW_CELLS) {
        return (PixelInput){PIXEL_DRAW, number};
    }
    const Variable *input = input_numbered(linker->shader->units[STAGE_FRAGMENT], number);
    const uint32_t component = number - input->address;
    return token_is(input->token, "gl_FragCoord")     ? (PixelInput){PIXEL_FRAG_COORD, component}
           : token_is(input->token, "gl_PointCoord")  ? (PixelInput){PIXEL_POINT_COORD, component}
           : token_is(input->token, "gl_FrontFacing") ? (PixelInput){PIXEL_FRONT_FACING, 0}
                                                      : add_varying(linker, input, component);
}

void link_pixel_inputs(Linker *linker) {
    Shader *shader = linker->shader;
    const ShaderProgram *program = shader->programs[STAGE_FRAGMENT];
    PixelInput *inputs = NEW(&linker->compiler, PixelInput, program->input_count);
    for (size_t i = 0; i < program->input_count; i++) {
        inputs[i] = pixel_input(linker, program->inputs[i].number);
        shader->reads_draw |= inputs[i].source == PIXEL_DRAW;
        shader->reads_constants |= inputs[i].source == PIXEL_FLAT ||
                                   inputs[i].source == PIXEL_DRAW ||
                                   inputs[i].source == PIXEL_POINT_COORD;
    }
    shader->pixel_inputs = inputs;
}

static bool mentions(const Unit *unit, uint32_t draw_cell) {
    for (size_t i = 0; i < unit->interface.count; i++) {
        const Variable *variable = unit->interface.items[i];
        if (variable->used && variable->draw_cells &&
            memchr(variable->draw_cells, (int)draw_cell + 1, variable->type->size)) {
            return true;
        }
    }
    return false;
}

// What a shader does not do itself with u_model and u_tint is done to its attributes beforehand,
// as a sprite batcher would.
void link_attributes(Linker *linker) {
    const Unit *unit = linker->shader->units[STAGE_VERTEX];
    const ShaderProgram *program = linker->shader->programs[STAGE_VERTEX];
    const bool places = mentions(unit, DRAW_MODEL);
    const bool tints =
        mentions(unit, DRAW_TINT) || mentions(linker->shader->units[STAGE_FRAGMENT], DRAW_TINT);
    for (size_t i = 0; i < program->input_count; i++) {
        const uint32_t number = program->inputs[i].number;
        if (number < DRAW_CELLS) {
            continue;
        }
        const Variable *variable = input_numbered(unit, number);
        const char *name = linker_meaning(linker, variable_name(variable));
        FeedKind kind = feed_named(ATTRIBUTES, name);
        kind = kind == FEED_POSITION && !places ? FEED_WORLD_POSITION
               : kind == FEED_NORMAL && !places ? FEED_WORLD_NORMAL
               : kind == FEED_COLOR && !tints   ? FEED_TINTED_COLOR
                                                : kind;
        add_feed(linker, variable, number - variable->address, kind, name);
    }
}
