// Perspective-correct interpolation. A value depends on the triangle and the pixel alone.
#ifndef RASTER_KERNELS_INTERPOLATE_H
#define RASTER_KERNELS_INTERPOLATE_H

#include "raster/kernels/tile.h"

// One block's view of its records. `mixed` and `perspective` are best given as constants.
typedef struct Site {
    const Quad *records;
    const uint32_t *owners; // one, or if `mixed` one for each lane
    bool mixed, perspective;
    Words origin, inverse_w;
    Offsets at;
    Floats w;
} Site;

ALWAYS_INLINE Words site_quad(const Site *site, size_t index) {
    return site->mixed ? gather_quads(site->records + index, site->owners, sizeof(Quad))
                       : splat_quad(site->records + *site->owners + index);
}

ALWAYS_INLINE Site site_of(const Tile *tile, const Fragment *fragment, bool mixed,
                           bool perspective) {
    Site site = {
        .records = tile->records,
        .owners = mixed ? (const uint32_t *)&tile->owners[fragment->block] : &fragment->record,
        .mixed = mixed,
        .perspective = perspective,
    };
    site.origin = site_quad(&site, RECORD_ORIGIN);
    site.inverse_w = site_quad(&site, RECORD_INVERSE_W);
    site.at = block_offsets(tile, fragment->block, &site.origin);
    site.w = splat_f(1);
    if (perspective) { // lanes outside the triangle may lie beyond its horizon
        const Floats inverse_w =
            (Floats)site.inverse_w.word[0] + plane_change(&site.inverse_w, site.at);
        site.w = 1 / max_f(inverse_w, splat_f(LEAST_W));
    }
    return site;
}

typedef struct Varying {
    Floats value, dx, dy;
} Varying;

// The compiler drops the derivatives where they are not used.
ALWAYS_INLINE Varying varying_at(const Site *site, size_t index) {
    const Words plane = site_quad(site, RECORD_VARYINGS + index);
    const Floats first = (Floats)plane.word[0];
    if (!site->perspective) {
        return (Varying){first + plane_change(&plane, site->at), (Floats)plane.word[1],
                         (Floats)plane.word[2]};
    }
    const Floats change = plane_change(&plane, site->at) * site->w;
    return (Varying){first + change,
                     ((Floats)plane.word[1] - change * (Floats)site->inverse_w.word[1]) * site->w,
                     ((Floats)plane.word[2] - change * (Floats)site->inverse_w.word[2]) * site->w};
}

ALWAYS_INLINE Ints site_id(const Site *site) {
    return site->inverse_w.word[3];
}

// The four weights of a site that is not mixed.
ALWAYS_INLINE const void *record_tint(const Site *site) {
    return (const Word *)&site->records[*site->owners + RECORD_ORIGIN] + 2;
}

// As weights.
ALWAYS_INLINE Color site_tint(const Site *site) {
    if (site->mixed) {
        return color_from_pairs((ColorPairs){site->origin.word[2], site->origin.word[3]});
    }
    return splat_color(record_tint(site));
}

// The built-in material's vertex colour times tint.
ALWAYS_INLINE FloatColor site_color(const Site *site, bool premultiply) {
    FloatColor color;
    UNROLLED for (size_t i = 0; i < 4; i++) {
        color.channel[i] = varying_at(site, i).value;
    }
    UNROLLED for (size_t i = 0; i < 3; i++) {
        if (premultiply) {
            color.channel[i] *= clamp_f(color.channel[3], 0, 1);
        }
    }
    return color;
}

#endif
