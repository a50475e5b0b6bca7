// Cuts the audio of a cue sheet into tracks, each with its tags and a name for its file.
#pragma once

#include "tags/cue_sheet.h"

enum { CUT_NAME_BYTES = 256 };

// A run of the samples of the sheet's files, as if those were joined.
struct cut {
    unsigned number; // 0 for what lies before the first track
    uint64_t start, end;
    const char *title; // the sheet's, or NULL
    struct block_list tags;
};

// All zero is empty.
struct cuts {
    struct cut *cuts;
    size_t count;
    char lack[96]; // what the sheet holds and the tracks do not; or ""
};

// `lengths` has each file's samples, and 0 for one that holds only data. Free the cuts even after a
// failure.
bool cue_cut(const struct cue_sheet *sheet, uint32_t sample_rate, const uint64_t *lengths,
             struct cuts *cuts, struct failure *failure);
void cuts_free(struct cuts *cuts);

// Whether an audio track has any part in this file.
bool cue_file_has_audio(const struct cue_sheet *sheet, size_t file);

// Writes a name such as "01 - Title.flac", which is valid on any system whatever the title.
void cut_name(const struct cut *cut, const char *extension, char name[CUT_NAME_BYTES]);
