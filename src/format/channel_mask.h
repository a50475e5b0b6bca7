// FLAC's speaker layouts: the one that each number of channels implies, and the tag for any other.
#pragma once

#include "format/block_list.h"

// The speaker layout that FLAC implies for so many channels.
uint32_t implied_channel_mask(uint32_t channels);
// Stores a speaker layout as a tag, where 0 says that the channels have no positions.
bool block_list_add_channel_mask(struct block_list *list, uint32_t mask, struct failure *failure);
// The same, but does nothing for 0 or for the implied layout.
bool block_list_add_unusual_mask(struct block_list *list, uint32_t channels, uint32_t mask,
                                 struct failure *failure);
