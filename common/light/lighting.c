#include "common/light/lighting.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/base/float_mode.h"
#include "common/draw/context.h"

#include <stdlib.h>

// The shader squares distances, in floats.
#define LARGEST 1e15F

static bool is_amount(float value) {
    return value >= 0 && value <= LARGEST;
}

static bool is_point(rast_vec3 point) {
    return is_amount(fabsf(point.x)) && is_amount(fabsf(point.y)) && is_amount(fabsf(point.z));
}

static bool check_amounts(const rast_light *light, rast_error *error) {
    const rast_color *color = &light->color;
    const bool good_color = is_amount(color->r) && is_amount(color->g) && is_amount(color->b);
    const char *wrong = color->set && !good_color                                    ? "colour"
                        : light->intensity.set && !is_amount(light->intensity.value) ? "intensity"
                        : light->falloff.set && !is_amount(light->falloff.value)     ? "falloff"
                        : !is_amount(light->range)                                   ? "range"
                        : !is_amount(light->softness)                                ? "softness"
                                                                                     : NULL;
    return !wrong || fail(error, "the %s must be from 0 to %g", wrong, (double)LARGEST);
}

static bool check_cone(const rast_light *light, rast_error *error) {
    const float angle = light->angle == 0 ? DEFAULT_CONE : light->angle;
    const float inner = light->inner_angle.set ? light->inner_angle.value : 0;
    if (!(angle > 0 && angle <= 360)) {
        return fail(error, "the angle is %g; it must be above 0 and at most 360", (double)angle);
    }
    return (inner >= 0 && inner <= angle) ||
           fail(error, "the inner angle must be from 0 to the angle, which is %g", (double)angle);
}

bool light_check(const rast_light *light, rast_error *error) {
    const bool spot = light->type == RAST_LIGHT_SPOT;
    const bool directional = light->type == RAST_LIGHT_DIRECTIONAL;
    const rast_vec3 way = light->direction;
    if (!within(light->type, RAST_LIGHT_AMBIENT) || !within(light->shadows, RAST_OFF)) {
        return fail(error, "the type or the shadow switch is not one of its type's values");
    }
    if (!is_point(light->position) || !is_point(way)) {
        return fail(error, "the position and direction must lie within %g of 0", (double)LARGEST);
    }
    if ((spot || directional) && way.x == 0 && way.y == 0 && way.z == 0) {
        return fail(error, "a %s light needs a direction", spot ? "spot" : "directional");
    }
    if (directional && light->softness >= 180) {
        return fail(error, "a directional light's softness is an angle, below 180 degrees");
    }
    return check_amounts(light, error) && (!spot || check_cone(light, error));
}

// Also counts the occluders' points.
static bool check_desc(const rast_lighting_desc *desc, size_t *points, rast_error *error) {
    if (!within(desc->space, RAST_SPACE_3D) || (desc->light_count && !desc->lights) ||
        (desc->occluder_count && !desc->occluders)) {
        return fail(error, "the lighting has an unknown space, or a list that is NULL");
    }
    if (desc->light_count > RAST_MAX_LIGHTS) {
        return fail(error, "there are %zu lights, and the limit is %d", desc->light_count,
                    RAST_MAX_LIGHTS);
    }
    if (desc->space == RAST_SPACE_3D && desc->occluder_count) {
        return fail(error, "occluders cast shadows only in 2D");
    }
    for (size_t i = 0; i < desc->light_count; i++) {
        if (!light_check(&desc->lights[i], error)) {
            return fail_in(error, "lights[%zu]", i);
        }
    }
    for (size_t i = 0; i < desc->occluder_count; i++) {
        const rast_occluder *occluder = &desc->occluders[i];
        if (!occluder->points || occluder->count < 2) {
            return fail(error, "occluders[%zu]: it needs two points or more", i);
        }
        if (occluder->count > RAST_MAX_OCCLUDER_POINTS - *points) {
            return fail(error, "the occluders have more points than the limit of %d",
                        RAST_MAX_OCCLUDER_POINTS);
        }
        *points += occluder->count;
    }
    return true;
}

// Returns the mask with its default settled.
static uint32_t add_mask(LightingData *data, uint32_t layers) {
    for (size_t layer = 0; layers && layer < RAST_LAYER_COUNT; layer++) {
        data->alike[layer] &= layers >> layer & 1 ? layers : ~layers;
    }
    return layers ? layers : UINT32_MAX;
}

static rast_vec2 placed_point(const rast_occluder *occluder, size_t index) {
    const rast_vec2 point = occluder->points[index];
    const float *m = (occluder->model ? occluder->model : &IDENTITY)->m;
    return (rast_vec2){m[0] * point.x + m[4] * point.y + m[12],
                       m[1] * point.x + m[5] * point.y + m[13]};
}

// Twice the area, which is positive if the points run from +x towards +y.
static double signed_area(const Edge *edges, size_t count) {
    const double x = edges[0].a.x, y = edges[0].a.y;
    double area = 0;
    for (size_t i = 2; i < count; i++) {
        const rast_vec2 a = edges[i - 1].a, b = edges[i].a;
        area += (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
    }
    return area;
}

static bool add_occluder(LightingData *data, const rast_occluder *occluder, rast_error *error) {
    Edge *edges = data->edges + data->edge_count;
    const size_t count = occluder->count;
    const uint32_t layers = add_mask(data, occluder->layers);
    for (size_t i = 0; i < count; i++) {
        edges[i] = (Edge){.a = placed_point(occluder, i), .layers = layers};
        if (!is_point((rast_vec3){edges[i].a.x, edges[i].a.y, 0})) {
            return fail(error, "occluders[%zu]: its points must lie within %g of 0",
                        data->occluder_count, (double)LARGEST);
        }
    }
    if (signed_area(edges, count) > 0) {
        for (size_t i = 0; i < count; i++) {
            edges[i].a = placed_point(occluder, count - 1 - i);
        }
    }
    for (size_t i = 0; i < count; i++) {
        edges[i].b = edges[i + 1 < count ? i + 1 : 0].a;
    }
    data->edge_count += count;
    data->occluder_sizes[data->occluder_count++] = (uint32_t)count;
    return true;
}

static void destroy_data(Shared *shared) {
    LightingData *data = (LightingData *)shared;
    for (size_t layer = 0; layer < RAST_LAYER_COUNT; layer++) {
        if (data->tables[layer].image) {
            shared_retire(&data->tables[layer].image->shared);
        }
    }
    free(data);
}

IN_DEFAULT_FLOAT_MODE bool fill_data(LightingData *data, const rast_lighting_desc *desc,
                                     rast_error *error) {
    memset(data->alike, 0xff, sizeof data->alike);
    for (size_t i = 0; i < desc->light_count; i++) {
        data->lights[i] = desc->lights[i];
        data->lights[i].layers = add_mask(data, desc->lights[i].layers);
    }
    for (size_t i = 0; i < desc->occluder_count; i++) {
        if (!add_occluder(data, &desc->occluders[i], error)) {
            return false;
        }
    }
    return true;
}

static LightingData *make_data(rast_context *ctx, const rast_lighting_desc *desc,
                               rast_error *error) {
    size_t points = 0;
    if (!check_desc(desc, &points, error)) {
        return NULL;
    }
    const size_t bytes = sizeof(LightingData) + desc->light_count * sizeof(rast_light) +
                         points * sizeof(Edge) + desc->occluder_count * sizeof(uint32_t);
    LightingData *data = malloc(bytes);
    if (!data) {
        (void)fail_memory(error);
        return NULL;
    }
    *data = (LightingData){.shared = {ctx, 1, bytes, 0, destroy_data},
                           .space = desc->occluder_count ? RAST_SPACE_2D : desc->space,
                           .lights = (rast_light *)(data + 1),
                           .light_count = desc->light_count};
    data->edges = (Edge *)(data->lights + desc->light_count);
    data->occluder_sizes = (uint32_t *)(data->edges + points);
    const FloatMode mode = float_mode_enter();
    const bool ok = fill_data(data, desc, error);
    float_mode_leave(mode);
    if (!ok) {
        free(data);
    }
    return ok ? data : NULL;
}

static void destroy_handle(Handle *handle) {
    rast_lighting_destroy((rast_lighting *)handle);
}

rast_lighting *rast_lighting_create(rast_context *ctx, const rast_lighting_desc *desc,
                                    rast_error *error) {
    if (!ctx || !desc) {
        (void)fail(error, "rast_lighting_create needs a context and a description");
        return NULL;
    }
    LightingData *data = make_data(ctx, desc, error);
    if (!data) {
        return NULL;
    }
    rast_lighting *lighting = malloc(sizeof *lighting);
    if (!lighting) {
        shared_release(&data->shared);
        (void)fail_memory(error);
        return NULL;
    }
    handle_open(&lighting->handle, ctx, destroy_handle);
    lighting->data = data;
    return lighting;
}

bool rast_lighting_update(rast_lighting *lighting, const rast_lighting_desc *desc,
                          rast_error *error) {
    if (!lighting || !desc) {
        return fail(error, "rast_lighting_update needs a lighting and a description");
    }
    LightingData *data = make_data(lighting->handle.ctx, desc, error);
    if (data) {
        shared_release(&lighting->data->shared);
        lighting->data = data;
    }
    return data != NULL;
}

void rast_lighting_destroy(rast_lighting *lighting) {
    if (lighting) {
        shared_release(&lighting->data->shared);
        handle_close(&lighting->handle);
        free(lighting);
    }
}
