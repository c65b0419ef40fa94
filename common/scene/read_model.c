// A model as a mesh in a scene, and a model as a whole scene. Either way, each part becomes a draw.
#include "common/base/basics.h"
#include "common/base/text.h"
#include "common/image/decode.h"
#include "common/light/surface.h"
#include "common/scene/framing.h"
#include "common/scene/reader.h"

#include <stdio.h>

enum { THUMBNAIL_SIZE = 512, STAND_IN_COLOR = 0xd8dce4 };

static const rast_surface UNLIT = {.lit = RAST_OFF};

// One draw of a model.
typedef struct Placement {
    Reader *reader;
    const Model *model;
    const SceneDraw *draw;
    Matrix matrix;
    const int32_t *node_ids; // NULL if the draw's ID covers them all
    bool own_texture, own_blend, own_cull, own_highlight;
    bool view_mirrors;
    bool bare; // the model is the whole scene
} Placement;

static void destroy_model(void *model) {
    model_destroy(model);
}

static const Model *load_model(Reader *reader, const char *path) {
    Model *model = model_load(reader->ctx, path, reader->error);
    bool ok = reader_own(reader, model, destroy_model);
    // Its own file is counted already.
    for (size_t i = 1; ok && i < model->files.count; i++) {
        ok = reader_add_file(reader, model->files.items[i]);
    }
    for (size_t i = 0; ok && i < model->warnings.count; i++) {
        ok = list_push(&reader->scene->warnings, model->warnings.items[i]) ||
             fail_memory(reader->error);
    }
    return ok ? model : NULL;
}

bool read_model_mesh(const Field *field, SceneMesh *mesh) {
    const char *path = NULL;
    if (!read_object(field, (const Key[]){{"file", read_path, (void *)&path}, {0}})) {
        return false;
    }
    mesh->name = field->key;
    mesh->model = load_model(field->reader, path);
    return mesh->model || field_blame(field);
}

// What the draw itself gives comes first.
static const rast_surface *part_surface(const Placement *placement, const ModelMaterial *material) {
    rast_surface surface = *surface_of(&placement->draw->desc.state);
    surface.lit = material->unlit && surface.lit == RAST_AUTO ? RAST_OFF : surface.lit;
    surface.highlight = placement->own_highlight ? surface.highlight : material->highlight;
    surface.shininess = surface.shininess != 0 ? surface.shininess : material->shininess;
    surface.emissive = surface.emissive.set ? surface.emissive : material->emissive;
    return reader_keep(placement->reader, &surface, sizeof surface);
}

static float draw_opacity(const Placement *placement) {
    const rast_color *tint = &placement->draw->desc.tint;
    return tint->set ? saturate(tint->a) : 1;
}

static bool place_part(const Placement *placement, const ModelPart *part, SceneDraw *draw) {
    const ModelMaterial *material = &part->mesh->material;
    const Matrix matrix = matrix_multiply(&placement->matrix, &part->matrix);
    const rast_mat4 narrow = matrix_narrow(&matrix);
    *draw = *placement->draw;
    rast_draw_desc *desc = &draw->desc;
    desc->mesh = part->mesh->mesh;
    desc->model = reader_keep(placement->reader, &narrow, sizeof narrow);
    desc->texture = placement->own_texture ? desc->texture : material->texture;
    desc->id = placement->node_ids ? rast_id(placement->node_ids[part->node]) : desc->id;
    const rast_color color =
        placement->bare && part->mesh->uncolored ? rast_rgb(STAND_IN_COLOR) : material->color;
    settle_tint(&desc->tint, &color);

    rast_state *state = &desc->state;
    if (material->one_sided && !placement->own_cull) {
        state->cull = RAST_CULL_BACK;
    }
    if (matrix_mirrors(&matrix) != placement->view_mirrors) {
        state->front = state->front == RAST_CCW ? RAST_CW : RAST_CCW;
    }
    if (state->depth == RAST_DEPTH_AUTO) {
        state->depth = RAST_DEPTH_LEQUAL;
    }
    if (material->alpha == ALPHA_MASK && !state->alpha_cutoff.set) {
        state->alpha_cutoff = rast_value(saturate(material->cutoff) * draw_opacity(placement));
    }
    state->surface = part_surface(placement, material);
    return desc->model && state->surface;
}

static bool push_draw(Reader *reader, const SceneDraw *draw) {
    return list_push(&reader->pass->draws, *draw) || fail_memory(reader->error);
}

static bool is_see_through(const Placement *placement, const ModelPart *part) {
    return part->mesh->material.alpha == ALPHA_BLEND || draw_opacity(placement) < 1;
}

static bool writes_depth(const SceneDraw *draw) {
    return draw->desc.state.depth != RAST_DEPTH_OFF && draw->desc.state.depth_write != RAST_OFF;
}

// The solid parts, and the solid texels of the others: a leaf is mostly solid, and its triangles
// come in no order.
static bool add_solid(const Placement *placement, const ModelPart *part) {
    SceneDraw draw;
    if (!place_part(placement, part, &draw)) {
        return false;
    }
    if (is_see_through(placement, part)) {
        if (placement->own_blend || draw.desc.tint.a < 1 || !writes_depth(&draw)) {
            return true;
        }
        draw.desc.state.alpha_cutoff = rast_value(254.5F / 255);
    }
    draw.desc.state.blend = placement->own_blend ? draw.desc.state.blend : RAST_BLEND_OPAQUE;
    return push_draw(placement->reader, &draw);
}

// These write no depth, so that none can hide another, whatever their order. Far sides go first.
static bool add_layers(const Placement *placement, const ModelPart *part, SortedDraws *sorted) {
    SortedDraw layer = {.center = matrix_apply(&placement->matrix,
                                               matrix_apply(&part->matrix, part->mesh->center))};
    if (!place_part(placement, part, &layer.draw)) {
        return false;
    }
    rast_state *state = &layer.draw.desc.state;
    const bool two_sides = state->cull == RAST_CULL_NONE && part->mesh->topology == RAST_TRIANGLES;
    state->depth_write = RAST_OFF;
    for (int side = 0; side < 1 + two_sides; side++) {
        if (two_sides) {
            state->cull = side == 0 ? RAST_CULL_FRONT : RAST_CULL_BACK;
        }
        layer.order = sorted->count;
        sorted->draws[sorted->count++] = layer;
        if (!push_draw(placement->reader, &layer.draw)) {
            return false;
        }
    }
    return true;
}

// Leaves the colour alone, and gives a pixel the ID and the depth of one surface: the nearest.
static bool add_cover(const Placement *placement, const ModelPart *part) {
    static const rast_custom_blend KEEP = {
        .color = {RAST_FACTOR_ZERO, RAST_FACTOR_ONE, RAST_EQUATION_ADD},
        .alpha = {RAST_FACTOR_ZERO, RAST_FACTOR_ONE, RAST_EQUATION_ADD}};
    SceneDraw draw;
    if (!place_part(placement, part, &draw)) {
        return false;
    }
    rast_state *state = &draw.desc.state;
    state->surface = draw.desc.material ? state->surface : &UNLIT;
    state->blend = RAST_BLEND_CUSTOM;
    state->custom_blend = &KEEP;
    state->alpha_cutoff = state->alpha_cutoff.set ? state->alpha_cutoff : rast_value(0.5F / 255);
    return !writes_depth(&draw) || push_draw(placement->reader, &draw);
}

// Adds its light wherever the part itself is the nearest surface. Like any emissive colour, it
// shows only in a draw that is lit.
static bool add_glow(const Placement *placement, const ModelPart *part) {
    static const rast_custom_blend ADD = {
        .color = {RAST_FACTOR_SRC_ALPHA, RAST_FACTOR_ONE, RAST_EQUATION_ADD},
        .alpha = {RAST_FACTOR_ZERO, RAST_FACTOR_ONE, RAST_EQUATION_ADD}};
    const rast_draw_desc *given = &placement->draw->desc;
    const rast_surface *surface = surface_of(&given->state);
    const bool lit =
        surface->lit != RAST_OFF && (surface->lighting || placement->reader->pass->lighting);
    SceneDraw draw;
    if (!part->mesh->glow_mesh || !lit || placement->own_texture || given->material ||
        surface->emissive.set || !writes_depth(placement->draw)) {
        return true;
    }
    if (!place_part(placement, part, &draw)) {
        return false;
    }
    draw.desc.mesh = part->mesh->glow_mesh;
    draw.desc.texture = part->mesh->glow.texture;
    const float opacity = is_see_through(placement, part) ? draw.desc.tint.a : 1;
    draw.desc.tint = part->mesh->glow.color;
    draw.desc.tint.a = opacity;
    rast_state *state = &draw.desc.state;
    state->surface = &UNLIT;
    state->blend = RAST_BLEND_CUSTOM;
    state->custom_blend = &ADD;
    state->alpha_cutoff.set = false;
    state->depth = RAST_DEPTH_EQUAL;
    state->depth_write = state->write_id = RAST_OFF;
    return push_draw(placement->reader, &draw);
}

// A right-handed camera has a negative determinant, since it looks along -z.
static bool view_mirrors(const rast_camera *camera) {
    if (camera->type != RAST_CAMERA_MATRIX) {
        return camera->type == RAST_CAMERA_PIXELS || camera->left_handed;
    }
    Matrix matrix = matrix_widen(&camera->matrix);
    if (matrix.m[3] != 0 || matrix.m[7] != 0 || matrix.m[11] != 0) { // w then runs along the view
        matrix.m[2] = matrix.m[3];
        matrix.m[6] = matrix.m[7];
        matrix.m[10] = matrix.m[11];
    }
    return !matrix_mirrors(&matrix);
}

static bool add_see_through(const Placement *placement, size_t count) {
    Reader *reader = placement->reader;
    const ModelPart *parts = placement->model->parts.items,
                    *end = parts + placement->model->parts.count;
    SortedDraws sorted = {.first = reader->pass->draws.count,
                          .next = reader->pass->sorted,
                          .draws =
                              arena_alloc(&reader->scene->arena, 2 * count * sizeof(SortedDraw))};
    bool ok = sorted.draws || fail_memory(reader->error);
    for (const ModelPart *part = parts; ok && part < end; part++) {
        ok = !is_see_through(placement, part) || add_layers(placement, part, &sorted);
    }
    for (const ModelPart *part = parts; ok && part < end; part++) {
        ok = !is_see_through(placement, part) || add_cover(placement, part);
    }
    reader->pass->sorted = ok ? reader_keep(reader, &sorted, sizeof sorted) : NULL;
    return reader->pass->sorted != NULL;
}

static bool add_parts(Placement *placement) {
    const rast_camera *own_camera = placement->draw->desc.state.camera;
    const ModelPart *parts = placement->model->parts.items,
                    *end = parts + placement->model->parts.count;
    placement->view_mirrors =
        view_mirrors(own_camera ? own_camera : &placement->reader->pass->camera);
    size_t see_through = 0;
    bool ok = true;
    for (const ModelPart *part = parts; ok && part < end; part++) {
        ok = add_solid(placement, part) &&
             (is_see_through(placement, part) || add_glow(placement, part));
        see_through += is_see_through(placement, part);
    }
    ok = ok && (see_through == 0 || add_see_through(placement, see_through));
    for (const ModelPart *part = parts; ok && part < end; part++) {
        ok = !is_see_through(placement, part) || add_glow(placement, part);
    }
    return ok;
}

// A node's ID comes from the names of its mesh and itself, so other changes to the scene or the
// model leave it alone. `node_ids` counts the claims on each ID; a later one is hashed again.
static bool claim_id(Reader *reader, const char *mesh, const char *node, int32_t *id) {
    Text name = {0};
    text_add(&name, "%s/%s", mesh, node);
    *id = rast_id_from_name(text_string(&name)).value;
    bool ok = !name.failed;
    text_free(&name);
    reader->node_ids = reader->node_ids ? reader->node_ids : json_object();
    for (json_int_t claims = 1; ok && claims > 0;) {
        char key[48];
        snprintf(key, sizeof key, "%d", *id);
        claims = json_integer_value(json_object_get(reader->node_ids, key));
        ok = json_object_set_new(reader->node_ids, key, json_integer(claims + 1)) == 0;
        snprintf(key, sizeof key, "%d/%lld", *id, claims);
        *id = claims > 0 ? rast_id_from_name(key).value : *id;
    }
    return ok || fail_memory(reader->error);
}

// With no mesh's name, the IDs count from 1.
static const int32_t *name_nodes(Reader *reader, const Model *model, const char *mesh) {
    int32_t *ids = reader_scratch(reader, model->nodes.count * sizeof *ids);
    for (size_t i = 0; ids && i < model->nodes.count; i++) {
        ids[i] = (int32_t)i + 1;
        if (mesh && !claim_id(reader, mesh, model->nodes.items[i], &ids[i])) {
            return NULL;
        }
        rast_entity id = rast_id(ids[i]);
        if (!entities_add(reader, model->nodes.items[i], &id)) {
            return NULL;
        }
    }
    return ids;
}

bool add_model_draws(const Field *field, const SceneMesh *mesh, const SceneDraw *draw) {
    const Field range = field_member(field, "range");
    if (range.json) {
        return field_fail(&range, "it does not go with a model");
    }
    const rast_draw_desc *desc = &draw->desc;
    Placement placement = {
        .reader = field->reader,
        .model = mesh->model,
        .draw = draw,
        .matrix = matrix_widen(desc->model),
        .node_ids = desc->id.set ? NULL : name_nodes(field->reader, mesh->model, mesh->name),
        .own_texture = desc->texture || desc->textures || draw->animation,
        .own_blend = desc->state.blend != RAST_BLEND_ALPHA || field_member(field, "blend").json,
        .own_cull = desc->state.cull != RAST_CULL_NONE || field_member(field, "cull").json,
        .own_highlight =
            surface_of(&desc->state)->highlight != 0 || field_member(field, "highlight").json,
    };
    return (desc->id.set || placement.node_ids) && add_parts(&placement);
}

bool read_bare_model(Reader *reader, const rast_model_view *given) {
    const Model *model = load_model(reader, reader->path);
    if (!model) {
        return false;
    }
    rast_model_view view = *given;
    view.width = view.width ? view.width : THUMBNAIL_SIZE;
    view.height = view.height ? view.height : THUMBNAIL_SIZE;
    if (view.up.x == 0 && view.up.y == 0 && view.up.z == 0) {
        view.up = model->z_up ? (rast_vec3){0, 0, 1} : (rast_vec3){0, 1, 0};
    }
    Framing framing;
    if (!image_check_size(view.width, view.height, reader->error) ||
        !frame_model(&framing, model, &view, reader->error)) {
        return fail_in(reader->error, "%s", reader->path);
    }
    rast_scene *scene = reader->scene;
    scene->studio = rast_lighting_create(reader->ctx, &(rast_lighting_desc){0}, reader->error);
    if (!reader_own(reader, scene->studio, destroy_lighting)) {
        return false;
    }
    scene->main = (ScenePass){.lighting = scene->studio,
                              .size = {view.width, view.height},
                              .samples = view.samples ? view.samples : 4,
                              .background = view.background,
                              .camera = framing.camera,
                              .orbit = view.orbit};
    scene->info.target.linear = true;
    memcpy(scene->info.origin, &framing.origin, sizeof scene->info.origin);
    reader->pass = &scene->main;
    const float stroke = fmaxf((float)min_i32(view.width, view.height) / THUMBNAIL_SIZE, 1);
    const SceneDraw draw = {.desc.state = {.line_width = stroke, .point_size = 3 * stroke}};
    Placement placement = {.reader = reader,
                           .model = model,
                           .draw = &draw,
                           .matrix = matrix_moving(scaled(framing.origin, -1)),
                           .node_ids = name_nodes(reader, model, NULL),
                           .bare = true};
    return placement.node_ids && add_parts(&placement) && entities_settle(reader);
}
