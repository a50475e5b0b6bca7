#include "reading.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "container/input.h"
#include "os/source.h"

enum { IGNORE_SIZES = 1, NEEDS_LENGTH = 2, KEEP_FOREIGN = 4, SKIP = 8, STRETCH = 16, RAW = 32 };
enum { CHARSET = 64, TRUST = 128 };
enum { READ_SAMPLES = 1000, MAX_SAMPLES = 200 * READ_SAMPLES, PIPE_BYTES = 1 << 20 };

static void put(int fd, const void *bytes, size_t count) {
    CHECK(write(fd, bytes, count) == (ssize_t)count);
}

// A short input never leaves a pipe's end out of sight, so it may be stretched at `split`.
static int make_descriptor(struct draws file, size_t split, bool stretch, bool is_pipe) {
    static uint8_t filler[LOOKAHEAD_BYTES * 3 / 2];
    int ends[2];
    if (is_pipe)
        CHECK(pipe2(ends, O_NONBLOCK) == 0 && fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES) > 0);
    else
        ends[0] = ends[1] = memfd_create("input", 0);
    split = LESSER(split, file.size);
    put(ends[1], file.data, split);
    if (stretch)
        put(ends[1], memset(filler, split ? file.data[split - 1] : 0, sizeof filler),
            sizeof filler);
    put(ends[1], file.data + split, file.size - split);
    if (is_pipe)
        close(ends[1]);
    return ends[0];
}

static bool read_audio(struct input *input, uint64_t start, struct reading *reading,
                       struct failure *failure) {
    const struct input_facts *facts = input_facts(input);
    const struct audio_format format = facts->format;
    CHECK(format.channels >= 1 && format.channels <= FLAC_MAX_CHANNELS);
    CHECK(format.bits >= FLAC_MIN_BITS && format.bits <= FLAC_MAX_BITS);
    CHECK(format.sample_rate >= 1 && format.sample_rate <= FLAC_MAX_SAMPLE_RATE);
    uint8_t *pcm = malloc(READ_SAMPLES * SAMPLE_BYTES(format));
    bool ok = true;
    for (size_t got = READ_SAMPLES; ok && got == READ_SAMPLES && reading->samples < MAX_SAMPLES;) {
        ok = input_read(input, start + reading->samples, READ_SAMPLES, pcm, &got, failure);
        CHECK(got <= READ_SAMPLES);
        reading->samples += got;
        for (size_t i = 0; i < got * SAMPLE_BYTES(format); i += 7)
            reading->checksum = 31 * reading->checksum + pcm[i];
    }
    free(pcm);
    if (ok && !start && facts->samples < MAX_SAMPLES)
        CHECK(reading->samples == facts->samples);
    return ok && input_finish(input, failure);
}

struct reading read_as_input(const uint8_t *data, size_t size, bool through_pipe) {
    struct draws draws = {data, size};
    const uint32_t flags = draw(&draws, 1), number = draw(&draws, 2);
    const flacuda_raw_format raw = {.sample_rate = 8000,
                                    .channels = number & 15,
                                    .bits_per_sample = number >> 4 & 63,
                                    .big_endian = number >> 10 & 1,
                                    .is_unsigned = number >> 11 & 1};
    const struct input_options options = {
        .raw = flags & RAW ? &raw : NULL,
        .charset = flags & CHARSET ? "SHIFT_JIS" : NULL,
        .ignore_chunk_sizes = flags & IGNORE_SIZES,
        .trust_chunk_sizes = flags & TRUST && !(flags & IGNORE_SIZES),
        .trust_frames = flags & TRUST,
        .needs_length = flags & NEEDS_LENGTH,
        .foreign_metadata = flags & KEEP_FOREIGN ? FOREIGN_KEEP_IF_PRESENT : FOREIGN_DROP,
    };
    const int fd = make_descriptor(draws, number, flags & STRETCH, through_pipe);

    struct failure failure = {0};
    struct reading reading = {0};
    struct input *input = input_open((struct file){fd}, &options, &failure);
    if (input && read_audio(input, flags & SKIP ? number : 0, &reading, &failure)) {
        reading.is_clean =
            !input_facts(input)->warnings.count && !(flags & SKIP) && reading.samples < MAX_SAMPLES;
    } else {
        // Reading these descriptors cannot fail, so an I/O error is a reader's own mistake.
        CHECK_THAT(failure.status && failure.status != FLACUDA_ERROR_IO && failure.message[0],
                   "status %d: %s", failure.status, failure.message);
    }
    input_close(input);
    close(fd);
    return reading;
}
