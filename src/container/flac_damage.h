// What stops a FLAC input's frames: their end, or damage, which is recorded and perhaps passed.
#pragma once

#include "container/flac_audio.h"

bool flac_is_salvaged(const struct flac_audio *audio);

// The last sample that silence may reach.
uint64_t flac_silence_limit(const struct flac_audio *audio);

bool flac_fail_at_step_back(uint64_t position, struct failure *failure);

// The samples from the cursor up to `end` are lost.
bool flac_record_loss(struct flac_audio *audio, uint64_t end, struct failure *failure);

// Moves the cursor past the obstacle, or finds that the frames have ended. Damage that lies before
// the sample `wanted` is of no concern.
bool flac_pass_obstacle(struct flac_audio *audio, uint64_t wanted, struct failure *failure);
