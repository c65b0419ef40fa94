// What every phase of the compiler shares: memory, names, tokens and errors.
//
// All memory comes from arenas, so an error simply jumps out of whatever phase found it.
#ifndef COMMON_GLSL_COMPILER_H
#define COMMON_GLSL_COMPILER_H

#include "common/base/arena.h"
#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/list.h"

#include <setjmp.h>

// The limits that docs/shaders.md states.
enum {
    GLSL_MAX_FILE_BYTES = 4 << 20,
    GLSL_MAX_TOKENS = 1 << 20,     // read or made by macros, in one stage
    GLSL_MAX_NESTING = 256,        // of brackets, statements, macros and #if
    GLSL_MAX_INCLUDE_DEPTH = 32,   // of files within files
    GLSL_MAX_DEPTH = 2048,         // of an expression tree, and of calls with all that they hold
    GLSL_MAX_COMPONENTS = 1 << 16, // in one variable, and in all uniforms together
    GLSL_MAX_OPERATIONS = 1 << 18, // after inlining and unrolling
    GLSL_MAX_MEMORY = 128 << 20,   // every step allocates, so this also bounds the time
};

typedef enum Stage { STAGE_VERTEX, STAGE_FRAGMENT, STAGE_COUNT } Stage;

typedef struct SourceFile {
    const char *name;
    const char *text; // ends with a 0
} SourceFile;

// The user's names and those inside built-in functions never see each other.
typedef enum NameSpace { SPACE_USER, SPACE_LIBRARY, SPACE_COUNT } NameSpace;

// The text of a token, stored once, so that names compare by address.
typedef struct Name Name;
struct Name {
    Name *next; // in its hash bucket
    struct Macro *macro;
    struct Symbol *symbols[SPACE_COUNT]; // innermost first
    char text[];
};

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING, // only #include takes one
    TOKEN_SIGN,   // an operator, a bracket, or a character that GLSL has no use for
} TokenKind;

// What the parser found a token to be, for those who print the shader in another dialect.
typedef enum TokenRole {
    ROLE_PLAIN,
    ROLE_USER_NAME,
    ROLE_BUILT_IN_CALL,
    ROLE_QUALIFIER,     // of precision, layout, interpolation or an input or output
    ROLE_BLOCK_NAME,    // of an interface block with an instance name, which acts as a struct
    ROLE_REPEATED_NAME, // of a uniform, input or output that another file declared already
} TokenRole;

typedef struct Token {
    Name *name;
    const SourceFile *file;
    uint32_t offset; // in the file's text; for what a macro made, that of the macro's use
    uint32_t line;   // as __LINE__ counts it, before any #line
    uint8_t kind;    // TokenKind
    uint8_t role;    // TokenRole
    bool starts_line, after_space;
    bool needs_uniform; // starts a member of a uniform block that has no instance name
    bool spent;         // met inside the macro of its own name, and so never expanded
} Token;

typedef LIST(Token) Tokens;

enum { NAME_BUCKETS = 4096 };

typedef struct Compiler {
    Arena *arena; // where compiler_alloc takes from
    rast_error *error;
    jmp_buf escape;
    const Token *place;       // blamed when the shader as a whole is too large; may be NULL
    LIST(const char *) files; // the paths that were read
    size_t walks; // over the syntax tree so far, each of which marks what it meets with its number
    Name *names[NAME_BUCKETS];
} Compiler;

// Sets the error to "file:line:column: message", the source line and a mark under the column.
void report_at(rast_error *error, const Token *at, const char *message);

// Reports the same, and leaves through `escape`. `at` may be NULL.
_Noreturn void compiler_fail(Compiler *compiler, const Token *at, const char *format, ...)
    PRINTF_LIKE(3);

// Returns `memory`, unless an allocation failed and it is NULL.
const void *compiler_check(Compiler *compiler, const void *memory);

// Zeroed, and never NULL.
void *compiler_alloc(Compiler *compiler, size_t size);
void *compiler_copy(Compiler *compiler, const void *data, size_t size);
char *compiler_format(Compiler *compiler, const char *format, ...) PRINTF_LIKE(2);
Name *compiler_name(Compiler *compiler, const char *text, size_t length);

#define NEW(compiler, Type, count) ((Type *)compiler_alloc(compiler, sizeof(Type) * (count)))

// Appends to a LIST whose items live in the arena.
#define APPEND(compiler, list, ...)                                                                \
    ((list)->items = compiler_make_room(compiler, (list)->items, (list)->count, &(list)->capacity, \
                                        sizeof *(list)->items),                                    \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

void *compiler_make_room(Compiler *compiler, void *items, size_t count, size_t *capacity,
                         size_t item_size);

static inline bool token_is(const Token *token, const char *text) {
    return token->name->text[0] == text[0] && strcmp(token->name->text, text) == 0;
}

// `words` are separated by single spaces.
bool token_is_one_of(const Token *token, const char *words) __attribute__((nonnull));

#endif
