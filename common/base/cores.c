#include "common/base/cores.h"

#include "common/base/basics.h"

#include <rastrum/types.h>

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Reads the numbers on a file's first line. A missing file, "max" and -1 all leave zeros.
static void read_numbers(const char *folder, const char *name, size_t numbers[2]) {
    numbers[0] = numbers[1] = 0;
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file) {
        return;
    }
    char line[64];
    if (fgets(line, sizeof line, file) && line[0] != '-') {
        char *rest;
        numbers[0] = strtoul(line, &rest, 10);
        numbers[1] = strtoul(rest, NULL, 10);
    }
    fclose(file);
}

static size_t group_cores(const char *folder, bool version_2) {
    size_t quota[2];
    read_numbers(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", quota);
    if (!version_2 && quota[0]) {
        size_t period[2];
        read_numbers(folder, "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    return quota[0] && quota[1] ? divide_up(quota[0], quota[1]) : SIZE_MAX;
}

// A parent's quota binds its children, and a container may see its own group as the root.
static size_t lineage_cores(const char *root, const char *group, bool version_2) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s%s", root, version_2 ? "" : "/cpu", group);
    size_t cores = SIZE_MAX;
    while (strlen(folder) >= strlen(root)) {
        cores = min_size(cores, group_cores(folder, version_2));
        char *slash = strrchr(folder, '/');
        if (!slash) {
            break;
        }
        *slash = '\0';
    }
    return cores;
}

size_t quota_cores(const char *membership_path, const char *cgroup_root) {
    FILE *file = fopen(membership_path, "re");
    if (!file) {
        return SIZE_MAX;
    }
    size_t cores = SIZE_MAX;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) { // "number:controllers:/group"
        line[strcspn(line, "\n")] = '\0';
        const char *group = strstr(line, ":/");
        const bool version_2 = strncmp(line, "0::", 3) == 0;
        const bool has_cpu = strstr(line, ":cpu,") || strstr(line, "cpu:/");
        if (group && (version_2 || has_cpu)) {
            cores = min_size(cores, lineage_cores(cgroup_root, group + 1, version_2));
        }
    }
    fclose(file);
    return cores;
}

size_t usable_cores(void) {
    cpu_set_t allowed;
    const long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    const size_t cores = min_size(count > 0 ? (size_t)count : 1, RAST_MAX_THREADS);
    return min_size(cores, quota_cores("/proc/self/cgroup", "/sys/fs/cgroup"));
}
