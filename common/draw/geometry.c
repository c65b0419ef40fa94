#include "common/draw/geometry.h"

#include "common/base/basics.h"
#include "common/base/error.h"
#include "common/draw/attributes.h"
#include "common/draw/context.h"

#include <math.h>

const size_t ATTRIBUTE_WORDS[ATTRIBUTE_COUNT] = {3, 2, 4, 3, 1, 1, 1};

static const size_t FORMAT_BYTES[] = {0, 4, 8, 12, 16, 4, 4};

typedef struct AttributeRule {
    const char *name;
    size_t offset;          // in rast_geometry
    rast_format formats[3]; // the default first
} AttributeRule;

#define FIELD(name) #name, offsetof(rast_geometry, name)
static const AttributeRule RULES[ATTRIBUTE_COUNT] = {
    {FIELD(positions), {RAST_FORMAT_FLOAT3, RAST_FORMAT_FLOAT2}},
    {FIELD(uvs), {RAST_FORMAT_FLOAT2}},
    {FIELD(colors), {RAST_FORMAT_FLOAT4, RAST_FORMAT_FLOAT3, RAST_FORMAT_RGBA8}},
    {FIELD(normals), {RAST_FORMAT_FLOAT3}},
    {FIELD(ids), {RAST_FORMAT_INT32}},
    {FIELD(slots), {RAST_FORMAT_INT32, RAST_FORMAT_FLOAT1}},
    {FIELD(tilings), {RAST_FORMAT_FLOAT1}},
};

static const rast_array *given_array(const rast_geometry *geometry, size_t attribute) {
    return (const rast_array *)((const char *)geometry + RULES[attribute].offset);
}

static bool check_formats(const rast_geometry *geometry, rast_error *error) {
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        const rast_format format = given_array(geometry, i)->format;
        const rast_format *allowed = RULES[i].formats;
        if (format != RAST_FORMAT_DEFAULT && format != allowed[0] && format != allowed[1] &&
            format != allowed[2]) {
            return fail(error, "the geometry's %s cannot have that format", RULES[i].name);
        }
    }
    return true;
}

bool geometry_check(const rast_geometry *geometry, rast_error *error) {
    if (!geometry || (!geometry->positions.data && geometry->vertex_count)) {
        return fail(error, "the geometry has no positions");
    }
    if (geometry->vertex_count > RAST_MAX_VERTICES || geometry->index_count > RAST_MAX_INDICES) {
        return fail(
            error, "the geometry has %zu vertices and %zu indices; the limits are %d and %d",
            geometry->vertex_count, geometry->index_count, RAST_MAX_VERTICES, RAST_MAX_INDICES);
    }
    if (geometry->index_count && !geometry->indices) {
        return fail(error, "the geometry has an index count but no indices");
    }
    if (!within(geometry->index_type, RAST_INDEX_8) || !within(geometry->topology, RAST_POINTS)) {
        return fail(error, "the geometry has an unknown index type or topology");
    }
    return check_formats(geometry, error) && customs_check(geometry, error);
}

VertexChoice choose_vertices(uint32_t *list, size_t count, IndexBounds bounds,
                             int32_t base_vertex) {
    const uint32_t base = (uint32_t)base_vertex;
    const bool sparse = bounds.highest - bounds.lowest >= count;
    for (size_t i = 0; i < count; i++) {
        list[i] = sparse ? list[i] + base : list[i] - bounds.lowest;
    }
    return sparse ? (VertexChoice){.count = count, .picks = list}
                  : (VertexChoice){bounds.lowest + base, bounds.highest - bounds.lowest + 1, NULL};
}

size_t geometry_bytes(const rast_geometry *geometry, size_t vertex_count) {
    size_t words = 0;
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        words += given_array(geometry, i)->data ? ATTRIBUTE_WORDS[i] : 0;
    }
    return words * vertex_count * sizeof(float) + customs_bytes(geometry, vertex_count);
}

ALWAYS_INLINE void convert_value(const uint8_t *from, rast_format format, size_t attribute,
                                 float *to) {
    if (format == RAST_FORMAT_RGBA8) {
        for (size_t i = 0; i < 4; i++) {
            to[i] = (float)from[i] / 255;
        }
        return;
    }
    memcpy(to, from, FORMAT_BYTES[format]);
    if (attribute == ATTRIBUTE_POSITION && format == RAST_FORMAT_FLOAT2) {
        to[2] = 0;
    } else if (attribute == ATTRIBUTE_COLOR && format == RAST_FORMAT_FLOAT3) {
        to[3] = 1;
    } else if (attribute == ATTRIBUTE_SLOT && format == RAST_FORMAT_FLOAT1) {
        const int32_t slot = (int32_t)(saturate(*to / RAST_MAX_SLOTS) * RAST_MAX_SLOTS + 0.5F);
        memcpy(to, &slot, sizeof slot);
    }
}

ALWAYS_INLINE void convert_as(rast_format format, const rast_array *array, size_t attribute,
                              const VertexChoice *choice, float *to) {
    const size_t stride = array->stride ? array->stride : FORMAT_BYTES[format];
    for (size_t i = 0; i < choice->count; i++, to += ATTRIBUTE_WORDS[attribute]) {
        const size_t vertex = chosen_vertex(choice, i);
        convert_value((const uint8_t *)array->data + vertex * stride, format, attribute, to);
    }
}

// A loop for each format, so that each copies a constant size.
static void convert_array(const rast_array *array, size_t attribute, const VertexChoice *choice,
                          float *to) {
    switch (array->format ? array->format : RULES[attribute].formats[0]) {
    case RAST_FORMAT_FLOAT1: convert_as(RAST_FORMAT_FLOAT1, array, attribute, choice, to); break;
    case RAST_FORMAT_FLOAT2: convert_as(RAST_FORMAT_FLOAT2, array, attribute, choice, to); break;
    case RAST_FORMAT_FLOAT3: convert_as(RAST_FORMAT_FLOAT3, array, attribute, choice, to); break;
    case RAST_FORMAT_FLOAT4: convert_as(RAST_FORMAT_FLOAT4, array, attribute, choice, to); break;
    case RAST_FORMAT_RGBA8: convert_as(RAST_FORMAT_RGBA8, array, attribute, choice, to); break;
    default: convert_as(RAST_FORMAT_INT32, array, attribute, choice, to); break;
    }
}

void array_copy(const rast_array *array, size_t words, const VertexChoice *choice, float *to) {
    // These attributes have that many words, and take each format as it is.
    static const Attribute ALIKE[] = {ATTRIBUTE_TILING, ATTRIBUTE_UV, ATTRIBUTE_NORMAL,
                                      ATTRIBUTE_COLOR};
    convert_array(array, ALIKE[words - 1], choice, to);
}

Vertices geometry_copy(const rast_geometry *geometry, const VertexChoice *choice, void *memory) {
    Vertices vertices = {.count = (uint32_t)choice->count};
    float *next = customs_copy(geometry, choice, memory, &vertices);
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (given_array(geometry, i)->data) {
            convert_array(given_array(geometry, i), i, choice, next);
            vertices.arrays[i] = next;
            next += choice->count * ATTRIBUTE_WORDS[i];
        }
    }
    return vertices;
}

rast_geometry vertices_as_geometry(const Vertices *vertices,
                                   rast_attribute attributes[RAST_MAX_ATTRIBUTES]) {
    rast_geometry geometry = {.vertex_count = vertices->count,
                              .attributes = attributes,
                              .attribute_count = customs_describe(vertices, attributes)};
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        ((rast_array *)given_array(&geometry, i))->data = vertices->arrays[i];
    }
    return geometry;
}

ColorBounds vertices_color_bounds(const Vertices *vertices) {
    ColorBounds bounds = {false, false};
    const float *color = vertices->arrays[ATTRIBUTE_COLOR];
    for (size_t i = 0; color && i < 4 * (size_t)vertices->count; i += 4) {
        for (size_t channel = 0; channel < 4; channel++) {
            bounds.bright |= color[i + channel] > 1 && color[i + channel] < INFINITY;
        }
        bounds.translucent |= color[i + 3] != 1;
    }
    return bounds;
}

static bool use_changes(const Vertices *vertices, MeshUse use, size_t attribute) {
    const bool has_y = attribute == ATTRIBUTE_POSITION || attribute == ATTRIBUTE_NORMAL;
    return vertices->arrays[attribute] &&
           (((use & MESH_Y_UP) && has_y) || ((use & MESH_LINEAR) && attribute == ATTRIBUTE_COLOR));
}

size_t vertices_adapted_bytes(const Vertices *vertices, MeshUse use) {
    size_t words = 0;
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        words += use_changes(vertices, use, i) ? ATTRIBUTE_WORDS[i] : 0;
    }
    return words * vertices->count * sizeof(float);
}

void vertices_adapt(Vertices *vertices, MeshUse use, void *memory) {
    float *to = memory;
    for (size_t attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (!use_changes(vertices, use, attribute)) {
            continue;
        }
        const float *from = vertices->arrays[attribute];
        const size_t count = vertices->count * ATTRIBUTE_WORDS[attribute];
        for (size_t i = 0; i < count; i++) {
            if (attribute == ATTRIBUTE_COLOR) {
                to[i] = i % 4 == 3 ? from[i] : (float)srgb_decode(from[i]);
            } else {
                to[i] = i % 3 == 1 ? -from[i] : from[i];
            }
        }
        vertices->arrays[attribute] = to;
        to += count;
    }
}
