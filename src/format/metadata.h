// Metadata blocks, held as the bytes of their bodies.
#pragma once

#include "base/failure.h"
#include "format/tag_array.h"

enum block_type {
    BLOCK_STREAMINFO,
    BLOCK_PADDING,
    BLOCK_APPLICATION,
    BLOCK_SEEKTABLE,
    BLOCK_VORBIS_COMMENT,
    BLOCK_CUESHEET,
    BLOCK_PICTURE,
};

enum { BLOCK_MAX_BYTES = (1 << 24) - 1 };

struct block {
    uint8_t type;
    uint32_t bytes;
    uint8_t *body;
    size_t capacity; // of `body`
};

// The blocks that describe a recording: all but STREAMINFO, the seek table and the padding, which
// depend on how it is encoded. All zero is an empty list. It owns the bodies. There is at most
// one block of tags, and it comes before any picture, where players look for it.
struct block_list {
    struct block *blocks;
    size_t count;
    bool has_joined_comments;
};

void block_list_free(struct block_list *list);

// Each of these copies its data. A body of tags or a picture must hold all that it claims to.
// The tags of a second Vorbis comment join those of the first.
bool block_list_add(struct block_list *list, uint8_t type, const void *body, size_t bytes,
                    struct failure *failure);
// Appends "NAME=value" to the Vorbis comment. Refuses an illegal name, and text that is not UTF-8.
bool block_list_add_tag(struct block_list *list, const char *tag, struct failure *failure);
// The same, unchecked.
bool block_list_append_tag(struct block_list *list, struct tag_parts tag, struct failure *failure);
bool block_list_add_picture(struct block_list *list, const flacuda_picture *picture,
                            struct failure *failure);
// How many of the first characters may be part of a tag's name.
size_t tag_name_length(const char *tag);
// Appends the list's tags to `array`. Their text lasts until the list's tags or vendor change.
bool block_list_get_tags(const struct block_list *list, struct tag_array *array,
                         struct failure *failure);
// Makes these the list's only tags, unchecked. Their text may be the list's own.
bool block_list_set_tags(struct block_list *list, struct tag_array array, struct failure *failure);

// A PICTURE block's description, which no NUL ends.
const char *picture_description(const struct block *picture, size_t *bytes);
bool picture_set_description(struct block *picture, const char *text, size_t bytes,
                             struct failure *failure);

// The tags of `given` replace the list's values of their names. Its other blocks are added, unless
// the list has them already; an icon replaces the list's icon of that type. `*changed` is false,
// and the list is untouched, if it already said all that.
bool block_list_apply(struct block_list *list, const struct block_list *given, bool *changed,
                      struct failure *failure);
// Whether both hold the same tags and other blocks. The vendor string does not count.
bool block_list_equal(const struct block_list *a, const struct block_list *b);

// The speaker layout that FLAC implies for so many channels.
uint32_t implied_channel_mask(uint32_t channels);
// Stores a speaker layout as a tag, where 0 says that the channels have no positions.
bool block_list_add_channel_mask(struct block_list *list, uint32_t mask, struct failure *failure);
// The same, but does nothing for 0 or for the implied layout.
bool block_list_add_unusual_mask(struct block_list *list, uint32_t channels, uint32_t mask,
                                 struct failure *failure);

// Sets the Vorbis comment's vendor string, adding the block if there is none.
bool block_list_set_vendor(struct block_list *list, const char *vendor, struct failure *failure);
bool block_list_has_vendor(const struct block_list *list, const char *vendor);
