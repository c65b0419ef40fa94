// The 8-bit values that a target may hold, and what a blend makes of them. Each step of GL's
// arithmetic may round either way, so the range grows with each translucent layer and shrinks again
// under an opaque one.
#ifndef COMMON_PARITY_LEVELS_H
#define COMMON_PARITY_LEVELS_H

#include "common/draw/backend.h"
#include "common/parity/span.h"

typedef struct Levels {
    uint8_t low[4], high[4];
} Levels;

// What each level stands for, from 0 to 1.
typedef struct Encoding {
    double plain[256], srgb[256];
} Encoding;

void encoding_init(Encoding *encoding);

// `linear` is the target's: its colour is then encoded as sRGB.
Levels levels_round(const Encoding *encoding, bool linear, const Span color[4]);
Levels levels_join(const Levels *a, const Levels *b);
bool levels_allow(const Levels *levels, const uint8_t pixel[4]);

// `fragment` is the shader's colour, clamped.
Levels levels_blend(const Encoding *encoding, bool linear, const DrawState *state,
                    const Span fragment[4], const Levels *before);

// The average of four samples.
Levels levels_resolve(const Encoding *encoding, bool linear, const Levels samples[4]);

// The nearest values of a plain 8-bit channel that hold the span between them.
Span span_to_whole_levels(Span span);

#endif
