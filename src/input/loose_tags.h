// Taggers put ID3 and APE tags before and after files of every kind.
#pragma once

#include "input/tags.h"

// Reads those at `*offset`, and moves it past them.
bool loose_tags_read(struct tags *tags, struct source *source, uint64_t *offset,
                     struct failure *failure);
bool loose_tag_is_at(struct source *source, uint64_t offset);
// Where those at the end of the input start, looking no further back than `floor`.
uint64_t loose_tags_at_end(struct source *source, uint64_t floor);
// The start of an ID3v2 tag that ends at `end`, or else `end`. It has no footer to find it by, and
// may as well be the body of a chunk, so the call above leaves it out.
uint64_t loose_id3v2_before(struct source *source, uint64_t floor, uint64_t end);
