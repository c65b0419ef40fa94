// Comparing a target with a golden image, for any test framework: see docs/comparing.md. This call
// also needs libdeflate. For cmocka, assert.h wraps it.
#ifndef RASTRUM_GOLDEN_H
#define RASTRUM_GOLDEN_H

#include "scene.h"

// Zeroed, it asks for the same bytes.
typedef struct rast_golden_desc {
    uint32_t tolerance; // levels that any channel may differ by
    size_t max_pixels;  // pixels that may differ by more
    bool shift;         // forgives edges that moved by up to a pixel
    // Names for the IDs, so that a failure says "player moved" and not "entity 7 moved".
    const rast_named_entity *entities;
    size_t entity_count;
    // Replaces a golden that does not match, and succeeds. RASTRUM_UPDATE=1 does the same.
    bool update;
} rast_golden_desc;

// Whether the target matches the PNG at `path`, such as "menu.golden.png". If it has IDs, they must
// match "menu.golden.ids.png" too. If not, or if a golden is missing or damaged, the error says
// what changed, and "menu.actual.png", "menu.actual.ids.png" and "menu.diff.png" are written beside
// it. `desc` may be NULL.
RAST_API bool rast_golden_check(const rast_target *target, const char *path,
                                const rast_golden_desc *desc, rast_error *error);

#endif
