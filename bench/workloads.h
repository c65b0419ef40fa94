// The workloads. Each list ends with a NULL name.
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include "bench/load.h"

// What 2D and small 3D games spend their frames on.
extern const Workload CORE_WORKLOADS[];

// A feature each, to find any that falls to a slow path.
extern const Workload WIDE_2D_WORKLOADS[], WIDE_3D_WORKLOADS[], LIT_WORKLOADS[];

// Frames that mostly make a mesh or a texture. Both back ends share that code, so they run alone.
extern const Workload ASSET_WORKLOADS[];

#endif
