// Shades and blends the fragments at a probe's pixel one by one, and notes what the stages did.
#include "raster/probe.h"

#include "raster/kernels/blend.h"
#include "raster/kernels/execute.h"
#include "raster/kernels/interpolate.h"

// The pixel's place in its tile.
typedef struct Spot {
    uint32_t block;
    size_t lane;
} Spot;

static Spot find_spot(const Tile *tile, const rast_probe *probe) {
    const int32_t x = probe->x - tile->area.x, y = probe->y - tile->area.y;
    const Mask here =
        equal_i(lane_x(), splat_i(x % BLOCK_WIDTH)) & equal_i(lane_y(), splat_i(y % BLOCK_HEIGHT));
    return (Spot){(uint32_t)(y / BLOCK_HEIGHT * BLOCKS_ACROSS + x / BLOCK_WIDTH),
                  (size_t)__builtin_ctz(mask_bits(here))};
}

static bool lane_is_set(Mask mask, Spot spot) {
    return mask_bits(mask) >> spot.lane & 1;
}

static void read_color(Color color, Spot spot, float rgba[4]) {
    const FloatColor floats = color_to_floats(color);
    for (size_t i = 0; i < 4; i++) {
        rgba[i] = floats.channel[i][spot.lane];
    }
}

static void read_pixel(const Tile *tile, Spot spot, uint8_t rgba[4]) {
    const int32_t bytes = resolve_block(tile, spot.block)[spot.lane];
    memcpy(rgba, &bytes, 4);
}

// Also gives u's place among the varyings. NULL if there is no texture, and for a user's shader,
// which samples where it likes.
static const Sampler *find_sampler(const Tile *tile, const Fragment *fragment, size_t *u_place) {
    const Pipeline *pipeline = tile->pipeline;
    const MaterialData *material = pipeline->state->material;
    if (!material || !material->built_in) {
        *u_place = uv_varying(pipeline->smooth);
        return pipeline->has_uv ? pipeline->sampler : NULL;
    }
    // The normal map comes before the draw's textures, and the slot is the only flat value.
    const Shader *shader = material->shader;
    const int32_t slot =
        shader->flats.count ? fragment_constants(tile, fragment)[CONSTANT_FLATS].i : 0;
    const int32_t slots = (int32_t)shader->sampler_count - 1;
    for (*u_place = 0; slots && *u_place < shader->varyings.count; ++*u_place) {
        if (token_is(shader->varyings.items[*u_place].input->token, "v_uv")) {
            return pipeline[1 + clamp_i32(slot, 0, slots - 1)].sampler;
        }
    }
    return NULL;
}

static void read_texture(const Tile *tile, const Fragment *fragment, const Site *site, Spot spot,
                         rast_fragment *entry) {
    size_t first;
    const Sampler *sampler = find_sampler(tile, fragment, &first);
    Color texel = white();
    if (sampler) {
        const Varying u = varying_at(site, first), v = varying_at(site, first + 1);
        const Floats level = clamp_f(level_of_detail(sampler, u.dx, v.dx, u.dy, v.dy), 0,
                                     (float)sampler->last_level);
        sample_texture(sampler, &u.value, &v.value, &level, 1, &texel);
        entry->textured = true;
        entry->uv[0] = u.value[spot.lane];
        entry->uv[1] = v.value[spot.lane];
        entry->mip_level = level[spot.lane];
    }
    read_color(texel, spot, entry->texel);
}

// Returns a bit for each covered sample that passes.
static uint8_t read_depth(const Tile *tile, const Site *site, Spot spot, rast_fragment *entry) {
    const Words plane = site_quad(site, RECORD_NEARNESS);
    uint8_t passed = 0;
    for (size_t s = tile->samples; s-- > 0;) {
        if (entry->covered >> s & 1) {
            const Ints fresh = nearness_at(&plane, site->at, s, tile->samples);
            const Ints stored = tile->nearness[spot.block * tile->samples + s];
            entry->depth = 1.0 - ((Floats)fresh)[spot.lane];
            entry->depth_before = 1.0 - ((Floats)stored)[spot.lane];
            if (!tile->pipeline->late_test ||
                lane_is_set(passes_depth(tile->pipeline->depth_test, fresh, stored), spot)) {
                passed |= (uint8_t)(1 << s);
            }
        }
    }
    return passed;
}

// A bit for each.
static uint8_t covered_samples(const Tile *tile, const Fragment *fragment, Spot spot) {
    uint8_t covered = 0;
    for (size_t s = 0; fragment->block == spot.block && s < tile->samples; s++) {
        covered |= (uint8_t)((fragment->coverage[s] >> spot.lane & 1) << s);
    }
    return covered;
}

static void follow_fragment(Tile *tile, const Fragment *fragment, Spot spot, rast_fragment *entry) {
    const Pipeline *pipeline = tile->pipeline;
    const Batch batch = {fragment, 1, false};
    const Site site = site_of(tile, fragment, false, true);
    Shaded shaded;
    Fragment survivor = *fragment;
    if (pipeline->state->material) {
        shade_material(tile, &batch, &shaded, &survivor);
    } else {
        shade_batch(tile, &batch, &shaded);
    }
    if (entry->fate == RAST_FATE_DRAWN && !covered_samples(tile, &survivor, spot)) {
        entry->fate = RAST_FATE_DISCARDED;
    }
    entry->id = (pipeline->state->write_id ? shaded.ids[0] : site_id(&site))[spot.lane];
    read_texture(tile, fragment, &site, spot, entry);
    read_color(shaded.colors[0], spot, entry->color);
    const uint8_t passed = read_depth(tile, &site, spot, entry);

    read_pixel(tile, spot, entry->before);
    if (entry->fate == RAST_FATE_DRAWN) {
        const bool kept =
            pipeline->cutoff == CUTOFF_NONE ||
            lane_is_set(passes_cutoff(shaded.colors[0], pipeline->cutoff, pipeline->least_alpha),
                        spot);
        entry->fate = !kept ? RAST_FATE_ALPHA_CUTOFF : !passed ? RAST_FATE_DEPTH : RAST_FATE_DRAWN;
        entry->passed = kept ? passed : 0;
        entry->wrote_id = pipeline->state->write_id && entry->passed & 1;
        entry->wrote_depth = pipeline->state->depth_write && entry->passed;
        blend_batch(tile, &(Batch){&survivor, 1, false}, &shaded);
    }
    read_pixel(tile, spot, entry->after);
}

void probe_fragments(Tile *tile, const Fragment *fragments, size_t count) {
    Probing *probing = tile->wave->probing;
    const Spot spot = find_spot(tile, probing->probe);
    for (const Fragment *fragment = fragments; fragment < fragments + count; fragment++) {
        rast_fragment entry = probing->primitive;
        entry.covered = covered_samples(tile, fragment, spot);
        if (entry.covered) {
            follow_fragment(tile, fragment, spot, &entry);
            probing->out_of_memory |= !list_push(&probing->probe->fragments, entry);
        }
    }
}
