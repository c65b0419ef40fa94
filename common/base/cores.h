// How many threads are worth starting.
#ifndef COMMON_BASE_CORES_H
#define COMMON_BASE_CORES_H

#include <stddef.h>
#include <stdint.h>

// The cores that CPU affinity and the container's quota allow, from 1 to RAST_MAX_THREADS.
size_t usable_cores(void);

// `asked`, or for 0 the usable cores.
static inline size_t thread_count(int32_t asked) {
    return asked ? (size_t)asked : usable_cores();
}

// The tightest CPU quota, rounded up to whole cores, on the control groups that a file such as
// /proc/self/cgroup lists and on their parents. SIZE_MAX if there is none.
size_t quota_cores(const char *membership_path, const char *cgroup_root);

#endif
