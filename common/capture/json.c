#include "common/capture/json.h"

#include "common/base/basics.h"
#include "common/capture/materials.h"
#include "common/draw/attributes.h"
#include "common/scene/words.h"

#include <math.h>

json_t *with_item(json_t *list, json_t *item) {
    if (json_array_append_new(list, item)) {
        json_decref(list);
        return NULL;
    }
    return list;
}

json_t *with_member(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value)) {
        json_decref(object);
        return NULL;
    }
    return object;
}

json_t *float_to_json(float value) {
    if (isfinite(value)) {
        return json_real(value);
    }
    return json_string(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
}

json_t *floats_to_json(const void *floats, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, (const char *)floats + i * sizeof value, sizeof value);
        list = with_item(list, float_to_json(value));
    }
    return list;
}

static json_t *channels_to_json(const void *rgba) {
    float channels[4];
    memcpy(channels, rgba, sizeof channels);
    json_t *list = floats_to_json(channels, 4);
    for (size_t i = 0; i < 4; i++) {
        if (!(channels[i] >= 0 && channels[i] <= 1)) {
            return with_member(json_object(), "unclamped", list);
        }
    }
    return list;
}

json_t *color_to_json(const rast_color *color) {
    return channels_to_json((const float[]){color->r, color->g, color->b, color->a});
}

static json_t *with_3d_view(json_t *json, const rast_camera *camera) {
    const bool perspective = camera->type == RAST_CAMERA_PERSPECTIVE;
    const rast_vec3 *up = &camera->up;
    json = with_member(json, "eye", floats_to_json(&camera->eye, 3));
    json = with_member(json, "target", floats_to_json(&camera->target, 3));
    SET_IF(up->x != 0 || up->y != 0 || up->z != 0, json, "up", floats_to_json(up, 3));
    SET_IF(perspective && camera->fov != 0, json, "fov", float_to_json(camera->fov));
    SET_IF(!perspective, json, "height", float_to_json(camera->height));
    SET_IF(camera->z_near.set, json, "near", float_to_json(camera->z_near.value));
    SET_IF(camera->z_far.set, json, "far", float_to_json(camera->z_far.value));
    SET_IF(camera->left_handed, json, "handedness", json_string("left"));
    return json;
}

json_t *camera_to_json(const rast_camera *camera) {
    json_t *json = with_member(json_object(), "type", WORD(CAMERA_WORDS, camera->type));
    if (camera->type == RAST_CAMERA_MATRIX) {
        return with_member(json, "matrix", floats_to_json(&camera->matrix, 16));
    }
    if (camera->type != RAST_CAMERA_PIXELS) {
        return with_3d_view(json, camera);
    }
    const rast_vec2 *position = &camera->position, *size = &camera->size;
    SET_IF(position->x != 0 || position->y != 0, json, "position", floats_to_json(position, 2));
    SET_IF(camera->zoom != 0, json, "zoom", float_to_json(camera->zoom));
    SET_IF(size->x != 0 || size->y != 0, json, "size", floats_to_json(size, 2));
    return json;
}

static json_t *vertex_value_to_json(Attribute attribute, const uint32_t *words) {
    float value;
    memcpy(&value, words, sizeof value);
    switch (attribute) {
    case ATTRIBUTE_COLOR: return channels_to_json(words);
    case ATTRIBUTE_ID:
    case ATTRIBUTE_SLOT: return json_integer((int32_t)*words);
    case ATTRIBUTE_TILING: return float_to_json(value);
    default: return floats_to_json(words, ATTRIBUTE_WORDS[attribute]);
    }
}

// Floats are always lists, since plain whole numbers would be read back as ints.
static json_t *custom_to_json(const CustomArray *custom, size_t vertex_count) {
    json_t *values = json_array();
    for (size_t i = 0; i < vertex_count; i++) {
        const float *value = custom->values + i * custom->words;
        int32_t whole;
        memcpy(&whole, value, sizeof whole);
        values = with_item(values, custom->format == RAST_FORMAT_INT32
                                       ? json_integer(whole)
                                       : floats_to_json(value, custom->words));
    }
    return values;
}

json_t *mesh_to_json(const CapturedMesh *mesh) {
    static const char *const KEYS[] = {"positions", "uvs",   "colors", "normals",
                                       "ids",       "slots", "tilings"};
    _Static_assert(COUNT_OF(KEYS) == ATTRIBUTE_COUNT, "a key for each attribute");
    const uint32_t *words = mesh->words;
    json_t *indices = json_array();
    for (size_t i = 0; i < mesh->shape.index_count; i++) {
        indices = with_item(indices, json_integer(*words++));
    }
    json_t *json = json_object(), *named = mesh->shape.custom_count ? json_object() : NULL;
    for (size_t i = 0; i < mesh->shape.custom_count; i++) {
        const CustomArray *custom = (const CustomArray *)words;
        named = with_member(named, custom->name, custom_to_json(custom, mesh->shape.vertex_count));
        words = (const uint32_t *)custom_next(custom, mesh->shape.vertex_count);
    }
    SET_IF(mesh->shape.custom_count, json, "attributes", named);
    SET_IF(mesh->shape.primitive == PRIMITIVE_LINE, json, "topology", json_string("lines"));
    SET_IF(mesh->shape.primitive == PRIMITIVE_POINT, json, "topology", json_string("points"));
    SET_IF(mesh->shape.upright, json, "upright", json_true());
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (mesh->shape.attributes >> attribute & 1) {
            json_t *values = json_array();
            for (size_t i = 0; i < mesh->shape.vertex_count; i++) {
                values = with_item(values, vertex_value_to_json(attribute, words));
                words += ATTRIBUTE_WORDS[attribute];
            }
            json = with_member(json, KEYS[attribute], values);
        }
    }
    return with_member(json, "indices", indices);
}

json_t *texture_to_json(const CapturedTexture *texture, const char *file) {
    const TextureImage *image = texture->image;
    return json_pack("{ss so sb s[oo] sb sb}", "file", file, "filter",
                     WORD(FILTER_WORDS, image->filter), "mipmaps", image->mipmaps, "wrap",
                     WORD(WRAP_WORDS, image->wrap[0]), WORD(WRAP_WORDS, image->wrap[1]), "bleed",
                     image->bleed, "data", image->data);
}

static json_t *rule_to_json(const rast_blend_rule *rule) {
    return json_pack("[ooo]", WORD(FACTOR_WORDS, rule->src), WORD(FACTOR_WORDS, rule->dst),
                     WORD(EQUATION_WORDS, rule->equation));
}

static json_t *blend_to_json(const rast_state *state) {
    const rast_custom_blend *custom = state->custom_blend;
    if (!custom) {
        return WORD(BLEND_WORDS, state->blend);
    }
    return json_pack("{so so so}", "color", rule_to_json(&custom->color), "alpha",
                     rule_to_json(&custom->alpha), "constant", channels_to_json(custom->constant));
}

static json_t *with_state(json_t *json, const rast_state *state) {
    const rast_rect *scissor = state->scissor;
    // A scene's cutoff is at most 1. A higher one lets nothing through.
    const bool cuts_all = state->alpha_cutoff.set && state->alpha_cutoff.value > 1;
    const rast_depth depth = cuts_all ? RAST_DEPTH_NEVER : state->depth;
    SET_IF(state->blend, json, "blend", blend_to_json(state));
    SET_IF(state->alpha_cutoff.set, json, "alpha_cutoff",
           json_real(saturate(state->alpha_cutoff.value)));
    SET_IF(state->cull, json, "cull", WORD(CULL_WORDS, state->cull));
    SET_IF(state->front, json, "front", WORD(WINDING_WORDS, state->front));
    SET_IF(depth, json, "depth", WORD(DEPTH_WORDS, depth));
    SET_IF(state->depth_write, json, "depth_write", json_boolean(state->depth_write == RAST_ON));
    SET_IF(state->write_id, json, "write_id", json_boolean(state->write_id == RAST_ON));
    SET_IF(scissor, json, "scissor",
           json_pack("[iiii]", scissor->x, scissor->y, scissor->width, scissor->height));
    SET_IF(state->wireframe, json, "wireframe", json_true());
    SET_IF(state->line_width != 0, json, "line_width", json_real(state->line_width));
    SET_IF(state->point_size != 0, json, "point_size", json_real(state->point_size));
    return json;
}

json_t *texture_name(const CapturedTexture *texture) {
    return texture ? json_sprintf("texture%zu", texture->number) : json_null();
}

static json_t *with_textures(json_t *json, const CapturedDraw *draw) {
    if (draw->texture_count == 1) {
        return SET_IF(draw->textures[0], json, "texture", texture_name(draw->textures[0]));
    }
    json_t *names = json_array();
    for (size_t slot = 0; slot < draw->texture_count; slot++) {
        names = with_item(names, texture_name(draw->textures[slot]));
    }
    return with_member(json, "textures", names);
}

json_t *draw_to_json(const CapturedDraw *draw, const rast_camera *scene_camera) {
    const rast_draw_desc *desc = &draw->desc;
    const rast_uv_transform *uv = &desc->uv;
    const bool tiled = uv->tiling.x != 0 || uv->tiling.y != 0 || uv->exact_tiling;
    json_t *json = with_member(json_object(), "mesh", json_sprintf("mesh%zu", draw->mesh->number));
    json = with_material(with_textures(json, draw), draw);
    SET_IF(desc->id.set, json, "id", json_integer(desc->id.value));
    SET_IF(desc->model, json, "matrix", floats_to_json(desc->model, 16));
    SET_IF(desc->tint.set, json, "tint", color_to_json(&desc->tint));
    SET_IF(tiled && (uv->tiling.x != 1 || uv->tiling.y != 1), json, "tiling",
           floats_to_json(&uv->tiling, 2));
    SET_IF(uv->offset.x != 0 || uv->offset.y != 0, json, "uv_offset",
           floats_to_json(&uv->offset, 2));
    SET_IF(desc->state.camera != scene_camera, json, "camera", camera_to_json(desc->state.camera));
    return with_state(draw->surface ? with_surface(json, draw->surface) : json, &desc->state);
}
