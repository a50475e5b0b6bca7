// The PICTURE block: a type, a MIME type, a description, four facts about the image, and the image.
#pragma once

#include "format/block_list.h"

// Checks the picture against FLAC's rules, and adds a block with a copy of it.
bool block_list_add_picture(struct block_list *list, const flacuda_picture *picture,
                            struct failure *failure);

// Whether the lengths inside a PICTURE block's body fit it.
bool picture_is_whole(const uint8_t *body, size_t bytes);

// The fields of a whole PICTURE block. Its two strings have no NUL at their ends.
flacuda_picture picture_load(const struct block *picture, size_t *mime_type_bytes,
                             size_t *description_bytes);

// A PICTURE block's description, with no NUL at its end.
const char *picture_description(const struct block *picture, size_t *bytes);
bool picture_set_description(struct block *picture, const char *text, size_t bytes,
                             struct failure *failure);

// FLAC allows only one picture of each of its two icon types. Returns that type if the block is
// such an icon, or else 0.
uint32_t picture_icon_type(const struct block *block);
