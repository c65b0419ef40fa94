// The parser's parts: symbols.c, nodes.c (the typing rules), calls.c, library.c and parse_*.c.
// There is one language, whatever #version says: the union of the dialects that we accept.
#ifndef COMMON_GLSL_PARSER_H
#define COMMON_GLSL_PARSER_H

#include "common/glsl/ast.h"
#include "common/glsl/preprocess.h"

// NULL if the stage has no source.
Unit *parse_unit(Compiler *compiler, Stage stage, Preprocessed source);

// One of `variable`, `function` and `type` is set.
typedef struct Symbol Symbol;
struct Symbol {
    Name *name;
    Symbol *hidden;  // of the same name, further out
    Symbol *earlier; // declared before this one
    uint32_t scope;
    Variable *variable;
    Function *function; // the first of its overloads
    const Type *type;
};

// A built-in function, parsed for one shape of arguments.
typedef struct Instance {
    const struct BuiltIn *built_in;
    const Type *shape;
    Function *function;
} Instance;

typedef LIST(Instance) Instances;
typedef LIST(Node *) Nodes;

typedef struct Parser {
    Compiler *compiler;
    Unit *unit;
    Token *at;
    NameSpace space;
    Symbol *symbols; // newest first
    uint32_t scope;
    uint32_t nesting;
    Function *function; // being defined
    uint32_t loops, switches;
    Builder *folder; // evaluates constant expressions
    Instances *instances;
} Parser;

#define parser_fail(parser, at, ...) compiler_fail((parser)->compiler, at, __VA_ARGS__)

// symbols.c: reading tokens, and scopes.
bool parser_accept(Parser *parser, const char *text);
Token *parser_expect(Parser *parser, const char *text);
Token *parser_expect_name(Parser *parser);
_Noreturn void parser_unexpected(Parser *parser, const char *wanted);
_Noreturn void parser_unknown(Parser *parser, const Token *name);
void parser_nest(Parser *parser);

void scope_open(Parser *parser);
void scope_close(Parser *parser);
Symbol *scope_declare(Parser *parser, const Token *name);
const Type *scope_find_type(const Parser *parser, const Token *name);

static inline Symbol *scope_find(const Parser *parser, const Token *name) {
    return name->name->symbols[parser->space];
}

// nodes.c: each checks its operands' types.
Node *node_new(Parser *parser, NodeKind kind, const Token *at, const Type *type,
               Node *const *children, size_t count);
Node *node_literal(Parser *parser, const Token *at, Scalar scalar, Cell value);
Node *node_variable(Parser *parser, const Token *at, Variable *variable);
Node *node_member(Parser *parser, Node *base, Token *name);
Node *node_index(Parser *parser, const Token *at, Node *base, Node *index);
Node *node_unary(Parser *parser, const Token *sign, Node *operand);
Node *node_binary(Parser *parser, const Token *sign, Operator op, Node *left, Node *right);
Node *node_assign(Parser *parser, const Token *sign, Operator op, Node *left, Node *right);
Node *node_choice(Parser *parser, const Token *at, Node *test, Node *yes, Node *no);
Node *node_convert(Parser *parser, Node *node, const Type *type);
bool converts_implicitly(const Type *from, const Type *to);
void check_writable(Parser *parser, const Node *node);
const Cell *constant_value(Parser *parser, const Node *node);
int32_t constant_integer(Parser *parser, const Node *node);

// calls.c
Node *node_construct(Parser *parser, const Token *at, const Type *type, Nodes arguments);
Node *node_call(Parser *parser, Token *name, Nodes arguments);

// parse_expressions.c
Node *parse_expression(Parser *parser);
Node *parse_assignment(Parser *parser);
// An expression or a { list }, converted to `type`; an array without a length gets one.
Node *parse_initialiser(Parser *parser, const Type *type);

// parse_statements.c
Node *parse_braces(Parser *parser); // in the scope that is open

// parse_types.c
typedef struct Qualifiers {
    const Token *storage; // in, out, inout, uniform, attribute or varying; or NULL
    bool constant, flat;
    int32_t location;
} Qualifiers;

bool starts_qualifier(const Parser *parser, const Token *token);
Qualifiers parse_qualifiers(Parser *parser);
const Type *parse_type(Parser *parser);
// Any number of [length] after a type or a name.
const Type *parse_array_suffix(Parser *parser, const Type *element);

typedef struct InterfaceBlock {
    int32_t next_location;      // of a member that gives none
    LIST(Token *) first_tokens; // where each declaration's type starts
} InterfaceBlock;

// From '{' to '}'. `block` is NULL for a struct.
const Type *parse_fields(Parser *parser, const Token *name, InterfaceBlock *block);

// parse_declarations.c
bool starts_declaration(const Parser *parser);
Node *parse_declaration(Parser *parser);
Node *declare_variable(Parser *parser, const Qualifiers *qualifiers, const Type *type, Token *name);
// After the result type.
Function *parse_function(Parser *parser, const Type *result, const Token *name);

#endif
