#include "common/draw/attributes.h"

#include "common/base/basics.h"
#include "common/base/error.h"

static uint32_t words_of(rast_format format) {
    return format == RAST_FORMAT_RGBA8 ? 4 : format == RAST_FORMAT_INT32 ? 1 : (uint32_t)format;
}

bool customs_check(const rast_geometry *geometry, rast_error *error) {
    if (geometry->attribute_count > RAST_MAX_ATTRIBUTES) {
        return fail(error, "the geometry has %zu named attributes; the limit is %d",
                    geometry->attribute_count, RAST_MAX_ATTRIBUTES);
    }
    for (size_t i = 0; i < geometry->attribute_count; i++) {
        const rast_attribute *given = geometry->attributes ? &geometry->attributes[i] : NULL;
        if (!given || !given->name || strlen(given->name) > RAST_MAX_NAME) {
            return fail(error, "each attribute needs a name of up to %d bytes", RAST_MAX_NAME);
        }
        if ((!given->values.data && geometry->vertex_count) ||
            given->values.format == RAST_FORMAT_DEFAULT ||
            (unsigned)given->values.format > RAST_FORMAT_INT32) {
            return fail(error, "the attribute '%s' needs values and their format", given->name);
        }
    }
    return true;
}

size_t customs_bytes(const rast_geometry *geometry, size_t vertex_count) {
    size_t bytes = 0;
    for (size_t i = 0; i < geometry->attribute_count; i++) {
        bytes += sizeof(CustomArray) +
                 words_of(geometry->attributes[i].values.format) * sizeof(float) * vertex_count;
    }
    return bytes;
}

void *customs_copy(const rast_geometry *geometry, const VertexChoice *choice, void *memory,
                   Vertices *vertices) {
    vertices->customs = memory;
    vertices->custom_count = geometry->attribute_count;
    for (size_t i = 0; i < geometry->attribute_count; i++) {
        const rast_attribute *given = &geometry->attributes[i];
        const rast_format format = given->values.format;
        CustomArray *custom = memory;
        *custom = (CustomArray){.format = format == RAST_FORMAT_RGBA8 ? RAST_FORMAT_FLOAT4 : format,
                                .words = words_of(format)};
        memcpy(custom->name, given->name, strlen(given->name));
        array_copy(&given->values, custom->words, choice, custom->values);
        memory = custom->values + custom->words * choice->count;
    }
    return memory;
}

size_t customs_describe(const Vertices *vertices, rast_attribute *attributes) {
    const CustomArray *custom = vertices->customs;
    for (size_t i = 0; i < vertices->custom_count; i++) {
        attributes[i] = (rast_attribute){custom->name, {custom->values, 0, custom->format}};
        custom = custom_next(custom, vertices->count);
    }
    return vertices->custom_count;
}

const CustomArray *custom_named(const Vertices *vertices, const char *name) {
    const CustomArray *custom = vertices->customs;
    for (size_t i = 0; i < vertices->custom_count; i++) {
        if (strcmp(custom->name, name) == 0) {
            return custom;
        }
        custom = custom_next(custom, vertices->count);
    }
    return NULL;
}
