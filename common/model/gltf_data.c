// A glTF file's buffers and accessors.
#include "common/base/basics.h"
#include "common/base/suggest.h"
#include "common/model/gltf.h"

#include <endian.h>
#include <stdlib.h>

// OpenGL's numbers for the types of a component.
enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

// Marks an accessor that has been written again, since primitives may share one.
static const char WIDENED[] = "widened";

// Values in a buffer, which have been checked to lie inside it.
typedef struct Values {
    const uint8_t *data; // NULL if all are 0
    size_t count, components, stride;
    size_t type;
    bool normalized;
    bool padded; // the last one has a whole stride, as Assimp demands
} Values;

static int digit_value(const char *digits, int letter) {
    const char *found = letter ? strchr(digits, letter) : NULL;
    return found ? (int)(found - digits) : -1;
}

static bool decode_base64(Import *import, const char *text, Bytes *bytes) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int values[256];
    for (int letter = 0; letter < 256; letter++) {
        values[letter] = digit_value(DIGITS, letter);
    }
    *bytes = (Bytes){import_scratch(import, strlen(text) / 4 + 1, 3), 0};
    uint32_t bits = 0, held = 0;
    for (; bytes->data && *text && *text != '='; text++) {
        if (values[(uint8_t)*text] < 0) {
            return fail(import->error, "its data is not base64");
        }
        bits = bits << 6 | (uint32_t)values[(uint8_t)*text];
        held += 6;
        if (held >= 8) {
            held -= 8;
            bytes->data[bytes->size++] = (uint8_t)(bits >> held);
        }
    }
    return bytes->data != NULL;
}

static void decode_percents(char *text) {
    static const char DIGITS[] = "0123456789abcdef";
    char *to = text;
    for (; *text; text++) {
        const int high = *text == '%' ? digit_value(DIGITS, ascii_lower(text[1])) : -1;
        const int low = high >= 0 ? digit_value(DIGITS, ascii_lower(text[2])) : -1;
        *to++ = (char)(low >= 0 ? high * 16 + low : *text);
        text += low >= 0 ? 2 : 0;
    }
    *to = '\0';
}

bool gltf_resolve(Import *import, const char *uri, Bytes *bytes, const char **path) {
    *path = NULL;
    if (strncmp(uri, "data:", 5) == 0) {
        const char *data = strstr(uri, ";base64,");
        return data ? decode_base64(import, data + strlen(";base64,"), bytes)
                    : fail(import->error, "its data is not base64");
    }
    char *name = import_format(import, "%s", uri);
    const char *literal = name ? path_beside(&import->scratch, import->path, name) : NULL;
    // Some exporters do not encode a name that has a % in it.
    if (literal && !is_file(literal)) {
        decode_percents(name);
    }
    *path = name ? import_find(import, import->path, name) : NULL;
    return *path != NULL;
}

// Past all limits if it is negative.
static size_t get_size(const json_t *object, const char *key) {
    const double number = json_number_value(json_object_get(object, key));
    return number >= 0 && number < (double)UINT32_MAX ? (size_t)number : UINT32_MAX;
}

static bool load_buffer(Import *import, const json_t *buffer, Bytes bytes) {
    const char *uri = json_string_value(json_object_get(buffer, "uri")), *path = NULL;
    if ((uri && !gltf_resolve(import, uri, &bytes, &path)) ||
        (path && !(is_file(path) ? import_read(import, &bytes, path, false)
                                 : fail_as(import->error, RAST_ERROR_IO, "%s is missing", path)))) {
        return false;
    }
    // One that only stands in for compressed data has no bytes, and nothing here needs them.
    const size_t size = !uri && gltf_extension(buffer, "EXT_meshopt_compression")
                            ? 0
                            : get_size(buffer, "byteLength");
    if (bytes.size < size) {
        return fail(import->error, "%s is cut short: it has %zu of %zu bytes",
                    path ? path : "the data", bytes.size, size);
    }
    return list_push(&import->gltf.buffers, (Bytes){bytes.data, size}) ||
           fail_memory(import->error);
}

bool gltf_load_buffers(Import *import, Bytes body) {
    size_t index;
    const json_t *buffer;
    json_array_foreach(json_object_get(import->gltf.root, "buffers"), index, buffer) {
        if (!load_buffer(import, buffer, index == 0 ? body : (Bytes){0})) {
            return fail_in(import->error, "buffers[%zu]", index);
        }
    }
    return true;
}

bool gltf_serve_buffers(Import *import) {
    Gltf *gltf = &import->gltf;
    json_t *buffers = json_array();
    bool ok = gltf_set(import, gltf->root, "buffers", buffers);
    for (size_t i = 0; ok && i <= gltf->buffers.count; i++) {
        const char *name = import_format(import, "%zu.bin", i);
        ok = name && (i < gltf->buffers.count ? import_serve(import, name, gltf->buffers.items[i])
                                              : import_serve_text(import, name, &gltf->floats));
        const json_int_t size =
            ok ? (json_int_t)import->served.items[import->served.count - 1].bytes.size : 0;
        ok = ok && (json_array_append_new(
                        buffers, json_pack("{ss sI}", "uri", name, "byteLength", size)) == 0 ||
                    fail_memory(import->error));
    }
    return ok;
}

bool gltf_view(Import *import, const json_t *object, Bytes *bytes) {
    const Gltf *gltf = &import->gltf;
    const json_t *view = gltf_follow(gltf, object, "bufferView", "bufferViews");
    const size_t buffer = get_size(view, "buffer"), offset = get_size(view, "byteOffset");
    const size_t size = get_size(view, "byteLength");
    if (size == 0 || buffer >= gltf->buffers.count ||
        offset + size > gltf->buffers.items[buffer].size) {
        return fail(import->error, "a buffer view is missing, or lies outside its buffer");
    }
    *bytes = (Bytes){gltf->buffers.items[buffer].data + offset, size};
    return true;
}

static size_t component_bytes(size_t type) {
    switch (type) {
    case BYTE:
    case UNSIGNED_BYTE: return 1;
    case SHORT:
    case UNSIGNED_SHORT: return 2;
    default: return type == UNSIGNED_INT || type == FLOAT ? 4 : 0;
    }
}

// Finds in its buffer view the values whose type and number are already in `values`.
static bool locate(Import *import, const json_t *object, Values *values) {
    const size_t size = values->components * component_bytes(values->type);
    if (size == 0 || values->count == 0 || values->count > RAST_MAX_INDICES) {
        return fail(import->error, "an accessor is missing, or its type or count is wrong");
    }
    if (!json_object_get(object, "bufferView")) {
        return true;
    }
    Bytes view;
    if (!gltf_view(import, object, &view)) {
        return false;
    }
    const size_t stride =
        get_size(gltf_follow(&import->gltf, object, "bufferView", "bufferViews"), "byteStride");
    const size_t offset = get_size(object, "byteOffset");
    values->stride = stride ? stride : size;
    if (offset + (values->count - 1) * values->stride + size > view.size) {
        return fail(import->error, "an accessor reaches past the end of its buffer view");
    }
    values->data = view.data + offset;
    values->padded = values->count * values->stride <= view.size;
    return true;
}

static bool open_accessor(Import *import, const json_t *accessor, Values *values) {
    static const char *const TYPES[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
    const char *type = json_string_value(json_object_get(accessor, "type"));
    *values = (Values){.count = get_size(accessor, "count"),
                       .type = get_size(accessor, "componentType"),
                       .normalized = json_is_true(json_object_get(accessor, "normalized"))};
    for (size_t i = 0; type && i < COUNT_OF(TYPES); i++) {
        if (strcmp(type, TYPES[i]) == 0) {
            values->components = i < 4 ? i + 1 : 16;
        }
    }
    return locate(import, accessor, values);
}

static double value_at(const Values *values, size_t index, size_t component) {
    const size_t size = component_bytes(values->type);
    uint32_t bits = 0;
    if (values->data) {
        memcpy(&bits, values->data + index * values->stride + component * size, size);
    }
    bits = le32toh(bits);
    float real;
    memcpy(&real, &bits, sizeof real);
    switch (values->type) {
    case BYTE: return values->normalized ? fmax((int8_t)bits / 127.0, -1) : (int8_t)bits;
    case SHORT: return values->normalized ? fmax((int16_t)bits / 32767.0, -1) : (int16_t)bits;
    case UNSIGNED_BYTE: return values->normalized ? bits / 255.0 : bits;
    case UNSIGNED_SHORT: return values->normalized ? bits / 65535.0 : bits;
    default: return values->type == FLOAT ? (double)real : bits;
    }
}

static void copy_floats(float *to, const Values *values, size_t index) {
    for (size_t i = 0; i < values->components; i++) {
        to[i] = (float)value_at(values, index, i);
    }
}

static bool apply_sparse(Import *import, const json_t *sparse, const Values *base, float *floats) {
    const json_t *where = json_object_get(sparse, "indices");
    Values indices = {.count = get_size(sparse, "count"),
                      .components = 1,
                      .type = get_size(where, "componentType")};
    Values changes = {.count = indices.count,
                      .components = base->components,
                      .type = base->type,
                      .normalized = base->normalized};
    if (!locate(import, where, &indices) ||
        !locate(import, json_object_get(sparse, "values"), &changes)) {
        return false;
    }
    for (size_t i = 0; i < indices.count; i++) {
        const double index = value_at(&indices, i, 0);
        if (!(index >= 0 && index < (double)base->count)) {
            return fail(import->error, "a sparse accessor has an index out of range");
        }
        copy_floats(floats + (size_t)index * base->components, &changes, i);
    }
    return true;
}

// Points the accessor to floats in the added buffer.
static bool store_floats(Import *import, json_t *accessor, const float *floats, size_t count) {
    Gltf *gltf = &import->gltf;
    json_t *view =
        json_pack("{sI sI sI}", "buffer", (json_int_t)gltf->buffers.count, "byteOffset",
                  (json_int_t)gltf->floats.chars.count, "byteLength", (json_int_t)count * 4);
    text_add_bytes(&gltf->floats, floats, count * sizeof *floats);
    json_object_del(accessor, "byteOffset");
    json_object_del(accessor, "normalized");
    json_object_del(accessor, "sparse");
    return gltf_append(import, "bufferViews", view, accessor, "bufferView") &&
           gltf_set(import, accessor, "componentType", json_integer(FLOAT)) &&
           gltf_set(import, accessor, WIDENED, json_true());
}

static bool widen(Import *import, json_t *accessor, const Values *values) {
    const size_t count = values->count * values->components;
    if (count * sizeof(float) > MAX_MODEL_FILE_BYTES - import->gltf.floats.chars.count) {
        return fail(import->error, "the model takes more than the limit of 2 GiB");
    }
    float *floats = malloc(count * sizeof *floats);
    if (!floats) {
        return fail_memory(import->error);
    }
    for (size_t i = 0; i < values->count; i++) {
        copy_floats(floats + i * values->components, values, i);
    }
    const json_t *sparse = json_object_get(accessor, "sparse");
    const bool ok = (!sparse || apply_sparse(import, sparse, values, floats)) &&
                    store_floats(import, accessor, floats, count);
    free(floats);
    return ok;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool repair_attribute(Import *import, const char *name, json_t *accessor, bool draco) {
    Values values;
    if (json_object_get(accessor, WIDENED)) {
        return true;
    }
    if (!open_accessor(import, accessor, &values)) {
        return false;
    }
    // Assimp does convert whole numbers for these two.
    const bool joints = starts_with(name, "JOINTS_"), colors = starts_with(name, "COLOR_");
    const bool readable = values.type == FLOAT || joints || colors;
    if (draco && !values.data) {
        return readable || fail(import->error, "Draco data that is also quantized cannot be read");
    }
    const bool plain = readable && values.padded && !json_object_get(accessor, "sparse");
    values.normalized |= colors;
    return plain || joints || widen(import, accessor, &values);
}

// Also drops those that are not drawn.
static bool repair_attributes(Import *import, json_t *attributes, bool draco) {
    const char *name;
    json_t *index;
    void *next;
    json_object_foreach_safe(attributes, next, name, index) {
        json_t *accessor = gltf_follow(&import->gltf, attributes, name, "accessors");
        if (name[0] == '_' || strcmp(name, "TANGENT") == 0) {
            json_object_del(attributes, name);
        } else if (!repair_attribute(import, name, accessor, draco)) {
            return fail_in(import->error, "%.40s", name);
        }
    }
    return true;
}

static bool check_indices(Import *import, const json_t *primitive) {
    const json_t *attributes = json_object_get(primitive, "attributes");
    const json_t *accessor = gltf_follow(&import->gltf, primitive, "indices", "accessors");
    const size_t vertices =
        get_size(gltf_follow(&import->gltf, attributes, "POSITION", "accessors"), "count");
    Values indices = {.count = vertices};
    if (json_object_get(primitive, "indices") && !open_accessor(import, accessor, &indices)) {
        return fail_in(import->error, "indices");
    }
    for (size_t i = 0; indices.data && i < indices.count; i++) {
        const double index = value_at(&indices, i, 0);
        if (index >= (double)vertices) {
            return fail(import->error, "it has the index %.0f, but only %zu vertices", index,
                        vertices);
        }
    }
    const size_t mode = json_object_get(primitive, "mode") ? get_size(primitive, "mode") : 4;
    return (mode <= 6 && indices.count >= (mode == 0 ? 1 : (mode < 4 ? 2 : 3))) ||
           fail(import->error, "its mode is unknown, or it has too few vertices for it");
}

bool gltf_repair_primitive(Import *import, json_t *primitive) {
    json_t *draco = gltf_extension(primitive, "KHR_draco_mesh_compression");
    json_object_del(json_object_get(draco, "attributes"), "TANGENT");
    size_t index;
    json_t *target;
    json_array_foreach(json_object_get(primitive, "targets"), index, target) {
        if (!repair_attributes(import, target, false)) {
            return fail_in(import->error, "targets[%zu]", index);
        }
    }
    return repair_attributes(import, json_object_get(primitive, "attributes"), draco) &&
           check_indices(import, primitive);
}

bool gltf_repair_skin(Import *import, json_t *skin) {
    static const char KEY[] = "inverseBindMatrices";
    const size_t joints = json_array_size(json_object_get(skin, "joints"));
    if (json_object_get(skin, KEY)) {
        json_t *accessor = gltf_follow(&import->gltf, skin, KEY, "accessors");
        return repair_attribute(import, KEY, accessor, false) &&
               (get_size(accessor, "count") >= joints ||
                fail(import->error, "it has fewer matrices than joints"));
    }
    rast_mat4 *matrices = import_scratch(import, joints, sizeof *matrices);
    if (!matrices) {
        return false;
    }
    for (size_t i = 0; i < joints; i++) {
        matrices[i] = IDENTITY;
    }
    json_t *accessor = json_pack("{ss sI}", "type", "MAT4", "count", (json_int_t)joints);
    return gltf_append(import, "accessors", accessor, skin, KEY) &&
           store_floats(import, accessor, (const float *)matrices, 16 * joints);
}
