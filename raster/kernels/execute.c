// Runs each instruction over the whole batch before the next, so that dispatch costs little.
#include "raster/kernels/execute.h"

#include "common/glsl/arithmetic.h"

ALWAYS_INLINE void run_arithmetic(Op op, Ints *registers, const Instruction *instruction,
                                  size_t count) {
    const Operand a = operand_of(registers, instruction, 0),
                  b = operand_of(registers, instruction, 1);
    const Operand c = operand_of(registers, instruction, 2),
                  d = operand_of(registers, instruction, 3);
    Ints *result = registers + instruction->result;
    size_t i = 0;
    do {
        result[i] =
            compute(op, operand_at(a, i), operand_at(b, i), operand_at(c, i), operand_at(d, i));
    } while (++i < count);
}

// An index is clamped to its array before it gets here, unless no lane that counts computed it.
static void look_up(const Cell *cells, size_t size, Ints *registers, const Instruction *instruction,
                    size_t count) {
    const Operand shifts = operand_of(registers, instruction, 0);
    const int32_t last = (int32_t)(size - 1 - instruction->immediate);
    cells += instruction->immediate;
    for (size_t i = 0; i < count; i++) {
        const Ints shift = clamp_i(operand_at(shifts, i), 0, last);
        Ints values = splat_i(cells[shift[0]].i);
        if (shifts.step && lanes_equal_to(shift, shift[0]) != ALL_LANES) {
            for (size_t lane = 1; lane < LANES; lane++) {
                values[lane] = cells[shift[lane]].i;
            }
        }
        registers[instruction->result + i] = values;
    }
}

// The instructions that read words of one row are run together. Returns the one after them.
static const Instruction *read_rows(const Execution *execution, const Instruction *first,
                                    size_t count) {
    const Instruction *end = first + 1;
    while (end < execution->program->code + execution->program->end && end->op == OP_ROW &&
           end->in[0] == first->in[0] && end[-1].result != first->in[0]) {
        end++;
    }
    static const int32_t NO_TABLE[4] = {0};
    const TextureImage *table = execution->pipeline->state->table;
    const int32_t(*words)[4] = table ? (const void *)table->texels : &NO_TABLE;
    const int32_t last = table ? table->width * table->height - 1 : 0;
    Ints *registers = execution->registers;
    const Operand given = operand_of(registers, first, 0);
    // Neighbouring pixels nearly always want the same row, and seldom more than two.
    Ints rows[PROGRAM_MAX_BATCH];
    uint32_t mixed = 0;
    for (size_t i = 0; i < count; i++) {
        rows[i] = clamp_i(operand_at(given, i), 0, last);
        mixed |= (uint32_t)(lanes_equal_to(rows[i], rows[i][0]) != ALL_LANES) << i;
    }
    for (const Instruction *read = first; read < end; read++) {
        Ints *results = registers + read->result;
        const size_t word = read->immediate;
        for (size_t i = 0; i < count; i++) {
            results[i] = splat_i(words[rows[i][0]][word]);
        }
    }
    for (; mixed; mixed &= mixed - 1) {
        const size_t i = (size_t)__builtin_ctz(mixed);
        for (uint32_t left = ALL_LANES & ~lanes_equal_to(rows[i], rows[i][0]); left;) {
            const int32_t row = rows[i][__builtin_ctz(left)];
            const Mask here = equal_i(rows[i], splat_i(row));
            for (const Instruction *read = first; read < end; read++) {
                Ints *result = &registers[read->result + i];
                *result = select_i(here, splat_i(words[row][read->immediate]), *result);
            }
            left &= ~mask_bits(here);
        }
    }
    return end;
}

static void find_sizes(const Execution *execution, const Instruction *instruction, size_t count) {
    Ints *registers = execution->registers;
    const int32_t last = (int32_t)execution->pipeline->state->texture_count - 1;
    for (size_t i = 0; i < count; i++) {
        const Ints units = clamp_i(operand_at(operand_of(registers, instruction, 0), i), 0, last);
        for (size_t lane = 0; lane < LANES; lane++) {
            const Sampler *sampler = execution->pipeline[units[lane]].sampler;
            registers[instruction->result + i][lane] =
                sampler ? (int32_t)sampler->size[instruction->immediate] : 1;
        }
    }
}

// Shaders see y grow upwards.
static void differentiate(Ints *registers, const Instruction *instruction, size_t count) {
    const Operand values = operand_of(registers, instruction, 0);
    for (size_t i = 0; i < count; i++) {
        const Floats value = (Floats)operand_at(values, i);
        const Floats upwards = 0 - difference_y(value);
        registers[instruction->result + i] = choose(splat_i(-(instruction->op == OP_DFDX)),
                                                    (Ints)difference_x(value), (Ints)upwards);
    }
}

// The lanes of one vector where an instruction's first two operands hold.
ALWAYS_INLINE uint32_t chosen_lanes(const Ints *registers, const Instruction *instruction,
                                    size_t i) {
    const Ints chosen = operand_at(operand_of(registers, instruction, 0), i) &
                        operand_at(operand_of(registers, instruction, 1), i);
    return mask_bits(less_i(chosen, splat_i(0)));
}

// Adds the other lanes of each 2x2 square that has one.
ALWAYS_INLINE uint32_t whole_squares(uint32_t lanes) {
    const uint32_t upper_rows = BLOCK_WIDTH == 2 ? 0x3333 : 0x0f0f;
    lanes = ((lanes | lanes >> 1) & 0x5555) * 3;
    return ((lanes | lanes >> BLOCK_WIDTH) & upper_rows) * (1 + (1 << BLOCK_WIDTH));
}

static bool any_chosen(const Execution *execution, const Instruction *instruction, bool squares) {
    const Ints *registers = execution->registers;
    for (size_t j = 0; j < 2; j++) {
        if (!instruction->steps[j] && registers[instruction->in[j]][0] >= 0) {
            return false;
        }
    }
    for (size_t i = 0; i < execution->count; i++) {
        const uint32_t live = squares ? whole_squares(execution->live[i]) : execution->live[i];
        if (chosen_lanes(registers, instruction, i) & live) {
            return true;
        }
    }
    return false;
}

// False if no lane is left.
static bool discard(Execution *execution, const Instruction *instruction) {
    uint32_t left = 0;
    for (size_t i = 0; i < execution->count; i++) {
        left |= execution->live[i] &= (uint16_t)~chosen_lanes(execution->registers, instruction, i);
    }
    return left != 0;
}

// Returns the next instruction. Lanes that only serve derivatives are cut off quietly.
static const Instruction *end_round(const Execution *execution, const Instruction *instruction) {
    const ShaderProgram *program = execution->program;
    if (!any_chosen(execution, instruction, program->all_lanes)) {
        return instruction + 1;
    }
    const Ints *registers = execution->registers;
    if ((uint32_t)registers[instruction->in[2]][0] <= PROGRAM_MAX_ROUNDS + 1) {
        return program->code + instruction->immediate;
    }
    if (!any_chosen(execution, instruction, false)) {
        return instruction + 1;
    }
    *execution->runaway = program->tokens[instruction - program->code];
    return program->code + program->end;
}

static void store(Ints *registers, const Instruction *instruction, size_t count) {
    const Operand values = operand_of(registers, instruction, 0);
    const Operand masks = operand_of(registers, instruction, 1);
    Ints *slot = registers + instruction->result;
    if (!masks.step && (*masks.first)[0] == 0) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        slot[i] = choose(operand_at(masks, i), operand_at(values, i), slot[i]);
    }
}

#define AS_CASE(name, operands)                                                                    \
    case OP_##name: run_arithmetic(OP_##name, registers, instruction, count); break;

void execute_program(Execution *execution) {
    const ShaderProgram *program = execution->program;
    const DrawState *state = execution->pipeline->state;
    Ints *registers = execution->registers;
    const Instruction *next = program->code + (execution->prepared ? program->body : 0);
    const Instruction *const end = program->code + program->end;
    const size_t batch = execution->count;
    if (atomic_load_explicit(execution->runaway, memory_order_relaxed)) {
        return;
    }
    execution->prepared = true;
    while (next < end) {
        const Instruction *instruction = next++;
        const size_t count = instruction->varies ? batch : 1;
        switch ((Op)instruction->op) {
            ARITHMETIC_OPS(AS_CASE)
        case OP_CONSTANT:
            registers[instruction->result] = splat_i((int32_t)instruction->immediate);
            break;
        case OP_UNIFORM:
            look_up(state->uniforms, state_shader(state)->cell_count, registers, instruction,
                    count);
            break;
        case OP_TABLE:
            look_up(program->tables, program->table_size, registers, instruction, count);
            break;
        case OP_ROW: next = read_rows(execution, instruction, count); break;
        case OP_DFDX:
        case OP_DFDY: differentiate(registers, instruction, count); break;
        case OP_TEXTURE_SIZE: find_sizes(execution, instruction, count); break;
        case OP_TEXTURE:
        case OP_TEXTURE_LOD:
            execute_sample(execution, instruction);
            next += 4;
            break;
        case OP_STORE: store(registers, instruction, count); break;
        case OP_SKIP:
            next = any_chosen(execution, instruction, false)
                       ? next
                       : program->code + instruction->immediate;
            break;
        case OP_REPEAT: next = end_round(execution, instruction); break;
        case OP_DISCARD: next = discard(execution, instruction) ? next : end; break;
        default: break;
        }
    }
}
