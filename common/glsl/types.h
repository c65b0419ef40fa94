// GLSL's types. A value of any type is a flat run of 32-bit components: matrices column by
// column, and arrays and structs with no padding.
#ifndef COMMON_GLSL_TYPES_H
#define COMMON_GLSL_TYPES_H

#include "common/glsl/compiler.h"

// One component. True has all bits set; a sampler is the number of a texture.
typedef union Cell {
    uint32_t u;
    int32_t i;
    float f;
} Cell;

// Implicit conversions go from int to uint to float.
typedef enum Scalar {
    SCALAR_BOOL,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_FLOAT,
    SCALAR_SAMPLER,
    SCALAR_NONE, // void, arrays and structs
} Scalar;

typedef struct Type Type;

enum { NO_LOCATION = -1 };

typedef struct Member {
    const Token *token;
    const Type *type;
    uint32_t offset;
    // In an interface block.
    bool flat;
    int32_t location;
} Member;

struct Type {
    const char *name;
    Scalar scalar;
    uint32_t rows, columns; // a vector is one column
    uint32_t size;          // components
    const Type *element;    // of an array
    uint32_t length;        // of an array; 0 until an initialiser gives it
    uint32_t depth;         // of arrays and structs within each other
    const Member *fields;
    size_t field_count;
    bool has_sampler;
};

extern const Type TYPE_VOID, TYPE_SAMPLER;

const Type *type_vector(Scalar scalar, uint32_t rows);
const Type *type_matrix(uint32_t columns, uint32_t rows);
const Type *type_array(Compiler *compiler, const Token *at, const Type *element, uint32_t length);
// Fills in the fields' offsets.
const Type *type_struct(Compiler *compiler, const Token *at, Member *fields, size_t count);
// NULL if no built-in type has this name.
const Type *type_named(const char *name);

// Structs are equal if their names and fields are, as those of two stages must be.
bool type_equal(const Type *a, const Type *b);

// What indexing gives, and how many of them there are. NULL and 0 if it cannot be indexed.
const Type *type_indexed(const Type *type);
uint32_t type_length(const Type *type);

// How many locations an input or output of this type takes up.
uint32_t type_locations(const Type *type);

// The field that holds a struct's component.
const Member *type_member_at(const Type *type, uint32_t component);
Scalar type_scalar_at(const Type *type, uint32_t component);

static inline const Type *type_scalar(Scalar scalar) {
    return type_vector(scalar, 1);
}

// A scalar, vector or matrix.
static inline bool type_is_basic(const Type *type) {
    return type->scalar <= SCALAR_FLOAT;
}

static inline bool type_is_matrix(const Type *type) {
    return type->columns > 1;
}

static inline bool type_is_integer(const Type *type) {
    return type->scalar == SCALAR_INT || type->scalar == SCALAR_UINT;
}

static inline bool type_is_numeric(const Type *type) {
    return type_is_integer(type) || type->scalar == SCALAR_FLOAT;
}

// The same shape, of another scalar.
static inline const Type *type_with_scalar(const Type *type, Scalar scalar) {
    return type_is_matrix(type) ? type : type_vector(scalar, type->rows);
}

#endif
