// The rule for deleting an input, or replacing it with its output, and the order of the steps that
// guard it. No other file removes or replaces an input.
//
// An input is given up only if all of this holds:
//  1. The output lacks none of its audio or metadata, and the input has no other name.
//  2. libFLAC has decoded the output, and got the input's samples. Where the output is not FLAC,
//     it has decoded the input, and got the output's.
//  3. The output has the input's owner and attributes, is synced, and reads back from the disk.
//  4. Nothing was done to the input since it was opened.
//  5. The output's name will last through a power cut, and still leads to the output.
//  6. Every other output of its album is in place. A cue sheet's images need 1 to 5 to hold for all
//     of its tracks, which must also hold all that the sheet says.
#pragma once

#include "container/flac_writer.h"
#include "files/conversion.h"

// Sets the conversion's `fate`. Call it once the input is open and the output is located.
bool decide_input_fate(struct conversion *conversion, struct failure *failure);

// If so, the engine must verify with libFLAC, and take a checksum for reading the output back.
static inline bool input_is_at_stake(const struct conversion *conversion) {
    return conversion->fate != INPUT_STAYS;
}

// Fails for an input that is not FLAC, and skips one that this run would write the same again.
bool check_input_is_replaceable(struct conversion *conversion, struct failure *failure);

// Keeps an input that holds something the output would lack, and then applies
// conversion_check_warnings. An input shows some things only at its end, so call this again there.
bool check_nothing_is_lost(struct conversion *conversion, struct failure *failure);

// Syncs the output's file, and fails unless it then holds what was verified.
typedef bool read_back_function(struct conversion *conversion, struct file file,
                                struct failure *failure);

// The last step of a conversion whose draft is complete, for INPUT_IS_DELETED and
// INPUT_IS_REPLACED.
bool publish_and_delete_input(struct conversion *conversion, read_back_function *read_back,
                              struct failure *failure);
bool publish_in_place_of_input(struct conversion *conversion, const struct flac_writer *flac,
                               struct failure *failure);

// Deletes the input for the output of an earlier run. The caller has synced and decoded that
// output, and found all of the input's audio and metadata in it. `status` is the output's.
bool delete_input_for_earlier_output(struct conversion *conversion, struct file output,
                                     const struct file_status *status, struct failure *failure);

// For a member of an album, the calls above stop short of deleting. Once all are published, these
// do the rest: for one file, and for a split.
bool delete_input_after_album(struct conversion *conversion, struct failure *failure);
bool delete_images(const struct album *album, struct failure *failure);
