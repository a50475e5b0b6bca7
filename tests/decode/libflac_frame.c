#include "libflac_frame.h"

#include <FLAC/stream_decoder.h>

#include "base/bytes.h"
#include "check.h"
#include "pcm/sample.h"

enum { HEAD_BYTES = 42 }; // "fLaC" and STREAMINFO

struct hearing {
    const struct decode_job *job;
    uint32_t n;
    bool compares;
    uint8_t head[HEAD_BYTES];
    size_t position;

    bool is_over, is_accepted, is_legal;
    uint32_t length;
};

static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder *decoder, FLAC__byte *buffer,
                                             size_t *bytes, void *user) {
    (void)decoder;
    struct hearing *hearing = user;
    const struct coded_frame *frame = &hearing->job->frames[hearing->n];
    const size_t at = hearing->position;
    const bool in_head = at < HEAD_BYTES;
    *bytes = LESSER(*bytes, HEAD_BYTES + (in_head ? 0 : frame->bytes) - at);
    if (hearing->is_over || !*bytes)
        return FLAC__STREAM_DECODER_READ_STATUS_ABORT;
    memcpy(buffer,
           in_head ? hearing->head + at
                   : hearing->job->flac.bytes + frame->offset + at - HEAD_BYTES,
           *bytes);
    hearing->position += *bytes;
    return FLAC__STREAM_DECODER_READ_STATUS_CONTINUE;
}

static FLAC__StreamDecoderTellStatus on_tell(const FLAC__StreamDecoder *decoder,
                                             FLAC__uint64 *position, void *user) {
    (void)decoder;
    *position = ((const struct hearing *)user)->position;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static uint32_t bytes_read(const FLAC__StreamDecoder *decoder) {
    FLAC__uint64 position;
    CHECK(FLAC__stream_decoder_get_decode_position(decoder, &position));
    return (uint32_t)(position - HEAD_BYTES);
}

static bool fits(int64_t sample, uint32_t bits) {
    return sample >> (bits - 1) == 0 || sample >> (bits - 1) == -1;
}

// A predicted subframe's samples, without their wasted bits. False if it is not legal.
static bool predict_exactly(const FLAC__Subframe *subframe, uint32_t count, int64_t *samples) {
    static const int32_t polynomials[5][4] = {{0}, {1}, {2, -1}, {3, -3, 1}, {4, -6, 4, -1}};
    const FLAC__Subframe_LPC *lpc = &subframe->data.lpc;
    const FLAC__Subframe_Fixed *fixed = &subframe->data.fixed;
    const bool is_lpc = subframe->type == FLAC__SUBFRAME_TYPE_LPC;
    const uint32_t order = is_lpc ? lpc->order : fixed->order;
    const int32_t *weights = is_lpc ? lpc->qlp_coeff : polynomials[order];
    const int32_t *residual = is_lpc ? lpc->residual : fixed->residual;
    for (uint32_t i = 0; i < order; i++)
        samples[i] = is_lpc ? lpc->warmup[i] : fixed->warmup[i];
    for (uint32_t i = order; i < count; i++) {
        int64_t sum = 0;
        for (uint32_t j = 0; j < order; j++)
            sum += weights[j] * samples[i - 1 - j];
        samples[i] = residual[i - order] + (sum >> (is_lpc ? lpc->quantization_level : 0));
        if (residual[i - order] == INT32_MIN || !fits(samples[i], 33 - subframe->wasted_bits))
            return false;
    }
    return true;
}

static int64_t verbatim_sample(const FLAC__Subframe_Verbatim *verbatim, uint32_t i) {
#if FLAC_API_VERSION_CURRENT >= 12
    return verbatim->data_type == FLAC__VERBATIM_SUBFRAME_DATA_TYPE_INT64 ? verbatim->data.int64[i]
                                                                          : verbatim->data.int32[i];
#else
    return verbatim->data[i];
#endif
}

static bool restore_exactly(const FLAC__Subframe *subframe, uint32_t count, int64_t *samples) {
    const bool is_constant = subframe->type == FLAC__SUBFRAME_TYPE_CONSTANT;
    if (is_constant || subframe->type == FLAC__SUBFRAME_TYPE_VERBATIM)
        for (uint32_t i = 0; i < count; i++)
            samples[i] = is_constant ? subframe->data.constant.value
                                     : verbatim_sample(&subframe->data.verbatim, i);
    else if (!predict_exactly(subframe, count, samples))
        return false;
    for (uint32_t i = 0; i < count; i++)
        samples[i] *= INT64_C(1) << subframe->wasted_bits;
    return true;
}

static void unmix_exactly(FLAC__ChannelAssignment mode, int64_t *first, int64_t *second) {
    if (mode == FLAC__CHANNEL_ASSIGNMENT_LEFT_SIDE) {
        *second = *first - *second;
    } else if (mode == FLAC__CHANNEL_ASSIGNMENT_RIGHT_SIDE) {
        *first += *second;
    } else {
        const int64_t side = *second, sum = 2 * *first + (side & 1);
        *first = (sum + side) / 2;
        *second = (sum - side) / 2;
    }
}

static bool is_legal(const FLAC__Frame *frame) {
    const FLAC__FrameHeader *header = &frame->header;
    const uint32_t count = header->blocksize;
    int64_t *planes = calloc((size_t)count * header->channels, sizeof *planes);
    CHECK(planes);
    bool legal = true;
    for (uint32_t c = 0; legal && c < header->channels; c++)
        legal = restore_exactly(&frame->subframes[c], count, planes + c * count);
    for (uint32_t i = 0; legal && header->channel_assignment && i < count; i++)
        unmix_exactly(header->channel_assignment, &planes[i], &planes[count + i]);
    for (uint32_t i = 0; legal && i < count * header->channels; i++)
        legal = fits(planes[i], header->bits_per_sample);
    free(planes);
    return legal;
}

static void compare_samples(const struct decode_job *job, uint32_t n,
                            const FLAC__int32 *const channels[]) {
    const struct coded_frame *frame = &job->frames[n];
    const uint32_t width = VALUE_BYTES(job->format);
    const uint8_t *pcm = job->pcm.bytes + frame->pcm_offset;
    for (uint32_t i = frame->skipped; i < frame->skipped + frame->kept; i++)
        for (uint32_t c = 0; c < job->format.channels; c++, pcm += width)
            CHECK_THAT(load_value(pcm, width) == channels[c][i],
                       "frame %u, channel %u, sample %u is %d, and libFLAC's is %d", n, c, i,
                       load_value(pcm, width), channels[c][i]);
}

static FLAC__StreamDecoderWriteStatus on_frame(const FLAC__StreamDecoder *decoder,
                                               const FLAC__Frame *frame,
                                               const FLAC__int32 *const channels[], void *user) {
    struct hearing *hearing = user;
    if (!hearing->is_over) {
        hearing->is_over = hearing->is_accepted = true;
        hearing->length = bytes_read(decoder);
        hearing->is_legal = hearing->compares && is_legal(frame);
        if (hearing->is_legal && frame_is_sound(hearing->job->verdicts[hearing->n]))
            compare_samples(hearing->job, hearing->n, channels);
    }
    return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
}

static void on_error(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                     void *user) {
    struct hearing *hearing = user;
    if (!hearing->is_over && status == FLAC__STREAM_DECODER_ERROR_STATUS_FRAME_CRC_MISMATCH)
        hearing->length = bytes_read(decoder);
    hearing->is_over = true;
}

static struct hearing hear(const struct decode_job *job, uint32_t n, bool compares) {
    struct hearing hearing = {.job = job, .n = n, .compares = compares};
    const struct audio_format format = job->format;
    uint8_t *next = store_bytes(hearing.head, "fLaC\x80\0\0\x22\0\x10\xFF\xFF\0\0\0\0\0\0", 18);
    store_be(next, format.sample_rate << 12 | (format.channels - 1) << 9 | (format.bits - 1) << 4,
             4);
    FLAC__StreamDecoder *decoder = FLAC__stream_decoder_new();
    CHECK(decoder && FLAC__stream_decoder_init_stream(decoder, on_read, NULL, on_tell, NULL, NULL,
                                                      on_frame, NULL, on_error, &hearing) ==
                         FLAC__STREAM_DECODER_INIT_STATUS_OK);
    FLAC__stream_decoder_process_until_end_of_stream(decoder);
    FLAC__stream_decoder_delete(decoder);
    return hearing;
}

uint32_t libflac_frame_length(const struct decode_job *job, uint32_t n) {
    return hear(job, n, false).length;
}

void check_with_libflac(const struct decode_job *job, uint32_t n) {
    const struct hearing hearing = hear(job, n, true);
    const uint32_t verdict = job->verdicts[n];
    CHECK_THAT(hearing.is_legal ? verdict == hearing.length : !frame_is_sound(verdict),
               "frame %u has the verdict %u, and libFLAC %s it, with a length of %u", n, verdict,
               hearing.is_accepted ? "accepts" : "refuses", hearing.length);
}
