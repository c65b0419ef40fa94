// The default thread count: CPU affinity and container quotas.
#include "common/base/cores.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <sched.h>

TEST(affinity_limits_the_cores) {
    cpu_set_t all;
    cpu_set_t one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(usable_cores(), 1);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
}

TEST(the_tightest_version_2_quota_counts) {
    enter_scratch();
    write_text("membership", "0::/pod/job\n");
    write_text("root/pod/job/cpu.max", "max 100000\n");
    assert_int_equal(quota_cores("membership", "root"), SIZE_MAX);
    write_text("root/pod/cpu.max", "250000 100000\n");
    assert_int_equal(quota_cores("membership", "root"), 3);
    write_text("root/cpu.max", "50000 100000\n");
    assert_int_equal(quota_cores("membership", "root"), 1);
}

TEST(a_version_1_container_sees_its_group_as_the_root) {
    enter_scratch();
    write_text("membership", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n");
    write_text("root/cpu/cpu.cfs_period_us", "100000\n");
    write_text("root/cpu/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(quota_cores("membership", "root"), SIZE_MAX);
    write_text("root/cpu/cpu.cfs_quota_us", "400000\n");
    assert_int_equal(quota_cores("membership", "root"), 4);
    assert_int_equal(quota_cores("absent", "root"), SIZE_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(affinity_limits_the_cores),
        cmocka_unit_test(the_tightest_version_2_quota_counts),
        cmocka_unit_test(a_version_1_container_sees_its_group_as_the_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
