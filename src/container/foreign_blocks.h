// Foreign metadata: the chunks of a WAV or an AIFF, kept in the FLAC file so that the original
// can be restored. The layout is that of `flac --keep-foreign-metadata`.
#pragma once

#include "container/reader.h"

enum { APPLICATION_ID_BYTES = 4 };

#define FOREIGN_EXTRA_ID "fcud" // see foreign_extra.h

bool block_has_id(const struct block *block, const char *id);
bool block_is_foreign(const struct block *block);
void block_list_drop_foreign(struct block_list *list);

struct foreign_blocks {
    const char *id; // opens each block, and names the container; NULL if nothing is kept
    uint64_t end;   // the kept chunks and the audio make up the whole file as far as this offset
};

// Keeps the input's bytes from `start` to `end` in an APPLICATION block of their own.
bool foreign_blocks_add(struct foreign_blocks *foreign, struct input *input, uint64_t start,
                        uint64_t end, struct failure *failure);
