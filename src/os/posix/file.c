#include "os/file.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/portable.h"
#include "os/posix/posix.h"

enum { READING_FLAGS = O_RDONLY | O_NOCTTY | O_CLOEXEC };

struct file file_standard_input(void) {
    return (struct file){STDIN_FILENO};
}

struct file file_standard_output(void) {
    return (struct file){STDOUT_FILENO};
}

struct file file_open(const char *path) {
    return (struct file){open(path, READING_FLAGS | O_NONBLOCK)};
}

struct file file_open_waiting(const char *path) {
    return (struct file){open(path, READING_FLAGS)};
}

void file_close(struct file *file) {
    if (file_is_open(*file))
        close(descriptor_of(*file));
    *file = NO_FILE;
}

// The limit is on a descriptor's number, so this counts the unused numbers below it.
unsigned count_free_descriptors(unsigned enough) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return enough;
    const int end = (int)LESSER(limit.rlim_cur, INT_MAX);
    unsigned count = 0;
    for (int fd = 0; fd < end && count < enough; fd++)
        count += fcntl(fd, F_GETFD) < 0;
    return count;
}

bool file_read_at(struct file file, uint64_t offset, void *bytes, size_t count,
                  struct failure *failure) {
    for (size_t done = 0; done < count;) {
        const ssize_t got = pread(descriptor_of(file), (uint8_t *)bytes + done, count - done,
                                  (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0)
            return fail(failure, FLACUDA_ERROR_IO, "the file shrank while it was being read");
        else if (errno != EINTR)
            return fail_os(failure, "cannot read");
    }
    return true;
}

bool file_write_at(struct file file, uint64_t offset, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t written = pwrite(descriptor_of(file), (const uint8_t *)bytes + done,
                                       count - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR)
            return false;
        done += (size_t)GREATER(written, 0);
    }
    return true;
}

bool file_get_position(struct file file, uint64_t *position) {
    const off_t found = lseek(descriptor_of(file), 0, SEEK_CUR);
    if (found >= 0)
        *position = (uint64_t)found;
    return found >= 0;
}

void file_set_position(struct file file, uint64_t position) {
    lseek(descriptor_of(file), (off_t)position, SEEK_SET);
}

bool file_appends(struct file file) {
    return fcntl(descriptor_of(file), F_GETFL) & O_APPEND;
}

bool file_truncate(struct file file, uint64_t bytes) {
    return ftruncate(descriptor_of(file), (off_t)bytes) == 0;
}

// Such errors come out when a descriptor is closed. Closing a copy leaves the file open and locked.
bool file_check_writes(struct file file) {
    const int copy = fcntl(descriptor_of(file), F_DUPFD_CLOEXEC, 0);
    return copy >= 0 && close(copy) == 0;
}

bool file_sync(struct file file) {
    const int fd = descriptor_of(file);
    if (fsync(fd) != 0)
        return false;
    posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
    posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL);
    return true;
}
