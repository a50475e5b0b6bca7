// Legal frames decode to the writer's PCM on every instruction set, and libFLAC agrees.
#include <string.h>

#include "check.h"
#include "decode.h"
#include "decode/cpu/decoder.h"
#include "decode/libflac.h"
#include "frame_writer.h"
#include "pcm/sample.h"

static void check_with_libflac(const struct written_stream *stream) {
    const uint32_t width = VALUE_BYTES(stream->recipe.format);
    const struct decoded decoded = decode_flac(stream->flac, stream->flac_bytes);
    CHECK(decoded.samples == stream->samples);
    for (size_t i = 0; i < stream->pcm_bytes / width; i++)
        CHECK(decoded.values[i] == load_value(stream->pcm + i * width, width));
    free(decoded.values);
}

int main(void) {
    struct cpu_decoder *decoder = cpu_decoder_create(best_isa());
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct written_stream stream = write_stream((struct stream_recipe){.seed = seed});
        if (stream.recipe.format.bits <= LIBFLAC_MAX_BITS)
            check_with_libflac(&stream);
        uint32_t *verdicts = calloc(stream.recipe.frame_count, sizeof *verdicts);
        struct decode_job job = job_for_stream(&stream, verdicts, malloc(stream.pcm_bytes));
        struct failure failure;
        CHECK(cpu_decode(decoder, &job, &failure));
        for (uint32_t n = 0; n < job.frame_count; n++)
            CHECK_THAT(verdicts[n] == stream.frames[n].bytes, "seed %d, frame %u", (int)seed, n);
        CHECK_THAT(memcmp(job.pcm.bytes, stream.pcm, stream.pcm_bytes) == 0, "seed %d", (int)seed);
        free(job.pcm.bytes);
        free(verdicts);
        free_written_stream(&stream);
    }
    cpu_decoder_destroy(decoder);
}
