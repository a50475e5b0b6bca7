// FLAC's CUESHEET block (RFC 9639, section 8.7), which holds a sheet's times but not its text.
#pragma once

#include "format/limits.h"
#include "tags/cue_sheet.h"

// Gives the list the block for a sheet of this audio, in place of any that it had. Refuses a sheet
// that does not fit the audio.
bool cue_block_store(const struct cue_sheet *sheet, struct audio_format format, uint64_t samples,
                     struct block_list *list, struct failure *failure);

// Reads a block into an empty sheet. Free it even after a failure.
bool cue_block_load(struct cue_sheet *sheet, const struct block *block, struct failure *failure);

// Sets `*sample` to the last index at or before this one, or with `rounds_up` to the first at or
// after it. If there is none, it is left alone.
void cue_block_find_point(const struct cue_sheet *loaded, unsigned track, unsigned index,
                          bool rounds_up, uint64_t *sample);
