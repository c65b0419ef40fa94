// Projection and culling, a vector of vertices or triangles at a time.
#include "raster/kernels/triangles.h"

ALWAYS_INLINE Ints bit_where(Mask mask, int32_t bit) {
    return select_i(mask, splat_i(bit), splat_i(0));
}

// Flipping the top bit makes signed comparisons unsigned.
IndexBounds bound_indices(const uint32_t *indices, size_t count) {
    if (count < 4 * (size_t)LANES) {
        return index_bounds(indices, count);
    }
    Ints ends[2] = {load_ints(indices + count - LANES) ^ INT32_MIN};
    ends[1] = ends[0];
    for (size_t i = 0; i + LANES < count; i += LANES) {
        ends[0] = min_i(ends[0], load_ints(indices + i) ^ INT32_MIN);
        ends[1] = max_i(ends[1], load_ints(indices + i) ^ INT32_MIN);
    }
    uint32_t extremes[2 * LANES];
    store_ints(extremes, ends[0] ^ INT32_MIN);
    store_ints(extremes + LANES, ends[1] ^ INT32_MIN);
    return index_bounds(extremes, COUNT_OF(extremes));
}

// Returns a mask of the vertices that need no clipping.
ALWAYS_INLINE Mask project(const Words *position, const rast_target *target, Words *screen) {
    const Floats x = (Floats)position->word[0];
    const Floats y = (Floats)position->word[1];
    const Floats z = (Floats)position->word[2];
    const Floats w = (Floats)position->word[3];
    const Floats zero = splat_f(0);
    const Floats inverse_w = 1 / w;
    const Floats pixel_x = x * inverse_w;
    const Floats pixel_y = y * inverse_w;
    const Floats nearness = z * inverse_w;
    const Floats from_centre_x = x - w * ((float)target->width / 2);
    const Floats from_centre_y = y - w * ((float)target->height / 2);
    const Floats reach = w * (float)GUARD_BAND;
    const Ints outside =
        bit_where(less_f(w, z), 1) | bit_where(less_f(z, zero), 2) |
        bit_where(less_f(reach, from_centre_x), 4) | bit_where(less_f(from_centre_x, -reach), 8) |
        bit_where(less_f(reach, from_centre_y), 16) | bit_where(less_f(from_centre_y, -reach), 32);
    // The sum is NaN or infinite if any of the four is.
    const Floats bulk = (abs_f(pixel_x) + abs_f(pixel_y)) + (abs_f(nearness) + w);
    const Mask inside = equal_i(outside, splat_i(0)) & less_f(splat_f(LEAST_W), w) &
                        less_f(bulk, splat_f(1 / LEAST_W));
    *screen = (Words){{
        select_i(inside, round_i(select_f(inside, pixel_x, zero) * (float)SUBPIXELS),
                 splat_i(NEEDS_CLIPPING)),
        select_i(inside, round_i(select_f(inside, pixel_y, zero) * (float)SUBPIXELS), outside),
        (Ints)nearness,
        (Ints)inverse_w,
    }};
    return inside;
}

bool project_vertices(Assembly *assembly) {
    const rast_target target = *assembly->wave->target;
    const Quad *positions = assembly->positions.items;
    const size_t count = assembly->positions.count;
    Quad *vertices = assembly->chunk->vertices.items;
    const size_t stride = assembly->chunk->stride;
    uint32_t inside = ALL_LANES;
    for (size_t i = 0; i < count; i += LANES) {
        const Words position = load_quads(positions + i);
        Words screen;
        inside &= mask_bits(project(&position, &target, &screen));
        scatter_quads(vertices + i * stride, stride, screen);
    }
    return inside == ALL_LANES;
}

ALWAYS_INLINE Corners load_corners(const Quad *vertices, size_t stride, const Triangle *triangles) {
    Corners corners;
    UNROLLED for (size_t corner = 0; corner < 3; corner++) {
        const Quad *each[LANES];
        UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
            each[lane] = vertices + triangles[lane].corners[corner] * stride;
        }
        const Words screen = gather_pointed(each, 0);
        corners.x[corner] = screen.word[VERTEX_X];
        corners.y[corner] = screen.word[VERTEX_Y];
    }
    return corners;
}

ALWAYS_INLINE Uints tile_spans(const Box *box) {
    return (Uints)box->left / TILE_WIDTH | (Uints)box->right / TILE_WIDTH << 8 |
           (Uints)box->top / TILE_HEIGHT << 16 | (Uints)box->bottom / TILE_HEIGHT << 24;
}

void cull_triangles(Assembly *assembly, const Triangles *triangles) {
    const rast_target *target = assembly->wave->target;
    const rast_rect picture = {0, 0, target->width, target->height};
    const int32_t samples = target->samples;
    const Chunk *chunk = assembly->chunk;
    const Quad *vertices = chunk->vertices.items;
    const size_t stride = chunk->stride;
    Triangle *kept = assembly->kept.items;
    TileSpan *spans = assembly->spans.items;
    size_t count = 0;
    for (size_t first = 0; first < triangles->count; first += LANES) {
        const Triangle *some = triangles->items + first;
        const Corners corners = load_corners(vertices, stride, some);
        const Floats area = twice_area(&corners);
        const Ints winding = bit_where(less_f(area, splat_f(0)), DROP_CCW) |
                             bit_where(less_f(splat_f(0), area), DROP_CW);
        const Mask faces = less_i(splat_i(0), winding & ~load_quads(some).word[3]);
        const Box box = sampled_box(&corners, samples, picture);
        const uint32_t keep = mask_bits(faces & not_negative(box_slack(&box))) &
                              first_lanes(triangles->count - first);
        if (!keep) {
            continue;
        }
        const Uints span = tile_spans(&box);
        UNROLLED for (size_t lane = 0; lane < LANES; lane++) { // a branch here would be a coin toss
            kept[count] = some[lane];
            memcpy(&spans[count], (const uint32_t *)&span + lane, sizeof *spans);
            count += keep >> lane & 1;
        }
    }
    assembly->kept.count = count;
}
