// An output that exists already: whether an earlier run finished it from this input, so that the
// input needs no encoding and may be deleted.
//
// The conversion ends in a skip if the output is finished, or else in a failure. Only a dry run
// that would delete the input succeeds.
#pragma once

#include "files/conversion.h"

// Readies the stream to be compared with the output.
bool resume_conversion(struct conversion *conversion, struct failure *failure);

// For an input that is missing, as it is after an earlier run has deleted it.
bool resume_without_input(struct conversion *conversion, struct failure *failure);

// ---- What resuming shares with decoding ----

// The samples that are compared of an output whose time stamps say that it is finished.
enum { SPOT_CHECK_SAMPLES = 8192 };

bool resume_open(const struct conversion *conversion, struct file *output,
                 struct file_status *status, struct failure *failure);

// An output gets its input's modification time as it is finished, and any write would change that.
bool resume_times_match(const struct conversion *conversion, const struct file_status *output);

// These two end a conversion of any kind that resumes. The first fails it. The second is for an
// output that has been checked in full, and had `status` before that.
bool resume_refuse(const struct conversion *conversion, const char *reason,
                   struct failure *failure);
bool resume_delete_input(struct conversion *conversion, struct file output,
                         const struct file_status *status, struct failure *failure);
