#include "common/parity/material.h"

#include "common/draw/feeds.h"
#include "common/parity/shade.h"

static bool needs_squares(const ShaderProgram *program, const MaterialReplay *material) {
    bool mipmapped = false;
    for (size_t unit = 0; unit < material->draw->state->texture_count; unit++) {
        mipmapped |= material->samplers[unit] && material->samplers[unit]->chain.count > 1;
    }
    return program->has_derivatives || (program->samples_implicitly && mipmapped);
}

void material_start_draw(MaterialReplay *material, const Setting *setting, const Draw *draw,
                         const Encoding *encoding, Cause cause) {
    material->draw = draw;
    material->setting = setting;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const ShaderProgram *program = state_shader(draw->state)->programs[stage];
        material->interpreters[stage] =
            (Interpreter){.program = program,
                          .state = draw->state,
                          .samplers = material->samplers,
                          .encoding = encoding,
                          .cause = cause,
                          .lanes = program && needs_squares(program, material) ? SQUARE_LANES : 1,
                          .registers = material->registers[stage]};
    }
}

// Both back ends are fed by this same code, so its results are exact.
static Range fed(const Draw *draw, uint32_t vertex, uint32_t number) {
    const Shader *shader = state_shader(draw->state);
    Cell cells[DRAW_CELLS];
    if (number < DRAW_CELLS) {
        draw_cells(draw, cells);
        return range_exactly(cells[number]);
    }
    const Feed *feed = shader->feeds.items;
    while (number - feed->variable->address - feed->first >= feed->count) {
        feed++;
    }
    const Column columns[4] = {{cells, 1}, {cells + 1, 1}, {cells + 2, 1}, {cells + 3, 1}};
    feed_fetch(feed, draw, &(VertexChoice){vertex, 1, NULL}, columns);
    return range_exactly(cells[number - feed->variable->address - feed->first]);
}

static Range output_of(const Interpreter *interpreter, size_t index, size_t lane) {
    return interpreter->lost ? ANY_RANGE
                             : interpreter->registers[interpreter->program->outputs[index]][lane];
}

static Corner corner_from(const Interpreter *interpreter, const rast_target *target) {
    double at[4], error[4];
    for (size_t i = 0; i < 4; i++) {
        const Span span = output_of(interpreter, OUT_POSITION + i, 0).real;
        at[i] = span_middle(span);
        error[i] = (span.high - span.low) / 2 + FLOAT_ERROR * fabs(at[i]);
    }
    const double side = max_i32(target->width, target->height);
    return (Corner){(at[0] + at[3]) * target->width / 2,
                    (at[3] - at[1]) * target->height / 2,
                    (at[3] - at[2]) / 2,
                    at[3],
                    .xy_error = (greater(error[0], error[1]) + 2 * error[3]) * side / 2,
                    .nearness_error = error[2] + error[3]};
}

void material_shade_vertex(MaterialReplay *material, size_t corner, uint32_t vertex) {
    const Draw *draw = material->draw;
    const Shader *shader = state_shader(draw->state);
    Interpreter *interpreter = &material->interpreters[STAGE_VERTEX];
    const ShaderProgram *program = interpreter->program;
    ShadedVertex *shaded = &material->vertices[corner];
    shaded->point_size = span_at(draw->state->point_size);
    if (program) {
        for (size_t i = 0; i < program->input_count; i++) {
            interpreter->registers[program->inputs[i].place][0] =
                fed(draw, vertex, program->inputs[i].number);
        }
        interpret(interpreter);
        shaded->corner = corner_from(interpreter, material->setting->target);
        if (shader->point_size) {
            shaded->point_size =
                span_clamp(output_of(interpreter, OUT_POINT_SIZE, 0).real, (Span){1, MAX_PEN_SIZE});
        }
    }
    const size_t smooth = shader->varyings.count;
    for (size_t i = 0; i < smooth + shader->flats.count; i++) {
        const ShaderVarying *varying =
            i < smooth ? &shader->varyings.items[i] : &shader->flats.items[i - smooth];
        shaded->values[i] = program
                                ? output_of(interpreter, OUT_VARYINGS + i, 0)
                                : fed(draw, vertex, varying->input->address + varying->component);
    }
}

// Where one lane's values may be taken: the corners' weights at the four ends of a box.
typedef struct Whereabouts {
    double x, y, reach;
    double weights[4][3];
    bool known;
} Whereabouts;

static Whereabouts locate(const Shape *shape, double x, double y, double reach) {
    Whereabouts where = {x, y, reach, .known = true};
    for (size_t i = 0; i < 4; i++) {
        where.known &= shape_weights(shape, x + (i & 1 ? reach : -reach),
                                     y + (i & 2 ? reach : -reach), where.weights[i]);
    }
    return where;
}

static Span interpolate(const Shape *shape, const Whereabouts *where, const Span corners[3]) {
    bool constant = true;
    double largest = 0;
    for (size_t k = 0; k < shape->corner_count; k++) {
        constant &= corners[k].low == corners[0].low && corners[k].high == corners[0].high;
        largest = greater(largest, fabs(span_middle(corners[k])));
    }
    if (constant || !where->known) {
        return constant ? span_widen(corners[0], FLOAT_ERROR * largest) : WHOLE_SPAN;
    }
    Span all = EMPTY_SPAN;
    for (size_t i = 0; i < 4; i++) {
        Span sum = {0, 0};
        for (size_t k = 0; k < shape->corner_count; k++) {
            sum = span_plus(sum, span_times(corners[k], span_at(where->weights[i][k])));
        }
        all = span_join(all, sum);
    }
    return span_widen(all, FLOAT_ERROR * largest);
}

static Range frag_coord(const MaterialReplay *material, const Shape *shape,
                        const Whereabouts *where, size_t component) {
    if (component < 2) {
        return range_of_real(
            span_at(component ? material->setting->target->height - where->y : where->x));
    }
    if (component == 2) {
        const Span nearness = shape_nearness(shape, where->x, where->y, where->reach);
        return range_of_real((Span){1 - nearness.high, 1 - nearness.low});
    }
    Span corners[3] = {0};
    for (size_t k = 0; k < shape->corner_count; k++) {
        corners[k] = span_at(material->vertices[shape->vertices[k]].corner.w);
    }
    const Range quotient[MAX_OPERANDS] = {range_of_real(span_at(1)),
                                          range_of_real(interpolate(shape, where, corners))};
    return range_compute(OP_DIV, quotient, true);
}

static Range point_coord(const MaterialReplay *material, const Whereabouts *where, size_t axis) {
    if (material->draw->state->primitive != PRIMITIVE_POINT) {
        return range_of_real(span_at(0));
    }
    const Corner *centre = &material->vertices[0].corner;
    const double size = greater(1, span_middle(material->vertices[0].point_size));
    const double offset =
        axis ? where->y - centre->y / centre->w : where->x - centre->x / centre->w;
    return range_of_real(span_widen(span_at(offset / size + 0.5), 2 * where->reach / size));
}

static Range front_facing(const Shape *shape) {
    const bool either = shape->corner_count == 3 && shape->distortion >= 1;
    const Range facing = range_exactly((Cell){.i = -(shape->corner_count < 3 || shape->front)});
    return either ? (Range){WHOLE_SPAN, {-1, 0}} : facing;
}

static Range pixel_input(const MaterialReplay *material, const Shape *shape,
                         const Whereabouts *where, PixelInput input) {
    const DrawState *state = material->draw->state;
    Span corners[3] = {0};
    switch (input.source) {
    case PIXEL_VARYING:
        for (size_t k = 0; k < shape->corner_count; k++) {
            corners[k] = material->vertices[shape->vertices[k]].values[input.index].real;
        }
        return range_of_real(interpolate(shape, where, corners));
    case PIXEL_FLAT:
        return material->vertices[state->primitive - 1]
            .values[state_shader(state)->varyings.count + input.index];
    case PIXEL_DRAW: return fed(material->draw, 0, input.index);
    case PIXEL_FRAG_COORD: return frag_coord(material, shape, where, input.index);
    case PIXEL_POINT_COORD: return point_coord(material, where, input.index);
    default: return front_facing(shape);
    }
}

Answer material_shade_pixel(MaterialReplay *material, const Shape *shape, int32_t x, int32_t y,
                            Span color[4], Span *id) {
    const Shader *shader = state_shader(material->draw->state);
    Interpreter *interpreter = &material->interpreters[STAGE_FRAGMENT];
    const ShaderProgram *program = interpreter->program;
    const int32_t square = interpreter->lanes == SQUARE_LANES;
    for (int32_t lane = 0; lane < (int32_t)interpreter->lanes; lane++) {
        const double lane_x = (x & ~square) + lane % 2 + 0.5,
                     lane_y = (y & ~square) + (lane >> 1) + 0.5;
        const Whereabouts where =
            locate(shape, lane_x, lane_y, shading_reach(shape, lane_x, lane_y, interpreter->cause));
        for (size_t i = 0; i < program->input_count; i++) {
            interpreter->registers[program->inputs[i].place][lane] =
                pixel_input(material, shape, &where, shader->pixel_inputs[i]);
        }
    }
    interpret(interpreter);
    const size_t own = (size_t)(x & square) + 2 * (size_t)(y & square);
    for (size_t c = 0; c < 4; c++) {
        color[c] = span_saturate(output_of(interpreter, OUT_COLOR + c, own).real);
    }
    *id = shader->id ? output_of(interpreter, OUT_ID, own).whole : *id;
    return interpreter->lost ? MAYBE : YES - interpreter->discarded[own];
}
