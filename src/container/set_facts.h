// Checks what a header states about the audio, and records it in the input's facts.
#pragma once

#include "container/reader.h"

// These two refuse audio that FLAC cannot hold.
bool facts_set_format(struct input *input, struct audio_format format, struct failure *failure);
bool facts_set_length(struct input *input, uint64_t samples, struct failure *failure);

// FLAC's sample rate is a whole number. Warns if `exact` is not.
uint32_t facts_round_rate(struct input *input, double exact);

// For a header that counts its samples as well as its bytes: refuses a file that holds fewer.
bool facts_check_count(struct input *input, uint64_t held, uint64_t stated,
                       struct failure *failure);

// The format must be set before any of those below.

// Warns that `layout` cannot be meant for these channels, and returns the speakers that FLAC
// implies.
struct speakers facts_drop_layout(struct input *input, const char *layout);
// The speakers that a channel mask names. A mask that does not fit the channels is dropped.
struct speakers facts_check_mask(struct input *input, uint32_t mask);
// Has the channels read in FLAC's order, and adds the tag for a layout other than FLAC's own.
// A layout that `is_stated` by the container overrules any tag that names another.
bool facts_set_speakers(struct input *input, struct speakers speakers, bool is_stated,
                        struct failure *failure);

// A mask can also come as a tag, in FLAC or ID3. This drops any that does not fit the channels or
// contradicts an earlier one, and with `no_channel_map` all. If it does, it sets `*changed`.
bool facts_check_mask_tags(struct input *input, bool *changed, struct failure *failure);
