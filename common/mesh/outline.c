// Traces the boundary between an image's solid and clear texels, and fills it.
#include "common/base/float_mode.h"
#include "common/draw/context.h"
#include "common/mesh/simplify.h"

#include <stdlib.h>

// Ring coordinates are finer than texels, so that where two solid texels meet only at a corner,
// each one's outline can be pulled in by one step and not touch the other's.
enum { TEXEL = RING_RANGE / RAST_MAX_SIZE };

typedef struct Tracer {
    const rast_outline_desc *desc;
    size_t stride;
    float least_alpha;
    uint8_t *walked; // a bit for each texel's top edge
    Rings rings;
} Tracer;

static bool is_solid(const Tracer *tracer, int32_t x, int32_t y) {
    const uint8_t *pixels = tracer->desc->pixels;
    return x >= 0 && y >= 0 && x < tracer->desc->width && y < tracer->desc->height &&
           (float)pixels[(size_t)y * tracer->stride + (size_t)x * 4 + 3] >= tracer->least_alpha;
}

// Of the four texels around corner (x, y), the one in the diagonal direction (dx, dy).
static bool is_solid_towards(const Tracer *tracer, int32_t x, int32_t y, int32_t dx, int32_t dy) {
    return is_solid(tracer, x - (dx < 0), y - (dy < 0));
}

// Returns whether it was marked before.
static bool mark_top_edge(Tracer *tracer, int32_t x, int32_t y) {
    const size_t bit = (size_t)y * (size_t)tracer->desc->width + (size_t)x;
    const bool before = tracer->walked[bit / 8] >> bit % 8 & 1;
    tracer->walked[bit / 8] |= (uint8_t)(1 << bit % 8);
    return before;
}

// Walks from a texel's top edge with the solid side on its right, until it is back there.
static bool trace_ring(Tracer *tracer, int32_t x, int32_t y, rast_error *error) {
    const size_t first = tracer->rings.count;
    for (int32_t dx = 1, dy = 0; dx != 1 || !mark_top_edge(tracer, x, y);) {
        x += dx;
        y += dy;
        const int32_t right_x = -dy, right_y = dx;
        const bool left_ahead = is_solid_towards(tracer, x, y, dx - right_x, dy - right_y);
        const bool right_ahead = is_solid_towards(tracer, x, y, dx + right_x, dy + right_y);
        if (right_ahead && !left_ahead) {
            continue;
        }
        const int32_t pull = left_ahead && !right_ahead;
        const RingPoint corner = {.x = x * TEXEL + pull * (right_x - dx),
                                  .y = y * TEXEL + pull * (right_y - dy)};
        if (tracer->rings.count == RAST_MAX_TRACED_POINTS) {
            return fail(error, "the outline has more than %d corners", RAST_MAX_TRACED_POINTS);
        }
        if (!list_push(&tracer->rings, corner)) {
            return fail_memory(error);
        }
        dx = right_ahead ? -right_x : right_x;
        dy = right_ahead ? -right_y : right_y;
    }
    rings_close(&tracer->rings, first);
    return true;
}

static bool trace_rings(Tracer *tracer, rast_error *error) {
    for (int32_t y = 0; y < tracer->desc->height; y++) {
        for (int32_t x = 0; x < tracer->desc->width; x++) {
            if (is_solid(tracer, x, y) && !is_solid(tracer, x, y - 1) &&
                !trace_ring(tracer, x, y, error)) {
                return false;
            }
        }
    }
    return true;
}

static float nearest_texel(int32_t coordinate) {
    const int32_t texel = (coordinate + TEXEL / 2) / TEXEL;
    return (float)texel;
}

static Built *fill_rings(const Rings *rings, const rast_outline_desc *desc, rast_error *error) {
    Built *built = rings_create_built(rings->count, error);
    const float width = (float)desc->width, height = (float)desc->height;
    for (size_t i = 0; built && i < rings->count; i++) {
        const float x = nearest_texel(rings->items[i].x), y = nearest_texel(rings->items[i].y);
        built_add_point(built, (rast_vec2){x - desc->pivot.x * width, y - desc->pivot.y * height},
                        (rast_vec2){x / width, y / height});
    }
    if (built && !rings_triangulate(rings, built, error)) {
        free(built);
        return NULL;
    }
    return built;
}

IN_DEFAULT_FLOAT_MODE Built *trace_and_fill(const rast_outline_desc *desc, rast_error *error) {
    Tracer tracer = {
        .desc = desc,
        .stride = desc->stride ? desc->stride : (size_t)desc->width * 4,
        .least_alpha = 255 * (desc->alpha_cutoff.set ? desc->alpha_cutoff.value : 0.5F),
        .walked = calloc((size_t)desc->width * (size_t)desc->height / 8 + 1, 1),
    };
    const bool traced = (tracer.walked || fail_memory(error)) && trace_rings(&tracer, error) &&
                        (desc->tolerance == 0 ||
                         rings_simplify(&tracer.rings, (double)desc->tolerance * TEXEL, error));
    Built *built = traced ? fill_rings(&tracer.rings, desc, error) : NULL;
    free(tracer.walked);
    free(tracer.rings.items);
    return built;
}

rast_geometry *rast_build_outline(const rast_outline_desc *desc, rast_error *error) {
    if (!desc || !desc->pixels) {
        return no_geometry(error, "an outline needs pixels");
    }
    if (!check_size("image", desc->width, desc->height, error)) {
        return NULL;
    }
    if (desc->stride && desc->stride < (size_t)desc->width * 4) {
        return no_geometry(error, "the stride is shorter than a row");
    }
    if (!(desc->tolerance >= 0)) {
        return no_geometry(error, "the tolerance must be 0 or more");
    }
    const FloatMode callers = float_mode_enter();
    Built *built = trace_and_fill(desc, error);
    float_mode_leave(callers);
    return built ? &built->geometry : NULL;
}
