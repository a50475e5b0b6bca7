// Preloaded into the command, makes the calls that it reads and writes files with go wrong.
//
// $FAULTS holds rules of the form "event:nth:action", between spaces. A rule applies to the nth
// such event, or to each if nth is 0. The action is an errno to fail with, or one of those below.
// Each event's name is appended to the file $FAULTS_LOG.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    STOP = -1,   // stop the process before the call, until the test sends SIGCONT
    SHORT = -2,  // write only half
    GARBLE = -3, // write, but with the first letter of a tag "GARBLE=" changed
    DIFFER = -4, // what it means is said where it is used
    FLIP = -100, // and below: write, but with a bit changed at the offset FLIP - action in the file
    MAX_RULES = 8,
};

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static void log_event(const char *event) {
    const char *path = getenv("FAULTS_LOG");
    if (!path)
        return;
    const int fd = REAL(open64)(path, O_WRONLY | O_APPEND | O_CREAT, 0666);
    dprintf(fd, "%s\n", event);
    syscall(SYS_close, fd);
}

static int action_for(const char *event) {
    static atomic_long seen[MAX_RULES];
    log_event(event);
    const char *rule = getenv("FAULTS");
    int chosen = 0;
    for (int i = 0; rule && *rule && i < MAX_RULES; i++) {
        const char *colon = strchr(rule, ':');
        char *end;
        const long nth = strtol(colon + 1, &end, 10), action = strtol(end + 1, &end, 10);
        const size_t length = (size_t)(colon - rule);
        if (length == strlen(event) && !strncmp(rule, event, length) && (++seen[i] == nth || !nth))
            chosen = (int)action;
        rule = end + strspn(end, " ");
    }
    if (chosen == STOP)
        raise(SIGSTOP);
    if (chosen > 0)
        errno = chosen;
    return chosen;
}

static bool fails(const char *event) {
    return action_for(event) > 0;
}

static mode_t type_of(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

int open64(const char *path, int flags, ...) {
    const bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
    if (!is_nameless && !(flags & O_CREAT))
        return REAL(open64)(path, flags);
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = va_arg(arguments, mode_t);
    va_end(arguments);
    if (fails(is_nameless ? "create_nameless" : "create_named"))
        return -1;
    const int fd = REAL(open64)(path, flags, mode);
    if (fd >= 0)
        action_for("created");
    return fd;
}

ssize_t pread64(int fd, void *bytes, size_t count, off64_t offset) {
    const bool is_input = (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY;
    return fails(is_input ? "read" : "read_back") ? -1 : REAL(pread64)(fd, bytes, count, offset);
}

ssize_t pwrite64(int fd, const void *bytes, size_t count, off64_t offset) {
    const int action = action_for("write");
    if (action > 0)
        return -1;
    const ssize_t written =
        REAL(pwrite64)(fd, bytes, action == SHORT ? (count + 1) / 2 : count, offset);
    const char *tag = action == GARBLE ? memmem(bytes, count, "GARBLE=", 7) : NULL;
    if (tag && REAL(pwrite64)(fd, "W", 1, offset + (tag - (const char *)bytes)) != 1)
        abort();
    const off64_t flipped = FLIP - action - offset;
    if (action <= FLIP && flipped >= 0 && flipped < written &&
        REAL(pwrite64)(fd, &(char){((const char *)bytes)[flipped] ^ 1}, 1, FLIP - action) != 1)
        abort();
    return written;
}

int close(int fd) {
    const bool is_output = type_of(fd) == S_IFREG && (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
    const int result = REAL(close)(fd);
    return is_output && fails("close") ? -1 : result;
}

int fsync(int fd) {
    return fails(type_of(fd) == S_IFDIR ? "sync_folder" : "sync_file") ? -1 : REAL(fsync)(fd);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    return fails("link") ? -1 : REAL(linkat)(from_folder, from, to_folder, to, flags);
}

int link(const char *from, const char *to) {
    return fails("link") ? -1 : REAL(link)(from, to);
}

static bool is_open(const char *path) {
    struct stat named, opened;
    for (int fd = 0; fd < 100 && stat(path, &named) == 0; fd++)
        if (fstat(fd, &opened) == 0 && opened.st_dev == named.st_dev &&
            opened.st_ino == named.st_ino)
            return true;
    return false;
}

// DIFFER refuses to replace a file that is open, as SMB does.
int rename(const char *from, const char *to) {
    const int action = action_for("rename");
    if (action == DIFFER && is_open(to)) {
        errno = EACCES;
        return -1;
    }
    return action > 0 ? -1 : REAL(rename)(from, to);
}

// DIFFER gives a FLAC file another inode number under its name, as sshfs gives a new link.
int lstat64(const char *path, struct stat64 *status) {
    const int result = fstatat64(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
    if (result == 0 && strstr(path, "in.flac") && action_for("inode") == DIFFER)
        status->st_ino ^= 1u << 30;
    return result;
}

int fchown(int fd, uid_t owner, gid_t group) {
    return fails("chown") ? -1 : REAL(fchown)(fd, owner, group);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags) {
    return fails("rename_new") ? -1 : REAL(renameat2)(from_folder, from, to_folder, to, flags);
}

int unlink(const char *path) {
    return fails("unlink") ? -1 : REAL(unlink)(path);
}

int flock(int fd, int operation) {
    return fails("lock") ? -1 : REAL(flock)(fd, operation);
}

int fchmod(int fd, mode_t mode) {
    return fails("chmod") ? -1 : REAL(fchmod)(fd, mode);
}

int fsetxattr(int fd, const char *name, const void *value, size_t bytes, int flags) {
    return fails("set_xattr") ? -1 : REAL(fsetxattr)(fd, name, value, bytes, flags);
}

// Where the input is not FLAC, only verification needs a decoder.
void *FLAC__stream_decoder_new(void);
void *FLAC__stream_decoder_new(void) {
    return fails("decoder") ? NULL : REAL(FLAC__stream_decoder_new)();
}
