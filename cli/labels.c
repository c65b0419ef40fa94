#include "cli/labels.h"

#include "common/capture/json.h"
#include "common/compare/paint.h"
#include "common/draw/vector.h"

#include <stdlib.h>

// Each channel steps round its range by an irrational share, which keeps small IDs far apart.
uint32_t id_color(int32_t id) {
    static const uint32_t STEPS[3] = {0x9e3779b9, 0x6a09e667, 0xbb67ae85};
    uint32_t color = 0;
    for (size_t i = 0; i < 3; i++) {
        const uint32_t place = ((uint32_t)id * STEPS[i] + STEPS[(i + 1) % 3]) >> 24;
        color = color << 8 | (48 + place * 208 / 256);
    }
    return color;
}

bool image_from_id_colors(rast_image *image, const rast_target *target, rast_error *error) {
    const rast_buffers buffers = rast_target_buffers(target);
    const size_t width = (size_t)buffers.width, height = (size_t)buffers.height;
    *image = (rast_image){buffers.width, buffers.height, malloc(4 * width * height)};
    for (size_t y = 0; image->pixels && y < height; y++) {
        const int32_t *ids = buffers.ids + y * (buffers.id_stride / sizeof *ids);
        for (size_t x = 0; x < width; x++) {
            paint_pixel(image->pixels, y * width + x, ids[x] == RAST_NO_ID ? 0 : id_color(ids[x]));
            image->pixels[4 * (y * width + x) + 3] = 255;
        }
    }
    return image->pixels || fail_memory(error);
}

static json_t *matrix_json(const Matrix *matrix) {
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(matrix->m); i++) {
        list = with_item(list, json_real(matrix->m[i]));
    }
    return list;
}

static json_t *entities_json(const rast_scene *scene, const rast_id_list *visible) {
    json_t *list = json_array();
    for (const rast_visible *seen = visible->items; seen < visible->items + visible->count;
         seen++) {
        const rast_rect box = seen->box;
        list =
            with_item(list, json_pack("{si so si s[iiii] so}", "id", seen->id, "name",
                                      json_text(rast_scene_entity_name(scene, seen->id)), "pixels",
                                      seen->pixels, "bbox", box.x, box.y, box.width, box.height,
                                      "color", json_sprintf("#%06x", id_color(seen->id))));
    }
    return list;
}

bool labels_encode(Bytes *json, const Stage *stage, int32_t frame, float time, rast_error *error) {
    const rast_buffers size = rast_target_buffers(stage->target);
    const rast_camera camera = rast_scene_camera(stage->scene, time);
    rast_mat4 view, projection;
    rast_id_list visible;
    if (!rast_camera_matrices(&camera, size.width, size.height, &view, &projection, error) ||
        !rast_target_list_ids(stage->target, NULL, &visible, error)) {
        return false;
    }
    // The view starts from the file's own coordinates, even where the model was moved to be drawn.
    const double *origin = rast_scene_describe(stage->scene)->origin;
    const Matrix moved = matrix_moving((Vector){-origin[0], -origin[1], -origin[2]});
    const Matrix drawn = matrix_widen(&view), to_clip = matrix_widen(&projection);
    const Matrix to_view = matrix_multiply(&drawn, &moved);
    json_t *labels = json_pack("{si si si sf s{so so} so}", "width", size.width, "height",
                               size.height, "frame", frame, "time", (double)time, "camera", "view",
                               matrix_json(&to_view), "projection", matrix_json(&to_clip),
                               "entities", entities_json(stage->scene, &visible));
    char *text = labels ? json_dumps(labels, 0) : NULL;
    json_decref(labels);
    rast_id_list_free(&visible);
    if (!text) {
        return fail_memory(error);
    }
    *json = (Bytes){(uint8_t *)text, strlen(text) + 1};
    text[json->size - 1] = '\n';
    return true;
}
