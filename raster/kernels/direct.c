#include "raster/kernels/direct.h"

#include "raster/kernels/interpolate.h"

// The states that get a loop of their own.
typedef struct Variant {
    bool mixed, perspective, smooth;
} Variant;

ALWAYS_INLINE void locate_as(const Tile *tile, const Batch *batch, Variant variant,
                             Located *restrict located, Shaded *restrict shaded) {
    const Pipeline *pipeline = tile->pipeline;
    const Sampler *sampler = pipeline->sampler;
    const bool premultiply = pipeline->state->blend == RAST_BLEND_PREMULTIPLIED;
    const bool write_id = pipeline->state->write_id;
    const Addressing mode = sampler ? addressing_of(sampler) : (Addressing){0};
    const Level level = sampler ? one_level(sampler, 0) : (Level){0};
    const Fragment *fragments = batch->fragments;
    const size_t count = batch->count;
    for (size_t i = 0; i < count; i++) {
        const Site site = site_of(tile, &fragments[i], variant.mixed, variant.perspective);
        if (write_id) {
            shaded->ids[i] = site_id(&site);
        }
        if (variant.smooth) {
            const FloatColor color = site_color(&site, premultiply);
            located->tints[i] = color_from_floats(&color, WEIGHT_ONE);
        } else if (variant.mixed) {
            located->tints[i] = site_tint(&site);
        } else {
            memcpy(&located->flat_tints[i], record_tint(&site), sizeof(uint64_t));
        }
        if (sampler) {
            const size_t uv = uv_varying(variant.smooth);
            const Wrapped at =
                wrap_uv(&mode, varying_at(&site, uv).value, varying_at(&site, uv + 1).value);
            find_taps(&mode, &level, at, &located->taps, i);
        }
    }
    located->flat = !variant.smooth && !variant.mixed;
}

ALWAYS_INLINE void locate_by_color(const Tile *tile, const Batch *batch, bool mixed,
                                   bool perspective, Located *located, Shaded *shaded) {
    if (tile->pipeline->smooth) {
        locate_as(tile, batch, (Variant){mixed, perspective, true}, located, shaded);
    } else {
        locate_as(tile, batch, (Variant){mixed, perspective, false}, located, shaded);
    }
}

void locate_batch(const Tile *tile, const Batch *batch, Located *located, Shaded *shaded) {
    if (batch->mixed) {
        locate_by_color(tile, batch, true, true, located, shaded);
    } else if (tile->perspective) {
        locate_by_color(tile, batch, false, true, located, shaded);
    } else {
        locate_by_color(tile, batch, false, false, located, shaded);
    }
}

ALWAYS_INLINE Color tint_of(const Located *located, size_t i) {
    return located->flat ? splat_color(&located->flat_tints[i]) : located->tints[i];
}

ALWAYS_INLINE void fetch_as(TexelLayout layout, const uint8_t *texels,
                            const Located *restrict located, size_t count, Color *restrict colors) {
    for (size_t i = 0; i < count; i++) {
        colors[i] = tinted(fetch_block(layout, texels, &located->taps, i), tint_of(located, i));
    }
}

void fetch_batch(const Sampler *sampler, Located *located, size_t count, Shaded *shaded) {
    if (!sampler) {
        for (size_t i = 0; i < count; i++) {
            shaded->colors[i] = tinted(white(), tint_of(located, i));
        }
    } else if (sampler->layout == TEXELS_PAIRED) {
        fetch_as(TEXELS_PAIRED, sampler->texels, located, count, shaded->colors);
    } else if (sampler->layout == TEXELS_WIDE) {
        fetch_as(TEXELS_WIDE, sampler->texels, located, count, shaded->colors);
    } else {
        load_plain(sampler->texels, &located->taps, count);
        fetch_as(TEXELS_PLAIN, sampler->texels, located, count, shaded->colors);
    }
}
