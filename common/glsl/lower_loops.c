// Loops. A short one with a known count is unrolled; any other keeps its variables in slots.
#include "common/glsl/lowering.h"

enum { MOST_UNROLLED_ROUNDS = 64, MOST_UNROLLED_NODES = 4096 };

typedef struct Walk {
    Lowering *lowering;
    size_t stamp;
    bool calls_user;
} Walk;

static void mark_root(const Walk *walk, const Node *node) {
    while (node->kind != NODE_VARIABLE) {
        node = node->children[0];
    }
    node->variable->written_in = walk->stamp;
}

static void mark_written(Walk *walk, const Node *node) {
    lowering_deepen(walk->lowering, node);
    values_new(walk->lowering, 1); // so that the memory limit bounds this work too
    if (node->kind == NODE_ASSIGN || node->kind == NODE_POST_ASSIGN) {
        mark_root(walk, node->children[0]);
    }
    Function *function = node->kind == NODE_CALL ? node->function : NULL;
    for (uint32_t i = 0; i < node->child_count; i++) {
        if (function && function->parameters.items[i]->copies_out) {
            mark_root(walk, node->children[i]);
        }
        if (node->children[i]->has_effects) {
            mark_written(walk, node->children[i]);
        }
    }
    if (function && !function->built_in && function->body && function->walked_in != walk->stamp) {
        walk->calls_user = true;
        function->walked_in = walk->stamp;
        mark_written(walk, function->body);
    }
    walk->lowering->depth--;
}

// A flag for each live value: whether `node` may change it.
static bool *find_written(Lowering *lowering, const Node *node, bool *calls_user) {
    bool *written = NEW(lowering->compiler, bool, lowering->values.count);
    Walk walk = {.lowering = lowering, .stamp = ++lowering->compiler->walks};
    mark_written(&walk, node);
    for (size_t i = 0; i < lowering->variables.count; i++) {
        const Variable *variable = lowering->variables.items[i];
        memset(written + variable->slot, variable->written_in == walk.stamp, variable->type->size);
    }
    *calls_user |= walk.calls_user;
    return written;
}

// Runs the test and the step alone, with all that the body changes unknown.
static bool count_rounds(Lowering *lowering, const Node *loop, size_t most, size_t *rounds) {
    Node *const *parts = loop->children;
    bool calls_user = false, ignored = false;
    find_written(lowering, parts[LOOP_TEST], &calls_user);
    find_written(lowering, parts[LOOP_STEP], &calls_user);
    if (calls_user || parts[LOOP_PREPARE]->kind != NODE_SEQUENCE ||
        parts[LOOP_END_TEST]->kind != NODE_LITERAL) {
        return false;
    }
    const bool *written = find_written(lowering, parts[LOOP_BODY], &ignored);
    const Value *before = values_snapshot(lowering, lowering->values.count);
    const Value unknown = emit_slot(lowering, VALUE_ZERO, (Value)lowering->builder->code.count);
    Value test = VALUE_TRUE;
    for (*rounds = 0; *rounds <= most; ++*rounds) {
        values_new(lowering, lowering->values.count / 16); // counts against the limit
        for (size_t i = 0; i < lowering->values.count; i++) {
            lowering->values.items[i] = written[i] ? unknown : lowering->values.items[i];
        }
        test = *lower_expression(lowering, parts[LOOP_TEST]);
        if (test != VALUE_TRUE) {
            break;
        }
        lower_statement(lowering, parts[LOOP_STEP]);
    }
    for (size_t i = 0; i < lowering->values.count; i++) {
        lowering->values.items[i] = before[i];
    }
    return test == VALUE_FALSE && !parts[LOOP_TEST]->has_effects;
}

static void leave_unless(Lowering *lowering, const Node *test) {
    if (lowering->mask != VALUE_FALSE) {
        const Value before = lowering->mask;
        const Value holds = *lower_expression(lowering, test);
        target_jump(lowering, JUMP_BREAK, emit_and_not(lowering->builder, before, holds));
        lowering->mask = EMIT(lowering->builder, OP_AND, before, holds);
    }
}

static void lower_body_and_step(Lowering *lowering, const Node *loop) {
    const Value before = lowering->mask;
    Target next_round;
    target_open(lowering, &next_round, JUMP_CONTINUE);
    lower_statement(lowering, loop->children[LOOP_BODY]);
    target_close(lowering, &next_round);
    if (lowering->mask != before) {
        region_open(lowering);
    }
    lower_statement(lowering, loop->children[LOOP_STEP]);
    leave_unless(lowering, loop->children[LOOP_END_TEST]);
}

static void unroll(Lowering *lowering, const Node *loop, size_t rounds) {
    const size_t outer = lowering->unrolled;
    lowering->unrolled *= max_size(rounds, 1);
    Target end;
    target_open(lowering, &end, JUMP_BREAK);
    for (size_t round = 0; round < rounds && lowering->mask != VALUE_FALSE; round++) {
        lower_body_and_step(lowering, loop);
    }
    target_close(lowering, &end);
    lowering->unrolled = outer;
}

static Value carried_slot(Lowering *lowering, Value initial, Value start) {
    const Value slot = emit_slot(lowering, initial, start);
    operation_at(lowering->builder, slot)->carried = true;
    return slot;
}

// Gives each slot its value for the next round, all at once.
static void store_carried(Lowering *lowering, const Value *slots, size_t count) {
    Builder *builder = lowering->builder;
    Value *next = values_snapshot(lowering, count);
    for (size_t i = 0; i < count; i++) {
        if (slots[i] && next[i] != slots[i] && operation_at(builder, next[i])->op == OP_SLOT) {
            next[i] = emit_exactly(builder, (Operation){.op = OP_COPY, .in = {next[i]}});
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (slots[i] && next[i] != slots[i]) {
            emit_store(lowering, slots[i], next[i], VALUE_TRUE);
        }
    }
}

static void repeat(Lowering *lowering, const Node *loop) {
    Builder *builder = lowering->builder;
    const Lowering outer = *lowering;
    bool ignored = false;
    const bool *written = find_written(lowering, loop, &ignored);
    const Value entering = EMIT(builder, OP_AND, outer.outer_mask, outer.mask);
    Target end;
    target_open(lowering, &end, JUMP_BREAK);
    end.repeats = true;
    const Value start = emit_exactly(builder, (Operation){.op = OP_LOOP});
    Value *slots = values_new(lowering, end.value_count);
    for (size_t i = 0; i < end.value_count; i++) {
        if (written[i]) {
            lowering->values.items[i] = slots[i] =
                carried_slot(lowering, end.entry_values[i], start);
        }
    }
    const Value running =
        carried_slot(lowering, lowering->all_lanes ? entering : VALUE_TRUE, start);
    const Value cost = carried_slot(lowering, outer.round_cost, start);
    lowering->mask = running;
    lowering->outer_mask = entering;
    lowering->round_cost = cost;

    lower_statement(lowering, loop->children[LOOP_PREPARE]);
    leave_unless(lowering, loop->children[LOOP_TEST]);
    if (lowering->mask != running) {
        region_open(lowering);
    }
    lower_body_and_step(lowering, loop);
    regions_close(lowering, end.region_count);
    variables_pop(lowering, outer.variables.count);

    emit_store(lowering, running, lowering->mask, VALUE_TRUE);
    store_carried(lowering, slots, end.value_count);
    emit_store(lowering, cost, EMIT(builder, OP_IADD, cost, outer.round_cost), VALUE_TRUE);
    const Value last = emit_exactly(
        builder,
        (Operation){.op = OP_REPEAT, .in = {running, entering, cost}, start, .token = loop->token});
    operation_at(builder, start)->immediate = last;
    builder_end_region(builder, start);
    lowering->outer_mask = outer.outer_mask;
    lowering->round_cost = outer.round_cost;
    target_close(lowering, &end);
}

void lower_loop(Lowering *lowering, const Node *node) {
    const size_t most =
        min_size(MOST_UNROLLED_ROUNDS, MOST_UNROLLED_NODES / node->weight) / lowering->unrolled;
    size_t rounds;
    if (count_rounds(lowering, node, max_size(most, 1), &rounds)) {
        unroll(lowering, node, rounds);
    } else {
        repeat(lowering, node);
    }
}
