// The part of an input that `skip` and `until` select.
#pragma once

#include "container/input.h"

struct range {
    uint64_t first;
    uint64_t samples;          // or FLACUDA_UNKNOWN_LENGTH
    uint64_t expected_samples; // where the length is unknown, a guess; or 0
    bool is_partial;           // audio may lie outside it
    bool counts_back;          // from the end of the input
};

// Refuses positions that fit no input.
bool range_check_options(const flacuda_file_options *options, struct failure *failure);

// Whether the range can be selected only in an input of known length.
bool range_counts_back(const flacuda_file_options *options);

bool range_select(struct range *range, const flacuda_file_options *options,
                  const struct input_facts *facts, struct failure *failure);

// As input_read, with `position` counted from the start of the range.
bool range_read(const struct range *range, struct input *input, uint64_t position, size_t samples,
                uint8_t *pcm, size_t *got, struct failure *failure);

// Call after the last read: checks what could not be known of a pipe in advance.
bool range_finish(const struct range *range, struct input *input, uint64_t samples_read,
                  struct failure *failure);
