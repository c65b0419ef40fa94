// A shader's texture instructions, on the sampling stage that the built-in material uses.
#include "raster/kernels/execute.h"

_Static_assert((int)PROGRAM_MAX_BATCH <= (int)BATCH_BLOCKS, "a batch is sampled in one call");

typedef struct Lookup {
    Operand u, v, level;
    bool implicit; // `level` is added to the one that the derivatives give
} Lookup;

// `picks` lists the vectors to sample, or is NULL for the first `count`.
static void sample_vectors(const Sampler *sampler, const Lookup *lookup, const uint8_t *picks,
                           size_t count, Color *texels) {
    if (!sampler) {
        for (size_t i = 0; i < count; i++) {
            texels[i] = white();
        }
        return;
    }
    Floats gathered_u[PROGRAM_MAX_BATCH], gathered_v[PROGRAM_MAX_BATCH], levels[PROGRAM_MAX_BATCH];
    const bool in_place = !picks && lookup->u.step && lookup->v.step;
    for (size_t i = 0; !in_place && i < count; i++) {
        gathered_u[i] = (Floats)operand_at(lookup->u, picks ? picks[i] : i);
        gathered_v[i] = (Floats)operand_at(lookup->v, picks ? picks[i] : i);
    }
    const Floats *u = in_place ? (const Floats *)lookup->u.first : gathered_u;
    const Floats *v = in_place ? (const Floats *)lookup->v.first : gathered_v;
    for (size_t i = 0; sampler->last_level && i < count; i++) {
        levels[i] = (Floats)operand_at(lookup->level, picks ? picks[i] : i);
        if (lookup->implicit) {
            levels[i] += level_of_detail(sampler, difference_x(u[i]), difference_x(v[i]),
                                         difference_y(u[i]), difference_y(v[i]));
        }
    }
    sample_texture(sampler, u, v, sampler->last_level ? levels : NULL, count, texels);
}

// Each vector is sampled once for each texture that its lanes name, which is usually one.
static void sample_each_unit(const Execution *execution, const Lookup *lookup, Operand given,
                             Color *texels) {
    const int32_t last = (int32_t)execution->pipeline->state->texture_count - 1;
    uint32_t waiting[PROGRAM_MAX_BATCH];
    Ints units[PROGRAM_MAX_BATCH];
    for (size_t i = 0; i < execution->count; i++) {
        waiting[i] = ALL_LANES;
        units[i] = clamp_i(operand_at(given, i), 0, last);
    }
    for (size_t first = 0; first < execution->count;) {
        if (!waiting[first]) {
            first++;
            continue;
        }
        const int32_t unit = units[first][__builtin_ctz(waiting[first])];
        uint8_t picks[PROGRAM_MAX_BATCH];
        size_t count = 0;
        for (size_t i = first; i < execution->count; i++) {
            picks[count] = (uint8_t)i;
            count += lanes_equal_to(units[i], unit) != 0;
        }
        Color picked[PROGRAM_MAX_BATCH];
        sample_vectors(execution->pipeline[unit].sampler, lookup, picks, count, picked);
        for (size_t j = 0; j < count; j++) {
            const size_t i = picks[j];
            const Mask here = equal_i(units[i], splat_i(unit));
            if (waiting[i] == ALL_LANES) {
                texels[i] = picked[j];
            } else {
                const ColorPairs fresh = color_to_pairs(picked[j]), old = color_to_pairs(texels[i]);
                texels[i] = color_from_pairs((ColorPairs){select_i(here, fresh.rg, old.rg),
                                                          select_i(here, fresh.ba, old.ba)});
            }
            waiting[i] &= ~mask_bits(here);
        }
    }
}

void execute_sample(const Execution *execution, const Instruction *instruction) {
    Ints *registers = execution->registers;
    const Operand units = operand_of(registers, instruction, 0);
    const Lookup lookup = {operand_of(registers, instruction, 1),
                           operand_of(registers, instruction, 2),
                           operand_of(registers, instruction, 3), instruction->op == OP_TEXTURE};
    const size_t count = execution->count;
    Color texels[PROGRAM_MAX_BATCH];
    if (units.step) {
        sample_each_unit(execution, &lookup, units, texels);
    } else {
        const int32_t last = (int32_t)execution->pipeline->state->texture_count - 1;
        const int32_t unit = clamp_i32((*units.first)[0], 0, last);
        sample_vectors(execution->pipeline[unit].sampler, &lookup, NULL, count, texels);
    }
    Floats *channels[4];
    UNROLLED for (size_t channel = 0; channel < 4; channel++) {
        channels[channel] = (Floats *)registers + instruction[1 + channel].result;
    }
    for (size_t i = 0; i < count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): every vector has been sampled
        const FloatColor color = color_to_floats(texels[i]);
        UNROLLED for (size_t channel = 0; channel < 4; channel++) {
            channels[channel][i] = color.channel[channel];
        }
    }
}
