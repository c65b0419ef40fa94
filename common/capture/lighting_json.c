// Lightings and surfaces as a scene file spells them.
#include "common/capture/json.h"
#include "common/light/lighting.h"
#include "common/scene/words.h"

static json_t *with_layers(json_t *json, uint32_t mask) {
    if (mask == UINT32_MAX) {
        return json;
    }
    json_t *layers = json_array();
    for (; mask; mask &= mask - 1) {
        layers = with_item(layers, json_integer(__builtin_ctz(mask)));
    }
    return with_member(json, "layers", layers);
}

static json_t *light_to_json(const rast_light *light) {
    const bool spot = light->type == RAST_LIGHT_SPOT, shines = light->type != RAST_LIGHT_AMBIENT;
    const bool placed = spot || light->type == RAST_LIGHT_POINT;
    const bool aimed = spot || light->type == RAST_LIGHT_DIRECTIONAL;
    json_t *json = with_member(json_object(), "type", WORD(LIGHT_WORDS, light->type));
    SET_IF(light->color.set, json, "color", color_to_json(&light->color));
    SET_IF(light->intensity.set, json, "intensity", json_real(light->intensity.value));
    SET_IF(placed, json, "position", floats_to_json(&light->position, 3));
    SET_IF(placed && light->falloff.set, json, "falloff", json_real(light->falloff.value));
    SET_IF(aimed, json, "direction", floats_to_json(&light->direction, 3));
    SET_IF(spot && light->angle != 0, json, "angle", json_real(light->angle));
    SET_IF(spot && light->inner_angle.set, json, "inner_angle",
           json_real(light->inner_angle.value));
    SET_IF(shines && light->range != 0, json, "range", json_real(light->range));
    SET_IF(shines && light->shadows == RAST_OFF, json, "shadows", json_false());
    SET_IF(shines && light->softness != 0, json, "softness", json_real(light->softness));
    return with_layers(json, light->layers);
}

static json_t *occluder_to_json(const Edge *edges, size_t count) {
    json_t *points = json_array();
    for (size_t i = 0; i < count; i++) {
        points = with_item(points, floats_to_json(&edges[i].a, 2));
    }
    return with_layers(with_member(json_object(), "points", points), edges->layers);
}

json_t *lighting_to_json(const LightingData *lighting) {
    json_t *lights = json_array(), *occluders = json_array();
    for (size_t i = 0; i < lighting->light_count; i++) {
        lights = with_item(lights, light_to_json(&lighting->lights[i]));
    }
    const Edge *edges = lighting->edges;
    for (size_t i = 0; i < lighting->occluder_count; edges += lighting->occluder_sizes[i++]) {
        occluders = with_item(occluders, occluder_to_json(edges, lighting->occluder_sizes[i]));
    }
    json_t *json = with_member(json_object(), "space", WORD(SPACE_WORDS, lighting->space));
    return with_member(with_member(json, "lights", lights), "occluders", occluders);
}

json_t *with_surface(json_t *json, const CapturedSurface *captured) {
    const rast_surface *surface = &captured->values;
    json = with_member(json, "lighting", json_sprintf("lighting%zu", captured->lighting));
    SET_IF(surface->layer, json, "layer", json_integer(surface->layer));
    SET_IF(captured->normal_map, json, "normal_map", texture_name(captured->normal_map));
    SET_IF(surface->green_down, json, "green_down", json_true());
    SET_IF(surface->highlight != 0, json, "highlight", json_real(surface->highlight));
    SET_IF(surface->shininess != 0, json, "shininess", json_real(surface->shininess));
    SET_IF(surface->emissive.set, json, "emissive", color_to_json(&surface->emissive));
    return json;
}
