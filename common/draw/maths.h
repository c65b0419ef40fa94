// Maths whose results have the same bits on every machine. The C library's sine and power do not,
// so nothing that reaches a pixel may call them.
#ifndef COMMON_DRAW_MATHS_H
#define COMMON_DRAW_MATHS_H

#include <rastrum/types.h>

typedef struct SinCos {
    double sin, cos;
} SinCos;

// Exact at multiples of 90 degrees.
SinCos sin_cos_degrees(double degrees);

// Column by column, like rast_mat4.
typedef struct Matrix {
    double m[16];
} Matrix;

extern const rast_mat4 IDENTITY;

Matrix matrix_widen(const rast_mat4 *matrix);
rast_mat4 matrix_narrow(const Matrix *matrix);
Matrix matrix_multiply(const Matrix *outer, const Matrix *inner);

#endif
