// The usual draws, in two loops where the general path has six. The steps are the same inlined
// functions, so the bytes are the same; but less goes through memory, and the loads of one step
// overlap the arithmetic of the next.
#include "raster/kernels/blend.h"
#include "raster/kernels/interpolate.h"
#include "raster/kernels/taps.h"

typedef enum Source { SOURCE_WHITE, SOURCE_PLAIN, SOURCE_PAIRED } Source;

// What the first loop hands to the second. Tints and IDs that a record has as they are needed are
// read from there.
typedef struct Between {
    Taps taps;
    Color tints[BATCH_BLOCKS];
    Ints ids[BATCH_BLOCKS];
} Between;

ALWAYS_INLINE void locate_as(const Tile *tile, const Batch *batch, bool mixed, bool perspective,
                             bool smooth, Between *restrict between) {
    const Pipeline *pipeline = tile->pipeline;
    const Sampler *sampler = pipeline->sampler;
    const bool premultiply = pipeline->state->blend == RAST_BLEND_PREMULTIPLIED;
    Addressing mode = sampler ? addressing_of(sampler) : (Addressing){0};
    mode.wide = false;
    const Level level = sampler ? one_level(sampler, 0) : (Level){0};
    const Fragment *fragments = batch->fragments;
    const size_t count = batch->count;
    for (size_t i = 0; i < count; i++) {
        const Site site = site_of(tile, &fragments[i], mixed, perspective);
        if (mixed) {
            between->ids[i] = site_id(&site);
        }
        if (smooth) {
            const FloatColor color = site_color(&site, premultiply);
            between->tints[i] = color_from_floats(&color, WEIGHT_ONE);
        } else if (mixed) {
            between->tints[i] = site_tint(&site);
        }
        if (sampler) {
            const size_t uv = smooth ? 4 : 0;
            find_taps(&mode, &level, varying_at(&site, uv).value, varying_at(&site, uv + 1).value,
                      &between->taps, i);
        }
    }
}

ALWAYS_INLINE void locate_by_color(const Tile *tile, const Batch *batch, bool mixed,
                                   bool perspective, Between *between) {
    if (tile->pipeline->smooth) {
        locate_as(tile, batch, mixed, perspective, true, between);
    } else if (tile->pipeline->sampler || mixed) {
        locate_as(tile, batch, mixed, perspective, false, between);
    }
}

static void locate(const Tile *tile, const Batch *batch, Between *between) {
    if (batch->mixed) {
        locate_by_color(tile, batch, true, true, between);
    } else if (tile->perspective) {
        locate_by_color(tile, batch, false, true, between);
    } else {
        locate_by_color(tile, batch, false, false, between);
    }
}

ALWAYS_INLINE void finish_as(Tile *tile, const Batch *batch, const Between *between, Source source,
                             rast_blend blend) {
    const Pipeline *pipeline = tile->pipeline;
    const uint8_t *texels = source == SOURCE_WHITE ? NULL : pipeline->sampler->texels;
    const Cutoff cutoff = pipeline->cutoff;
    const int16_t least_alpha = pipeline->least_alpha;
    const bool mixed = batch->mixed;
    const bool own_tints = mixed || pipeline->smooth;
    Ints *colors = tile->colors;
    Ints *ids = pipeline->state->write_id ? tile->ids : NULL;
    const Fragment *fragments = batch->fragments;
    const size_t count = batch->count;
    for (size_t i = 0; i < count; i++) {
        const Fragment *fragment = &fragments[i];
        const Quad *record = &tile->records[fragment->record];
        const size_t block = fragment->block;
        const Color texel = source == SOURCE_WHITE
                                ? white()
                                : fetch_block(source == SOURCE_PLAIN ? TEXELS_PLAIN : TEXELS_PAIRED,
                                              texels, &between->taps, i);
        const Color color = tinted(texel, own_tints ? between->tints[i] : record_tint(record));
        Mask mask = mask_from_bits(fragment->coverage[0]);
        if (cutoff != CUTOFF_NONE) {
            mask = both(mask, passes_cutoff(color, cutoff, least_alpha));
        }
        if (ids) {
            Ints id = record_id(record);
            if (mixed) {
                id = between->ids[i];
            }
            store_masked(&ids[block], mask, id);
        }
        const Color target = color_from_bytes(colors[block]);
        const Color result = {{blend_named(blend, color.half[0], target.half[0]),
                               blend_named(blend, color.half[1], target.half[1])}};
        store_masked(&colors[block], mask, color_to_bytes(result));
    }
}

ALWAYS_INLINE void finish(Tile *tile, const Batch *batch, const Between *between, Source source) {
    switch (tile->pipeline->blend) {
    case RAST_BLEND_ALPHA: finish_as(tile, batch, between, source, RAST_BLEND_ALPHA); break;
    case RAST_BLEND_PREMULTIPLIED:
        finish_as(tile, batch, between, source, RAST_BLEND_PREMULTIPLIED);
        break;
    case RAST_BLEND_ADD: finish_as(tile, batch, between, source, RAST_BLEND_ADD); break;
    default: finish_as(tile, batch, between, source, RAST_BLEND_OPAQUE); break;
    }
}

void draw_fused(Tile *tile, const Batch *batch) {
    const Sampler *sampler = tile->pipeline->sampler;
    Between between;
    locate(tile, batch, &between);
    if (!sampler) {
        finish(tile, batch, &between, SOURCE_WHITE);
    } else if (sampler->layout == TEXELS_PAIRED) {
        finish(tile, batch, &between, SOURCE_PAIRED);
    } else {
        load_plain(sampler->texels, &between.taps, batch->count);
        finish(tile, batch, &between, SOURCE_PLAIN);
    }
}
