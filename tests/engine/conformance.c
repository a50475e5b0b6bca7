// The numbers are the RFC's sections.
#include "conformance.h"

#include <FLAC/stream_decoder.h>

struct walk {
    struct output flac;
    bool lax;
    size_t given;
    FLAC__StreamMetadata_StreamInfo info;

    FLAC__uint64 frame_start;
    uint64_t samples;
    uint32_t smallest_frame, largest_frame;
};

static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder *decoder, FLAC__byte *buffer,
                                             size_t *bytes, void *user) {
    (void)decoder;
    struct walk *walk = user;
    *bytes = LESSER(*bytes, walk->flac.bytes - walk->given);
    memcpy(buffer, walk->flac.data + walk->given, *bytes);
    walk->given += *bytes;
    return *bytes ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                  : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderTellStatus on_tell(const FLAC__StreamDecoder *decoder,
                                             FLAC__uint64 *offset, void *user) {
    (void)decoder;
    *offset = ((const struct walk *)user)->given;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static void check_residual(const struct walk *walk, const FLAC__EntropyCodingMethod *coding,
                           const int32_t *residual, uint32_t block, uint32_t order) {
    const FLAC__EntropyCodingMethod_PartitionedRice *rice = &coding->data.partitioned_rice;
    CHECK(block % (1u << rice->order) == 0 && block >> rice->order > order); // 9.2.7
    CHECK(walk->lax || rice->order <= 8);                                    // 7
    for (uint32_t i = 0; i < block - order; i++)
        CHECK(residual[i] != INT32_MIN); // 9.2.7.3
    // C.3 and C.4 are advice: old decoders lack wide parameters and escapes.
    const bool is_wide = coding->type == FLAC__ENTROPY_CODING_METHOD_PARTITIONED_RICE2;
    CHECK(!is_wide || walk->info.bits_per_sample > 16);
    for (uint32_t i = 0; i < 1u << rice->order; i++)
        CHECK(rice->contents->parameters[i] < (is_wide ? 31 : 15));
}

// Old decoders predict audio of up to 16 bits in 32-bit sums. `bits` is the subframe's depth.
static void check_sums_fit(const FLAC__Subframe_LPC *lpc, uint32_t bits) {
    int64_t magnitudes = 0;
    for (uint32_t i = 0; i < lpc->order; i++)
        magnitudes += abs(lpc->qlp_coeff[i]);
    CHECK(magnitudes << (bits - 1) <= INT32_MAX);
}

static void check_subframe(const struct walk *walk, const FLAC__Subframe *subframe, uint32_t block,
                           bool is_side) {
    if (subframe->type == FLAC__SUBFRAME_TYPE_FIXED) {
        const FLAC__Subframe_Fixed *fixed = &subframe->data.fixed;
        check_residual(walk, &fixed->entropy_coding_method, fixed->residual, block, fixed->order);
    } else if (subframe->type == FLAC__SUBFRAME_TYPE_LPC) {
        const FLAC__Subframe_LPC *lpc = &subframe->data.lpc;
        CHECK(lpc->qlp_coeff_precision <= 15 && lpc->quantization_level >= 0);  // 9.2.6
        CHECK(walk->lax || walk->info.sample_rate > 48000 || lpc->order <= 12); // 7
        if (walk->info.bits_per_sample <= 16)
            check_sums_fit(lpc, walk->info.bits_per_sample + is_side - subframe->wasted_bits);
        check_residual(walk, &lpc->entropy_coding_method, lpc->residual, block, lpc->order);
    }
}

// 7 and 9.1: a header leaves to STREAMINFO only what it has no code for.
static void check_header_codes(const FLAC__StreamMetadata_StreamInfo *info, const uint8_t *header) {
    const uint32_t rate = info->sample_rate, bits = info->bits_per_sample;
    CHECK(header[1] == (info->min_blocksize == info->max_blocksize ? 0xF8 : 0xF9));
    CHECK((header[2] & 0x0F) || (rate > 65535 && (rate % 10 || rate > 655350)));
    CHECK((header[3] & 0x0E) || bits % 4 || bits == 4 || bits == 28);
}

static FLAC__StreamDecoderWriteStatus on_frame(const FLAC__StreamDecoder *decoder,
                                               const FLAC__Frame *frame,
                                               const FLAC__int32 *const channels[], void *user) {
    (void)channels;
    struct walk *walk = user;
    const FLAC__StreamMetadata_StreamInfo *info = &walk->info;
    const uint32_t block = frame->header.blocksize;
    walk->samples += block;
    CHECK(block <= info->max_blocksize); // 8.2
    CHECK(block >= info->min_blocksize || walk->samples == info->total_samples);
    check_header_codes(info, walk->flac.data + walk->frame_start);
    const FLAC__ChannelAssignment mode = frame->header.channel_assignment;
    for (uint32_t channel = 0; channel < info->channels; channel++)
        check_subframe(walk, &frame->subframes[channel], block,
                       mode != FLAC__CHANNEL_ASSIGNMENT_INDEPENDENT &&
                           channel == (mode != FLAC__CHANNEL_ASSIGNMENT_RIGHT_SIDE));

    const uint64_t start = walk->frame_start;
    CHECK(FLAC__stream_decoder_get_decode_position(decoder, &walk->frame_start));
    const uint32_t bytes = (uint32_t)(walk->frame_start - start);
    walk->smallest_frame = walk->largest_frame ? LESSER(walk->smallest_frame, bytes) : bytes;
    walk->largest_frame = GREATER(walk->largest_frame, bytes);
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void on_streaminfo(const FLAC__StreamDecoder *decoder, const FLAC__StreamMetadata *block,
                          void *user) {
    (void)decoder;
    ((struct walk *)user)->info = block->data.stream_info;
}

static void on_error(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                     void *user) {
    (void)decoder;
    (void)user;
    CHECK_THAT(false, "%s", FLAC__StreamDecoderErrorStatusString[status]);
}

void check_conforms(struct output flac, bool lax) {
    struct walk walk = {.flac = flac, .lax = lax};
    FLAC__StreamDecoder *decoder = FLAC__stream_decoder_new();
    CHECK(decoder && FLAC__stream_decoder_init_stream(decoder, on_read, NULL, on_tell, NULL, NULL,
                                                      on_frame, on_streaminfo, on_error, &walk) ==
                         FLAC__STREAM_DECODER_INIT_STATUS_OK);
    CHECK(FLAC__stream_decoder_process_until_end_of_metadata(decoder) &&
          FLAC__stream_decoder_get_decode_position(decoder, &walk.frame_start) &&
          FLAC__stream_decoder_process_until_end_of_stream(decoder));
    FLAC__stream_decoder_delete(decoder);

    const FLAC__StreamMetadata_StreamInfo *info = &walk.info;
    CHECK(info->min_blocksize >= 16 && info->min_blocksize <= info->max_blocksize);  // 8.2
    CHECK(lax || info->max_blocksize <= (info->sample_rate > 48000 ? 16384 : 4608)); // 7
    CHECK(info->total_samples == walk.samples && walk.frame_start == flac.bytes);
    CHECK(info->min_framesize == walk.smallest_frame && info->max_framesize == walk.largest_frame);
}
