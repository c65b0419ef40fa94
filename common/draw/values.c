// Colours and IDs, from the forms in which people write them.
#include "common/base/float_mode.h"

#include <rastrum/types.h>

IN_DEFAULT_FLOAT_MODE void unpack_rgb(rast_color *color, uint32_t hex) {
    *color = rast_rgba((float)(hex >> 16 & 0xff) / 255, (float)(hex >> 8 & 0xff) / 255,
                       (float)(hex & 0xff) / 255, 1);
}

rast_color rast_rgb(uint32_t hex) {
    rast_color color;
    const FloatMode mode = float_mode_enter();
    unpack_rgb(&color, hex);
    float_mode_leave(mode);
    return color;
}

// 64-bit FNV-1a. Goldens store these IDs, so the function is part of the file format.
rast_entity rast_id_from_name(const char *name) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (const char *at = name; at && *at; at++) {
        hash = (hash ^ (uint8_t)*at) * UINT64_C(0x100000001b3);
    }
    const uint64_t lowest = UINT64_C(1) << 24;
    return rast_id((int32_t)(lowest + hash % (INT32_MAX - lowest)));
}
