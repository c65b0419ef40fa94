#include "tests/support/scenes.h"

#include <rastrum/image.h>

#include <stdlib.h>

void write_png(const char *path, int32_t width, int32_t height, const uint32_t *texels) {
    const size_t size = (size_t)width * (size_t)height * 4;
    rast_image image = {width, height, malloc(size)};
    assert_non_null(image.pixels);
    for (size_t i = 0; i < size; i++) {
        image.pixels[i] = (uint8_t)(texels[i / 4] >> (24 - 8 * (i % 4)));
    }
    assert_true(rast_image_save_png(&image, path, NULL));
    free(image.pixels);
}

Canvas draw_scene_file(const char *path, int32_t zoom, const rast_frame *frame) {
    rast_error error;
    Canvas canvas = {.ctx = rast_context_create(NULL, NULL)};
    rast_scene *scene = rast_scene_load(canvas.ctx, path, &error);
    if (!scene) {
        fail_msg("%s", error.message);
    }
    rast_target_desc target = rast_scene_describe(scene)->target;
    canvas.width = target.width *= zoom;
    canvas.height = target.height *= zoom;
    target.ids = target.depth = true;
    canvas.target = rast_target_create(canvas.ctx, &target, NULL);
    if (!rast_scene_draw(scene, canvas.target, frame, &error)) {
        fail_msg("%s", error.message);
    }
    rast_scene_destroy(scene);
    return canvas;
}

Canvas draw_scene(const char *json) {
    write_json("scene.json", json);
    return draw_scene_file("scene.json", 1, NULL);
}

void assert_same_scenes(const char *json, const char *other_json) {
    const Canvas one = draw_scene(json), other = draw_scene(other_json);
    if (canvas_hash(&one) != canvas_hash(&other)) {
        fail_msg("These scenes differ:\n%s\n%s", json, other_json);
    }
    assert_true(canvas_count_color(&one, 0) < (size_t)one.width * (size_t)one.height);
    canvas_close(&one);
    canvas_close(&other);
}

const char *scene_file_refusal(const char *path) {
    rast_error error;
    rast_context *ctx = rast_context_create(NULL, NULL);
    if (rast_scene_load(ctx, path, &error)) {
        fail_msg("This scene loads:\n%s", read_text(path));
    }
    rast_context_destroy(ctx);
    return text_of("%s", error.message);
}

const char *scene_refusal(const char *json) {
    write_json("scene.json", json);
    return scene_file_refusal("scene.json");
}
