#include "decode/verify.h"

#include <FLAC/stream_decoder.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "base/view.h"
#include "decode/libflac.h"
#include "format/stream_header.h"
#include "pcm/sample.h"

struct verifier {
    FLAC__StreamDecoder *decoder;

    // libFLAC sees what each call gives it as a stream of its own: a bare header, then the frames.
    uint8_t header[STREAM_HEADER_MIN_BYTES];
    struct view unread_header, unread_frames;
    uint64_t bytes_read;

    // What the next frame must hold.
    struct audio_format format;
    const uint8_t *pcm; // of the samples that are kept
    uint64_t position;
    struct coded_frame frame;
    bool is_ours; // the encoder wrote it, so its number is its position

    bool frame_matched;
    struct failure *failure; // its status stays FLACUDA_OK until something is wrong
};

static bool bad_frame(struct verifier *verifier, const char *problem) {
    if (verifier->failure->status == FLACUDA_OK)
        fail(verifier->failure, FLACUDA_ERROR_VERIFY,
             "verification failed: the frame at sample %" PRIu64 " %s", verifier->position,
             problem);
    return false;
}

static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder *decoder, FLAC__byte *buffer,
                                             size_t *bytes, void *user) {
    (void)decoder;
    struct verifier *verifier = user;
    struct view *unread =
        verifier->unread_header.count ? &verifier->unread_header : &verifier->unread_frames;
    *bytes = LESSER(*bytes, unread->count);
    memcpy(buffer, unread->bytes, *bytes);
    unread->bytes += *bytes;
    unread->count -= *bytes;
    verifier->bytes_read += *bytes;
    return *bytes ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                  : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderTellStatus on_tell(const FLAC__StreamDecoder *decoder,
                                             FLAC__uint64 *offset, void *user) {
    (void)decoder;
    *offset = ((const struct verifier *)user)->bytes_read;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static void on_error(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                     void *user) {
    (void)decoder;
    bad_frame(user, status == FLAC__STREAM_DECODER_ERROR_STATUS_FRAME_CRC_MISMATCH
                        ? "fails its checksum"
                        : "does not decode");
}

// Returns `samples` if all are equal.
PORTABLE uint32_t first_difference(const int32_t *decoded, const uint8_t *pcm, size_t stride,
                                   uint32_t samples, unsigned value_bytes) {
    uint32_t i = 0;
    while (i < samples && decoded[i] == load_value(pcm + i * stride, value_bytes))
        i++;
    return i;
}

// With no early exit and a constant stride, this loop vectorizes.
PORTABLE bool is_equal_stereo(const int32_t *left, const int32_t *right, const uint8_t *pcm,
                              size_t samples, unsigned value_bytes) {
    int32_t differences = 0;
    for (size_t i = 0; i < samples; i++) {
        const uint8_t *sample = pcm + 2 * i * value_bytes;
        differences |= (left[i] ^ load_value(sample, value_bytes)) |
                       (right[i] ^ load_value(sample + value_bytes, value_bytes));
    }
    return differences == 0;
}

static bool compare_samples(struct verifier *verifier, const FLAC__int32 *const decoded[]) {
    const unsigned width = VALUE_BYTES(verifier->format);
    const size_t stride = SAMPLE_BYTES(verifier->format);
    const uint32_t skipped = verifier->frame.skipped;
    uint32_t equal = verifier->frame.kept, worst = 0;
    if (verifier->format.channels == 2 &&
        WITH_CONSTANT_WIDTH(width, is_equal_stereo, decoded[0] + skipped, decoded[1] + skipped,
                            verifier->pcm, equal))
        return true;
    for (uint32_t channel = 0; channel < verifier->format.channels; channel++) {
        const uint8_t *pcm = verifier->pcm + (size_t)channel * width;
        const uint32_t count = WITH_CONSTANT_WIDTH(width, first_difference,
                                                   decoded[channel] + skipped, pcm, stride, equal);
        if (count < equal) {
            equal = count;
            worst = channel;
        }
    }
    if (equal == verifier->frame.kept)
        return true;
    return fail(verifier->failure, FLACUDA_ERROR_VERIFY,
                "verification failed: sample %" PRIu64 " of channel %" PRIu32 " decodes to %" PRId32
                "%s %" PRId32,
                verifier->position + skipped + equal, worst, decoded[worst][skipped + equal],
                verifier->is_ours ? ", but the input has" : " in libFLAC, but here to",
                load_value(verifier->pcm + equal * stride + (size_t)worst * width, width));
}

static bool check_frame_header(struct verifier *verifier, const FLAC__FrameHeader *header) {
    const struct audio_format format = verifier->format;
    if (header->channels != format.channels || header->bits_per_sample != format.bits ||
        header->sample_rate != format.sample_rate)
        return bad_frame(verifier, "states the wrong format");
    if ((verifier->is_ours && header->number.sample_number != verifier->position) ||
        header->blocksize != verifier->frame.samples)
        return bad_frame(verifier, "states the wrong position or length");
    return true;
}

static FLAC__StreamDecoderWriteStatus on_frame(const FLAC__StreamDecoder *decoder,
                                               const FLAC__Frame *frame,
                                               const FLAC__int32 *const decoded[], void *user) {
    (void)decoder;
    struct verifier *verifier = user;
    verifier->frame_matched = verifier->failure->status == FLACUDA_OK &&
                              check_frame_header(verifier, &frame->header) &&
                              compare_samples(verifier, decoded);
    return verifier->frame_matched ? FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE
                                   : FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
}

struct verifier *verifier_create(void) {
    struct verifier *verifier = calloc(1, sizeof *verifier);
    if (!verifier)
        return NULL;
    verifier->decoder = FLAC__stream_decoder_new();
    if (verifier->decoder && FLAC__stream_decoder_init_stream(
                                 verifier->decoder, on_read, NULL, on_tell, NULL, NULL, on_frame,
                                 NULL, on_error, verifier) == FLAC__STREAM_DECODER_INIT_STATUS_OK)
        return verifier;
    verifier_destroy(verifier);
    return NULL;
}

void verifier_destroy(struct verifier *verifier) {
    if (verifier && verifier->decoder)
        FLAC__stream_decoder_delete(verifier->decoder);
    free(verifier);
}

size_t verifier_bytes(struct audio_format format, uint32_t block) {
    // libFLAC holds each channel's residuals and samples, and a wide side channel.
    return (size_t)block * (format.channels + 1) * 2 * sizeof(FLAC__int32);
}

static bool begin_stream(struct verifier *verifier, const struct streaminfo *info,
                         struct view frames, struct failure *failure) {
    failure->status = FLACUDA_OK;
    verifier->failure = failure;
    if (info->format.bits > LIBFLAC_MAX_BITS)
        return fail(failure, FLACUDA_ERROR_UNSUPPORTED,
                    "verifying %" PRIu32 "-bit FLAC needs libFLAC 1.4 or later, and this is %s",
                    info->format.bits, FLAC__VERSION_STRING);
    // Told the length, newer decoders would stop there.
    struct stream_header header = {.info = *info};
    header.info.samples = 0;
    stream_header_store(&header, verifier->header);
    verifier->unread_header = (struct view){verifier->header, sizeof verifier->header};
    verifier->unread_frames = frames;
    verifier->bytes_read = 0;
    verifier->format = info->format;
    return (FLAC__stream_decoder_reset(verifier->decoder) &&
            FLAC__stream_decoder_process_until_end_of_metadata(verifier->decoder)) ||
           fail_out_of_memory(failure);
}

static bool verify_frame(struct verifier *verifier, struct coded_frame frame, uint64_t end_offset) {
    verifier->frame = frame;
    verifier->frame_matched = false;
    FLAC__stream_decoder_process_single(verifier->decoder);
    if (FLAC__stream_decoder_get_state(verifier->decoder) ==
        FLAC__STREAM_DECODER_MEMORY_ALLOCATION_ERROR)
        return fail_out_of_memory(verifier->failure);
    if (!verifier->frame_matched)
        return bad_frame(verifier, "does not decode");
    FLAC__uint64 offset;
    if (!FLAC__stream_decoder_get_decode_position(verifier->decoder, &offset) ||
        offset != end_offset)
        return bad_frame(verifier, "is not of its recorded size");
    verifier->pcm += frame.kept * SAMPLE_BYTES(verifier->format);
    verifier->position += frame.samples;
    return true;
}

bool verify_decoded_frame(struct verifier *verifier, const struct streaminfo *info,
                          struct view bytes, const struct coded_frame *frame, uint64_t position,
                          const uint8_t *pcm, struct failure *failure) {
    verifier->pcm = pcm;
    verifier->position = position;
    verifier->is_ours = false;
    return begin_stream(verifier, info, bytes, failure) &&
           verify_frame(verifier, *frame, sizeof verifier->header + bytes.count);
}

// The table of frames is checked too, since STREAMINFO and the seek table are made from it.
bool verify_segment(struct verifier *verifier, const struct streaminfo *info,
                    const struct segment *segment, struct failure *failure) {
    verifier->pcm = segment->pcm.bytes;
    verifier->position = segment->position;
    verifier->is_ours = true;
    if (!begin_stream(verifier, info, (struct view){segment->flac, segment->flac_bytes}, failure))
        return false;

    const uint64_t end = segment->position + segment->samples;
    uint64_t offset = sizeof verifier->header;
    for (uint32_t i = 0; i < segment->frame_count; i++) {
        const struct frame_entry frame = segment->frames[i];
        if (frame.samples > end - verifier->position)
            return bad_frame(verifier, "runs past the input");
        offset += frame.bytes;
        if (!verify_frame(verifier,
                          (struct coded_frame){.samples = frame.samples, .kept = frame.samples},
                          offset))
            return false;
    }
    if (verifier->position != end)
        return bad_frame(verifier, "is missing");
    if (offset != sizeof verifier->header + segment->flac_bytes)
        return bad_frame(verifier, "is preceded by stray bytes");
    return true;
}
