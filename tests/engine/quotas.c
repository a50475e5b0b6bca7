// CPU quotas, on mock trees of control groups. The linker gives the process 64 processors, and
// sends the library's reading of /proc and /sys into a temporary folder.
#include <ftw.h>
#include <limits.h>
#include <sched.h>
#include <sys/stat.h>

#include "engine/context.h"
#include "os/processors.h"
#include "support.h"

enum { HOST_PROCESSORS = 64 };

#define MOUNT(root, folder, type)                                                                  \
    "30 20 0:26 " root " " folder " rw,nosuid shared:4 master:1 - " type "\n"
#define OTHER_MOUNTS                                                                               \
    "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n" MOUNT("/", "/sys/set", "cgroup cgroup rw,cpuset")
#define VERSION_1(root) OTHER_MOUNTS MOUNT(root, "/sys/cpu,cpuacct", "cgroup cgroup rw,cpu,cpuacct")
#define VERSION_2(root) OTHER_MOUNTS MOUNT(root, "/sys/v2", "cgroup2 cgroup2 rw,nsdelegate")

static char tree[PATH_MAX / 2];

WRAP(int, sched_getaffinity, (pid_t pid, size_t bytes, cpu_set_t *set)) {
    CHECK(pid == 0 && bytes == sizeof *set);
    CPU_ZERO(set);
    for (int i = 0; i < HOST_PROCESSORS; i++)
        CPU_SET(i, set);
    return 0;
}

WRAP(FILE *, fopen64, (const char *path, const char *mode)) {
    char moved[PATH_MAX];
    snprintf(moved, sizeof moved, "%s%s", tree, path);
    for (char *slash = moved; *mode == 'w' && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(moved, S_IRWXU);
        *slash = '/';
    }
    return real_fopen64(moved, mode);
}

static void put(const char *path, const char *text) {
    FILE *file = wrapped_fopen64(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind;
    return place->level > 0 ? remove(path) : 0;
}

static void empty_tree(void) {
    CHECK(nftw(tree, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
}

static void start_system(const char *mounts, const char *groups) {
    empty_tree();
    put("/proc/self/mountinfo", mounts);
    put("/proc/self/cgroup", groups);
}

static void test_version_2_on_a_host(void) {
    start_system(VERSION_2("/"), "0::/work.slice/job:1.scope\n");
    CHECK(processor_count() == HOST_PROCESSORS);
    const char *own = "/sys/v2/work.slice/job:1.scope/cpu.max";
    put(own, "max 100000\n");
    put("/sys/v2/other.slice/cpu.max", "100000 100000\n");
    CHECK(processor_count() == HOST_PROCESSORS);
    put(own, "20000000 100000\n");
    CHECK_THAT(processor_count() == HOST_PROCESSORS, "a quota adds no processors");
    put(own, "400000 100000\n");
    CHECK(processor_count() == 4);
    put("/sys/v2/work.slice/cpu.max", "105000 50000\n");
    CHECK_THAT(processor_count() == 3, "the parent's 2.1 is tighter, and rounds up");
    put(own, "1000 100000\n");
    CHECK(processor_count() == 1);
}

static void test_version_1_beside_version_2(void) {
    start_system(VERSION_1("/") VERSION_2("/"), "4:cpuset:/c\n3:cpu,cpuacct:/a/b\n0::/\n");
    put("/sys/cpu,cpuacct/a/b/cpu.cfs_quota_us", "-1\n");
    put("/sys/cpu,cpuacct/a/b/cpu.cfs_period_us", "100000\n");
    put("/sys/cpu,cpuacct/c/cpu.cfs_quota_us", "100000\n");
    put("/sys/cpu,cpuacct/c/cpu.cfs_period_us", "100000\n");
    CHECK(processor_count() == HOST_PROCESSORS);
    put("/sys/cpu,cpuacct/a/cpu.cfs_quota_us", "150000\n");
    put("/sys/cpu,cpuacct/a/cpu.cfs_period_us", "20000\n");
    CHECK(processor_count() == 8);
}

// With no namespace, the group has its name on the host, and is the top of its mount.
static void test_container_without_a_namespace(void) {
    start_system(VERSION_1("/pods/a\\134x2d\\040b"), "3:cpu,cpuacct:/pods/a\\x2d b\n");
    put("/sys/cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
    put("/sys/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    CHECK(processor_count() == 2);
    put("/proc/self/cgroup", "3:cpu,cpuacct:/pods/a\\x2d b/inner\n");
    CHECK(processor_count() == 2);
    put("/proc/self/cgroup", "3:cpu,cpuacct:/pods/a\\x2d bc\n");
    CHECK_THAT(processor_count() == HOST_PROCESSORS, "that is another group's mount");
}

static void test_container_with_a_namespace(void) {
    start_system(VERSION_2("/"), "0::/\n");
    put("/sys/v2/cpu.max", "600000 100000\n");
    put("/sys/cpu.max", "100000 100000\n");
    CHECK(processor_count() == 6);
    put("/proc/self/cgroup", "0::/init.scope\n");
    CHECK(processor_count() == 6);
    put("/proc/self/cgroup", "0::/../moved\n");
    CHECK_THAT(processor_count() == HOST_PROCESSORS, "the process has left that group");
}

static void test_missing_and_odd_files(void) {
    empty_tree();
    CHECK(processor_count() == HOST_PROCESSORS);
    start_system("\n - \n1 2 - cgroup2\n1 2 3 / /a - cgroup\n" VERSION_2("/"), "\n0\n0::/\n");
    static const char *const texts[] = {"", "100000", "100000 0\n", "0 100000\n", "words\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put("/sys/v2/cpu.max", texts[i]);
        CHECK_THAT(processor_count() == HOST_PROCESSORS, "%s", texts[i]);
    }
}

// What `auto` reckons that the GPU would have saved on a little audio.
static double forecast_with(uint32_t threads, uint32_t expected_threads) {
    flacuda_context *context = make_context(FLACUDA_BACKEND_AUTO, threads);
    CHECK(context->options.threads == expected_threads);
    const struct audio audio = make_audio(SIGNAL_SILENCE, CD, 1000000, 1);
    flacuda_settings settings = settings_at(5);
    settings.md5 = 0;
    free(encode(context, &audio, &settings, NULL).data);
    free(audio.values);
    const double saving = context->accelerator.seconds_forgone;
    flacuda_context_destroy(context);
    return saving;
}

static void test_threads_and_forecast(void) {
    start_system(VERSION_2("/"), "0::/\n");
    const double unlimited = forecast_with(0, HOST_PROCESSORS), with_four = forecast_with(4, 4);
    CHECK(with_four > unlimited);
    put("/sys/v2/cpu.max", "400000 100000\n");
    CHECK(forecast_with(0, 4) == with_four);
    CHECK_THAT(forecast_with(32, 32) == with_four, "threads are not processors");
    CHECK(forecast_with(2, 2) > with_four);
}

int main(void) {
    snprintf(tree, sizeof tree, "quotas-XXXXXX");
    CHECK(mkdtemp(tree));
    test_version_2_on_a_host();
    test_version_1_beside_version_2();
    test_container_without_a_namespace();
    test_container_with_a_namespace();
    test_missing_and_odd_files();
    test_threads_and_forecast();
    empty_tree();
    CHECK(remove(tree) == 0);
    return 0;
}
