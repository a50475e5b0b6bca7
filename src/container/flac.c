// Reads FLAC files, whose frames libFLAC decodes.
#include <FLAC/stream_decoder.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "container/flac_blocks.h"
#include "container/flac_length.h"
#include "container/libflac.h"
#include "container/set_facts.h"
#include "format/stream_header.h"
#include "pcm/values.h"
#include "tags/flac_tags.h"

struct flac {
    struct input *input;
    FLAC__StreamDecoder *decoder; // made by the first read, so an input that waits stays small

    // The decoder is given a header with STREAMINFO alone, and then the frames.
    uint8_t header[STREAM_HEADER_MIN_BYTES];
    uint64_t bytes_given;
    bool wanted_more; // than the input has

    uint8_t *frame; // the latest, as canonical PCM
    size_t frame_capacity;
    uint64_t frame_start, frame_end; // in samples
    uint64_t next_offset;            // of the frame after it
    uint64_t next_number; // what the next frame should call its first sample; any, for the first
    bool has_new_frame, has_ended;
    struct failure failure; // met in a callback
};

static uint64_t offset_after(const struct flac *flac, uint64_t bytes_given) {
    return flac->input->facts.flac.frames_start + bytes_given - sizeof flac->header;
}

static FLAC__StreamDecoderReadStatus give_bytes(const FLAC__StreamDecoder *decoder,
                                                FLAC__byte *buffer, size_t *count, void *user) {
    (void)decoder;
    struct flac *flac = user;
    struct view view = {flac->header, 0};
    if (flac->bytes_given < sizeof flac->header)
        view = (struct view){flac->header + flac->bytes_given,
                             LESSER(*count, sizeof flac->header - (size_t)flac->bytes_given)};
    else if (!flac->failure.status)
        view = source_view(&flac->input->source, offset_after(flac, flac->bytes_given), *count);
    memcpy(buffer, view.bytes, view.count);
    flac->bytes_given += *count = view.count;
    flac->wanted_more = !view.count;
    return view.count ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                      : FLAC__STREAM_DECODER_READ_STATUS_ABORT;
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
    const struct audio_format format = flac->input->facts.format;
    if (header->channels != format.channels || header->bits_per_sample != format.bits ||
        header->sample_rate != format.sample_rate)
        return fail(&flac->failure, FLACUDA_ERROR_UNSUPPORTED,
                    "the format changes at sample %" PRIu64, flac->frame_end);
    if (!check_no_gap(flac, header))
        return false;
    const size_t bytes = header->blocksize * SAMPLE_BYTES(format);
    if (bytes > flac->frame_capacity) {
        free(flac->frame);
        flac->frame = malloc(bytes);
        flac->frame_capacity = flac->frame ? bytes : 0;
        if (!flac->frame)
            return fail_out_of_memory(&flac->failure);
    }
    const struct value_layout layout = layout_right_justified(sizeof(int32_t), format.bits);
    const uint8_t *decoded[FLAC_MAX_CHANNELS];
    for (uint32_t channel = 0; channel < format.channels; channel++)
        decoded[channel] = (const uint8_t *)planes[channel];
    if (!values_interleave(&layout, decoded, format.channels, header->blocksize, flac->frame))
        return fail_as_damaged(flac);
    flac->frame_start = flac->frame_end;
    flac->frame_end += header->blocksize;
    return true;
}

static FLAC__StreamDecoderWriteStatus take_frame(const FLAC__StreamDecoder *decoder,
                                                 const FLAC__Frame *frame,
                                                 const FLAC__int32 *const *planes, void *user) {
    struct flac *flac = user;
    FLAC__uint64 bytes_decoded = 0;
    FLAC__stream_decoder_get_decode_position(decoder, &bytes_decoded);
    flac->next_offset = offset_after(flac, bytes_decoded);
    return !flac->failure.status && keep_frame(flac, &frame->header, planes)
               ? FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE
               : FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
}

static void note_damage(const FLAC__StreamDecoder *decoder, FLAC__StreamDecoderErrorStatus status,
                        void *user) {
    (void)decoder;
    (void)status;
    struct flac *flac = user;
    if (!flac->wanted_more && !flac->failure.status)
        fail_as_damaged(flac);
}

static bool start_decoder(struct flac *flac, struct failure *failure) {
    const struct stored_flac *stored = &flac->input->facts.flac;
    // Told the length, newer decoders stop there, and would hide any frames past it.
    struct stream_header bare = {.info = stored->info};
    bare.info.samples = 0;
    stream_header_store(&bare, flac->header);
    flac->next_offset = stored->frames_start;
    flac->decoder = FLAC__stream_decoder_new();
    // With valid callbacks and that header, only memory can be wanting.
    return (flac->decoder && FLAC__stream_decoder_set_md5_checking(flac->decoder, true) &&
            FLAC__stream_decoder_init_stream(flac->decoder, give_bytes, NULL, tell_bytes_given,
                                             NULL, NULL, take_frame, NULL, note_damage,
                                             flac) == FLAC__STREAM_DECODER_INIT_STATUS_OK &&
            FLAC__stream_decoder_process_until_end_of_metadata(flac->decoder)) ||
           fail_out_of_memory(failure);
}

// libFLAC would search whatever follows the frames for more, so it is asked only where one begins.
static void decode_frame(struct flac *flac) {
    struct source *source = &flac->input->source;
    const struct view sync = source_view(source, flac->next_offset, 2);
    flac->has_new_frame = false;
    if (sync.count && sync.bytes[0] == 0xFF &&
        (sync.count == 1 || sync.bytes[1] >> 1 == 0xF8 >> 1)) {
        const uint64_t held = source_hold(source, flac->next_offset);
        FLAC__stream_decoder_process_single(flac->decoder);
        source_end_hold(source, held);
        if (FLAC__stream_decoder_get_state(flac->decoder) ==
            FLAC__STREAM_DECODER_MEMORY_ALLOCATION_ERROR)
            fail_out_of_memory(&flac->failure);
        else if (!flac->has_new_frame && !flac->wanted_more && !flac->failure.status)
            fail_as_damaged(flac);
    }
    flac->has_ended = !flac->has_new_frame;
}

// Decodes until the latest frame holds the sample at `position`, or the frames have ended.
static bool decode_to(struct flac *flac, uint64_t position, struct failure *failure) {
    if (!flac->decoder && !start_decoder(flac, failure))
        return false;
    while (flac->frame_end <= position && !flac->has_ended && !flac->failure.status)
        decode_frame(flac);
    if (flac->failure.status)
        *failure = flac->failure;
    return !flac->failure.status;
}

// Decodes any frames that are left, and judges them all and what follows them.
static bool check_to_end(struct flac *flac, struct failure *failure) {
    struct input *input = flac->input;
    if (!decode_to(flac, UINT64_MAX, failure))
        return false;
    const struct flac_ending ending = {.offset = flac->next_offset,
                                       .samples = flac->frame_end,
                                       .is_cut = flac->wanted_more,
                                       .md5_differs = !FLAC__stream_decoder_finish(flac->decoder)};
    if (!flac_length_check(input, &ending, failure))
        return false;
    // A file's closing tags have been read if they are where they were thought to be.
    const bool is_read = ending.offset == input->facts.flac.frames_end;
    return is_read || (ending.is_cut && input->options.trust_frames) ||
           flac_read_trailer(input, ending.offset, failure);
}

static bool read_flac(struct input *input, uint64_t position, size_t samples, uint8_t *pcm,
                      size_t *got, struct failure *failure) {
    struct flac *flac = input->state;
    const struct input_facts *facts = &input->facts;
    const size_t sample_bytes = SAMPLE_BYTES(facts->format);
    while (*got < samples) {
        const uint64_t next = position + *got;
        if (!decode_to(flac, next, failure))
            return false;
        if (flac->frame_end <= next) // short of a length that was relied on, the check fails
            return facts->samples == FLACUDA_UNKNOWN_LENGTH || check_to_end(flac, failure);
        const size_t count = (size_t)LESSER(samples - *got, flac->frame_end - next);
        memcpy(pcm + *got * sample_bytes, flac->frame + (next - flac->frame_start) * sample_bytes,
               count * sample_bytes);
        *got += count;
    }
    return true;
}

static bool finish_flac(struct input *input, struct failure *failure) {
    struct flac *flac = input->state;
    const uint64_t decoded = flac->frame_end, length = input->facts.samples;
    if (length != FLACUDA_UNKNOWN_LENGTH)
        return decoded < length || check_to_end(flac, failure);
    // If there is another frame, the reads stopped short.
    return decode_to(flac, decoded, failure) &&
           (flac->frame_end > decoded || check_to_end(flac, failure));
}

static void release_flac(void *state) {
    struct flac *flac = state;
    if (flac->decoder)
        FLAC__stream_decoder_delete(flac->decoder);
    free(flac->frame);
}

// Decodes a file once just to learn its length and its closing tags. If that fails, the header
// stands, so that a part before the fault can still be read.
static bool measure(struct input *input, struct failure *failure) {
    struct flac trial = {.input = input};
    const bool is_sound = check_to_end(&trial, &(struct failure){0});
    release_flac(&trial);
    if (is_sound)
        input->facts.flac.frames_end = trial.next_offset;
    return !is_sound || facts_set_length(input, trial.frame_end, failure);
}

static bool flac_begins_at(struct source *source, uint64_t start) {
    return source_matches(source, start, "fLaC", MARKER_BYTES);
}

static bool open_flac(struct input *input, uint64_t start, struct failure *failure) {
    static const struct sample_reader reader = {read_flac, finish_flac, release_flac};
    struct flac *flac = reader_attach(input, &reader, sizeof *flac, failure);
    if (!flac)
        return false;
    flac->input = input;
    const struct input_options *options = &input->options;
    struct input_facts *facts = &input->facts;
    facts->is_flac = true;
    facts->flac.frames_start = start + MARKER_BYTES;
    if (!flac_blocks_read(input, &facts->flac.frames_start, failure) ||
        !libflac_decodes(facts->format.bits, "reading", failure))
        return false;
    if (input->source.seekable) {
        facts->flac.frames_end = input->source.size;
        const bool looks_right = !options->trust_frames && flac_length_looks_right(input);
        if (looks_right ? !flac_read_trailer(input, facts->flac.frames_end, failure)
                        : !options->is_test && !measure(input, failure))
            return false;
    }
    // A pipe's count stays open to repair unless it is needed now.
    const bool relies_on_count =
        input->source.seekable || options->needs_length || options->is_test;
    if (facts->samples == FLACUDA_UNKNOWN_LENGTH && facts->flac.info.samples && relies_on_count &&
        !options->trust_frames)
        facts->samples = facts->flac.info.samples;
    if (facts->samples == FLACUDA_UNKNOWN_LENGTH)
        facts->expected_samples = facts->flac.info.samples;
    return options->is_test || flac_tags_mend(&input->tags, &facts->text_was_converted, failure);
}

// A FLAC file's foreign metadata is among the blocks that are copied in any case.
const struct container_reader flac_reader = {
    .begins_at = flac_begins_at, .open = open_flac, .keeps_foreign_metadata = true};
