#include "container/flac_length.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "container/trailer.h"
#include "container/trailer_search.h"
#include "format/frame_header.h"

enum { VIEW_BYTES = 16 * 1024 };

// Samples and tags can spell a header too, though seldom one with the stream's format.
static uint64_t find_last_header(struct source *source, uint64_t floor,
                                 struct frame_header *header) {
    const struct frame_header first = *header;
    for (uint64_t end = source->size, start; end > floor; end = start) {
        start = end - LESSER(end - floor, VIEW_BYTES);
        const struct view view =
            source_view(source, start, (size_t)(end - start) + FRAME_MAX_HEADER_BYTES);
        for (size_t at = (size_t)LESSER(end - start, view.count); at-- > 0;)
            if (view.bytes[at] == 0xFF &&
                frame_read_header(view.bytes + at, view.count - at, header) &&
                header->counts_samples == first.counts_samples &&
                memcmp(&header->format, &first.format, sizeof first.format) == 0)
                return start + at;
    }
    return floor;
}

static bool is_one_frame(struct source *source, uint64_t start, uint64_t end) {
    uint32_t crc = 0;
    for (uint64_t at = start; at < end; at += VIEW_BYTES) {
        const struct view view = source_view(source, at, (size_t)LESSER(end - at, VIEW_BYTES));
        for (size_t i = 0; i < view.count; i++)
            crc = frame_crc16_add(crc, view.bytes[i]);
    }
    // Zeros after a frame would leave its remainder 0.
    return end > start && !crc && !source_matches(source, end - 1, "", 1);
}

bool flac_length_looks_right(struct input *input) {
    struct source *source = &input->source;
    struct stored_flac *flac = &input->facts.flac;
    const struct view first = source_view(source, flac->frames_start, FRAME_MAX_HEADER_BYTES);
    struct frame_header header;
    if (!frame_read_header(first.bytes, first.count, &header))
        return false;
    const uint64_t unit = header.counts_samples ? 1 : header.samples, start = header.number * unit;
    const uint64_t last = find_last_header(source, flac->frames_start, &header);
    if (flac->info.samples && flac->info.samples != header.number * unit + header.samples - start)
        return false;
    struct trailer_search search;
    trailer_search_begin(&search, input, NULL, last);
    if (trailer_search_advance(&search, source->size) && !is_one_frame(source, last, search.found))
        return false;
    flac->frames_end = LESSER(search.found, source->size);
    return true;
}

static bool ends_cleanly(struct input *input, uint64_t offset) {
    const uint64_t held = source_hold(&input->source, offset);
    const bool is_clean =
        trailer_begins_at(input, NULL, offset) ||
        trailer_begins_at(input, NULL,
                          source_skip_zeros(&input->source, offset, MAX_HELD_BYTES / 2));
    source_end_hold(&input->source, held);
    return is_clean;
}

static void describe_fault(const struct streaminfo *info, const struct flac_ending *ending,
                           char text[WARNING_BYTES]) {
    if (info->samples > ending->samples)
        snprintf(text, WARNING_BYTES,
                 "the file is cut short, or its header is wrong: it has %" PRIu64 " of its %" PRIu64
                 " samples",
                 ending->samples, info->samples);
    else if (info->samples && info->samples < ending->samples)
        snprintf(text, WARNING_BYTES,
                 "the audio goes on past the %" PRIu64
                 " samples that the header counts, to %" PRIu64,
                 info->samples, ending->samples);
    else if (ending->is_cut)
        snprintf(text, WARNING_BYTES, "the file is cut short after sample %" PRIu64,
                 ending->samples);
    else
        snprintf(text, WARNING_BYTES, "the audio does not match its MD5");
}

bool flac_length_check(struct input *input, const struct flac_ending *ending,
                       struct failure *failure) {
    struct input_facts *facts = &input->facts;
    const struct streaminfo *info = &facts->flac.info;
    const bool is_proved = streaminfo_has_md5(info) && !ending->md5_differs;
    const bool is_counted = info->samples && info->samples == ending->samples;
    // Otherwise the next frame has lost its first bytes, and more may follow it.
    if (!is_proved && !is_counted && !ending->is_cut && !ends_cleanly(input, ending->offset))
        return fail(failure, FLACUDA_ERROR_INPUT, "the audio is damaged at sample %" PRIu64,
                    ending->samples);
    if (!ending->md5_differs && (is_counted || (!info->samples && (is_proved || !ending->is_cut))))
        return true;

    const bool was_relied_on =
        facts->samples != FLACUDA_UNKNOWN_LENGTH && facts->samples != ending->samples;
    char fault[WARNING_BYTES];
    if (is_proved)
        snprintf(fault, sizeof fault,
                 "the header counts %" PRIu64 " samples, but its MD5 shows that the %" PRIu64
                 " in the frames are right",
                 info->samples, ending->samples);
    else
        describe_fault(info, ending, fault);
    if (was_relied_on || (!is_proved && !input->options.trust_frames))
        return fail(failure, FLACUDA_ERROR_INPUT, "%s; %s", fault,
                    is_proved && input->options.is_test
                        ? "encoding the file again repairs it"
                        : "--trust-frames takes the audio that the frames hold");
    facts->audio_left_behind |= !is_proved;
    reader_warn(input, "%s; all that the frames hold is read", fault);
    return true;
}

bool flac_read_trailer(struct input *input, uint64_t offset, struct failure *failure) {
    return trailer_read((struct trailer){.offset = offset, .adjoins_audio = true}, input, failure);
}
