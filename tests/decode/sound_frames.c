// Legal frames decode to the writer's PCM, whole and in part, and libFLAC agrees with the writer.
#include <fenv.h>
#include <string.h>

#include "check.h"
#include "decode.h"
#include "decode/libflac.h"
#include "decoders.h"
#include "frame_writer.h"
#include "pcm/sample.h"
#include "testdata/signals.h"

static void check_writer_with_libflac(const struct written_stream *stream) {
    const uint32_t width = VALUE_BYTES(stream->recipe.format);
    const struct decoded decoded = decode_flac(stream->flac, stream->flac_bytes);
    CHECK(decoded.samples == stream->samples);
    for (size_t i = 0; i < stream->pcm_bytes / width; i++)
        CHECK(decoded.values[i] == load_value(stream->pcm + i * width, width));
    free(decoded.values);
}

// `frames` are the stream's own, with any clipping and places in the PCM.
static void check_frames(const struct written_stream *stream, const struct coded_frame *frames,
                         size_t pcm_bytes) {
    const size_t sample_bytes = SAMPLE_BYTES(stream->recipe.format);
    uint32_t *verdicts = calloc(stream->recipe.frame_count, sizeof *verdicts);
    struct decode_job job = job_for_stream(stream, verdicts, malloc(pcm_bytes + 1));
    job.frames = frames;
    job.pcm_bytes = pcm_bytes;
    decode_on_each(&job);
    for (uint32_t n = 0; n < job.frame_count; n++) {
        const uint8_t *whole = stream->pcm + stream->frames[n].pcm_offset;
        CHECK_THAT(verdicts[n] == stream->frames[n].bytes &&
                       memcmp(job.pcm.bytes + frames[n].pcm_offset,
                              whole + frames[n].skipped * sample_bytes,
                              frames[n].kept * sample_bytes) == 0,
                   "seed %d, frame %u has the verdict %u", (int)stream->recipe.seed, n,
                   verdicts[n]);
    }
    free(job.pcm.bytes);
    free(verdicts);
}

// Keeps none, some or all of each frame, with gaps between them, and offers bytes past its end.
static void check_clipped(const struct written_stream *stream) {
    uint64_t dice = stream->recipe.seed;
    struct coded_frame *frames = calloc(stream->recipe.frame_count, sizeof *frames);
    CHECK(frames);
    size_t pcm_bytes = 0;
    for (uint32_t n = 0; n < stream->recipe.frame_count; n++) {
        struct coded_frame frame = stream->frames[n];
        frame.bytes = dice_between(&dice, frame.bytes, stream->flac_bytes - frame.offset);
        frame.skipped = dice_between(&dice, 0, 1) * dice_between(&dice, 0, frame.samples - 1);
        const uint32_t rest = frame.samples - frame.skipped;
        const uint32_t choices[] = {0, 1, rest, dice_between(&dice, 1, rest)};
        frame.kept = choices[dice_between(&dice, 0, COUNT_OF(choices) - 1)];
        frame.pcm_offset = pcm_bytes + dice_between(&dice, 0, 5);
        pcm_bytes = frame.pcm_offset + frame.kept * SAMPLE_BYTES(stream->recipe.format);
        frames[n] = frame;
    }
    check_frames(stream, frames, pcm_bytes);
    free(frames);
}

static void check_recipe(struct stream_recipe recipe) {
    struct written_stream stream = write_stream(recipe);
    if (stream.recipe.format.bits <= LIBFLAC_MAX_BITS)
        check_writer_with_libflac(&stream);
    check_frames(&stream, stream.frames, stream.pcm_bytes);
    check_clipped(&stream);
    free_written_stream(&stream);
}

static void check_callers_rounding_is_kept_out(void) {
    CHECK(fesetround(FE_UPWARD) == 0);
    check_recipe((struct stream_recipe){.format = {44100, 2, 16}, .block = 256, .frame_count = 20});
    CHECK(fegetround() == FE_UPWARD && fesetround(FE_TONEAREST) == 0);
}

int main(void) {
    uint64_t seed = 0;
    while (seed < 200)
        check_recipe((struct stream_recipe){.seed = seed++});
    for (uint32_t bits = FLAC_MIN_BITS; bits <= FLAC_MAX_BITS; bits++)
        for (uint32_t channels = 1; channels <= FLAC_MAX_CHANNELS; channels++)
            check_recipe((struct stream_recipe){seed++, {0, channels, bits}, BLOCKING_ANY, 96, 9});
    // These fill the scratch: with one frame, with a wide side, and with lanes.
    check_recipe((struct stream_recipe){seed++, {0, 8, 32}, BLOCKING_FIXED, FLAC_MAX_BLOCK, 2});
    check_recipe((struct stream_recipe){seed++, {0, 2, 32}, BLOCKING_FIXED, FLAC_MAX_BLOCK, 4});
    check_recipe((struct stream_recipe){seed++, {0, 1, 16}, BLOCKING_FIXED, FLAC_MAX_BLOCK, 10});
    check_callers_rounding_is_kept_out();
}
