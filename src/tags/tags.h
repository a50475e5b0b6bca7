// Carries the tags and cover art of other formats over to FLAC's blocks.
#pragma once

#include "container/chunks.h"
#include "tags/tag_text.h"

// Files often hold one title in several places. Where those disagree, the earliest here wins.
enum tag_origin {
    FROM_ID3V2,
    FROM_ID3V2_YEAR, // the frames that held the date before version 2.4
    FROM_CONTAINER,
    FROM_ID3V1,
    TAG_ORIGINS
};

struct tags {
    struct report *report;
    const struct input_options *options;
    struct block_list offered[TAG_ORIGINS];
    size_t offers, id3_frames; // so far, to hold them to the limit
    bool too_late;             // the FLAC header is already laid out
};

// Adds one to either count above, and fails past the limit.
bool tags_count(size_t *count, struct failure *failure);

// Converts text. Where it does not convert, `text->utf8` is NULL and `what` is left behind.
bool tags_convert(struct tags *tags, const char *what, enum text_coding coding, struct view bytes,
                  struct text *text, struct failure *failure);

// Holds a tag until tags_settle. One that FLAC cannot take is left behind.
bool tags_offer_utf8(struct tags *tags, enum tag_origin origin, const char *name, const char *value,
                     struct failure *failure);
// The same for text that has yet to be converted.
bool tags_offer_text(struct tags *tags, enum tag_origin origin, const char *name,
                     enum text_coding coding, struct view value, struct failure *failure);
// The same for a value of no stated character set, which NULs may pad, as in INFO and AIFF.
bool tags_offer(struct tags *tags, enum tag_origin origin, const char *name, const char *value,
                size_t value_bytes, struct failure *failure);
bool tags_offer_picture(struct tags *tags, const flacuda_picture *picture, struct failure *failure);

// Adds the tags that were offered to the blocks.
bool tags_settle(struct tags *tags, struct failure *failure);
void tags_free(struct tags *tags);

// The size of the ID3v2 tag that starts at `offset`, or 0.
uint64_t id3v2_size_at(struct source *source, uint64_t offset);
// Reads ID3 tags of any version, which follow each other in `bytes`.
bool id3_read(struct tags *tags, struct view bytes, struct failure *failure);

// Reads the body of a WAV's LIST chunk of type INFO.
bool info_read(struct tags *tags, const struct dialect *dialect, struct view body,
               struct failure *failure);
