// A cue sheet: the tracks of a disc, their tags, and where in which file each begins.
#pragma once

#include "format/metadata.h"

enum {
    CUE_FRAMES_PER_SECOND = 75,
    CUE_MAX_TRACK = 999,
    CUE_CATALOG_BYTES = 128,
    CUE_ISRC_BYTES = 12,
};

struct cue_index {
    unsigned number, line;
    size_t file;         // among the sheet's
    uint64_t time;       // from that file's start
    uint32_t per_second; // of the time's units; 0 if they are samples
};

struct cue_track {
    unsigned number, line;
    bool is_data, has_pre_emphasis;
    char isrc[CUE_ISRC_BYTES + 1];
    const char *title; // or NULL
    struct block_list tags;
    struct cue_index *indexes;
    size_t index_count;
};

struct cue_file {
    const char *name;
    unsigned line;
};

// All zero is empty. Lines count from 1; a sheet that was not text has only line 0.
struct cue_sheet {
    char *text; // holds the strings
    struct block_list tags;
    char catalog[CUE_CATALOG_BYTES + 1];
    bool has_lead_in;
    uint64_t lead_in; // in samples
    struct cue_file *files;
    struct cue_track *tracks;
    size_t file_count, track_count;
    unsigned untagged_line; // the first that says something for which there is no tag; or 0
};

// Reads UTF-8 into an empty sheet. Free it even after a failure.
bool cue_parse(struct cue_sheet *sheet, const char *text, size_t bytes, struct failure *failure);
void cue_free(struct cue_sheet *sheet);

// Each of these adds a zeroed element, and refuses a number that is out of order.
struct cue_track *cue_add_track(struct cue_sheet *sheet, unsigned number, unsigned line,
                                struct failure *failure);
struct cue_index *cue_add_index(struct cue_track *track, unsigned number, unsigned line,
                                struct failure *failure);
bool cue_add_file(struct cue_sheet *sheet, struct cue_file file, struct failure *failure);
// A blank value adds nothing.
bool cue_add_tag(struct block_list *tags, const char *name, const char *value,
                 struct failure *failure);

// NULL if the track has no such index.
const struct cue_index *cue_find_index(const struct cue_track *track, unsigned number);

// Rounds down.
static inline uint64_t cue_sample(const struct cue_index *index, uint32_t sample_rate) {
    return index->per_second ? index->time * sample_rate / index->per_second : index->time;
}

// Refuses a sheet that has no audio, or an audio track with no INDEX 01.
bool cue_check_complete(const struct cue_sheet *sheet, struct failure *failure);
// Refuses audio tracks whose times go back, or pass the end of their file. `lengths` has the
// samples of each file that holds such a track.
bool cue_check_fit(const struct cue_sheet *sheet, uint32_t sample_rate, const uint64_t *lengths,
                   struct failure *failure);

// As `fail`, for a fault in this line.
bool cue_fail(struct failure *failure, unsigned line, const char *format, ...) PRINTF_LIKE(3);
