// The shade stage of a material: fills in the fragment program's inputs, and runs it.
#include "raster/kernels/execute.h"
#include "raster/kernels/interpolate.h"

_Static_assert((int)SHADER_MAX_VARYINGS <= (int)MAX_VARYINGS, "records have room for them");

ALWAYS_INLINE void interpolate_as(Tile *tile, const Batch *batch, bool mixed, bool perspective) {
    const Shader *shader = state_shader(tile->pipeline->state);
    const ShaderProgram *program = shader->programs[STAGE_FRAGMENT];
    const size_t count = shader->varyings.count;
    Floats *columns[MAX_VARYINGS];
    for (size_t i = 0; i < program->input_count; i++) {
        if (shader->pixel_inputs[i].source == PIXEL_VARYING) {
            columns[shader->pixel_inputs[i].index] =
                (Floats *)tile->registers + program->inputs[i].place;
        }
    }
    for (size_t i = 0; count && i < batch->count; i++) {
        // A copy, which the stores to the columns cannot be taken to change.
        const Fragment fragment = batch->fragments[i];
        const Site site = site_of(tile, &fragment, mixed, perspective);
        for (size_t j = 0; j < count; j++) {
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each varying is one input
            columns[j][i] = varying_at(&site, j).value;
        }
    }
}

// As in a window that shows the picture, where y grows upwards.
static Floats frag_coord(const Tile *tile, const Fragment *fragment, bool mixed, size_t component) {
    if (component == 0) {
        return tile->centres_x[fragment->block % BLOCKS_ACROSS];
    }
    if (component == 1) {
        return (float)tile->wave->target->height - tile->centres_y[fragment->block / BLOCKS_ACROSS];
    }
    const Site site = site_of(tile, fragment, mixed, false);
    const Words plane = component == 2 ? site_quad(&site, RECORD_NEARNESS) : site.inverse_w;
    const Floats value = (Floats)plane.word[0] + plane_change(&plane, site.at);
    return select_f(mask_from_bits(component == 2 ? ALL_LANES : 0), 1 - value, value);
}

static Floats point_coord(const Tile *tile, const Fragment *fragment, size_t axis) {
    if (tile->pipeline->state->primitive != PRIMITIVE_POINT) {
        return splat_f(0);
    }
    const Cell *constants = fragment_constants(tile, fragment);
    const Floats centres = axis == 0 ? tile->centres_x[fragment->block % BLOCKS_ACROSS]
                                     : tile->centres_y[fragment->block / BLOCKS_ACROSS];
    return (centres - constants[CONSTANT_POINT_X + axis].f) / constants[CONSTANT_POINT_SIZE].f +
           0.5F;
}

// Lines and points always face the front. A triangle's area is negative if it is counter-clockwise.
static Ints front_facing(const Tile *tile, const Fragment *fragment, bool mixed) {
    const DrawState *state = tile->pipeline->state;
    if (state->primitive != PRIMITIVE_TRIANGLE || state->wireframe) {
        return splat_i(-1);
    }
    const Site site = site_of(tile, fragment, mixed, false);
    const Ints counter_clockwise = site_quad(&site, RECORD_NEARNESS).word[3] >> 31;
    return state->front == RAST_CCW ? counter_clockwise : ~counter_clockwise;
}

static void fill_input(const Tile *tile, const Batch *batch, PixelInput input, Ints *column) {
    if (input.source == PIXEL_FLAT || input.source == PIXEL_DRAW) {
        const size_t constant = input.index + (input.source == PIXEL_FLAT ? CONSTANT_FLATS : 0U);
        const Fragment *fragments = batch->fragments;
        for (size_t i = 0, count = batch->count; i < count; i++) {
            column[i] = splat_i(fragment_constants(tile, &fragments[i])[constant].i);
        }
        return;
    }
    for (size_t i = 0; i < batch->count; i++) {
        const Fragment *fragment = &batch->fragments[i];
        switch (input.source) {
        case PIXEL_FRAG_COORD:
            column[i] = (Ints)frag_coord(tile, fragment, batch->mixed, input.index);
            break;
        case PIXEL_POINT_COORD: column[i] = (Ints)point_coord(tile, fragment, input.index); break;
        default: column[i] = front_facing(tile, fragment, batch->mixed);
        }
    }
}

static void fill_inputs(Tile *tile, const Batch *batch) {
    const Shader *shader = state_shader(tile->pipeline->state);
    const ShaderProgram *program = shader->programs[STAGE_FRAGMENT];
    if (batch->mixed) {
        interpolate_as(tile, batch, true, true);
    } else if (tile->perspective) {
        interpolate_as(tile, batch, false, true);
    } else {
        interpolate_as(tile, batch, false, false);
    }
    for (size_t i = 0; i < program->input_count; i++) {
        if (shader->pixel_inputs[i].source != PIXEL_VARYING) {
            fill_input(tile, batch, shader->pixel_inputs[i],
                       tile->registers + program->inputs[i].place);
        }
    }
}

static void call_function(Tile *tile, const ShaderProgram *program, size_t count) {
    const MaterialData *material = tile->pipeline->state->material;
    float *arrays[OUT_FOR_FUNCTION + 12];
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        arrays[i] = (float *)(tile->registers + program->outputs[i]);
    }
    float *const *given = arrays + OUT_FOR_FUNCTION;
    const rast_pixels pixels = {.count = count * LANES,
                                .x = given[0],
                                .y = given[1],
                                .u = given[2],
                                .v = given[3],
                                .tint = {given[4], given[5], given[6], given[7]},
                                .texel = {given[8], given[9], given[10], given[11]},
                                .color = {arrays[0], arrays[1], arrays[2], arrays[3]},
                                .time = tile->wave->queue->time};
    material->shade(&pixels, material->user);
}

static void read_outputs(const Tile *tile, const Batch *batch, Shaded *restrict shaded) {
    const Shader *shader = state_shader(tile->pipeline->state);
    const Register *outputs = shader->programs[STAGE_FRAGMENT]->outputs;
    const Floats *channels[4];
    UNROLLED for (size_t channel = 0; channel < 4; channel++) {
        channels[channel] = (const Floats *)tile->registers + outputs[OUT_COLOR + channel];
    }
    const size_t count = batch->count;
    for (size_t i = 0; i < count; i++) {
        const FloatColor color = {{channels[0][i], channels[1][i], channels[2][i], channels[3][i]}};
        shaded->colors[i] = color_from_floats(&color, CHANNEL_ONE);
    }
    for (size_t i = 0; tile->pipeline->state->write_id && i < count; i++) {
        if (shader->id) {
            shaded->ids[i] = tile->registers[outputs[OUT_ID] + i];
        } else if (batch->mixed) {
            const Site site = site_of(tile, &batch->fragments[i], true, false);
            shaded->ids[i] = site_id(&site);
        } else {
            shaded->ids[i] =
                splat_quad(&tile->records[batch->fragments[i].record + RECORD_INVERSE_W]).word[3];
        }
    }
}

void shade_material(Tile *tile, const Batch *batch, Shaded *shaded, Fragment *kept) {
    const Pipeline *pipeline = tile->pipeline;
    const ShaderProgram *program = state_shader(pipeline->state)->programs[STAGE_FRAGMENT];
    Execution execution = {.program = program,
                           .pipeline = pipeline,
                           .runaway = tile->wave->runaway,
                           .registers = tile->registers,
                           .prepared = tile->prepared == pipeline,
                           .count = batch->count};
    const size_t samples = tile->samples;
    for (size_t i = 0; i < batch->count; i++) {
        const uint16_t *coverage = batch->fragments[i].coverage;
        execution.live[i] =
            samples == 1 ? coverage[0] : coverage[0] | coverage[1] | coverage[2] | coverage[3];
    }
    fill_inputs(tile, batch);
    execute_program(&execution);
    tile->prepared = pipeline;
    if (pipeline->state->material->shade) {
        call_function(tile, program, batch->count);
    }
    read_outputs(tile, batch, shaded);
    for (size_t i = 0; kept && i < batch->count; i++) {
        kept[i] = batch->fragments[i];
        for (size_t s = 0; s < MAX_SAMPLES; s++) {
            kept[i].coverage[s] &= execution.live[i];
        }
    }
}

void draw_material(Tile *tile, const Batch *batch) {
    const Shader *shader = state_shader(tile->pipeline->state);
    const size_t step = shader->programs[STAGE_FRAGMENT]->batch;
    const bool discards = shader->units[STAGE_FRAGMENT]->discards;
    Shaded shaded;
    Fragment kept[BATCH_BLOCKS];
    for (size_t first = 0; first < batch->count; first += step) {
        Batch part = {batch->fragments + first, min_size(batch->count - first, step), batch->mixed};
        shade_material(tile, &part, &shaded, discards ? kept : NULL);
        part.fragments = discards ? kept : part.fragments;
        blend_batch(tile, &part, &shaded);
    }
}

// A batch goes round a loop as often as its busiest pixel does. Pixels that lie together meet the
// same lights, so a square of them wastes far less than a strip across the tile.
enum {
    SQUARE = 16,
    SQUARES_ACROSS = TILE_WIDTH / SQUARE,
    SQUARES = SQUARES_ACROSS * TILE_HEIGHT / SQUARE,
    WORTH_A_BATCH = 12, // fragments
};

static size_t square_of(const Fragment *fragment) {
    return fragment->block / BLOCKS_ACROSS / (SQUARE / BLOCK_HEIGHT) * SQUARES_ACROSS +
           fragment->block % BLOCKS_ACROSS / (SQUARE / BLOCK_WIDTH);
}

// The sort is stable, so each block's fragments keep their order.
void draw_by_squares(Tile *tile, const Fragment *fragments, size_t count, bool mixed) {
    size_t ends[SQUARES + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        ends[square_of(&fragments[i]) + 1]++;
    }
    for (size_t square = 1; square < SQUARES; square++) {
        ends[square] += ends[square - 1];
    }
    for (size_t i = 0; i < count; i++) {
        tile->sorted_fragments[ends[square_of(&fragments[i])]++] = fragments[i];
    }
    for (size_t square = 0, first = 0; first < count; square++) {
        if (ends[square] - first >= WORTH_A_BATCH || ends[square] == count) {
            draw_material(tile,
                          &(Batch){tile->sorted_fragments + first, ends[square] - first, mixed});
            first = ends[square];
        }
    }
}
