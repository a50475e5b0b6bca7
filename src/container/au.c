// Reads Sun and NeXT's AU, in either byte order.
#include <stdio.h>

#include "base/bytes.h"
#include "container/refusals.h"
#include "container/uncompressed.h"

enum field { MAGIC, AUDIO_OFFSET, AUDIO_BYTES, CODING, RATE, CHANNELS, FIELDS };
enum { FIELD_BYTES = 4, HEADER_BYTES = FIELDS * FIELD_BYTES };
enum coding {
    MU_LAW = 1,
    PCM_8,
    PCM_32 = 5,
    FLOAT,
    DOUBLE,
    FIRST_ADPCM = 23,
    LAST_ADPCM = 26,
    A_LAW
};

static bool au_begins_at(struct source *source, uint64_t start) {
    return source_matches(source, start, ".snd", 4) || source_matches(source, start, "dns.", 4);
}

static bool find_layout(uint32_t coding, bool big_endian, struct value_layout *layout,
                        struct failure *failure) {
    if (coding == MU_LAW || coding == A_LAW) {
        *layout = layout_companded(coding == A_LAW ? PCM_A_LAW : PCM_MU_LAW);
        return true;
    }
    if (coding >= PCM_8 && coding <= PCM_32) {
        *layout = layout_of_width(PCM_SIGNED, coding - PCM_8 + 1, big_endian);
        return true;
    }
    if (coding == FLOAT || coding == DOUBLE)
        return refuse_float(failure);
    if (coding >= FIRST_ADPCM && coding <= LAST_ADPCM)
        return refuse_lossy(failure, "ADPCM");
    char name[32];
    snprintf(name, sizeof name, "AU format %u", coding);
    return refuse_coding(failure, name);
}

// The rest of the header is free text. SoX signs it, which says nothing about the recording.
static void leave_note_behind(struct input *input, uint64_t start, uint32_t bytes) {
    static const char signature[] = "Processed by SoX";
    const size_t signature_bytes = sizeof signature - 1;
    const bool is_signed = bytes >= signature_bytes &&
                           source_matches(&input->source, start, signature, signature_bytes);
    const size_t skipped = is_signed ? signature_bytes : 0;
    if (bytes > LOOKAHEAD_BYTES ||
        !view_is_zero(source_view(&input->source, start + skipped, bytes - skipped)))
        tags_leave_behind(&input->tags, "the note in the AU header");
}

static bool open_au(struct input *input, uint64_t start, struct failure *failure) {
    const struct view header = source_view(&input->source, start, HEADER_BYTES);
    if (header.count < HEADER_BYTES)
        return refuse_early_end(failure);
    const bool big_endian = header.bytes[0] == '.';
    uint32_t fields[FIELDS];
    for (size_t i = 0; i < FIELDS; i++)
        fields[i] =
            (uint32_t)(big_endian ? load_be : load_le)(header.bytes + i * FIELD_BYTES, FIELD_BYTES);
    if (fields[AUDIO_OFFSET] < HEADER_BYTES)
        return fail(failure, FLACUDA_ERROR_INPUT, "the header is damaged: it overlaps the audio");

    struct stored_format stored = {.sample_rate = fields[RATE], .channels = fields[CHANNELS]};
    struct claim claim = claim_bytes(start + fields[AUDIO_OFFSET], fields[AUDIO_BYTES]);
    claim.may_wrap = true;
    leave_note_behind(input, start + HEADER_BYTES, fields[AUDIO_OFFSET] - HEADER_BYTES);
    return find_layout(fields[CODING], big_endian, &stored.layout, failure) &&
           uncompressed_open(input, &stored, &claim, failure);
}

const struct container_reader au_reader = {.begins_at = au_begins_at, .open = open_au};
