// Reads a cue sheet from where one may be: in a file of its own, or among an input's blocks. Each
// function takes an empty sheet, which must be freed even after a failure.
#pragma once

#include "tags/cue_sheet.h"

#define CUE_SHEET_TAG "CUESHEET="

bool is_name_of_sheet(const char *path);

// `charset` may be NULL.
bool read_sheet_file(struct cue_sheet *sheet, const char *path, const char *charset,
                     struct failure *failure);

// If there is no such tag, its `value` is NULL.
bool find_sheet_tag(struct block_list *blocks, struct tag_parts *tag, struct failure *failure);

// Prefers the tag, which has the titles, to the block. With neither, the sheet stays empty.
bool read_embedded_sheet(struct cue_sheet *sheet, struct block_list *blocks,
                         struct failure *failure);
