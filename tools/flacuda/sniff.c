#include "sniff.h"

#include <fcntl.h>
#include <sndfile.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "paths.h"

// libsndfile takes two things for audio too readily.
static bool is_false_friend(const char *path, int fd) {
    unsigned char head[256] = {0};
    if (pread(fd, head, sizeof head, 0) <= 0)
        return true;
    // Any matrix would pass. Programs that write audio put its rate first, under this name.
    if (strncasecmp(extension_of(path), ".mat", strlen(".mat")) == 0)
        return !memmem(head, sizeof head, "samplerate", strlen("samplerate"));
    // What starts with this byte would pass for MPEG, as UTF-16 text does.
    return head[0] == 0xFF;
}

static bool is_known_to_libsndfile(int fd) {
    SNDFILE *file = sf_open_fd(fd, SFM_READ, &(SF_INFO){0}, SF_TRUE);
    if (!file)
        return sf_error(NULL) != SF_ERR_UNRECOGNISED_FORMAT;
    sf_close(file);
    return true;
}

bool seems_to_be_audio(const char *path) {
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    if (!is_false_friend(path, fd))
        return is_known_to_libsndfile(fd); // which closes it
    close(fd);
    return false;
}
