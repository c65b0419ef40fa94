#include "common/draw/feeds.h"

#include "common/base/suggest.h"
#include "common/draw/attributes.h"

#include <math.h>

bool feeds_check(const Shader *shader, const Vertices *vertices, rast_error *error) {
    static const char *const BUILT_IN[] = {"a_position", "a_uv",   "a_color", "a_normal",
                                           "a_id",       "a_slot", "a_tiling"};
    for (size_t i = 0; i < shader->feeds.count; i++) {
        const Feed *feed = &shader->feeds.items[i];
        if (feed->kind != FEED_CUSTOM || custom_named(vertices, feed->name)) {
            continue;
        }
        Suggestion suggestion = {.typed = feed->name};
        for (size_t j = 0; j < COUNT_OF(BUILT_IN); j++) {
            suggestion_offer(&suggestion, BUILT_IN[j]);
        }
        rast_attribute own[RAST_MAX_ATTRIBUTES];
        for (size_t j = customs_describe(vertices, own); j-- > 0;) {
            suggestion_offer(&suggestion, own[j].name);
        }
        return fail(error,
                    "the vertex shader reads '%s', which the mesh does not have. If it means "
                    "'%s', say so in the material's `bind`",
                    feed->name, suggestion.nearest);
    }
    return true;
}

void draw_cells(const Draw *draw, Cell cells[DRAW_CELLS]) {
    memcpy(cells + DRAW_MODEL, &draw->model, sizeof draw->model);
    memcpy(cells + DRAW_TINT, draw->tint, sizeof draw->tint);
    cells[DRAW_ID].i = draw->id;
    cells[DRAW_FLOAT_ID].f = (float)draw->id;
}

// The array that a feed reads, and what stands in for the components that it lacks.
typedef struct Origin {
    const Cell *values; // may be NULL
    size_t words;
    bool integer;
    Cell otherwise[4];
} Origin;

static Origin origin_of(const Feed *feed, const Draw *draw) {
    static const Attribute ATTRIBUTES[] = {
        ATTRIBUTE_POSITION, ATTRIBUTE_POSITION, ATTRIBUTE_NORMAL, ATTRIBUTE_NORMAL,
        ATTRIBUTE_COLOR,    ATTRIBUTE_COLOR,    ATTRIBUTE_UV,     ATTRIBUTE_UV,
        ATTRIBUTE_TILING,   ATTRIBUTE_ID,       ATTRIBUTE_SLOT,   ATTRIBUTE_POSITION};
    static const float DEFAULTS[ATTRIBUTE_COUNT][3] = {
        [ATTRIBUTE_COLOR] = {1, 1, 1}, [ATTRIBUTE_NORMAL] = {0, 0, 1}, [ATTRIBUTE_TILING] = {1}};
    Origin origin = {0};
    if (feed->kind == FEED_CUSTOM) {
        const CustomArray *custom = custom_named(draw->vertices, feed->name);
        origin = (Origin){(const Cell *)custom->values,
                          custom->words,
                          custom->format == RAST_FORMAT_INT32,
                          {{0}}};
    } else {
        const Attribute attribute = ATTRIBUTES[feed->kind];
        origin.values = draw->vertices->arrays[attribute];
        origin.words = origin.values ? ATTRIBUTE_WORDS[attribute] : 0;
        origin.integer = attribute == ATTRIBUTE_ID || attribute == ATTRIBUTE_SLOT;
        memcpy(origin.otherwise, DEFAULTS[attribute], sizeof DEFAULTS[attribute]);
        if (attribute == ATTRIBUTE_ID) {
            origin.otherwise[0].i = draw->id;
        }
    }
    origin.otherwise[3] = origin.integer ? (Cell){.i = 1} : (Cell){.f = 1};
    return origin;
}

// Takes normals to world space: the model's cofactors, turned back if it mirrors. Doubles, since a
// model in very small or large units has cofactors that floats cannot hold.
typedef struct NormalMatrix {
    double columns[3][3];
} NormalMatrix;

static NormalMatrix normal_matrix(const rast_mat4 *model) {
    NormalMatrix matrix;
    double determinant = 0;
    for (size_t column = 0; column < 3; column++) {
        const float *a = &model->m[(column + 1) % 3 * 4], *b = &model->m[(column + 2) % 3 * 4];
        for (size_t row = 0; row < 3; row++) {
            const size_t i = (row + 1) % 3, j = (row + 2) % 3;
            matrix.columns[column][row] = (double)a[i] * b[j] - (double)a[j] * b[i];
        }
        determinant += model->m[column * 4] * matrix.columns[column][0];
    }
    for (size_t i = 0; i < 9 && determinant < 0; i++) {
        matrix.columns[i / 3][i % 3] *= -1;
    }
    return matrix;
}

static void turn_normal(const NormalMatrix *matrix, Cell value[4]) {
    double turned[3];
    for (size_t row = 0; row < 3; row++) {
        turned[row] = matrix->columns[0][row] * value[0].f + matrix->columns[1][row] * value[1].f +
                      matrix->columns[2][row] * value[2].f;
    }
    const double length =
        sqrt(turned[0] * turned[0] + turned[1] * turned[1] + turned[2] * turned[2]);
    const double scale = length > 0 ? 1 / length : 0;
    for (size_t row = 0; row < 3; row++) {
        value[row].f = (float)(turned[row] * scale);
    }
}

// Far from the world's origin, floats are too coarse to tell neighbouring pixels' positions apart.
static void find_offset(const Draw *draw, Cell value[4]) {
    const rast_camera *camera = &draw->state->view->camera;
    const float *m = draw->model.m;
    const rast_vec3 anchors[] = {
        [RAST_CAMERA_PIXELS] = {camera->position.x, camera->position.y, 0},
        [RAST_CAMERA_PERSPECTIVE] = camera->eye,
        [RAST_CAMERA_ORTHOGRAPHIC] = camera->target,
        [RAST_CAMERA_MATRIX] = {m[12], m[13], m[14]},
    };
    const rast_vec3 *anchor = &anchors[camera->type];
    const double x = value[0].f, y = value[1].f, z = value[2].f;
    const double from[3] = {anchor->x, anchor->y, anchor->z};
    for (size_t i = 0; i < 3; i++) {
        value[i].f = (float)(m[i] * x + m[4 + i] * y + m[8 + i] * z + (m[12 + i] - from[i]));
    }
}

ALWAYS_INLINE void apply_draw(FeedKind kind, const Draw *draw, const NormalMatrix *normals,
                              size_t vertex, Cell value[4]) {
    const float x = value[0].f, y = value[1].f, z = value[2].f, *m = draw->model.m;
    const float *tilings = kind == FEED_TILED_UV ? draw->vertices->arrays[ATTRIBUTE_TILING] : NULL;
    for (size_t i = 0; i < 4; i++) {
        if (kind == FEED_WORLD_POSITION) {
            value[i].f = (m[i] * x + m[4 + i] * y) + (m[8 + i] * z + m[12 + i]);
        } else if (kind == FEED_TINTED_COLOR) {
            value[i].f *= draw->tint[i];
        } else if ((kind == FEED_UV || kind == FEED_TILED_UV) && i < 2) {
            value[i].f = value[i].f * (tilings ? tilings[vertex] : 1) * draw->uv_scale[i] +
                         draw->uv_offset[i];
        }
    }
    if (kind == FEED_WORLD_NORMAL) {
        turn_normal(normals, value);
    } else if (kind == FEED_OFFSET) {
        find_offset(draw, value);
    }
}

static Cell convert(Cell cell, bool from_integer) {
    if (from_integer) {
        return (Cell){.f = (float)cell.i};
    }
    return (Cell){.i = fabsf(cell.f) < 0x1p31F ? (int32_t)cell.f : 0};
}

ALWAYS_INLINE void fetch_as(FeedKind kind, const Feed *feed, const Draw *draw,
                            const VertexChoice *choice, const Column columns[4]) {
    const Origin origin = origin_of(feed, draw);
    const NormalMatrix normals =
        kind == FEED_WORLD_NORMAL ? normal_matrix(&draw->model) : (NormalMatrix){0};
    const bool converts = origin.integer == (feed->scalar == SCALAR_FLOAT);
    for (size_t i = 0; i < choice->count; i++) {
        const size_t vertex = chosen_vertex(choice, i);
        Cell value[4];
#pragma GCC unroll 4
        for (size_t j = 0; j < 4; j++) {
            value[j] =
                j < origin.words ? origin.values[vertex * origin.words + j] : origin.otherwise[j];
        }
        apply_draw(kind, draw, &normals, vertex, value);
#pragma GCC unroll 4
        for (size_t j = 0; j < 4; j++) {
            if (columns[j].at) {
                columns[j].at[i * columns[j].stride] =
                    converts ? convert(value[j], origin.integer) : value[j];
            }
        }
    }
}

void feed_fetch(const Feed *feed, const Draw *draw, const VertexChoice *choice,
                const Column columns[4]) {
    switch (feed->kind) {
    case FEED_WORLD_POSITION: fetch_as(FEED_WORLD_POSITION, feed, draw, choice, columns); break;
    case FEED_WORLD_NORMAL: fetch_as(FEED_WORLD_NORMAL, feed, draw, choice, columns); break;
    case FEED_TINTED_COLOR: fetch_as(FEED_TINTED_COLOR, feed, draw, choice, columns); break;
    case FEED_UV: fetch_as(FEED_UV, feed, draw, choice, columns); break;
    case FEED_TILED_UV: fetch_as(FEED_TILED_UV, feed, draw, choice, columns); break;
    case FEED_OFFSET: fetch_as(FEED_OFFSET, feed, draw, choice, columns); break;
    default: fetch_as(FEED_CUSTOM, feed, draw, choice, columns); break;
    }
}
