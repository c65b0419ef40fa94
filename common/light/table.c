// The grid is halved again and again. Each half keeps the lamps that reach it and the edges that
// may shadow it, and loses a lamp that an edge hides from all of it. Halving stops where nothing is
// left to lose, so the work follows the rims of the lights and of their shadows.
#include "common/light/table.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/glsl/types.h"
#include "common/light/nearby.h"

#include <stdlib.h>

enum {
    CELL_PIXELS = 16,   // a side
    CELLS_IN_RANGE = 4, // finer cells are not worth their cost where there are no shadows
    HEAD_ROWS = 4,
    LAMP_ROWS = 4,
    // Past either of these, the grid is made coarser. One cell always fits.
    MAX_ROWS = MAX_NEAR_EDGES + (LAMP_ROWS + 2) * RAST_MAX_LIGHTS,
    MAX_TESTS = 1 << 27,
};

typedef struct Row {
    Cell x, y, z, w;
} Row;

// Cells, from `low` up to but not including `high`.
typedef struct Region {
    int32_t low[3], high[3];
} Region;

typedef struct Maker {
    const TableRequest *request;
    Box bounds;
    float ambient[3];
    Lamps lamps;
    // Lists, from that of the whole grid down to the region in hand. Each has, for each lamp: its
    // number, a count, and that many edges' numbers.
    Numbers stack;
    LIST(Row) rows;

    float origin[3], scale; // from the world to cells
    int32_t size[3];        // the outer cells stretch to the bounds
    size_t first_cell;      // its row
    size_t tests;
    bool too_fine;
} Maker;

static Row float_row(Vector xyz, double w) {
    return (Row){{.f = (float)xyz.x}, {.f = (float)xyz.y}, {.f = (float)xyz.z}, {.f = (float)w}};
}

static Vector vector_at(const float values[3]) {
    return (Vector){values[0], values[1], values[2]};
}

static void write_lamp(const Lamp *lamp, bool flat, Row rows[LAMP_ROWS]) {
    const Vector place = {lamp->place.x, lamp->place.y, flat ? lamp->height : lamp->place.z};
    const double steepness = 1 / greater(lamp->inner_cos - lamp->half_cone.cos, 1e-6);
    rows[0] = float_row(place, !lamp->directional);
    rows[1] = float_row(vector_at(lamp->color), lamp->range < ENDLESS ? 1 / lamp->range : 0);
    rows[2] =
        float_row(scaled(lamp->aim, -steepness), lamp->spot ? -lamp->half_cone.cos * steepness : 1);
    rows[3] = float_row(
        (Vector){lamp->falloff, lamp->radius, lamp->directional ? lamp->shadow_length : 1}, 0);
}

static Row entry_row(const Maker *maker, size_t number, size_t edge_count) {
    const Lamp *lamp = &maker->lamps.items[number];
    const bool shaped = lamp->spot || (lamp->falloff != 2 && lamp->range < ENDLESS);
    return (Row){{.u = (uint32_t)(HEAD_ROWS + number * LAMP_ROWS)},
                 {.u = (uint32_t)(maker->rows.count + 1 + edge_count)},
                 {.u = shaped},
                 {.u = (uint32_t)edge_count}};
}

static bool gather_lamps(Maker *maker) {
    const TableRequest *request = maker->request;
    for (size_t i = 0; i < request->lighting->light_count; i++) {
        const rast_light *light = &request->lighting->lights[i];
        if (!(light->layers >> request->layer & 1)) {
            continue;
        }
        if (light->type == RAST_LIGHT_AMBIENT) {
            float rgb[3];
            light_color(light, request->linear, rgb);
            for (size_t channel = 0; channel < 3; channel++) {
                maker->ambient[channel] += rgb[channel];
            }
            continue;
        }
        const Lamp lamp = lamp_from_light(light, request->flat, request->linear);
        const bool shines = lamp.color[0] > 0 || lamp.color[1] > 0 || lamp.color[2] > 0;
        if (shines && lamp_reach(&lamp, &maker->bounds) != SHARE_NONE &&
            !list_push(&maker->lamps, lamp)) {
            return false;
        }
    }
    return true;
}

// Such a lamp is on a list of its own, which is quicker since all pixels go through it together.
static bool is_everywhere(const Maker *maker, const Lamp *lamp) {
    return lamp->first_edge == lamp->edge_end &&
           (lamp->range == ENDLESS || lamp_reach(lamp, &maker->bounds) == SHARE_ALL);
}

// Writes the rows before the cells, and puts the whole grid's list on the stack.
static bool share_out_lamps(Maker *maker, const Numbers *edges) {
    const size_t count = maker->lamps.count;
    if (!list_reserve(&maker->rows, HEAD_ROWS + count * (LAMP_ROWS + 1)) ||
        !list_reserve(&maker->stack, 2 * count + edges->count)) {
        return false;
    }
    Numbers *stack = &maker->stack;
    maker->rows.count = HEAD_ROWS + count * LAMP_ROWS;
    for (uint32_t i = 0; i < count; i++) {
        const Lamp *lamp = &maker->lamps.items[i];
        write_lamp(lamp, maker->request->flat,
                   maker->rows.items + HEAD_ROWS + (size_t)i * LAMP_ROWS);
        if (is_everywhere(maker, lamp)) {
            const Row entry = entry_row(maker, i, 0);
            maker->rows.items[maker->rows.count++] = entry;
            continue;
        }
        stack->items[stack->count++] = i;
        stack->items[stack->count++] = (uint32_t)(lamp->edge_end - lamp->first_edge);
        for (size_t j = lamp->first_edge; j < lamp->edge_end; j++) {
            stack->items[stack->count++] = edges->items[j];
        }
    }
    maker->first_cell = maker->rows.count;
    return true;
}

// Where the lists will differ from place to place, and the least side that a cell should have.
static Box find_detail(const Maker *maker, double *side) {
    const TableRequest *request = maker->request;
    const uint32_t *list = maker->stack.items;
    Box detail = NOWHERE;
    double finest = ENDLESS;
    for (size_t at = 0; at < maker->stack.count; at += 2 + list[at + 1]) {
        const Lamp *lamp = &maker->lamps.items[list[at]];
        finest = list[at + 1] ? 0 : lesser(finest, lamp->range / CELLS_IN_RANGE);
        if (lamp->range < ENDLESS || request->pixel > 0) {
            detail = box_union(detail, box_around(lamp->place, lamp->range));
            continue;
        }
        for (size_t i = 0; i < list[at + 1]; i++) {
            const Edge *edge = &request->lighting->edges[list[at + 2 + i]];
            detail = box_union(detail, box_around((Vector){edge->a.x, edge->a.y, 0}, 0));
            detail = box_union(detail, box_around((Vector){edge->b.x, edge->b.y, 0}, 0));
        }
    }
    *side = request->pixel > 0 ? CELL_PIXELS * request->pixel : finest;
    while (*side > 0 && 2 * *side <= finest) {
        *side *= 2;
    }
    return box_within(detail, maker->bounds);
}

// Returns the number of cells.
static double lay_grid(Maker *maker, const Box *detail, double side) {
    double cells = 1;
    maker->scale = (float)(1 / side);
    for (size_t i = 0; i < 3; i++) {
        // Cells that start at the picture's corner do not cut through its blocks of pixels.
        const double corner = maker->request->pixel > 0 ? maker->bounds.low[i] : detail->low[i];
        maker->origin[i] = (float)(corner + floor((detail->low[i] - corner) / side) * side);
        const double count = greater(ceil((detail->high[i] - maker->origin[i]) / side), 1);
        maker->size[i] = (int32_t)lesser(count, INT32_MAX);
        cells *= count;
    }
    return cells;
}

// With room for the rounding in the shader's floats.
static Box box_of_region(const Maker *maker, const Region *region) {
    Box box = maker->bounds;
    const double side = 1.0 / maker->scale;
    for (size_t i = 0; i < 3; i++) {
        const double origin = maker->origin[i];
        const double slack = side / 64 + 1e-6 * (fabs(origin) + side * maker->size[i]);
        if (region->low[i] > 0) {
            box.low[i] = origin + side * region->low[i] - slack;
        }
        if (region->high[i] < maker->size[i]) {
            box.high[i] = origin + side * region->high[i] + slack;
        }
    }
    return box;
}

// Returns how many edges it kept, or -1 if one of them hides the lamp.
static ptrdiff_t narrow_edges(const Maker *maker, const uint32_t *entry, const Box *box,
                              uint32_t *kept) {
    const Beam beam = beam_to_lamp(&maker->lamps.items[entry[0]], box);
    ptrdiff_t count = 0;
    for (const uint32_t *edge = entry + 2; edge < entry + 2 + entry[1]; edge++) {
        const Share stopped = beam_stopped(&beam, &maker->request->lighting->edges[*edge]);
        if (stopped == SHARE_ALL) {
            return -1;
        }
        kept[count] = *edge;
        count += stopped == SHARE_PART;
    }
    return count;
}

// Pushes what matters in the box of the list from `first` to the top. Returns whether a smaller box
// might lose more.
static bool narrow_list(Maker *maker, size_t first, const Box *box) {
    uint32_t *stack = maker->stack.items;
    const size_t end = maker->stack.count;
    size_t top = end;
    bool varies = false;
    // No branch hangs on a lamp's reach, which is as good as random.
    for (size_t at = first; at < end; at += 2 + stack[at + 1]) {
        const Share reach = lamp_reach(&maker->lamps.items[stack[at]], box);
        const bool shadowed = stack[at + 1] && reach != SHARE_NONE;
        const ptrdiff_t edges =
            shadowed ? narrow_edges(maker, stack + at, box, stack + top + 2) : 0;
        const bool kept = (reach != SHARE_NONE) & (edges >= 0);
        stack[top] = stack[at];
        stack[top + 1] = (uint32_t)edges;
        top += kept * (2 + (size_t)edges);
        varies |= kept & ((edges > 0) | (reach == SHARE_PART));
    }
    maker->stack.count = top;
    maker->tests += end - first;
    return varies;
}

// Gives the region's cells the list from `first` to the top.
static bool write_list(Maker *maker, const Region *region, size_t first) {
    const uint32_t *stack = maker->stack.items;
    const size_t start = maker->rows.count;
    if (!list_reserve(&maker->rows, maker->stack.count - first)) {
        return false;
    }
    Row *rows = maker->rows.items;
    for (size_t at = first; at < maker->stack.count; at += 2 + stack[at + 1]) {
        const Row entry = entry_row(maker, stack[at], stack[at + 1]);
        rows[maker->rows.count++] = entry;
        for (size_t i = 0; i < stack[at + 1]; i++) {
            memcpy(&rows[maker->rows.count++], &maker->request->lighting->edges[stack[at + 2 + i]],
                   sizeof(Row));
        }
    }
    const Row cell = {{.u = (uint32_t)start}, {.u = (uint32_t)maker->rows.count}, {0}, {0}};
    for (int32_t z = region->low[2]; z < region->high[2]; z++) {
        for (int32_t y = region->low[1]; y < region->high[1]; y++) {
            Row *line =
                rows + maker->first_cell + (size_t)((z * maker->size[1] + y) * maker->size[0]);
            for (int32_t x = region->low[0]; x < region->high[0]; x++) {
                line[x] = cell;
            }
        }
    }
    return true;
}

static size_t longest_axis(const Region *region) {
    size_t axis = 0;
    for (size_t i = 1; i < 3; i++) {
        if (region->high[i] - region->low[i] > region->high[axis] - region->low[axis]) {
            axis = i;
        }
    }
    return axis;
}

// The list of the region around this one is on the stack, from `first` to its top. False if memory
// ran out, or the grid is too fine.
static bool fill_region(Maker *maker, const Region *region, size_t first) {
    const size_t own = maker->stack.count;
    maker->too_fine = maker->rows.count > MAX_ROWS || maker->tests > MAX_TESTS;
    if (maker->too_fine || !list_reserve(&maker->stack, own - first)) {
        return false;
    }
    const Box box = box_of_region(maker, region);
    const size_t axis = longest_axis(region);
    bool ok;
    if (narrow_list(maker, first, &box) && region->high[axis] - region->low[axis] > 1) {
        Region lower = *region, upper = *region;
        lower.high[axis] = upper.low[axis] = (region->low[axis] + region->high[axis]) / 2;
        ok = fill_region(maker, &lower, own) && fill_region(maker, &upper, own);
    } else {
        ok = write_list(maker, region, own);
    }
    maker->stack.count = own;
    return ok;
}

static bool fill_cells(Maker *maker, size_t count) {
    maker->rows.count = maker->first_cell;
    maker->tests = 0;
    maker->too_fine = false;
    if (!list_reserve(&maker->rows, count)) {
        return false;
    }
    maker->rows.count += count;
    return fill_region(maker, &(Region){{0}, {maker->size[0], maker->size[1], maker->size[2]}}, 0);
}

static bool fill_grid(Maker *maker) {
    const size_t most_cells = 64 + 3 * maker->request->pixels / 2 / CELL_PIXELS / CELL_PIXELS;
    double side;
    const Box detail = find_detail(maker, &side);
    side = greater(side, greater(magnitude(box_half_size(&detail)) / RAST_MAX_SIZE, 1 / ENDLESS));
    while (lay_grid(maker, &detail, side) > (double)most_cells) {
        side *= 1.125;
    }
    while (!fill_cells(maker, (size_t)lay_grid(maker, &detail, side))) {
        if (!maker->too_fine) {
            return false;
        }
        side *= 4;
    }
    return true;
}

static void write_head(const Maker *maker) {
    Row *rows = maker->rows.items;
    const int32_t *size = maker->size;
    rows[0] = float_row(vector_at(maker->ambient), 0);
    rows[1] = float_row(vector_at(maker->origin), maker->scale);
    rows[2] = float_row((Vector){size[0], size[1], size[2]}, 0);
    rows[3] = (Row){{.u = (uint32_t)(HEAD_ROWS + maker->lamps.count * LAMP_ROWS)},
                    {.u = (uint32_t)maker->first_cell},
                    {.u = (uint32_t)maker->rows.count},
                    {0}};
}

TextureImage *table_build(const TableRequest *request, rast_error *error) {
    Maker maker = {.request = request, .bounds = request->bounds};
    if (request->flat) {
        maker.bounds.low[2] = maker.bounds.high[2] = 0;
    }
    Numbers edges = {0};
    TextureImage *image = NULL;
    if ((gather_lamps(&maker) || fail_memory(error)) &&
        lamps_find_edges(&maker.lamps, request->lighting, request->layer, &maker.bounds, &edges,
                         error) &&
        ((share_out_lamps(&maker, &edges) && (!maker.stack.count || fill_grid(&maker))) ||
         fail_memory(error))) {
        write_head(&maker);
        image = texture_of_rows(request->lighting->shared.ctx, maker.rows.items, maker.rows.count,
                                error);
    }
    free(edges.items);
    free(maker.lamps.items);
    free(maker.stack.items);
    free(maker.rows.items);
    return image;
}
