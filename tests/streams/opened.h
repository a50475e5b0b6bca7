// FLAC bytes opened as an input, from a file or from a pipe.
#pragma once

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "container/input.h"

#define CHECK_DONE(call, failure) CHECK_THAT(call, "%s: %s", #call, (failure).message)

struct opened {
    struct input *input;
    int descriptor;
    pid_t sender; // 0 for a file
};

static inline struct opened open_bytes(const uint8_t *flac, size_t bytes, bool through_pipe,
                                       struct input_options options) {
    struct opened opened = {0};
    if (through_pipe) {
        int ends[2];
        CHECK(pipe(ends) == 0 && (opened.sender = fork()) >= 0);
        close(ends[opened.sender != 0]);
        if (!opened.sender)
            _exit(write(ends[1], flac, bytes) != (ssize_t)bytes);
        opened.descriptor = ends[0];
    } else {
        opened.descriptor = memfd_create("flac", 0);
        CHECK(write(opened.descriptor, flac, bytes) == (ssize_t)bytes);
    }
    struct failure failure;
    opened.input = input_open((struct file){opened.descriptor}, &options, &failure);
    CHECK_DONE(opened.input, failure);
    return opened;
}

static inline void close_opened(struct opened opened) {
    input_close(opened.input);
    close(opened.descriptor);
    if (opened.sender)
        waitpid(opened.sender, NULL, 0);
}

// `pcm` is the whole stream's.
static inline void check_read(struct input *input, uint64_t position, size_t samples,
                              const uint8_t *pcm) {
    const size_t sample_bytes = SAMPLE_BYTES(input_facts(input)->format);
    uint8_t *read = malloc(samples * sample_bytes);
    struct failure failure;
    size_t got;
    CHECK_DONE(input_read(input, position, samples, read, &got, &failure), failure);
    CHECK(got == samples && memcmp(read, pcm + position * sample_bytes, got * sample_bytes) == 0);
    free(read);
}
