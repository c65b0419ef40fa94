// How many threads are worth starting.
#ifndef COMMON_BASE_CORES_H
#define COMMON_BASE_CORES_H

#include <stddef.h>

// The cores that CPU affinity and the container's quota allow, from 1 to RAST_MAX_THREADS.
size_t usable_cores(void);

// The tightest CPU quota, rounded up to whole cores, on the control groups that `membership` (the
// text of /proc/self/cgroup) lists and on their parents. SIZE_MAX if there is none.
size_t quota_cores(const char *membership_path, const char *cgroup_root);

#endif
