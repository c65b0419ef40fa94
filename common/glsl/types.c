#include "common/glsl/types.h"

#define BASIC(text, kind, c, r)                                                                    \
    { .name = (text), .scalar = (kind), .columns = (c), .rows = (r), .size = (c) * (r) }
#define VECTORS_OF(one, prefix, kind)                                                              \
    {                                                                                              \
        BASIC(one, kind, 1, 1), BASIC(prefix "vec2", kind, 1, 2),                                  \
            BASIC(prefix "vec3", kind, 1, 3), BASIC(prefix "vec4", kind, 1, 4)                     \
    }
#define MATRIX(text, c, r) BASIC(text, SCALAR_FLOAT, c, r)

const Type TYPE_VOID = {.name = "void", .scalar = SCALAR_NONE};
const Type TYPE_SAMPLER = {
    .name = "sampler2D", .scalar = SCALAR_SAMPLER, .size = 1, .has_sampler = true};

static const Type VECTORS[4][4] = {
    VECTORS_OF("bool", "b", SCALAR_BOOL),
    VECTORS_OF("int", "i", SCALAR_INT),
    VECTORS_OF("uint", "u", SCALAR_UINT),
    VECTORS_OF("float", "", SCALAR_FLOAT),
};

static const Type MATRICES[3][3] = {
    {MATRIX("mat2", 2, 2), MATRIX("mat2x3", 2, 3), MATRIX("mat2x4", 2, 4)},
    {MATRIX("mat3x2", 3, 2), MATRIX("mat3", 3, 3), MATRIX("mat3x4", 3, 4)},
    {MATRIX("mat4x2", 4, 2), MATRIX("mat4x3", 4, 3), MATRIX("mat4", 4, 4)},
};

const Type *type_vector(Scalar scalar, uint32_t rows) {
    return &VECTORS[scalar][rows - 1];
}

const Type *type_matrix(uint32_t columns, uint32_t rows) {
    return &MATRICES[columns - 2][rows - 2];
}

static const Type *finish(Compiler *compiler, const Token *at, Type type, uint64_t size) {
    if (size > GLSL_MAX_COMPONENTS) {
        compiler_fail(compiler, at, "%s is larger than the limit of %d components", type.name,
                      GLSL_MAX_COMPONENTS);
    }
    if (type.depth > GLSL_MAX_NESTING) {
        compiler_fail(compiler, at, "types nest deeper than the limit of %d", GLSL_MAX_NESTING);
    }
    type.scalar = SCALAR_NONE;
    type.size = (uint32_t)size;
    return compiler_copy(compiler, &type, sizeof type);
}

const Type *type_array(Compiler *compiler, const Token *at, const Type *element, uint32_t length) {
    if (element->size == 0) {
        compiler_fail(compiler, at, "an array cannot hold %s", element->name);
    }
    const Type type = {.name = compiler_format(compiler, "%s[%.0u]", element->name, length),
                       .element = element,
                       .length = length,
                       .depth = element->depth + 1,
                       .has_sampler = element->has_sampler};
    return finish(compiler, at, type, (uint64_t)element->size * length);
}

const Type *type_struct(Compiler *compiler, const Token *at, Member *fields, size_t count) {
    Type type = {.name = at->name->text, .fields = fields, .field_count = count};
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        fields[i].offset = (uint32_t)size;
        size += fields[i].type->size;
        type.depth = (uint32_t)max_size(type.depth, fields[i].type->depth + 1);
        type.has_sampler |= fields[i].type->has_sampler;
    }
    return finish(compiler, at, type, size);
}

static bool is_dimension(char c) {
    return c >= '2' && c <= '4';
}

const Type *type_named(const char *name) {
    if (strncmp(name, "mat", 3) == 0 && is_dimension(name[3])) {
        const bool both = name[4] == 'x' && is_dimension(name[5]) && !name[6];
        const uint32_t columns = (uint32_t)(name[3] - '0');
        const uint32_t rows = both ? (uint32_t)(name[5] - '0') : columns;
        return both || !name[4] ? type_matrix(columns, rows) : NULL;
    }
    for (Scalar scalar = SCALAR_BOOL; scalar <= SCALAR_FLOAT; scalar++) {
        for (uint32_t rows = 1; rows <= 4; rows++) {
            const Type *type = type_vector(scalar, rows);
            if (type->name[0] == name[0] && strcmp(type->name, name) == 0) {
                return type;
            }
        }
    }
    return strcmp(name, TYPE_VOID.name) == 0      ? &TYPE_VOID
           : strcmp(name, TYPE_SAMPLER.name) == 0 ? &TYPE_SAMPLER
                                                  : NULL;
}

bool type_equal(const Type *a, const Type *b) {
    if (a == b) {
        return true;
    }
    if (a->element && b->element) {
        return a->length == b->length && type_equal(a->element, b->element);
    }
    if (!a->fields || a->field_count != b->field_count || strcmp(a->name, b->name) != 0) {
        return false;
    }
    for (size_t i = 0; i < a->field_count; i++) {
        if (!token_is(a->fields[i].token, b->fields[i].token->name->text) ||
            !type_equal(a->fields[i].type, b->fields[i].type)) {
            return false;
        }
    }
    return true;
}

const Type *type_indexed(const Type *type) {
    if (type_is_matrix(type)) {
        return type_vector(SCALAR_FLOAT, type->rows);
    }
    return type->rows > 1 ? type_scalar(type->scalar) : type->element;
}

uint32_t type_length(const Type *type) {
    return type_is_matrix(type) ? type->columns : type->rows > 1 ? type->rows : type->length;
}

uint32_t type_locations(const Type *type) {
    if (type->element) {
        return type->length * type_locations(type->element);
    }
    uint32_t count = type->field_count ? 0 : type->columns;
    for (size_t i = 0; i < type->field_count; i++) {
        count += type_locations(type->fields[i].type);
    }
    return count;
}

const Member *type_member_at(const Type *type, uint32_t component) {
    const Member *field = &type->fields[type->field_count - 1];
    while (field->offset > component) {
        field--;
    }
    return field;
}

Scalar type_scalar_at(const Type *type, uint32_t component) {
    if (type->element) {
        return type_scalar_at(type->element, component % type->element->size);
    }
    if (type->fields) {
        const Member *field = type_member_at(type, component);
        return type_scalar_at(field->type, component - field->offset);
    }
    return type->scalar;
}
