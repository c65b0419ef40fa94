// Constructors, and choosing among a function's overloads.
#include "common/glsl/lexer.h"
#include "common/glsl/library.h"
#include "common/glsl/parser.h"

enum { NO_MATCH = 1000 };

static void check_basic_arguments(Parser *parser, const Token *at, const Type *type,
                                  Nodes arguments) {
    uint32_t given = 0;
    for (size_t i = 0; i < arguments.count; i++) {
        const Node *argument = arguments.items[i];
        const bool matrices = type_is_matrix(type) && type_is_matrix(argument->type);
        if (!type_is_basic(argument->type) || (matrices && arguments.count > 1)) {
            parser_fail(parser, argument->token, "cannot make %s from %s here", type->name,
                        argument->type->name);
        }
        if (given >= type->size) {
            parser_fail(parser, argument->token, "too many arguments for %s", type->name);
        }
        given += matrices ? type->size : argument->type->size;
    }
    if (given < type->size && given != 1) {
        parser_fail(parser, at, "%s needs %u components, not %u", type->name, type->size, given);
    }
}

Node *node_construct(Parser *parser, const Token *at, const Type *type, Nodes arguments) {
    if (type == &TYPE_VOID || type->has_sampler || arguments.count == 0) {
        parser_fail(parser, at, "cannot construct %s like this", type->name);
    }
    if (type_is_basic(type)) {
        check_basic_arguments(parser, at, type, arguments);
        return node_new(parser, NODE_CONSTRUCT, at, type, arguments.items, arguments.count);
    }
    if (type->element && type->length == 0) {
        type = type_array(parser->compiler, at, type->element, (uint32_t)arguments.count);
    }
    const size_t wanted = type->element ? type->length : type->field_count;
    if (arguments.count != wanted) {
        parser_fail(parser, at, "%s needs %zu values, not %zu", type->name, wanted,
                    arguments.count);
    }
    for (size_t i = 0; i < wanted; i++) {
        const Type *part = type->element ? type->element : type->fields[i].type;
        arguments.items[i] = node_convert(parser, arguments.items[i], part);
    }
    return node_new(parser, NODE_CONSTRUCT, at, type, arguments.items, arguments.count);
}

static void declare_alias(Parser *parser, const char *text, const Type *type) {
    const Token token = {.name = compiler_name(parser->compiler, text, strlen(text))};
    scope_declare(parser, &token)->type = type;
}

static Function *instantiate(Parser *caller, const BuiltIn *built_in, const Type *shape) {
    Instances *instances = caller->instances;
    for (size_t i = 0; i < instances->count; i++) {
        if (instances->items[i].built_in == built_in && instances->items[i].shape == shape) {
            return instances->items[i].function;
        }
    }
    Compiler *compiler = caller->compiler;
    const SourceFile file = {"built-in", built_in->text};
    Parser parser = {.compiler = compiler,
                     .unit = caller->unit,
                     .at = lexer_scan(compiler, compiler_copy(compiler, &file, sizeof file)).items,
                     .space = SPACE_LIBRARY,
                     .scope = caller->scope,
                     .folder = caller->folder,
                     .instances = instances};
    scope_open(&parser);
    static const char *const VECTORS[] = {"BVec", "IVec", "UVec", "Vec"};
    for (Scalar scalar = SCALAR_BOOL; scalar <= SCALAR_FLOAT; scalar++) {
        declare_alias(&parser, VECTORS[scalar], type_vector(scalar, shape->rows));
    }
    const Type *matrix = type_is_matrix(shape) ? shape : type_matrix(2, 2);
    declare_alias(&parser, "Mat", matrix);
    declare_alias(&parser, "Flipped", type_matrix(matrix->rows, matrix->columns));
    declare_alias(&parser, "Row", type_vector(SCALAR_FLOAT, matrix->columns));
    const Type *result = parse_type(&parser);
    Function *function = parse_function(&parser, result, parser.at++);
    scope_close(&parser);
    function->op = built_in->op;
    function->built_in = true;
    function->each = built_in->flags & EACH;
    function->varies = built_in->flags & VARIES;
    APPEND(compiler, instances, (Instance){built_in, shape, function});
    return function;
}

typedef struct Call {
    Parser *parser;
    Token *name;
    Nodes arguments;
    const Type *shape; // its matrix, or else a float vector as long as its longest argument
    Function *best;
    int best_cost;
    bool ambiguous;
} Call;

static const Type *shape_of(const Token *name, Nodes arguments) {
    uint32_t rows = 1;
    for (size_t i = 0; i < arguments.count; i++) {
        const Type *type = arguments.items[i]->type;
        if (type_is_matrix(type)) {
            return type;
        }
        rows = (uint32_t)max_size(rows, type->rows);
    }
    if (token_is(name, "outerProduct") && arguments.count == 2) {
        return type_matrix((uint32_t)max_size(arguments.items[1]->type->rows, 2),
                           (uint32_t)max_size(arguments.items[0]->type->rows, 2));
    }
    return type_vector(SCALAR_FLOAT, rows);
}

static const Type *wanted_type(const Call *call, const Function *function, size_t index) {
    const Type *type = function->parameters.items[index]->type;
    const bool spreads = function->each && call->arguments.items[index]->type->size > 1;
    return spreads ? type_vector(type->scalar, call->shape->rows) : type;
}

// How many conversions the call needs.
static int cost_of(const Call *call, const Function *function, uint32_t flags) {
    if (function->parameters.count != call->arguments.count) {
        return NO_MATCH;
    }
    int cost = 0;
    for (size_t i = 0; i < call->arguments.count && cost < NO_MATCH; i++) {
        const Variable *parameter = function->parameters.items[i];
        const Type *given = call->arguments.items[i]->type;
        const Type *wanted = wanted_type(call, function, i);
        if (function->each && given->size < call->shape->size &&
            !(flags & ((uint32_t)SCALAR_1ST << i))) {
            return NO_MATCH;
        }
        if (!type_equal(given, wanted)) {
            const bool converts = parameter->copies_out
                                      ? !parameter->copies_in && converts_implicitly(wanted, given)
                                      : converts_implicitly(given, wanted);
            cost += !converts ? NO_MATCH : wanted->scalar == SCALAR_UINT ? 2 : 1;
        }
    }
    return cost;
}

// The user's functions come first, and win a tie with a built-in one.
static void consider(Call *call, Function *function, uint32_t flags) {
    const int cost = cost_of(call, function, flags);
    if (cost < call->best_cost) {
        call->best = function;
        call->best_cost = cost;
        call->ambiguous = false;
    } else if (cost == call->best_cost && !function->built_in) {
        call->ambiguous = true;
    }
}

// False if the library has no function of that name.
static bool consider_library(Call *call, const BuiltIn *library) {
    Parser *parser = call->parser;
    const uint32_t other_stage = parser->unit->stage == STAGE_VERTEX ? FRAGMENT_ONLY : VERTEX_ONLY;
    bool known = false;
    for (const BuiltIn *entry = library; entry->names && call->best_cost > 0; entry++) {
        if (!token_is_one_of(call->name, entry->names)) {
            continue;
        }
        known = true;
        if (!(entry->flags & other_stage) &&
            !((entry->flags & VECTORS_ONLY) && call->shape->size == 1)) {
            const Type *shape = entry->flags & EACH ? type_scalar(SCALAR_FLOAT) : call->shape;
            consider(call, instantiate(parser, entry, shape), entry->flags);
        }
    }
    return known;
}

static _Noreturn void refuse(const Call *call) {
    Parser *parser = call->parser;
    const char *types = "";
    for (size_t i = 0; i < min_size(call->arguments.count, 16); i++) {
        types = compiler_format(parser->compiler, "%s%s%s", types, i ? ", " : "",
                                call->arguments.items[i]->type->name);
    }
    parser_fail(parser, call->name, "%s %s(%s)%s",
                call->best ? "more than one function matches" : "there is no",
                call->name->name->text, types,
                parser->unit->stage == STAGE_VERTEX ? " in a vertex shader" : "");
}

static void resolve(Call *call) {
    Parser *parser = call->parser;
    const Symbol *symbol = scope_find(parser, call->name);
    // Shaders from before texture() existed call their samplers that, and `step` is a fine name
    // for a number. We accept the call, which the rules do not.
    Function *overloads = symbol ? symbol->function : NULL;
    for (Function *function = overloads; function; function = function->next_overload) {
        consider(call, function, 0);
    }
    const bool is_private = call->name->name->text[0] == '_' && parser->space == SPACE_USER;
    const bool known = !is_private && (consider_library(call, MATHS_LIBRARY) ||
                                       consider_library(call, TEXTURE_LIBRARY));
    if (!known && !overloads) {
        if (symbol) {
            parser_fail(parser, call->name, "'%s' is not a function", call->name->name->text);
        }
        parser_unknown(parser, call->name);
    }
    if (!call->best || call->ambiguous) {
        refuse(call);
    }
}

Node *node_call(Parser *parser, Token *name, Nodes arguments) {
    Call call = {parser, name, arguments, shape_of(name, arguments), .best_cost = NO_MATCH};
    resolve(&call);
    Function *function = call.best;
    bool writes = false;
    for (size_t i = 0; i < arguments.count; i++) {
        if (function->parameters.items[i]->copies_out) {
            check_writable(parser, arguments.items[i]);
            writes = true;
        } else {
            arguments.items[i] =
                node_convert(parser, arguments.items[i], wanted_type(&call, function, i));
        }
    }
    const Type *type = function->result->type;
    type = function->each ? type_vector(type->scalar, call.shape->rows) : type;
    Node *node = node_new(parser, NODE_CALL, name, type, arguments.items, arguments.count);
    node->function = function;
    node->weight += function->body ? function->body->weight : 0;
    node->has_effects |= writes || !function->built_in;
    node->constant &= function->built_in && !function->varies;
    name->role = function->built_in ? ROLE_BUILT_IN_CALL : ROLE_USER_NAME;
    return node;
}
