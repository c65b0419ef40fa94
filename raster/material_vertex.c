#include "raster/material_vertex.h"

#include "common/draw/feeds.h"
#include "raster/kernel_sets.h"

#include <math.h>
#include <stdlib.h>

// A vertex's flat cells: its point size, then the shader's flats.
static size_t flat_stride(const Shader *shader) {
    return 1 + shader->flats.count;
}

// Where a run of vertices puts its varyings and flats.
typedef struct Outputs {
    Column varyings, flats;
} Outputs;

static void find_columns(const Feed *feed, ShaderVaryings varyings, Column first,
                         Column columns[4]) {
    for (size_t i = 0; i < varyings.count; i++) {
        if (varyings.items[i].input == feed->variable) {
            columns[varyings.items[i].component] = (Column){first.at + i, first.stride};
        }
    }
}

// With no vertex shader, the feeds are the varyings.
static void pass_feeds(const Draw *draw, const VertexChoice *choice, Outputs outputs) {
    const Shader *shader = state_shader(draw->state);
    outputs.flats.at++;
    for (size_t i = 0; i < shader->feeds.count; i++) {
        const Feed *feed = &shader->feeds.items[i];
        Column columns[4] = {0};
        find_columns(feed, shader->varyings, outputs.varyings, columns);
        find_columns(feed, shader->flats, outputs.flats, columns);
        feed_fetch(feed, draw, choice, columns);
    }
}

static void fill_draw_inputs(const Execution *execution, const Draw *draw, size_t lanes) {
    Cell cells[DRAW_CELLS];
    draw_cells(draw, cells);
    for (size_t i = 0; i < execution->program->input_count; i++) {
        const Input *input = &execution->program->inputs[i];
        Cell *vector = register_cells(execution, input->place, lanes);
        for (size_t lane = 0; !input->varies && lane < lanes; lane++) {
            vector[lane] = cells[input->number];
        }
    }
}

static void fill_attributes(const Execution *execution, const Draw *draw,
                            const VertexChoice *choice, size_t lanes) {
    const Shader *shader = state_shader(draw->state);
    for (size_t i = 0; i < shader->feeds.count; i++) {
        const Feed *feed = &shader->feeds.items[i];
        Column columns[4] = {0};
        for (size_t j = 0; j < execution->program->input_count; j++) {
            const Input *input = &execution->program->inputs[j];
            const uint32_t component = input->number - feed->variable->address - feed->first;
            if (component < feed->count) {
                columns[component] = (Column){register_cells(execution, input->place, lanes), 1};
            }
        }
        feed_fetch(feed, draw, choice, columns);
    }
}

static void copy_outputs(const Execution *execution, size_t first_output, size_t output_count,
                         size_t lanes, size_t vertex_count, Column to) {
    for (size_t i = 0; i < output_count; i++) {
        const Cell *from =
            register_cells(execution, execution->program->outputs[first_output + i], lanes);
        for (size_t vertex = 0; vertex < vertex_count; vertex++) {
            to.at[vertex * to.stride + i] = from[vertex];
        }
    }
}

// From GL's clip space to x*w, y*w, nearness*w and w.
static void to_screen(const rast_target *target, Quad *positions, size_t count) {
    const Quad signs = {1, -1, -1, 0};
    const Quad scale = {(float)target->width / 2, (float)target->height / 2, 0.5F, 1};
    for (size_t i = 0; i < count; i++) {
        const Quad clip = positions[i];
        positions[i] = (clip * signs + clip[3]) * scale;
    }
}

static bool run_shader(Assembly *assembly, const Draw *draw, const VertexChoice *choice,
                       Quad *positions, Outputs outputs) {
    const Wave *wave = assembly->wave;
    const size_t lanes = max_size(wave->kernels->lanes, 1), vector_bytes = lanes * sizeof(Cell);
    if (!assembly->registers &&
        !(assembly->registers = calloc(PROGRAM_MAX_VECTORS + 1, vector_bytes))) {
        return false;
    }
    const Shader *shader = state_shader(draw->state);
    Execution execution = {.program = shader->programs[STAGE_VERTEX],
                           .pipeline = pipeline_of(wave, draw),
                           .runaway = wave->runaway,
                           .registers = (char *)assembly->registers +
                                        -(uintptr_t)assembly->registers % vector_bytes};
    execution.prepared = assembly->prepared == execution.pipeline;
    assembly->prepared = execution.pipeline;
    fill_draw_inputs(&execution, draw, lanes);
    for (size_t done = 0; done < choice->count;) {
        const size_t count = min_size(choice->count - done, execution.program->batch * lanes);
        const VertexChoice part = {choice->first + (choice->picks ? 0 : done), count,
                                   choice->picks ? choice->picks + done : NULL};
        execution.count = divide_up(count, lanes);
        for (size_t i = 0; i < execution.count; i++) {
            execution.live[i] = (uint16_t)((1U << min_size(count - i * lanes, lanes)) - 1);
        }
        fill_attributes(&execution, draw, &part, lanes);
        wave->kernels->execute(&execution);
        copy_outputs(&execution, OUT_POSITION, 4, lanes, count,
                     (Column){(Cell *)(positions + done), 4});
        copy_outputs(&execution, OUT_POINT_SIZE, 1, lanes, count, outputs.flats);
        copy_outputs(&execution, OUT_VARYINGS, shader->varyings.count, lanes, count,
                     outputs.varyings);
        copy_outputs(&execution, OUT_VARYINGS + shader->varyings.count, shader->flats.count, lanes,
                     count, (Column){outputs.flats.at + 1, outputs.flats.stride});
        outputs.varyings.at += count * outputs.varyings.stride;
        outputs.flats.at += count * outputs.flats.stride;
        done += count;
    }
    to_screen(wave->target, positions, choice->count);
    return true;
}

bool material_add_vertices(Assembly *assembly, const Draw *draw, const VertexChoice *choice,
                           Quad *positions, Quad *vertices) {
    const Shader *shader = state_shader(draw->state);
    if (!list_reserve(&assembly->flat_cells, choice->count * flat_stride(shader))) {
        return false;
    }
    const size_t stride = assembly->chunk->stride;
    memset(vertices, 0, choice->count * stride * sizeof(Quad));
    const Outputs outputs = {{(Cell *)(vertices + 1), 4 * stride},
                             {assembly->flat_cells.items, flat_stride(shader)}};
    if (shader->programs[STAGE_VERTEX]) {
        return run_shader(assembly, draw, choice, positions, outputs);
    }
    pass_feeds(draw, choice, outputs);
    return true;
}

bool material_varies_by_primitive(const DrawState *state) {
    return state_shader(state)->flats.count || state->primitive == PRIMITIVE_POINT;
}

static void describe_point(const Draw *draw, Quad position, Cell size, Cell *constants) {
    const float given = state_shader(draw->state)->point_size ? size.f : draw->state->point_size;
    constants[CONSTANT_POINT_X].f = position[0] / position[3];
    constants[CONSTANT_POINT_Y].f = position[1] / position[3];
    constants[CONSTANT_POINT_SIZE].f = fminf(given > 1 ? given : 1, MAX_PEN_SIZE);
}

bool material_add_constants(Assembly *assembly, const Draw *draw, const Triangle *primitives,
                            size_t count, size_t first_vertex) {
    const Shader *shader = state_shader(draw->state);
    const bool each = material_varies_by_primitive(draw->state);
    if (!each && !shader->reads_constants) {
        return true;
    }
    // Blocks overlap where nothing reads the draw's own cells, at their start.
    const size_t size = CONSTANT_FLATS + shader->flats.count;
    const size_t stride = !each ? 0 : size - (shader->reads_draw ? 0 : DRAW_CELLS);
    Chunk *chunk = assembly->chunk;
    Cell *constants = arena_alloc(&chunk->constants, (size + (count - 1) * stride) * sizeof(Cell));
    if (!constants) {
        return false;
    }
    for (size_t i = 0; i < count; i++, constants += stride) {
        if (shader->reads_draw && (each || i == 0)) {
            draw_cells(draw, constants);
        }
        const size_t last = primitives[i].corners[2];
        const Cell *flats =
            assembly->flat_cells.items + (last - first_vertex) * flat_stride(shader);
        memcpy(constants + CONSTANT_FLATS, flats + 1, shader->flats.count * sizeof(Cell));
        if (draw->state->primitive == PRIMITIVE_POINT) {
            describe_point(draw, assembly->positions.items[last], flats[0], constants);
        }
        memcpy(&chunk->flats.items[primitives[i].flat >> DROP_BITS], &constants, sizeof constants);
    }
    return true;
}
