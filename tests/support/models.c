#include "tests/support/models.h"

#include "common/model/model.h"

void need_importer(void) {
    rast_error error;
    if (!model_importer_load(&error)) {
        print_message("Skipped: %s\n", error.message);
        skip();
    }
}

Canvas draw_model_with(const char *path, const char *draw_keys) {
    need_importer();
    return draw_scene(
        text_of("{'size': [8, 8], 'meshes': {'m': {'file': '%s'}}, 'camera': {'type': "
                "'orthographic', 'height': 8, 'eye': [4, 4, 10], 'target': [4, 4, 0], "
                "'far': 20}, 'draws': [{'mesh': 'm'%s}]}",
                path, draw_keys));
}

Canvas draw_model(const char *path) {
    return draw_model_with(path, "");
}

size_t canvas_count_drawn(const Canvas *canvas) {
    return (size_t)canvas->width * (size_t)canvas->height - canvas_count_id(canvas, RAST_NO_ID);
}

uint64_t model_picture(const char *path) {
    const Canvas canvas = draw_model_with(path, ", 'id': 1");
    assert_true(canvas_count_drawn(&canvas) > 0);
    const uint64_t hash = canvas_hash(&canvas);
    canvas_close(&canvas);
    return hash;
}

static const char *describe_model(const char *path, bool warnings) {
    need_importer();
    rast_error error;
    rast_context *ctx = rast_context_create(NULL, NULL);
    rast_scene *scene = rast_scene_load(ctx, path, &error);
    if (!scene) {
        fail_msg("%s", error.message);
    }
    const rast_scene_info *info = rast_scene_describe(scene);
    const char *text = "";
    for (size_t i = 0; i < (warnings ? info->warning_count : info->entity_count); i++) {
        text = warnings ? text_of("%s%s\n", text, info->warnings[i])
                        : text_of("%s%s,", text, info->entities[i].name);
    }
    rast_scene_destroy(scene);
    rast_context_destroy(ctx);
    return text;
}

const char *model_warnings(const char *path) {
    return describe_model(path, true);
}

const char *model_names(const char *path) {
    return describe_model(path, false);
}

const char *model_refusal(const char *path) {
    need_importer();
    return scene_file_refusal(path);
}

void write_quarters(const char *path) {
    write_png(path, 2, 2, (const uint32_t[]){0xff0000ff, 0x00ff00ff, 0x0000ffff, 0xffffffff});
}

// Each of these pixels is an eighth of a texel from a texel's centre, so filtering mixes a little
// in.
void assert_quarters(const char *model) {
    const Canvas canvas = draw_model(model);
    assert_near(canvas_pixel(&canvas, 1, 1), 0xff0000ff, 64);
    assert_near(canvas_pixel(&canvas, 6, 1), 0x00ff00ff, 64);
    assert_near(canvas_pixel(&canvas, 1, 6), 0x0000ffff, 64);
    assert_near(canvas_pixel(&canvas, 6, 6), 0xffffffff, 64);
    canvas_close(&canvas);
}
