// Points and directions in doubles, for the work that is done once a camera or a mesh.
#ifndef COMMON_DRAW_VECTOR_H
#define COMMON_DRAW_VECTOR_H

#include "common/draw/maths.h"

#include <math.h>

typedef struct Vector {
    double x, y, z;
} Vector;

static inline Vector vector_widen(rast_vec3 a) {
    return (Vector){a.x, a.y, a.z};
}

static inline rast_vec3 vector_narrow(Vector a) {
    return (rast_vec3){(float)a.x, (float)a.y, (float)a.z};
}

static inline Vector plus(Vector a, Vector b) {
    return (Vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vector minus(Vector a, Vector b) {
    return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vector scaled(Vector a, double factor) {
    return (Vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline double dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double magnitude(Vector a) {
    return sqrt(dot(a, a));
}

static inline Vector unit(Vector a) {
    const double length = magnitude(a);
    return (Vector){a.x / length, a.y / length, a.z / length};
}

// Counter-clockwise, as seen from the tip of `axis`, whose length is 1.
static inline Vector turned(Vector a, Vector axis, double degrees) {
    const SinCos turn = sin_cos_degrees(degrees);
    const Vector along = scaled(axis, dot(axis, a));
    return plus(along, plus(scaled(minus(a, along), turn.cos), scaled(cross(axis, a), turn.sin)));
}

// These take the matrix as affine.

static inline Vector matrix_column(const Matrix *matrix, size_t column) {
    const double *m = &matrix->m[4 * column];
    return (Vector){m[0], m[1], m[2]};
}

static inline Vector matrix_apply(const Matrix *matrix, Vector point) {
    const double *m = matrix->m;
    return (Vector){m[0] * point.x + m[4] * point.y + m[8] * point.z + m[12],
                    m[1] * point.x + m[5] * point.y + m[9] * point.z + m[13],
                    m[2] * point.x + m[6] * point.y + m[10] * point.z + m[14]};
}

static inline bool matrix_mirrors(const Matrix *matrix) {
    const Vector z = cross(matrix_column(matrix, 0), matrix_column(matrix, 1));
    return dot(z, matrix_column(matrix, 2)) < 0;
}

static inline Matrix matrix_moving(Vector by) {
    return (Matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, by.x, by.y, by.z, 1}};
}

#endif
