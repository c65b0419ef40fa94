// Reads a glTF or GLB file's JSON, and changes it before Assimp gets it. Assimp 5.2 would
//   - copy quantized positions, normals, UVs and weights as if they were floats (gltf_data.c);
//   - lose a joint that has no name, or that shares one, and crash on a skin with no matrices;
//   - ignore a node's morph weights, a texture transform's UV set and an unknown required
//     extension;
//   - refuse or ignore a whole number that is written as 4.0;
//   - give colours of three channels an alpha of 0, and drop faces with an index out of range.
#include "common/model/gltf.h"

#include "common/base/basics.h"

#include <endian.h>
#include <stdlib.h>

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

json_t *gltf_follow(const Gltf *gltf, const json_t *object, const char *key, const char *list) {
    const json_t *index = json_object_get(object, key);
    return json_is_integer(index) ? json_array_get(json_object_get(gltf->root, list),
                                                   (size_t)json_integer_value(index))
                                  : NULL;
}

json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

void gltf_numbers(const json_t *object, const char *key, double *values, size_t count) {
    const json_t *list = json_object_get(object, key);
    for (size_t i = 0; i < min_size(count, json_array_size(list)); i++) {
        values[i] = json_number_value(json_array_get(list, i));
    }
}

bool gltf_set(Import *import, json_t *object, const char *key, json_t *value) {
    if (!json_is_object(object)) {
        json_decref(value);
        return fail(import->error, "expected an object");
    }
    return json_object_set_new(object, key, value) == 0 || fail_memory(import->error);
}

bool gltf_append(Import *import, const char *list, json_t *item, json_t *object, const char *key) {
    json_t *root = import->gltf.root;
    if (!json_is_array(json_object_get(root, list))) {
        json_object_set_new(root, list, json_array());
    }
    json_t *items = json_object_get(root, list);
    const json_int_t index = (json_int_t)json_array_size(items);
    return (json_array_append_new(items, item) == 0 || fail_memory(import->error)) &&
           gltf_set(import, object, key, json_integer(index));
}

static size_t word_at(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

static bool split_glb(Bytes file, Bytes *json, Bytes *body, rast_error *error) {
    if (file.size < GLB_HEADER_BYTES + CHUNK_HEADER_BYTES || word_at(file.data + 8) > file.size) {
        return fail(error, "the file is cut short");
    }
    if (word_at(file.data + 4) != 2) {
        return fail(error, "this is GLB version %zu, and only version 2 can be read",
                    word_at(file.data + 4));
    }
    *json = (Bytes){file.data, 0};
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= word_at(file.data + 8);) {
        const Bytes chunk = {file.data + at + CHUNK_HEADER_BYTES, word_at(file.data + at)};
        if (chunk.size > file.size - at - CHUNK_HEADER_BYTES) {
            return fail(error, "the file is cut short");
        }
        if (at == GLB_HEADER_BYTES) {
            *json = (Bytes){chunk.data, strnlen((const char *)chunk.data, chunk.size)};
        } else if (!body->data && same_bytes(file.data + at + 4, "BIN", 4)) {
            *body = chunk;
        }
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    return true;
}

// The document is parsed with every number as a real, since an integer may be written as 4.0 or
// 4e0, and one in "extras" may be too large for any type. This makes integers of those that are.
static json_t *with_integers(json_t *json) {
    const double number = json_real_value(json);
    if (json_is_real(json) && number == floor(number) && fabs(number) <= UINT32_MAX) {
        return json_integer((json_int_t)number);
    }
    for (size_t i = 0; i < json_array_size(json); i++) {
        if (json_array_set_new(json, i, with_integers(json_array_get(json, i))) != 0) {
            return NULL;
        }
    }
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        if (json_object_iter_set_new(json, at, with_integers(json_object_iter_value(at))) != 0) {
            return NULL;
        }
    }
    return json_incref(json);
}

static bool read_document(Import *import, Bytes *body) {
    Bytes json;
    if (!import_read(import, &json, import->path, false)) {
        return false;
    }
    if (json.size == 0) {
        return fail(import->error, "the file is empty");
    }
    const bool binary = strncmp((const char *)json.data, "glTF", 4) == 0;
    const bool marked = json.data[0] == 0xef || json.data[0] >= 0xfe;
    if (binary ? !split_glb(json, &json, body, import->error)
               : marked && !import_read(import, &json, import->path, true)) {
        return false;
    }
    json_error_t fault;
    json_t *parsed = json_loadb((const char *)json.data, json.size,
                                JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &fault);
    if (!parsed) {
        return json_error_code(&fault) == json_error_premature_end_of_input
                   ? fail(import->error, "the file is cut short")
                   : fail(import->error, "this is not a glTF model: line %d, column %d: %s",
                          fault.line, fault.column, fault.text);
    }
    import->gltf.root = with_integers(parsed);
    json_decref(parsed);
    if (!import->gltf.root) {
        return fail_memory(import->error);
    }
    const char *version =
        json_string_value(json_object_get(json_object_get(import->gltf.root, "asset"), "version"));
    if (!version) {
        return fail(import->error, "this is not a glTF model: it has no asset.version");
    }
    return version[0] == '2' ||
           fail(import->error, "this is glTF %.20s, and only glTF 2 can be read", version);
}

// Those for materials and lights only refine what is drawn; a texture that cannot be read is named
// in a warning of its own.
static bool check_extensions(Import *import) {
    static const char *const KNOWN[] = {"KHR_draco_mesh_compression",
                                        "KHR_mesh_quantization",
                                        "KHR_texture_",
                                        "EXT_texture_",
                                        "KHR_materials_",
                                        "KHR_lights_"};
    size_t index;
    const json_t *item;
    json_array_foreach(json_object_get(import->gltf.root, "extensionsRequired"), index, item) {
        const char *name = json_is_string(item) ? json_string_value(item) : "";
        size_t known = 0;
        while (known < COUNT_OF(KNOWN) && strncmp(name, KNOWN[known], strlen(KNOWN[known])) != 0) {
            known++;
        }
        if (known == COUNT_OF(KNOWN)) {
            return fail(import->error, "it needs the glTF extension %.80s, which cannot be read",
                        name);
        }
    }
    return true;
}

// Assimp's own product would be rounded differently on a machine that fuses multiplies and adds.
static json_t *node_matrix(const json_t *node) {
    double t[3] = {0}, q[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    gltf_numbers(node, "translation", t, 3);
    gltf_numbers(node, "rotation", q, 4);
    gltf_numbers(node, "scale", s, 3);
    const Vector axis = {q[0], q[1], q[2]};
    const double norm = dot(axis, axis) + q[3] * q[3];
    const Vector sides[3] = {{s[0], 0, 0}, {0, s[1], 0}, {0, 0, s[2]}};
    Vector c[3];
    for (size_t i = 0; i < 3; i++) {
        const Vector swing = scaled(cross(axis, sides[i]), norm > 0 ? 2 / norm : 0);
        c[i] = plus(sides[i], plus(scaled(swing, q[3]), cross(axis, swing)));
    }
    return json_pack("[ffff ffff ffff ffff]", c[0].x, c[0].y, c[0].z, 0.0, c[1].x, c[1].y, c[1].z,
                     0.0, c[2].x, c[2].y, c[2].z, 0.0, t[0], t[1], t[2], 1.0);
}

static const char *name_of(const json_t *object) {
    const char *name = json_string_value(json_object_get(object, "name"));
    return name && *name ? name : NULL;
}

static bool rename_node(Import *import, json_t *node, const json_t *mesh, size_t index) {
    const char *name = name_of(node) ? name_of(node) : name_of(mesh);
    const char *kept =
        name ? import_format(import, "%s", name) : import_format(import, "node %zu", index);
    return kept && (list_push(&import->names, kept) || fail_memory(import->error)) &&
           gltf_set(import, node, "name", json_sprintf("%zu", index));
}

static bool repair_node(Import *import, json_t *node, size_t index) {
    json_t *mesh = gltf_follow(&import->gltf, node, "mesh", "meshes");
    if (!rename_node(import, node, mesh, index) ||
        (!json_object_get(node, "matrix") &&
         !gltf_set(import, node, "matrix", node_matrix(node)))) {
        return false;
    }
    if (gltf_extension(node, "EXT_mesh_gpu_instancing") &&
        !import_warn(import,
                     "EXT_mesh_gpu_instancing cannot be read, so its meshes are drawn once")) {
        return false;
    }
    json_object_del(node, "camera");
    json_object_del(node, "extensions");
    json_object_del(node, "extras");
    // Assimp keeps a skin and weights with the mesh, so a node that has its own gets a copy.
    json_t *weights = json_object_get(node, "weights");
    if (!mesh || (!weights && !json_object_get(node, "skin"))) {
        return true;
    }
    json_t *copy = json_copy(mesh);
    return gltf_append(import, "meshes", copy, node, "mesh") &&
           (!weights || gltf_set(import, copy, "weights", json_incref(weights)));
}

// Assimp walks the nodes by recursion, and would copy a shared one for each way down to it.
static bool check_tree(Import *import, const json_t *nodes, json_t *roots) {
    const size_t count = json_array_size(nodes);
    size_t *parents = import_scratch(import, count, sizeof *parents); // each 1 more; 0 for none
    for (size_t i = 0; parents && i < count; i++) {
        const json_t *children = json_object_get(json_array_get(nodes, i), "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            const size_t child = (size_t)json_integer_value(json_array_get(children, k));
            if (child >= count || parents[child]) {
                return fail(import->error, "nodes[%zu]: the child %zu %s", i, child,
                            child >= count ? "is not there" : "has another parent");
            }
            parents[child] = i + 1;
        }
    }
    for (size_t i = 0; parents && i < count; i++) {
        size_t depth = 0;
        for (size_t above = parents[i]; above; above = parents[above - 1]) {
            if (++depth == MAX_NODE_DEPTH) {
                return fail(import->error, "the nodes form a loop, or nest more than %d deep",
                            MAX_NODE_DEPTH);
            }
        }
        if (depth == 0 && json_array_append_new(roots, json_integer((json_int_t)i)) != 0) {
            return fail_memory(import->error);
        }
    }
    return parents != NULL;
}

// A file with no scene shows all its nodes.
static bool repair_tree(Import *import) {
    json_t *root = import->gltf.root, *roots = json_array();
    const bool ok =
        check_tree(import, json_object_get(root, "nodes"), roots) &&
        (json_array_size(json_object_get(root, "scenes")) > 0 ||
         gltf_append(import, "scenes", json_pack("{sO}", "nodes", roots), root, "scene"));
    json_decref(roots);
    return ok;
}

// A primitive with no positions is valid, and is not drawn.
static bool repair_mesh(Import *import, json_t *mesh, size_t index) {
    json_t *primitives = json_object_get(mesh, "primitives");
    for (size_t number = json_array_size(primitives); number-- > 0;) {
        json_t *primitive = json_array_get(primitives, number);
        const json_t *attributes = json_object_get(primitive, "attributes");
        if (attributes && !json_object_get(attributes, "POSITION")) {
            json_array_remove(primitives, number);
        } else if (!gltf_repair_primitive(import, primitive)) {
            return fail_in(import->error, "primitives[%zu]", number);
        }
    }
    return gltf_set(import, mesh, "name", json_sprintf("%zu", index));
}

static bool repair_skin(Import *import, json_t *skin, size_t index) {
    (void)index;
    return gltf_repair_skin(import, skin);
}

static bool repair_each(Import *import, const char *list,
                        bool (*repair)(Import *, json_t *, size_t)) {
    size_t index;
    json_t *item;
    json_array_foreach(json_object_get(import->gltf.root, list), index, item) {
        if (!repair(import, item, index)) {
            return fail_in(import->error, "%s[%zu]", list, index);
        }
    }
    return true;
}

// Assimp has no use for the images, which are decoded from here, or for the animations.
static bool serve_document(Import *import) {
    json_t *served = json_copy(import->gltf.root), *images = json_array();
    for (size_t i = json_array_size(json_object_get(served, "images")); i > 0; i--) {
        json_array_append_new(images, json_pack("{ss}", "uri", "unused"));
    }
    json_object_del(served, "animations");
    char *text = json_object_set_new(served, "images", images) == 0
                     ? json_dumps(served, JSON_COMPACT)
                     : NULL;
    json_decref(served);
    if (!import_own(import, text)) {
        return false;
    }
    import->served.items[0].bytes = (Bytes){(uint8_t *)text, strlen(text)};
    return true;
}

bool gltf_prepare(Import *import) {
    Bytes body = {0};
    return read_document(import, &body) && check_extensions(import) &&
           gltf_load_buffers(import, body) && gltf_list_images(import) && repair_tree(import) &&
           repair_each(import, "nodes", repair_node) &&
           repair_each(import, "meshes", repair_mesh) &&
           repair_each(import, "skins", repair_skin) &&
           import_serve(import, "model.gltf", (Bytes){0}) && gltf_serve_buffers(import) &&
           serve_document(import);
}

// Assimp names a mesh "12", or "12-3" if it is one of several primitives.
json_t *gltf_primitive(const Import *import, const struct aiMesh *mesh) {
    char *rest;
    const size_t index = strtoul(mesh->mName.data, &rest, 10);
    const json_t *whole = json_array_get(json_object_get(import->gltf.root, "meshes"), index);
    return json_array_get(json_object_get(whole, "primitives"),
                          *rest ? strtoul(rest + 1, NULL, 10) : 0);
}

bool gltf_colors_have_alpha(const Import *import, const struct aiMesh *mesh) {
    const json_t *attributes = json_object_get(gltf_primitive(import, mesh), "attributes");
    const json_t *accessor = gltf_follow(&import->gltf, attributes, "COLOR_0", "accessors");
    const char *type = json_string_value(json_object_get(accessor, "type"));
    return type && strcmp(type, "VEC4") == 0;
}
