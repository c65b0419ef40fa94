#include "common/draw/maths.h"

#include "common/base/float_mode.h"

#include <math.h>

const rast_mat4 IDENTITY = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};

// Taylor series, good to 1e-11 within 45 degrees of zero.
static SinCos sin_cos_small(double x) {
    const double x2 = x * x;
    const double x4 = x2 * x2;
    const double sin_tail = (-1.0 / 6 + x2 * (1.0 / 120)) +
                            x4 * ((-1.0 / 5040 + x2 * (1.0 / 362880)) - x4 * (1.0 / 39916800));
    const double cos_tail =
        (-1.0 / 2 + x2 * (1.0 / 24)) +
        x4 * ((-1.0 / 720 + x2 * (1.0 / 40320)) + x4 * (-1.0 / 3628800 + x2 * (1.0 / 479001600)));
    return (SinCos){x + x * x2 * sin_tail, 1 + x2 * cos_tail};
}

SinCos sin_cos_degrees(double degrees) {
    if (!isfinite(degrees)) {
        return (SinCos){NAN, NAN};
    }
    if (fabs(degrees) > 1e9) {
        degrees = fmod(degrees, 360); // exact, unlike most of libm
    }
    const int32_t quarters = (int32_t)(degrees * (1.0 / 90) + copysign(0.5, degrees));
    const SinCos rest = sin_cos_small((degrees - 90.0 * quarters) * (M_PI / 180));
    // A table, since a sprite's quadrant cannot be predicted.
    const double turns[5] = {rest.sin, rest.cos, -rest.sin, -rest.cos, rest.sin};
    return (SinCos){turns[quarters & 3], turns[(quarters & 3) + 1]};
}

Matrix matrix_widen(const rast_mat4 *matrix) {
    Matrix wide;
    for (size_t i = 0; i < 16; i++) {
        wide.m[i] = matrix->m[i];
    }
    return wide;
}

rast_mat4 matrix_narrow(const Matrix *matrix) {
    rast_mat4 narrow;
    for (size_t i = 0; i < 16; i++) {
        narrow.m[i] = (float)matrix->m[i];
    }
    return narrow;
}

Matrix matrix_multiply(const Matrix *outer, const Matrix *inner) {
    Matrix product = {{0}};
    for (size_t column = 0; column < 4; column++) {
        for (size_t row = 0; row < 4; row++) {
            for (size_t k = 0; k < 4; k++) {
                product.m[4 * column + row] += outer->m[4 * k + row] * inner->m[4 * column + k];
            }
        }
    }
    return product;
}

// Turns axis `from` towards axis `to`, after the transform so far.
static void rotate(Matrix *matrix, size_t from, size_t to, double degrees) {
    if (degrees == 0) {
        return;
    }
    const SinCos turn = sin_cos_degrees(degrees);
    for (double *column = matrix->m; column < matrix->m + 12; column += 4) {
        const double a = column[from];
        const double b = column[to];
        column[from] = turn.cos * a - turn.sin * b;
        column[to] = turn.sin * a + turn.cos * b;
    }
}

IN_DEFAULT_FLOAT_MODE void place(rast_mat4 *result, const rast_vec3 *position,
                                 const rast_vec3 *rotation, const rast_vec3 *scale) {
    Matrix matrix = {{scale->x, 0, 0, 0, 0, scale->y, 0, 0, 0, 0, scale->z, 0, position->x,
                      position->y, position->z, 1}};
    rotate(&matrix, 1, 2, rotation->x);
    rotate(&matrix, 2, 0, rotation->y);
    rotate(&matrix, 0, 1, rotation->z);
    *result = matrix_narrow(&matrix);
}

rast_mat4 rast_mat4_place(rast_vec3 position, rast_vec3 rotation, rast_vec3 scale) {
    rast_mat4 result;
    const FloatMode mode = float_mode_enter();
    place(&result, &position, &rotation, &scale);
    float_mode_leave(mode);
    return result;
}

IN_DEFAULT_FLOAT_MODE void multiply(rast_mat4 *result, const rast_mat4 *outer,
                                    const rast_mat4 *inner) {
    const Matrix wide_outer = matrix_widen(outer);
    const Matrix wide_inner = matrix_widen(inner);
    const Matrix product = matrix_multiply(&wide_outer, &wide_inner);
    *result = matrix_narrow(&product);
}

rast_mat4 rast_mat4_multiply(const rast_mat4 *outer, const rast_mat4 *inner) {
    rast_mat4 result;
    const FloatMode mode = float_mode_enter();
    multiply(&result, outer, inner);
    float_mode_leave(mode);
    return result;
}
