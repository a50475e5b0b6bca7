#include "decode/cpu/decoder.h"

#include <fenv.h>
#include <stdlib.h>

#include "base/arena.h"
#include "decode/cpu/batch.h"
#include "format/frame_header.h"

// What the largest frame needs, and so what a batch of smaller ones may have.
enum { SCRATCH_MAX_BYTES = FLAC_MAX_CHANNELS * (4 * (FLAC_MAX_BLOCK + 1) + ARENA_ALIGNMENT) };

struct cpu_decoder {
    enum isa isa;
    void *scratch;
    size_t scratch_bytes;
    struct batch batch;
};

struct cpu_decoder *cpu_decoder_create(enum isa isa) {
    struct cpu_decoder *decoder = calloc(1, sizeof *decoder);
    if (decoder)
        decoder->isa = isa;
    return decoder;
}

void cpu_decoder_destroy(struct cpu_decoder *decoder) {
    if (decoder)
        free(decoder->scratch);
    free(decoder);
}

static uint32_t most_in_batch(struct audio_format format) {
    return LESSER(BATCH_MAX_FRAMES, BATCH_MAX_CHANNELS / format.channels);
}

size_t cpu_decoder_bytes(struct audio_format format, uint32_t block) {
    const size_t values = (size_t)most_in_batch(format) * format.channels * block;
    return LESSER(values * sizeof(int32_t), SCRATCH_MAX_BYTES);
}

static void lay_out_planes(struct batch_frame *frame, struct audio_format format,
                           struct arena *arena) {
    const uint32_t count = frame->coded->samples;
    for (uint32_t c = 0; c < format.channels; c++) {
        struct channel *channel = &frame->channels[c];
        const bool is_wide = subframe_depth(format.bits, frame->mode, c) > FLAC_MAX_BITS;
        channel->count = count;
        // The gap keeps planes whose size is a power of two out of each other's cache sets.
        arena_take(arena, 1, ARENA_ALIGNMENT);
        channel->values = arena_take(arena, count, sizeof *channel->values);
        channel->wide = is_wide ? arena_take(arena, count, sizeof *channel->wide) : NULL;
    }
}

static struct batch_frame open_frame(const struct decode_job *job, uint32_t index,
                                     struct channel *channels) {
    const struct coded_frame *coded = &job->frames[index];
    const uint8_t *bytes = job->flac.bytes + coded->offset;
    struct frame_header header = {0};
    frame_read_header(bytes, coded->bytes, &header);
    return (struct batch_frame){.coded = coded,
                                .bytes = bytes,
                                .header_bytes = header.bytes,
                                .mode = header.mode,
                                .channels = channels};
}

// Takes as many frames from `first` on as suit one batch, and returns the scratch that they need.
static size_t gather_batch(struct batch *batch, const struct decode_job *job, uint32_t first) {
    const uint32_t channels = job->format.channels;
    const uint32_t most = most_in_batch(job->format);
    const uint32_t left = job->frame_count - first, count = LESSER(left, most);
    struct arena arena = {0};
    size_t needed = 0;
    batch->format = job->format;
    for (batch->frame_count = 0; batch->frame_count < count; batch->frame_count++) {
        const uint32_t n = batch->frame_count;
        batch->frames[n] = open_frame(job, first + n, &batch->channels[n * channels]);
        lay_out_planes(&batch->frames[n], job->format, &arena);
        if (arena.used > SCRATCH_MAX_BYTES)
            break;
        needed = arena.used;
    }
    return needed;
}

static bool provide_scratch(struct cpu_decoder *decoder, size_t bytes) {
    if (bytes > decoder->scratch_bytes) {
        free(decoder->scratch);
        decoder->scratch = malloc(bytes + ARENA_ALIGNMENT);
        decoder->scratch_bytes = decoder->scratch ? bytes : 0;
    }
    struct batch *batch = &decoder->batch;
    struct arena arena = {.base = ROUND_UP((uintptr_t)decoder->scratch, ARENA_ALIGNMENT)};
    for (uint32_t n = 0; n < batch->frame_count; n++)
        lay_out_planes(&batch->frames[n], batch->format, &arena);
    return decoder->scratch;
}

static void decode_batch(enum isa isa, struct batch *batch, uint8_t *pcm) {
#ifdef __x86_64__
    if (isa != ISA_PLAIN) {
        (isa == ISA_AVX512 ? decode_batch_avx512 : decode_batch_avx2)(batch, pcm);
        return;
    }
#endif
    (void)isa;
    decode_batch_plain(batch, pcm);
}

static bool decode_batches(struct cpu_decoder *decoder, struct decode_job *job) {
    struct batch *batch = &decoder->batch;
    for (uint32_t first = 0; first < job->frame_count; first += batch->frame_count) {
        if (!provide_scratch(decoder, gather_batch(batch, job, first)))
            return false;
        decode_batch(decoder->isa, batch, job->pcm.bytes);
        for (uint32_t n = 0; n < batch->frame_count; n++)
            job->verdicts[first + n] = batch->frames[n].verdict;
    }
    return true;
}

bool cpu_decode(struct cpu_decoder *decoder, struct decode_job *job, struct failure *failure) {
    // The caller's rounding mode or traps must not reach the lanes.
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    const bool had_memory = decode_batches(decoder, job);
    fesetenv(&callers);
    return had_memory || fail_out_of_memory(failure);
}
