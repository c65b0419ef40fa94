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

// `value` is evaluated only if it is wanted.
#define SET_IF(wanted, object, key, value)                                                         \
    ((object) = (wanted) ? with_member(object, key, value) : (object))

#define WORD(words, index) json_string((const char *const[]){words}[index])

json_t *floats_to_json(const void *floats, size_t count);
json_t *float_to_json(float value);
json_t *texture_name(const CapturedTexture *texture); // null for white
json_t *camera_to_json(const rast_camera *camera);
json_t *color_to_json(const rast_color *color);
json_t *mesh_to_json(const CapturedMesh *mesh);
json_t *texture_to_json(const CapturedTexture *texture, const char *file);

// It names meshes "mesh0" and so on, and textures "texture0". Defaults are left out.
json_t *draw_to_json(const CapturedDraw *draw, const rast_camera *scene_camera);

// In lighting_json.c. Lightings are named "lighting0" and so on.
json_t *lighting_to_json(const LightingData *lighting);
json_t *with_surface(json_t *json, const CapturedSurface *captured);

#endif
