#include "tags/cue_block.h"

#include <string.h>

#include "base/ascii.h"
#include "base/bytes.h"
#include "base/portable.h"

enum {
    LEAD_IN_AT = CUE_CATALOG_BYTES,
    IS_CD_AT = LEAD_IN_AT + 8,
    HEAD_BYTES = 396, // the last counts the tracks
    NUMBER_AT = 8,    // in a track and in an index, after the offset
    ISRC_AT = 9,
    FLAGS_AT = ISRC_AT + CUE_ISRC_BYTES,
    TRACK_BYTES = 36, // the last counts the indexes
    INDEX_BYTES = 12,

    IS_CD = 0x80,
    IS_DATA = 0x80,
    HAS_PRE_EMPHASIS = 0x40,

    CD_RATE = 44100,
    CD_SECTOR = CD_RATE / CUE_FRAMES_PER_SECOND,
    CD_LEAD_IN = 2 * CD_RATE,
    CD_MAX_TRACK = 99,
    CD_LEAD_OUT = 170,
    LEAD_OUT = 255,
};

static unsigned last_number(const struct cue_sheet *sheet) {
    return sheet->tracks[sheet->track_count - 1].number;
}

static bool is_on_sectors(const struct cue_sheet *sheet, uint64_t samples) {
    for (size_t t = 0; t < sheet->track_count; t++)
        for (size_t i = 0; i < sheet->tracks[t].index_count; i++)
            if (cue_sample(&sheet->tracks[t].indexes[i], CD_RATE) % CD_SECTOR)
                return false;
    return samples % CD_SECTOR == 0;
}

// Returns the byte after the track.
static uint8_t *store_track(const struct cue_track *track, uint32_t sample_rate, uint8_t *out) {
    const uint64_t start = cue_sample(&track->indexes[0], sample_rate);
    store_be(out, start, 8);
    out[NUMBER_AT] = (uint8_t)track->number;
    memcpy(out + ISRC_AT, track->isrc, CUE_ISRC_BYTES);
    out[FLAGS_AT] =
        (track->is_data ? IS_DATA : 0) | (track->has_pre_emphasis ? HAS_PRE_EMPHASIS : 0);
    out[TRACK_BYTES - 1] = (uint8_t)track->index_count;
    out += TRACK_BYTES;
    for (size_t i = 0; i < track->index_count; i++, out += INDEX_BYTES) {
        store_be(out, cue_sample(&track->indexes[i], sample_rate) - start, 8);
        out[NUMBER_AT] = (uint8_t)track->indexes[i].number;
    }
    return out;
}

static void store(const struct cue_sheet *sheet, struct audio_format format, uint64_t samples,
                  uint8_t *out) {
    const bool has_cd_format = format.sample_rate == CD_RATE && format.bits == 16 &&
                               format.channels <= 2 && last_number(sheet) <= CD_MAX_TRACK;
    const uint64_t lead_in = sheet->has_lead_in ? sheet->lead_in : has_cd_format ? CD_LEAD_IN : 0;
    memcpy(out, sheet->catalog, strlen(sheet->catalog));
    store_be(out + LEAD_IN_AT, lead_in, 8);
    if (has_cd_format && lead_in >= CD_LEAD_IN && lead_in % CD_SECTOR == 0 &&
        is_on_sectors(sheet, samples))
        out[IS_CD_AT] = IS_CD;
    out[HEAD_BYTES - 1] = (uint8_t)(sheet->track_count + 1);
    out += HEAD_BYTES;
    for (size_t i = 0; i < sheet->track_count; i++)
        out = store_track(&sheet->tracks[i], format.sample_rate, out);
    store_be(out, samples, 8);
    out[NUMBER_AT] = has_cd_format ? CD_LEAD_OUT : LEAD_OUT;
}

static bool check_storable(const struct cue_sheet *sheet, struct failure *failure) {
    if (sheet->file_count > 1)
        return cue_fail(failure, sheet->files[1].line,
                        "a FLAC file's sheet can have only one FILE");
    for (const char *at = sheet->catalog; *at; at++)
        if (!ascii_is_printable(*at))
            return cue_fail(failure, 0, "the CATALOG number is not ASCII");
    for (size_t i = 0; i < sheet->track_count; i++) {
        const struct cue_track *track = &sheet->tracks[i];
        if (track->number >= LEAD_OUT)
            return cue_fail(failure, track->line, "FLAC holds at most %d tracks", LEAD_OUT - 1);
        if (!track->index_count)
            return cue_fail(failure, track->line, "track %u has no INDEX", track->number);
    }
    return true;
}

bool cue_block_store(const struct cue_sheet *sheet, struct audio_format format, uint64_t samples,
                     struct block_list *list, struct failure *failure) {
    if (!check_storable(sheet, failure) ||
        !cue_check_fit(sheet, format.sample_rate, &samples, failure))
        return false;
    size_t bytes = HEAD_BYTES + TRACK_BYTES;
    for (size_t i = 0; i < sheet->track_count; i++)
        bytes += TRACK_BYTES + sheet->tracks[i].index_count * INDEX_BYTES;
    struct block *block = block_list_find(list, BLOCK_CUESHEET);
    if (!block)
        block = block_list_append(list, BLOCK_CUESHEET, bytes, failure);
    if (!block || !block_resize(block, bytes, failure))
        return false;
    memset(block->body, 0, bytes);
    store(sheet, format, samples, block->body);
    return true;
}

static bool fail_damaged(struct failure *failure) {
    return cue_fail(failure, 0, "its block is damaged");
}

// Text ends at the first byte that FLAC does not allow in it.
static void load_text(char *text, const uint8_t *in, size_t bytes) {
    for (size_t i = 0; i < bytes && ascii_is_printable(in[i]); i++)
        text[i] = (char)in[i];
}

static bool load_track(struct cue_sheet *sheet, const uint8_t *in, struct failure *failure) {
    struct cue_track *track = cue_add_track(sheet, in[NUMBER_AT], 0, failure);
    if (!track)
        return false;
    load_text(track->isrc, in + ISRC_AT, CUE_ISRC_BYTES);
    track->is_data = in[FLAGS_AT] & IS_DATA;
    track->has_pre_emphasis = in[FLAGS_AT] & HAS_PRE_EMPHASIS;
    const uint64_t start = load_be(in, 8);
    for (size_t i = 0; i < in[TRACK_BYTES - 1]; i++) {
        const uint8_t *point = in + TRACK_BYTES + i * INDEX_BYTES;
        if (start > FLAC_MAX_SAMPLES || load_be(point, 8) > FLAC_MAX_SAMPLES)
            return fail_damaged(failure);
        struct cue_index *index = cue_add_index(track, point[NUMBER_AT], 0, failure);
        if (!index)
            return false;
        index->time = start + load_be(point, 8);
    }
    return true;
}

bool cue_block_load(struct cue_sheet *sheet, const struct block *block, struct failure *failure) {
    if (block->bytes < HEAD_BYTES)
        return fail_damaged(failure);
    load_text(sheet->catalog, block->body, CUE_CATALOG_BYTES);
    sheet->has_lead_in = true;
    sheet->lead_in = load_be(block->body + LEAD_IN_AT, 8);
    size_t at = HEAD_BYTES;
    for (unsigned left = block->body[HEAD_BYTES - 1]; left > 1;
         left--) { // the last is the lead-out
        const uint8_t *track = block->body + at;
        if (block->bytes - at < TRACK_BYTES)
            return fail_damaged(failure);
        at += TRACK_BYTES + (size_t)track[TRACK_BYTES - 1] * INDEX_BYTES;
        if (at > block->bytes)
            return fail_damaged(failure);
        if (!load_track(sheet, track, failure))
            return false;
    }
    return cue_add_file(sheet, (struct cue_file){0}, failure) &&
           cue_add_tag(&sheet->tags, "CATALOG", sheet->catalog, failure) &&
           cue_check_complete(sheet, failure);
}

void cue_block_find_point(const struct cue_sheet *loaded, unsigned track, unsigned index,
                          bool rounds_up, uint64_t *sample) {
    for (size_t t = 0; t < loaded->track_count; t++) {
        const struct cue_track *held = &loaded->tracks[t];
        for (size_t i = 0; i < held->index_count; i++) {
            const int order = held->number != track ? COMPARE(held->number, track)
                                                    : COMPARE(held->indexes[i].number, index);
            if (rounds_up ? order >= 0 : order <= 0)
                *sample = held->indexes[i].time;
            if (order >= 0)
                return;
        }
    }
}
