// The last stage: the cutoff, the late depth test, blending and the ID write.
#include "raster/kernels/blend.h"

#include "raster/kernels/tile.h"

// The states that get a loop of their own.
typedef struct Variant {
    rast_blend blend;
    size_t samples;
    bool linear;
} Variant;

ALWAYS_INLINE void blend_sample(Ints *stored, Mask mask, Color source, Variant variant,
                                const rast_custom_blend *custom, Shorts constant) {
    Color color = variant.linear ? color_from_pairs((ColorPairs){stored[0], stored[1]})
                                 : color_from_bytes(*stored);
    UNROLLED for (size_t h = 0; h < 2; h++) {
        color.half[h] = variant.blend == RAST_BLEND_CUSTOM
                            ? blend_custom(custom, source.half[h], color.half[h], constant)
                            : blend_named(variant.blend, source.half[h], color.half[h]);
    }
    if (!variant.linear) {
        store_masked(stored, mask, color_to_bytes(color));
        return;
    }
    const ColorPairs pairs = color_to_pairs(color);
    store_masked(&stored[0], mask, (Ints)min_s((Shorts)pairs.rg, splat_s(CHANNEL_ONE)));
    store_masked(&stored[1], mask, (Ints)min_s((Shorts)pairs.ba, splat_s(CHANNEL_ONE)));
}

static Shorts blend_constant(const rast_custom_blend *custom) {
    FloatColor color;
    for (size_t i = 0; i < 4; i++) {
        color.channel[i] = splat_f(custom->constant[i]);
    }
    return color_from_floats(&color, CHANNEL_ONE).half[0];
}

ALWAYS_INLINE void blend_as(Tile *tile, const Batch *batch, const Shaded *shaded, Variant variant) {
    const Pipeline pipeline = *tile->pipeline;
    const bool write_id = pipeline.state->write_id;
    const bool write_depth = pipeline.state->depth_write;
    const rast_custom_blend *custom = pipeline.state->custom_blend;
    const Shorts constant =
        variant.blend == RAST_BLEND_CUSTOM ? blend_constant(custom) : splat_s(0);
    const size_t planes = variant.linear ? 2 : 1;
    Ints *colors = tile->colors;
    Ints *ids = tile->ids;
    const Fragment *fragments = batch->fragments;
    const size_t count = batch->count;
    for (size_t i = 0; i < count; i++) {
        const Fragment *fragment = &fragments[i];
        const size_t block = fragment->block;
        const Color source = shaded->colors[i];
        for (size_t s = 0; s < variant.samples; s++) {
            Mask mask = mask_from_bits(fragment->coverage[s]);
            if (pipeline.cutoff != CUTOFF_NONE) {
                mask = both(mask, passes_cutoff(source, pipeline.cutoff, pipeline.least_alpha));
            }
            if (pipeline.late_test) {
                mask = test_depth(tile, fragment, s, variant.samples, mask, pipeline.depth_test,
                                  write_depth);
            }
            blend_sample(&colors[(block * variant.samples + s) * planes], mask, source, variant,
                         custom, constant);
            if (write_id && s == 0) {
                store_masked(&ids[block], mask, shaded->ids[i]);
            }
        }
    }
}

ALWAYS_INLINE void blend_by_target(Tile *tile, const Batch *batch, const Shaded *shaded,
                                   rast_blend blend) {
    const bool linear = tile->wave->target->linear;
    if (tile->samples == 1 && !linear) {
        blend_as(tile, batch, shaded, (Variant){blend, 1, false});
    } else if (!linear) {
        blend_as(tile, batch, shaded, (Variant){blend, MAX_SAMPLES, false});
    } else {
        blend_as(tile, batch, shaded, (Variant){blend, tile->samples, true});
    }
}

// The rarer modes share one loop, whose branches are at least easy to predict.
void blend_batch(Tile *tile, const Batch *batch, const Shaded *shaded) {
    switch (tile->pipeline->blend) {
    case RAST_BLEND_ALPHA: blend_by_target(tile, batch, shaded, RAST_BLEND_ALPHA); break;
    case RAST_BLEND_PREMULTIPLIED:
        blend_by_target(tile, batch, shaded, RAST_BLEND_PREMULTIPLIED);
        break;
    case RAST_BLEND_ADD: blend_by_target(tile, batch, shaded, RAST_BLEND_ADD); break;
    case RAST_BLEND_OPAQUE: blend_by_target(tile, batch, shaded, RAST_BLEND_OPAQUE); break;
    default:
        blend_as(tile, batch, shaded,
                 (Variant){tile->pipeline->blend, tile->samples, tile->wave->target->linear});
    }
}
