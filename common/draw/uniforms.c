// Checks the values that a user gives for uniforms, and converts them to cells.
#include "common/base/suggest.h"
#include "common/draw/material.h"

#include <math.h>

// A name, taken apart at a last [index].
typedef struct Address {
    size_t length;
    size_t element;
} Address;

static Address read_address(const char *name) {
    const size_t length = strlen(name);
    const char *open = strrchr(name, '[');
    const size_t digits = open ? strspn(open + 1, "0123456789") : 0;
    if (!digits || digits > 9 || strcmp(open + 1 + digits, "]") != 0) {
        return (Address){length, 0};
    }
    Address address = {(size_t)(open - name), 0};
    for (size_t i = 1; i <= digits; i++) {
        address.element = address.element * 10 + (size_t)(open[i] - '0');
    }
    return address;
}

static bool convert_number(double number, Scalar scalar, Cell *cell, rast_error *error) {
    if (scalar == SCALAR_FLOAT) {
        cell->f = (float)number;
    } else if (scalar == SCALAR_BOOL) {
        cell->i = -(number != 0);
    } else if (number == floor(number) && number >= INT32_MIN &&
               number <= (scalar == SCALAR_INT ? INT32_MAX : UINT32_MAX)) {
        cell->u = (uint32_t)(int64_t)number;
    } else {
        return fail(error, "needs whole numbers that fit 32 bits");
    }
    return true;
}

static bool apply_numbers(const ShaderUniform *uniform, const rast_uniform *given, size_t element,
                          Cell *cells, rast_error *error) {
    const Type *type = uniform->type;
    size_t count = max_size(given->count, 1);
    if (given->textures) {
        return fail(error, "is %s, so it takes numbers and not a texture", type->name);
    }
    // A colour may come with or without its alpha.
    const bool is_color = type->scalar == SCALAR_FLOAT && type->rows >= 3 &&
                          !type_is_matrix(type) && (count == 3 || count == 4);
    count = is_color ? min_size(count, type->size) : count;
    if (!is_color && (count % type->size || count / type->size > uniform->length - element)) {
        return uniform->length == 1 ? fail(error, "is %s, so it takes %u numbers and not %zu",
                                           type->name, type->size, count)
                                    : fail(error, "is %s[%u], which %zu numbers do not fit",
                                           type->name, uniform->length, count);
    }
    cells += uniform->address + element * type->size;
    for (size_t i = 0; i < count; i++) {
        const double number = given->floats ? (double)given->floats[i]
                              : given->ints ? given->ints[i]
                                            : given->doubles[i];
        if (!convert_number(number, type->scalar, &cells[i], error)) {
            return false;
        }
    }
    if (is_color && count < type->size) {
        cells[3].f = 1;
    }
    return true;
}

static bool apply_textures(const rast_context *ctx, const ShaderUniform *uniform,
                           const rast_uniform *given, size_t element, Binding *bindings,
                           rast_error *error) {
    const size_t count = max_size(given->count, 1);
    if (!given->textures) {
        return fail(error, "is a sampler, so it takes a texture and not numbers");
    }
    if (count > uniform->length - element) {
        return fail(error, "has room for %zu textures, not %zu", uniform->length - element, count);
    }
    for (size_t i = 0; i < count; i++) {
        if (given->textures[i] && given->textures[i]->handle.ctx != ctx) {
            return fail(error, "the texture belongs to another context");
        }
        bindings[uniform->first_unit + element + i] =
            (Binding){(rast_texture *)given->textures[i], true};
    }
    return true;
}

static bool apply_to(const rast_material *material, const ShaderUniform *uniform,
                     const rast_uniform *given, size_t element, UniformValues *values,
                     rast_error *error) {
    if (!!given->floats + !!given->ints + !!given->doubles + !!given->textures != 1) {
        return fail(error, "give one of floats, ints, doubles and textures");
    }
    if (element >= uniform->length) {
        return fail(error, "the array has only %u elements", uniform->length);
    }
    if (is_per_draw(uniform)) {
        return fail(error, "comes from the draw itself. To make it an ordinary uniform, give it a "
                           "value where the material is made");
    }
    values->replaced |= 1U << uniform->meaning;
    return uniform->type == &TYPE_SAMPLER
               ? apply_textures(material->handle.ctx, uniform, given, element, values->bindings,
                                error)
               : apply_numbers(uniform, given, element, values->cells, error);
}

// A uniform's own name comes before the short one of a block's member.
const ShaderUniform *uniform_find(const Shader *shader, const char *name, rast_error *error) {
    const size_t length = read_address(name).length;
    const ShaderUniform *found = NULL;
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        const ShaderUniform *uniform = &shader->uniforms.items[i];
        if (!uniform_is_called(uniform, name, length)) {
            continue;
        }
        if (strlen(uniform->name) == length && strncmp(uniform->name, name, length) == 0) {
            return uniform;
        }
        found = found ? found : uniform;
    }
    if (found) {
        return found;
    }
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        suggestion_offer(&suggestion, shader->uniforms.items[i].name);
    }
    (void)(suggestion.nearest ? fail(error, "the shader has no uniform '%s'; did you mean '%s'?",
                                     name, suggestion.nearest)
                              : fail(error, "the shader has no uniform '%s', nor any other", name));
    return NULL;
}

bool uniforms_apply(const rast_material *material, const rast_uniform *uniforms, size_t count,
                    UniformValues *values, rast_error *error) {
    const Shader *shader = material->data->shader;
    for (size_t i = 0; i < count; i++) {
        const char *name = uniforms ? uniforms[i].name : NULL;
        const ShaderUniform *found = name ? uniform_find(shader, name, error) : NULL;
        if (!found) {
            return !name && fail(error, "a uniform has no name");
        }
        const size_t element = read_address(name).element;
        const ShaderUniform *first = found->alias ? shader->uniforms.items : found;
        const ShaderUniform *end = first + (found->alias ? shader->uniforms.count : 1);
        for (const ShaderUniform *uniform = first; uniform < end; uniform++) {
            if ((uniform == found || is_same_member(uniform, found)) &&
                !apply_to(material, uniform, &uniforms[i], element, values, error)) {
                return fail_in(error, "uniform '%s'", name);
            }
        }
    }
    return true;
}
