// Readers for the numbers, words, vectors and colours of a scene file.
#ifndef COMMON_SCENE_VALUES_H
#define COMMON_SCENE_VALUES_H

#include "common/scene/field.h"

typedef struct Extent {
    int32_t width, height;
} Extent;

FieldReader read_bool;      // bool
FieldReader read_switch;    // rast_switch
FieldReader read_string;    // const char *, which lasts until the scene is loaded
FieldReader read_float;     // float, finite
FieldReader read_any_float; // float; also the strings "nan", "inf" and "-inf"
FieldReader read_positive;  // float, above 0
FieldReader read_number;    // rast_number
FieldReader read_int;       // int32_t
FieldReader read_natural;   // int32_t, from 0
FieldReader read_side;      // int32_t, from 1 to RAST_MAX_SIZE
FieldReader read_share;     // rast_number, from 0 to 1
FieldReader read_id;        // rast_entity
FieldReader read_vec2;      // rast_vec2
FieldReader read_pair;      // rast_vec2, from two numbers or from one for both
FieldReader read_vec3;      // rast_vec3
FieldReader read_point;     // rast_vec3, from [x, y] or [x, y, z]
FieldReader read_scale;     // rast_vec3, from one number for all, or two or three
FieldReader read_matrix;    // rast_mat4
FieldReader read_rect;      // rast_rect, with no negative side
FieldReader read_extent;    // Extent, each side from 1 to RAST_MAX_SIZE
FieldReader read_color;     // rast_color

// From "#rgb", "#rrggbb" or either with an alpha, which is otherwise left alone.
bool parse_hex_color(const char *text, float channels[4]);

// 7.0 is as good as 7.
bool read_int_between(const Field *field, int32_t low, int32_t high, int32_t *value);

// A list of `fewest` to `most` values of four bytes each. `shape`, such as "[x, y]", is for the
// message. The values that the list does not reach are left alone.
bool read_tuple(const Field *field, const char *shape, size_t fewest, size_t most,
                FieldReader *read, void *values);

// Finds the field, in any letter case, among `words`, which end with NULL, and stores its index in
// the enum that `value` points to.
bool read_keyword(const Field *field, const char *const *words, void *value);

// Defines a FieldReader for an enum, from its words in order.
#define KEYWORD_READER(name, ...)                                                                  \
    static bool name(const Field *field, void *value) {                                            \
        static const char *const words[] = {__VA_ARGS__, NULL};                                    \
        return read_keyword(field, words, value);                                                  \
    }

#endif
