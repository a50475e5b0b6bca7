// Unusual legal streams are read whole, in parts and through a pipe, and libFLAC agrees.
#include "decode/libflac.h"
#include "frame_writer.h"
#include "opened.h"
#include "testdata/signals.h"

enum { STREAMS = 120, RANGES = 6, COUNT_OFFSET = 22 };

static void read_whole(const struct written_stream *stream, bool through_pipe, uint64_t *dice) {
    const bool has_witness = stream->recipe.format.bits <= LIBFLAC_MAX_BITS;
    const struct input_options options = {.asks_libflac =
                                              has_witness ? LIBFLAC_ALWAYS : LIBFLAC_NEVER};
    const struct opened opened =
        open_bytes(stream->flac, stream->flac_bytes, through_pipe, options);
    for (uint64_t position = 0; position < stream->samples;) {
        const size_t samples = dice_between(dice, 1, (uint32_t)(stream->samples - position));
        check_read(opened.input, position, samples, stream->pcm);
        position += samples;
    }
    struct failure failure;
    CHECK_DONE(input_finish(opened.input, &failure), failure);
    CHECK(input_facts(opened.input)->flac.health.state == FLACUDA_HEALTH_SOUND);
    close_opened(opened);
}

static void read_ranges(const struct written_stream *stream, uint64_t *dice) {
    const struct opened opened =
        open_bytes(stream->flac, stream->flac_bytes, false, (struct input_options){0});
    for (unsigned i = 0; i < RANGES; i++) {
        const uint32_t start = dice_between(dice, 0, (uint32_t)stream->samples - 1);
        const uint32_t most = (uint32_t)stream->samples - start;
        check_read(opened.input, start, dice_between(dice, 1, LESSER(most, 5000)), stream->pcm);
    }
    close_opened(opened);
}

// A seek must not pass through the frames before its target, so it does not even see damage there.
static void test_seeking_jumps(enum blocking blocking) {
    enum { FRAMES = 400 };
    struct written_stream stream = write_stream((struct stream_recipe){
        .seed = 1, .format = {44100, 2, 16}, blocking, .block = 256, .frame_count = FRAMES});
    const struct opened opened =
        open_bytes(stream.flac, stream.flac_bytes, false, (struct input_options){0});
    struct frame_reader *frames;
    struct failure failure;
    const uint64_t target = stream.samples * 3 / 4;
    CHECK_DONE(input_share_frames(opened.input, target, &frames, &failure), failure);
    CHECK(frames->cursor.position <= target && frames->cursor.position + 20 * 256 > target);
    close_opened(opened);
    free_written_stream(&stream);
}

// Hundreds of files may be open in the engine, so none keeps a decoder's memory between its reads.
static void test_open_files_hold_nothing(bool is_cut) {
    struct written_stream stream = write_stream((struct stream_recipe){
        .seed = 1, .format = {44100, 2, 16}, BLOCKING_FIXED, .block = 256, .frame_count = 20});
    const struct opened opened =
        open_bytes(stream.flac, is_cut ? stream.frames[10].offset : stream.flac_bytes, false,
                   (struct input_options){.is_test = true, .asks_libflac = LIBFLAC_ALWAYS});
    struct failure failure;
    CHECK_DONE(input_share_frames(opened.input, 0, &(struct frame_reader *){0}, &failure), failure);
    check_read(opened.input, 0, 1000, stream.pcm);
    const struct frame_reader *frames = input_frame_reader(opened.input);
    CHECK(!frames->verifier && !frames->probe.decoder && !frame_batch_capacity(&frames->batch) &&
          !frames->chain.source->window);
    close_opened(opened);
    free_written_stream(&stream);
}

int main(void) {
    for (uint64_t seed = 1; seed <= STREAMS; seed++) {
        struct written_stream stream = write_stream((struct stream_recipe){.seed = seed});
        uint64_t dice = seed;
        if (seed % 4 == 0)
            memset(stream.flac + COUNT_OFFSET, 0, 4); // the length is unknown
        read_whole(&stream, seed % 3 == 0, &dice);
        read_ranges(&stream, &dice);
        free_written_stream(&stream);
    }
    for (enum blocking blocking = BLOCKING_FIXED; blocking <= BLOCKING_OLD_VARIABLE; blocking++)
        test_seeking_jumps(blocking);
    test_open_files_hold_nothing(false);
    test_open_files_hold_nothing(true);
    return 0;
}
