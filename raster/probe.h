// Follows one pixel through the real stages. The pixel's tile is drawn a primitive at a time, on
// the general path, into memory of the probe's own.
#ifndef RASTER_PROBE_H
#define RASTER_PROBE_H

#include "common/draw/probe.h"
#include "raster/wave.h"

// What the kernels are told about the primitive in hand.
struct Probing {
    rast_probe *probe;
    rast_fragment primitive; // its numbers, barycentrics, and a fate if that is already sealed
    bool out_of_memory;
};

// `wave` is set up for its queue, with no fast paths. Its pipelines are changed.
bool probe_wave(Wave *wave, Pipelines *pipelines, rast_probe *probe, rast_error *error);

#endif
