#include "common/glsl/optimise.h"

// Who reads each value. A slot counts as reading the stores to it.
typedef struct Readers {
    uint32_t *first; // by value, into `list`; and one more for the end
    Value *list;
} Readers;

typedef struct Optimiser {
    Builder *builder;
    Value count;
    Facts *facts;
    Value *stack; // room for every value
} Optimiser;

// Stores are found from their slot, through this chain.
static Value *chain_stores(const Optimiser *optimiser) {
    Value *next = NEW(optimiser->builder->compiler, Value, optimiser->count);
    for (Value value = 1; value < optimiser->count; value++) {
        const Operation *operation = operation_at(optimiser->builder, value);
        if (operation->op == OP_STORE) {
            next[value] = next[operation->in[2]];
            next[operation->in[2]] = value;
        }
    }
    return next;
}

static void need(Optimiser *optimiser, Value value, size_t *waiting) {
    if (value && !optimiser->facts[value].needed) {
        optimiser->facts[value].needed = true;
        optimiser->stack[(*waiting)++] = value;
    }
}

static void find_needed(Optimiser *optimiser) {
    const Value *next_store = chain_stores(optimiser);
    size_t waiting = 0;
    for (Value value = 1; value < optimiser->count; value++) {
        if (operation_at(optimiser->builder, value)->op >= OP_SKIP) {
            need(optimiser, value, &waiting);
        }
    }
    while (waiting) {
        const Value value = optimiser->stack[--waiting];
        const Operation *operation = operation_at(optimiser->builder, value);
        for (size_t i = 0; i < op_operand_count(operation->op); i++) {
            optimiser->facts[operation->in[i]].uses++;
            need(optimiser, operation->in[i], &waiting);
        }
        need(optimiser, next_store[value], &waiting);
        for (Value channel = 1; op_samples(operation->op) && channel <= 4; channel++) {
            need(optimiser, value + channel, &waiting);
        }
    }
}

// The first call counts the readers, and the second fills in the list.
static void list_readers(const Optimiser *optimiser, Readers *readers) {
    for (Value value = 1; value < optimiser->count; value++) {
        const Operation *operation = operation_at(optimiser->builder, value);
        for (size_t i = 0; optimiser->facts[value].needed && i < op_operand_count(operation->op);
             i++) {
            const bool into_slot = operation->op == OP_STORE && i == 2;
            uint32_t *first = &readers->first[into_slot ? value : operation->in[i]];
            if (readers->list) {
                readers->list[--*first] = into_slot ? operation->in[i] : value;
            } else {
                ++*first;
            }
        }
    }
}

static Readers find_readers(const Optimiser *optimiser) {
    Compiler *compiler = optimiser->builder->compiler;
    Readers readers = {.first = NEW(compiler, uint32_t, optimiser->count + 1)};
    list_readers(optimiser, &readers);
    for (Value value = 1; value <= optimiser->count; value++) {
        readers.first[value] += readers.first[value - 1];
    }
    readers.list = NEW(compiler, Value, readers.first[optimiser->count]);
    list_readers(optimiser, &readers);
    return readers;
}

// Marks all that depends on what is marked.
static void spread(const Optimiser *optimiser, const Readers *readers, bool *marked) {
    size_t waiting = 0;
    for (Value value = 1; value < optimiser->count; value++) {
        if (marked[value]) {
            optimiser->stack[waiting++] = value;
        }
    }
    while (waiting) {
        const Value value = optimiser->stack[--waiting];
        for (uint32_t i = readers->first[value]; i < readers->first[value + 1]; i++) {
            if (!marked[readers->list[i]]) {
                marked[readers->list[i]] = true;
                optimiser->stack[waiting++] = readers->list[i];
            }
        }
    }
}

static void find_varying(const Optimiser *optimiser, const Readers *readers) {
    bool *varies = NEW(optimiser->builder->compiler, bool, optimiser->count);
    for (Value value = 1; value < optimiser->count; value++) {
        const Op op = operation_at(optimiser->builder, value)->op;
        varies[value] = op == OP_INPUT || op == OP_DFDX || op == OP_DFDY || op_samples(op);
    }
    spread(optimiser, readers, varies);
    for (Value value = 1; value < optimiser->count; value++) {
        optimiser->facts[value].varies = varies[value];
    }
}

// Whether the lanes may disagree about the skip or loop that ends here.
static bool region_diverges(const Optimiser *optimiser, uint32_t end) {
    const Operation *jump = operation_at(optimiser->builder, end - 1);
    jump = jump->op == OP_LABEL ? operation_at(optimiser->builder, jump->immediate) : jump;
    return optimiser->facts[jump->in[0]].varies || optimiser->facts[jump->in[1]].varies;
}

// Whether lanes that do not count may get a wrong value here. They do not hold up a skip or keep a
// loop going, so that is so wherever a choice that differs between lanes has such a jump in it.
static bool may_go_astray(const Optimiser *optimiser, Value value) {
    const Operation *operation = operation_at(optimiser->builder, value);
    if (!optimiser->facts[value].needed || !optimiser->facts[value].varies) {
        return false;
    }
    if (operation->op == OP_STORE) {
        return operation->region_end && optimiser->facts[operation->in[1]].varies;
    }
    for (size_t i = 0; i < op_operand_count(operation->op); i++) {
        const uint32_t end = operation_at(optimiser->builder, operation->in[i])->region_end;
        if (end && end <= value && operation->op != OP_SLOT && region_diverges(optimiser, end)) {
            return true;
        }
    }
    return false;
}

static bool derivatives_go_astray(const Optimiser *optimiser, const Readers *readers) {
    bool *astray = NEW(optimiser->builder->compiler, bool, optimiser->count);
    for (Value value = 1; value < optimiser->count; value++) {
        astray[value] = may_go_astray(optimiser, value);
    }
    spread(optimiser, readers, astray);
    for (Value value = 1; value < optimiser->count; value++) {
        const Op op = operation_at(optimiser->builder, value)->op;
        if (astray[value] && (op == OP_DFDX || op == OP_DFDY || op == OP_TEXTURE)) {
            return true;
        }
    }
    return false;
}

enum { EITHER = -1 };

// `outer`, with `inner` as one operand, is `fused` on inner's operands and then outer's others.
static const struct Fusion {
    Op outer, inner;
    int operand;
    Op fused;
} FUSIONS[] = {
    {OP_ADD, OP_MUL, EITHER, OP_MUL_ADD},    {OP_ADD, OP_GAP_MUL, EITHER, OP_GAP_MUL_ADD},
    {OP_SUB, OP_MUL, 0, OP_MUL_SUB},         {OP_SUB, OP_MUL, 1, OP_SUB_MUL},
    {OP_MUL, OP_SUB, EITHER, OP_GAP_MUL},    {OP_MUL, OP_ADD, EITHER, OP_SUM_MUL},
    {OP_MUL, OP_MUL, EITHER, OP_MUL_MUL},    {OP_MUL_ADD, OP_MUL, 2, OP_DOT2},
    {OP_MIN, OP_MAX, 0, OP_CLAMP},           {OP_SELECT, OP_LESS, 0, OP_SELECT_LESS},
    {OP_SIN, OP_MUL_ADD, 0, OP_SIN_MUL_ADD}, {OP_COS, OP_MUL_ADD, 0, OP_COS_MUL_ADD},
    {OP_SQRT, OP_DOT2, 0, OP_LENGTH2},       {OP_AND, OP_NOT, EITHER, OP_NOT_AND},
};

static bool try_fusion(Optimiser *optimiser, Value value, const struct Fusion *fusion, int operand,
                       Value block_start) {
    Operation *outer = operation_at(optimiser->builder, value);
    const Value from = outer->in[operand];
    const Operation *inner = operation_at(optimiser->builder, from);
    Facts *facts = optimiser->facts;
    if (inner->op != fusion->inner || (fusion->operand != EITHER && fusion->operand != operand) ||
        facts[from].uses != 1 || facts[from].varies != facts[value].varies ||
        inner->invariant != outer->invariant || from < block_start) {
        return false;
    }
    Operation fused = *outer;
    size_t count = op_operand_count(inner->op);
    memcpy(fused.in, inner->in, sizeof fused.in);
    for (int i = 0; i < (int)op_operand_count(outer->op); i++) {
        if (i != operand) {
            fused.in[count++] = outer->in[i];
        }
    }
    fused.op = fusion->fused;
    *outer = fused;
    facts[from].needed = false;
    return true;
}

static void fuse(Optimiser *optimiser) {
    Value block_start = 0;
    for (Value value = 1; value < optimiser->count; value++) {
        const Operation *operation = operation_at(optimiser->builder, value);
        if (!optimiser->facts[value].needed) {
            continue;
        }
        block_start = operation->op >= OP_STORE ? value : block_start;
        for (size_t i = 0; i < COUNT_OF(FUSIONS); i++) {
            for (int operand = 0; operand < 3 && operation->op == FUSIONS[i].outer; operand++) {
                try_fusion(optimiser, value, &FUSIONS[i], operand, block_start);
            }
        }
    }
}

Facts *optimise(Builder *builder, bool all_lanes) {
    const Value count = (Value)builder->code.count;
    Optimiser optimiser = {builder, count, NEW(builder->compiler, Facts, count),
                           NEW(builder->compiler, Value, count)};
    find_needed(&optimiser);
    const Readers readers = find_readers(&optimiser);
    find_varying(&optimiser, &readers);
    if (!all_lanes && derivatives_go_astray(&optimiser, &readers)) {
        return NULL;
    }
    fuse(&optimiser);
    return optimiser.facts;
}
