// Any subframes behind a legal header, with the CRC mended. Every variant of the CPU's decoder must
// give libFLAC's verdict and samples, except where libflac_frame.h says that libFLAC is too lax.
#include "decode/libflac.h"
#include "decoders.h"
#include "format/frame.h"
#include "fuzz.h"
#include "libflac_frame.h"
#include "mending.h"

enum { MAX_FRAMES = 6, USUAL_MAX_BLOCK = 1024 };

// Takes a frame's mode, samples, clipping and length, and then its subframes.
static struct coded_frame draw_frame(struct draws *draws, struct decode_job *job) {
    const enum stereo_mode mode = draw(draws, 1) % (job->format.channels == 2 ? 4 : 1);
    const uint32_t size = draw(draws, 2);
    struct coded_frame frame = {.offset = job->flac_bytes, .pcm_offset = job->pcm_bytes};
    frame.samples = size >> 8 == 0xFF ? size : size % USUAL_MAX_BLOCK + 1;
    frame.skipped = draw(draws, 1) % frame.samples;
    frame.kept = frame.samples - frame.skipped;
    frame.kept -= draw(draws, 1) % frame.kept;

    uint8_t *bytes = job->flac.bytes + frame.offset;
    frame.bytes = frame_write_header(bytes, job->format, 0, 0, frame.samples, mode);
    for (uint32_t length = draw(draws, 2); length && draws->size; length--)
        bytes[frame.bytes++] = (uint8_t)draw(draws, 1);
    job->flac_bytes += frame.bytes;
    job->pcm_bytes += frame.kept * SAMPLE_BYTES(job->format);
    return frame;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct draws draws = {data, size};
    struct coded_frame frames[MAX_FRAMES];
    uint32_t verdicts[MAX_FRAMES];
    struct decode_job job = {.format.sample_rate = 44100, .frames = frames, .verdicts = verdicts};
    job.format.channels = 1 + draw(&draws, 1) % FLAC_MAX_CHANNELS;
    job.format.bits = FLAC_MIN_BITS + draw(&draws, 1) % (LIBFLAC_MAX_BITS - FLAC_MIN_BITS + 1);
    uint8_t *roomy = job.flac.bytes = malloc(size + MAX_FRAMES * FRAME_MAX_HEADER_BYTES);
    CHECK(roomy);
    do
        frames[job.frame_count++] = draw_frame(&draws, &job);
    while (draws.size && job.frame_count < MAX_FRAMES);
    // To the byte, so that the sanitizer sees a read past the end.
    CHECK((job.flac.bytes = realloc(roomy, job.flac_bytes)));
    CHECK((job.pcm.bytes = malloc(job.pcm_bytes)));

    for (uint32_t n = 0; n < job.frame_count; n++)
        mend_where_it_ends(&job, n);
    decode_on_each(&job);
    for (uint32_t n = 0; n < job.frame_count; n++)
        check_with_libflac(&job, n);
    free(job.flac.bytes);
    free(job.pcm.bytes);
    return 0;
}
