// What the parts of the lowering share: paths.c, places.c and lower_*.c.
#ifndef COMMON_GLSL_LOWERING_H
#define COMMON_GLSL_LOWERING_H

#include "common/glsl/lower.h"

typedef enum Jump { JUMP_BREAK, JUMP_CONTINUE, JUMP_RETURN } Jump;

// The end of a statement that lanes can jump to. They leave their variables in slots there, and
// wait for the others.
typedef struct Target Target;
struct Target {
    Target *outer;
    Jump jump;
    bool repeats; // it ends a loop that was not unrolled
    bool escaped; // some lanes jump further out
    Value start;
    Value entry_mask;
    size_t region_count;
    size_t value_count;
    const Value *entry_values;
    Value *slots;        // by value, made when first needed; NULL until a lane arrives
    Value arrived;       // a slot that is true for the lanes that have
    const Value *direct; // in place of those two, if all lanes came by one jump
};

// Work that is jumped over when no lane needs it. What it computes is then left undefined.
typedef struct Region {
    Value skip;
    Value mask;
    size_t cost_before;
} Region;

typedef struct Lowering {
    Compiler *compiler;
    Builder *builder;
    Stage stage;
    bool all_lanes; // see lower_unit

    LIST(Value) values;         // the components of the live variables, as a stack
    LIST(Variable *) variables; // the same by variable

    // A lane is on the current path if both hold. `mask` starts afresh in each call and loop, so
    // that control flow which is the same for all lanes in there stays scalar.
    Value mask, outer_mask;
    Target *target;
    LIST(Region) regions;

    const Function *function;
    Value round_cost; // how many rounds the loops around have made, multiplied together
    size_t unrolled;  // the same for those that were unrolled
    size_t depth;
} Lowering;

// paths.c
void region_open(Lowering *lowering);
void regions_close(Lowering *lowering, size_t keep);

void target_open(Lowering *lowering, Target *target, Jump jump);
void target_jump(Lowering *lowering, Jump jump, Value lanes);
void target_close(Lowering *lowering, Target *target);

// Two ways that join again: fork_start, the first way, fork_switch, the second, fork_join.
typedef struct Fork {
    Value test;
    Value entry_mask, way_mask, first_mask;
    bool first_narrowed;
    size_t region_count, value_count;
    Value *other_values;
} Fork;

Fork fork_start(Lowering *lowering, Value test);
void fork_switch(Lowering *lowering, Fork *fork);
void fork_join(Lowering *lowering, const Fork *fork);

Value emit_slot(Lowering *lowering, Value initial, Value start);
void emit_store(Lowering *lowering, Value slot, Value value, Value lanes);

// places.c
typedef enum Home {
    HOME_VALUES,
    HOME_TEMPORARY,
    HOME_CONSTANT,
    HOME_UNIFORM,
    HOME_PER_DRAW,
    HOME_INPUT,
} Home;

// Some components of a variable or of a temporary.
typedef struct Place {
    const Type *type;
    Home home;
    const Variable *variable;
    const Value *temporary;
    uint32_t offset;
    bool swizzled;
    uint8_t swizzle[4];
    Value shift; // added to `offset` at run time, or NO_VALUE
    // What `shift` can be.
    const uint32_t *shifts;
    size_t shift_count;
} Place;

Place lower_place(Lowering *lowering, const Node *node);
const Value *place_read(Lowering *lowering, const Place *place);
void place_write(Lowering *lowering, const Place *place, const Value *values);

// `values` may be NULL, for zeros.
void variable_push(Lowering *lowering, Variable *variable, const Value *values);
// Drops all but the first `keep` variables.
void variables_pop(Lowering *lowering, size_t keep);

// lower_expressions.c
const Value *lower_expression(Lowering *lowering, const Node *node);
// Inlines a call, and leaves the parameters' last values in `arguments`.
const Value *lower_body(Lowering *lowering, const Token *at, Function *function,
                        const Value **arguments);
void lowering_deepen(Lowering *lowering, const Node *node);

// lower_statements.c
void lower_statement(Lowering *lowering, const Node *node);
// lower_loops.c
void lower_loop(Lowering *lowering, const Node *node);

static inline Value *values_new(Lowering *lowering, size_t count) {
    return NEW(lowering->compiler, Value, count);
}

static inline Value *values_snapshot(Lowering *lowering, size_t count) {
    return compiler_copy(lowering->compiler, lowering->values.items, count * sizeof(Value));
}

static inline Value emit_and_not(Builder *builder, Value a, Value b) {
    const Value inverse = EMIT(builder, OP_NOT, b);
    return EMIT(builder, OP_AND, a, inverse);
}

#endif
