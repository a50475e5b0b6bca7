// A container or a systemd unit usually sees all of its host's processors, and is held to a quota
// of time on them. Linux states that in a tree of control groups: version 1, version 2, or both.
#include "os/processors.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/portable.h"

// Quotas count processors, and INFINITY is none.

struct mount {
    bool is_version_2;
    const char *root;   // the group that is at the top of the mount
    const char *folder; // where that appears
};

// Number `index` on the file's line, or 0 for any other word, such as "max".
static long long read_number(const char *folder, const char *name, unsigned index) {
    char path[PATH_MAX], line[64] = "";
    const bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
    FILE *file = fits ? fopen(path, "re") : NULL;
    if (!file)
        return 0;
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    while (index-- > 0)
        strsep(&rest, " ");
    return rest ? strtoll(rest, NULL, 10) : 0;
}

static double own_quota(const char *folder, bool is_version_2) {
    const long long time = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (time <= 0)
        return INFINITY;
    const long long period = is_version_2 ? read_number(folder, "cpu.max", 1)
                                          : read_number(folder, "cpu.cfs_period_us", 0);
    return period > 0 ? (double)time / (double)period : INFINITY;
}

// What follows `root` in `path`, or NULL if that lies outside it. A group outside the process's
// cgroup namespace has a path that climbs with "..".
static const char *path_below(const char *path, const char *root) {
    const size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (strncmp(path, root, length) != 0)
        return NULL;
    path += length;
    const bool climbs = strcmp(path, "/..") == 0 || strncmp(path, "/../", 4) == 0;
    return !climbs && (*path == '/' || *path == '\0') ? path : NULL;
}

// Every group above this one limits it too, as far up as the mount shows them.
static double tightest_quota(const struct mount *mount, const char *group) {
    const char *below = path_below(group, mount->root);
    char folder[PATH_MAX];
    if (!below || snprintf(folder, sizeof folder, "%s%s", mount->folder, below) >= PATH_MAX)
        return INFINITY;
    double quota = own_quota(folder, mount->is_version_2);
    for (char *slash; (slash = strrchr(folder + strlen(mount->folder), '/'));) {
        *slash = '\0';
        quota = fmin(quota, own_quota(folder, mount->is_version_2));
    }
    return quota;
}

static bool lists_cpu(char *controllers) {
    while (controllers)
        if (strcmp(strsep(&controllers, ","), "cpu") == 0)
            return true;
    return false;
}

// Each line is ID:CONTROLLERS:GROUP, and version 2's has no controllers.
static double quota_in_mount(const struct mount *mount) {
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return INFINITY;
    double quota = INFINITY;
    for (char line[PATH_MAX + 256]; fgets(line, sizeof line, groups);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (rest && (mount->is_version_2 ? !*controllers : lists_cpu(controllers)))
            quota = tightest_quota(mount, strsep(&rest, "\n"));
    }
    fclose(groups);
    return quota;
}

// The kernel writes a space or a backslash in a mount's path as \ and three octal digits.
static char *unescape(char *path) {
    for (char *at = path; (at = strchr(at, '\\')) && strspn(at + 1, "01234567") >= 3; at++) {
        *at = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
        memmove(at + 1, at + 4, strlen(at + 4) + 1);
    }
    return path;
}

// The line is ID PARENT DEVICE ROOT FOLDER ... - TYPE SOURCE OPTIONS. False unless it is a tree of
// groups that can hold CPU quotas.
static bool parse_mount(char *line, struct mount *mount) {
    char *tail = strstr(line, " - ");
    if (!tail)
        return false;
    *tail = '\0';
    tail += strlen(" - ");
    const char *type = strsep(&tail, " ");
    strsep(&tail, " ");
    mount->is_version_2 = strcmp(type, "cgroup2") == 0;
    if (!mount->is_version_2 && !(strcmp(type, "cgroup") == 0 && lists_cpu(strsep(&tail, "\n"))))
        return false;
    char *fields[5];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!(fields[i] = strsep(&line, " ")))
            return false;
    mount->root = unescape(fields[3]);
    mount->folder = unescape(fields[4]);
    return true;
}

static double process_quota(void) {
    FILE *mounts = fopen("/proc/self/mountinfo", "re");
    if (!mounts)
        return INFINITY;
    double quota = INFINITY;
    char *line = NULL;
    struct mount mount;
    for (size_t room = 0; getline(&line, &room, mounts) > 0;)
        if (parse_mount(line, &mount))
            quota = fmin(quota, quota_in_mount(&mount));
    free(line);
    fclose(mounts);
    return quota;
}

unsigned processor_count(void) {
    cpu_set_t allowed;
    const long visible = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                             ? CPU_COUNT(&allowed)
                             : sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)fmin((double)visible, ceil(process_quota()));
}
