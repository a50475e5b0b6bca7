// Collects the tags and pictures that an input holds, and merges them into FLAC's blocks.
//
// A file may hold one title in several places. So each reader offers the tags that it finds, and
// tags_settle then keeps the best version of each. Whatever FLAC cannot take is "left behind": a
// warning lists it, and the input is not deleted.
#pragma once

#include "base/warnings.h"
#include "format/metadata.h"

enum { MAX_CARRIED_TAGS = 4096 };

// Where two versions of a tag disagree, the origin that comes first here wins.
enum tag_origin {
    FROM_ID3V2,
    FROM_ID3V2_YEAR, // the frames that held the date before version 2.4
    FROM_CONTAINER,
    FROM_ID3V1,
    TAG_ORIGINS
};

struct tags {
    // The owner sets these, and zeroes the rest.
    struct block_list *blocks; // where the tags and pictures go
    struct warnings *warnings;
    const char *charset; // of text that states none; or NULL
    bool is_test;        // no FLAC file will be written, so nothing counts as left behind

    // The owner changes these as it reads on.
    bool keeps_copy; // the bytes being read are also stored whole, so nothing in them is lost
    bool too_late;   // the FLAC header is laid out already, and can take no more
    bool has_layout; // the container names its speakers, and no tag may overrule that
    uint32_t channel_mask;

    bool is_incomplete; // something was left behind, or may be garbled
    struct block_list offered[TAG_ORIGINS];
    size_t offers, id3_frames; // so far; tags_count holds both to the limit
};

// Adds an item to the warning about metadata that the FLAC file will lack.
void tags_leave_behind(struct tags *tags, const char *format, ...) PRINTF_LIKE(2);

// Adds one to `*count`, and fails past MAX_CARRIED_TAGS.
bool tags_count(size_t *count, struct failure *failure);

// Holds a tag, whose value is UTF-8, until tags_settle. A tag that FLAC cannot take is left behind.
bool tags_offer(struct tags *tags, enum tag_origin origin, const char *name, const char *value,
                struct failure *failure);
bool tags_offer_picture(struct tags *tags, const flacuda_picture *picture, struct failure *failure);

// Adds the tags that have been offered since the last call to the blocks.
bool tags_settle(struct tags *tags, struct failure *failure);
// Drops the tags that have been offered and not settled.
void tags_free(struct tags *tags);
