// How commands speak of an entity.
#ifndef CLI_ENTITY_H
#define CLI_ENTITY_H

#include "common/base/text.h"

#include <rastrum/scene.h>

// "entity 7 (player)", "entity 7" or "no entity".
static inline void describe_entity(Text *text, const rast_scene *scene, int32_t id) {
    const char *name = rast_scene_entity_name(scene, id);
    text_add(text, id == RAST_NO_ID ? "no entity" : "entity %d", id);
    if (name) {
        text_add(text, " (");
        text_add_in_line(text, name);
        text_add(text, ")");
    }
}

#endif
