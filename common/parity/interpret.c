#include "common/parity/interpret.h"

#include "common/parity/shade.h"

enum { MOST_DOUBTFUL_ROUNDS = 4096 }; // of loops that may have ended already

static Range operand(const Interpreter *interpreter, const Instruction *instruction, size_t i,
                     size_t lane) {
    return interpreter->registers[instruction->in[i]][lane];
}

static Range look_up(const Cell *cells, size_t size, uint32_t start, Range shift) {
    const Span within = span_clamp(shift.whole, (Span){0, (double)(size - 1 - start)});
    Range all = range_exactly(cells[start + (size_t)within.low]);
    for (size_t i = (size_t)within.low + 1; i <= (size_t)within.high; i++) {
        all = range_join(all, range_exactly(cells[start + i]));
    }
    return all;
}

// A row is in doubt only where cells of the lighting's grid meet, and there each gives the same
// light.
static Range table_word(const TextureImage *table, Range row, uint32_t word) {
    Cell cell = {0};
    if (table) {
        const Span rows = span_clamp(row.whole, (Span){0, table->width * table->height - 1});
        memcpy(&cell, table->texels + (4 * (size_t)rows.low + word) * sizeof cell, sizeof cell);
    }
    return range_exactly(cell);
}

// Rightwards or downwards. A driver may take either of the square's two differences.
static Span difference(const Range *lanes, bool down) {
    const size_t step = down ? 2 : 1, other = down ? 1 : 2;
    Span both = EMPTY_SPAN;
    for (size_t from = 0; from <= other; from += other) {
        const Range pair[MAX_OPERANDS] = {lanes[from + step], lanes[from]};
        both = span_join(both, range_compute(OP_SUB, pair, true).real);
    }
    return both;
}

static Span magnitude(Span span, double scale) {
    const Span size = span_abs(span);
    return (Span){size.low * scale, size.high * scale};
}

// GL's bounds, as in shade.c, or without that freedom the longer derivative.
static Span implicit_level(const Interpreter *interpreter, const Instruction *instruction,
                           const Sampler *sampler) {
    Span along[2][2]; // u and v, each along x and y
    for (size_t i = 0; i < 4; i++) {
        along[i / 2][i % 2] =
            magnitude(difference(interpreter->registers[instruction->in[1 + i / 2]], i % 2),
                      i / 2 ? sampler->image->height : sampler->image->width);
    }
    if (interpreter->cause < CAUSE_MIP) {
        return span_at(log2(greater(hypot(span_middle(along[0][0]), span_middle(along[1][0])),
                                    hypot(span_middle(along[0][1]), span_middle(along[1][1])))));
    }
    Span scale = {0, 0};
    for (size_t k = 0; k < 2; k++) {
        scale.low = greater(scale.low, greater(along[k][0].low, along[k][1].low));
        scale.high += greater(along[k][0].high, along[k][1].high);
    }
    return span_widen((Span){log2(scale.low), log2(scale.high)}, LEVEL_ERROR);
}

static void sample_unit(const Interpreter *interpreter, const Instruction *instruction, size_t lane,
                        const Sampler *sampler, Span color[4]) {
    const bool free = interpreter->cause >= CAUSE_TEXEL;
    Span uv[2], level = operand(interpreter, instruction, 3, lane).real;
    for (size_t k = 0; k < 2; k++) {
        uv[k] =
            span_clamp(operand(interpreter, instruction, 1 + k, lane).real, (Span){-1e30, 1e30});
        uv[k] = free ? uv[k] : span_at(span_middle(uv[k]));
    }
    if (sampler->chain.count > 1 && instruction->op == OP_TEXTURE) {
        level = span_plus(level, implicit_level(interpreter, instruction, sampler));
    } else if (interpreter->cause >= CAUSE_MIP && level.low != level.high) {
        level = span_widen(level, 0.5 + LEVEL_ERROR); // it may come from textureGrad's derivatives
    }
    sampler_span(sampler, interpreter->encoding, uv, level, free, color);
}

static Span units_of(const Interpreter *interpreter, const Instruction *instruction, size_t lane) {
    return span_clamp(operand(interpreter, instruction, 0, lane).whole,
                      (Span){0, interpreter->state->texture_count - 1.0});
}

static void sample(const Interpreter *interpreter, const Instruction *instruction) {
    Span all[SQUARE_LANES][4];
    for (size_t lane = 0; lane < interpreter->lanes; lane++) {
        const Span units = units_of(interpreter, instruction, lane);
        all[lane][0] = all[lane][1] = all[lane][2] = all[lane][3] = EMPTY_SPAN;
        for (size_t unit = (size_t)units.low; unit <= (size_t)units.high; unit++) {
            Span color[4] = {{1, 1}, {1, 1}, {1, 1}, {1, 1}};
            if (interpreter->samplers[unit]) {
                sample_unit(interpreter, instruction, lane, interpreter->samplers[unit], color);
            }
            for (size_t c = 0; c < 4; c++) {
                all[lane][c] = span_join(all[lane][c], span_widen(color[c], FLOAT_ERROR));
            }
        }
    }
    for (size_t i = 0; i < 4 * interpreter->lanes; i++) {
        interpreter->registers[instruction[1 + i % 4].result][i / 4] =
            range_of_real(span_saturate(all[i / 4][i % 4]));
    }
}

static Range texture_size(const Interpreter *interpreter, const Instruction *instruction,
                          size_t lane) {
    const Span units = units_of(interpreter, instruction, lane);
    Range all = {EMPTY_SPAN, EMPTY_SPAN};
    for (size_t unit = (size_t)units.low; unit <= (size_t)units.high; unit++) {
        const TextureImage *image = interpreter->state->textures[unit];
        const int32_t size = !image ? 1 : instruction->immediate ? image->height : image->width;
        all = range_join(all, range_exactly((Cell){.i = size}));
    }
    return all;
}

static Range compute(const Interpreter *interpreter, const Instruction *instruction, size_t lane) {
    const ShaderProgram *program = interpreter->program;
    Range in[MAX_OPERANDS];
    for (size_t i = 0; i < MAX_OPERANDS; i++) {
        in[i] = operand(interpreter, instruction, i, lane);
    }
    switch ((Op)instruction->op) {
    case OP_CONSTANT: return range_exactly((Cell){instruction->immediate});
    case OP_UNIFORM:
        return look_up(interpreter->state->uniforms, state_shader(interpreter->state)->cell_count,
                       instruction->immediate, in[0]);
    case OP_TABLE:
        return look_up(program->tables, program->table_size, instruction->immediate, in[0]);
    case OP_ROW: return table_word(interpreter->state->table, in[0], instruction->immediate);
    case OP_TEXTURE_SIZE: return texture_size(interpreter, instruction, lane);
    case OP_DFDX:
        return range_of_real(difference(interpreter->registers[instruction->in[0]], false));
    case OP_DFDY: {
        const Span down = difference(interpreter->registers[instruction->in[0]], true);
        return range_of_real((Span){-down.high, -down.low});
    }
    case OP_STORE:
        return range_compute(OP_SELECT, (Range[MAX_OPERANDS]){in[1], in[0], in[2]}, true);
    default: return range_compute(instruction->op, in, interpreter->cause >= CAUSE_SHADER);
    }
}

static Answer chosen(const Interpreter *interpreter, const Instruction *instruction, size_t lane) {
    return answer_both(range_truth(operand(interpreter, instruction, 0, lane)),
                       range_truth(operand(interpreter, instruction, 1, lane)));
}

static Answer any_chosen(const Interpreter *interpreter, const Instruction *instruction) {
    Answer any = NO;
    for (size_t lane = 0; lane < interpreter->lanes; lane++) {
        const bool counts = interpreter->program->all_lanes || interpreter->discarded[lane] != YES;
        const Answer answer = counts ? chosen(interpreter, instruction, lane) : NO;
        any = answer > any ? answer : any;
    }
    return any;
}

static bool repeats(Interpreter *interpreter, const Instruction *instruction,
                    size_t *doubtful_rounds) {
    const Answer answer = any_chosen(interpreter, instruction);
    *doubtful_rounds += answer == MAYBE;
    interpreter->lost |= *doubtful_rounds > MOST_DOUBTFUL_ROUNDS;
    return answer != NO && !interpreter->lost &&
           operand(interpreter, instruction, 2, 0).whole.high <= PROGRAM_MAX_ROUNDS + 1;
}

void interpret(Interpreter *interpreter) {
    const ShaderProgram *program = interpreter->program;
    size_t doubtful_rounds = 0;
    memset(interpreter->discarded, 0, sizeof interpreter->discarded);
    interpreter->lost = false;
    for (size_t next = interpreter->prepared ? program->body : 0; next < program->end;) {
        const Instruction *instruction = &program->code[next++];
        if (instruction->op == OP_SKIP) {
            next = any_chosen(interpreter, instruction) == NO ? instruction->immediate : next;
        } else if (instruction->op == OP_REPEAT) {
            next =
                repeats(interpreter, instruction, &doubtful_rounds) ? instruction->immediate : next;
        } else if (instruction->op == OP_DISCARD) {
            for (size_t lane = 0; lane < interpreter->lanes; lane++) {
                interpreter->discarded[lane] =
                    YES - answer_both(YES - interpreter->discarded[lane],
                                      YES - chosen(interpreter, instruction, lane));
            }
        } else if (op_samples(instruction->op)) {
            sample(interpreter, instruction);
            next += 4;
        } else {
            Lanes results;
            for (size_t lane = 0; lane < interpreter->lanes; lane++) {
                results[lane] = lane && !instruction->varies
                                    ? results[0]
                                    : compute(interpreter, instruction, lane);
            }
            memcpy(interpreter->registers[instruction->result], results,
                   interpreter->lanes * sizeof(Range));
        }
    }
    interpreter->prepared = true;
}
