// Taggers put ID3, APE and Lyrics3 tags before and after files of every kind.
#pragma once

#include "tags/tags.h"

struct loose_tag {
    uint64_t bytes;          // 0 if there is no tag
    const char *description; // of a kind whose contents are left behind; NULL for ID3
    bool is_distinct;        // samples never spell its beginning by chance
};

// The tag that starts at `offset`. It may run past the end of the input.
struct loose_tag loose_tag_at(struct source *source, uint64_t offset);
// The same, but for an APE tag with no header, which only a walk through its items can find.
struct loose_tag loose_tag_with_header_at(struct source *source, uint64_t offset);
// If an APE tag's footer is at `offset`, the size of the tag up to there.
bool loose_ape_footer_at(struct source *source, uint64_t offset, uint64_t *bytes_before);

// Reads the tag at `*offset`, and moves that past it.
bool loose_tag_read(struct tags *tags, struct source *source, struct loose_tag tag,
                    uint64_t *offset, struct failure *failure);
// The same for all that follow each other there.
bool loose_tags_read(struct tags *tags, struct source *source, uint64_t *offset,
                     struct failure *failure);
