// A copy of what a target held at one moment.
#ifndef COMMON_PARITY_SNAPSHOT_H
#define COMMON_PARITY_SNAPSHOT_H

#include "common/draw/target.h"

// Rows are packed. The arrays are as in rast_target, and NULL where it has none.
typedef struct Snapshot {
    int32_t width, height;
    bool linear;
    uint8_t *pixels;
    int32_t *ids;
    float *nearness;
} Snapshot;

// Free it even if this fails.
bool snapshot_take(Snapshot *snapshot, const rast_target *target, rast_error *error);
void snapshot_free(Snapshot *snapshot);

// Whether the two have the same size and arrays.
bool snapshot_fits(const Snapshot *snapshot, const rast_target *target);

// Writes colour and IDs back.
void snapshot_restore(const Snapshot *snapshot, const rast_target *target);

static inline size_t snapshot_area(const Snapshot *snapshot) {
    return (size_t)snapshot->width * (size_t)snapshot->height;
}

static inline int32_t snapshot_id(const Snapshot *snapshot, size_t pixel) {
    return snapshot->ids ? snapshot->ids[pixel] : RAST_NO_ID;
}

static inline float snapshot_nearness(const Snapshot *snapshot, size_t pixel) {
    return snapshot->nearness ? snapshot->nearness[pixel] : -0.0F;
}

#endif
