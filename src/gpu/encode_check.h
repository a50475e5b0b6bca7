// The host's half of the check of every frame that the GPU encodes: see cuda/check/frames.cu.
#pragma once

#include "encode/model/pass.h"

// Sums over a job's receipts.
struct receipt_totals {
    size_t flac_bytes;
    uint64_t pcm_checksum, flac_checksum;
};

// Gives each segment its frames. Fails unless there are receipts for all its samples, in order,
// and the frames lie back to back within `output_room`.
bool take_receipts(struct encode_job *job, const struct receipt *receipts, size_t output_room,
                   struct receipt_totals *totals, struct failure *failure);

// If not `passed`, fails and says that the GPU is at fault, and how.
bool check_passes(bool passed, const char *fault, struct failure *failure);
