// Puts the needed operations in order and gives them registers, by a linear scan.
#include "common/glsl/optimise.h"

// Registers in use at once beyond which a batch is halved, to keep them in the first-level cache.
enum { CACHED_VECTORS = 1024, LEAST_USUAL_BATCH = 8 };

typedef struct Life {
    uint32_t first, last; // places in the order
    uint32_t last_read;   // so far, whatever loops there are
    uint32_t number;      // of its register, among those that vary or those that do not
    Value lodger_of;      // the slot in whose register it is computed, saving a copy
    Value next_to_die;    // in the same place
} Life;

typedef struct Allocator {
    Compiler *compiler;
    Builder *builder;
    const Facts *facts;
    LIST(Value) order;
    size_t body;
    Life *lives; // by value
    uint32_t register_count[2];
    LIST(uint32_t) free[2];
} Allocator;

static bool is_input(Op op) {
    return op == OP_INPUT || op == OP_DRAW_INPUT;
}

static bool has_result(Op op) {
    return op <= OP_SLOT && !op_samples(op);
}

static void place(Allocator *allocator, Value value) {
    allocator->lives[value].first = allocator->lives[value].last = (uint32_t)allocator->order.count;
    APPEND(allocator->compiler, &allocator->order, value);
}

// Inputs, then what is invariant, then the rest with each slot moved to where it starts.
static void put_in_order(Allocator *allocator) {
    const Value count = (Value)allocator->builder->code.count;
    const Operation *code = allocator->builder->code.items;
    Value *first_slot = NEW(allocator->compiler, Value, count);
    Value *next_slot = NEW(allocator->compiler, Value, count);
    for (Value value = 1; value < count; value++) {
        if (allocator->facts[value].needed && is_input(code[value].op)) {
            place(allocator, value);
        }
    }
    for (Value value = 1; value < count; value++) {
        if (allocator->facts[value].needed && code[value].invariant) {
            place(allocator, value);
        } else if (allocator->facts[value].needed && code[value].op == OP_SLOT) {
            next_slot[value] = first_slot[code[value].immediate];
            first_slot[code[value].immediate] = value;
        }
    }
    allocator->body = allocator->order.count;
    for (Value value = 1; value < count; value++) {
        for (Value slot = first_slot[value]; slot; slot = next_slot[slot]) {
            place(allocator, slot);
        }
        if (allocator->facts[value].needed && !code[value].invariant && code[value].op != OP_SLOT &&
            !is_input(code[value].op)) {
            place(allocator, value);
        }
    }
}

// A value from outside a loop is read again in the next round, so it lives to the loop's end.
static uint32_t end_of_use(const Allocator *allocator, const Value *loops, size_t depth,
                           const Life *life, uint32_t at) {
    for (size_t i = 0; i < depth; i++) {
        if (allocator->lives[loops[i]].first > life->first) {
            return allocator->lives[operation_at(allocator->builder, loops[i])->immediate].first;
        }
    }
    return at;
}

// A loop's variable is best computed straight into its slot. That is sound if the slot's old value
// is not read after that.
static void lodge(Allocator *allocator, const Operation *store, Value loop) {
    const Value value = store->in[0], slot = store->in[2];
    Life *life = &allocator->lives[value];
    if (operation_at(allocator->builder, slot)->carried &&
        op_is_arithmetic(operation_at(allocator->builder, value)->op) && !life->lodger_of &&
        allocator->facts[value].varies == allocator->facts[slot].varies &&
        life->first > allocator->lives[loop].first &&
        life->first >= allocator->lives[slot].last_read) {
        life->lodger_of = slot;
    }
}

static void find_lives(Allocator *allocator) {
    Value *loops = NEW(allocator->compiler, Value, allocator->order.count);
    size_t depth = 0;
    for (uint32_t at = 0; at < allocator->order.count; at++) {
        const Value value = allocator->order.items[at];
        const Operation *operation = operation_at(allocator->builder, value);
        if (operation->op == OP_STORE && depth) {
            lodge(allocator, operation, loops[depth - 1]);
        }
        for (size_t i = 0; i < op_operand_count(operation->op); i++) {
            Life *life = &allocator->lives[operation->in[i]];
            const bool invariant = operation_at(allocator->builder, operation->in[i])->invariant;
            const bool lasts = operation->op == OP_OUTPUT || (invariant && at >= allocator->body);
            life->last = (uint32_t)max_size(
                life->last, lasts ? UINT32_MAX : end_of_use(allocator, loops, depth, life, at));
            life->last_read = at;
        }
        if (operation->op == OP_LOOP) {
            loops[depth++] = value;
        }
        depth -= operation->op == OP_REPEAT;
    }
}

static bool register_varies(const Allocator *allocator, Value value) {
    return allocator->facts[value].varies ||
           operation_at(allocator->builder, value)->op == OP_OUTPUT;
}

// An output that does not vary is copied into a register that does.
static bool needs_register(const Allocator *allocator, Value value) {
    const Operation *operation = operation_at(allocator->builder, value);
    return has_result(operation->op) ||
           (operation->op == OP_OUTPUT && !allocator->facts[value].varies);
}

static void take_register(Allocator *allocator, Value value, Value *dying) {
    Life *life = &allocator->lives[value];
    const bool varies = register_varies(allocator, value);
    const Op op = operation_at(allocator->builder, value)->op;
    if (life->lodger_of) {
        life->number = allocator->lives[life->lodger_of].number;
        return;
    }
    life->number = allocator->free[varies].count
                       ? allocator->free[varies].items[--allocator->free[varies].count]
                       : allocator->register_count[varies]++;
    // The four channels of a sample are written together.
    const uint32_t last = (uint32_t)max_size(life->last, life->first + (op == OP_CHANNEL ? 4 : 1));
    if (last < allocator->order.count && op != OP_OUTPUT && op != OP_DRAW_INPUT) {
        life->next_to_die = dying[last];
        dying[last] = value;
    }
}

// Operations work a vector at a time, so a result may take the register of an operand.
static void assign_registers(Allocator *allocator) {
    Value *dying = NEW(allocator->compiler, Value, allocator->order.count);
    for (size_t at = 0; at < allocator->order.count; at++) {
        for (Value dead = dying[at]; dead; dead = allocator->lives[dead].next_to_die) {
            APPEND(allocator->compiler, &allocator->free[register_varies(allocator, dead)],
                   allocator->lives[dead].number);
        }
        if (needs_register(allocator, allocator->order.items[at])) {
            take_register(allocator, allocator->order.items[at], dying);
        }
    }
}

// Registers are a vector further apart than they are long, or they would share cache sets.
static size_t choose_batch(const Allocator *allocator) {
    const size_t scalars = allocator->register_count[0], varying = allocator->register_count[1];
    size_t batch = PROGRAM_MAX_BATCH;
    while (batch > LEAST_USUAL_BATCH && varying * batch > CACHED_VECTORS) {
        batch /= 2;
    }
    while (batch && scalars + varying * (batch + 1) > PROGRAM_MAX_VECTORS) {
        batch /= 2;
    }
    if (!batch) {
        compiler_fail(allocator->compiler, allocator->compiler->place,
                      "the shader holds more values at once than the limit of %d",
                      PROGRAM_MAX_VECTORS / 2);
    }
    return batch;
}

static Register register_of(const Allocator *allocator, const ShaderProgram *program, Value value) {
    const size_t number = allocator->lives[value].number;
    return (Register)(register_varies(allocator, value)
                          ? allocator->register_count[0] + number * (program->batch + 1)
                          : number);
}

static Instruction encode(const Allocator *allocator, const ShaderProgram *program, Value value) {
    const Operation *operation = operation_at(allocator->builder, value);
    Instruction instruction = {.op = (uint8_t)operation->op,
                               .varies = register_varies(allocator, value),
                               .result = register_of(allocator, program, value),
                               .immediate = operation->immediate};
    for (size_t i = 0; i < op_operand_count(operation->op); i++) {
        instruction.in[i] = register_of(allocator, program, operation->in[i]);
        instruction.steps[i] = allocator->facts[operation->in[i]].varies;
    }
    if (operation->op == OP_STORE) {
        instruction.result = instruction.in[2];
        instruction.varies = instruction.steps[2];
    }
    if (operation->op == OP_SLOT || operation->op == OP_OUTPUT ||
        (operation->op == OP_STORE && operation->in[1] == VALUE_TRUE)) {
        instruction.op = OP_COPY;
    }
    if (operation->op == OP_OUTPUT && !needs_register(allocator, value)) {
        instruction.result = instruction.in[0];
    }
    return instruction;
}

static void write_program(const Allocator *allocator, ShaderProgram *program, size_t output_count) {
    Compiler *compiler = allocator->compiler;
    const size_t count = allocator->order.count;
    Instruction *code = NEW(compiler, Instruction, count);
    const Token **tokens = NEW(compiler, const Token *, count);
    Register *outputs = NEW(compiler, Register, output_count);
    LIST(Input) inputs = {0};
    for (size_t at = 0; at < count; at++) {
        const Value value = allocator->order.items[at];
        const Operation *operation = operation_at(allocator->builder, value);
        const Instruction instruction = encode(allocator, program, value);
        program->body = at == allocator->body ? program->end : program->body;
        program->has_derivatives |= operation->op == OP_DFDX || operation->op == OP_DFDY;
        program->samples_implicitly |= operation->op == OP_TEXTURE;
        allocator->lives[value].first = (uint32_t)program->end; // now a place in the code
        if (operation->op == OP_OUTPUT) {
            outputs[operation->immediate] = instruction.result;
        }
        if (is_input(operation->op)) {
            APPEND(compiler, &inputs,
                   (Input){operation->immediate, instruction.result, instruction.varies});
        } else if (operation->op != OP_LABEL && operation->op != OP_LOOP &&
                   !(instruction.op == OP_COPY && instruction.result == instruction.in[0])) {
            tokens[program->end] = operation->token;
            code[program->end++] = instruction;
        }
    }
    for (Instruction *jump = code; jump < code + program->end; jump++) {
        if (jump->op == OP_SKIP || jump->op == OP_REPEAT) {
            jump->immediate = allocator->lives[jump->immediate].first;
        }
    }
    program->code = code;
    program->tokens = tokens;
    program->outputs = outputs;
    program->inputs = inputs.items;
    program->input_count = inputs.count;
}

ShaderProgram *allocate_registers(Builder *builder, const Facts *facts, size_t output_count,
                                  Arena *lasting) {
    Compiler *compiler = builder->compiler;
    Allocator allocator = {.compiler = compiler,
                           .builder = builder,
                           .facts = facts,
                           .lives = NEW(compiler, Life, builder->code.count)};
    put_in_order(&allocator);
    find_lives(&allocator);
    assign_registers(&allocator);
    compiler->arena = lasting;
    ShaderProgram *program = NEW(compiler, ShaderProgram, 1);
    program->batch = choose_batch(&allocator);
    program->table_size = builder->tables.count;
    program->tables =
        compiler_copy(compiler, builder->tables.items, program->table_size * sizeof(Cell));
    write_program(&allocator, program, output_count);
    return program;
}
