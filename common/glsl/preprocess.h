// The preprocessor: a stage's source files to one run of tokens.
#ifndef COMMON_GLSL_PREPROCESS_H
#define COMMON_GLSL_PREPROCESS_H

#include "common/glsl/compiler.h"

#include <rastrum/material.h>

typedef struct Preprocessed {
    Tokens tokens;    // the last is TOKEN_END; empty if the stage has no source
    uint32_t version; // 100 if the source names none
} Preprocessed;

// A source with `#type` lines gives each stage its own sections, and what precedes the first.
Preprocessed preprocess(Compiler *compiler, const rast_material_desc *desc, Stage stage);

static inline bool source_given(const rast_source *source) {
    return source->text || source->file;
}

#endif
