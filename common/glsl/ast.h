// The syntax tree of one stage, with names resolved, types checked and conversions made explicit.
#ifndef COMMON_GLSL_AST_H
#define COMMON_GLSL_AST_H

#include "common/glsl/ir.h"
#include "common/glsl/operators.h"
#include "common/glsl/types.h"

typedef struct Node Node;

typedef enum Storage { STORAGE_LOCAL, STORAGE_UNIFORM, STORAGE_IN, STORAGE_OUT } Storage;

typedef struct Variable {
    const Token *token;
    const Type *type;
    Storage storage;
    bool read_only;
    bool copies_in, copies_out; // a parameter
    bool flat;
    bool used;
    int32_t location;
    // The interface block that it is the instance of or, if there is none, a member of; or NULL.
    const Type *block;
    const Cell *constant; // the value of a constant, or a uniform's default; else NULL

    // Set by the linker. Where a uniform starts among the uniforms' cells, or an input among the
    // stage's inputs.
    uint32_t address;
    // By component of a uniform, 1 + the input that it arrives as instead, or 0. NULL if all are 0.
    uint8_t *draw_cells;

    // For the lowering: where it is among the live values, and the last walk that saw it written.
    uint32_t slot;
    size_t written_in;
} Variable;

typedef struct Function Function;
struct Function {
    const Token *token;
    Function *next_overload;
    Variable *result;
    LIST(Variable *) parameters;
    const Node *body; // NULL until it is defined, and for a function that is one operation
    Op op;
    bool built_in;
    bool each;   // written for scalars, and applied to each component of vectors
    bool varies; // a texture function or derivative, which is never a constant

    // For the lowering.
    bool running;
    size_t walked_in;
};

typedef enum NodeKind {
    // Expressions.
    NODE_LITERAL,
    NODE_VARIABLE,
    NODE_FIELD,     // of [0], at `offset`
    NODE_SWIZZLE,   // of [0]
    NODE_INDEX,     // [0] at [1]
    NODE_CONSTRUCT, // also a conversion
    NODE_CALL,
    NODE_NEGATE,
    NODE_INVERT, // ! and ~
    NODE_BINARY,
    NODE_ASSIGN,      // [0] op= [1]; also prefix ++ and --
    NODE_POST_ASSIGN, // the same, but gives the value from before
    NODE_CHOICE,      // [0] ? [1] : [2]
    NODE_COMMA,
    // Statements. An expression is one too.
    NODE_SEQUENCE,
    NODE_BLOCK,   // a sequence with a scope
    NODE_DECLARE, // `variable`, set to [0] if there is one
    NODE_IF,      // [0] then [1] else [2]
    NODE_LOOP,    // children by LoopPart
    NODE_SWITCH,  // on [0]; the statements and labels follow
    NODE_CASE,    // `literal`
    NODE_DEFAULT,
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN, // [0] if there is one
    NODE_DISCARD,
} NodeKind;

// One round runs these in order. The two tests are expressions, and each part is always there.
typedef enum LoopPart {
    LOOP_PREPARE, // declares the variable of `while (bool b = ...)`
    LOOP_TEST,
    LOOP_BODY,
    LOOP_STEP,
    LOOP_END_TEST, // of do-while
    LOOP_PARTS,
} LoopPart;

struct Node {
    NodeKind kind;
    Operator op;
    const Token *token;
    const Type *type; // void for a statement
    Node **children;
    uint32_t child_count;
    uint32_t depth;
    uint32_t weight; // the nodes in it and in the functions that it calls, up to a ceiling
    bool constant;
    bool has_effects; // it assigns, or calls a function of the user's
    union {
        Cell literal;
        Variable *variable;
        Function *function;
        uint32_t offset;
        uint8_t swizzle[4];
    };
};

typedef struct Unit {
    Stage stage;
    Tokens predeclared, tokens;
    LIST(Variable *) interface; // uniforms, inputs and outputs, the gl_ ones too
    const Node *globals;        // declares the other global variables
    Function *main;
    bool indexes_samplers; // with something other than a constant
    bool discards;
} Unit;

#endif
