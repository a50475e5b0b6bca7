// Seeded frames that are cut or changed get the right verdicts, and do not harm their neighbours.
#include <string.h>

#include "check.h"
#include "decode/libflac.h"
#include "decoders.h"
#include "format/frame_header.h"
#include "frame_writer.h"
#include "libflac_frame.h"
#include "mending.h"
#include "testdata/signals.h"

enum { STREAMS = 250, FRAMES = 20 };

struct trial {
    struct written_stream stream;
    struct decode_job job;
    uint32_t verdicts[FRAMES];
    bool is_harmed[FRAMES];
    uint64_t dice;
};

static void begin_trial(struct trial *trial, uint64_t seed) {
    static const uint32_t blocks[] = {16, 48, 64, 100, 256};
    trial->dice = seed;
    trial->stream = write_stream((struct stream_recipe){
        .seed = seed, .block = blocks[seed % COUNT_OF(blocks)], .frame_count = FRAMES});
    trial->job = job_for_stream(&trial->stream, trial->verdicts, malloc(trial->stream.pcm_bytes));
    for (uint32_t n = 0; n < FRAMES; n++)
        trial->is_harmed[n] = dice_between(&trial->dice, 0, 3);
}

static void end_trial(struct trial *trial) {
    for (uint32_t n = 0; n < FRAMES; n++) {
        const struct coded_frame *frame = &trial->stream.frames[n];
        CHECK(trial->is_harmed[n] || (trial->verdicts[n] == frame->bytes &&
                                      memcmp(trial->job.pcm.bytes + frame->pcm_offset,
                                             trial->stream.pcm + frame->pcm_offset,
                                             frame->kept * SAMPLE_BYTES(trial->job.format)) == 0));
    }
    free(trial->job.pcm.bytes);
    free_written_stream(&trial->stream);
}

// A place after the header. The first and the last few bytes are the likeliest.
static uint32_t draw_place(struct trial *trial, uint32_t n) {
    const struct coded_frame *frame = &trial->stream.frames[n];
    struct frame_header header;
    CHECK(frame_read_header(trial->stream.flac + frame->offset, frame->bytes, &header));
    const uint32_t last = frame->bytes - 1, most = last - header.bytes;
    const uint32_t reach = dice_between(&trial->dice, 0, 1) ? most : LESSER(most, 10);
    const uint32_t distance = dice_between(&trial->dice, 0, reach);
    return dice_between(&trial->dice, 0, 1) ? header.bytes + distance : last - distance;
}

// The rest of each frame lies just past its cut, but that of the last is not there to be read.
static void check_cuts(uint64_t seed) {
    struct trial trial;
    begin_trial(&trial, seed);
    for (uint32_t n = 0; n < FRAMES; n++)
        if (trial.is_harmed[n])
            trial.stream.frames[n].bytes = draw_place(&trial, n);
    const struct coded_frame *last = &trial.stream.frames[FRAMES - 1];
    trial.job.flac_bytes = last->offset + last->bytes;
    CHECK((trial.job.flac.bytes = realloc(trial.stream.flac, trial.job.flac_bytes)));
    trial.stream.flac = trial.job.flac.bytes;
    decode_on_each(&trial.job);
    for (uint32_t n = 0; n < FRAMES; n++)
        CHECK_THAT(!trial.is_harmed[n] || trial.verdicts[n] == FRAME_IS_CUT, "seed %d, frame %u",
                   (int)seed, n);
    end_trial(&trial);
}

// Flips a bit, or clears or sets a few bytes.
static void harm(struct trial *trial, uint32_t n) {
    const uint32_t place = draw_place(trial, n), how = dice_between(&trial->dice, 0, 9);
    const struct coded_frame *frame = &trial->stream.frames[n];
    uint8_t *bytes = trial->stream.flac + frame->offset + place;
    if (how < 8)
        *bytes ^= 1 << how;
    else
        memset(bytes, how == 8 ? 0 : 0xFF,
               dice_between(&trial->dice, 1, LESSER(12, frame->bytes - place)));
}

// Returns how many of the changed frames are sound.
static uint32_t check_changes(uint64_t seed, bool mends) {
    struct trial trial;
    begin_trial(&trial, seed);
    for (uint32_t n = 0; n < FRAMES; n++) {
        if (trial.is_harmed[n])
            harm(&trial, n);
        if (trial.is_harmed[n] && mends)
            mend_where_it_ends(&trial.job, n);
    }
    decode_on_each(&trial.job);
    uint32_t sound = 0;
    for (uint32_t n = 0; n < FRAMES; n++) {
        check_with_libflac(&trial.job, n);
        sound += trial.is_harmed[n] && frame_is_sound(trial.verdicts[n]);
    }
    end_trial(&trial);
    return sound;
}

int main(void) {
    for (uint64_t seed = 0; seed < STREAMS; seed++)
        check_cuts(seed);
    if ((int)LIBFLAC_MAX_BITS < (int)FLAC_MAX_BITS) {
        puts("libFLAC before 1.4 is too lax to judge changed frames");
        return EXIT_SKIPPED;
    }
    uint32_t sound = 0, sound_if_mended = 0;
    for (uint64_t seed = 0; seed < STREAMS; seed++) {
        sound += check_changes(seed, false);
        sound_if_mended += check_changes(seed, true);
    }
    CHECK_THAT(sound < STREAMS && sound_if_mended > STREAMS * FRAMES / 4,
               "%u changed frames are sound, and %u if mended", sound, sound_if_mended);
}
