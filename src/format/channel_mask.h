// FLAC's speaker layouts: the one that each number of channels implies, and the tag for any other.
#pragma once

#include "format/block_list.h"
#include "format/tag_array.h"

// The speaker layout that FLAC implies for so many channels.
uint32_t implied_channel_mask(uint32_t channels);
bool tag_is_channel_mask(struct tag tag);
// Reads such a tag's value. False unless that is "0x" and a hexadecimal number of 32 bits.
bool tag_read_channel_mask(struct tag tag, uint32_t *mask);
// Stores a speaker layout as a tag, where 0 says that the channels have no positions.
bool block_list_add_channel_mask(struct block_list *list, uint32_t mask, struct failure *failure);
// The same, but does nothing for 0 or for the implied layout.
bool block_list_add_unusual_mask(struct block_list *list, uint32_t channels, uint32_t mask,
                                 struct failure *failure);
// Removes the layout's tag from the list, and sets `*mask` to it. Without a tag that can be read,
// `*mask` is the implied layout.
bool block_list_take_channel_mask(struct block_list *list, uint32_t channels, uint32_t *mask,
                                  struct failure *failure);
