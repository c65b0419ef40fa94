// The built-in material: texel times vertex colour times tint.
#include "raster/kernels/interpolate.h"

typedef struct Inputs {
    Floats u[BATCH_BLOCKS], v[BATCH_BLOCKS], lod[BATCH_BLOCKS];
    Color tints[BATCH_BLOCKS];       // as weights
    FloatColor bright[BATCH_BLOCKS]; // in their place, where they may exceed 1
} Inputs;

ALWAYS_INLINE void interpolate_as(const Tile *tile, const Batch *batch, bool mixed,
                                  bool perspective, Inputs *restrict inputs,
                                  Shaded *restrict shaded) {
    const Pipeline *pipeline = tile->pipeline;
    const Sampler *sampler = pipeline->sampler;
    const bool mipmapped = sampler && sampler->last_level;
    const bool smooth = pipeline->smooth;
    const bool bright = pipeline->state->bright;
    const bool premultiply = pipeline->state->blend == RAST_BLEND_PREMULTIPLIED;
    const bool write_id = pipeline->state->write_id;

    const Fragment *fragments = batch->fragments;
    const size_t count = batch->count;
    for (size_t i = 0; i < count; i++) {
        const Site site = site_of(tile, &fragments[i], mixed, perspective);
        if (write_id) {
            shaded->ids[i] = site_id(&site);
        }
        if (smooth) {
            const FloatColor color = site_color(&site, premultiply);
            if (bright) {
                inputs->bright[i] = color;
            } else {
                inputs->tints[i] = color_from_floats(&color, WEIGHT_ONE);
            }
        } else {
            inputs->tints[i] = site_tint(&site);
        }
        if (sampler) {
            const Varying u = varying_at(&site, uv_varying(smooth));
            const Varying v = varying_at(&site, uv_varying(smooth) + 1);
            inputs->u[i] = u.value;
            inputs->v[i] = v.value;
            if (mipmapped) {
                inputs->lod[i] = level_of_detail(sampler, u.dx, v.dx, u.dy, v.dy);
            }
        }
    }
}

static void interpolate(const Tile *tile, const Batch *batch, Inputs *inputs, Shaded *shaded) {
    if (batch->mixed) {
        interpolate_as(tile, batch, true, true, inputs, shaded);
    } else if (tile->perspective) {
        interpolate_as(tile, batch, false, true, inputs, shaded);
    } else {
        interpolate_as(tile, batch, false, false, inputs, shaded);
    }
}

// Only channels above 1 take the product in floats. The others get what any draw would give them,
// so one bright vertex does not change the rest of its mesh.
static void tint_bright(const FloatColor *tints, size_t count, Color *colors) {
    for (size_t i = 0; i < count; i++) {
        FloatColor product = color_to_floats(colors[i]);
        UNROLLED for (size_t channel = 0; channel < 4; channel++) {
            const Floats tint = tints[i].channel[channel];
            product.channel[channel] *= select_f(less_f(splat_f(1), tint), tint, splat_f(0));
        }
        const Color above = color_from_floats(&product, CHANNEL_ONE);
        const Color below = tinted(colors[i], color_from_floats(&tints[i], WEIGHT_ONE));
        colors[i] =
            (Color){{max_s(above.half[0], below.half[0]), max_s(above.half[1], below.half[1])}};
    }
}

void shade_batch(const Tile *tile, const Batch *batch, Shaded *shaded) {
    const Sampler *sampler = tile->pipeline->sampler;
    const size_t count = batch->count;
    Inputs inputs;
    interpolate(tile, batch, &inputs, shaded);
    if (sampler) {
        sample_texture(sampler, inputs.u, inputs.v, sampler->last_level ? inputs.lod : NULL, count,
                       shaded->colors);
    }
    for (size_t i = 0; !sampler && i < count; i++) {
        shaded->colors[i] = white();
    }
    if (tile->pipeline->state->bright) {
        tint_bright(inputs.bright, count, shaded->colors);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        shaded->colors[i] = tinted(shaded->colors[i], inputs.tints[i]);
    }
}
