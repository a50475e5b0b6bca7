// Reads what a FLAC input's frames hold, with silence where some are lost, and takes its MD5.
#pragma once

#include "container/flac_audio.h"
#include "container/flac_length.h"

// Whether the MD5 has taken exactly the samples before `position`.
bool flac_is_hashed_to(const struct flac_audio *audio, uint64_t position);

// `*got` is short only where the frames have ended.
bool flac_read_frames(struct flac_audio *audio, uint64_t position, size_t samples, uint8_t *pcm,
                      size_t *got, struct failure *failure);

bool flac_read_the_rest(struct flac_audio *audio, struct failure *failure);

enum md5_verdict flac_judge_md5(struct flac_audio *audio);
