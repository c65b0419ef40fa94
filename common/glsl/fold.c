#include "common/glsl/fold.h"

#include <math.h>

// The smallest lane layer that arithmetic.h can stand on. Only the first lane counts; a second
// keeps compilers from treating the vectors as odd scalars.
typedef float Floats __attribute__((vector_size(8)));
typedef int32_t Ints __attribute__((vector_size(8)));
typedef uint32_t Uints __attribute__((vector_size(8)));

static Floats splat_f(float a) {
    return (Floats){a, a};
}

static Ints splat_i(int32_t a) {
    return (Ints){a, a};
}

#define min_f(a, b) ((a)[0] < (b)[0] ? (a) : (b))
#define max_f(a, b) ((a)[0] > (b)[0] ? (a) : (b))
#define min_i min_f
#define max_i max_f
#define abs_f(a) splat_f(fabsf((a)[0]))
#define floor_f(a) splat_f(floorf((a)[0]))
#define sqrt_f(a) splat_f(sqrtf((a)[0]))
#define to_floats(a) splat_f((float)(a)[0])
#define truncate_i(a) splat_i((int32_t)(a)[0])

#include "common/glsl/arithmetic.h"

Cell fold(Op op, const Cell in[MAX_OPERANDS]) {
    return (Cell){.i = compute(op, splat_i(in[0].i), splat_i(in[1].i), splat_i(in[2].i),
                               splat_i(in[3].i))[0]};
}
