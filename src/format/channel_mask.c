#include "format/channel_mask.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "format/comment.h"
#include "format/limits.h"

#define TAG_NAME "WAVEFORMATEXTENSIBLE_CHANNEL_MASK="

uint32_t implied_channel_mask(uint32_t channels) {
    static const uint32_t masks[] = {0, 0x4, 0x3, 0x7, 0x33, 0x607, 0x60F, 0x70F, 0x63F};
    return channels <= FLAC_MAX_CHANNELS ? masks[channels] : 0;
}

bool tag_is_channel_mask(struct tag tag) {
    return tag_begins_with(tag, TAG_NAME);
}

bool tag_read_channel_mask(struct tag tag, uint32_t *mask) {
    static const char start[] = TAG_NAME "0X", digits[] = "0123456789ABCDEF";
    if (!tag_begins_with(tag, start) || tag.bytes == strlen(start))
        return false;
    uint32_t value = 0;
    for (size_t i = strlen(start); i < tag.bytes; i++) {
        const char *digit = memchr(digits, ascii_upper(tag.text[i]), sizeof digits - 1);
        if (!digit || value > UINT32_MAX >> 4)
            return false;
        value = value << 4 | (uint32_t)(digit - digits);
    }
    *mask = value;
    return true;
}

bool block_list_add_channel_mask(struct block_list *list, uint32_t mask, struct failure *failure) {
    char tag[64];
    snprintf(tag, sizeof tag, TAG_NAME "0x%04X", mask);
    return block_list_add_tag(list, tag, failure);
}

bool block_list_add_unusual_mask(struct block_list *list, uint32_t channels, uint32_t mask,
                                 struct failure *failure) {
    if (!mask || mask == implied_channel_mask(channels))
        return true;
    return block_list_add_channel_mask(list, mask, failure);
}

bool block_list_take_channel_mask(struct block_list *list, uint32_t channels, uint32_t *mask,
                                  struct failure *failure) {
    *mask = implied_channel_mask(channels);
    struct tag_array all = {0};
    bool ok = block_list_get_tags(list, &all, failure);
    for (size_t i = 0; ok && i < all.count; i++) {
        if (tag_read_channel_mask(all.tags[i], mask)) {
            memmove(all.tags + i, all.tags + i + 1, (--all.count - i) * sizeof *all.tags);
            ok = block_list_set_tags(list, all, failure);
            break;
        }
    }
    free(all.tags);
    return ok;
}
