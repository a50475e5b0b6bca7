// Brings whole blocks and whole lists of blocks together, and compares them.
#pragma once

#include "format/block_list.h"

// Adds a copy of a block. Refuses tags or a picture whose lengths do not fit the body. The tags of
// a second Vorbis comment join those of the first.
bool block_list_add(struct block_list *list, uint8_t type, const void *body, size_t bytes,
                    struct failure *failure);

// Applies the tags and pictures that a user gave. Each tag of `given` replaces all of the list's
// values of that name. Its other blocks are added, unless the list has them already; an icon
// replaces the list's icon of that type. If that changes nothing, `*changed` is false and the list
// is untouched.
bool block_list_apply(struct block_list *list, const struct block_list *given, bool *changed,
                      struct failure *failure);
bool blocks_equal(const struct block *a, const struct block *b);
// Whether both hold the same tags and other blocks. The vendor string does not count.
bool block_list_equal(const struct block_list *a, const struct block_list *b);
