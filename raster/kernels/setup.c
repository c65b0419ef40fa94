// Triangle setup, a vector of triangles at a time. It is done in each tile that a triangle
// touches, which costs less than storing the result and reading it back from memory.
#include "raster/kernels/tile.h"

// Further than any edge function changes across a tile, yet safe to add that change to.
#define FAR_FROM_EDGE 0x1p30F

// How a plane's slopes follow from its changes towards the second and third vertex.
typedef struct Gradients {
    Floats x[2], y[2];
} Gradients;

// floor((a * dx + b * dy + bias) / SUBPIXELS). A pixel step changes the sum by a multiple of
// SUBPIXELS, so the quotient has the same signs as the sum, and eight bits fewer.
ALWAYS_INLINE Ints edge_value(Ints a, Ints b, Ints dx, Ints dy, Ints bias) {
    const Ints whole_x = (dx + SUBPIXELS / 2) >> SUBPIXEL_BITS;
    const Ints whole_y = (dy + SUBPIXELS / 2) >> SUBPIXEL_BITS;
    const Ints rest = a * (dx - whole_x * SUBPIXELS) + b * (dy - whole_y * SUBPIXELS) + bias;
    const Ints wrapped = (Ints)((Uints)a * (Uints)whole_x + (Uints)b * (Uints)whole_y +
                                (Uints)(rest >> SUBPIXEL_BITS));
    const Floats rough = to_floats(a) * to_floats(whole_x) + to_floats(b) * to_floats(whole_y);
    return select_i(less_f(abs_f(rough), splat_f(FAR_FROM_EDGE)), wrapped,
                    truncate_i(clamp_f(rough, -FAR_FROM_EDGE, FAR_FROM_EDGE)));
}

// Returns a value that is negative where the whole tile lies outside an edge.
ALWAYS_INLINE Ints set_up_edges(const Tile *tile, const Corners *c, Floats area, Setup *setup) {
    const int32_t centre_x = (tile->area.x + TILE_WIDTH / 2) * SUBPIXELS + SUBPIXELS / 2;
    const int32_t centre_y = (tile->area.y + TILE_HEIGHT / 2) * SUBPIXELS + SUBPIXELS / 2;
    const Ints flip = (Ints)area >> 31;
    Ints reach = splat_i(0);
    UNROLLED for (size_t from = 0; from < 3; from++) {
        const size_t to = (from + 1) % 3;
        const Ints a = ((c->y[from] - c->y[to]) ^ flip) - flip;
        const Ints b = ((c->x[to] - c->x[from]) ^ flip) - flip;
        // A sample on the edge is inside if the edge is a left one (a > 0) or a top one (a = 0 and
        // b > 0). For the others, -1 turns "not negative" into "positive".
        const Ints bias = (a + (b >> 31)) >> 31;
        const Ints dx = centre_x - c->x[from];
        const Ints dy = centre_y - c->y[from];
        if (tile->samples == 1) {
            setup->start[0][from] = edge_value(a, b, dx, dy, bias);
        }
        for (size_t s = 0; tile->samples > 1 && s < MAX_SAMPLES; s++) {
            setup->start[s][from] = edge_value(a, b, dx + SAMPLE_X[s], dy + SAMPLE_Y[s], bias);
        }
        setup->step_x[from] = a;
        setup->step_y[from] = b;
        reach |= setup->start[0][from] + abs_i(a) * (TILE_WIDTH / 2 + 1) +
                 abs_i(b) * (TILE_HEIGHT / 2 + 1);
    }
    return reach;
}

ALWAYS_INLINE Gradients find_gradients(const Corners *c, Floats area) {
    const Floats scale = (float)SUBPIXELS / area;
    return (Gradients){
        {to_floats(c->y[2] - c->y[0]) * scale, to_floats(c->y[0] - c->y[1]) * scale},
        {to_floats(c->x[0] - c->x[2]) * scale, to_floats(c->x[1] - c->x[0]) * scale},
    };
}

ALWAYS_INLINE Words make_plane(const Gradients *g, Ints first, Ints second, Ints third,
                               Ints extra) {
    const Floats to_second = (Floats)second - (Floats)first;
    const Floats to_third = (Floats)third - (Floats)first;
    return (Words){{first, (Ints)(to_second * g->x[0] + to_third * g->x[1]),
                    (Ints)(to_second * g->y[0] + to_third * g->y[1]), extra}};
}

static void set_up_varyings(const Pending *pending, size_t start, const Gradients *over_w,
                            Quad *records, size_t stride) {
    for (size_t first = 0; first < pending->varyings; first += 4) {
        const Words a = gather_pointed(pending->corners[0] + start, 1 + first / 4);
        const Words b = gather_pointed(pending->corners[1] + start, 1 + first / 4);
        const Words c = gather_pointed(pending->corners[2] + start, 1 + first / 4);
        UNROLLED for (size_t i = 0; i < 4; i++) {
            if (first + i < pending->varyings) {
                scatter_quads(records + RECORD_VARYINGS + first + i, stride,
                              make_plane(over_w, a.word[i], b.word[i], c.word[i], a.word[i]));
            }
        }
    }
}

ALWAYS_INLINE void write_records(Tile *tile, size_t first, const Words screen[3], const Words *flat,
                                 Floats area, Gradients gradients, const Setup *setup) {
    Quad *records = tile->records + setup->first_record;
    const size_t stride = setup->record_quads;
    const Words origin = {{(Ints)(to_floats(screen[0].word[VERTEX_X]) * (1.0F / SUBPIXELS)),
                           (Ints)(to_floats(screen[0].word[VERTEX_Y]) * (1.0F / SUBPIXELS)),
                           flat->word[FLAT_TINT_RG], flat->word[FLAT_TINT_BA]}};
    scatter_quads(records + RECORD_ORIGIN, stride, origin);
    UNROLLED for (size_t word = VERTEX_NEARNESS; word <= VERTEX_INVERSE_W; word++) {
        scatter_quads(records + RECORD_NEARNESS + word - VERTEX_NEARNESS, stride,
                      make_plane(&gradients, screen[0].word[word], screen[1].word[word],
                                 screen[2].word[word],
                                 word == VERTEX_NEARNESS ? (Ints)area : flat->word[FLAT_ID]));
    }
    UNROLLED for (size_t i = 0; i < 2; i++) {
        gradients.x[i] *= (Floats)screen[i + 1].word[VERTEX_INVERSE_W];
        gradients.y[i] *= (Floats)screen[i + 1].word[VERTEX_INVERSE_W];
    }
    set_up_varyings(&tile->pending, first, &gradients, records, stride);
}

uint32_t set_up_triangles(Tile *tile, size_t first, Setup *setup) {
    const Pending *pending = &tile->pending;
    Words screen[3];
    Corners corners;
    uint32_t flat_w = ALL_LANES;
    UNROLLED for (size_t i = 0; i < 3; i++) {
        screen[i] = gather_pointed(pending->corners[i] + first, 0);
        corners.x[i] = screen[i].word[VERTEX_X];
        corners.y[i] = screen[i].word[VERTEX_Y];
        flat_w &= mask_bits(equal_i(screen[i].word[VERTEX_INVERSE_W], (Ints)splat_f(1)));
    }
    const Floats area = twice_area(&corners);
    const Box box = sampled_box(&corners, (int32_t)tile->samples, tile->area);
    const Ints slack = set_up_edges(tile, &corners, area, setup) | box_slack(&box);
    setup->box = box;
    const Words flat = gather_pointed(pending->flats + first, 0);
    setup->pipeline = flat.word[FLAT_PIPELINE];
    setup->first_record = (uint32_t)tile->record_end;
    setup->record_quads = (uint32_t)(RECORD_VARYINGS + pending->varyings);
    write_records(tile, first, screen, &flat, area, find_gradients(&corners, area), setup);
    const size_t count = min_size(pending->count - first, LANES);
    setup->first_pending = first;
    setup->count = count;
    tile->record_end += count * setup->record_quads;
    tile->perspective |= flat_w != ALL_LANES;
    return mask_bits(not_negative(slack)) & first_lanes(count);
}
