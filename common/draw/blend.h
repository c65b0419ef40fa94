// The named blends in terms of OpenGL's factors.
#ifndef COMMON_DRAW_BLEND_H
#define COMMON_DRAW_BLEND_H

#include "common/draw/backend.h"

// Screen and multiply need colour times alpha as one factor, so their fragments are multiplied out
// before they are blended.
static inline bool blend_takes_premultiplied(rast_blend blend) {
    return blend == RAST_BLEND_SCREEN || blend == RAST_BLEND_MULTIPLY;
}

// An opaque fragment must also have its alpha set to 1.
static inline const rast_custom_blend *blend_factors(const DrawState *state) {
#define RULE(src, dst)                                                                             \
    { RAST_FACTOR_##src, RAST_FACTOR_##dst, RAST_EQUATION_ADD }
#define OVER RULE(ONE, ONE_MINUS_SRC_ALPHA)
    static const rast_custom_blend named[] = {
        [RAST_BLEND_ALPHA] = {.color = RULE(SRC_ALPHA, ONE_MINUS_SRC_ALPHA), .alpha = OVER},
        [RAST_BLEND_PREMULTIPLIED] = {.color = OVER, .alpha = OVER},
        [RAST_BLEND_ADD] = {.color = RULE(SRC_ALPHA, ONE), .alpha = OVER},
        [RAST_BLEND_SCREEN] = {.color = RULE(ONE, ONE_MINUS_SRC_COLOR), .alpha = OVER},
        [RAST_BLEND_MULTIPLY] = {.color = RULE(DST_COLOR, ONE_MINUS_SRC_ALPHA),
                                 .alpha = RULE(ZERO, ONE)},
        [RAST_BLEND_OPAQUE] = {.color = RULE(ONE, ZERO), .alpha = RULE(ONE, ZERO)},
    };
#undef OVER
#undef RULE
    return state->blend == RAST_BLEND_CUSTOM ? state->custom_blend : &named[state->blend];
}

#endif
