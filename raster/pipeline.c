#include "raster/pipeline.h"

#include "common/base/error.h"
#include "common/draw/material.h"
#include "raster/channel.h"

#include <stdlib.h>

// A smaller depth is a greater nearness.
static DepthTest depth_test(rast_depth depth) {
    const uint32_t half = INT32_MAX; // no difference is as large
    switch (depth) {
    case RAST_DEPTH_LESS: return (DepthTest){1, half};
    case RAST_DEPTH_LEQUAL: return (DepthTest){0, half};
    case RAST_DEPTH_EQUAL: return (DepthTest){0, 1};
    case RAST_DEPTH_GREATER: return (DepthTest){-half, half};
    case RAST_DEPTH_GEQUAL: return (DepthTest){1 - half, half};
    case RAST_DEPTH_NOTEQUAL: return (DepthTest){1, UINT32_MAX};
    case RAST_DEPTH_NEVER: return (DepthTest){0, 0};
    default: return (DepthTest){-half, UINT32_MAX};
    }
}

// Rounded as a tint's alpha is, so that an alpha equal to the cutoff always passes.
static int16_t least_alpha(float cutoff) {
    if (cutoff > 1) {
        return CHANNEL_ONE + 1;
    }
    return (int16_t)max_i32((CHANNEL_ONE * -weights_of((Quad){cutoff})[0] + (1 << 14)) >> 15, 1);
}

static uint32_t dropped_windings(const DrawState *state) {
    if (state->cull == RAST_CULL_NONE) {
        return 0;
    }
    return (state->cull == RAST_CULL_FRONT) == (state->front == RAST_CCW) ? DROP_CCW : DROP_CW;
}

static void place_depth_test(Pipeline *pipeline, bool fast_paths) {
    const DrawState *state = pipeline->state;
    if (state->depth == RAST_DEPTH_OFF) {
        return;
    }
    pipeline->depth_test = depth_test(state->depth);
    pipeline->late_test =
        !fast_paths ||
        (state->depth_write && (pipeline->cutoff != CUTOFF_NONE || state_discards(state)));
    pipeline->early_write = state->depth_write && !pipeline->late_test;
    // Ahead of a late test, an early one sees depth that is out of date. What fails then would
    // also fail later, since writes move depth one way; but not under "not equal".
    pipeline->early_test =
        !pipeline->late_test || (fast_paths && state->depth != RAST_DEPTH_NOTEQUAL);
}

// Under these blends, a fragment fainter than half a level leaves a byte as it was.
static bool cutoff_matters(const Pipeline *pipeline, const rast_target *target) {
    const bool harmless = pipeline->cutoff == CUTOFF_ALL || pipeline->blend == RAST_BLEND_ALPHA ||
                          pipeline->blend == RAST_BLEND_ADD;
    return !harmless || pipeline->least_alpha > 1 << (CHANNEL_SHIFT - 1) || target->linear ||
           pipeline->state->write_id || pipeline->state->depth_write;
}

// Where each lane of a block has its own triangle, there are no derivatives and no constants.
static bool needs_whole_blocks(const DrawState *state) {
    const Shader *shader = state_shader(state);
    const ShaderProgram *program = shader->programs[STAGE_FRAGMENT];
    bool mipmapped = false;
    for (size_t unit = 0; unit < state->texture_count; unit++) {
        mipmapped |= state->textures[unit] && state->textures[unit]->mipmaps;
    }
    return shader->reads_constants || program->has_derivatives ||
           (program->samples_implicitly && mipmapped);
}

static void classify_material(Pipeline *pipeline) {
    pipeline->varyings = (uint32_t)state_shader(pipeline->state)->varyings.count;
    pipeline->smooth = pipeline->has_uv = pipeline->direct = pipeline->seeks_rectangles = false;
    pipeline->deferred &= !needs_whole_blocks(pipeline->state);
}

static Pipeline classify(const DrawState *state, const rast_target *target, bool fast_paths) {
    const bool solid = state->solid && fast_paths;
    Pipeline pipeline = {
        .state = state,
        .drop = dropped_windings(state),
        .blend = solid ? RAST_BLEND_OPAQUE : state->blend,
        .cutoff = solid ? CUTOFF_NONE : state->cutoff,
        .least_alpha = least_alpha(state->alpha_cutoff),
        .smooth = state->vertex_colors || state->bright,
        .has_uv = state->texture_count > 1 || state->textures[0],
        .scissored = state->scissor.width < target->width || state->scissor.height < target->height,
        .deferred = solid && target->samples == 1 && state->depth != RAST_DEPTH_OFF,
    };
    pipeline.varyings = (pipeline.smooth ? 4U : 0U) + (pipeline.has_uv ? 2U : 0U);
    place_depth_test(&pipeline, fast_paths);
    pipeline.direct = fast_paths && !state->bright;
    pipeline.seeks_rectangles = pipeline.direct && state->depth == RAST_DEPTH_OFF &&
                                target->samples == 1 && !target->linear;
    if (fast_paths && !cutoff_matters(&pipeline, target)) {
        pipeline.cutoff = CUTOFF_NONE;
    }
    if (state->material) {
        classify_material(&pipeline);
    }
    return pipeline;
}

bool pipelines_extend(Pipelines *pipelines, const Queue *queue, bool fast_paths,
                      rast_error *error) {
    for (size_t i = pipelines->first.count; i < queue->state_count; i++) {
        const DrawState *state = queue->states[i];
        if (!list_push(&pipelines->first, (uint32_t)pipelines->all.count) ||
            !list_reserve(&pipelines->all, state->texture_count)) {
            return fail_memory(error);
        }
        Pipeline pipeline = classify(state, queue->target, fast_paths);
        const TextureUse use = state_texture_use(state, queue->target);
        for (size_t slot = 0; slot < state->texture_count; slot++) {
            TextureImage *image = state->textures[slot];
            pipeline.sampler = image ? sampler_for(image, use, error) : NULL;
            if (image && !pipeline.sampler) {
                return false;
            }
            pipelines->all.items[pipelines->all.count++] = pipeline;
        }
    }
    return true;
}

void pipelines_free(Pipelines *pipelines) {
    free(pipelines->all.items);
    free(pipelines->first.items);
}
