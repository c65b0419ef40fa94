// The "meshes" section, and the meshes in it that are written out as arrays.
#include "common/scene/reader.h"

#include <string.h>

KEYWORD_READER(read_topology, "triangles", "triangle_strip", "triangle_fan", "lines", "line_strip",
               "line_loop", "points")

KEYWORD_READER(read_normals_kind, "smooth", "flat")

static void destroy_sheet_mesh(void *mesh) {
    rast_sheet_mesh_destroy(mesh);
}

static bool make_mesh(SceneMesh *mesh, const rast_geometry *geometry, const Field *field) {
    Reader *reader = field->reader;
    const Field sheet_name = field_member(field, "sheet");
    if (!sheet_name.json) {
        mesh->length = geometry->indices ? geometry->index_count : geometry->vertex_count;
        mesh->mesh = reader_make_mesh(reader, geometry);
        return mesh->mesh || field_blame(field);
    }
    const rast_sheet *sheet;
    if (!read_sheet_name(&sheet_name, (void *)&sheet)) {
        return false;
    }
    mesh->sheet_mesh = rast_sheet_mesh_create(sheet, geometry, reader->error);
    return reader_own(reader, mesh->sheet_mesh, destroy_sheet_mesh) || field_blame(field);
}

// Applies the keys that arrays and shapes share: "normals" as a word, and "sheet".
static bool mesh_from_geometry(SceneMesh *mesh, const rast_geometry *geometry, const Field *field) {
    const Field normals = field_member(field, "normals");
    if (!normals.json || (json_is_array(normals.json) && !field_member(field, "shape").json)) {
        return make_mesh(mesh, geometry, field);
    }
    rast_normals kind = RAST_NORMALS_SMOOTH;
    if (!read_normals_kind(&normals, &kind)) {
        return false;
    }
    rast_geometry *built = rast_build_normals(geometry, kind, field->reader->error);
    const bool ok = built ? make_mesh(mesh, built, field) : field_blame(&normals);
    rast_geometry_free(built);
    return ok;
}

bool mesh_from_built(SceneMesh *mesh, rast_geometry *built, const Field *field) {
    const bool ok = built ? mesh_from_geometry(mesh, built, field) : field_blame(field);
    rast_geometry_free(built);
    return ok;
}

static bool read_vertex_color(const Field *field, void *value) {
    rast_color color;
    const bool ok = read_color(field, &color);
    memcpy(value, (const float[]){color.r, color.g, color.b, color.a}, 4 * sizeof(float));
    return ok;
}

// Reads the array under `key`, if there is one, whose values are `words` four-byte words each.
static bool read_attribute(const Field *mesh, const char *key, FieldReader *read, size_t words,
                           rast_array *array) {
    const Field field = field_member(mesh, key);
    const size_t vertices = json_array_size(field_member(mesh, "positions").json);
    void *values = NULL;
    size_t count = vertices;
    if (field.json && !read_array(&field, read, words * 4, &values, &count)) {
        return false;
    }
    array->data = values;
    return count == vertices ||
           field_fail(&field, "expected one for each of the %zu positions, but there are %zu",
                      vertices, count);
}

static bool read_indices(const Field *field, rast_geometry *geometry) {
    void *values;
    if (!read_array(field, read_natural, sizeof(uint32_t), &values, &geometry->index_count)) {
        return false;
    }
    const uint32_t *indices = values;
    geometry->indices = indices;
    for (size_t i = 0; i < geometry->index_count; i++) {
        if (indices[i] >= geometry->vertex_count) {
            const Field item = field_item(field, i);
            return field_fail(&item, "index %u is out of range: the mesh has %zu vertices",
                              indices[i], geometry->vertex_count);
        }
    }
    return true;
}

static bool read_arrays(const Field *field, SceneMesh *mesh) {
    rast_geometry geometry = {0};
    Field indices = {0};
    const Key keys[] = {
        {"positions", read_nothing, NULL},
        {"uvs", read_nothing, NULL},
        {"colors", read_nothing, NULL},
        {"normals", read_nothing, NULL},
        {"ids", read_nothing, NULL},
        {"slots", read_nothing, NULL},
        {"tilings", read_nothing, NULL},
        {"attributes", read_named_attributes, &geometry},
        {"indices", read_later, &indices},
        {"topology", read_topology, &geometry.topology},
        {"upright", read_bool, &geometry.upright},
        {"sheet", read_nothing, NULL},
        {"shape", read_nothing, NULL},
        {0},
    };
    geometry.vertex_count = json_array_size(field_member(field, "positions").json);
    if (!read_object(field, keys) || !field_require(field, "positions") ||
        !read_attribute(field, "positions", read_point, 3, &geometry.positions) ||
        !read_attribute(field, "uvs", read_vec2, 2, &geometry.uvs) ||
        !read_attribute(field, "colors", read_vertex_color, 4, &geometry.colors) ||
        (json_is_array(field_member(field, "normals").json) &&
         !read_attribute(field, "normals", read_vec3, 3, &geometry.normals)) ||
        !read_attribute(field, "ids", read_int, 1, &geometry.ids) ||
        !read_attribute(field, "slots", read_int, 1, &geometry.slots) ||
        !read_attribute(field, "tilings", read_any_float, 1, &geometry.tilings) ||
        (indices.json && !read_indices(&indices, &geometry))) {
        return false;
    }
    return mesh_from_geometry(mesh, &geometry, field);
}

static bool read_mesh(const Field *field, void *names) {
    SceneMesh *mesh = reader_scratch(field->reader, sizeof *mesh);
    if (!mesh || !names_add(names, field->key, mesh, field)) {
        return false;
    }
    if (field_member(field, "shape").json) {
        return read_shape(field, mesh);
    }
    return (field_member(field, "file").json ? read_model_mesh : read_arrays)(field, mesh);
}

bool read_meshes(const Field *meshes) {
    return !meshes->json || read_each_member(meshes, read_mesh, &meshes->reader->meshes);
}

bool read_mesh_name(const Field *field, void *value) {
    const SceneMesh *mesh = names_find(&field->reader->meshes, field, "mesh");
    *(const SceneMesh **)value = mesh;
    return mesh != NULL;
}
