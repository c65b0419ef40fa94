// A draw's "blend": a mode's name, or OpenGL's factors and equations.
#include "common/scene/reader.h"
#include "common/scene/words.h"

KEYWORD_READER(read_mode, BLEND_WORDS)
KEYWORD_READER(read_factor, FACTOR_WORDS)
KEYWORD_READER(read_equation, EQUATION_WORDS)

static bool read_rule(const Field *field, void *value) {
    rast_blend_rule *rule = value;
    const size_t count = json_array_size(field->json);
    if (count != 2 && count != 3) {
        return field_expected(field, "[source factor, destination factor, equation]");
    }
    const Field src = field_item(field, 0), dst = field_item(field, 1);
    const Field equation = field_item(field, 2);
    return read_factor(&src, &rule->src) && read_factor(&dst, &rule->dst) &&
           (!equation.json || read_equation(&equation, &rule->equation));
}

bool read_blend(const Field *field, void *value) {
    rast_state *state = value;
    state->custom_blend = NULL;
    if (!json_is_object(field->json)) {
        return read_mode(field, &state->blend);
    }
    rast_blend_rule color = {0}, alpha = {0};
    rast_color constant = {0};
    const Key keys[] = {
        {"color", read_rule, &color},
        {"alpha", read_rule, &alpha},
        {"constant", read_color, &constant},
        {0},
    };
    if (!read_object(field, keys) || !field_require(field, "color")) {
        return false;
    }
    const rast_custom_blend custom = {color,
                                      field_member(field, "alpha").json ? alpha : color,
                                      {constant.r, constant.g, constant.b, constant.a}};
    state->blend = RAST_BLEND_CUSTOM;
    state->custom_blend = reader_keep(field->reader, &custom, sizeof custom);
    return state->custom_blend != NULL;
}
