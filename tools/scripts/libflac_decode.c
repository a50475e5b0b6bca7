// libFLAC at its best on a batch of 16-bit mono clips, from memory to floats, for bench_loading.py:
// a decoder to each thread, reused from clip to clip, with the MD5 checked.
#include <stdatomic.h>
#include <string.h>

#include <FLAC/stream_decoder.h>

#include "threads.h"

struct batch {
    const uint8_t *const *flacs;
    const uint64_t *sizes;
    size_t clips, samples;
    float *output;
    atomic_size_t next;
    atomic_bool failed;
};

struct clip {
    const uint8_t *flac;
    size_t bytes_left, samples_left;
    float *output;
    bool is_damaged;
};

static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder *decoder, FLAC__byte bytes[],
                                             size_t *count, void *user) {
    (void)decoder;
    struct clip *clip = user;
    *count = *count < clip->bytes_left ? *count : clip->bytes_left;
    memcpy(bytes, clip->flac, *count);
    clip->flac += *count;
    clip->bytes_left -= *count;
    return *count ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                  : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderWriteStatus on_frame(const FLAC__StreamDecoder *decoder,
                                               const FLAC__Frame *frame,
                                               const FLAC__int32 *const planes[], void *user) {
    (void)decoder;
    struct clip *clip = user;
    const size_t count = frame->header.blocksize;
    if (count > clip->samples_left)
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    for (size_t i = 0; i < count; i++)
        clip->output[i] = (float)planes[0][i] / 32768;
    clip->output += count;
    clip->samples_left -= count;
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void on_error(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                     void *user) {
    (void)decoder, (void)status;
    ((struct clip *)user)->is_damaged = true;
}

static bool decode_clip(FLAC__StreamDecoder *decoder, const struct batch *batch, size_t index) {
    struct clip clip = {batch->flacs[index], batch->sizes[index], batch->samples,
                        batch->output + index * batch->samples, false};
    FLAC__stream_decoder_set_md5_checking(decoder, true);
    const bool ok =
        FLAC__stream_decoder_init_stream(decoder, on_read, NULL, NULL, NULL, NULL, on_frame, NULL,
                                         on_error, &clip) == FLAC__STREAM_DECODER_INIT_STATUS_OK &&
        FLAC__stream_decoder_process_until_end_of_stream(decoder);
    return FLAC__stream_decoder_finish(decoder) && ok && !clip.is_damaged && !clip.samples_left;
}

static void *work(void *shared) {
    struct batch *batch = shared;
    FLAC__StreamDecoder *decoder = FLAC__stream_decoder_new();
    for (size_t clip; (clip = batch->next++) < batch->clips;)
        if (!decoder || !decode_clip(decoder, batch, clip))
            batch->failed = true;
    FLAC__stream_decoder_delete(decoder);
    return NULL;
}

bool libflac_decode_batch(const uint8_t *const *flacs, const uint64_t *sizes, size_t clips,
                          size_t samples, float *output, size_t threads) {
    struct batch batch = {flacs, sizes, clips, samples, output, 0, false};
    return run_on_threads(work, &batch, threads) && !batch.failed;
}
