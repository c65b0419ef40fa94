// The "materials" section, uniforms, and a mesh's own named attributes.
#include "common/draw/material.h"
#include "common/file/file.h"
#include "common/scene/reader.h"

#include <stdlib.h>

typedef struct Pairs {
    rast_name_pair *items;
    size_t count;
} Pairs;

// A value may be text, a number, or true or false for 1 or 0. A whole number is an int.
static bool read_pair_of_names(const Field *field, void *value) {
    Pairs *pairs = value;
    rast_name_pair *pair = &pairs->items[pairs->count++];
    pair->name = field->key;
    if (json_is_boolean(field->json) || json_is_number(field->json)) {
        char *text = reader_scratch(field->reader, 64);
        pair->value = json_is_true(field->json) ? "1" : json_is_false(field->json) ? "0" : text;
        if (text) {
            const size_t length = json_dumpb(field->json, text, 63, JSON_ENCODE_ANY);
            if (length == 0) {
                return fail_memory(field->reader->error);
            }
            if (length > 2 && strcmp(text + length - 2, ".0") == 0) {
                text[length - 2] = 0;
            }
        }
        return text != NULL;
    }
    return read_string(field, (void *)&pair->value);
}

static bool read_pairs(const Field *field, void *value) {
    Pairs *pairs = value;
    pairs->items =
        reader_scratch(field->reader, json_object_size(field->json) * sizeof(rast_name_pair));
    return pairs->items && read_each_member(field, read_pair_of_names, pairs);
}

static bool read_folder(const Field *field, void *value) {
    const char **path = value;
    if (!read_string(field, value)) {
        return false;
    }
    *path = path_beside(&field->reader->scratch, field->reader->path, (*path)[0] ? *path : ".");
    return *path || fail_memory(field->reader->error);
}

// What a scene's values for uniforms are gathered in.
typedef struct Gathered {
    const Shader *shader;
    LIST(rast_uniform) uniforms;
    LIST(double) numbers;
    LIST(const rast_texture *) textures;
} Gathered;

static bool add_number(Gathered *gathered, const Field *field, double number) {
    return list_push(&gathered->numbers, number) || fail_memory(field->reader->error);
}

// Nested lists, such as a matrix's columns, are laid end to end. `size` is that of one element.
static bool gather_numbers(Gathered *gathered, const Field *field, size_t size) {
    if (json_is_number(field->json) || json_is_boolean(field->json)) {
        return add_number(gathered, field,
                          json_is_true(field->json) + json_number_value(field->json));
    }
    bool ok = true;
    if (json_is_array(field->json)) {
        for (size_t i = 0; ok && i < json_array_size(field->json); i++) {
            const Field item = field_item(field, i);
            ok = gather_numbers(gathered, &item, size);
        }
        return ok;
    }
    const char *text = json_string_value(field->json);
    if (!text || text[0] != '#') {
        float number;
        return (text && read_any_float(field, &number) && add_number(gathered, field, number)) ||
               field_expected(field, "a number, a list or a colour such as \"#ff8000\"");
    }
    rast_color color;
    if (!read_color(field, &color)) {
        return false;
    }
    // Like a tint, a colour is decoded where the scene is drawn in linear light.
    const float channels[] = {color.r, color.g, color.b, color.a};
    for (size_t i = 0; ok && i < (size == 3 ? 3U : 4U); i++) {
        const bool decodes = i < 3 && field->reader->scene->info.target.linear;
        ok = add_number(gathered, field, decodes ? srgb_decode(channels[i]) : channels[i]);
    }
    return ok;
}

static bool gather_texture(const Field *field, void *value) {
    Gathered *gathered = value;
    SceneTexture *texture = &field->reader->white;
    return (json_is_null(field->json) || read_texture_name(field, (void *)&texture)) &&
           (list_push(&gathered->textures, texture->texture) || fail_memory(field->reader->error));
}

static bool gather_uniform(Gathered *gathered, const Field *field, const char *name);

// A struct is an object, and an array of structs a list of them.
static bool gather_parts(Gathered *gathered, const Field *field, const char *name) {
    void *member = json_object_iter(field->json);
    bool ok = true;
    for (size_t i = 0; ok && (member || i < json_array_size(field->json)); i++) {
        const char *key = json_object_iter_key(member);
        const Field part =
            member ? (Field){json_object_iter_value(member), field->reader, field, key, 0}
                   : field_item(field, i);
        const size_t size = strlen(name) + (key ? strlen(key) : 0) + 24;
        char *path = reader_scratch(field->reader, size);
        if (path) {
            (void)(key ? snprintf(path, size, "%s.%s", name, key)
                       : snprintf(path, size, "%s[%zu]", name, i));
        }
        ok = path && gather_uniform(gathered, &part, path);
        member = json_object_iter_next(field->json, member);
    }
    return ok;
}

static bool gather_uniform(Gathered *gathered, const Field *field, const char *name) {
    Reader *reader = field->reader;
    if (json_is_object(field->json) || json_is_object(json_array_get(field->json, 0))) {
        return gather_parts(gathered, field, name);
    }
    const ShaderUniform *declared = uniform_find(gathered->shader, name, reader->error);
    if (!declared) {
        return field_blame(field);
    }
    const bool samples = declared->type == &TYPE_SAMPLER;
    gathered->numbers.count = gathered->textures.count = 0;
    if (!(!samples                     ? gather_numbers(gathered, field, declared->type->size)
          : json_is_array(field->json) ? read_each_item(field, gather_texture, gathered)
                                       : gather_texture(field, gathered))) {
        return false;
    }
    const size_t count = samples ? gathered->textures.count : gathered->numbers.count;
    if (count == 0) {
        return field_expected(field, "at least one value");
    }
    const void *values =
        samples ? reader_keep(reader, (void *)gathered->textures.items, count * sizeof(void *))
                : reader_keep(reader, gathered->numbers.items, count * sizeof(double));
    const rast_uniform uniform = {.name = reader_keep(reader, name, strlen(name) + 1),
                                  .count = count,
                                  .doubles = samples ? NULL : values,
                                  .textures = samples ? values : NULL};
    return values && uniform.name &&
           (list_push(&gathered->uniforms, uniform) || fail_memory(reader->error));
}

static bool gather_member(const Field *field, void *value) {
    return gather_uniform(value, field, field->key);
}

bool read_uniforms(const Field *field, rast_draw_desc *desc) {
    if (!desc->material) {
        return field_fail(field, "uniforms need a \"material\"");
    }
    Reader *reader = field->reader;
    Gathered gathered = {.shader = desc->material->data->shader};
    bool ok = read_each_member(field, gather_member, &gathered);
    desc->uniform_count = gathered.uniforms.count;
    if (ok && desc->uniform_count) {
        desc->uniforms = reader_keep(reader, gathered.uniforms.items,
                                     desc->uniform_count * sizeof(rast_uniform));
        ok = desc->uniforms != NULL;
    }
    free(gathered.uniforms.items);
    free(gathered.numbers.items);
    free((void *)gathered.textures.items);
    return ok;
}

static void destroy_material(void *material) {
    rast_material_destroy(material);
}

// What a value means depends on its uniform's type, so the compiler is told only the names.
static rast_material *compile(const Field *field, rast_material_desc *desc, const Field *uniforms) {
    Reader *reader = field->reader;
    rast_uniform *names = reader_scratch(reader, json_object_size(uniforms->json) * sizeof *names);
    for (void *at = json_object_iter(uniforms->json); names && at;
         at = json_object_iter_next(uniforms->json, at)) {
        names[desc->uniform_count++].name = json_object_iter_key(at);
    }
    desc->uniforms = names;
    rast_material *material = names ? material_compile(reader->ctx, desc, reader->error) : NULL;
    if (!material || !reader_own(reader, material, destroy_material)) {
        field_error_place(field);
        return NULL;
    }
    const Shader *shader = material->data->shader;
    for (size_t i = 0; i < shader->files.count; i++) {
        if (!reader_add_file(reader, shader->files.items[i])) {
            return NULL;
        }
    }
    return material;
}

static bool read_material(const Field *field, void *names) {
    rast_material_desc desc = {0};
    Pairs defines = {0}, bind = {0};
    Field uniforms = {0}, folders = {0};
    const Key keys[] = {
        {"fragment", read_path, (void *)&desc.fragment.file},
        {"vertex", read_path, (void *)&desc.vertex.file},
        {"shader", read_path, (void *)&desc.shader.file},
        {"prelude", read_path, (void *)&desc.prelude.file},
        {"uniforms", read_later, &uniforms},
        {"defines", read_pairs, &defines},
        {"include_paths", read_later, &folders},
        {"bind", read_pairs, &bind},
        {0},
    };
    void *paths = NULL;
    if (!read_object(field, keys) ||
        (folders.json &&
         !read_array(&folders, read_folder, sizeof(char *), &paths, &desc.include_path_count))) {
        return false;
    }
    desc.include_paths = paths;
    desc.defines = defines.items;
    desc.define_count = defines.count;
    desc.bind = bind.items;
    desc.bind_count = bind.count;
    rast_material *material = compile(field, &desc, &uniforms);
    rast_draw_desc values = {.material = material};
    return material && (!uniforms.json || read_uniforms(&uniforms, &values)) &&
           (rast_material_set(material, values.uniforms, values.uniform_count,
                              field->reader->error) ||
            field_blame(&uniforms)) &&
           names_add(names, field->key, material, field);
}

bool read_materials(const Field *materials) {
    return !materials->json ||
           read_each_member(materials, read_material, &materials->reader->materials);
}

bool read_material_name(const Field *field, void *value) {
    const rast_material *material = names_find(&field->reader->materials, field, "material");
    *(const rast_material **)value = material;
    return material != NULL;
}

typedef struct Attributes {
    rast_geometry *geometry;
    rast_attribute *items;
} Attributes;

// Whole numbers stay exact, for the inputs that are ints.
static rast_format format_of(const json_t *values) {
    const size_t components = json_array_size(json_array_get(values, 0));
    bool whole = true;
    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i);
        const double number = json_number_value(value);
        whole &= json_is_number(value) && number >= INT32_MIN && number <= INT32_MAX &&
                 number == (int32_t)number;
    }
    return whole ? RAST_FORMAT_INT32 : (rast_format)min_size(max_size(components, 1), 4);
}

static bool read_named_attribute(const Field *field, void *value) {
    Attributes *attributes = value;
    const size_t count = attributes->geometry->vertex_count;
    if (!json_is_array(field->json) || json_array_size(field->json) != count) {
        return field_fail(field, "expected a list with a value for each of the %zu positions",
                          count);
    }
    const rast_format format = format_of(field->json);
    const size_t words = format == RAST_FORMAT_INT32 ? 1 : (size_t)format;
    float *values = reader_scratch(field->reader, count * words * sizeof *values);
    bool ok = values != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const Field item = field_item(field, i);
        ok = format == RAST_FORMAT_INT32 ? read_int(&item, values + i)
             : words == 1 && !json_is_array(item.json)
                 ? read_any_float(&item, values + i)
                 : read_tuple(&item, "as many numbers as the first has, up to four", words, words,
                              read_any_float, values + i * words);
    }
    attributes->items[attributes->geometry->attribute_count++] =
        (rast_attribute){field->key, {values, 0, format}};
    return ok;
}

bool read_named_attributes(const Field *field, void *geometry) {
    Attributes attributes = {geometry, reader_scratch(field->reader, json_object_size(field->json) *
                                                                         sizeof(rast_attribute))};
    attributes.geometry->attributes = attributes.items;
    return attributes.items && read_each_member(field, read_named_attribute, &attributes);
}
