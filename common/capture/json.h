// The API's values as a scene file spells them. Each float reads back with the same bits.
//
// Each function gives NULL when memory runs out. with_item and with_member take over their
// arguments and pass a NULL on, so a caller checks only the end result.
#ifndef COMMON_CAPTURE_JSON_H
#define COMMON_CAPTURE_JSON_H

#include "common/capture/capture.h"

#include <jansson.h>

json_t *with_item(json_t *list, json_t *item);
json_t *with_member(json_t *object, const char *key, json_t *value);

json_t *camera_to_json(const rast_camera *camera);
json_t *color_to_json(const rast_color *color);
json_t *mesh_to_json(const CapturedMesh *mesh);
json_t *texture_to_json(const CapturedTexture *texture, const char *file);

// It names meshes "mesh0" and so on, and textures "texture0". Defaults are left out.
json_t *draw_to_json(const CapturedDraw *draw, const rast_camera *scene_camera);

#endif
