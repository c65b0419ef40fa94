// Control flow as masks: where lanes part, and how their values come together again.
#include "common/glsl/lowering.h"

enum { WORTH_SKIPPING = 12 }; // operations; testing the lanes costs about two

Value emit_slot(Lowering *lowering, Value initial, Value start) {
    return emit_exactly(lowering->builder,
                        (Operation){.op = OP_SLOT, .in = {initial}, .immediate = start});
}

void emit_store(Lowering *lowering, Value slot, Value value, Value lanes) {
    emit_exactly(lowering->builder, (Operation){.op = OP_STORE, .in = {value, lanes, slot}});
}

void region_open(Lowering *lowering) {
    Builder *builder = lowering->builder;
    if (lowering->all_lanes || is_constant(builder, lowering->mask)) {
        return;
    }
    const Operation skip = {.op = OP_SKIP, .in = {lowering->mask, lowering->outer_mask}};
    const Region region = {emit_exactly(builder, skip), lowering->mask, builder->cost};
    APPEND(lowering->compiler, &lowering->regions, region);
}

void regions_close(Lowering *lowering, size_t keep) {
    Builder *builder = lowering->builder;
    while (lowering->regions.count > keep) {
        const Region *region = &lowering->regions.items[--lowering->regions.count];
        if (builder->cost - region->cost_before < WORTH_SKIPPING) {
            operation_at(builder, region->skip)->op = OP_NOTHING;
            continue;
        }
        const Value label =
            emit_exactly(builder, (Operation){.op = OP_LABEL, .immediate = region->skip});
        operation_at(builder, region->skip)->immediate = label;
        builder_end_region(builder, region->skip);
        // Values from in there are only ever picked by a mask, so the mask must be sound.
        lowering->mask = EMIT(builder, OP_AND, region->mask, lowering->mask);
    }
}

void target_open(Lowering *lowering, Target *target, Jump jump) {
    *target = (Target){.outer = lowering->target,
                       .jump = jump,
                       .start = (Value)lowering->builder->code.count,
                       .entry_mask = lowering->mask,
                       .region_count = lowering->regions.count,
                       .value_count = lowering->values.count,
                       .entry_values = values_snapshot(lowering, lowering->values.count)};
    lowering->target = target;
}

static void arrive(Lowering *lowering, Target *target, Value lanes) {
    if (lanes == VALUE_FALSE || target->direct) {
        return;
    }
    if (!target->slots) {
        target->slots = values_new(lowering, target->value_count);
        target->arrived = emit_slot(lowering, VALUE_FALSE, target->start);
    }
    emit_store(lowering, target->arrived, VALUE_TRUE, lanes);
    values_new(lowering, target->value_count / 16); // so that the memory limit bounds this work too
    for (size_t i = 0; i < target->value_count; i++) {
        if (lowering->values.items[i] == target->entry_values[i]) {
            continue;
        }
        if (!target->slots[i]) {
            target->slots[i] = emit_slot(lowering, target->entry_values[i], target->start);
        }
        emit_store(lowering, target->slots[i], lowering->values.items[i], lanes);
    }
}

// `lanes` are some or all of the current path's, and leave it.
void target_jump(Lowering *lowering, Jump jump, Value lanes) {
    Builder *builder = lowering->builder;
    if (lanes == VALUE_FALSE) {
        return;
    }
    lowering->mask = emit_and_not(builder, lowering->mask, lanes);
    bool repeated = false;
    Target *target = lowering->target;
    for (; target->jump != jump; target = target->outer) {
        target->escaped = true;
        repeated |= target->repeats;
        lanes = target->repeats ? EMIT(builder, OP_AND, lanes, target->entry_mask) : lanes;
    }
    if (!repeated && !target->repeats && !target->slots && !target->direct &&
        lanes == target->entry_mask) {
        target->direct = values_snapshot(lowering, target->value_count);
    }
    arrive(lowering, target, lanes);
}

void target_close(Lowering *lowering, Target *target) {
    if (target->slots && !target->repeats) {
        arrive(lowering, target, lowering->mask);
    }
    regions_close(lowering, target->region_count);
    lowering->target = target->outer;
    for (size_t i = 0; i < target->value_count; i++) {
        if (target->direct) {
            lowering->values.items[i] = target->direct[i];
        } else if (target->slots || target->repeats) {
            const Value slot = target->slots ? target->slots[i] : NO_VALUE;
            lowering->values.items[i] = slot ? slot : target->entry_values[i];
        }
    }
    if (!target->escaped) {
        lowering->mask = target->entry_mask;
    } else if (target->slots) {
        lowering->mask = EMIT(lowering->builder, OP_AND, target->entry_mask, target->arrived);
    } else if (target->direct || target->repeats) {
        lowering->mask = target->direct ? target->entry_mask : VALUE_FALSE;
    }
}

Fork fork_start(Lowering *lowering, Value test) {
    const Fork fork = {.test = test,
                       .entry_mask = lowering->mask,
                       .way_mask = EMIT(lowering->builder, OP_AND, lowering->mask, test),
                       .region_count = lowering->regions.count,
                       .value_count = lowering->values.count,
                       .other_values = values_snapshot(lowering, lowering->values.count)};
    lowering->mask = fork.way_mask;
    region_open(lowering);
    return fork;
}

void fork_switch(Lowering *lowering, Fork *fork) {
    fork->first_narrowed = lowering->mask != fork->way_mask;
    regions_close(lowering, fork->region_count);
    fork->first_mask = lowering->mask;
    for (size_t i = 0; i < fork->value_count; i++) {
        const Value first = lowering->values.items[i];
        lowering->values.items[i] = fork->other_values[i];
        fork->other_values[i] = first;
    }
    lowering->mask = fork->way_mask = emit_and_not(lowering->builder, fork->entry_mask, fork->test);
    region_open(lowering);
}

void fork_join(Lowering *lowering, const Fork *fork) {
    Builder *builder = lowering->builder;
    const bool narrowed = fork->first_narrowed || lowering->mask != fork->way_mask;
    regions_close(lowering, fork->region_count);
    const Value test = fork->first_mask == VALUE_FALSE ? VALUE_FALSE
                       : lowering->mask == VALUE_FALSE ? VALUE_TRUE
                                                       : fork->test;
    for (size_t i = 0; i < fork->value_count; i++) {
        Value *value = &lowering->values.items[i];
        if (*value != fork->other_values[i]) {
            *value = EMIT(builder, OP_SELECT, test, fork->other_values[i], *value);
        }
    }
    lowering->mask =
        narrowed ? EMIT(builder, OP_OR, fork->first_mask, lowering->mask) : fork->entry_mask;
}
