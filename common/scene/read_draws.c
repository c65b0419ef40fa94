// Each draw becomes a rast_draw_desc. Its children follow it in the same flat list.
#include "common/base/basics.h"
#include "common/light/surface.h"
#include "common/scene/reader.h"
#include "common/scene/words.h"

enum { MAX_NESTING = 64 };

// What a draw hands down to its children.
typedef struct Parent {
    const rast_mat4 *model; // NULL for the identity
    rast_color tint;
    rast_entity id;
    rast_state state;
    size_t depth, item;
} Parent;

// A draw's keys, before they are put together.
typedef struct DrawKeys {
    rast_draw_desc desc;
    const SceneMesh *mesh;
    const char *name;
    rast_surface surface;
    Field uniforms, texture, textures, cell, range, position, rotation, scale, matrix, children;
} DrawKeys;

KEYWORD_READER(read_cull, CULL_WORDS)
KEYWORD_READER(read_winding, WINDING_WORDS)
KEYWORD_READER(read_depth, DEPTH_WORDS)

static bool read_own_camera(const Field *field, void *value) {
    rast_camera camera;
    const rast_camera **kept = value;
    *kept = read_camera(field, &camera) ? reader_keep(field->reader, &camera, sizeof camera) : NULL;
    return *kept != NULL;
}

static bool read_scissor(const Field *field, void *value) {
    rast_rect rect;
    const rast_rect **kept = value;
    *kept = read_rect(field, &rect) ? reader_keep(field->reader, &rect, sizeof rect) : NULL;
    return *kept != NULL;
}

static bool read_keys(const Field *field, DrawKeys *draw) {
    rast_draw_desc *desc = &draw->desc;
    rast_state *state = &desc->state;
    rast_surface *surface = &draw->surface;
    const Key keys[] = {
        {"mesh", read_mesh_name, (void *)&draw->mesh},
        {"texture", read_later, &draw->texture},
        {"position", read_later, &draw->position},
        {"rotation", read_later, &draw->rotation},
        {"scale", read_later, &draw->scale},
        {"tint", read_color, &desc->tint},
        {"id", read_id, &desc->id},
        {"name", read_string, (void *)&draw->name},
        {"blend", read_blend, state},
        {"tiling", read_pair, &desc->uv.tiling},
        {"uv_offset", read_pair, &desc->uv.offset},
        {"uv_scroll", read_pair, &desc->uv.scroll},
        {"matrix", read_later, &draw->matrix},
        {"textures", read_later, &draw->textures},
        {"cell", read_later, &draw->cell},
        {"range", read_later, &draw->range},
        {"write_id", read_switch, &state->write_id},
        {"alpha_cutoff", read_share, &state->alpha_cutoff},
        {"cull", read_cull, &state->cull},
        {"front", read_winding, &state->front},
        {"depth", read_depth, &state->depth},
        {"depth_write", read_switch, &state->depth_write},
        {"scissor", read_scissor, (void *)&state->scissor},
        {"camera", read_own_camera, (void *)&state->camera},
        {"wireframe", read_bool, &state->wireframe},
        {"line_width", read_positive, &state->line_width},
        {"point_size", read_positive, &state->point_size},
        {"material", read_material_name, (void *)&desc->material},
        {"uniforms", read_later, &draw->uniforms},
        {"lit", read_switch, &surface->lit},
        {"lighting", read_lighting, (void *)&surface->lighting},
        {"layer", read_light_layer, &surface->layer},
        {"normal_map", read_normal_map, surface},
        {"green_down", read_bool, &surface->green_down},
        {"highlight", read_amount, &surface->highlight},
        {"shininess", read_positive, &surface->shininess},
        {"emissive", read_color, &surface->emissive},
        {"children", read_later, &draw->children},
        {0},
    };
    return read_object(field, keys) &&
           (!draw->uniforms.json || read_uniforms(&draw->uniforms, desc));
}

static bool read_rotation(const Field *field, rast_vec3 *degrees) {
    return json_is_number(field->json)
               ? read_float(field, &degrees->z)
               : read_tuple(field, "a number or [x, y, z]", 3, 3, read_float, degrees);
}

static bool read_placement(const DrawKeys *draw, rast_mat4 *model) {
    if (draw->matrix.json) {
        return field_exclude(&draw->matrix, &draw->position) &&
               field_exclude(&draw->matrix, &draw->rotation) &&
               field_exclude(&draw->matrix, &draw->scale) && read_matrix(&draw->matrix, model);
    }
    rast_vec3 position = {0}, rotation = {0}, scale = {1, 1, 1};
    if ((draw->position.json && !read_point(&draw->position, &position)) ||
        (draw->rotation.json && !read_rotation(&draw->rotation, &rotation)) ||
        (draw->scale.json && !read_scale(&draw->scale, &scale))) {
        return false;
    }
    *model = rast_mat4_place(position, rotation, scale);
    return true;
}

static bool settle_model(Reader *reader, DrawKeys *draw, const Parent *parent) {
    rast_mat4 model;
    if (!read_placement(draw, &model)) {
        return false;
    }
    if (parent->model) {
        model = rast_mat4_multiply(parent->model, &model);
    }
    draw->desc.model = reader_keep(reader, &model, sizeof model);
    return draw->desc.model != NULL;
}

void settle_tint(rast_color *tint, const rast_color *outer) {
    if (!tint->set) {
        *tint = *outer;
    } else if (outer->set) {
        *tint = rast_rgba(tint->r * outer->r, tint->g * outer->g, tint->b * outer->b,
                          tint->a * outer->a);
    }
}

static bool settle_id(Reader *reader, DrawKeys *draw, const Parent *parent) {
    if (draw->name) {
        return entities_add(reader, draw->name, &draw->desc.id);
    }
    draw->desc.id = draw->desc.id.set ? draw->desc.id : parent->id;
    return true;
}

static bool read_slots(const Field *field, rast_draw_desc *desc, SceneTexture **first) {
    const rast_texture *slots[RAST_MAX_SLOTS];
    desc->texture_count = json_array_size(field->json);
    if (desc->texture_count < 1 || desc->texture_count > RAST_MAX_SLOTS) {
        return field_expected(field, "a list of 1 to 32 textures' names");
    }
    for (size_t i = desc->texture_count; i-- > 0;) {
        const Field name = field_item(field, i);
        *first = &field->reader->white;
        if (!json_is_null(name.json) && !read_texture_name(&name, (void *)first)) {
            return false;
        }
        slots[i] = (*first)->texture;
    }
    desc->textures = reader_keep(field->reader, (void *)slots, desc->texture_count * sizeof *slots);
    return desc->textures != NULL;
}

static rast_mesh *rect_for(Reader *reader, SceneTexture *texture) {
    if (!texture->rect) {
        const rast_vec2 size = texture == &reader->white ? (rast_vec2){1, 1} : texture->size;
        rast_geometry *rect = rast_build_rect(size, (rast_vec2){0.5F, 0.5F}, reader->error);
        texture->rect = rect ? reader_make_mesh(reader, rect) : NULL;
        rast_geometry_free(rect);
    }
    return texture->rect;
}

static bool read_range(const Field *field, size_t length, const rast_range **kept) {
    int32_t numbers[2] = {0};
    if (!read_tuple(field, "[first, count]", 2, 2, read_natural, numbers)) {
        return false;
    }
    const rast_range range = {(size_t)numbers[0], (size_t)numbers[1]};
    if (range.first + range.count > length) {
        return field_fail(field, "it is out of range: it ends at %zu, and the mesh at %zu",
                          range.first + range.count, length);
    }
    *kept = reader_keep(field->reader, &range, sizeof range);
    return *kept != NULL;
}

// Also gives the texture whose size a draw with no mesh takes.
static bool settle_textures(const DrawKeys *keys, SceneDraw *draw, SceneTexture **texture) {
    if (!field_exclude(&keys->texture, &keys->textures) ||
        (keys->texture.json && !read_texture_name(&keys->texture, (void *)texture))) {
        return false;
    }
    draw->desc.texture = (*texture)->texture;
    return (!keys->cell.json || read_draw_cell(&keys->cell, texture, draw)) &&
           (!keys->textures.json || read_slots(&keys->textures, &draw->desc, texture));
}

static bool refuse_beside_sheet(const Field *field) {
    return !field->json || field_fail(field, "it does not go with a mesh that has a \"sheet\"");
}

static bool settle_mesh(Reader *reader, const DrawKeys *keys, SceneDraw *draw,
                        SceneTexture *texture) {
    const SceneMesh mesh =
        keys->mesh ? *keys->mesh : (SceneMesh){.mesh = rect_for(reader, texture), .length = 6};
    draw->desc.mesh = mesh.mesh;
    draw->sheet_mesh = mesh.sheet_mesh;
    if (mesh.sheet_mesh) {
        return refuse_beside_sheet(&keys->texture) && refuse_beside_sheet(&keys->textures) &&
               refuse_beside_sheet(&keys->range);
    }
    return mesh.mesh &&
           (!keys->range.json || read_range(&keys->range, mesh.length, &draw->desc.range));
}

static bool add_draw(const Field *field, const DrawKeys *keys, size_t item) {
    Reader *reader = field->reader;
    SceneDraw draw = {.desc = keys->desc, .item = item};
    SceneTexture *texture = &reader->white;
    if (!settle_textures(keys, &draw, &texture)) {
        return false;
    }
    if (keys->mesh && keys->mesh->model) {
        return add_model_draws(field, keys->mesh, &draw);
    }
    return settle_mesh(reader, keys, &draw, texture) &&
           (list_push(&reader->pass->draws, draw) || fail_memory(reader->error));
}

// A normal map goes with a texture, so neither is handed down.
static bool read_keys_and_surface(const Field *field, DrawKeys *draw) {
    const rast_surface **kept = &draw->desc.state.surface;
    const rast_surface *outer = surface_of(&draw->desc.state);
    memcpy(&draw->surface, outer, sizeof *outer);
    draw->surface.normal_map = NULL;
    draw->surface.normal_sheet = NULL;
    return read_keys(field, draw) &&
           (same_bytes(&draw->surface, outer, sizeof *outer) ||
            (*kept = reader_keep(field->reader, &draw->surface, sizeof *outer)));
}

static bool read_draw(const Field *field, void *value) {
    const Parent *parent = value;
    Reader *reader = field->reader;
    if (parent->depth > MAX_NESTING) {
        return fail(reader->error, "draws[%zu]: its children nest more than %d deep", parent->item,
                    MAX_NESTING);
    }
    DrawKeys draw = {
        .desc = {.state = parent->state, .uv = {.tiling = {1, 1}, .exact_tiling = true}}};
    if (!read_keys_and_surface(field, &draw) || !settle_model(reader, &draw, parent) ||
        !settle_id(reader, &draw, parent)) {
        return false;
    }
    settle_tint(&draw.desc.tint, &parent->tint);
    const size_t item = parent->depth == 0 ? field->index : parent->item;
    if (!draw.children.json) {
        return add_draw(field, &draw, item);
    }
    const bool only_groups = !draw.mesh && !draw.texture.json && !draw.textures.json;
    const rast_draw_desc *desc = &draw.desc;
    Parent self = {desc->model, desc->tint, desc->id, desc->state, parent->depth + 1, item};
    return (only_groups || add_draw(field, &draw, item)) &&
           read_each_item(&draw.children, read_draw, &self);
}

bool read_draws(const Field *draws) {
    Reader *reader = draws->reader;
    if (!list_reserve(&reader->pass->draws, json_array_size(draws->json))) {
        return fail_memory(reader->error);
    }
    return read_each_item(draws, read_draw, &(Parent){0});
}
