#include "common/parity/snapshot.h"

#include "common/base/basics.h"
#include "common/base/error.h"

#include <stdlib.h>

// Of 4-byte pixels.
static void copy_rows(void *to, size_t to_stride, const void *from, size_t from_stride,
                      const rast_target *target) {
    for (size_t y = 0; y < (size_t)target->height; y++) {
        memcpy((uint8_t *)to + y * to_stride, (const uint8_t *)from + y * from_stride,
               (size_t)target->width * 4);
    }
}

static void *packed_copy(const void *rows, size_t stride, const rast_target *target) {
    const size_t packed = (size_t)target->width * 4;
    void *copy = rows ? malloc(packed * (size_t)target->height) : NULL;
    if (copy) {
        copy_rows(copy, packed, rows, stride, target);
    }
    return copy;
}

bool snapshot_take(Snapshot *snapshot, const rast_target *target, rast_error *error) {
    *snapshot = (Snapshot){
        .width = target->width,
        .height = target->height,
        .linear = target->linear,
        .pixels = packed_copy(target->pixels, target->pixel_stride, target),
        .ids = packed_copy(target->ids, target->id_stride, target),
        .nearness = packed_copy(target->nearness, (size_t)target->width * 4, target),
    };
    return (snapshot->pixels && snapshot_fits(snapshot, target)) || fail_memory(error);
}

void snapshot_free(Snapshot *snapshot) {
    free(snapshot->pixels);
    free(snapshot->ids);
    free(snapshot->nearness);
    *snapshot = (Snapshot){0};
}

bool snapshot_fits(const Snapshot *snapshot, const rast_target *target) {
    return snapshot->width == target->width && snapshot->height == target->height &&
           !snapshot->ids == !target->ids && !snapshot->nearness == !target->nearness;
}

void snapshot_restore(const Snapshot *snapshot, const rast_target *target) {
    const size_t packed = (size_t)target->width * 4;
    copy_rows(target->pixels, target->pixel_stride, snapshot->pixels, packed, target);
    if (target->ids) {
        copy_rows(target->ids, target->id_stride, snapshot->ids, packed, target);
    }
}
