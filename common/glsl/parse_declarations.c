// The grammar of variables, interface blocks, functions and whole shaders.
#include "common/glsl/lexer.h"
#include "common/glsl/parser.h"

// The scopes that are open outside any function.
enum { SCOPE_PREDECLARED = 1, SCOPE_GLOBAL };

#define PREDECLARED_IN_BOTH                                                                        \
    "const int gl_MaxVertexAttribs = 16, gl_MaxVertexUniformVectors = 4096,"                       \
    "  gl_MaxVaryingVectors = 16, gl_MaxVertexTextureImageUnits = 64, gl_MaxDrawBuffers = 1,"      \
    "  gl_MaxCombinedTextureImageUnits = 64, gl_MaxTextureImageUnits = 64,"                        \
    "  gl_MaxFragmentUniformVectors = 4096;"                                                       \
    "struct gl_DepthRangeParameters { float near, far, diff; };"                                   \
    "const gl_DepthRangeParameters gl_DepthRange = gl_DepthRangeParameters(0., 1., 1.);"

static const SourceFile PREDECLARED[STAGE_COUNT] = {
    {"built-in", PREDECLARED_IN_BOTH "out vec4 gl_Position; out float gl_PointSize;"},
    {"built-in",
     PREDECLARED_IN_BOTH "in vec4 gl_FragCoord; in bool gl_FrontFacing;"
                         "in vec2 gl_PointCoord; out vec4 gl_FragColor, gl_FragData[1];"},
};

bool starts_declaration(const Parser *parser) {
    const Token *at = parser->at;
    if (starts_qualifier(parser, at) || token_is(at, "struct") || token_is(at, "precision")) {
        return true;
    }
    if (!scope_find_type(parser, at)) {
        return false;
    }
    // A type starts a constructor too: look past any [length].
    for (size_t depth = 0; (++at)->kind != TOKEN_END && (depth || token_is(at, "["));) {
        depth += token_is(at, "[");
        depth -= token_is(at, "]");
    }
    return !token_is(at, "(");
}

static Storage storage_of(Parser *parser, const Qualifiers *qualifiers) {
    const Token *word = qualifiers->storage;
    const bool vertex = parser->unit->stage == STAGE_VERTEX;
    if (!word) {
        return STORAGE_LOCAL;
    }
    if (parser->function || qualifiers->constant || token_is(word, "inout") ||
        (token_is(word, "attribute") && !vertex)) {
        parser_fail(parser, word, "'%s' cannot be used here", word->name->text);
    }
    if (token_is(word, "uniform")) {
        return STORAGE_UNIFORM;
    }
    return token_is(word, "out") || (token_is(word, "varying") && vertex) ? STORAGE_OUT
                                                                          : STORAGE_IN;
}

static Variable *new_variable(Parser *parser, const Token *name, const Type *type) {
    Variable *variable = NEW(parser->compiler, Variable, 1);
    *variable = (Variable){.token = name, .type = type, .location = NO_LOCATION};
    return variable;
}

static Variable *add_variable(Parser *parser, const Qualifiers *qualifiers, const Type *type,
                              const Token *name) {
    const char *text = name->name->text;
    Variable *variable = new_variable(parser, name, type);
    variable->storage = storage_of(parser, qualifiers);
    variable->read_only = qualifiers->constant || variable->storage == STORAGE_UNIFORM ||
                          variable->storage == STORAGE_IN;
    variable->flat = qualifiers->flat;
    variable->location = qualifiers->location;
    if (type->size == 0) {
        parser_fail(parser, name, type->element ? "'%s' needs a length" : "'%s' cannot be void",
                    text);
    }
    if (type->has_sampler && variable->storage != STORAGE_UNIFORM) {
        parser_fail(parser, name, "'%s' holds a sampler, so it must be a uniform", text);
    }
    if (strncmp(text, "gl_", 3) == 0 && parser->scope != SCOPE_PREDECLARED) {
        parser_fail(parser, name, "'%s' is not supported: a shader cannot declare gl_ names", text);
    }
    scope_declare(parser, name)->variable = variable;
    if (variable->storage != STORAGE_LOCAL) {
        APPEND(parser->compiler, &parser->unit->interface, variable);
    }
    return variable;
}

static Node *sequence(Parser *parser, Nodes nodes) {
    return node_new(parser, NODE_SEQUENCE, parser->at, &TYPE_VOID, nodes.items, nodes.count);
}

// A prelude or a header may declare a uniform or an input that the shader declares again.
static bool is_repeat(Parser *parser, const Qualifiers *qualifiers, const Type *type,
                      const Token *name) {
    const Symbol *symbol = scope_find(parser, name);
    const Variable *earlier = symbol && qualifiers->storage ? symbol->variable : NULL;
    return earlier && earlier->token->file != name->file && symbol->scope == SCOPE_GLOBAL &&
           earlier->storage == storage_of(parser, qualifiers) && type_equal(earlier->type, type);
}

Node *declare_variable(Parser *parser, const Qualifiers *qualifiers, const Type *type,
                       Token *name) {
    type = parse_array_suffix(parser, type);
    Node *value = parser_accept(parser, "=") ? parse_initialiser(parser, type) : NULL;
    if (!value && is_repeat(parser, qualifiers, type, name)) {
        name->role = ROLE_REPEATED_NAME;
        return sequence(parser, (Nodes){0});
    }
    Variable *variable = add_variable(parser, qualifiers, value ? value->type : type, name);
    if (!value && qualifiers->constant) {
        parser_fail(parser, name, "the constant '%s' needs a value", name->name->text);
    }
    if (value && (variable->storage == STORAGE_IN || variable->storage == STORAGE_OUT)) {
        parser_fail(parser, name, "an input or output cannot have an initial value");
    }
    if (value &&
        (variable->storage == STORAGE_UNIFORM || (qualifiers->constant && value->constant))) {
        variable->constant = constant_value(parser, value);
    }
    if (variable->constant || variable->storage != STORAGE_LOCAL) {
        return sequence(parser, (Nodes){0});
    }
    Node *node = node_new(parser, NODE_DECLARE, name, &TYPE_VOID, &value, value ? 1 : 0);
    node->variable = variable;
    return node;
}

static void mark_as_qualifiers(Token *first, const Token *end) {
    for (; first < end; first++) {
        first->role = ROLE_QUALIFIER;
    }
}

// With an instance name a block acts as a struct; without one its members are plain variables.
static void parse_block(Parser *parser, Token *first, Qualifiers qualifiers) {
    Token *name = parser_expect_name(parser);
    InterfaceBlock block = {.next_location = qualifiers.location};
    const Type *type = parse_fields(parser, name, &block);
    if (token_is(name, "gl_PerVertex")) {
        mark_as_qualifiers(first, parser_expect(parser, ";") + 1);
        return;
    }
    if (!token_is(parser->at, ";")) {
        name->role = ROLE_BLOCK_NAME;
        const Token *instance = parser_expect_name(parser);
        add_variable(parser, &qualifiers, parse_array_suffix(parser, type), instance)->block = type;
        parser_expect(parser, ";");
        return;
    }
    mark_as_qualifiers(first, name + 2);
    mark_as_qualifiers(parser->at - 1, parser->at + 1);
    parser->at++;
    for (size_t i = 0; i < block.first_tokens.count; i++) {
        Token *start = block.first_tokens.items[i];
        start->needs_uniform =
            token_is(qualifiers.storage, "uniform") && !token_is(start - 1, "uniform");
    }
    const bool all_flat = qualifiers.flat;
    for (size_t i = 0; i < type->field_count; i++) {
        qualifiers.flat = all_flat || type->fields[i].flat;
        qualifiers.location = type->fields[i].location;
        add_variable(parser, &qualifiers, type->fields[i].type, type->fields[i].token)->block =
            type;
    }
}

static Variable *parse_parameter(Parser *parser) {
    const Qualifiers qualifiers = parse_qualifiers(parser);
    const Token *first = parser->at;
    const Type *type = parse_type(parser);
    const Token *name = parser->at->kind == TOKEN_WORD ? parser_expect_name(parser) : NULL;
    Variable *parameter =
        new_variable(parser, name ? name : first, parse_array_suffix(parser, type));
    const Token *storage = qualifiers.storage;
    parameter->read_only = qualifiers.constant;
    parameter->copies_in = !storage || token_is_one_of(storage, "in inout");
    parameter->copies_out = storage && token_is_one_of(storage, "out inout");
    if (storage && (parameter->copies_out ? qualifiers.constant : !parameter->copies_in)) {
        parser_fail(parser, storage, "this parameter cannot be '%s'", storage->name->text);
    }
    if (parameter->type->size == 0) {
        parser_fail(parser, first, "a parameter cannot be %s", parameter->type->name);
    }
    if (name) {
        scope_declare(parser, name)->variable = parameter;
    }
    return parameter;
}

static bool same_parameters(const Function *a, const Function *b) {
    bool same = a->parameters.count == b->parameters.count;
    for (size_t i = 0; same && i < a->parameters.count; i++) {
        same = type_equal(a->parameters.items[i]->type, b->parameters.items[i]->type);
    }
    return same;
}

// Returns the function that calls refer to: an earlier prototype, if there is one.
static Function *add_overload(Parser *parser, Symbol *symbol, Function *function, bool defines) {
    const Token *name = function->token;
    size_t overloads = 0;
    for (Function *other = symbol->function; other; other = other->next_overload) {
        if (++overloads == GLSL_MAX_NESTING) {
            parser_fail(parser, name, "more overloads than the limit of %d", GLSL_MAX_NESTING);
        }
        if (!same_parameters(other, function)) {
            continue;
        }
        bool agrees = type_equal(other->result->type, function->result->type);
        for (size_t i = 0; i < other->parameters.count; i++) {
            const Variable *a = other->parameters.items[i];
            const Variable *b = function->parameters.items[i];
            agrees &= a->copies_in == b->copies_in && a->copies_out == b->copies_out;
        }
        if (!agrees || (defines && other->body)) {
            parser_fail(parser, name, "'%s' %s", name->name->text,
                        agrees ? "is already defined" : "differs from its earlier declaration");
        }
        if (defines) {
            other->parameters = function->parameters;
        }
        return other;
    }
    function->next_overload = symbol->function;
    symbol->function = function;
    return function;
}

Function *parse_function(Parser *parser, const Type *result, const Token *name) {
    Function *const outer = parser->function;
    Function *function = NEW(parser->compiler, Function, 1);
    function->token = name;
    function->result = new_variable(parser, name, result);
    if (result->has_sampler || (result->element && !result->length)) {
        parser_fail(parser, name, "a function cannot return %s", result->name);
    }
    Symbol *symbol = scope_find(parser, name);
    if (parser->space == SPACE_USER && (!symbol || !symbol->function)) {
        symbol = scope_declare(parser, name);
    }
    parser->function = function;
    scope_open(parser);
    parser_expect(parser, "(");
    parser->at += token_is(parser->at, "void") && token_is(parser->at + 1, ")");
    if (!token_is(parser->at, ")")) {
        do {
            Variable *parameter = parse_parameter(parser);
            APPEND(parser->compiler, &function->parameters, parameter);
        } while (parser_accept(parser, ","));
    }
    parser_expect(parser, ")");
    const bool defines = !outer && token_is(parser->at, "{");
    if (parser->space == SPACE_USER) {
        parser->function = function = add_overload(parser, symbol, function, defines);
    }
    if (defines) {
        scope_open(parser);
        function->body = parse_braces(parser);
        scope_close(parser);
    } else {
        parser_expect(parser, ";");
    }
    scope_close(parser);
    parser->function = outer;
    return function;
}

// `precision highp float;`, `invariant gl_Position;` and `layout(std140) uniform;`.
static bool skip_idle_declaration(Parser *parser, Token *first) {
    if (parser_accept(parser, "precision")) {
        if (!token_is_one_of(parser->at, "lowp mediump highp")) {
            parser_unexpected(parser, "lowp, mediump or highp");
        }
        parser->at++;
        if (parser->at->kind != TOKEN_WORD) {
            parser_unexpected(parser, "a type");
        }
        parser->at++;
    } else if (parser->at == first + 1 && token_is_one_of(first, "invariant precise") &&
               scope_find(parser, parser->at) && !scope_find_type(parser, parser->at)) {
        do {
            parse_assignment(parser);
        } while (parser_accept(parser, ","));
    } else if (!token_is(parser->at, ";")) {
        return false;
    }
    mark_as_qualifiers(first, parser_expect(parser, ";") + 1);
    return true;
}

Node *parse_declaration(Parser *parser) {
    Token *first = parser->at;
    const Qualifiers qualifiers = parse_qualifiers(parser);
    Nodes declared = {0};
    if (skip_idle_declaration(parser, first)) {
        return sequence(parser, declared);
    }
    if (qualifiers.storage && parser->at->kind == TOKEN_WORD && token_is(parser->at + 1, "{") &&
        !token_is(parser->at, "struct")) {
        parse_block(parser, first, qualifiers);
        return sequence(parser, declared);
    }
    const Type *type = parse_type(parser);
    if (parser_accept(parser, ";")) {
        return sequence(parser, declared);
    }
    do {
        Token *name = parser_expect_name(parser);
        if (!declared.count && !qualifiers.storage && token_is(parser->at, "(")) {
            parse_function(parser, type, name);
            return sequence(parser, declared);
        }
        Node *node = declare_variable(parser, &qualifiers, type, name);
        APPEND(parser->compiler, &declared, node);
    } while (parser_accept(parser, ","));
    parser_expect(parser, ";");
    return sequence(parser, declared);
}

static Node *parse_globals(Parser *parser, Token *tokens) {
    Nodes globals = {0};
    scope_open(parser);
    for (parser->at = tokens; parser->at->kind != TOKEN_END;) {
        Node *node = parse_declaration(parser);
        APPEND(parser->compiler, &globals, node);
    }
    return sequence(parser, globals);
}

Unit *parse_unit(Compiler *compiler, Stage stage, Preprocessed source) {
    Unit *unit = NEW(compiler, Unit, 1);
    *unit = (Unit){.stage = stage, .tokens = source.tokens};
    if (!source.tokens.items) {
        return NULL;
    }
    Instances instances = {0};
    Parser parser = {.compiler = compiler,
                     .unit = unit,
                     .folder = builder_create(compiler),
                     .instances = &instances};
    const Tokens predeclared = lexer_scan(compiler, &PREDECLARED[stage]);
    unit->predeclared = predeclared;
    parse_globals(&parser, predeclared.items);
    unit->globals = parse_globals(&parser, source.tokens.items);

    const Symbol *symbol = compiler_name(compiler, "main", 4)->symbols[SPACE_USER];
    unit->main = symbol ? symbol->function : NULL;
    if (!unit->main || !unit->main->body) {
        compiler_fail(compiler, parser.at, "the shader has no main()");
    }
    if (unit->main->next_overload || unit->main->parameters.count ||
        unit->main->result->type != &TYPE_VOID) {
        compiler_fail(compiler, unit->main->token, "main must be declared as 'void main()'");
    }
    scope_close(&parser);
    scope_close(&parser);
    return unit;
}
