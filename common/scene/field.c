#include "common/scene/field.h"

#include "common/base/suggest.h"
#include "common/base/text.h"
#include "common/scene/reader.h"

#include <stdarg.h>
#include <stdio.h>

static void add_place(Text *place, const Field *field) {
    if (!field->parent) {
        return;
    }
    add_place(place, field->parent);
    if (field->key) {
        text_add(place, "%s%.80s", field->parent->parent ? "." : "", field->key);
    } else {
        text_add(place, "[%zu]", field->index);
    }
}

void field_error_place(const Field *field) {
    if (field->parent) {
        Text place = {0};
        add_place(&place, field);
        error_prefix(field->reader->error, "%s", text_string(&place));
        text_free(&place);
    }
}

void field_error(const Field *field, const char *format, ...) {
    char cause[sizeof field->reader->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(field->reader->error, RAST_ERROR_INPUT, "%s", cause);
    field_error_place(field);
}

void field_error_expected(const Field *field, const char *what) {
    const json_t *json = field->json;
    if (json_is_string(json)) {
        field_error(field, "expected %s, not the text \"%.60s\"", what, json_string_value(json));
    } else if (json_is_number(json)) {
        field_error(field, "expected %s, not %.12g", what, json_number_value(json));
    } else if (json_is_array(json)) {
        field_error(field, "expected %s, not a list of %zu", what, json_array_size(json));
    } else if (json_is_boolean(json)) {
        field_error(field, "expected %s, not %s", what, json_is_true(json) ? "true" : "false");
    } else {
        field_error(field, "expected %s, not %s", what,
                    json_is_object(json) ? "an object" : "null");
    }
}

static Field member_at(const Field *object, void *iterator) {
    return (Field){json_object_iter_value(iterator), object->reader, object,
                   json_object_iter_key(iterator), 0};
}

static bool fail_unknown_key(const Field *member, const Key *keys) {
    Suggestion suggestion = {.typed = member->key};
    for (const Key *key = keys; key->name; key++) {
        suggestion_offer(&suggestion, key->name);
    }
    return field_fail(member, "unknown key; did you mean \"%s\"?", suggestion.nearest);
}

bool read_object(const Field *object, const Key *keys) {
    if (!json_is_object(object->json)) {
        return field_expected(object, "an object");
    }
    uint64_t seen = 0; // a bit for each of the keys, which are fewer than 64
    for (void *at = json_object_iter(object->json); at;
         at = json_object_iter_next(object->json, at)) {
        const Field member = member_at(object, at);
        const Key *key = keys;
        while (key->name && !same_word(key->name, member.key)) {
            key++;
        }
        if (!key->name) {
            return fail_unknown_key(&member, keys);
        }
        const uint64_t bit = (uint64_t)1 << (key - keys);
        if (seen & bit) {
            return field_fail(&member, "duplicate key: \"%s\" is given twice", key->name);
        }
        seen |= bit;
        if (!json_is_null(member.json) && !key->read(&member, key->value)) {
            return false;
        }
    }
    return true;
}

bool read_later(const Field *field, void *value) {
    *(Field *)value = *field;
    return true;
}

bool read_nothing(const Field *field, void *value) {
    (void)field, (void)value;
    return true;
}

Field field_member(const Field *object, const char *key) {
    for (void *at = json_object_iter(object->json); at;
         at = json_object_iter_next(object->json, at)) {
        const Field member = member_at(object, at);
        if (same_word(key, member.key) && !json_is_null(member.json)) {
            return member;
        }
    }
    return (Field){NULL, object->reader, object, key, 0};
}

bool field_require(const Field *object, const char *key) {
    return field_member(object, key).json || field_fail(object, "\"%s\" is missing", key);
}

bool field_exclude(const Field *one, const Field *other) {
    return !one->json || !other->json ||
           field_fail(one->parent, "give \"%s\" or \"%s\", not both", one->key, other->key);
}

bool read_each_item(const Field *list, FieldReader *read, void *value) {
    if (list->json && !json_is_array(list->json)) {
        return field_expected(list, "a list");
    }
    for (size_t i = 0, count = json_array_size(list->json); i < count; i++) {
        const Field item = field_item(list, i);
        if (!read(&item, value)) {
            return false;
        }
    }
    return true;
}

bool read_each_member(const Field *object, FieldReader *read, void *value) {
    if (object->json && !json_is_object(object->json)) {
        return field_expected(object, "an object with a key for each name");
    }
    for (void *at = json_object_iter(object->json); at;
         at = json_object_iter_next(object->json, at)) {
        const Field member = member_at(object, at);
        if (!read(&member, value)) {
            return false;
        }
    }
    return true;
}

bool read_array(const Field *list, FieldReader *read, size_t item_size, void **items,
                size_t *count) {
    if (!json_is_array(list->json)) {
        return field_expected(list, "a list");
    }
    *count = json_array_size(list->json);
    uint8_t *array = reader_scratch(list->reader, *count * item_size);
    *items = array;
    for (size_t i = 0; array && i < *count; i++) {
        const Field item = field_item(list, i);
        if (!read(&item, array + i * item_size)) {
            return false;
        }
    }
    return array != NULL;
}
