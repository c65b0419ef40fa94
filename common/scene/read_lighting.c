// Lightings, and the keys with which a draw takes their light.
#include "common/base/basics.h"
#include "common/light/lighting.h"
#include "common/scene/reader.h"
#include "common/scene/words.h"

enum { CIRCLE_POINTS = 24 };

KEYWORD_READER(read_light_type, LIGHT_WORDS)
KEYWORD_READER(read_space, SPACE_WORDS)

bool read_light_layer(const Field *field, void *value) {
    return read_int_between(field, 0, RAST_LAYER_COUNT - 1, value);
}

static bool add_layer(const Field *field, void *value) {
    int32_t layer = 0;
    const bool ok = read_light_layer(field, &layer);
    *(uint32_t *)value |= 1U << layer;
    return ok;
}

// The C API takes an empty mask for its default, so an empty list is refused here.
static bool read_layers(const Field *field, void *value) {
    if (json_is_number(field->json)) {
        return add_layer(field, value);
    }
    return json_array_size(field->json)
               ? read_each_item(field, add_layer, value)
               : field_expected(field, "a layer, or a list of one or more");
}

bool read_amount(const Field *field, void *value) {
    return read_float(field, value) &&
           (*(float *)value >= 0 || field_fail(field, "it cannot be negative"));
}

static bool refuse_for_type(const Field *field, void *value) {
    (void)value;
    const Field type = field_member(field->parent, "type");
    return field_fail(field, "it does not go with a light of the type \"%s\"",
                      type.json ? json_string_value(type.json) : "point");
}

static bool read_light_keys(const Field *field, rast_light *light) {
    const bool spot = light->type == RAST_LIGHT_SPOT, shines = light->type != RAST_LIGHT_AMBIENT;
    const bool placed = spot || light->type == RAST_LIGHT_POINT;
    const bool aimed = spot || light->type == RAST_LIGHT_DIRECTIONAL;
    const Key keys[] = {
        {"type", read_nothing, NULL},
        {"color", read_color, &light->color},
        {"intensity", read_number, &light->intensity},
        {"layers", read_layers, &light->layers},
        {"position", placed ? read_point : refuse_for_type, &light->position},
        {"falloff", placed ? read_number : refuse_for_type, &light->falloff},
        {"direction", aimed ? read_point : refuse_for_type, &light->direction},
        {"angle", spot ? read_positive : refuse_for_type, &light->angle},
        {"inner_angle", spot ? read_number : refuse_for_type, &light->inner_angle},
        {"range", shines ? read_positive : refuse_for_type, &light->range},
        {"shadows", shines ? read_switch : refuse_for_type, &light->shadows},
        {"softness", shines ? read_amount : refuse_for_type, &light->softness},
        {0},
    };
    return read_object(field, keys) && (!placed || field_require(field, "position"));
}

static bool read_light(const Field *field, void *value) {
    rast_light *light = value;
    const Field type = field_member(field, "type");
    *light = (rast_light){0};
    return (!type.json || read_light_type(&type, &light->type)) && read_light_keys(field, light) &&
           (light_check(light, field->reader->error) || field_blame(field));
}

static bool read_corners(const Field *field, void *value) {
    rast_occluder *occluder = value;
    return read_array(field, read_vec2, sizeof(rast_vec2), (void **)&occluder->points,
                      &occluder->count) &&
           (occluder->count >= 2 || field_expected(field, "two points or more"));
}

static bool read_rectangle(const Field *field, rast_occluder *occluder) {
    rast_vec2 size, *points = reader_scratch(field->reader, 4 * sizeof *points);
    if (!points || !read_pair(field, &size)) {
        return false;
    }
    for (size_t i = 0; i < 4; i++) {
        points[i] = (rast_vec2){size.x / (i < 2 ? -2.0F : 2), size.y / (i % 3 ? -2.0F : 2)};
    }
    occluder->points = points;
    occluder->count = 4;
    return true;
}

static bool read_circle(const Field *field, rast_occluder *occluder) {
    float radius;
    rast_vec2 *points = reader_scratch(field->reader, CIRCLE_POINTS * sizeof *points);
    if (!points || !read_positive(field, &radius)) {
        return false;
    }
    for (size_t i = 0; i < CIRCLE_POINTS; i++) {
        const SinCos turn = sin_cos_degrees(360.0 * (double)i / CIRCLE_POINTS);
        points[i] = (rast_vec2){(float)(radius * turn.cos), (float)(radius * turn.sin)};
    }
    occluder->points = points;
    occluder->count = CIRCLE_POINTS;
    return true;
}

static bool read_occluder(const Field *field, void *value) {
    rast_occluder *occluder = value;
    Field points = {0}, size = {0}, radius = {0};
    rast_vec3 position = {0}, rotation = {0}, scale = {1, 1, 1};
    *occluder = (rast_occluder){0};
    const Key keys[] = {
        {"points", read_later, &points},
        {"size", read_later, &size},
        {"radius", read_later, &radius},
        {"position", read_point, &position},
        {"rotation", read_float, &rotation.z},
        {"scale", read_scale, &scale},
        {"layers", read_layers, &occluder->layers},
        {0},
    };
    rast_mat4 *model = reader_scratch(field->reader, sizeof *model);
    if (!model || !read_object(field, keys)) {
        return false;
    }
    if (!!points.json + !!size.json + !!radius.json != 1) {
        return field_fail(field, "it needs one of \"points\", \"size\" and \"radius\"");
    }
    *model = rast_mat4_place(position, rotation, scale);
    occluder->model = model;
    return points.json ? read_corners(&points, occluder)
           : size.json ? read_rectangle(&size, occluder)
                       : read_circle(&radius, occluder);
}

static bool read_lights(const Field *field, void *value) {
    rast_lighting_desc *desc = value;
    return read_array(field, read_light, sizeof(rast_light), (void **)&desc->lights,
                      &desc->light_count);
}

static bool read_occluders(const Field *field, void *value) {
    rast_lighting_desc *desc = value;
    return read_array(field, read_occluder, sizeof(rast_occluder), (void **)&desc->occluders,
                      &desc->occluder_count);
}

void destroy_lighting(void *lighting) {
    rast_lighting_destroy(lighting);
}

static rast_lighting *make_lighting(const Field *field) {
    Reader *reader = field->reader;
    rast_lighting_desc desc = {0};
    const Key keys[] = {
        {"space", read_space, &desc.space},
        {"lights", read_lights, &desc},
        {"occluders", read_occluders, &desc},
        {0},
    };
    if (!read_object(field, keys)) {
        return NULL;
    }
    rast_lighting *lighting = rast_lighting_create(reader->ctx, &desc, reader->error);
    return reader_own(reader, lighting, destroy_lighting) || field_blame(field) ? lighting : NULL;
}

bool read_lighting(const Field *field, void *value) {
    const rast_lighting **lighting = value;
    *lighting = json_is_string(field->json)
                    ? names_find(&field->reader->lightings, field, "lighting")
                    : make_lighting(field);
    return *lighting != NULL;
}

static bool read_named_lighting(const Field *field, void *value) {
    rast_lighting *lighting = make_lighting(field);
    return lighting && names_add(value, field->key, lighting, field);
}

bool read_lightings(const Field *lightings) {
    return !lightings->json ||
           read_each_member(lightings, read_named_lighting, &lightings->reader->lightings);
}

bool read_normal_map(const Field *field, void *value) {
    rast_surface *surface = value;
    SceneTexture *texture;
    if (!read_texture_name(field, (void *)&texture)) {
        return false;
    }
    surface->normal_map = texture->texture;
    surface->normal_sheet = texture->sheet;
    return true;
}
