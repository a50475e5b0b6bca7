// FLAC files. Their blocks are copied as they are, and libFLAC decodes the frames.
#include <FLAC/stream_decoder.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "format/bytes.h"
#include "format/stream_header.h"
#include "input/layout.h"
#include "input/libflac.h"
#include "input/reader.h"

enum { FORBIDDEN_BLOCK = 127 };

struct flac {
    struct input *input;
    FLAC__StreamDecoder *decoder; // made by the first read, so an input that waits stays small

    // The decoder is given a header with STREAMINFO alone, and then the frames.
    uint8_t header[STREAM_HEADER_MIN_BYTES];
    FLAC__uint64 bytes_given, bytes_decoded; // the latter up to the end of the latest frame
    uint64_t offset, end;                    // of the frames not yet given; tags may follow `end`

    uint8_t *frame; // the latest, as canonical PCM
    size_t frame_capacity;
    uint64_t frame_start, frame_end; // in samples
    uint64_t next_number; // what the next frame should call its first sample; any, for the first
    bool has_new_frame;
    struct failure failure; // met in a callback
};

static bool read_streaminfo(struct flac *flac, struct view body, struct failure *failure) {
    if (body.count != STREAMINFO_BYTES)
        return fail(failure, FLACUDA_ERROR_INPUT, "the STREAMINFO block is damaged");
    struct report *report = &flac->input->report;
    const struct streaminfo info = report->facts.flac.info = streaminfo_load(body.bytes);
    // Told the length, newer decoders stop there, and would hide any frames past it.
    struct stream_header bare = {.info = info};
    bare.info.samples = 0;
    stream_header_store(&bare, flac->header);
    return report_format(report, info.format, failure) &&
           libflac_decodes(info.format.bits, "reading", failure) &&
           (!info.samples || report_length(report, info.samples, failure));
}

static bool read_block(struct flac *flac, uint8_t type, size_t bytes, bool is_first,
                       struct failure *failure) {
    struct input *input = flac->input;
    struct input_facts *facts = &input->report.facts;
    if (is_first != (type == BLOCK_STREAMINFO) || type == FORBIDDEN_BLOCK ||
        (type == BLOCK_APPLICATION && bytes < 4))
        return fail(failure, FLACUDA_ERROR_INPUT, "the metadata is damaged");
    const bool is_needed = type != BLOCK_PADDING;
    if (is_needed && !report_metadata_bytes(&input->report, bytes, failure))
        return false;
    const struct view body = source_view(&input->source, flac->offset, is_needed ? bytes : 0);
    if (is_needed ? body.count < bytes : !source_reaches(&input->source, flac->offset + bytes))
        return fail(failure, FLACUDA_ERROR_INPUT, "a metadata block runs past the end of the file");
    flac->offset += bytes;
    if (type == BLOCK_PADDING)
        facts->padding_bytes = LESSER(facts->padding_bytes + bytes, BLOCK_MAX_BYTES);
    if (is_first)
        return read_streaminfo(flac, body, failure);
    if (type == BLOCK_SEEKTABLE)
        return facts->flac.seek_table.points ||
               seek_table_load(&facts->flac.seek_table, body.bytes, bytes, failure);
    return !is_needed || block_list_add(&facts->blocks, type, body.bytes, bytes, failure);
}

static bool read_blocks(struct flac *flac, struct failure *failure) {
    for (size_t count = 0; count < STREAM_HEADER_MAX_BLOCKS; count++) {
        const struct view header =
            source_view(&flac->input->source, flac->offset, BLOCK_HEADER_BYTES);
        if (header.count < BLOCK_HEADER_BYTES)
            return fail(failure, FLACUDA_ERROR_INPUT, "the file is cut short in its metadata");
        const uint8_t flags = header.bytes[0];
        flac->offset += BLOCK_HEADER_BYTES;
        if (!read_block(flac, flags & ~LAST_BLOCK_FLAG, load_be(header.bytes + 1, 3), count == 0,
                        failure))
            return false;
        if (flags & LAST_BLOCK_FLAG)
            return true;
    }
    return fail(failure, FLACUDA_ERROR_INPUT, "there are more than %d metadata blocks",
                STREAM_HEADER_MAX_BLOCKS);
}

static bool read_closing_tags(struct flac *flac, struct failure *failure) {
    struct input *input = flac->input;
    uint64_t offset = flac->end;
    if (!loose_tags_read(&input->tags, &input->source, &offset, failure))
        return false;
    if (offset < input->source.size)
        report_left_behind(&input->report, "an APE tag");
    return true;
}

static size_t take_frame_bytes(struct flac *flac, uint8_t *buffer, size_t count) {
    struct source *source = &flac->input->source;
    if (!source->seekable) {
        source_view(source, flac->offset, count + LOOKAHEAD_BYTES);
        if (flac->end == SOURCE_UNKNOWN_SIZE && source->size != SOURCE_UNKNOWN_SIZE)
            flac->end = loose_tags_at_end(source, flac->offset);
    }
    count = (size_t)LESSER(count, flac->end - flac->offset);
    if (source->seekable)
        return source_read(source, flac->offset, buffer, count, &flac->failure) ? count : 0;
    const struct view view = source_view(source, flac->offset, count);
    memcpy(buffer, view.bytes, view.count);
    return view.count;
}

static FLAC__StreamDecoderReadStatus give_bytes(const FLAC__StreamDecoder *decoder,
                                                FLAC__byte *buffer, size_t *count, void *user) {
    (void)decoder;
    struct flac *flac = user;
    if (flac->failure.status) {
        *count = 0;
    } else if (flac->bytes_given < sizeof flac->header) {
        *count = LESSER(*count, sizeof flac->header - (size_t)flac->bytes_given);
        memcpy(buffer, flac->header + flac->bytes_given, *count);
    } else {
        *count = take_frame_bytes(flac, buffer, *count);
        flac->offset += *count;
    }
    flac->bytes_given += *count;
    if (*count)
        return FLAC__STREAM_DECODER_READ_STATUS_CONTINUE;
    return flac->failure.status ? FLAC__STREAM_DECODER_READ_STATUS_ABORT
                                : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderTellStatus tell_bytes_given(const FLAC__StreamDecoder *decoder,
                                                      FLAC__uint64 *offset, void *user) {
    (void)decoder;
    *offset = ((const struct flac *)user)->bytes_given;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static bool fail_as_damaged(struct flac *flac) {
    return fail(&flac->failure, FLACUDA_ERROR_INPUT, "the audio is damaged at sample %" PRIu64,
                flac->frame_end);
}

// Where frames are lost, libFLAC 1.3 goes on, and later ones fill the gap with frames of silence,
// all within one step of the decoder.
static bool check_no_gap(struct flac *flac, const FLAC__FrameHeader *header) {
    const bool jumps = flac->frame_end && header->number.sample_number > flac->next_number;
    if (jumps || flac->has_new_frame)
        return fail(&flac->failure, FLACUDA_ERROR_INPUT, "audio is missing at sample %" PRIu64,
                    flac->has_new_frame ? flac->frame_start : flac->frame_end);
    flac->has_new_frame = true;
    flac->next_number = header->number.sample_number + header->blocksize;
    return true;
}

static bool keep_frame(struct flac *flac, const FLAC__FrameHeader *header,
                       const int32_t *const *planes) {
    const struct input_facts *facts = &flac->input->report.facts;
    const struct audio_format format = facts->format;
    if (header->channels != format.channels || header->bits_per_sample != format.bits ||
        header->sample_rate != format.sample_rate)
        return fail(&flac->failure, FLACUDA_ERROR_UNSUPPORTED,
                    "the format changes at sample %" PRIu64, flac->frame_end);
    if (!check_no_gap(flac, header))
        return false;
    if (header->blocksize > facts->samples - flac->frame_end)
        return fail(&flac->failure, FLACUDA_ERROR_INPUT,
                    "the audio goes on past the %" PRIu64 " samples that the header counts",
                    facts->samples);
    const size_t bytes = header->blocksize * SAMPLE_BYTES(format);
    if (bytes > flac->frame_capacity) {
        free(flac->frame);
        flac->frame = malloc(bytes);
        flac->frame_capacity = flac->frame ? bytes : 0;
        if (!flac->frame)
            return fail_out_of_memory(&flac->failure);
    }
    if (!interleave_planes(planes, format.channels, format.bits, header->blocksize, flac->frame))
        return fail_as_damaged(flac);
    flac->frame_start = flac->frame_end;
    flac->frame_end += header->blocksize;
    return true;
}

static FLAC__StreamDecoderWriteStatus take_frame(const FLAC__StreamDecoder *decoder,
                                                 const FLAC__Frame *frame,
                                                 const FLAC__int32 *const *planes, void *user) {
    struct flac *flac = user;
    FLAC__stream_decoder_get_decode_position(decoder, &flac->bytes_decoded);
    return !flac->failure.status && keep_frame(flac, &frame->header, planes)
               ? FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE
               : FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
}

static void note_damage(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                        void *user) {
    (void)decoder;
    (void)status;
    struct flac *flac = user;
    if (flac->frame_end != flac->input->report.facts.samples && !flac->failure.status)
        fail_as_damaged(flac);
}

static bool start_decoder(struct flac *flac, struct failure *failure) {
    flac->decoder = FLAC__stream_decoder_new();
    // With valid callbacks, only memory can be wanting.
    return (flac->decoder && FLAC__stream_decoder_set_md5_checking(flac->decoder, true) &&
            FLAC__stream_decoder_init_stream(flac->decoder, give_bytes, NULL, tell_bytes_given,
                                             NULL, NULL, take_frame, NULL, note_damage,
                                             flac) == FLAC__STREAM_DECODER_INIT_STATUS_OK) ||
           fail_out_of_memory(failure);
}

// Decodes until the latest frame holds the sample at `position`, or the stream has ended.
static bool decode_to(struct flac *flac, uint64_t position, struct failure *failure) {
    if (!flac->decoder && !start_decoder(flac, failure))
        return false;
    while (flac->frame_end <= position && !flac->failure.status) {
        const FLAC__StreamDecoderState state = FLAC__stream_decoder_get_state(flac->decoder);
        if (state == FLAC__STREAM_DECODER_END_OF_STREAM)
            break;
        if (state == FLAC__STREAM_DECODER_MEMORY_ALLOCATION_ERROR)
            return fail_out_of_memory(failure);
        if (state > FLAC__STREAM_DECODER_END_OF_STREAM)
            return fail(failure, FLACUDA_ERROR_INPUT, "libFLAC stopped at sample %" PRIu64,
                        flac->frame_end);
        flac->has_new_frame = false;
        FLAC__stream_decoder_process_single(flac->decoder);
    }
    if (flac->failure.status)
        *failure = flac->failure;
    return !flac->failure.status;
}

static bool read_flac(struct input *input, uint64_t position, size_t samples, uint8_t *pcm,
                      size_t *got, struct failure *failure) {
    struct flac *flac = input->state;
    const struct input_facts *facts = &input->report.facts;
    const size_t sample_bytes = SAMPLE_BYTES(facts->format);
    while (*got < samples) {
        const uint64_t next = position + *got;
        if (!decode_to(flac, next, failure))
            return false;
        if (flac->frame_end <= next)
            return facts->samples == FLACUDA_UNKNOWN_LENGTH ||
                   fail(failure, FLACUDA_ERROR_INPUT,
                        "the file is cut short: it has %" PRIu64 " of its %" PRIu64 " samples",
                        flac->frame_end, facts->samples);
        const size_t count = (size_t)LESSER(samples - *got, flac->frame_end - next);
        memcpy(pcm + *got * sample_bytes, flac->frame + (next - flac->frame_start) * sample_bytes,
               count * sample_bytes);
        *got += count;
    }
    return true;
}

static bool finish_flac(struct input *input, struct failure *failure) {
    struct flac *flac = input->state;
    const uint64_t decoded = flac->frame_end, length = input->report.facts.samples;
    if (length != FLACUDA_UNKNOWN_LENGTH && decoded < length)
        return true;
    if (!decode_to(flac, decoded, failure))
        return false;
    if (flac->frame_end > decoded)
        return true;
    // libFLAC may drop a last frame that is incomplete without calling it an error.
    const bool has_stray_bytes = flac->bytes_decoded < flac->bytes_given;
    if (has_stray_bytes && length == FLACUDA_UNKNOWN_LENGTH)
        return fail(failure, FLACUDA_ERROR_INPUT, "the file is cut short after sample %" PRIu64,
                    decoded);
    if (!FLAC__stream_decoder_finish(flac->decoder))
        return fail(failure, FLACUDA_ERROR_INPUT, "the audio does not match its MD5");
    if (has_stray_bytes) {
        input->report.facts.audio_left_behind = true;
        report_add_warning(&input->report, "unknown bytes after the audio are ignored");
    }
    return input->source.seekable || read_closing_tags(flac, failure);
}

static void release_flac(void *state) {
    struct flac *flac = state;
    if (flac->decoder)
        FLAC__stream_decoder_delete(flac->decoder);
    free(flac->frame);
}

bool flac_open(struct input *input, uint64_t start, struct failure *failure) {
    static const struct reader reader = {read_flac, finish_flac, release_flac};
    struct flac *flac = input_attach(input, &reader, sizeof *flac, failure);
    if (!flac)
        return false;
    flac->input = input;
    flac->bytes_decoded = sizeof flac->header;
    flac->offset = start + MARKER_BYTES;
    flac->end = SOURCE_UNKNOWN_SIZE;
    input->report.facts.is_flac = true;
    if (!read_blocks(flac, failure))
        return false;
    if (!input->source.seekable)
        return true;
    flac->end = loose_tags_at_end(&input->source, flac->offset);
    input->report.facts.flac.frames_start = flac->offset;
    input->report.facts.flac.frames_end = flac->end;
    return read_closing_tags(flac, failure);
}
