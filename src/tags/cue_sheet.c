#include "tags/cue_sheet.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

bool cue_fail(struct failure *failure, unsigned line, const char *format, ...) {
    char cause[sizeof failure->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return line ? fail(failure, FLACUDA_ERROR_INPUT, "line %u of the cue sheet: %s", line, cause)
                : fail(failure, FLACUDA_ERROR_INPUT, "the cue sheet: %s", cause);
}

void cue_free(struct cue_sheet *sheet) {
    for (size_t i = 0; i < sheet->track_count; i++) {
        block_list_free(&sheet->tracks[i].tags);
        free(sheet->tracks[i].indexes);
    }
    block_list_free(&sheet->tags);
    free(sheet->tracks);
    free(sheet->files);
    free(sheet->text);
    *sheet = (struct cue_sheet){0};
}

struct cue_track *cue_add_track(struct cue_sheet *sheet, unsigned number, unsigned line,
                                struct failure *failure) {
    const unsigned previous = sheet->track_count ? sheet->tracks[sheet->track_count - 1].number : 0;
    if (number <= previous) {
        cue_fail(failure, line, "track %u comes where track %u is due", number, previous + 1);
        return NULL;
    }
    if (!ARRAY_MAKE_ROOM(sheet->tracks, sheet->track_count, failure))
        return NULL;
    sheet->tracks[sheet->track_count] = (struct cue_track){.number = number, .line = line};
    return &sheet->tracks[sheet->track_count++];
}

struct cue_index *cue_add_index(struct cue_track *track, unsigned number, unsigned line,
                                struct failure *failure) {
    if (track->index_count && number <= track->indexes[track->index_count - 1].number) {
        cue_fail(failure, line, "INDEX %02u of track %u is repeated or out of order", number,
                 track->number);
        return NULL;
    }
    if (!ARRAY_MAKE_ROOM(track->indexes, track->index_count, failure))
        return NULL;
    track->indexes[track->index_count] = (struct cue_index){.number = number, .line = line};
    return &track->indexes[track->index_count++];
}

bool cue_add_file(struct cue_sheet *sheet, struct cue_file file, struct failure *failure) {
    if (!ARRAY_MAKE_ROOM(sheet->files, sheet->file_count, failure))
        return false;
    sheet->files[sheet->file_count++] = file;
    return true;
}

bool cue_add_tag(struct block_list *tags, const char *name, const char *value,
                 struct failure *failure) {
    const struct tag_parts tag = {name, value, strlen(name), strlen(value)};
    return !*value || block_list_append_tag(tags, tag, failure);
}

const struct cue_index *cue_find_index(const struct cue_track *track, unsigned number) {
    for (size_t i = 0; i < track->index_count; i++)
        if (track->indexes[i].number == number)
            return &track->indexes[i];
    return NULL;
}

bool cue_check_complete(const struct cue_sheet *sheet, struct failure *failure) {
    bool has_audio = false;
    for (size_t i = 0; i < sheet->track_count; i++) {
        const struct cue_track *track = &sheet->tracks[i];
        if (!track->is_data && !cue_find_index(track, 1))
            return cue_fail(failure, track->line, "track %u has no INDEX 01", track->number);
        has_audio |= !track->is_data;
    }
    return has_audio || cue_fail(failure, 0, "it has no audio tracks");
}

static bool fail_past_end(const struct cue_track *track, const struct cue_index *index,
                          uint64_t frames, struct failure *failure) {
    const unsigned long long seconds = frames / CUE_FRAMES_PER_SECOND;
    return cue_fail(failure, index->line,
                    "INDEX %02u of track %u is past the audio, which ends at %02llu:%02llu:%02u",
                    index->number, track->number, seconds / 60, seconds % 60,
                    (unsigned)(frames % CUE_FRAMES_PER_SECOND));
}

bool cue_check_fit(const struct cue_sheet *sheet, uint32_t sample_rate, const uint64_t *lengths,
                   struct failure *failure) {
    const struct cue_index *previous = NULL;
    for (size_t t = 0; t < sheet->track_count; t++) {
        const struct cue_track *track = &sheet->tracks[t];
        for (size_t i = 0; !track->is_data && i < track->index_count; i++) {
            const struct cue_index *index = &track->indexes[i];
            const uint64_t sample = cue_sample(index, sample_rate), end = lengths[index->file];
            if (sample > end || (sample == end && index->number))
                return fail_past_end(track, index, end * CUE_FRAMES_PER_SECOND / sample_rate,
                                     failure);
            if (previous && previous->file == index->file &&
                sample < cue_sample(previous, sample_rate))
                return cue_fail(failure, index->line,
                                "INDEX %02u of track %u is earlier than the index before it",
                                index->number, track->number);
            previous = index;
        }
    }
    return true;
}
