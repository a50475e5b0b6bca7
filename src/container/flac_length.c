#include "container/flac_length.h"

#include <inttypes.h>
#include <stdio.h>

#include "container/trailer.h"
#include "container/trailer_search.h"
#include "decode/probe.h"
#include "format/crc.h"

enum { VIEW_BYTES = 16 * 1024 };

// Samples and tags can spell a header too, though seldom one with the stream's format.
static uint64_t find_last_header(const struct chain *chain, struct frame_header *header) {
    struct source *source = chain->source;
    const uint64_t floor = chain->start.offset;
    const bool counts_samples = header->counts_samples;
    for (uint64_t end = source->size, start; end > floor; end = start) {
        start = end - LESSER(end - floor, VIEW_BYTES);
        const struct view view =
            source_view(source, start, (size_t)(end - start) + FRAME_MAX_HEADER_BYTES);
        const size_t count = (size_t)LESSER(end - start, view.count);
        size_t last = count;
        struct frame_header found;
        for (size_t at = 0; (at = chain_find_header(chain, view, at, count, &found)) < count;
             at++) {
            if (found.counts_samples == counts_samples) {
                last = at;
                *header = found;
            }
        }
        if (last < count)
            return start + last;
    }
    return floor;
}

static bool is_one_frame(const struct chain *chain, uint64_t start, uint64_t end) {
    if (end <= start || end - start > chain_frame_room(chain, FLAC_MAX_BLOCK))
        return false;
    const struct view frame = source_view(chain->source, start, (size_t)(end - start));
    // Zeros after a frame would leave its remainder 0.
    return frame.count && !crc16(frame.bytes, frame.count) && frame.bytes[frame.count - 1];
}

bool flac_length_looks_right(struct input *input, const struct chain *chain) {
    struct source *source = &input->source;
    struct stored_flac *flac = &input->facts.flac;
    struct frame_header header;
    if (!probe_header(chain, flac->frames_start, &header))
        return false;
    const uint64_t last = find_last_header(chain, &header);
    const uint64_t samples =
        chain_reckon(chain, chain->start, last, &header).position + header.samples;
    if (flac->info.samples && flac->info.samples != samples)
        return false;
    struct trailer_search search;
    trailer_search_begin(&search, input, NULL, last);
    if (trailer_search_advance(&search, source->size) && !is_one_frame(chain, last, search.found))
        return false;
    flac->frames_end = LESSER(search.found, source->size);
    flac->last_frame = last;
    return true;
}

bool flac_last_frame_is_sound(struct input *input) {
    const struct stored_flac *flac = &input->facts.flac;
    const uint64_t bytes = flac->frames_end - flac->last_frame;
    if (!flac->info.samples || bytes > flac->info.largest_frame)
        return false;
    const struct view frame = source_view(&input->source, flac->last_frame, (size_t)bytes);
    return frame.count && !crc16(frame.bytes, frame.count);
}

uint64_t flac_samples_before_start(const struct chain *chain) {
    struct frame_header first;
    return chain->start.number && probe_header(chain, chain->start.offset, &first)
               ? chain_reckon(chain, (struct frame_cursor){0}, 0, &first).position
               : 0;
}

bool flac_lacks_its_start(const struct chain *chain) {
    struct frame_header header;
    if (!chain->start.number || !probe_header(chain, chain->start.offset, &header))
        return false;
    const uint64_t last = find_last_header(chain, &header);
    return chain_reckon(chain, (struct frame_cursor){0}, last, &header).position + header.samples ==
           chain->info.samples;
}

bool flac_ends_cleanly(struct input *input, uint64_t offset) {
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

static flacuda_health name_fault(const struct streaminfo *info, const struct flac_ending *ending) {
    if (ending->md5 == MD5_MATCHES || (info->samples && info->samples < ending->samples))
        return FLACUDA_HEALTH_DAMAGED; // in its header
    return info->samples > ending->samples || ending->is_cut ? FLACUDA_HEALTH_CUT_SHORT
                                                             : FLACUDA_HEALTH_WRONG_MD5;
}

bool flac_length_check(struct input *input, const struct flac_ending *ending,
                       flacuda_health *health, struct failure *failure) {
    struct input_facts *facts = &input->facts;
    const struct streaminfo *info = &facts->flac.info;
    const bool is_proved = ending->md5 == MD5_MATCHES;
    const bool is_counted = info->samples && info->samples == ending->samples;
    *health = FLACUDA_HEALTH_DAMAGED;
    // Otherwise the next frame has lost its first bytes, and more may follow it.
    if (!is_proved && !is_counted && !ending->is_cut && !flac_ends_cleanly(input, ending->offset))
        return fail(failure, FLACUDA_ERROR_INPUT, "the audio is damaged at sample %" PRIu64,
                    ending->samples);
    if (ending->md5 != MD5_DIFFERS &&
        (is_counted || (!info->samples && (is_proved || !ending->is_cut)))) {
        *health = is_proved                  ? FLACUDA_HEALTH_SOUND
                  : streaminfo_has_md5(info) ? FLACUDA_HEALTH_UNKNOWN
                                             : FLACUDA_HEALTH_NO_MD5;
        return true;
    }

    *health = name_fault(info, ending);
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
