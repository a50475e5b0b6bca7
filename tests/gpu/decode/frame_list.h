// Lists the frames of a sound FLAC file, by walking it with the CPU's decoder.
#pragma once

#include "decode/job.h"

// Returns a job that keeps every sample, with no `pcm` or `verdicts`. The caller frees `frames`.
struct decode_job list_frames(uint8_t *flac, size_t bytes);
