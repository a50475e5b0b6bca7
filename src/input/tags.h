// Carries the tags and cover art of other formats over to FLAC's blocks.
#pragma once

#include "input/chunks.h"
#include "input/report.h"

// Files often hold one title in several places. Where those disagree, the earliest here wins.
enum tag_origin { FROM_ID3V2, FROM_CONTAINER, FROM_ID3V1, TAG_ORIGINS };

struct found_tag {
    char *text; // "NAME=value"
    enum tag_origin origin;
};

struct tags {
    struct report *report;
    struct found_tag *found;
    size_t count;
    bool too_late;                               // the FLAC header is already laid out
    uint64_t offers, id3_frames, id3_text_bytes; // so far, to hold them to the limits
};

// Holds a tag until tags_settle. One that FLAC cannot take as it is, is left behind.
bool tags_offer(struct tags *tags, enum tag_origin origin, const char *name, const char *value,
                size_t value_bytes, struct failure *failure);
bool tags_offer_picture(struct tags *tags, const flacuda_picture *picture, struct failure *failure);

// A value of INFO or AIFF ends at its first NUL. Reports one that has more than padding after it.
void tags_report_tail(struct tags *tags, const char *name, struct view value);

// Adds the tags that were offered to the blocks.
bool tags_settle(struct tags *tags, struct failure *failure);
void tags_free(struct tags *tags);
bool tags_refuse_count(struct failure *failure);

// The size of the ID3v2 tag that starts at `offset`, or 0.
uint64_t id3v2_size_at(struct source *source, uint64_t offset);
// Counts a tag against the limits, and rewrites it for libid3tag. One with compressed frames could
// hide any size.
bool id3v2_prepare(struct tags *tags, uint8_t *tag, size_t tag_bytes, bool *is_compressed,
                   struct failure *failure);
bool id3_read(struct tags *tags, struct view bytes, struct failure *failure);

// Reads the body of a WAV's LIST chunk of type INFO.
bool info_read(struct tags *tags, const struct dialect *dialect, struct view body,
               struct failure *failure);
