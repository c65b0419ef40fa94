// A value in a scene file, and its place there. An object is read by listing its keys:
//
//     const Key keys[] = {
//         {"zoom", read_positive, &camera->zoom},
//         {"eye", read_vec3, &camera->eye},
//         {0},
//     };
//     return read_object(field, keys);
//
// Each function that fails leaves a message of the form "draws[3].tint: the cause".
#ifndef COMMON_SCENE_FIELD_H
#define COMMON_SCENE_FIELD_H

#include "common/base/error.h"

#include <jansson.h>

typedef struct Reader Reader;

typedef struct Field Field;
struct Field {
    json_t *json; // NULL for a key that the file does not give
    Reader *reader;
    const Field *parent; // must outlive this one
    const char *key;     // in the parent; NULL for an item of a list
    size_t index;
};

// Stores the field's value. Each reader says what type `value` points to.
typedef bool FieldReader(const Field *field, void *value);

typedef struct Key {
    const char *name; // NULL ends the list
    FieldReader *read;
    void *value; // left alone if the key is missing or null
} Key;

// Keys match in any letter case. An unknown one is an error that suggests the nearest.
bool read_object(const Field *object, const Key *keys);

// Field: for a value that can be read only after others, or to learn whether a key was given.
FieldReader read_later;

// For a key that has been read already, such as the one that chose the list.
FieldReader read_nothing;

// Finds one key without checking the others.
Field field_member(const Field *object, const char *key);

// Fails if the object lacks that key.
bool field_require(const Field *object, const char *key);

// Fails if both were given.
bool field_exclude(const Field *one, const Field *other);

static inline Field field_item(const Field *list, size_t index) {
    return (Field){json_array_get(list->json, index), list->reader, list, NULL, index};
}

// Call `read` on each item of a list, or on each member of an object whose keys are the user's own
// names. A missing field counts as empty.
bool read_each_item(const Field *list, FieldReader *read, void *value);
bool read_each_member(const Field *object, FieldReader *read, void *value);

// Reads a list into an array, in memory that lasts until the scene is loaded.
bool read_array(const Field *list, FieldReader *read, size_t item_size, void **items,
                size_t *count);

void field_error(const Field *field, const char *format, ...) PRINTF_LIKE(2);
void field_error_expected(const Field *field, const char *what);
void field_error_place(const Field *field);

#define field_fail(field, ...) (field_error(field, __VA_ARGS__), failed())
// "expected WHAT, not" and a description of the value.
#define field_expected(field, what) (field_error_expected(field, what), failed())
// Puts the place before the error that another call has left in the reader.
#define field_blame(field) (field_error_place(field), failed())

#endif
