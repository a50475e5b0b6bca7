// libFLAC at its best on a batch of 16-bit mono clips, memory to memory, for bench_clips.py:
// an encoder to each thread, reused from clip to clip, with the MD5 patched into each header.
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

#include <FLAC/stream_encoder.h>

#include "threads.h"

enum { LEVEL = 5, PIECE_SAMPLES = 4096 };

struct batch {
    const int16_t *pcm;
    size_t clips, samples;
    uint32_t rate;
    uint8_t *output;
    size_t capacity; // for each clip
    uint64_t *sizes;
    atomic_size_t next;
    atomic_bool failed;
};

struct output {
    uint8_t *bytes;
    size_t capacity, position, size;
};

static FLAC__StreamEncoderWriteStatus on_write(const FLAC__StreamEncoder *encoder,
                                               const FLAC__byte bytes[], size_t count,
                                               uint32_t samples, uint32_t frame, void *user) {
    (void)encoder, (void)samples, (void)frame;
    struct output *output = user;
    if (output->position + count > output->capacity)
        return FLAC__STREAM_ENCODER_WRITE_STATUS_FATAL_ERROR;
    memcpy(output->bytes + output->position, bytes, count);
    output->position += count;
    if (output->position > output->size)
        output->size = output->position;
    return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

static FLAC__StreamEncoderSeekStatus on_seek(const FLAC__StreamEncoder *encoder,
                                             FLAC__uint64 position, void *user) {
    (void)encoder;
    ((struct output *)user)->position = position;
    return FLAC__STREAM_ENCODER_SEEK_STATUS_OK;
}

static FLAC__StreamEncoderTellStatus on_tell(const FLAC__StreamEncoder *encoder,
                                             FLAC__uint64 *position, void *user) {
    (void)encoder;
    *position = ((struct output *)user)->position;
    return FLAC__STREAM_ENCODER_TELL_STATUS_OK;
}

static bool encode_clip(FLAC__StreamEncoder *encoder, struct batch *batch, size_t clip) {
    struct output output = {batch->output + clip * batch->capacity, batch->capacity, 0, 0};
    FLAC__stream_encoder_set_channels(encoder, 1);
    FLAC__stream_encoder_set_bits_per_sample(encoder, 16);
    FLAC__stream_encoder_set_sample_rate(encoder, batch->rate);
    FLAC__stream_encoder_set_compression_level(encoder, LEVEL);
    bool ok = FLAC__stream_encoder_init_stream(encoder, on_write, on_seek, on_tell, NULL,
                                               &output) == FLAC__STREAM_ENCODER_INIT_STATUS_OK;
    const int16_t *pcm = batch->pcm + clip * batch->samples;
    for (size_t left = batch->samples; ok && left;) {
        FLAC__int32 wide[PIECE_SAMPLES];
        uint32_t count = left < PIECE_SAMPLES ? (uint32_t)left : PIECE_SAMPLES;
        for (size_t i = 0; i < count; i++)
            wide[i] = pcm[i];
        ok = FLAC__stream_encoder_process(encoder, (const FLAC__int32 *[]){wide}, count);
        pcm += count;
        left -= count;
    }
    ok = FLAC__stream_encoder_finish(encoder) && ok;
    batch->sizes[clip] = output.size;
    return ok;
}

static void *work(void *shared) {
    struct batch *batch = shared;
    FLAC__StreamEncoder *encoder = FLAC__stream_encoder_new();
    for (size_t clip; (clip = batch->next++) < batch->clips;)
        if (!encoder || !encode_clip(encoder, batch, clip))
            batch->failed = true;
    FLAC__stream_encoder_delete(encoder);
    return NULL;
}

const char *libflac_version(void) {
    return FLAC__VERSION_STRING;
}

bool libflac_encode_batch(const int16_t *pcm, size_t clips, size_t samples, size_t rate,
                          uint8_t *output, size_t capacity, uint64_t *sizes, size_t threads) {
    struct batch batch = {pcm, clips, samples, (uint32_t)rate, output, capacity, sizes, 0, false};
    return run_on_threads(work, &batch, threads) && !batch.failed;
}
