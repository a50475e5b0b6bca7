#include "decode.h"

#include <FLAC/stream_decoder.h>
#include <string.h>

#include "base/portable.h"
#include "check.h"

struct reader {
    const uint8_t *next, *end;
    uint64_t stated_samples;
    size_t capacity; // in samples
    struct decoded result;
};

static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder *decoder, FLAC__byte *buffer,
                                             size_t *bytes, void *user) {
    (void)decoder;
    struct reader *reader = user;
    *bytes = LESSER(*bytes, (size_t)(reader->end - reader->next));
    memcpy(buffer, reader->next, *bytes);
    reader->next += *bytes;
    return *bytes ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                  : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static void note_subframe(struct decoded *result, const FLAC__Subframe *subframe) {
    const FLAC__EntropyCodingMethod *coding = NULL;
    if (subframe->type == FLAC__SUBFRAME_TYPE_LPC) {
        result->highest_lpc_order = GREATER(result->highest_lpc_order, subframe->data.lpc.order);
        coding = &subframe->data.lpc.entropy_coding_method;
    } else if (subframe->type == FLAC__SUBFRAME_TYPE_FIXED) {
        coding = &subframe->data.fixed.entropy_coding_method;
    }
    if (coding)
        result->highest_partition_order =
            GREATER(result->highest_partition_order, coding->data.partitioned_rice.order);
}

static FLAC__StreamDecoderWriteStatus on_frame(const FLAC__StreamDecoder *decoder,
                                               const FLAC__Frame *frame,
                                               const FLAC__int32 *const channels[], void *user) {
    (void)decoder;
    struct reader *reader = user;
    struct decoded *result = &reader->result;
    const FLAC__FrameHeader *header = &frame->header;
    CHECK(header->number.sample_number == result->samples);
    CHECK(header->channels == result->format.channels);
    CHECK(header->bits_per_sample == result->format.bits);
    CHECK(header->sample_rate == result->format.sample_rate);

    if (result->samples + header->blocksize > reader->capacity) {
        reader->capacity = 2 * (result->samples + header->blocksize);
        int32_t *grown =
            realloc(result->values, reader->capacity * header->channels * sizeof *grown);
        CHECK(grown);
        result->values = grown;
    }
    for (uint32_t c = 0; c < header->channels; c++) {
        for (size_t i = 0; i < header->blocksize; i++)
            result->values[(result->samples + i) * header->channels + c] = channels[c][i];
        note_subframe(result, &frame->subframes[c]);
    }
    result->samples += header->blocksize;
    result->frames++;
    result->largest_block = GREATER(result->largest_block, header->blocksize);
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void on_streaminfo(const FLAC__StreamDecoder *decoder, const FLAC__StreamMetadata *block,
                          void *user) {
    (void)decoder;
    struct reader *reader = user;
    const FLAC__StreamMetadata_StreamInfo *info = &block->data.stream_info;
    reader->result.format =
        (struct audio_format){info->sample_rate, info->channels, info->bits_per_sample};
    reader->stated_samples = info->total_samples;
}

static void on_error(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                     void *user) {
    (void)decoder;
    const struct reader *reader = user;
    CHECK_THAT(false, "%s after sample %zu", FLAC__StreamDecoderErrorStatusString[status],
               reader->result.samples);
}

struct decoded decode_flac(const uint8_t *flac, size_t bytes) {
    struct reader reader = {.next = flac, .end = flac + bytes};
    reader.result.values = malloc(sizeof *reader.result.values);
    FLAC__StreamDecoder *decoder = FLAC__stream_decoder_new();
    CHECK(decoder && reader.result.values);
    FLAC__stream_decoder_set_md5_checking(decoder, true);
    CHECK(FLAC__stream_decoder_init_stream(decoder, on_read, NULL, NULL, NULL, NULL, on_frame,
                                           on_streaminfo, on_error,
                                           &reader) == FLAC__STREAM_DECODER_INIT_STATUS_OK);
    CHECK(FLAC__stream_decoder_process_until_end_of_stream(decoder));
    CHECK_THAT(FLAC__stream_decoder_finish(decoder), "the MD5 is wrong");
    FLAC__stream_decoder_delete(decoder);
    CHECK(reader.stated_samples == 0 || reader.stated_samples == reader.result.samples);
    return reader.result;
}
