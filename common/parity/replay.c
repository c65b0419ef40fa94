#include "common/parity/replay.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/parity/material.h"
#include "common/parity/shade.h"

#include <stdlib.h>

// Where a pixel's samples lie: its centre, or the four of multisampling.
static const double SAMPLE_PLACES[2][4][2] = {
    {{0.5, 0.5}},
    {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}},
};

// One sample

// Whether a fragment passes the depth test. The nearer has the greater nearness.
//
// Shapes that face the camera at one depth, as the sprites of a 2D game do, all round alike. They
// tie exactly, so a missing or misplaced one among them has no excuse.
static Answer depth_passes(rast_depth test, const Shape *shape, Span fragment,
                           const Allowed *stored, bool free) {
    const bool tied = shape->layer == stored->layer;
    const Answer nearer = tied ? YES : span_reaches(fragment, stored->nearness, free);
    const Answer farther = tied ? YES : span_reaches(stored->nearness, fragment, free);
    switch (test) {
    case RAST_DEPTH_LEQUAL: return nearer;
    case RAST_DEPTH_GEQUAL: return farther;
    case RAST_DEPTH_LESS: return YES - farther;
    case RAST_DEPTH_GREATER: return YES - nearer;
    case RAST_DEPTH_EQUAL: return answer_both(nearer, farther);
    case RAST_DEPTH_NOTEQUAL: return YES - answer_both(nearer, farther);
    case RAST_DEPTH_NEVER: return NO;
    default: return YES;
    }
}

// `exists` leaves out the depth test, and `lands` takes it in.
static void write_depth(Allowed *allowed, rast_depth test, const Shape *shape, Span fragment,
                        Answer exists, Answer lands) {
    const Span stored = allowed->nearness;
    Span after = lands == YES ? fragment : span_join(stored, fragment);
    // The usual tests keep the nearer of the two, whichever way a tie goes.
    if (test == RAST_DEPTH_LESS || test == RAST_DEPTH_LEQUAL) {
        after.low = exists == YES ? greater(stored.low, fragment.low) : stored.low;
        after.high = greater(after.high, after.low);
    }
    allowed->nearness = after;
    allowed->layer = lands == YES || allowed->layer == shape->layer ? shape->layer : NAN;
    allowed->may_be_written = true;
    allowed->may_be_unwritten &= lands == MAYBE;
}

// One pixel

typedef struct Visit {
    Replay *replay;
    const Painted *painted;
    int32_t id;
} Visit;

// A fragment's colour, worked out when the first sample needs it.
typedef struct Shaded {
    bool known;
    Span color[4];
    Span id;
    Answer survives;
} Shaded;

static void land(const Visit *visit, size_t index, Allowed *allowed, const Shaded *shaded,
                 Answer lands) {
    const Replay *replay = visit->replay;
    const DrawState *state = visit->painted->state;
    const Levels after = levels_blend(&replay->encoding, replay->results->linear, state,
                                      shaded->color, &allowed->color);
    allowed->color = lands == YES ? after : levels_join(&after, &allowed->color);
    for (size_t side = 0; state->write_id && side < SIDE_COUNT; side++) {
        const int32_t id = snapshot_id(&replay->results[side], replay->pixels[index]);
        const bool same = id >= shaded->id.low && id <= shaded->id.high;
        allowed->may_have_id[side] = same || (lands == MAYBE && allowed->may_have_id[side]);
    }
}

// Whether the shape covers a sample and lies between the near and far planes there.
static Answer sample_exists(const Shape *shape, double x, double y, bool free, Span *nearness) {
    const double slack = shape_slack(shape, x, y);
    const Answer covered = shape_covers(shape, x, y, slack, free);
    if (covered == NO) {
        return NO;
    }
    const Span unclamped = shape_nearness(shape, x, y, slack);
    *nearness = span_saturate(unclamped);
    if (shape->corner_count == 2) { // a line is cut before it is drawn, and its outline says where
        return covered;
    }
    return answer_both(covered, answer_both(span_reaches(unclamped, span_at(0), free),
                                            span_reaches(span_at(1), unclamped, free)));
}

static Shaded shade_fragment(const Visit *visit, int32_t x, int32_t y) {
    const Replay *replay = visit->replay;
    const Painted *painted = visit->painted;
    Shaded shaded = {.known = true, .id = span_at(visit->id), .survives = YES};
    if (painted->state->material) {
        shaded.survives =
            material_shade_pixel(replay->material, painted->shape, x, y, shaded.color, &shaded.id);
    } else {
        shade_span(painted, &replay->encoding, x, y, replay->cause, shaded.color);
    }
    shaded.survives =
        answer_both(shaded.survives, shade_survives(painted->state, shaded.color, replay->cause));
    return shaded;
}

static void visit_pixel(const Visit *visit, size_t index, int32_t x, int32_t y) {
    const Replay *replay = visit->replay;
    const DrawState *state = visit->painted->state;
    const double(*offsets)[2] = SAMPLE_PLACES[replay->samples > 1];
    const Shape *shape = visit->painted->shape;
    Shaded shaded = {.known = false};
    for (size_t i = 0; i < replay->samples; i++) {
        Allowed *allowed = &replay->allowed.items[index * replay->samples + i];
        Span nearness;
        Answer exists = sample_exists(shape, x + offsets[i][0], y + offsets[i][1],
                                      replay->cause >= CAUSE_EDGE, &nearness);
        if (exists == NO) {
            continue;
        }
        const Answer passes =
            depth_passes(state->depth, shape, nearness, allowed, replay->cause >= CAUSE_DEPTH);
        if (passes == NO) {
            continue;
        }
        if (!shaded.known) {
            shaded = shade_fragment(visit, x, y);
        }
        exists = answer_both(exists, shaded.survives);
        if (exists == NO) {
            return;
        }
        land(visit, index, allowed, &shaded, answer_both(exists, passes));
        if (state->depth_write) {
            write_depth(allowed, state->depth, shape, nearness, exists,
                        answer_both(exists, passes));
        }
    }
}

// One primitive

// The first of the replay's pixels in row y that is not left of x.
static size_t first_from(const Replay *replay, int32_t x, int32_t y) {
    const uint32_t wanted = (uint32_t)(y * replay->results->width + x);
    size_t low = replay->row_starts.items[y], high = replay->row_starts.items[y + 1];
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (replay->pixels[middle] < wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// With no visit, only says whether the rectangle holds any of the replay's pixels.
static bool visit_rect(const Replay *replay, rast_rect rect, const Visit *visit) {
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        const uint32_t row = (uint32_t)(y * replay->results->width);
        const uint32_t end = row + (uint32_t)(rect.x + rect.width);
        for (size_t i = first_from(replay, rect.x, y);
             i < replay->pixel_count && replay->pixels[i] < end; i++) {
            if (!visit) {
                return true;
            }
            visit_pixel(visit, i, (int32_t)(replay->pixels[i] - row), y);
        }
    }
    return false;
}

static const Sampler *sampler_for(Replay *replay, const TextureImage *image, TextureUse use,
                                  rast_error *error) {
    use = texture_use(image, use);
    for (size_t i = replay->samplers.count; i-- > 0;) {
        const Sampler *sampler = replay->samplers.items[i];
        if (sampler->image == image && sampler->use == use) {
            return sampler;
        }
    }
    Sampler *sampler = list_reserve(&replay->samplers, 1) ? malloc(sizeof *sampler) : NULL;
    if (!sampler) {
        (void)fail_memory(error);
        return NULL;
    }
    *sampler = (Sampler){.image = image, .use = use};
    if (!mip_chain_build(&sampler->chain, image, use, error)) {
        free(sampler);
        return NULL;
    }
    replay->samplers.items[replay->samplers.count++] = sampler;
    return sampler;
}

static void forget_samplers(Replay *replay) {
    for (size_t i = 0; i < replay->samplers.count; i++) {
        mip_chain_free(&replay->samplers.items[i]->chain);
        free(replay->samplers.items[i]);
    }
    replay->samplers.count = 0;
}

static bool replay_primitive(Replay *replay, const Setting *setting, const Draw *draw,
                             const uint32_t vertices[3], const Corner corners[3],
                             rast_error *error) {
    const DrawState *state = draw->state;
    const int32_t *ids = draw->vertices->arrays[ATTRIBUTE_ID];
    const int32_t *slots = draw->vertices->arrays[ATTRIBUTE_SLOT];
    const uint32_t last = vertices[state->primitive - 1];
    const TextureImage *image =
        state->textures[slots ? clamp_i32(slots[last], 0, (int32_t)state->texture_count - 1) : 0];
    const Sampler *sampler =
        image ? sampler_for(replay, image, state_texture_use(state, setting->target), error) : NULL;
    if (image && !sampler) {
        return false;
    }
    Shape shapes[3];
    const size_t count = primitive_shapes(setting, state, corners, shapes);
    for (Shape *shape = shapes; shape < shapes + count; shape++) {
        for (size_t i = 0; i < shape->corner_count; i++) {
            shape->vertices[i] = vertices[shape->vertices[i]];
        }
        const Painted painted = painted_shape(shape, draw, sampler);
        visit_rect(replay, shape->bounds, &(Visit){replay, &painted, ids ? ids[last] : draw->id});
    }
    return true;
}

// Adds to the replay the primitive whose corners are given as the built-in transform has them.
static void replay_shaded(Replay *replay, const Setting *setting, const Draw *draw,
                          const uint32_t vertices[3], Corner corners[3]) {
    MaterialReplay *material = replay->material;
    DrawState state = *draw->state;
    if (!state_shader(&state)->programs[STAGE_VERTEX] &&
        !visit_rect(replay, primitive_bounds(setting, &state, corners), NULL)) {
        return;
    }
    for (size_t i = 0; i < state.primitive; i++) {
        material->vertices[i].corner = corners[i];
        material_shade_vertex(material, i, vertices[i]);
        corners[i] = material->vertices[i].corner;
    }
    state.point_size = (float)span_middle(material->vertices[0].point_size);
    const int32_t *ids = draw->vertices->arrays[ATTRIBUTE_ID];
    Shape shapes[3];
    const size_t count = primitive_shapes(setting, &state, corners, shapes);
    for (const Shape *shape = shapes; shape < shapes + count; shape++) {
        const Painted painted = {.shape = shape, .state = draw->state};
        visit_rect(replay, shape->bounds,
                   &(Visit){replay, &painted, ids ? ids[vertices[state.primitive - 1]] : draw->id});
    }
}

static bool start_material(Replay *replay, const Setting *setting, const Draw *draw,
                           rast_error *error) {
    if (!replay->material && !(replay->material = calloc(1, sizeof *replay->material))) {
        return fail_memory(error);
    }
    const DrawState *state = draw->state;
    for (size_t unit = 0; unit < state->texture_count; unit++) {
        const TextureImage *image = state->textures[unit];
        const Sampler **sampler = &replay->material->samplers[unit];
        *sampler =
            image ? sampler_for(replay, image, state_texture_use(state, setting->target), error)
                  : NULL;
        if (image && !*sampler) {
            return false;
        }
    }
    material_start_draw(replay->material, setting, draw, &replay->encoding, replay->cause);
    return true;
}

static bool replay_draw(Replay *replay, const Setting *setting, const Draw *draw,
                        rast_error *error) {
    if (draw->state->material && !start_material(replay, setting, draw, error)) {
        return false;
    }
    const Placement placement = placement_of(draw);
    const float *positions = draw->vertices->arrays[ATTRIBUTE_POSITION];
    const size_t step = draw->state->primitive;
    for (size_t first = 0; first < draw->index_count; first += step) {
        uint32_t vertices[3] = {0};
        Corner corners[3];
        for (size_t i = 0; i < step; i++) {
            vertices[i] = draw->indices[first + i] + (uint32_t)draw->base_vertex;
            corners[i] = corner_place(&placement, setting, positions + 3 * (size_t)vertices[i]);
        }
        if (draw->state->material) {
            replay_shaded(replay, setting, draw, vertices, corners);
        } else if (visit_rect(replay, primitive_bounds(setting, draw->state, corners), NULL) &&
                   !replay_primitive(replay, setting, draw, vertices, corners, error)) {
            return false;
        }
    }
    return true;
}

// One pass

// Both sides start from the CPU's colour and IDs, but each keeps its own depth.
static Allowed kept_sample(const Replay *replay, size_t pixel) {
    Allowed allowed = {.nearness = EMPTY_SPAN, .layer = NAN};
    memcpy(allowed.color.low, replay->starts[SIDE_CPU].pixels + 4 * pixel, 4);
    memcpy(allowed.color.high, allowed.color.low, 4);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const float nearness = snapshot_nearness(&replay->starts[side], pixel);
        allowed.nearness = span_join(allowed.nearness, span_at(nearness));
        allowed.may_be_written |= !signbit(nearness);
        allowed.may_be_unwritten |= !!signbit(nearness);
    }
    return allowed;
}

static bool replay_start(Replay *replay, const Queue *queue) {
    const size_t width = (size_t)queue->target->width, height = (size_t)queue->target->height;
    replay->samples = (size_t)queue->target->samples;
    if (!list_reserve(&replay->allowed, replay->pixel_count * replay->samples) ||
        !list_reserve(&replay->row_starts, height + 1)) {
        return false;
    }
    for (size_t y = 0, i = 0; y <= height; y++) {
        while (i < replay->pixel_count && replay->pixels[i] < y * width) {
            i++;
        }
        replay->row_starts.items[y] = i;
    }
    encoding_init(&replay->encoding);
    const float *rgba = queue->background;
    const Span background[4] = {span_at(rgba[0]), span_at(rgba[1]), span_at(rgba[2]),
                                span_at(rgba[3])};
    const Allowed cleared = {.color =
                                 levels_round(&replay->encoding, queue->target->linear, background),
                             .layer = NAN,
                             .may_be_unwritten = true};
    for (size_t i = 0; i < replay->pixel_count; i++) {
        const size_t pixel = replay->pixels[i];
        const int32_t id = queue->keep ? snapshot_id(&replay->starts[SIDE_CPU], pixel) : RAST_NO_ID;
        Allowed start = queue->keep ? kept_sample(replay, pixel) : cleared;
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            start.may_have_id[side] = snapshot_id(&replay->results[side], pixel) == id;
        }
        for (size_t k = 0; k < replay->samples; k++) {
            replay->allowed.items[i * replay->samples + k] = start;
        }
    }
    return true;
}

bool replay_queue(Replay *replay, const Queue *queue, rast_error *error) {
    if (queue->first && !replay_start(replay, queue)) {
        return fail_memory(error);
    }
    const Setting setting = {queue->target, replay->snap};
    bool ok = true;
    for (size_t i = 0; ok && i < queue->draw_count; i++) {
        ok = replay_draw(replay, &setting, &queue->draws[i], error);
    }
    forget_samplers(replay);
    return ok;
}

Allowed replay_result(const Replay *replay, size_t index) {
    const Allowed *samples = &replay->allowed.items[index * replay->samples];
    Allowed result = samples[0];
    if (replay->samples > 1) {
        const Levels colors[4] = {samples[0].color, samples[1].color, samples[2].color,
                                  samples[3].color};
        result.color = levels_resolve(&replay->encoding, replay->results->linear, colors);
    }
    return result;
}

void replay_free(Replay *replay) {
    free(replay->allowed.items);
    free(replay->row_starts.items);
    free(replay->samplers.items);
    free(replay->material);
}
