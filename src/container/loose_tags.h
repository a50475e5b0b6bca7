// Finds the ID3, APE and Lyrics3 tags that taggers put before and after files of every kind,
// outside the container.
#pragma once

#include "container/reader.h"

struct loose_tag {
    uint64_t bytes;          // 0 if there is no tag
    const char *description; // for the warning, if the tag is of a kind that is not read; or NULL
    bool is_distinct;        // its beginning is too long for samples to spell by chance
};

// The tag that starts at `offset`. It may reach past the end of the input.
struct loose_tag loose_tag_at(struct source *source, uint64_t offset);
// The same, but it misses an APE tag with no header, which only a walk through its items can find.
struct loose_tag loose_tag_with_header_at(struct source *source, uint64_t offset);
// Whether an APE tag's footer is at `offset`. If so, `*bytes_before` is the size of the tag's
// items.
bool loose_ape_footer_at(struct source *source, uint64_t offset, uint64_t *bytes_before);
// The size of the ID3v2 tag that starts at `offset`, or 0.
uint64_t loose_id3v2_size_at(struct source *source, uint64_t offset);

// Reads `tag`, which lies at `*offset`, and moves `*offset` past it.
bool loose_tag_read(struct input *input, struct loose_tag tag, uint64_t *offset,
                    struct failure *failure);
// The same for all the tags that follow each other there.
bool loose_tags_read(struct input *input, uint64_t *offset, struct failure *failure);
