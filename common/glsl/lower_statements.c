// Statements, and whole shaders, to IR.
#include "common/glsl/lowering.h"

// Once some lanes have jumped away, the rest of the list may be work that nobody needs.
static void lower_in_list(Lowering *lowering, const Node *node) {
    const Value before = lowering->mask;
    lower_statement(lowering, node);
    if (lowering->mask != before) {
        region_open(lowering);
    }
}

static void lower_if(Lowering *lowering, const Node *node) {
    const Value test = *lower_expression(lowering, node->children[0]);
    if (is_constant(lowering->builder, test)) {
        lower_statement(lowering, node->children[test == VALUE_FALSE ? 2 : 1]);
        return;
    }
    Fork fork = fork_start(lowering, test);
    lower_statement(lowering, node->children[1]);
    fork_switch(lowering, &fork);
    lower_statement(lowering, node->children[2]);
    fork_join(lowering, &fork);
}

static Value label_matches(Builder *builder, const Node *node, const Node *label, Value selector) {
    if (label->kind == NODE_CASE) {
        return EMIT(builder, OP_IEQUAL, selector, emit_constant(builder, label->literal.u));
    }
    Value any = VALUE_FALSE;
    for (uint32_t i = 1; i < node->child_count; i++) {
        if (node->children[i]->kind == NODE_CASE) {
            any = EMIT(builder, OP_OR, any,
                       label_matches(builder, node, node->children[i], selector));
        }
    }
    return EMIT(builder, OP_NOT, any);
}

// The lanes that enter here join those that fall through.
static void enter_label(Lowering *lowering, const Target *end, const Node *node, const Node *label,
                        Value selector) {
    Builder *builder = lowering->builder;
    regions_close(lowering, end->region_count);
    const Value falling = lowering->mask;
    const Value matches = label_matches(builder, node, label, selector);
    const Value entering = EMIT(builder, OP_AND, end->entry_mask, matches);
    values_new(lowering, end->value_count / 16); // so that the memory limit bounds this work too
    for (size_t i = 0; i < lowering->values.count; i++) {
        Value *value = &lowering->values.items[i];
        const Value entry = i < end->value_count ? end->entry_values[i] : VALUE_ZERO;
        if (*value != entry) {
            *value = EMIT(builder, OP_SELECT, falling, *value, entry);
        }
    }
    lowering->mask = EMIT(builder, OP_OR, falling, entering);
    region_open(lowering);
}

static void lower_switch(Lowering *lowering, const Node *node) {
    const Value selector = *lower_expression(lowering, node->children[0]);
    const size_t variable_count = lowering->variables.count;
    const Node no_label = {.kind = NODE_DEFAULT};
    bool has_default = false;
    Target end;
    target_open(lowering, &end, JUMP_BREAK);
    lowering->mask = VALUE_FALSE;
    for (uint32_t i = 1; i < node->child_count; i++) {
        const Node *child = node->children[i];
        if (child->kind == NODE_CASE || child->kind == NODE_DEFAULT) {
            has_default |= child->kind == NODE_DEFAULT;
            enter_label(lowering, &end, node, child, selector);
        } else {
            lower_in_list(lowering, child);
        }
    }
    // Lanes that match nothing keep their values, as those of the slots do from the start.
    if (!has_default && (end.escaped || !end.slots)) {
        enter_label(lowering, &end, node, &no_label, selector);
    }
    target_close(lowering, &end);
    variables_pop(lowering, variable_count);
}

static void lower_return(Lowering *lowering, const Node *node) {
    if (node->child_count) {
        const Value *values = lower_expression(lowering, node->children[0]);
        const Variable *result = lowering->function->result;
        for (size_t i = 0; i < result->type->size; i++) {
            lowering->values.items[result->slot + i] = values[i];
        }
    }
    target_jump(lowering, JUMP_RETURN, lowering->mask);
}

static void by_kind(Lowering *lowering, const Node *node) {
    const size_t variable_count = lowering->variables.count;
    const bool reached = lowering->mask != VALUE_FALSE;
    switch (node->kind) {
    case NODE_SEQUENCE:
    case NODE_BLOCK:
        for (uint32_t i = 0; i < node->child_count; i++) {
            lower_in_list(lowering, node->children[i]);
        }
        variables_pop(lowering, node->kind == NODE_BLOCK ? variable_count : SIZE_MAX);
        break;
    case NODE_DECLARE:
        variable_push(lowering, node->variable,
                      reached && node->child_count ? lower_expression(lowering, node->children[0])
                                                   : NULL);
        break;
    case NODE_IF: lower_if(lowering, node); break;
    case NODE_LOOP: lower_loop(lowering, node); break;
    case NODE_SWITCH: lower_switch(lowering, node); break;
    case NODE_BREAK: target_jump(lowering, JUMP_BREAK, lowering->mask); break;
    case NODE_CONTINUE: target_jump(lowering, JUMP_CONTINUE, lowering->mask); break;
    case NODE_RETURN: lower_return(lowering, node); break;
    case NODE_DISCARD: // the lanes run on, so that their neighbours' derivatives stay right
        emit_exactly(lowering->builder,
                     (Operation){.op = OP_DISCARD, .in = {lowering->mask, lowering->outer_mask}});
        break;
    default: lower_expression(lowering, node);
    }
}

void lower_statement(Lowering *lowering, const Node *node) {
    // A later label of a switch can see a variable whose declaration no lane reaches.
    const bool declares = node->kind == NODE_DECLARE || node->kind == NODE_SEQUENCE;
    values_new(lowering, 1); // so that the memory limit bounds even statements that do nothing
    if (lowering->mask != VALUE_FALSE || declares) {
        lowering_deepen(lowering, node);
        by_kind(lowering, node);
        lowering->depth--;
    }
}

static Lowering start_lowering(Builder *builder) {
    return (Lowering){.compiler = builder->compiler,
                      .builder = builder,
                      .mask = VALUE_TRUE,
                      .outer_mask = VALUE_TRUE,
                      .round_cost = emit_constant(builder, 1),
                      .unrolled = 1};
}

Builder *lower_unit(Compiler *compiler, const Unit *unit, OutputRequests outputs, bool all_lanes) {
    Lowering lowering = start_lowering(builder_create(compiler));
    lowering.stage = unit->stage;
    lowering.all_lanes = all_lanes;
    for (size_t i = 0; i < unit->interface.count; i++) {
        if (unit->interface.items[i]->storage == STORAGE_OUT) {
            variable_push(&lowering, unit->interface.items[i], NULL);
        }
    }
    lower_statement(&lowering, unit->globals);
    lower_body(&lowering, unit->main->token, unit->main, NULL);
    for (uint32_t i = 0; i < outputs.count; i++) {
        const OutputRequest *output = &outputs.items[i];
        const Value value = output->variable
                                ? lowering.values.items[output->variable->slot + output->component]
                                : emit_float(lowering.builder, output->otherwise);
        emit_exactly(lowering.builder, (Operation){.op = OP_OUTPUT, .in = {value}, .immediate = i});
    }
    return lowering.builder;
}

const Cell *lower_constant(Builder *builder, const Node *node) {
    if (node->kind == NODE_LITERAL) {
        return &node->literal;
    }
    Lowering lowering = start_lowering(builder);
    const Value *values = lower_expression(&lowering, node);
    Cell *cells = NEW(builder->compiler, Cell, node->type->size);
    for (size_t i = 0; i < node->type->size; i++) {
        cells[i].u = operation_at(builder, values[i])->immediate;
    }
    return cells;
}
