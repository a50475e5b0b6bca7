// An unusual stream from the tests' writer, edited as the input says. libFLAC must agree on every
// frame that is taken, a file and a pipe must give the same audio, and so must any seek.
#include "decode/frame_writer.h"
#include "decode/libflac.h"
#include "fuzz.h"
#include "streams/opened.h"

enum { MAX_BYTES = 60000 }; // so that a pipe holds them all
enum { MAX_PCM_BYTES = 1 << 20, MAX_EDITS = 8, COUNT_START = 22, MD5_START = 26 };
enum edit {
    SET_BYTE,
    SET_BYTE_AND_MEND,
    REMOVE,
    REPEAT,
    CUT,
    FORGET_COUNT,
    FORGET_MD5,
    EDIT_COUNT
};

static uint8_t flac[2 * MAX_BYTES];

// Returns the new size.
static size_t edit(struct draws *draws, const struct written_stream *stream, size_t bytes) {
    const enum edit kind = draw(draws, 1) % EDIT_COUNT;
    const struct coded_frame frame = stream->frames[draw(draws, 1) % stream->recipe.frame_count];
    const size_t at = frame.offset + draw(draws, 2) % frame.bytes;
    const uint32_t number = draw(draws, 1);
    if (at >= bytes)
        return bytes;
    const size_t run = LESSER(number ? number : frame.bytes, bytes - at);
    switch (kind) {
    case REMOVE:
        memmove(flac + at, flac + at + run, bytes - at - run);
        return bytes - run;
    case REPEAT:
        memmove(flac + at + run, flac + at, bytes - at);
        return LESSER(bytes + run, MAX_BYTES);
    case CUT:
        return at;
    case FORGET_COUNT:
    case FORGET_MD5:
        memset(flac + (kind == FORGET_MD5 ? MD5_START : COUNT_START), 0,
               kind == FORGET_MD5 ? MD5_BYTES : MD5_START - COUNT_START);
        return bytes;
    default:
        flac[at] = (uint8_t)number;
        if (kind == SET_BYTE_AND_MEND)
            mend_frame_crc(flac + frame.offset, frame.bytes);
        return bytes;
    }
}

struct reading {
    bool is_sound;
    size_t samples;
    uint8_t pcm[MAX_PCM_BYTES];
};

static void read_all(struct input *input, struct reading *reading) {
    const size_t room = MAX_PCM_BYTES / SAMPLE_BYTES(input_facts(input)->format);
    struct failure failure = {0};
    reading->is_sound = input_read(input, 0, room, reading->pcm, &reading->samples, &failure) &&
                        input_finish(input, &failure) && reading->samples < room;
    CHECK_THAT(failure.status != FLACUDA_ERROR_VERIFY && failure.status != FLACUDA_ERROR_IO, "%s",
               failure.message);
}

static void read_stream(size_t bytes, bool through_pipe, bool lists_damage, uint32_t start,
                        struct reading *reading) {
    const struct input_options options = {.is_test = true,
                                          .asks_libflac = LIBFLAC_ALWAYS,
                                          .on_damage =
                                              lists_damage ? DAMAGE_IS_LISTED : DAMAGE_FAILS};
    int ends[2];
    if (through_pipe)
        CHECK(pipe(ends) == 0);
    else
        ends[0] = ends[1] = memfd_create("flac", 0);
    CHECK(write(ends[1], flac, bytes) == (ssize_t)bytes && (!through_pipe || !close(ends[1])));
    struct input *input = input_open((struct file){ends[0]}, &options, &(struct failure){0});
    reading->is_sound = false;
    if (input)
        read_all(input, reading);
    // A seek goes by the frames' numbers. Without an MD5, nothing shows that those are in order.
    if (reading->is_sound && !through_pipe && start < reading->samples &&
        input_facts(input)->flac.health.state == FLACUDA_HEALTH_SOUND)
        check_read(input, start, LESSER(reading->samples - start, 100), reading->pcm);
    input_close(input);
    close(ends[0]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct reading by_file, by_pipe;
    struct draws draws = {data, size};
    struct stream_recipe recipe = {.seed = draw(&draws, 2)};
    recipe.block = FLAC_MIN_BLOCK + draw(&draws, 1) % 64;
    recipe.frame_count = 1 + draw(&draws, 1) % 12;
    const uint32_t start = draw(&draws, 2) % 1024;
    struct written_stream stream = write_stream(recipe);
    size_t bytes = stream.flac_bytes;
    if (bytes <= MAX_BYTES && stream.recipe.format.bits <= LIBFLAC_MAX_BITS) {
        memcpy(flac, stream.flac, bytes);
        for (unsigned i = 0; i < MAX_EDITS && draws.size; i++)
            bytes = edit(&draws, &stream, bytes);
        read_stream(bytes, false, start & 1, start, &by_file);
        read_stream(bytes, true, start & 2, start, &by_pipe);
        CHECK(by_file.is_sound || bytes != stream.flac_bytes ||
              memcmp(flac, stream.flac, bytes) != 0);
        CHECK(by_file.is_sound == by_pipe.is_sound);
        CHECK(!by_file.is_sound ||
              (by_file.samples == by_pipe.samples &&
               memcmp(by_file.pcm, by_pipe.pcm,
                      by_file.samples * SAMPLE_BYTES(stream.recipe.format)) == 0));
    }
    free_written_stream(&stream);
    return 0;
}
