// Variables, and reading and writing parts of them.
#include "common/glsl/lowering.h"

enum { LEAST_TABLE = 3 }; // choices among constants from which a look-up beats selects

void variable_push(Lowering *lowering, Variable *variable, const Value *values) {
    variable->slot = (uint32_t)lowering->values.count;
    APPEND(lowering->compiler, &lowering->variables, variable);
    values = values ? values : values_new(lowering, variable->type->size);
    for (size_t i = 0; i < variable->type->size; i++) {
        APPEND(lowering->compiler, &lowering->values, values[i] ? values[i] : VALUE_ZERO);
    }
}

void variables_pop(Lowering *lowering, size_t keep) {
    while (lowering->variables.count > keep) {
        lowering->values.count -=
            lowering->variables.items[--lowering->variables.count]->type->size;
    }
}

static Home home_of(const Variable *variable) {
    switch (variable->storage) {
    case STORAGE_UNIFORM: return variable->draw_cells ? HOME_PER_DRAW : HOME_UNIFORM;
    case STORAGE_IN: return HOME_INPUT;
    default: return variable->constant ? HOME_CONSTANT : HOME_VALUES;
    }
}

static uint32_t component_offset(const Place *place, uint32_t component) {
    return place->swizzled ? place->swizzle[component] : component;
}

// An index out of range takes the nearest element.
static void index_place(Lowering *lowering, Place *place, Value index, Scalar scalar) {
    Builder *builder = lowering->builder;
    const uint32_t length = type_length(place->type);
    const uint32_t stride = type_indexed(place->type)->size;
    const Value last = emit_constant(builder, length - 1);
    const Value negative =
        scalar == SCALAR_UINT ? EMIT(builder, OP_ILESS, index, VALUE_ZERO) : VALUE_FALSE;
    index = EMIT(builder, OP_SELECT, negative, last, index);
    index = EMIT(builder, OP_IMAX, index, VALUE_ZERO);
    index = EMIT(builder, OP_IMIN, index, last);
    if (is_constant(builder, index)) {
        place->offset += component_offset(place, operation_at(builder, index)->immediate) * stride;
        return;
    }
    Value shift = EMIT(builder, OP_IMUL, index, emit_constant(builder, stride));
    for (uint32_t i = 0; place->swizzled && i < length; i++) {
        const Value here = EMIT(builder, OP_IEQUAL, index, emit_constant(builder, i));
        shift = EMIT(builder, OP_SELECT, here, emit_constant(builder, place->swizzle[i]), shift);
    }
    place->shift = place->shift ? EMIT(builder, OP_IADD, place->shift, shift) : shift;
    if (place->home == HOME_UNIFORM) {
        return;
    }
    uint32_t *shifts = NEW(lowering->compiler, uint32_t, place->shift_count * length);
    for (size_t i = 0; i < place->shift_count * length; i++) {
        shifts[i] =
            place->shifts[i / length] + component_offset(place, (uint32_t)(i % length)) * stride;
    }
    place->shifts = shifts;
    place->shift_count *= length;
}

Place lower_place(Lowering *lowering, const Node *node) {
    static const uint32_t no_shift = 0;
    Place place = {.type = node->type, .shifts = &no_shift, .shift_count = 1};
    if (node->kind == NODE_VARIABLE) {
        place.home = home_of(node->variable);
        place.variable = node->variable;
        return place;
    }
    if (node->kind < NODE_FIELD || node->kind > NODE_INDEX) {
        place.home = HOME_TEMPORARY;
        place.temporary = lower_expression(lowering, node);
        return place;
    }
    lowering_deepen(lowering, node);
    place = lower_place(lowering, node->children[0]);
    if (node->kind == NODE_FIELD) {
        place.offset += node->offset;
    } else if (node->kind == NODE_INDEX) {
        const Node *index = node->children[1];
        index_place(lowering, &place, *lower_expression(lowering, index), index->type->scalar);
        place.swizzled = false;
    } else {
        const Place whole = place;
        for (uint32_t i = 0; i < node->type->size; i++) {
            place.swizzle[i] = (uint8_t)component_offset(&whole, node->swizzle[i]);
        }
        place.swizzled = true;
    }
    place.type = node->type;
    lowering->depth--;
    return place;
}

static Value emit_numbered(Lowering *lowering, Op op, uint32_t number, Value shift) {
    return emit(lowering->builder, (Operation){.op = op, .in = {shift}, .immediate = number});
}

static Value read_cell(Lowering *lowering, const Place *place, uint32_t offset) {
    const Variable *variable = place->variable;
    switch (place->home) {
    case HOME_TEMPORARY: return place->temporary[offset];
    case HOME_CONSTANT: return emit_constant(lowering->builder, variable->constant[offset].u);
    case HOME_INPUT: return emit_numbered(lowering, OP_INPUT, variable->address + offset, NO_VALUE);
    case HOME_PER_DRAW:
        if (!variable->draw_cells[offset]) {
            return emit_numbered(lowering, OP_UNIFORM, variable->address + offset, VALUE_ZERO);
        }
        // A vertex shader runs on one draw at a time, and a fragment shader on several.
        return emit_numbered(lowering, lowering->stage == STAGE_VERTEX ? OP_DRAW_INPUT : OP_INPUT,
                             variable->draw_cells[offset] - 1U, NO_VALUE);
    default: return lowering->values.items[variable->slot + offset];
    }
}

// NO_VALUE unless every choice is a constant.
static Value read_from_table(Lowering *lowering, const Place *place, const Value *choices) {
    Builder *builder = lowering->builder;
    uint32_t size = 0;
    for (size_t i = 0; i < place->shift_count; i++) {
        if (!is_constant(builder, choices[i])) {
            return NO_VALUE;
        }
        size = (uint32_t)max_size(size, place->shifts[i] + 1);
    }
    const uint32_t start = (uint32_t)builder->tables.count;
    for (size_t i = 0; i < size; i++) {
        APPEND(lowering->compiler, &builder->tables, (Cell){0});
    }
    for (size_t i = 0; i < place->shift_count; i++) {
        builder->tables.items[start + place->shifts[i]].u =
            operation_at(builder, choices[i])->immediate;
    }
    return emit_numbered(lowering, OP_TABLE, start, place->shift);
}

static Value is_shifted_by(Lowering *lowering, const Place *place, size_t choice) {
    const Value shift = emit_constant(lowering->builder, place->shifts[choice]);
    return place->shift ? EMIT(lowering->builder, OP_IEQUAL, place->shift, shift) : VALUE_TRUE;
}

static Value read_component(Lowering *lowering, const Place *place, uint32_t offset) {
    Builder *builder = lowering->builder;
    if (place->home == HOME_UNIFORM) {
        return emit_numbered(lowering, OP_UNIFORM, place->variable->address + offset,
                             place->shift ? place->shift : VALUE_ZERO);
    }
    if (!place->shift) {
        return read_cell(lowering, place, offset);
    }
    Value *choices = values_new(lowering, place->shift_count);
    for (size_t i = 0; i < place->shift_count; i++) {
        choices[i] = read_cell(lowering, place, offset + place->shifts[i]);
    }
    Value value =
        place->shift_count >= LEAST_TABLE ? read_from_table(lowering, place, choices) : NO_VALUE;
    if (value) {
        return value;
    }
    value = choices[0];
    for (size_t i = 1; i < place->shift_count; i++) {
        value = EMIT(builder, OP_SELECT, is_shifted_by(lowering, place, i), choices[i], value);
    }
    return value;
}

const Value *place_read(Lowering *lowering, const Place *place) {
    Value *values = values_new(lowering, place->type->size);
    for (uint32_t i = 0; i < place->type->size; i++) {
        values[i] = read_component(lowering, place, place->offset + component_offset(place, i));
    }
    return values;
}

void place_write(Lowering *lowering, const Place *place, const Value *values) {
    values_new(lowering, place->shift_count * place->type->size); // counts against the limit
    for (size_t choice = 0; choice < place->shift_count; choice++) {
        const Value here = is_shifted_by(lowering, place, choice);
        Value *first =
            &lowering->values.items[place->variable->slot + place->offset + place->shifts[choice]];
        for (uint32_t i = 0; i < place->type->size; i++) {
            Value *value = first + component_offset(place, i);
            *value = EMIT(lowering->builder, OP_SELECT, here, values[i], *value);
        }
    }
}
