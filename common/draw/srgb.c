#include "common/draw/srgb.h"

#include <math.h>
#include <string.h>

double srgb_decode(double encoded) {
    if (encoded <= 0.04045 || encoded == 1) {
        return encoded == 1 ? 1 : encoded / 12.92;
    }
    // x^2.4 is x^2 times the fifth root of x^2. Newton's method finds the root from a guess that
    // is within 4%, to nine digits in three steps.
    const double x = (encoded + 0.055) / 1.055;
    double root = 0.6 * sqrt(x) + 0.4 * sqrt(sqrt(x));
    for (int step = 0; step < 3; step++) {
        root = (4 * root + x * x / (root * root * root * root)) / 5;
    }
    return x * x * root;
}

void srgb_tabulate(Srgb *srgb) {
    size_t start = 0;
    for (int level = 0; level < 256; level++) {
        srgb->decode[level] = (int16_t)floor(srgb_decode(level / 255.0) * LINEAR_ONE + 0.5);
        const size_t end = level == 255
                               ? sizeof srgb->encode
                               : (size_t)ceil(srgb_decode((level + 0.5) / 255) * LINEAR_ONE);
        memset(srgb->encode + start, level, end - start);
        start = end;
    }
}
