// FLACUDA_UPDATE: whether an output that exists is to be written again.
//
// An output gets its input's modification time, so the times can show that there is nothing to do.
// They cannot show the reverse, since a file can be touched and stay the same. So where they leave
// a doubt, the input is encoded, and the draft is dropped if the output already holds all of it.
#pragma once

#include "files/conversion.h"
#include "format/stream_header.h"

// Each of these ends the conversion unless the output is missing or is to be replaced.

// For an output of any kind, which has `status`: skips one that is newer than the input.
bool update_check_is_older(const struct conversion *conversion, const struct file_status *status,
                           struct failure *failure);

// Call before encoding, with `draft` NULL, and again with the header of the finished draft.
bool update_check_is_stale(const struct conversion *conversion, const struct stream_header *draft,
                           struct failure *failure);

// Whether nothing at all has been done to the input since an output with `status` was made of it.
bool update_times_agree(const struct conversion *conversion, const struct file_status *status);

// An album's files depend on each other, so their times count only if they show this of them all.
// `sheet` is the file that a track's tags come from, or NULL.
bool update_has_nothing_to_do(const char *output, const char *input, const char *sheet);
