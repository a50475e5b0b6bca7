#include "format/channel_mask.h"

#include <stdio.h>

#include "format/comment.h"
#include "format/limits.h"

uint32_t implied_channel_mask(uint32_t channels) {
    static const uint32_t masks[] = {0, 0x4, 0x3, 0x7, 0x33, 0x607, 0x60F, 0x70F, 0x63F};
    return channels <= FLAC_MAX_CHANNELS ? masks[channels] : 0;
}

bool block_list_add_channel_mask(struct block_list *list, uint32_t mask, struct failure *failure) {
    char tag[64];
    snprintf(tag, sizeof tag, "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x%04X", mask);
    return block_list_add_tag(list, tag, failure);
}

bool block_list_add_unusual_mask(struct block_list *list, uint32_t channels, uint32_t mask,
                                 struct failure *failure) {
    if (!mask || mask == implied_channel_mask(channels))
        return true;
    return block_list_add_channel_mask(list, mask, failure);
}
