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

double srgb_encode(double linear) {
    if (linear <= 0.0031308 || linear == 1) {
        return linear == 1 ? 1 : linear * 12.92;
    }
    // x^(5/12) is the cube root of x^(5/4), found by Newton's method from a close guess.
    const double fourth_root = sqrt(sqrt(linear));
    double root = 0.76 * sqrt(linear) + 0.24 * fourth_root;
    for (int step = 0; step < 4; step++) {
        root = (2 * root + linear * fourth_root / (root * root)) / 3;
    }
    return 1.055 * root - 0.055;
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
