// The sampling stage.
#ifndef RASTER_KERNELS_SAMPLE_H
#define RASTER_KERNELS_SAMPLE_H

#include "raster/kernels/color.h"
#include "raster/sampler.h"

enum { BATCH_BLOCKS = 32 }; // the most that a stage is given at once

#define sample_texture KERNEL(sample_texture)

// Any floats are safe as input. `lod` is NULL for level 0. Each lane's result depends on that
// lane's input alone.
void sample_texture(const Sampler *sampler, const Floats *u, const Floats *v, const Floats *lod,
                    size_t count, Color *texels);

enum { LOD_BITS = 8 };

ALWAYS_INLINE Ints fixed_lod(const Sampler *sampler, Floats lod) {
    return round_i(clamp_f(lod, 0, (float)sampler->last_level) * (1 << LOD_BITS));
}

// The mip level for these derivatives of the UV: log2 of the longer one, in texels.
ALWAYS_INLINE Floats level_of_detail(const Sampler *sampler, Floats du_dx, Floats dv_dx,
                                     Floats du_dy, Floats dv_dy) {
    const Floats ux = du_dx * sampler->size[0];
    const Floats vx = dv_dx * sampler->size[1];
    const Floats uy = du_dy * sampler->size[0];
    const Floats vy = dv_dy * sampler->size[1];
    const Floats most = splat_f(0x1p60F); // also for NaN, which infinite slopes may turn into
    const Floats squared = max_f(min_f(ux * ux + vx * vx, most), min_f(uy * uy + vy * vy, most));
    // A float's bits are its logarithm, with straight lines between the powers of two. A parabola
    // bends those to within 0.008.
    const Floats straight = to_floats((Ints)squared - (127 << 23));
    const Floats rest = to_floats((Ints)squared & 0x7fffff);
    return straight * 0x1p-24F + rest * (0x1p23F - rest) * (0.3466F * 0x1p-47F);
}

#endif
