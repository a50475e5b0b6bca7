// Judges a FLAC input as a whole, once its frames have ended, and sets its health.
#pragma once

#include "container/flac_audio.h"
#include "container/flac_length.h"

// Frames whose numbers go back are a fault, unless the header vouches for the audio as it was read.
void flac_judge_order(struct flac_audio *audio, enum md5_verdict md5, bool is_counted);

// Judges the frames and what follows them. A salvage succeeds in spite of a fault.
bool flac_judge(struct flac_audio *audio, struct failure *failure);

// The same, after decoding any frames that are left.
bool flac_check_to_end(struct flac_audio *audio, struct failure *failure);
