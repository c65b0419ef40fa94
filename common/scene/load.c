// Reads the top level of a scene file, and its passes.
#include "common/scene/document.h"
#include "common/scene/reader.h"

#include <fenv.h>
#include <stdlib.h>

enum { SCENE_VERSION = 1, MAX_PASSES = 64 };

// A newer version is the reason for any key that is unknown here, so it is checked first.
static bool check_version(const Field *root) {
    const Field field = field_member(root, "version");
    int32_t version = SCENE_VERSION;
    if (field.json && !read_int_between(&field, 1, INT32_MAX, &version)) {
        return false;
    }
    return version <= SCENE_VERSION ||
           field_fail(&field, "the scene is version %d, but Rastrum %s reads up to version %d",
                      version, RAST_VERSION, SCENE_VERSION);
}

static bool read_samples(const Field *field, void *value) {
    const double samples = json_number_value(field->json);
    return samples == 1 || samples == 4 ? read_int(field, value) : field_expected(field, "1 or 4");
}

static bool read_pass_contents(ScenePass *pass, const Field *object) {
    const Field camera = field_member(object, "camera"), draws = field_member(object, "draws");
    const Field lighting = field_member(object, "lighting");
    object->reader->pass = pass;
    pass->camera = camera_for_size(pass->camera, pass->size);
    return (!camera.json || read_pass_camera(&camera, pass)) &&
           (!lighting.json || read_lighting(&lighting, (void *)&pass->lighting)) &&
           read_draws(&draws);
}

// Gives the pass its texture. Its draws come later, once all that they can name is known.
static bool declare_pass(const Field *field, void *value) {
    Reader *reader = field->reader;
    ScenePass *pass = (ScenePass *)value + field->index;
    const char *name = NULL;
    *pass = (ScenePass){.size = reader->scene->main.size, .samples = 1};
    const Key keys[] = {
        {"name", read_string, (void *)&name},
        {"size", read_extent, &pass->size},
        {"samples", read_samples, &pass->samples},
        {"background", read_color, &pass->background},
        {"texture", read_sampling, &pass->sampling},
        {"camera", read_nothing, NULL},
        {"lighting", read_nothing, NULL},
        {"draws", read_nothing, NULL},
        {0},
    };
    SceneTexture *texture = reader_scratch(reader, sizeof *texture);
    if (!texture || !read_object(field, keys) || !field_require(field, "name")) {
        return false;
    }
    pass->follows_target = !field_member(field, "size").json;
    pass->texture = reader_make_texture(reader, &UNDRAWN_TEXTURE);
    *texture = (SceneTexture){.texture = pass->texture,
                              .size = {(float)pass->size.width, (float)pass->size.height},
                              .undrawn = true};
    return pass->texture && names_add(&reader->textures, name, texture, field);
}

static bool declare_passes(const Field *passes, rast_scene *scene) {
    const size_t count = json_array_size(passes->json);
    if (count > MAX_PASSES) {
        return field_fail(passes, "there are %zu, and the limit is %d", count, MAX_PASSES);
    }
    if (count > 0) {
        scene->passes = calloc(count, sizeof *scene->passes);
        if (!scene->passes) {
            return fail_memory(passes->reader->error);
        }
        scene->pass_count = count;
    }
    return read_each_item(passes, declare_pass, scene->passes);
}

static bool read_pass(const Field *field, void *value) {
    const Field name = field_member(field, "name");
    SceneTexture *texture = names_find(&field->reader->textures, &name, "texture");
    if (!texture || !read_pass_contents((ScenePass *)value + field->index, field)) {
        return false;
    }
    texture->undrawn = false;
    return true;
}

static bool read_top_level(const Field *root) {
    Reader *reader = root->reader;
    rast_scene *scene = reader->scene;
    Field lightings = {0}, materials = {0}, textures = {0}, meshes = {0}, passes = {0};
    scene->main.samples = 1;
    const Key keys[] = {
        {"size", read_extent, &scene->main.size},
        {"background", read_color, &scene->main.background},
        {"samples", read_samples, &scene->main.samples},
        {"linear", read_bool, &scene->info.target.linear},
        {"time", read_float, &scene->info.time},
        {"textures", read_later, &textures},
        {"meshes", read_later, &meshes},
        {"materials", read_later, &materials},
        {"lightings", read_later, &lightings},
        {"passes", read_later, &passes},
        {"camera", read_nothing, NULL},
        {"lighting", read_nothing, NULL},
        {"draws", read_nothing, NULL},
        {"version", read_nothing, NULL},
        {"$schema", read_nothing, NULL},
        {0},
    };
    return check_version(root) && read_object(root, keys) && field_require(root, "size") &&
           read_textures(&textures) && declare_passes(&passes, scene) && read_meshes(&meshes) &&
           read_materials(&materials) && read_lightings(&lightings) &&
           read_each_item(&passes, read_pass, scene->passes) &&
           read_pass_contents(&scene->main, root) && entities_settle(reader);
}

static void fill_info(rast_scene *scene) {
    rast_scene_info *info = &scene->info;
    info->target.width = scene->main.size.width;
    info->target.height = scene->main.size.height;
    info->target.samples = scene->main.samples;
    info->camera = scene->main.camera;
    info->entities = scene->entities.items;
    info->entity_count = scene->entities.count;
    info->files = scene->files.items;
    info->file_count = scene->files.count;
    info->warnings = scene->warnings.items;
    info->warning_count = scene->warnings.count;
}

static bool read_document(Reader *reader) {
    json_t *document = document_load(reader->path, reader->error);
    const bool ok = document && (read_top_level(&(Field){.json = document, .reader = reader}) ||
                                 fail_in(reader->error, "%s", reader->path));
    json_decref(document);
    return ok;
}

// `view` is NULL for a scene file.
static bool read_file(rast_scene *scene, const char *path, const rast_model_view *view,
                      rast_error *error) {
    Reader reader = {.scene = scene, .ctx = scene->ctx, .path = path, .error = error};
    const bool ok = reader_add_file(&reader, path) &&
                    (view ? read_bare_model(&reader, view) : read_document(&reader));
    fill_info(scene);
    names_free(&reader.textures);
    names_free(&reader.meshes);
    names_free(&reader.materials);
    names_free(&reader.lightings);
    free(reader.namings.items);
    arena_free(&reader.scratch);
    json_decref(reader.node_ids);
    return ok;
}

static rast_scene *load(rast_context *ctx, const char *path, const rast_model_view *view,
                        rast_error *error) {
    if (!ctx || !path) {
        error_set(error, RAST_ERROR_INPUT, "the context or the scene's path is NULL");
        return NULL;
    }
    rast_scene *scene = calloc(1, sizeof *scene);
    if (!scene) {
        (void)fail_memory(error);
        return NULL;
    }
    scene->ctx = ctx;
    // The whole environment, since on x86 strtod rounds as the x87 unit is set to.
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    const bool ok = read_file(scene, path, view, error);
    fesetenv(&callers);
    if (!ok) {
        rast_scene_destroy(scene);
        return NULL;
    }
    return scene;
}

rast_scene *rast_scene_load(rast_context *ctx, const char *path, rast_error *error) {
    return load(ctx, path, path && path_is_model(path) ? &(rast_model_view){0} : NULL, error);
}

rast_scene *rast_scene_load_model(rast_context *ctx, const char *path, const rast_model_view *view,
                                  rast_error *error) {
    return load(ctx, path, view ? view : &(rast_model_view){0}, error);
}
