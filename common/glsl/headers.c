#include "common/glsl/headers.h"

#include "common/base/basics.h"
#include "common/base/embed.h"

EMBED(LIGHTING_HEADER, FILE_TEXT("common/light/lighting.glsl"));

static const struct {
    const char *name, *text;
} HEADERS[] = {
    {"rastrum/built_ins.glsl", "#pragma once\n"
                               "uniform mat4 u_model, u_view_projection;\n"
                               "uniform vec4 u_tint;\n"
                               "uniform int u_id;\n"
                               "uniform float u_time;\n"
                               "uniform vec2 u_resolution;\n"
                               "uniform sampler2D u_texture;\n"},
    {"rastrum/lighting.glsl", LIGHTING_HEADER},
};

const char *glsl_header(const char *name) {
    for (size_t i = 0; i < COUNT_OF(HEADERS); i++) {
        if (strcmp(HEADERS[i].name, name) == 0) {
            return HEADERS[i].text;
        }
    }
    return NULL;
}
