// Settles, before anything is written, which files of a run would get in each other's way.
#pragma once

#include "base/failure.h"

enum claim_result {
    CLAIM_GRANTED,
    CLAIM_REPEATED,        // the rival is the same input with the same output
    CLAIM_SHARED_INPUT,    // the rival has standard input already
    CLAIM_SHARED_OUTPUT,   // the rival has the same output; both are refused
    CLAIM_OUTPUT_IS_INPUT, // the output is the rival's input
};

struct claim {
    enum claim_result result;
    // Only a file that was there before the run may be replaced. Then two names that turn out to
    // be one (by a link, or on a volume that ignores case) cannot overwrite each other's audio.
    bool may_replace;
    size_t rival; // the index of the file that the result is about
};

// Element `index` of the caller's array. With FLACUDA_IN_PLACE, the output is the input.
flacuda_file file_at(const flacuda_file *files, size_t index, uint64_t flags);

// Returns a claim for each file, to be freed. It asks the file system only if the run overwrites or
// deletes: otherwise no file that exists is at stake, whatever its name.
struct claim *settle_claims(const flacuda_file *files, size_t count, uint64_t flags,
                            struct failure *failure);
