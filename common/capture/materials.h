// The materials of a captured frame. Each is written as one preprocessed file, so it needs none of
// the user's own, and with the uniforms of its first draw. Other draws give what differs.
#ifndef COMMON_CAPTURE_MATERIALS_H
#define COMMON_CAPTURE_MATERIALS_H

#include "common/base/text.h"
#include "common/capture/capture.h"

#include <jansson.h>

struct CapturedMaterial {
    struct MaterialData *data;
    const CapturedUniforms *first, *latest;
    size_t number;
};

// Fills in draw->material and draw->uniforms. False when memory runs out.
bool keep_material(Capture *capture, const rast_draw_desc *desc, CapturedDraw *draw);

void material_to_text(const CapturedMaterial *material, Text *text);
json_t *material_to_json(const CapturedMaterial *material, const char *file);
// Adds "material" and "uniforms" to a draw, if it has them.
json_t *with_material(json_t *json, const CapturedDraw *draw);

#endif
